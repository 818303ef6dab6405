// npm run playground [-- VITE ARGUMENTS]

import { buildAll } from "./build/all.mjs";
import { npmProgram, run } from "./commands.mjs";
import { inProject } from "./project.mjs";

await buildAll();
run(npmProgram("vite"), process.argv.slice(2), { cwd: inProject("www") });
