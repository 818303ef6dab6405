import assert from "node:assert/strict";
import { test } from "node:test";
import { evaluate, load } from "tokenway";
import * as port from "tokenway/port";
import * as b from "../support/bpmn.mjs";
import { brief, definitionOf, graphOf, NO_INCIDENTS } from "./support/host.mjs";
import { assertRefused } from "./support/refusal.mjs";

const build = (...parts) => graphOf(definitionOf(parts), NO_INCIDENTS);
const loop = build(b.task("a", b.multiInstance({ collection: "= xs", item: "x" })));
const count = build(b.task("a", b.multiInstance({ cardinality: "= n" })));
const startWith = (graph, variables) =>
  port.start({ graph, host: { ...port.rootSnapshot("s", NO_INCIDENTS), variables } });

test("missing, null and stored externally are three different answers", () => {
  const messageFor = (answer) => startWith(loop, () => answer).continuation.message;
  const messages = [undefined, { value: null }, { storedExternally: true }].map(messageFor);
  assert.equal(new Set(messages).size, 3);
  for (const message of messages) assert.match(message, /xs/);
  assert.match(messages[2], /stored externally/);
});

test("a variable that is stored externally is unreadable, where a missing one is null", () => {
  const graph = build(b.path(b.start(), b.when("= x = null"), b.task("a")));
  assert.deepEqual(brief(startWith(graph, port.noVariables)), ["start a"]);
  assert.deepEqual(brief(startWith(graph, () => ({ storedExternally: true }))), ["fault bpmn.expression.failed"]);
});

test("only the variables that are reached are read, once in a call", () => {
  const graph = build(
    b.path(b.xor("x"), b.when("= p > 1 and p < 9"), b.task("a")),
    b.path("x", b.when("= q"), b.task("b")),
  );
  const names = [];
  startWith(graph, (name) => names.push(name) && { value: 5 });
  assert.deepEqual(names, ["p"]);
});

test("the hint integer asks for a whole number, and every other hint asks nothing", () => {
  for (const typeHint of [port.ValueTypes.integer, port.ValueTypes.any, "acme.Money", undefined]) {
    assert.equal(startWith(count, () => ({ value: 2, typeHint })).commands.length, 2);
  }
  assert.equal(
    evaluate("= n", () => ({ value: 2.5, typeHint: "acme.Money" })),
    2.5,
  );
  assert.equal(
    evaluate("= n", () => ({ value: null, typeHint: "integer" })),
    null,
  );
  assertRefused(
    () => startWith(count, () => ({ value: 2.5, typeHint: "integer" })),
    "reader-failed",
    /"n".*whole number/,
  );
});

test("readerOf reads own properties, as they are at the time", () => {
  const variables = { gone: undefined };
  const read = port.readerOf(variables);
  variables.x = null;
  assert.deepEqual(["x", "gone", "constructor", "__proto__"].map(read), [
    { value: null },
    undefined,
    undefined,
    undefined,
  ]);
});

const circular = {};
circular.self = circular;
const nested = (depth) => (depth === 0 ? 1 : [nested(depth - 1)]);
const raise = (thrown) => {
  throw thrown;
};

/** What the reader does; the reader; the code and the message of the refusal. */
const MISBEHAVIOUR = [
  ["throws", () => raise(new RangeError("No database.")), "reader-failed", /No database/],
  ["throws what is not an error", () => raise(null), "reader-failed", /null/],
  [
    "overflows the stack",
    function deep() {
      return { value: deep() };
    },
    "reader-failed",
    /stack/,
  ],
  ["starts a scope", () => startWith(count, () => ({ value: 1 })), "reentered", /call back/],
  ["evaluates", () => ({ value: evaluate("= [1]") }), "reentered", /call back/],
  ["loads", () => load(b.bpmn()), "reentered", /call back/],
  ["returns a Promise", async () => ({ value: [] }), "reader-failed", /Promise/],
  ["returns a Promise that rejects", async () => raise(new Error("Later.")), "reader-failed", /Promise/],
  ["returns a bare value", () => [1, 2], "reader-failed", /an array/],
  ["returns null", () => null, "reader-failed", /null/],
  ["returns a number", () => 7, "reader-failed", /a number/],
  ["returns an undefined value", () => ({ value: undefined }), "reader-failed", /undefined/],
  ["gives a hint that is not text", () => ({ value: [], typeHint: 7 }), "reader-failed", /typeHint/],
  ["gives NaN", () => ({ value: [{ n: Number.NaN }] }), "reader-failed", /\[0\]\.n is NaN/],
  ["gives a BigInt", () => ({ value: [1n] }), "reader-failed", /bigint/],
  ["gives a Map", () => ({ value: new Map() }), "reader-failed", /Map/],
  ["gives a Promise in its value", () => ({ value: Promise.resolve([]) }), "reader-failed", /Promise/],
  ["gives a lone surrogate", () => ({ value: ["\ud800"] }), "reader-failed", /surrogate/],
  ["gives a bare lone surrogate", () => ({ value: "\udc00" }), "reader-failed", /surrogate/],
  ["gives a value that contains itself", () => ({ value: [circular] }), "limit-exceeded", /itself/],
  ["gives a value that is too deep", () => ({ value: nested(101) }), "limit-exceeded", /100/],
  ["gives a value that is too large", () => ({ value: ["x".repeat(2 ** 24)] }), "limit-exceeded", /16 MiB/],
];

for (const [what, reader, code, pattern] of MISBEHAVIOUR) {
  test(`a reader that ${what} is refused by name, and the next call works`, () => {
    for (const call of [() => startWith(loop, reader), () => evaluate("= xs", reader)]) {
      assert.match(assertRefused(call, code, pattern).message, /"xs"/);
    }
    assert.deepEqual(brief(startWith(loop, () => ({ value: [nested(99)] }))), ["start a"]);
  });
}

test("what a reader threw is the cause, however often it happens", () => {
  const cause = new Error("No database.");
  for (let round = 0; round < 5000; round++) assert.throws(() => startWith(loop, () => raise(cause)), { cause });
  assert.equal(startWith(count, () => ({ value: 1 })).commands.length, 1);
});
