// Writes operators, with only the parentheses that they need.

import type * as t from "@babel/types";
import { numberOf } from "../source/syntax.js";
import { inspect, write, writeValue } from "./expression.js";
import { DELETE, INEXACT_POWER, INSTANCEOF, LOOSE_EQUALITY, unsupportedSyntax } from "./refusals.js";
import type { Scope } from "./scope.js";
import { atLeast, eitherKind, type Kind, Precedence, type Written } from "./written.js";

const UNARY_KINDS = new Map<string, Kind>([
  ["!", "boolean"],
  ["+", "number"],
  ["-", "number"],
  ["~", "number"],
  ["typeof", "string"],
  ["void", "undefined"],
]);

const LEVELS = ["??", "||", "&&", "|", "^", "&", "=== !== == !=", "< <= > >= in", "<< >> >>>", "+ -", "* / %", "**"];
const BINARY_PRECEDENCE = new Map(
  LEVELS.flatMap((level, index) => level.split(" ").map((operator) => [operator, Precedence.nullish + index] as const)),
);

export function writeUnary(node: t.UnaryExpression, scope: Scope): Written {
  const { operator } = node;
  const kind = UNARY_KINDS.get(operator);
  if (!kind) return scope.refuse(node, operator === "delete" ? DELETE : unsupportedSyntax(node));
  const operand = atLeast(Precedence.unary, writeValue(node.argument, scope));
  // A word needs a space after it, and two like signs must not become `--` or `++`.
  const needsSpace = /^[a-z]|^--|^\+\+/.test(operator + operand);
  return { text: `${operator}${needsSpace ? " " : ""}${operand}`, precedence: Precedence.unary, kind };
}

export function writeBinary(node: t.BinaryExpression | t.LogicalExpression, scope: Scope): Written {
  const { operator } = node;
  const precedence = BINARY_PRECEDENCE.get(operator);
  if (precedence === undefined) {
    inspect([node.left], scope);
    return scope.refuse(node, operator === "instanceof" ? INSTANCEOF : unsupportedSyntax(node));
  }
  const [left, right] = [writeValue(node.left, scope), writeValue(node.right, scope)];
  if ((operator === "==" || operator === "!=") && !isNullish(left) && !isNullish(right)) {
    scope.refuse(node, LOOSE_EQUALITY);
  }
  if (operator === "in") scope.expect(node.right, right.kind, ["object", "array"], "`in`");
  if (operator === "**") checkPower(node, node.left, node.right, scope);
  const [leftText, rightText] = operandTexts(precedence, left, right);
  return { text: `${leftText} ${operator} ${rightText}`, precedence, kind: kindOf(node, left.kind, right.kind) };
}

function isNullish({ text }: Written): boolean {
  return text === "null" || text === "undefined";
}

function operandTexts(precedence: number, left: Written, right: Written): [string, string] {
  if (precedence === Precedence.power) return [atLeast(Precedence.numeral, left), atLeast(precedence, right)];
  if (precedence !== Precedence.nullish) return [atLeast(precedence, left), atLeast(precedence + 1, right)];
  // `??` does not mix with `||` and `&&`.
  const leftText = left.precedence === precedence ? left.text : atLeast(Precedence.bitwiseOr, left);
  return [leftText, atLeast(Precedence.bitwiseOr, right)];
}

function kindOf({ type, operator }: t.BinaryExpression | t.LogicalExpression, left: Kind, right: Kind): Kind {
  if (type === "LogicalExpression") return eitherKind(left, right);
  if (operator !== "+") return /=|^[<>]$|^in$/.test(operator) ? "boolean" : "number";
  if (left === "string" || right === "string") return "string";
  return left === "number" && right === "number" ? "number" : "unknown";
}

/** Refuses a power that the interpreter is sure to refuse. */
export function checkPower(node: t.Node, base: t.Node, exponent: t.Node, scope: Scope): void {
  const [knownBase = 0, knownExponent = 0] = [numberOf(base), numberOf(exponent)];
  if (!Number.isInteger(knownBase) || !Number.isInteger(knownExponent) || knownExponent < 0) {
    scope.refuse(node, INEXACT_POWER);
  }
}

export function writeConditional(node: t.ConditionalExpression, scope: Scope): Written {
  const test = atLeast(Precedence.nullish, writeValue(node.test, scope));
  const [yes, no] = [write(node.consequent, scope), write(node.alternate, scope)];
  const kind = yes.kind === "function" || no.kind === "function" ? "function" : eitherKind(yes.kind, no.kind);
  return { text: `${test} ? ${yes.text} : ${no.text}`, precedence: Precedence.conditional, kind };
}
