// npm start [-- FILE OPTIONS…]

import { spawnSync } from "node:child_process";
import { buildAll } from "./build/all.mjs";
import { inProject } from "./project.mjs";

const EXAMPLE = [inProject("examples/order.bpmn"), "--variables", `@${inProject("examples/order.variables.json")}`];

await buildAll();

const given = process.argv.slice(2);
const namesFile = given.length > 0 && !given[0]?.startsWith("-");
const args = [inProject("pkg/dist/cli.js"), "run", ...(namesFile ? [] : EXAMPLE), ...given];
// npm moves to the project's root, but the user's paths are relative to where they typed the command.
const { status } = spawnSync(process.execPath, args, { cwd: process.env.INIT_CWD, stdio: "inherit" });
process.exitCode = status ?? 1;
