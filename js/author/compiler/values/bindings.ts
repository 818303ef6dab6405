// Giving names to values: `const`, parameters and caught errors.

import type { Node } from "@babel/types";
import { isInfallible, writePattern } from "../expressions/index.js";
import { type Frame, postpone } from "../frame.js";
import { contains, isCall, keyOf, namesBoundBy, standingFor } from "../source/syntax.js";
import { type Code, code, combined, newLet, reading } from "./code.js";
import type { Pool } from "./pool.js";
import { type Computed, type Formula, REFUSED, UNDEFINED, type Value, valueFrom } from "./value.js";
import { surroundingsOf } from "./write.js";

export function declareLet(name: string, { read, init }: Formula, pool: Pool, depth: number) {
  const declaration = newLet(pool.constant(name), read(), depth, callsFunction(init.node) ? name : undefined);
  return { declaration, value: { ...valueFrom(reading(declaration)), init } };
}

/** Computes it at this point of the process, as far as any failure shows. */
export function settle(computed: Computed, name: string, frame: Frame): Value {
  if (computed.kind === "value") return computed;
  const { declaration, value } = declareLet(name, computed, frame.build.pool, frame.body.loops.length);
  if (!isInfallible(computed.init.node)) postpone(frame, declaration);
  return value;
}

export function bind(pattern: Node, computed: Computed, frame: Frame): void {
  if (pattern.type === "Identifier") {
    frame.names.set(pattern.name, settle(computed, pattern.name, frame));
    return;
  }
  const members = knownMembers(pattern, computed);
  if (pattern.type !== "ObjectPattern" || members.size === 0 || members.size < pattern.properties.length) {
    // A loop can have a name computed once, but not a pattern.
    const isCostly = computed.kind === "formula" && callsFunction(computed.init.node);
    destructure(
      pattern,
      (isCostly ? settle(computed, namesBoundBy(pattern).join("_"), frame) : computed).read(),
      frame,
    );
  }
  for (const [name, value] of members) frame.names.set(name, value);
}

export function bindParameters(parameters: readonly Node[], values: readonly Value[], frame: Frame): void {
  frame.names.reserve(parameters.flatMap(namesBoundBy));
  for (const [position, parameter] of parameters.entries()) {
    const value = values[position] ?? UNDEFINED;
    if (parameter.type === "RestElement") {
      frame.names.refuse(parameter, "unsupported-syntax", "A rest parameter is not supported.", "Name each parameter.");
      bindRefused(parameter, frame);
    } else if (parameter.type === "AssignmentPattern") {
      destructure(
        standingFor(parameter, { type: "ArrayPattern", elements: [parameter] }),
        code`[${value.read()}]`,
        frame,
      );
    } else {
      bind(parameter, value, frame);
    }
  }
}

export function bindRefused(declaration: Node, frame: Frame): void {
  for (const name of namesBoundBy(declaration)) frame.names.set(name, REFUSED);
}

function destructure(pattern: Node, init: Code, frame: Frame): void {
  const { names, build, body } = frame;
  const parts = [init];
  const renamed = new Map(namesBoundBy(pattern).map((name) => [name, build.pool.constant(name)]));
  // A default may read the names before it, which the same declaration gives.
  const within = names.inner();
  for (const [name, text] of renamed) within.set(name, valueFrom(combined(text, [])));
  const around = surroundingsOf({ node: pattern, names: within }, build.pool, parts);
  const target = writePattern(pattern, ({ name }) => renamed.get(name) ?? name, around);
  const declaration = newLet(target, combined(init.text, parts), body.loops.length);
  for (const [name, text] of renamed) names.set(name, valueFrom(reading(declaration, text)));
  postpone(frame, declaration);
}

/** The names in `{ outcome }` or `{ case: which, value }`, which keep what is known of those members. */
function knownMembers(pattern: Node, computed: Computed): Map<string, Value> {
  const known = new Map<string, Value>();
  if (pattern.type !== "ObjectPattern" || computed.kind !== "value") return known;
  for (const property of pattern.properties) {
    if (property.type !== "ObjectProperty" || property.value.type !== "Identifier") continue;
    const member = computed.members?.get(keyOf(property) ?? "");
    if (member !== undefined) known.set(property.value.name, member);
  }
  return known;
}

function callsFunction(node: Node): boolean {
  return contains(node, isCall);
}
