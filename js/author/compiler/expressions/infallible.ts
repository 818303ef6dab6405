import type { Node } from "@babel/types";
import { bare, nameOf, numberOf, stringOf } from "../source/syntax.js";

/**
 * Whether evaluating it can never fail: literals, plain identifiers, and arrays and objects of those. NaN and the
 * infinities can, since they cannot be written to a variable.
 */
export function isInfallible(outer: Node): boolean {
  const node = bare(outer);
  switch (node.type) {
    case "BooleanLiteral":
    case "NullLiteral":
      return true;
    case "Identifier":
      return node.name !== "NaN" && node.name !== "Infinity";
    case "ArrayExpression":
      return node.elements.every((element) => element !== null && isInfallible(element));
    case "ObjectExpression":
      return node.properties.every(isInfallible);
    case "ObjectProperty":
      return nameOf(node.key, node.computed) !== undefined && isInfallible(node.value);
    default:
      return stringOf(node) !== undefined || Number.isFinite(numberOf(node));
  }
}
