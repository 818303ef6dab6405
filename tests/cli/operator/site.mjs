// A project with a store, an engine that works on it, and the command.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { sqliteStore } from "tokenway/sqlite";
import { inProject } from "../../../scripts/project.mjs";
import { openWorld } from "../../engine/support/world.mjs";
import { temporaryFolder } from "../../support/folder.mjs";
import { CLI, HUNG_MS } from "../shell.mjs";

/** A folder in which only `drivers` are installed. */
export function projectWith(drivers, env = {}) {
  const cwd = temporaryFolder();
  mkdirSync(join(cwd, "node_modules"));
  for (const name of drivers) symlinkSync(inProject(`node_modules/${name}`), join(cwd, "node_modules", name));
  function run(args) {
    const words = typeof args === "string" ? args.split(" ") : args;
    const options = { cwd, env: { NODE_NO_WARNINGS: "1", ...env }, encoding: "utf8", timeout: HUNG_MS };
    const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...words], options);
    return { status, stdout, stderr };
  }
  function json(args) {
    const { status, stdout, stderr } = run([...(typeof args === "string" ? args.split(" ") : args), "--json"]);
    assert.equal(status, 0, stderr);
    return JSON.parse(stdout);
  }
  return { cwd, run, json, write: (name, text) => writeFileSync(join(cwd, name), text) };
}

/** Its engine is on the system's clock, as the command is. */
export async function openSite(t, xml, options) {
  const project = projectWith(["better-sqlite3"], { TOKENWAY_STORE: "app.db" });
  const db = new Database(join(project.cwd, "app.db"));
  const world = await openWorld(t, xml, { store: sqliteStore(db), clock: { now: Date.now }, ...options });
  t.after(() => db.close());
  return Object.assign(world, project, { db });
}

export function assertFails({ status, stdout, stderr }, code, message) {
  assert.deepEqual([status, stdout], [code, ""], stderr);
  assert.match(stderr, message);
  assert.doesNotMatch(stderr, /^ +at /m);
}
