// Writes the reading of a property.

import type { Node } from "@babel/types";
import { type Call, type Member, nameOf } from "../source/syntax.js";
import { writeValue } from "./expression.js";
import { METHODS } from "./library.js";
import { globalNameOf, writeGlobal } from "./names.js";
import { PROTOTYPE } from "./refusals.js";
import type { Scope } from "./scope.js";
import { isPlainName } from "./spelling.js";
import { atLeast, type Kind, Precedence, type Written } from "./written.js";

export const HAS_PROPERTIES: readonly Kind[] = ["object", "array", "string", "number", "boolean"];

export function writeMember(node: Member, scope: Scope): Written {
  const global = globalNameOf(node, scope);
  if (global !== undefined) return writeGlobal(global, node, scope);
  const [subject, name] = [writeSubject(node, scope), nameOf(node.property, node.computed)];
  if (name === undefined || !isPlainName(name)) {
    return extend(subject, node, `${node.optional ? "?." : ""}[${writeValue(node.property, scope).text}]`, "unknown");
  }
  if (isInherited(name, subject.kind)) scope.refuse(node.property, PROTOTYPE);
  const isLength = name === "length" && (subject.kind === "array" || subject.kind === "string");
  return extend(subject, node, dotted(node, name), isLength ? "number" : "unknown");
}

/** What a property is read from. If `?.` may stop at it, nothing is known about what follows. */
export function writeSubject(node: Member, scope: Scope): Written {
  const subject = writeValue(node.object, scope);
  if (!node.optional) scope.expect(node, subject.kind, HAS_PROPERTIES, "Reading a property");
  return HAS_PROPERTIES.includes(subject.kind) ? subject : { ...subject, kind: "unknown" };
}

export function dotted(node: Member, name: string): string {
  return `${node.optional ? "?." : "."}${name}`;
}

/** `subject` and then `suffix`, which is the text of the member or the call `node`. */
export function extend(subject: Written, node: Member | Call, suffix: string, kind: Kind): Written {
  const precedence = isInOptionalChain(node) ? Precedence.optionalChain : Precedence.primary;
  return { text: atLeast(precedence, subject) + suffix, precedence, kind: isInOptionalChain(node) ? "unknown" : kind };
}

function isInOptionalChain({ type }: Node): boolean {
  return type === "OptionalMemberExpression" || type === "OptionalCallExpression";
}

/** An object may have a property of any name as its own. */
function isInherited(name: string, kind: Kind): boolean {
  if (kind === "object" || kind === "unknown") return false;
  return name === "constructor" || name === "__proto__" || (METHODS.get(name)?.receivers.includes(kind) ?? false);
}
