// A project with a store, an engine that works on it, and the command.

import assert from "node:assert/strict";
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { sqliteStore } from "tokenway/sqlite";
import { inProject } from "../../../scripts/project.mjs";
import { openWorld } from "../../engine/support/world.mjs";
import { folderWith } from "../shell.mjs";

/** A folder in which only `drivers` are installed. */
export function projectWith(drivers, env = {}) {
  const { cwd, run, write } = folderWith({}, { NODE_NO_WARNINGS: "1", ...env });
  mkdirSync(join(cwd, "node_modules"));
  for (const name of drivers) symlinkSync(inProject(`node_modules/${name}`), join(cwd, "node_modules", name));
  function json(args) {
    const { status, stdout, stderr } = run([...(typeof args === "string" ? args.split(" ") : args), "--json"]);
    assert.equal(status, 0, stderr);
    return JSON.parse(stdout);
  }
  return { cwd, run, json, write };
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
