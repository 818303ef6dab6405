// Runs the order process on the example host, with a restart in the middle.

import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { load } from "tokenway";
import { type Handler, Host } from "./host.js";

const definition = load(readFileSync(new URL("../order.bpmn", import.meta.url))).definition("order");
const folder = mkdtempSync(join(tmpdir(), "tokenway-"));
const file = join(folder, "order.json");

const handler: Handler = async (elementId, { item }) => {
  console.log(item === undefined ? elementId : `${elementId} ${item}`);
  return elementId === "checkStock" ? { set: { inStock: true } } : undefined;
};
const options = { file, handler, now: Date.now };

await new Host(definition, options).start({ amount: 1200, items: ["kettle", "teapot"] });

console.log("(a new host picks the order up from its file)");
const restarted = new Host(definition, options);
await restarted.receive("Delivered");
console.log(restarted.instance.ending);

rmSync(folder, { recursive: true });
