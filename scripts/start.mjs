// npm start [-- ARGUMENTS]

import { spawnSync } from "node:child_process";
import { buildAll } from "./build/all.mjs";
import { inProject } from "./project.mjs";

await buildAll();

// npm moves to the project's root, but the user's paths are relative to where they typed the command.
const { status } = spawnSync(process.execPath, [inProject("examples/host/main.js"), ...process.argv.slice(2)], {
  cwd: process.env.INIT_CWD,
  stdio: "inherit",
});
process.exitCode = status ?? 1;
