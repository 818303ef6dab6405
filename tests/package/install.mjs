// Installs the package as a user would: into a project of their own, outside the checkout.

import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { inProject, root } from "../../scripts/project.mjs";
import { temporaryFolder } from "../support/folder.mjs";

/** What consumer/run-process.mjs returns. */
export const PATH_TAKEN = "pack ship complete";
export const PATH_OF_ENGINE = "pack ship completed";
export const ANALYSIS = "sound 3";

// `npm test` describes this checkout to its children in these, and a user's shell has none of them.
const userEnv = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^npm_(package_|lifecycle_|command$|config_local_prefix$)/.test(name),
  ),
);

/** Runs a program in `cwd` and returns what it prints. A failure throws with all of its output. */
export function output(cwd, program, args, env = {}) {
  try {
    return execFileSync(program, args, { cwd, env: { ...userEnv, ...env }, encoding: "utf8", stdio: "pipe" }).trim();
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout}`);
  }
}

/** Packs the checkout, and returns the path of the tarball. */
export function tarball() {
  const folder = temporaryFolder();
  const [{ filename }] = JSON.parse(output(root, "npm", ["pack", "--json", "--pack-destination", folder]));
  return join(folder, filename);
}

/** Returns the folder of a copy of consumer/ in which `npm install source` has run. */
export function consumerOf(source, env) {
  const folder = temporaryFolder();
  cpSync(inProject("tests/package/consumer"), folder, { recursive: true });
  output(folder, "npm", ["install", "--no-audit", "--prefer-offline", source], env);
  return folder;
}
