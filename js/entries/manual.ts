import { initSync } from "../../pkg/tokenway.js";

export * from "../index.js";
export * from "../port.js";

/** Takes the bytes of `tokenway/tokenway.wasm`, or a `WebAssembly.Module` of them. Call it before anything else. */
export function initialize(wasm: ArrayBuffer | Uint8Array | object): void {
  initSync({ module: wasm });
}
