// Programs that belong to the operating system, which set-up changes only as root on Debian or Ubuntu.

import { existsSync, readFileSync } from "node:fs";
import { fail, findProgram, report, run } from "../commands.mjs";

/**
 * @typedef {object} SystemProgram
 * @property {string} title
 * @property {string[]} names What it may be called on PATH.
 * @property {string} setting The environment variable that names it instead.
 * @property {string} advice How to get it by hand.
 * @property {() => void} install Gets it as root on Debian or Ubuntu.
 */

export const isCi = process.env.CI === "true";

const osRelease = existsSync("/etc/os-release") ? readFileSync("/etc/os-release", "utf8") : "";
const distribution = /^ID=(debian|ubuntu)$/m.exec(osRelease)?.[1];
const mayInstall = distribution !== undefined && process.getuid?.() === 0;

/** @param {SystemProgram} program */
export function locate({ names, setting }) {
  const chosen = process.env[setting];
  return findProgram(chosen ? [chosen] : names);
}

/**
 * The path of a program that we cannot do without.
 * @param {SystemProgram} program
 */
export function requireProgram(program) {
  return locateOrInstall(program) ?? fail(missing(program));
}

/**
 * The path of a program, or `undefined` after saying that `purpose` is left out. CI leaves nothing out.
 * @param {SystemProgram} program
 * @param {string} purpose
 */
export function wantProgram(program, purpose) {
  if (isCi) return requireProgram(program);
  const path = locateOrInstall(program);
  if (path === undefined) report(`Leaving out ${purpose}. ${missing(program)}`);
  return path;
}

/** @param {{ debian: string[], ubuntu: string[] }} packages */
export function installPackages(packages) {
  const names = distribution === "ubuntu" ? packages.ubuntu : packages.debian;
  const options = { env: { DEBIAN_FRONTEND: "noninteractive" }, quiet: true };
  report(`Installing ${names.join(" and ")} with apt`);
  run("apt-get", ["update"], options);
  run("apt-get", ["install", "--yes", "--no-install-recommends", ...names], options);
}

/** @param {SystemProgram} program */
function locateOrInstall(program) {
  const path = locate(program);
  if (path !== undefined || !mayInstall || process.env[program.setting]) return path;
  program.install();
  return locate(program);
}

/** @param {SystemProgram} program */
function missing({ title, setting, advice }) {
  const chosen = process.env[setting];
  if (chosen) return `${setting} is set to ${chosen}, which does not run.`;
  return `${title} was not found: ${advice}, or set ${setting} to its path.`;
}
