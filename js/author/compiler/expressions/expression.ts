// Writes any expression, by handing it to the writer of its kind.

import type * as t from "@babel/types";
import { bare, isCall, isMember, rootOf } from "../source/syntax.js";
import { writeCall } from "./calls.js";
import { writeArrow } from "./functions.js";
import { writeArray, writeObject, writeString, writeTemplate } from "./literals.js";
import { writeMember } from "./members.js";
import { writeIdentifier, writeSupplied } from "./names.js";
import { writeBinary, writeConditional, writeUnary } from "./operators.js";
import { FUNCTION_AS_VALUE, unsupportedSyntax } from "./refusals.js";
import type { Scope } from "./scope.js";
import { Precedence, primary, type Written } from "./written.js";

/** An expression that must give data. */
export function writeValue(node: t.Node, scope: Scope): Written {
  const written = write(node, scope);
  return written.kind === "function" ? scope.refuse(node, FUNCTION_AS_VALUE) : written;
}

/** An expression that may give a function. */
export function write(outer: t.Node, scope: Scope): Written {
  const node = bare(outer);
  const supplied = intercept(node, scope);
  if (supplied !== undefined) return writeSupplied(supplied);
  switch (node.type) {
    case "NullLiteral":
      return primary("null", "null");
    case "BooleanLiteral":
      return primary(String(node.value), "boolean");
    case "NumericLiteral":
      return { text: String(node.value), precedence: Precedence.numeral, kind: "number" };
    case "StringLiteral":
      return writeString(node.value, node, scope);
    case "TemplateLiteral":
      return writeTemplate(node, scope);
    case "ArrayExpression":
      return writeArray(node, scope);
    case "ObjectExpression":
      return writeObject(node, scope);
    case "Identifier":
      return writeIdentifier(node, scope);
    case "MemberExpression":
    case "OptionalMemberExpression":
      return writeMember(node, scope);
    case "CallExpression":
    case "OptionalCallExpression":
      return writeCall(node, scope);
    case "UnaryExpression":
      return writeUnary(node, scope);
    case "BinaryExpression":
    case "LogicalExpression":
      return writeBinary(node, scope);
    case "ConditionalExpression":
      return writeConditional(node, scope);
    case "ArrowFunctionExpression":
      return writeArrow(node, scope);
    default: {
      const refused = scope.refuse(node, unsupportedSyntax(node));
      inspect(operandsOf(node), scope);
      return refused;
    }
  }
}

/** Looks for more to refuse in the parts of something that was refused. */
export function inspect(nodes: t.Node[], scope: Scope): void {
  for (const node of nodes) write(node.type === "SpreadElement" ? node.argument : node, scope);
}

/** The surroundings know nothing of a callback's names, and might take one for their own. */
function intercept(node: t.Node, scope: Scope): string | undefined {
  if (node.type !== "AwaitExpression" && !isCall(node) && !isMember(node)) return undefined;
  const root = rootOf(node);
  return root && scope.local(root.name) ? undefined : scope.around.intercept?.(node);
}

function operandsOf(node: t.Node): t.Node[] {
  switch (node.type) {
    case "AssignmentExpression":
      return [node.right];
    case "AwaitExpression":
    case "YieldExpression":
      return node.argument ? [node.argument] : [];
    case "NewExpression":
      return node.arguments;
    case "SequenceExpression":
      return node.expressions;
    case "TaggedTemplateExpression":
      return node.quasi.expressions;
    default:
      return [];
  }
}
