// The top level of one module: what it declares, imports and exports.

import type {
  Identifier,
  ImportDeclaration,
  Node,
  Program,
  Statement,
  StringLiteral,
  VariableDeclaration,
} from "@babel/types";
import type { Report } from "../report.js";
import type { SourceFile } from "../types.js";
import { REQUIRE } from "./meaning.js";
import { findMutations } from "./mutations.js";
import { type Meaning, Names, unusable } from "./names.js";
import { keyOf, namesBoundBy, pathOf, standingFor, unwrap } from "./syntax.js";

export type Importer = (specifier: string, name: string) => Meaning;

const AS_CONSTANT = "Declare it as a `const` that never changes, or pass it in the process's input.";

export class Module {
  readonly names: Names;
  readonly exports = new Map<string, () => Meaning>();
  /** The specifier of each `export * from`. */
  readonly stars: string[] = [];
  #mutations: Map<string, number> | undefined;

  constructor(
    source: SourceFile,
    readonly program: Program,
    report: Report,
    readonly imported: Importer,
  ) {
    this.names = new Names(source, report);
    this.names.set(REQUIRE, { kind: "namespace", member: (specifier) => this.#namespace(specifier) });
    if (program.sourceType === "script")
      this.names.set("exports", { kind: "namespace", member: (name) => this.#own(name) });
    for (const statement of program.body) this.#read(statement);
  }

  #read(statement: Statement): void {
    switch (statement.type) {
      case "ImportDeclaration":
        for (const specifier of statement.specifiers) this.#import(specifier, statement.source.value);
        break;
      case "ExportNamedDeclaration":
        if (statement.declaration) this.#read(statement.declaration);
        for (const name of namesBoundBy(statement.declaration)) this.exports.set(name, () => this.#local(name));
        for (const specifier of statement.specifiers) {
          const from = statement.source?.value;
          const name = specifier.type === "ExportSpecifier" ? nameOf(specifier.local) : undefined;
          this.exports.set(nameOf(specifier.exported), () => {
            if (name === undefined) return this.#namespace(from ?? "");
            return from === undefined ? this.#local(name) : this.imported(from, name);
          });
        }
        break;
      case "ExportAllDeclaration":
        this.stars.push(statement.source.value);
        break;
      case "ExportDefaultDeclaration":
        if (statement.declaration.type === "FunctionDeclaration") this.#read(statement.declaration);
        this.#export("default", statement.declaration);
        break;
      case "VariableDeclaration":
        this.#declare(statement);
        break;
      case "FunctionDeclaration":
        if (statement.id) this.#define(statement.id, statement);
        break;
      case "ExpressionStatement":
        this.#readCommonJs(statement.expression);
        break;
      default:
        this.#forbid(statement, "is not a constant", "Use a `const`. For an enum, that is an object `as const`.");
    }
  }

  #import(specifier: ImportDeclaration["specifiers"][number], from: string): void {
    const { name: local } = specifier.local;
    if (specifier.type === "ImportNamespaceSpecifier") {
      const member = (name: string) =>
        this.#changed(`${local}.${name}`) ?? this.#changed(local, `${local}.?`) ?? this.imported(from, name);
      this.names.set(local, { kind: "namespace", member });
    } else {
      const name = specifier.type === "ImportSpecifier" ? nameOf(specifier.imported) : "default";
      this.names.set(local, () => this.#changed(local) ?? this.imported(from, name));
    }
  }

  #declare(declaration: VariableDeclaration): void {
    for (const { id, init } of declaration.declarations) {
      // Bundlers turn a top-level `const` into a `var`. One that is assigned again is found among the mutations.
      if (!init) this.#forbid(id, "has no value in the source", AS_CONSTANT);
      else if (declaration.kind === "const" || declaration.kind === "var") this.#define(id, init);
      else this.#forbid(id, `is declared with \`${declaration.kind}\`, so it may change`, AS_CONSTANT);
    }
  }

  #define(pattern: Node, init: Node): void {
    if (pattern.type === "Identifier") {
      this.names.set(pattern.name, () => this.#constant(pattern.name, init));
      return;
    }
    this.#forbid(
      pattern,
      "comes from a pattern that is more than a list of properties",
      "Give it a `const` of its own.",
    );
    for (const property of pattern.type === "ObjectPattern" ? pattern.properties : []) {
      const name = property.type === "ObjectProperty" ? keyOf(property) : undefined;
      if (property.type !== "ObjectProperty" || name === undefined) continue;
      const key = standingFor(property, { type: "StringLiteral", value: name });
      const member = { type: "MemberExpression", object: init, property: key, computed: true } as Node;
      this.#define(property.value, standingFor(property, member));
    }
  }

  /** `exports.name = …`, `module.exports.name = …` and `module.exports = { … }`. */
  #readCommonJs(node: Node): void {
    if (node.type !== "AssignmentExpression" || node.operator !== "=") return;
    const [, name] = /^(?:module\.)?exports\.([^.]+)$/.exec(pathOf(node.left)?.join(".") ?? "") ?? [];
    if (name !== undefined) this.#export(name, node.right);
    const value = unwrap(node.right);
    if (pathOf(node.left)?.join(".") !== "module.exports" || value.type !== "ObjectExpression") return;
    for (const property of value.properties) {
      const key = property.type === "ObjectProperty" ? keyOf(property) : undefined;
      if (property.type === "ObjectProperty" && key !== undefined) this.#export(key, property.value);
    }
  }

  #export(name: string, node: Node): void {
    this.exports.set(name, () => this.#constant(name, node, `exports.${name}`));
  }

  #constant(name: string, node: Node, place = name): Meaning {
    return this.#changed(name, place) ?? { kind: "constant", name, init: { node, names: this.names } };
  }

  /** Why a name cannot be used, if this module changes its value. */
  #changed(name: string, place = name): Meaning | undefined {
    this.#mutations ??= findMutations(this.program);
    const line = this.#mutations.get(place);
    if (line === undefined) return undefined;
    const reason = `\`${name}\` is changed on line ${line} of ${this.names.source.file}.`;
    return unusable("captured-value", reason, AS_CONSTANT);
  }

  #forbid(declaration: Node, predicate: string, instead: string): void {
    for (const name of namesBoundBy(declaration)) {
      this.names.set(name, unusable("captured-value", `\`${name}\` ${predicate}.`, instead));
    }
  }

  #namespace(specifier: string): Meaning {
    return { kind: "namespace", member: (name) => this.imported(specifier, name) };
  }

  #local(name: string): Meaning {
    return this.names.get(name) ?? missingExport(this.names.source.file, name);
  }

  #own(name: string): Meaning {
    return this.exports.get(name)?.() ?? missingExport(this.names.source.file, name);
  }
}

export function missingExport(module: string, name: string): Meaning {
  const reason = `${JSON.stringify(module)} has no export \`${name}\` that a process can use.`;
  return unusable("unresolved-import", reason, "Export it there as a `const`, or correct the name.");
}

function nameOf(node: Identifier | StringLiteral): string {
  return node.type === "Identifier" ? node.name : node.value;
}
