// Writes names: a callback's own, those of the source around it, and the globals.

import type { Identifier, Node } from "@babel/types";
import { bare, isMember, nameOf } from "../source/syntax.js";
import { CONSTANTS, FUNCTIONS } from "./library.js";
import { unknownGlobal, usedTooEarly } from "./refusals.js";
import type { Scope } from "./scope.js";
import { Precedence, primary, type Written } from "./written.js";

export function writeIdentifier(node: Identifier, scope: Scope): Written {
  const local = scope.local(node.name);
  if (local) return local.kind ? primary(local.text, local.kind) : scope.refuse(node, usedTooEarly(node.name));
  const text = scope.resolve(node);
  if (text === undefined) return writeGlobal(node.name, node, scope);
  return /^[-\d]/.test(text) ? writeSupplied(text) : primary(text, "unknown");
}

/** Text from the surroundings, which gets parentheses wherever it might need them. */
export function writeSupplied(text: string): Written {
  const isPath = /^[A-Za-z_$][\w$.]*$/.test(text);
  return { text, precedence: isPath ? Precedence.primary : Precedence.conditional, kind: "unknown" };
}

export function writeGlobal(name: string, node: Node, scope: Scope): Written {
  if (name === "undefined") return primary(name, "undefined");
  if (CONSTANTS.has(name)) return primary(name, "number");
  return FUNCTIONS.has(name) ? primary(name, "function") : scope.refuse(node, unknownGlobal(name));
}

/** Such as `parseInt` or `Math.max`, if the node is a global or a member of one. */
export function globalNameOf(outer: Node, scope: Scope): string | undefined {
  const node = bare(outer);
  if (!isMember(node)) return isGlobal(node, scope) ? node.name : undefined;
  const [owner, name] = [bare(node.object), nameOf(node.property, node.computed)];
  if (name === undefined || !isGlobal(owner, scope)) return undefined;
  return owner.name === "undefined" || CONSTANTS.has(owner.name) ? undefined : `${owner.name}.${name}`;
}

/** Whether it is a name that the source around the expression binds. Such a name can hold only data. */
export function isVariable(outer: Node, scope: Scope): boolean {
  const node = bare(outer);
  return node.type === "Identifier" && !scope.local(node.name) && scope.resolve(node) !== undefined;
}

function isGlobal(node: Node, scope: Scope): node is Identifier {
  return node.type === "Identifier" && !scope.local(node.name) && scope.resolve(node) === undefined;
}
