// Measures the groups named on the command line, or all of them, and prints one table.
// A group is a file in groups/ whose `measure` yields rows.

import { readdirSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { tableOf } from "./table.mjs";

const { values: options, positionals: chosen } = parseArgs({
  allowPositionals: true,
  options: { corpus: { type: "string", default: fileURLToPath(new URL("../../shared/corpus", import.meta.url)) } },
});

const groups = readdirSync(new URL("groups", import.meta.url)).map((file) => basename(file, ".mjs"));
const unknown = chosen.find((name) => !groups.includes(name));
if (unknown) {
  console.error(`There is no group "${unknown}". The groups are ${groups.join(", ")}.`);
  process.exit(2);
}

const rows = [];
for (const name of chosen.length > 0 ? chosen : groups) {
  console.error(`Measuring ${name}`);
  const { measure } = await import(`./groups/${name}.mjs`);
  for await (const row of measure(options)) rows.push(row);
}

console.log(`\nNode ${process.versions.node}, ${availableParallelism()} cores of ${cpus()[0].model}`);
console.log("Medians. The ratio is the peer's figure over Tokenway's, so higher is better.\n");
console.log(tableOf(rows));
