// Questions about a syntax tree that need no knowledge of what its names mean.

import type * as t from "@babel/types";
import type { Identifier, Node } from "@babel/types";

export type FunctionNode = t.ArrowFunctionExpression | t.FunctionExpression | t.FunctionDeclaration | t.ObjectMethod;
export type Member = t.MemberExpression | t.OptionalMemberExpression;
export type Call = t.CallExpression | t.OptionalCallExpression;

const FUNCTIONS = new Set(["ArrowFunctionExpression", "FunctionExpression", "FunctionDeclaration", "ObjectMethod"]);
const IDLE = new Set(["EmptyStatement", "TSInterfaceDeclaration", "TSTypeAliasDeclaration"]);

export function isFunction(node: Node): node is FunctionNode {
  return FUNCTIONS.has(node.type);
}

export function isMember(node: Node): node is Member {
  return node.type === "MemberExpression" || node.type === "OptionalMemberExpression";
}

export function isCall(node: Node): node is Call {
  return node.type === "CallExpression" || node.type === "OptionalCallExpression";
}

/** Whether it is a statement that does nothing when it runs. */
export function isIdle(node: Node): boolean {
  return IDLE.has(node.type);
}

/** Without the types that are asserted of it. */
export function bare(node: Node): Node {
  switch (node.type) {
    case "TSAsExpression":
    case "TSSatisfiesExpression":
    case "TSNonNullExpression":
    case "TSTypeAssertion":
    case "TSInstantiationExpression":
      return bare(node.expression);
    default:
      return node;
  }
}

/** Also without the `(0, f)` in which compilers wrap an import that they call. */
export function unwrap(wrapped: Node): Node {
  const node = bare(wrapped);
  if (node.type !== "SequenceExpression") return node;
  const [first, second, third] = node.expressions;
  return first?.type === "NumericLiteral" && second !== undefined && third === undefined ? unwrap(second) : node;
}

export function isNode(value: unknown): value is Node {
  return typeof value === "object" && value !== null && "type" in value;
}

/** In the order of the source, which for an expression is that of evaluation. */
export function childrenOf(node: Node): Node[] {
  const children: Node[] = [];
  for (const field of Object.values(node)) {
    if (isNode(field)) children.push(field);
    else if (Array.isArray(field)) for (const item of field) if (isNode(item)) children.push(item);
  }
  return children.length < 2 ? children : children.sort((a, b) => (a.start ?? 0) - (b.start ?? 0));
}

/** It and all that is in it, but for the insides of functions. */
export function nodesOutsideFunctions(root: Node): Node[] {
  const nodes = [root];
  for (const node of nodes) if (!isFunction(node)) for (const child of childrenOf(node)) nodes.push(child);
  return nodes;
}

export function contains(root: Node, test: (node: Node) => boolean): boolean {
  return nodesOutsideFunctions(root).some(test);
}

export function containsAwait(node: Node): boolean {
  return contains(node, ({ type }) => type === "AwaitExpression");
}

/** The value of a string literal, or of a template with no substitutions. */
export function stringOf(node: Node): string | undefined {
  const inner = bare(node);
  if (inner.type === "StringLiteral") return inner.value;
  const isPlain = inner.type === "TemplateLiteral" && inner.expressions.length === 0;
  return isPlain ? (inner.quasis[0]?.value.cooked ?? undefined) : undefined;
}

/** The value of a number literal, which may have a minus sign. */
export function numberOf(node: Node): number | undefined {
  const inner = bare(node);
  if (inner.type === "NumericLiteral") return inner.value;
  const size = inner.type === "UnaryExpression" && inner.operator === "-" ? numberOf(inner.argument) : undefined;
  return size === undefined ? undefined : -size;
}

/** The name that a key or a member stands for, if the text shows it. */
export function nameOf(key: Node, isComputed: boolean): string | undefined {
  return key.type === "Identifier" && !isComputed ? key.name : (stringOf(key) ?? numberOf(key)?.toString());
}

