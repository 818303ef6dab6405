// What is said about each thing that an expression cannot hold. The codes are stable.

import type { Node } from "@babel/types";
import type { Refusal } from "../report.js";
import { FUNCTIONS, GLOBAL_NAMES, METHODS, type Signature } from "./library.js";
import { describeKind, type Kind } from "./written.js";

const refusal = (code: string, reason: string, instead: string): Refusal => ({ code, reason, instead });

const IN_A_HANDLER = "Do it in the handler of a query or an effect, and use the result.";
const NEW_CONSTANT = "Give the new value a new name with `const`.";

const ASSIGNMENT = refusal("assignment", "An expression cannot change a value.", NEW_CONSTANT);
export const DELETE = refusal(
  "delete",
  "`delete` changes an object.",
  "Copy the other properties: `const { unwanted, ...others } = object`.",
);
export const INSTANCEOF = refusal(
  "instanceof",
  "Values are plain data, and have no class.",
  "A `catch` gets only business errors, so read `(error as CaughtError).code`. For other values, use `Array.isArray`, `typeof` or a property.",
);
export const LOOSE_EQUALITY = refusal(
  "loose-equality",
  "`==` and `!=` are supported only with null or undefined.",
  "Use `===` or `!==`.",
);
export const ARRAY_HOLE = refusal("array-hole", "An array cannot have a hole.", "Write `null` or `undefined` there.");
export const PROTOTYPE = refusal(
  "prototype",
  "Values are plain data, and have no prototype.",
  'Call the method, or write `["__proto__"]: value` for a property of that name.',
);
export const LONE_SURROGATE = refusal(
  "lone-surrogate",
  "This string holds half of a surrogate pair, which is not Unicode text.",
  "Write the whole character.",
);
export const FUNCTION_AS_VALUE = refusal(
  "function-as-value",
  "A function is not data, so a process cannot name it, store it or send it.",
  "Write it where it is used, as the callback of a method such as `map`.",
);
export const ASYNC_CALLBACK = refusal(
  "async-callback",
  "A callback inside an expression cannot wait.",
  "Use `ctx.forEachPartition` or `ctx.all` to wait for several things.",
);
export const UNKNOWN_FUNCTION = refusal(
  "unknown-function",
  "The process is never run as JavaScript, so it cannot call a function from outside the expression.",
  "Write the function's body here, or call it in the handler of a query.",
);
export const COMPUTED_CALL = refusal(
  "computed-call",
  "Which method this calls is not known from the text.",
  "Name the method, as in `value.trim()` or `value?.trim()`.",
);
export const MUTABLE_BINDING = refusal("mutable-binding", "A callback can declare only constants.", NEW_CONSTANT);
export const STATEMENT = refusal(
  "unsupported-statement",
  "A callback can hold only `const`, `if` and `return`.",
  "Use `if` for a choice, and `map`, `filter` or `reduce` for a loop.",
);
export const REPLACER = refusal(
  "json-replacer",
  "`JSON.stringify` takes no replacer here.",
  "Build the value that you want first, and pass `null` as the replacer.",
);
export const INEXACT_POWER = inexact("A power with a fraction or a negative exponent");

const FUNCTION = refusal("function-expression", "Only arrow functions are supported.", "Write `(item) => …`.");
const OBJECT_METHOD = refusal(
  "object-method",
  "An object is plain data, with no methods, getters or setters.",
  "Write `name: value`.",
);
const THIS = refusal("this", "There is no `this` in a process.", "Use the process's input, or a constant.");

const BY_TYPE: Partial<Record<Node["type"], Refusal>> = {
  AssignmentExpression: ASSIGNMENT,
  UpdateExpression: ASSIGNMENT,
  AwaitExpression: refusal(
    "await-in-expression",
    "Only the operations of `ctx` can be awaited, and not inside a callback.",
    "Declare a query or an effect, and write `const result = await ctx.effect(…)` first.",
  ),
  BigIntLiteral: refusal("bigint", "JSON has no BigInt.", "Use a number, or a string of digits."),
  ClassExpression: refusal("class", "Values are plain data, and have no class.", "Use an object literal."),
  FunctionExpression: FUNCTION,
  NewExpression: refusal(
    "new",
    "`new` makes something that is not plain data.",
    "Use an object, an array or a string, or make it in the handler of a query.",
  ),
  ObjectMethod: OBJECT_METHOD,
  RegExpLiteral: refusal(
    "regular-expression",
    "Regular expressions are not supported.",
    "Use `includes`, `startsWith`, `split` or `replaceAll` with text, or match in the handler of a query.",
  ),
  SequenceExpression: refusal("comma-operator", "The comma operator throws a value away.", "Keep only the last part."),
  Super: THIS,
  TaggedTemplateExpression: refusal("tagged-template", "A tag is a call of a function.", "Use a plain template."),
  ThisExpression: THIS,
  YieldExpression: refusal("yield", "A process is not a generator.", "Use `ctx.emit` to publish a value."),
};

