// Runs other programs, and tells the user what is going on.

import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { basename, delimiter, resolve } from "node:path";
import { inProject, root } from "./project.mjs";

/**
 * Progress goes to stderr, which leaves stdout to `npm start` and `npm pack --json`.
 * @param {string} message
 */
export function report(message) {
  console.error(`[tokenway] ${message}`);
}

/**
 * @param {string} message
 * @param {number} status
 * @returns {never}
 */
export function fail(message, status = 1) {
  report(message);
  process.exit(status);
}

/**
 * Runs a program in the project's root, and ends this script if it fails.
 * @param {string} program
 * @param {string[]} args
 * @param {{ cwd?: string, env?: Record<string, string>, quiet?: boolean }} options `quiet` shows only a failure's output.
 */
export function run(program, args, { cwd = root, env = {}, quiet = false } = {}) {
  const { error, status, stdout, stderr } = spawnSync(program, args, {
    cwd,
    env: { ...process.env, ...env },
    stdio: quiet ? "pipe" : "inherit",
    encoding: "utf8",
    maxBuffer: Number.POSITIVE_INFINITY,
  });
  if (error) fail(`Could not run ${program}: ${error.message}`);
  if (status === 0) return;
  if (quiet) process.stderr.write(stdout + stderr);
  fail(`Failed: ${basename(program)} ${args.join(" ")}`, status ?? 1);
}

/**
 * What a program prints, or `undefined` if it is missing or fails.
 * @param {string} program
 * @param {string[]} args
 */
export function outputOf(program, args) {
  const { status, stdout } = spawnSync(program, args, { cwd: root, encoding: "utf8" });
  return status === 0 ? stdout.trim() : undefined;
}

/**
 * The full path of the first of `names` that is on PATH, or is itself a path, and runs.
 * @param {string[]} names
 */
export function findProgram(names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names
    .flatMap((name) => folders.map((folder) => resolve(folder, name)))
    .find((path) => existsSync(path) && outputOf(path, ["--version"]) !== undefined);
}

/**
 * The path of a program that an npm dependency provides.
 * @param {string} name
 */
export const npmProgram = (name) => inProject("node_modules/.bin", name);