/** The name of a property, unless it is computed as the code runs. */
export function keyOf(property: t.ObjectProperty | t.ObjectMethod): string | undefined {
  return nameOf(property.key, property.computed);
}

/** The two halves of `object.name` or `object["name"]`. */
export function memberOf(node: Node): { object: Node; name: string } | undefined {
  if (node.type !== "MemberExpression") return undefined;
  const name = nameOf(node.property, node.computed);
  return name === undefined ? undefined : { object: unwrap(node.object), name };
}

/** The names in `a.b.c`, if it is no more than that. */
export function pathOf(wrapped: Node): string[] | undefined {
  const node = unwrap(wrapped);
  if (node.type === "Identifier") return [node.name];
  const member = memberOf(node);
  const path = member && pathOf(member.object);
  return member && path && [...path, member.name];
}

/** The identifier that a chain of members and calls begins with. */
export function rootOf(wrapped: Node): Identifier | undefined {
  const node = unwrap(wrapped);
  if (isMember(node)) return rootOf(node.object);
  if (isCall(node)) return rootOf(node.callee);
  return node.type === "Identifier" ? node : undefined;
}

/** What a pattern gives values to, or else the node itself. */
export function targetsOf(node: Node | null | undefined): Node[] {
  switch (node?.type) {
    case "ObjectPattern":
      return node.properties.flatMap(targetsOf);
    case "ObjectProperty":
      return targetsOf(node.value);
    case "ArrayPattern":
      return node.elements.flatMap(targetsOf);
    case "AssignmentPattern":
      return targetsOf(node.left);
    case "RestElement":
      return targetsOf(node.argument);
    default:
      return node ? [node] : [];
  }
}

/** The names that a pattern binds, or that a statement declares in its block. */
export function namesBoundBy(node: Node | null | undefined): string[] {
  switch (node?.type) {
    case "VariableDeclaration":
      return node.declarations.flatMap(({ id }) => namesBoundBy(id));
    case "FunctionDeclaration":
    case "ClassDeclaration":
    case "TSEnumDeclaration":
    case "TSModuleDeclaration":
    case "TSImportEqualsDeclaration":
      return namesBoundBy(node.id);
    default:
      return targetsOf(node).flatMap((it) => (it.type === "Identifier" ? it.name : []));
  }
}

/** The names that a node declares for what is inside it. */
export function namesDeclaredIn(node: Node): string[] {
  if ("params" in node) return node.params.flatMap(namesBoundBy);
  if (node.type === "BlockStatement") return node.body.flatMap(namesBoundBy);
  if (node.type === "SwitchStatement") return node.cases.flatMap((arm) => arm.consequent.flatMap(namesBoundBy));
  if (node.type === "CatchClause") return namesBoundBy(node.param);
  if (node.type === "ForStatement") return node.init?.type === "VariableDeclaration" ? namesBoundBy(node.init) : [];
  if (node.type !== "ForInStatement" && node.type !== "ForOfStatement") return [];
  return node.left.type === "VariableDeclaration" ? namesBoundBy(node.left) : [];
}

export interface Visit {
  node: Node;
  /** The names that are declared between the root and it. */
  shadowed: ReadonlySet<string>;
  /** It is in a function, a class or a block. */
  isNested: boolean;
}

/** Every node, in the order of the source. */
export function* walk(root: Node): Generator<Visit> {
  const pending: Visit[] = [{ node: root, shadowed: new Set(), isNested: false }];
  for (let visit = pending.pop(); visit !== undefined; visit = pending.pop()) {
    yield visit;
    const { node } = visit;
    const declared = namesDeclaredIn(node);
    const shadowed = declared.length === 0 ? visit.shadowed : new Set([...visit.shadowed, ...declared]);
    const isNested = visit.isNested || (node.type !== "Program" && ("body" in node || "cases" in node));
    for (const child of childrenOf(node).reverse()) pending.push({ node: child, shadowed, isNested });
  }
}

/** A node that the source does not have, which is reported where `origin` is. */
export function standingFor<N extends Node>(origin: Node, node: N): N {
  return { ...node, start: origin.start, end: origin.end, loc: origin.loc };
}
