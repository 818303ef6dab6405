// npm run build

import { buildAll } from "./build/all.mjs";
import { buildPlayground } from "./build/playground.mjs";

await buildAll();
await buildPlayground();
