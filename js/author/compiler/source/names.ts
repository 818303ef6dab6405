// What the names in the source stand for.

import type { Node } from "@babel/types";
import type { Refusal, Report } from "../report.js";
import type { SourceFile } from "../types.js";
import type { Value } from "../values/value.js";

/** A piece of syntax, with the names that it sees. */
export interface Located<N extends Node = Node> {
  node: N;
  names: Names;
}

/** A `const` or a function at the top of a module. */
export interface Constant {
  kind: "constant";
  name: string;
  init: Located;
}

export type Meaning =
  | Value
  | Constant
  | { kind: "context" }
  /** An export of Tokenway's own. */
  | { kind: "library"; name: string }
  | { kind: "namespace"; member(name: string): Meaning }
  /** Using it is a mistake. */
  | { kind: "unusable"; refusal: Refusal };

export function unusable(code: string, reason: string, instead: string): Meaning {
  return { kind: "unusable", refusal: { code, reason, instead } };
}

/** The names of one module or block. A meaning may be put off until it is asked for, as that of an import is. */
export class Names {
  readonly #own = new Map<string, Meaning | (() => Meaning)>();

  constructor(
    readonly source: SourceFile,
    readonly report: Report,
    readonly outer?: Names,
  ) {}

  inner(): Names {
    return new Names(this.source, this.report, this);
  }

  set(name: string, meaning: Meaning | (() => Meaning)): void {
    this.#own.set(name, meaning);
  }

  get(name: string): Meaning | undefined {
    const meaning = this.#own.get(name);
    return typeof meaning === "function" ? meaning() : (meaning ?? this.outer?.get(name));
  }

  /** Hides outer names from the start of a block, as JavaScript does. */
  reserve(declared: readonly string[]): void {
    for (const name of declared) {
      const reason = `\`${name}\` may not have its value yet.`;
      this.set(name, unusable("use-before-declaration", reason, "Declare it earlier, on every path that leads here."));
    }
  }

  refuse(node: Node, code: string, reason: string, instead: string): void {
    this.report.refuse(this.source, node, { code, reason, instead });
  }
}
