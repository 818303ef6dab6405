// What callers pass, as the JSON text that the wasm takes.

import { checkArray, checkObject, checkUnicode } from "../boundary.js";
import { toJson } from "../json.js";

export function writeVariables(variables: object | undefined | null): string | undefined {
  if (variables === undefined || variables === null) return undefined;
  return toJson(checkObject(variables, "The variables"), "The variables");
}

export function writeNames(names: string | readonly string[] | undefined): string | undefined {
  if (names === undefined) return undefined;
  return toJson(typeof names === "string" ? [names] : checkArray(names, "The names"), "The names");
}

export function optionalText(text: string | undefined, name: string): string | undefined {
  return text === undefined ? undefined : checkUnicode(text, name);
}