export function unsupportedSyntax({ type }: Node): Refusal {
  return BY_TYPE[type] ?? refusal("unsupported-syntax", `This syntax (${type}) is not supported.`, IN_A_HANDLER);
}

export function usedTooEarly(name: string): Refusal {
  return refusal(
    "use-before-declaration",
    `\`${name}\` is used before its declaration is complete.`,
    "Declare it earlier. In place of recursion, use `reduce` or `flat`.",
  );
}

export function typeMismatch(user: string, kinds: readonly Kind[], found: Kind): Refusal {
  const wanted = kinds.map(describeKind).join(" or ");
  return refusal("type-mismatch", `${user} cannot be used with ${describeKind(found)}.`, `Use it with ${wanted}.`);
}

export function wrongArguments(name: string, { counts: [fewest, most] }: Signature): Refusal {
  const range = fewest === most ? `${most}` : Number.isFinite(most) ? `${fewest} to ${most}` : `at least ${fewest}`;
  return refusal(
    "wrong-arguments",
    `These arguments do not fit \`${name}\`, which takes ${range}.`,
    Number.isFinite(most) ? "Write out each argument, with no spread." : "Add what is missing.",
  );
}

const IN_PLACE_OF_MUTATION = new Map([
  ["copyWithin", "`toSpliced`"],
  ["fill", "`Array.from({ length }, () => value)`"],
  ["pop", "`at(-1)` or `slice(0, -1)`"],
  ["push", "`[...items, item]`"],
  ["reverse", "`toReversed`"],
  ["shift", "`at(0)` or `slice(1)`"],
  ["sort", "`toSorted`"],
  ["splice", "`toSpliced`"],
  ["unshift", "`[item, ...items]`"],
  ["Object.assign", "`{ ...one, ...other }`"],
]);

function mutation(name: string): Refusal | undefined {
  const instead = IN_PLACE_OF_MUTATION.get(name);
  return instead === undefined
    ? undefined
    : refusal("mutating-method", `\`${name}\` changes a value.`, `Use ${instead}.`);
}

function localeDependent(name: string): Refusal {
  return refusal(
    "locale-dependent",
    `\`${name}\` depends on the machine's locale.`,
    "Use `<` and `>`, `toFixed`, `toLowerCase` or `toUpperCase`, or do it in the handler of a query.",
  );
}

function inexact(what: string): Refusal {
  return refusal("inexact-math", `${what} is rounded differently by each JavaScript engine.`, IN_A_HANDLER);
}

export function unknownMethod(name: string, receiver: Kind): Refusal {
  if (/^(localeCompare|toLocale)/.test(name)) return localeDependent(name);
  const known = [...METHODS].filter(([, { receivers }]) => receivers.includes(receiver)).map(([known]) => known);
  const advice = known.length > 1 ? `Use one of ${known.sort().join(", ")}.` : IN_A_HANDLER;
  const instead = name === "hasOwnProperty" ? "Use `Object.hasOwn(object, key)`." : advice;
  return mutation(name) ?? refusal("unknown-method", `\`${name}\` is not a supported method.`, instead);
}

/** `name` is a global, or a member of one. */
export function unknownGlobal(name: string): Refusal {
  const root = name.replace(/\..*/s, "");
  if (/^(Date|Temporal|crypto|performance)$/.test(root) || name === "Math.random") {
    const reason = `\`${name}\` depends on the clock, the time zone or chance.`;
    return refusal("nondeterministic", reason, "Get the value from a query, so that it is recorded.");
  }
  if (
    /^(console|document|fetch|localStorage|process|queueMicrotask|require|set(Interval|Timeout)|window)$/.test(root)
  ) {
    const instead = /^set/.test(root) ? "Use `await ctx.sleep(…)`." : IN_A_HANDLER;
    return refusal("side-effect", `\`${name}\` reaches outside the process.`, instead);
  }
  if (root === "Intl") return localeDependent(name);
  if (/^Math\.(a?(sin|cos|tan)|cbrt|exp|hypot|log)/.test(name)) return inexact(`\`${name}\``);
  if (!GLOBAL_NAMES.has(root)) {
    const instead = "Pass it in the process's input, get it from a query, or declare it as a `const` of plain data.";
    return refusal("captured-value", `\`${root}\` is a captured value that is not a constant.`, instead);
  }
  const known = [...FUNCTIONS.keys()].filter((known) => known.startsWith(`${root}.`));
  const instead = known.length > 0 ? `Use one of ${known.join(", ")}.` : IN_A_HANDLER;
  return mutation(name) ?? refusal("unsupported-global", `\`${name}\` is not supported.`, instead);
}
