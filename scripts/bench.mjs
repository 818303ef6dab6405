// npm run bench [-- GROUP… --corpus FOLDER]

import { buildAll } from "./build/all.mjs";
import { run } from "./commands.mjs";
import { inProject } from "./project.mjs";
import { installDependencies } from "./setup/npm.mjs";
import { setUpSqlite } from "./setup/sqlite.mjs";

await buildAll();
setUpSqlite();
await installDependencies("bench");
run(process.execPath, ["--expose-gc", inProject("bench/run.mjs"), ...process.argv.slice(2)], {
  cwd: process.env.INIT_CWD,
});
