// npm run build

import { buildAll } from "./build/all.mjs";

await buildAll();
