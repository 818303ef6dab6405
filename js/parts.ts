// The wasm ships as a base, which every entry loads, and parts, which are loaded when they are first needed.
// A part shares the memory of the base. scripts/split/ cuts them from one module.

import { initSync } from "../pkg/tokenway.js";
import { failureOf } from "./boundary.js";
import { errorOf, messageOf } from "./errors.js";

export type Part = "engine" | "analysis";

type Compile = (part: Part) => WebAssembly.Module | Promise<WebAssembly.Module>;

let compile: Compile | undefined;
const modules = new Map<Part, WebAssembly.Module | Promise<void>>();
/** For each part, the exports of the base that it last joined. A trap makes a new base. */
const joined = new Map<Part, WebAssembly.Exports>();

/** The entry says how, since that depends on the platform. */
export function compilePartsWith(given: Compile): void {
  compile ??= given;
}

/** Gets a part ready for `usePart`. In Node that is done by the time that this returns. */
export function loadPart(part: Part): Promise<void> | undefined {
  if (isWhole(baseExports())) return undefined;
  if (!modules.has(part)) modules.set(part, compiled(part));
  const module = modules.get(part);
  return module instanceof Promise ? module : undefined;
}

/** Call it before the first call into a part, and again after a trap. */
export function usePart(part: Part): void {
  const base = baseExports();
  if (isWhole(base) || joined.get(part) === base) return;
  loadPart(part);
  const table = base["table 0"] as WebAssembly.Table;
  const slots = new Proxy({}, { get: (_, slot) => table.get(Number(slot)) });
  try {
    new WebAssembly.Instance(modules.get(part) as WebAssembly.Module, { base, slots });
  } catch (cause) {
    throw unavailable(part, "It does not fit the rest, which may be from another release.", cause);
  }
  joined.set(part, base);
}

function compiled(part: Part): WebAssembly.Module | Promise<void> {
  const fail = (cause: unknown) => {
    modules.delete(part);
    throw unavailable(part, messageOf(cause), cause);
  };
  try {
    const module = (compile as Compile)(part);
    return module instanceof Promise ? module.then((it) => void modules.set(part, it), fail) : module;
  } catch (cause) {
    return fail(cause);
  }
}

/** Once they have an instance, the bindings ignore the argument and return its exports. */
function baseExports(): WebAssembly.Exports {
  try {
    return initSync({ module: new Uint8Array() }) as unknown as WebAssembly.Exports;
  } catch (thrown) {
    throw failureOf(thrown);
  }
}

/** `tokenway/manual` is given the module uncut, and that lends nothing. */
function isWhole(base: WebAssembly.Exports): boolean {
  return !("table 0" in base);
}

function unavailable(part: Part, reason: string, cause: unknown): Error {
  const message = `The ${part} part of Tokenway's wasm could not be loaded. ${reason}`;
  return errorOf({ code: "wasm-unavailable", message }, { cause });
}
