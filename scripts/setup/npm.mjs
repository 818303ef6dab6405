// Installs npm dependencies.

import { join } from "node:path";
import { report, run } from "../commands.mjs";
import { inProject } from "../project.mjs";
import { whenChanged } from "../stamps.mjs";

/** Installs what the lock file in `folder` names. */
export async function installDependencies(folder = ".") {
  // npm runs `prepare` in the middle of its own install, and its node_modules must not be replaced under it.
  const { npm_lifecycle_event: script, npm_command: command } = process.env;
  if (script === "prepare" && command !== "pack" && command !== "publish") return;

  const lockFile = join(folder, "package-lock.json");
  await whenChanged({ inputs: [lockFile], stamp: join(folder, "node_modules/.stamp") }, () => {
    report(`Installing the npm packages of ${lockFile}`);
    // With scripts, npm would run `prepare`, which would come back here.
    run("npm", ["ci", "--include=dev", "--ignore-scripts"], { cwd: inProject(folder), quiet: true });
  });
}
