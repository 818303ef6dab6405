// Writes arrow functions, and the statements that their blocks may hold.

import type * as t from "@babel/types";
import { isIdle } from "../source/syntax.js";
import { inspect, write, writeValue } from "./expression.js";
import { braced } from "./literals.js";
import { HAS_PROPERTIES } from "./members.js";
import { writeTarget } from "./patterns.js";
import { ASYNC_CALLBACK, MUTABLE_BINDING, STATEMENT } from "./refusals.js";
import type { Scope } from "./scope.js";
import { Precedence, REFUSED, type Written } from "./written.js";

export function writeArrow(node: t.ArrowFunctionExpression, outer: Scope): Written {
  if (node.async) return outer.refuse(node, ASYNC_CALLBACK);
  const scope = outer.inner(node.params);
  const parameters = node.params.map((pattern) => writeTarget(pattern, (name) => scope.define(name, "unknown"), scope));
  const text = `(${parameters.join(", ")}) => ${writeBody(node.body, scope)}`;
  return { text, precedence: Precedence.conditional, kind: "function" };
}

function writeBody(body: t.Node, scope: Scope): string {
  if (body.type === "BlockStatement") return writeBlock(body, scope);
  const { text } = writeValue(body, scope);
  return text.startsWith("{") ? `(${text})` : text;
}

function statementsOf(node: t.Statement): t.Statement[] {
  return (node.type === "BlockStatement" ? node.body : [node]).filter((it) => !isIdle(it));
}

/** Always with braces, whether or not the source has them. */
function writeBlock(node: t.Statement, outer: Scope): string {
  const statements = statementsOf(node);
  const declarators = statements.flatMap((one) => (one.type === "VariableDeclaration" ? one.declarations : []));
  const scope = outer.inner(declarators.map(({ id }) => id));
  return braced(statements.map((statement) => writeStatement(statement, scope)).join(" "));
}

function writeStatement(node: t.Statement, scope: Scope): string {
  switch (node.type) {
    case "BlockStatement":
      return writeBlock(node, scope);
    case "IfStatement":
      return writeIf(node, scope);
    case "ReturnStatement":
      return node.argument ? `return ${writeValue(node.argument, scope).text};` : "return;";
    case "VariableDeclaration":
      if (node.kind !== "const") scope.refuse(node, MUTABLE_BINDING);
      return node.declarations.map((declarator) => writeDeclarator(declarator, scope)).join(" ");
    default:
      scope.refuse(node, STATEMENT);
      if (node.type === "ExpressionStatement") inspect([node.expression], scope);
      return "";
  }
}

function writeIf({ test, consequent, alternate }: t.IfStatement, scope: Scope): string {
  const text = `if (${writeValue(test, scope).text}) ${writeBlock(consequent, scope)}`;
  if (!alternate) return text;
  const [first, second] = statementsOf(alternate);
  return `${text} else ${first?.type === "IfStatement" && !second ? writeIf(first, scope) : writeBlock(alternate, scope)}`;
}

function writeDeclarator({ id, init }: t.VariableDeclarator, scope: Scope): string {
  const { text, kind } = init ? write(init, scope) : REFUSED;
  if (id.type === "ArrayPattern") scope.expect(id, kind, ["array", "string"], "An array pattern");
  if (id.type === "ObjectPattern") scope.expect(id, kind, HAS_PROPERTIES, "An object pattern");
  return `const ${writeTarget(id, (name) => scope.define(name, name === id ? kind : "unknown"), scope)} = ${text};`;
}
