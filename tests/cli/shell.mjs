// Runs the built command in a folder of its own.

import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { temporaryFolder } from "../support/folder.mjs";

export const CLI = fileURLToPath(new URL("../../pkg/dist/cli.js", import.meta.url));
/** A command that hangs should fail its own test, not stall the suite. */
export const HUNG_MS = 120_000;

/** `files` maps paths to contents. One that is neither text nor bytes is written as JSON. */
export const tokenway = (args, files = {}) => folderWith(files).run(args);

/** For several commands on the same files. `run` runs one, and `write` adds files. */
export function folderWith(files, env = process.env) {
  const cwd = temporaryFolder();
  function write(more) {
    for (const [name, content] of Object.entries(more)) {
      const isRaw = typeof content === "string" || Buffer.isBuffer(content);
      mkdirSync(dirname(join(cwd, name)), { recursive: true });
      writeFileSync(join(cwd, name), isRaw ? content : JSON.stringify(content, undefined, 2));
    }
  }
  function run(args) {
    const words = typeof args === "string" ? args.split(" ") : args;
    const options = { cwd, env, encoding: "utf8", maxBuffer: 2 ** 28, timeout: HUNG_MS };
    const { status, stdout, stderr, error } = spawnSync(process.execPath, [CLI, ...words], options);
    if (error) throw error;
    return { status, stdout, stderr };
  }
  write(files);
  return { cwd, run, write };
}

export const lines = (...texts) => texts.map((text) => `${text}\n`).join("");
