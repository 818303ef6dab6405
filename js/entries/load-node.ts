// Synchronous, because `require` refuses a module that has a top-level await.
import { readFileSync } from "node:fs";
import { initSync } from "../../pkg/tokenway.js";

initSync({ module: readFileSync(new URL("tokenway_bg.wasm", import.meta.url)) });
