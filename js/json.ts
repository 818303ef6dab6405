// `JSON.stringify` turns what it cannot hold into null, `{}` or nothing. Here that is an error.

import { describe, errorOf } from "./errors.js";

/** Past these, the wasm refuses a value by its exact limits. They only keep the walk from running away first. */
const MAX_DEPTH = 110;
const MAX_VALUES = 16 * 1024 * 1024;

/** Writes `value` as JSON. A date becomes ISO text, and a property that is `undefined` is left out. */
export function toJson(value: unknown, name: string): string {
  const path: (string | number)[] = [];
  let count = 0;

  function refuse(found: string): never {
    const place = path.map((key) => (typeof key === "number" ? `[${key}]` : `.${key}`)).join("");
    const message = `${name} must be JSON, but ${place ? `${place.replace(/^\./, "")} is` : "it is"} ${found}.`;
    throw errorOf({ code: "invalid-argument", message });
  }

  function check(item: unknown): void {
    if (++count > MAX_VALUES || path.length > MAX_DEPTH) {
      const limit =
        count > MAX_VALUES ? "the limit of 16 MiB" : "the limit of 100 levels of nesting, or contains itself";
      throw errorOf({ code: "limit-exceeded", message: `${name} is past ${limit}.` });
    }
    if (item === null || typeof item === "string" || typeof item === "boolean" || Number.isFinite(item)) return;
    if (typeof item !== "object") refuse(describe(item));
    if (item instanceof Date && Number.isNaN(item.getTime())) refuse("an invalid Date");
    if ("toJSON" in item && typeof item.toJSON === "function") {
      enter("toJSON()", item.toJSON());
    } else if (Array.isArray(item)) {
      for (let index = 0; index < item.length; index++) enter(index, item[index]);
    } else if (Object.prototype.toString.call(item) === "[object Object]") {
      for (const key of Object.keys(item)) {
        const member = (item as Record<string, unknown>)[key];
        if (member !== undefined) enter(key, member);
      }
    } else {
      refuse(describe(item));
    }
  }

  function enter(key: string | number, item: unknown): void {
    path.push(key);
    check(item);
    path.pop();
  }

  check(value);
  return JSON.stringify(value);
}
