import { errorOf, messageOf } from "../errors.js";
import type { Part } from "../parts.js";

/** Spelt out, since that is how bundlers find the files that they must copy. */
export const PART_URLS: Record<Part, () => URL> = {
  engine: () => new URL("tokenway_engine.wasm", import.meta.url),
  analysis: () => new URL("tokenway_analysis.wasm", import.meta.url),
};

export function baseUnavailable(cause: unknown, advice: string): Error {
  const message = `Tokenway's wasm could not be loaded. ${advice} ${messageOf(cause)}`;
  return errorOf({ code: "wasm-unavailable", message }, { cause });
}
