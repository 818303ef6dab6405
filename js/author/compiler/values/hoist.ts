// Taking the steps out of a larger expression.

import type { Node } from "@babel/types";
import { isInfallible } from "../expressions/index.js";
import type { Frame } from "../frame.js";
import { childrenOf, containsAwait, isFunction, isNode, standingFor, unwrap } from "../source/syntax.js";
import { settle } from "./bindings.js";
import { compute, lowerWaiting } from "./compute.js";

/** Lowers the steps in an expression, and gives a copy of it that reads their results. */
export function hoist(node: Node, frame: Frame): Node {
  if (!containsAwait(node)) return node;
  const waited = lowerWaiting(node, frame, {});
  if (waited !== undefined) {
    // No identifier in the source is like it.
    const name = `#${node.start}-${node.end}`;
    frame.names.set(name, waited);
    return standingFor(node, { type: "Identifier", name });
  }
  const operands = certainOperandsOf(node);
  const lastWait = operands.findLastIndex(containsAwait);
  const copies = new Map<Node, Node>();
  for (const [position, operand] of operands.slice(0, lastWait + 1).entries()) {
    const copy = hoist(operand, frame);
    copies.set(operand, copy);
    if (position < lastWait) for (const part of evaluatedParts(copy, node)) failEarly(part, frame);
  }
  const replace = (child: unknown) => (isNode(child) ? (copies.get(child) ?? child) : child);
  const fields = Object.entries(node).map(([key, it]) => [key, Array.isArray(it) ? it.map(replace) : replace(it)]);
  return Object.fromEntries(fields) as Node;
}

/** Those that are evaluated whatever the values are. An `await` anywhere else is left, and refused. */
function certainOperandsOf(node: Node): Node[] {
  if (node.type === "OptionalMemberExpression") return [node.object];
  return node.type === "OptionalCallExpression" ? [node.callee] : childrenOf(node);
}

/** An operand as whole expressions, which a property, a spread or a method is not. */
function evaluatedParts(operand: Node, parent: Node): Node[] {
  if (operand.type === "ObjectProperty") return operand.computed ? [operand.key, operand.value] : [operand.value];
  if (operand.type === "SpreadElement") {
    if (parent.type === "ObjectExpression") return [operand.argument];
    return [standingFor(operand, { type: "ArrayExpression", elements: [operand] })];
  }
  const inner = unwrap(operand);
  const isMethod = parent.type === "CallExpression" && operand.start === parent.callee.start;
  if (isMethod) return inner.type === "MemberExpression" ? [inner.object] : [];
  return inner.type === "TemplateElement" || inner.type.startsWith("TS") || isFunction(inner) ? [] : [operand];
}

/** An operand is pure, so only its failure could show that it was evaluated after the step that follows it. */
function failEarly(node: Node, frame: Frame): void {
  if (!containsAwait(node) && !isInfallible(node)) settle(compute(node, frame, {}), "operand", frame);
}
