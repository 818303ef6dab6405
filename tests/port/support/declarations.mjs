import { readFileSync } from "node:fs";

const types = readFileSync(new URL("../../../pkg/types.d.ts", import.meta.url), "utf8");

/** The strings in a union type that was generated from a Rust enum. `tag` picks the tags of a union of objects. */
export function declaredUnion(name, tag) {
  const [union] = types.match(new RegExp(`^export type ${name} = .*`, "m"));
  return Array.from(union.matchAll(new RegExp(`${tag ? `${tag}: ` : ""}"([^"]+)"`, "g")), ([, text]) => text);
}
