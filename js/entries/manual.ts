import { initSync } from "../../pkg/tokenway.js";
import { noteLoaded } from "../boundary.js";
import { invalidArgument } from "../errors.js";
import { baseUnavailable } from "./load-files.js";

export * from "../index.js";
export * from "../port.js";

/** Takes the bytes of `tokenway/tokenway.wasm`, or a `WebAssembly.Module` of them. Call it before anything else. */
export function initialize(wasm: ArrayBuffer | Uint8Array | object): void {
  if (!(wasm instanceof WebAssembly.Module || wasm instanceof ArrayBuffer || ArrayBuffer.isView(wasm))) {
    throw invalidArgument("The wasm", "bytes or a WebAssembly.Module", wasm);
  }
  try {
    initSync({ module: wasm });
  } catch (cause) {
    throw baseUnavailable(cause, "Give initialize the file tokenway/tokenway.wasm of this release.");
  }
  noteLoaded();
}
