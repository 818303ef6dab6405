// The names that an expression binds itself, inside those of the source around it.

import type { Expression, Identifier, Node } from "@babel/types";
import type { Refusal } from "../report.js";
import { namesBoundBy } from "../source/syntax.js";
import { GLOBAL_NAMES } from "./library.js";
import { typeMismatch } from "./refusals.js";
import { type Kind, REFUSED, type Written } from "./written.js";

export interface Surroundings {
  /**
   * The text that stands for a free identifier (always a primary expression), or undefined if the source does not bind
   * it, which leaves the globals such as Math. It may refuse by itself.
   */
  resolve(identifier: Identifier): string | undefined;
  /**
   * Lets the caller take over a node (it is asked for every await, call and member expression first): the text for it,
   * or undefined. It is not asked for the name of a method, or for a chain that begins with a callback's own name.
   */
  intercept?(node: Expression): string | undefined;
  refuse(node: Node, code: string, reason: string, instead: string): void;
}

export interface Local {
  text: string;
  /** Undefined until its declaration is complete. */
  kind: Kind | undefined;
}

export class Scope {
  readonly around: Surroundings;
  readonly #outer: Scope | undefined;
  readonly #locals = new Map<string, Local>();
  readonly #resolved = new Map<Identifier, string | undefined>();

  constructor(around: Surroundings, outer?: Scope) {
    this.around = around;
    this.#outer = outer;
  }

  /** A scope inside this one, in which the names of `patterns` hide all others from its very start. */
  inner(patterns: Node[]): Scope {
    const scope = new Scope(this.around, this);
    for (const name of patterns.flatMap(namesBoundBy)) scope.#locals.set(name, { text: spell(name), kind: undefined });
    return scope;
  }

  local(name: string): Local | undefined {
    return this.#locals.get(name) ?? this.#outer?.local(name);
  }

  /** Completes the declaration of one of this scope's names, and gives its text. */
  define({ name }: Identifier, kind: Kind): string {
    this.#locals.set(name, { text: spell(name), kind });
    return spell(name);
  }

  /** Asks only once for each identifier, so that no refusal is repeated. */
  resolve(identifier: Identifier): string | undefined {
    if (!this.#resolved.has(identifier)) this.#resolved.set(identifier, this.around.resolve(identifier));
    return this.#resolved.get(identifier);
  }

  refuse(node: Node, { code, reason, instead }: Refusal): Written {
    this.around.refuse(node, code, reason, instead);
    return REFUSED;
  }

  /** Refuses `node` if it is known to be of another kind than those that `user` takes. */
  expect(node: Node, found: Kind, kinds: readonly Kind[], user: string): void {
    if (found !== "unknown" && !kinds.includes(found)) this.refuse(node, typeMismatch(user, kinds, found));
  }
}

/**
 * A name that could hide a variable or a global gets an underscore, and so does one that could clash with the result.
 */
function spell(name: string): string {
  const stem = name.replace(/^_+/, "");
  return stem.startsWith("$") || stem === "undefined" || GLOBAL_NAMES.has(stem) ? `_${name}` : name;
}
