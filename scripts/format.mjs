// npm run format

import { npmProgram, run } from "./commands.mjs";
import { installDependencies } from "./setup/npm.mjs";
import { setUpComponent } from "./setup/rust.mjs";

await installDependencies();
setUpComponent("rustfmt");

run("cargo", ["fmt"]);
run(npmProgram("biome"), ["check", "--write", "--linter-enabled=false"]);
