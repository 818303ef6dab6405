// The build of all but the playground, with the set-up that it needs. Each step does nothing when it is up to date.

import { installDependencies } from "../setup/npm.mjs";
import { buildExamples } from "./examples.mjs";
import { buildPackage } from "./package.mjs";
import { buildWasm } from "./wasm.mjs";

export async function buildAll() {
  await installDependencies();
  await buildWasm();
  await buildPackage();
  await buildExamples();
}
