// What a page downloads.

import { readFileSync } from "node:fs";
import { brotliCompressSync } from "node:zlib";

export function* measure() {
  const wasm = readFileSync(new URL(import.meta.resolve("tokenway/tokenway.wasm")));
  yield { work: "The wasm, brotli", unit: "KB", ours: brotliCompressSync(wasm).length / 1000, target: { atMost: 250 } };
}
