// The pure functions among the options: guards, keys and domains.

import { type Frame, isolated } from "../frame.js";
import { follow, refuseReference } from "../source/meaning.js";
import type { Located } from "../source/names.js";
import { containsAwait, isFunction, isIdle, namesDeclaredIn } from "../source/syntax.js";
import { lowerConst } from "../statements/const.js";
import { bindParameters } from "./bindings.js";
import type { Code } from "./code.js";
import { REFUSED, type Value } from "./value.js";
import { write } from "./write.js";

/** The code that a call of it with these values comes to. */
export function inlineCallback(reference: Located, values: readonly Value[], outer: Frame): Code {
  const { node, names } = follow(reference);
  const refuse = (what: Located) => {
    const reason = "This must be a function that only computes a value, and never waits.";
    refuseReference(
      what,
      "invalid-callback",
      reason,
      "Write `(value) => expression`, or some `const`s and a `return`.",
    );
    return REFUSED.read();
  };
  if (!isFunction(node) || node.async || node.generator || containsAwait(node.body)) return refuse(reference);

  const frame = { ...isolated(outer), names: names.inner() };
  bindParameters(node.params, values, frame);
  if (node.body.type === "BlockStatement") frame.names.reserve(namesDeclaredIn(node.body));
  const statements = node.body.type === "BlockStatement" ? node.body.body.filter((it) => !isIdle(it)) : undefined;
  for (const statement of statements?.slice(0, -1) ?? []) {
    if (statement.type !== "VariableDeclaration") return refuse({ node: statement, names });
    lowerConst(statement, frame);
  }
  const last = statements?.at(-1);
  const result = statements === undefined ? node.body : last?.type === "ReturnStatement" && last.argument;
  if (!result) return refuse({ node: last ?? node, names });
  const code = write({ node: result, names: frame.names }, frame.build.pool);
  return { ...code, lets: [...code.lets, ...frame.body.cursor.pending] };
}
