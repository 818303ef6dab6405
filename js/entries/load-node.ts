// Synchronous, because `require` refuses a module that has a top-level await.
import { readFileSync } from "node:fs";
import { initSync } from "../../pkg/tokenway.js";
import { noteLoaded } from "../boundary.js";
import { compilePartsWith } from "../parts.js";
import { baseUnavailable, PART_URLS } from "./load-files.js";

try {
  initSync({ module: readFileSync(new URL("tokenway_bg.wasm", import.meta.url)) });
} catch (cause) {
  throw baseUnavailable(cause, "A bundle for Node must import tokenway/manual, or leave tokenway external.");
}
noteLoaded();
compilePartsWith((part) => new WebAssembly.Module(readFileSync(PART_URLS[part]())));
