import type { Node, Program } from "@babel/types";
import {
  isCall,
  isMember,
  nameOf,
  namesBoundBy,
  nodesOutsideFunctions,
  pathOf,
  targetsOf,
  unwrap,
  walk,
} from "./syntax.js";

const MUTATORS = new Set(["copyWithin", "fill", "pop", "push", "reverse", "shift", "sort", "splice", "unshift"]);
const MUTATING_FUNCTION = /^(Object\.(assign|definePropert(y|ies))|Reflect\.(set|defineProperty|deleteProperty))$/;

/** The top-level names, and each `name.member`, whose values the module plainly changes, with the line of a change. */
export function findMutations(program: Program): Map<string, number> {
  const mutations = findRedeclarations(program);
  for (const { node, shadowed, isNested } of walk(program)) {
    for (const [root, member, ...deeper] of targetsOf(changedBy(node)).map((it) => placeOf(it) ?? [])) {
      if (root === undefined || shadowed.has(root)) continue;
      const isOutright =
        node.type === "AssignmentExpression" && node.operator === "=" && !isNested && deeper.length === 0;
      if (root === "exports" && isOutright) continue;
      mutations.set(root, lineOf(node));
      if (member !== undefined) mutations.set(`${root}.${member}`, lineOf(node));
    }
  }
  return mutations;
}

/** A `var` may be declared again, in any block that is not in a function. */
function findRedeclarations(program: Program): Map<string, number> {
  const [seen, repeated] = [new Set<string>(), new Map<string, number>()];
  for (const node of nodesOutsideFunctions(program)) {
    for (const name of node.type === "VariableDeclaration" && node.kind === "var" ? namesBoundBy(node) : []) {
      if (seen.has(name)) repeated.set(name, lineOf(node));
      seen.add(name);
    }
  }
  return repeated;
}

function lineOf(node: Node): number {
  return node.loc?.start.line ?? 1;
}

function changedBy(node: Node): Node | undefined {
  if (node.type === "AssignmentExpression" || node.type === "ForInStatement" || node.type === "ForOfStatement")
    return node.left;
  if (node.type === "UpdateExpression") return node.argument;
  if (node.type === "UnaryExpression") return node.operator === "delete" ? node.argument : undefined;
  if (!isCall(node)) return undefined;
  if (MUTATING_FUNCTION.test(pathOf(node.callee)?.join(".") ?? "")) return node.arguments[0];
  const callee = unwrap(node.callee);
  return isMember(callee) && MUTATORS.has(nameOf(callee.property, callee.computed) ?? "") ? callee.object : undefined;
}

/** Its path, with `?` for a computed name. What a call returns has none: it may be a copy, as in `list.slice().sort()`. */
function placeOf(wrapped: Node): string[] | undefined {
  const node = unwrap(wrapped);
  if (!isMember(node)) return pathOf(node);
  const owner = placeOf(node.object);
  return owner && [...owner, nameOf(node.property, node.computed) ?? "?"];
}
