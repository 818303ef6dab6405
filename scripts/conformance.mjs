// npm run conformance -- CORPUS

import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { buildAll } from "./build/all.mjs";
import { fail } from "./commands.mjs";
import { root } from "./project.mjs";

const SUITES = ["betsy", "token-simulation", "miwg", "feel"];

const corpus = resolve(process.env.INIT_CWD ?? root, process.argv[2] ?? "");
const missing = SUITES.filter((suite) => !existsSync(join(corpus, suite)));
if (missing.length > 0) fail(`Usage: npm run conformance -- CORPUS. ${corpus} has no folder ${missing.join(", ")}.`, 2);

await buildAll();

/** @type {[string, string[]][]} */
const runners = [
  [process.execPath, ["tests/conformance/suites.mjs", corpus]],
  ["cargo", ["run", "--quiet", "--locked", "--example", "feel-conformance", "--", join(corpus, "feel")]],
];
const statuses = runners.map(([program, args]) => spawnSync(program, args, { cwd: root, stdio: "inherit" }).status);
process.exitCode = statuses.every((status) => status === 0) ? 0 : 1;
