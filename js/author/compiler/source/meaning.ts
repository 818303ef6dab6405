// From a reference to what it refers to.

import type { Node, ObjectExpression } from "@babel/types";
import type { Located, Meaning, Names } from "./names.js";
import { keyOf, memberOf, unwrap } from "./syntax.js";

/** The name under which a module keeps the namespace of each module that it can `require`. No identifier is like it. */
export const REQUIRE = "#require";

/** What compilers put around `require(…)` for `import * as`. */
const INTEROP = /^(__importStar|__toESM|_interopRequireWildcard)$/;

type Followed = Set<Node>;

/** That of a name, of a member of a namespace, or of a member of a value that the compiler knows about. */
export function meaningOf(wrapped: Node, names: Names, followed: Followed = new Set()): Meaning | undefined {
  const node = unwrap(wrapped);
  if (node.type === "Identifier") return names.get(node.name);
  if (node.type === "CallExpression" && node.callee.type === "Identifier" && node.arguments[0] !== undefined) {
    const [argument] = node.arguments;
    if (INTEROP.test(node.callee.name)) return meaningOf(argument, names, followed);
    const modules = node.callee.name === "require" ? names.get(REQUIRE) : undefined;
    return modules?.kind === "namespace" && argument.type === "StringLiteral"
      ? modules.member(argument.value)
      : undefined;
  }
  const member = memberOf(node);
  if (member === undefined) return undefined;
  const owner = aliased(meaningOf(member.object, names, followed), new Set(followed));
  if (owner?.kind === "namespace") return owner.member(member.name);
  return owner?.kind === "value" ? owner.members?.get(member.name) : undefined;
}

/** Sees through constants that are only other names for something. */
export function aliased(meaning: Meaning | undefined, followed: Followed = new Set()): Meaning | undefined {
  if (meaning?.kind !== "constant" || followed.has(meaning.init.node)) return meaning;
  followed.add(meaning.init.node);
  return aliased(meaningOf(meaning.init.node, meaning.init.names, followed), followed) ?? meaning;
}

/** Which of Tokenway's exports it is, if any. */
export function libraryNameOf(node: Node, names: Names): string | undefined {
  const meaning = aliased(meaningOf(node, names));
  return meaning?.kind === "library" ? meaning.name : undefined;
}

/** The syntax that a reference leads to, through constants and the properties of object literals. */
export function follow({ node: wrapped, names }: Located, followed: Followed = new Set()): Located {
  const node = unwrap(wrapped);
  if (followed.has(node)) return { node, names };
  const further = new Set(followed).add(node);
  const meaning = meaningOf(node, names);
  const next = meaning?.kind === "constant" || meaning?.kind === "value" ? meaning.init : undefined;
  if (next !== undefined) return follow(next, further);
  const member = memberOf(node);
  const owner = member && follow({ node: member.object, names }, further);
  if (member === undefined || owner?.node.type !== "ObjectExpression") return { node, names };
  const { known, unknown } = propertiesOf({ node: owner.node, names: owner.names }, further);
  const property = unknown.length === 0 ? known.get(member.name) : undefined;
  return property === undefined ? { node, names } : follow(property, further);
}

export interface Property extends Located {
  key: Node;
}

/** Those of an object literal and of what it spreads. The unknown ones have names that only running it would give. */
export function propertiesOf({ node, names }: Located<ObjectExpression>, followed: Followed = new Set()) {
  const known = new Map<string, Property>();
  const unknown: Located[] = [];
  for (const property of node.properties) {
    if (property.type === "SpreadElement") {
      const spread = follow({ node: property.argument, names }, followed);
      if (spread.node.type !== "ObjectExpression" || followed.has(property)) {
        unknown.push({ node: property, names });
        continue;
      }
      const inner = propertiesOf({ node: spread.node, names: spread.names }, new Set(followed).add(property));
      for (const [name, value] of inner.known) known.set(name, value);
      unknown.push(...inner.unknown);
      continue;
    }
    const name = property.type === "ObjectMethod" && property.kind !== "method" ? undefined : keyOf(property);
    const value = property.type === "ObjectMethod" ? property : property.value;
    if (name === undefined) unknown.push({ node: property, names });
    else known.set(name, { node: value, names, key: property.key });
  }
  return { known, unknown };
}

/** Refuses what is not of the form that is needed, unless the cause is a name that cannot be used at all. */
export function refuseReference(reference: Located, code: string, reason: string, instead: string): void {
  const target = follow(reference);
  const meaning = meaningOf(target.node, target.names);
  const refusal = meaning?.kind === "unusable" ? meaning.refusal : { code, reason, instead };
  reference.names.report.refuse(reference.names.source, reference.node, refusal);
}
