// The native part of better-sqlite3, which only tests, benchmarks and an example need, so `npm install` leaves it out.

import { cpSync, existsSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { report, run } from "../commands.mjs";
import { cache, inProject } from "../project.mjs";

const folder = inProject("node_modules/better-sqlite3");
const addon = join(folder, "build/Release/better_sqlite3.node");

/** Makes sure that better-sqlite3 loads in this version of Node. Call it after `installDependencies`. */
export function setUpSqlite() {
  const { version } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const cached = join(cache, `better-sqlite3-${version}`, `${process.arch}-${process.versions.modules}.node`);
  if (!existsSync(cached)) {
    report(`Downloading better-sqlite3 ${version} into ${cache}, or else compiling it (once; a minute or two)`);
    run("npm", ["run", "install"], { cwd: folder, quiet: true });
    // npm's `nodedir` can name the headers of another Node, and the cache would keep such a build for good.
    run(process.execPath, [addon], { quiet: true });
    copyWhole(addon, cached);
  }
  if (!existsSync(addon) || !readFileSync(addon).equals(readFileSync(cached))) copyWhole(cached, addon);
}

/**
 * Another run may be loading the file, and must not find half of it.
 * @param {string} from
 * @param {string} to
 */
function copyWhole(from, to) {
  const partial = `${to}.${process.pid}`;
  cpSync(from, partial);
  renameSync(partial, to);
}
