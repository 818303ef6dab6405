// `JSON.stringify` turns what it cannot hold into null, `{}` or nothing. Here that is an error.

import { describe, errorOf } from "./errors.js";

/** Past these, the wasm refuses a value by its exact limits. They only keep the walk from running away first. */
const MAX_DEPTH = 110;
const MIB = 1024 * 1024;

/** `room` is what is left of the limit, after the least that the JSON so far can take. */
type Walk = { name: string; limitMib: number; room: number };

/** What JSON cannot hold, and the path to it. */
type Flaw = { found: string; path: string };

/** Writes `value` as JSON. A date becomes ISO text, and a property that is `undefined` is left out. */
export function toJson(value: unknown, name: string, limitMib = 16): string {
  // For these `String` gives the same text, without the cost of starting `JSON.stringify`.
  if (typeof value === "boolean" || Number.isFinite(value)) return String(value);
  const flaw = flawIn(value, 0, { name, limitMib, room: limitMib * MIB });
  if (flaw === undefined) return JSON.stringify(value);
  const message = `${name} must be JSON, but ${flaw.path.replace(/^\./, "") || "it"} is ${flaw.found}.`;
  throw errorOf({ code: "invalid-argument", message });
}

function flawIn(item: unknown, depth: number, walk: Walk): Flaw | undefined {
  walk.room -= typeof item === "string" ? item.length + 1 : 1;
  if (walk.room < 0) throw past(walk, `${walk.limitMib} MiB`);
  if (depth > MAX_DEPTH) throw past(walk, "100 levels of nesting, and not contain itself");
  if (item === null || typeof item === "string" || typeof item === "boolean" || Number.isFinite(item)) return undefined;
  if (typeof item !== "object") return { found: describe(item), path: "" };
  if ("toJSON" in item && typeof item.toJSON === "function") {
    if (item instanceof Date && Number.isNaN(item.getTime())) return { found: "an invalid Date", path: "" };
    const flaw = flawIn(item.toJSON(), depth + 1, walk);
    return flaw && under(".toJSON()", flaw);
  }
  if (Array.isArray(item)) {
    for (let index = 0; index < item.length; index++) {
      const flaw = flawIn(item[index], depth + 1, walk);
      if (flaw) return under(`[${index}]`, flaw);
    }
    return undefined;
  }
  if (Object.prototype.toString.call(item) !== "[object Object]") return { found: describe(item), path: "" };
  for (const key of Object.keys(item)) {
    const member = (item as Record<string, unknown>)[key];
    if (member === undefined) continue;
    walk.room -= key.length;
    const flaw = flawIn(member, depth + 1, walk);
    if (flaw) return under(`.${key}`, flaw);
  }
  return undefined;
}

function under(step: string, { found, path }: Flaw): Flaw {
  return { found, path: step + path };
}

function past({ name }: Walk, limit: string) {
  return errorOf({ code: "limit-exceeded", message: `${name} must be within the limit of ${limit}.` });
}

/** A definition may be as large as a file. */
export function definitionToJson(definition: object): string {
  if ("toXml" in definition) {
    throw errorOf({ code: "invalid-argument", message: "This is a model. Give its definition(processId) instead." });
  }
  return toJson(definition, "The definition", 64);
}

type Parse = (json: string) => unknown;

/** Gives `owner` a member whose JSON is fetched and parsed once, and only if it is read. */
export function defineLazily(owner: object, name: string, fetch: () => string, parse: Parse = JSON.parse): void {
  const set = (value: unknown) => {
    Reflect.defineProperty(owner, name, { value, writable: true, enumerable: true, configurable: true });
    return value;
  };
  Object.defineProperty(owner, name, { get: () => set(parse(fetch())), set, enumerable: true, configurable: true });
}

/** A document on its way to the wasm, which reads `undefined` as it reads null. */
export type Outgoing<T> = T extends null ? null | undefined : { [Key in keyof T]: Outgoing<T[Key]> };

export function parseOptional<T>(json: string | undefined): T | undefined {
  return json === undefined ? undefined : (JSON.parse(json) as T);
}
