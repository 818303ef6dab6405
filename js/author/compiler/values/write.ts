// A pure expression as code: what its names become, and which of them it may not use.

import type { CallExpression, Expression, Node } from "@babel/types";
import { type Surroundings, writeExpression } from "../expressions/index.js";
import { aliased, follow, meaningOf } from "../source/meaning.js";
import type { Located, Meaning, Names } from "../source/names.js";
import { isFunction, memberOf, pathOf, unwrap, walk } from "../source/syntax.js";
import { capture } from "./captured.js";
import { type Code, combined, variable } from "./code.js";
import type { Pool } from "./pool.js";
import { REFUSED, type Value, valueFrom } from "./value.js";

/** The methods of `ctx` that are not steps. */
export const CLAUSES = ["on", "after", "at"];
export const ENDINGS = ["succeed", "terminate"];

export function write({ node, names }: Located, pool: Pool): Code {
  const parts: Code[] = [];
  const { text, kind } = writeExpression(node as Expression, surroundingsOf({ node, names }, pool, parts));
  return { ...combined(text, parts), kind };
}

/** The method's name, if this is a call of one of `ctx`. */
export function contextMethodOf(node: Node, names: Names): string | undefined {
  return node.type === "CallExpression" ? contextMemberOf(unwrap(node.callee), names) : undefined;
}

export function passesContext(node: Node, names: Names): boolean {
  return node.type === "CallExpression" && node.arguments.some((it) => meaningOf(it, names)?.kind === "context");
}

/** `parts` gets the code of all that is read. */
export function surroundingsOf({ node: root, names }: Located, pool: Pool, parts: Code[]): Surroundings {
  const isInCallback = (node: Node) => [...walk(root)].some((visit) => visit.node === node && visit.isNested);
  const use = (value: Value | undefined) => {
    const code = value?.read();
    if (code !== undefined) parts.push(code);
    return code?.text;
  };
  const refused = new Set<Node>();
  const refer = (node: Node) => {
    const meaning = meaningOf(node, names);
    const value = meaning && read(meaning, { node, names }, pool);
    if (value === REFUSED) refused.add(node);
    return use(value);
  };
  /** In `client.get(…)`, a `client` that cannot be used is the mistake, and not the method. */
  const refuseOwner = ({ callee }: CallExpression) => {
    const method = unwrap(callee);
    const owner = meaningOf(method, names) === undefined ? (memberOf(method)?.object ?? method) : method;
    const kind = meaningOf(owner, names)?.kind;
    if (kind === undefined || kind === "value") return undefined;
    const text = refer(owner);
    return refused.has(owner) ? text : undefined;
  };
  return {
    resolve: refer,
    intercept(node) {
      if (node.type === "AwaitExpression") return use(refuseAwait(node, names, isInCallback(node)));
      if (contextMethodOf(node, names) !== undefined && isInCallback(node))
        return use(refuseStepInCallback(node, names));
      if (node.type === "CallExpression") return use(refuseCall(node, names)) ?? refuseOwner(node);
      if (contextMemberOf(node, names) === "self") return use(valueFrom(variable("$$self")));
      return refer(node);
    },
    refuse(node, code, reason, instead) {
      // What has been refused must not be evaluated as a constant.
      use(REFUSED);
      if (!refused.has(node)) names.refuse(node, code, reason, instead);
    },
  };
}

function contextMemberOf(node: Node, names: Names): string | undefined {
  const member = memberOf(node);
  return member && meaningOf(member.object, names)?.kind === "context" ? member.name : undefined;
}

function read(named: Meaning, reference: Located, pool: Pool): Value {
  const { node, names } = reference;
  const meaning = aliased(named) ?? named;
  if (meaning.kind === "value") return meaning;
  if (meaning.kind === "constant") return capture(meaning, reference, pool);
  const name = `\`${pathOf(node)?.join(".") ?? "This"}\``;
  if (meaning.kind === "unusable") {
    names.report.refuse(names.source, node, meaning.refusal);
  } else if (meaning.kind === "context") {
    const reason = `${name} does not exist when the process runs, so it cannot be kept or passed on.`;
    names.refuse(
      node,
      "context-escapes",
      reason,
      "Only call its methods, as in `await ctx.effect(…)`, or read `ctx.self`.",
    );
  } else if (meaning.kind === "namespace") {
    names.refuse(node, "captured-value", `${name} is a whole module.`, "Name one of its constants.");
  } else if (meaning.name === "BpmnError") {
    const instead = 'Write `throw new BpmnError("CODE", message)`. In a `catch`, compare the error\'s `code`.';
    names.refuse(node, "invalid-throw", `${name} can only be thrown.`, instead);
  } else {
    const instead = "Declare it as a `const` at the top of a module, and pass its name to a method of `ctx`.";
    names.refuse(node, "misplaced-declaration", "A declaration is not a value that a process can hold.", instead);
  }
  return REFUSED;
}

function refuseAwait(node: Node, names: Names, isInCallback: boolean): Value {
  if (isInCallback) return refuseStepInCallback(node, names);
  const reason = "A process cannot wait in an option, the label of a `case`, a default value or an optional chain.";
  names.refuse(node, "misplaced-await", reason, "Await it in a `const` of its own, inside an `if` if need be.");
  return REFUSED;
}

function refuseStepInCallback(node: Node, names: Names): Value {
  const instead = "For each item of a list use `ctx.forEachPartition`. Write the branches of `ctx.all` in its call.";
  names.refuse(node, "step-in-callback", "A step cannot be inside a plain function.", instead);
  return REFUSED;
}

function refuseCall(node: CallExpression, names: Names): Value | undefined {
  const method = contextMethodOf(node, names);
  const callee = `\`${pathOf(node.callee)?.join(".") ?? "This function"}\``;
  if (method !== undefined) {
    refuseUnawaited(node, method, names);
  } else if (passesContext(node, names)) {
    const instead = "Make it a process of its own with `defineProcess`, and call that with `ctx.child`.";
    names.refuse(
      node,
      "helper-function",
      `${callee} takes \`ctx\`, but only a process's own function is compiled.`,
      instead,
    );
  } else if (isTopLevelFunction(node.callee, names)) {
    const instead = "Write its expression here, or call it in the handler of a query.";
    names.refuse(
      node.callee,
      "captured-value",
      `${callee} is a function, and a process can capture only data.`,
      instead,
    );
  } else {
    return undefined;
  }
  return REFUSED;
}

function isTopLevelFunction(callee: Node, names: Names): boolean {
  return meaningOf(callee, names)?.kind === "constant" && isFunction(follow({ node: callee, names }).node);
}

export function refuseUnawaited(node: Node, method: string, names: Names): void {
  const call = `\`ctx.${method}(…)\``;
  if (CLAUSES.includes(method)) {
    names.refuse(
      node,
      "misplaced-call",
      `${call} is a clause, and not a step.`,
      "Write it in the object that `ctx.awaitMatch` takes.",
    );
  } else if (ENDINGS.includes(method)) {
    names.refuse(
      node,
      "misplaced-call",
      `${call} ends the process only when it is returned.`,
      `Write \`return ctx.${method}(…)\`.`,
    );
  } else {
    const instead = "Put `await` before it. To run steps side by side, use `ctx.all([() => …, () => …])`.";
    names.refuse(node, "unawaited-step", `${call} is not awaited.`, instead);
  }
}
