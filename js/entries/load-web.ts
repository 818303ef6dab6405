// The bindings fetch the wasm from beside themselves, in a way that bundlers for the web recognise.
import init from "../../pkg/tokenway.js";
import { noteLoaded } from "../boundary.js";
import { compilePartsWith } from "../parts.js";
import { baseUnavailable, PART_URLS } from "./load-files.js";

await init().catch((cause: unknown) => {
  throw baseUnavailable(cause, "The site must serve tokenway_bg.wasm, and allow WebAssembly.");
});
noteLoaded();
compilePartsWith(async (part) => {
  const response = await fetch(PART_URLS[part]());
  if (!response.ok) throw new Error(`${response.url} answered with the status ${response.status}.`);
  return WebAssembly.compile(await response.arrayBuffer());
});
