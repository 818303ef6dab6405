// The checks around every call into the wasm, which traps on an argument of the wrong type.

import type { ErrorData } from "../pkg/types.js";
import { errorOf, invalidArgument } from "./errors.js";

/** What the bindings say of an object from before a trap. */
const STALE_OBJECT = "Invalid stale object from previous Wasm instance";
/** And of one that a call left half changed. A stack overflow does so, and leaves no stack to start afresh with. */
const LEFT_BORROWED = "recursive use of an object";

let isLoaded = false;
let isInside = false;
let isRecovering = false;
let traps = 0;
let startAfresh = () => {};

/** Makes a call into the wasm, and throws its refusal as a `TokenwayError`. */
export function cross<T>(call: () => T): T {
  if (isInside) {
    throw errorOf({ code: "reentered", message: "A variable reader may not call back into Tokenway." });
  }
  if (isRecovering) recover();
  isInside = true;
  try {
    return call();
  } catch (thrown) {
    throw failureOf(thrown);
  } finally {
    isInside = false;
  }
}

/** The error for what a call into the wasm has thrown. If that was a trap, the wasm starts afresh. */
export function failureOf(thrown: unknown): Error {
  if (!(thrown instanceof Error)) return errorOf(thrown as ErrorData);
  if (!isLoaded) {
    const message =
      "tokenway/manual has no wasm yet. Call initialize first, also before any module that uses it loads.";
    return errorOf({ code: "wasm-unavailable", message });
  }
  if (thrown.message === STALE_OBJECT) return lostToTrap();
  const hadOverflowed = thrown.message.startsWith(LEFT_BORROWED);
  if (thrown.name !== "RuntimeError" && !hadOverflowed) return thrown;
  recover();
  const cause = hadOverflowed ? "as an earlier call overflowed the stack" : "most likely out of memory";
  const message = `Tokenway's wasm has stopped, ${cause}, and has been started again.`;
  return errorOf({ code: "trapped", message }, { cause: thrown });
}

/** With little stack left this may itself be cut short, and the next call then does it again. */
function recover(): void {
  isRecovering = true;
  traps++;
  startAfresh();
  isRecovering = false;
}

export function lostToTrap(): Error {
  const message = "This was lost when Tokenway's wasm stopped in another call, most likely out of memory.";
  return errorOf({ code: "trapped", message });
}

/** An object of the wasm's is gone once this has risen. */
export function trapCount(): number {
  return traps;
}

/** This file is shared with entries that load no wasm, and so cannot call it. */
export function onTrap(action: () => void): void {
  startAfresh = action;
}

/** Each entry says so once it has the wasm. Only `tokenway/manual` can be called before then. */
export function noteLoaded(): void {
  isLoaded = true;
}

/** A document crosses faster as bytes, since the bindings copy a string one character at a time. */
export function utf8(text: string): Uint8Array {
  return new TextEncoder().encode(text);
}

export function checkText(value: unknown, name: string): string {
  if (typeof value !== "string") throw invalidArgument(name, "a string", value);
  return value;
}

/** Text whose every character matters. On its way into the wasm, half a surrogate pair would become U+FFFD. */
export function checkUnicode(value: unknown, name: string): string {
  const text = checkText(value, name);
  if (/\p{Surrogate}/u.test(text)) {
    throw errorOf({ code: "invalid-argument", message: `${name} has a lone surrogate, which is not Unicode.` });
  }
  return text;
}

/** Null counts as absent, since a host's store may have made one of the other. */
export function checkOptionalText(value: unknown, name: string): string | undefined {
  return value === undefined || value === null ? undefined : checkUnicode(value, name);
}

/** An absent flag is false. */
export function checkFlag(value: unknown, name: string): boolean {
  if (value !== undefined && typeof value !== "boolean") throw invalidArgument(name, "a boolean", value);
  return value === true;
}

export function checkObject<T>(value: T, name: string): T & object {
  if (typeof value !== "object" || value === null || Array.isArray(value) || value instanceof Promise) {
    throw invalidArgument(name, "an object", value);
  }
  return value;
}

export function checkArray<T>(value: readonly T[], name: string): readonly T[] {
  if (!Array.isArray(value)) throw invalidArgument(name, "an array", value);
  return value;
}
