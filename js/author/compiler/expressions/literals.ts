// Writes strings, templates, arrays and objects.

import type * as t from "@babel/types";
import { nameOf, stringOf } from "../source/syntax.js";
import { writeValue } from "./expression.js";
import { ARRAY_HOLE, LONE_SURROGATE, PROTOTYPE, unsupportedSyntax } from "./refusals.js";
import type { Scope } from "./scope.js";
import { hasLoneSurrogate, isPlainName, quoted, templateText } from "./spelling.js";
import { primary, type Written } from "./written.js";

export function writeString(value: string, node: t.Node, scope: Scope): Written {
  return hasLoneSurrogate(value) ? scope.refuse(node, LONE_SURROGATE) : primary(quoted(value), "string");
}

export function writeTemplate(node: t.TemplateLiteral, scope: Scope): Written {
  const plain = stringOf(node);
  if (plain !== undefined) return writeString(plain, node, scope);
  const parts = node.quasis.map((quasi, index) => {
    const [text, substitution] = [quasi.value.cooked ?? "", node.expressions[index]];
    if (hasLoneSurrogate(text)) scope.refuse(quasi, LONE_SURROGATE);
    return templateText(text) + (substitution ? `\${${writeValue(substitution, scope).text}}` : "");
  });
  return primary(`\`${parts.join("")}\``, "string");
}

export function writeArray(node: t.ArrayExpression, scope: Scope): Written {
  const items = node.elements.map((item) => (item ? writeItem(item, scope) : scope.refuse(node, ARRAY_HOLE).text));
  return primary(`[${items.join(", ")}]`, "array");
}

/** An item of an array, or an argument. */
export function writeItem(node: t.Node, scope: Scope): string {
  if (node.type !== "SpreadElement") return writeValue(node, scope).text;
  const { text, kind } = writeValue(node.argument, scope);
  scope.expect(node, kind, ["array", "string"], "`...`");
  return `...${text}`;
}

export function writeObject(node: t.ObjectExpression, scope: Scope): Written {
  return primary(braced(node.properties.map((property) => writeProperty(property, scope)).join(", ")), "object");
}

function writeProperty(node: t.ObjectExpression["properties"][number], scope: Scope): string {
  if (node.type === "SpreadElement") return `...${writeValue(node.argument, scope).text}`;
  if (node.type === "ObjectMethod") return scope.refuse(node, unsupportedSyntax(node)).text;
  if (!node.computed && !node.shorthand && nameOf(node.key, false) === "__proto__") scope.refuse(node, PROTOTYPE);
  const key = writeKey(node, scope);
  return `${key}: ${writeValue(node.value, scope).text}`;
}

export function writeKey({ key, computed }: t.ObjectProperty, scope: Scope): string {
  const name = nameOf(key, computed);
  if (name === undefined) return `[${writeValue(key, scope).text}]`;
  // Only in brackets is this a key like any other.
  if (name === "__proto__") return `[${quoted(name)}]`;
  return isPlainName(name) ? name : writeString(name, key, scope).text;
}

export function braced(inside: string): string {
  return inside === "" ? "{}" : `{ ${inside} }`;
}
