import assert from "node:assert/strict";
import { test } from "node:test";
import { evaluate } from "tokenway";
import { assertRefused } from "./support/refusal.mjs";

test("FEEL and JUEL read a plain object or a reader", () => {
  assert.equal(evaluate("= amount > 100", { amount: 120 }), true);
  assert.equal(evaluate("amount > 100", { amount: 20 }), false);
  assert.equal(
    evaluate("#{order.id}", (name) => ({ value: { id: name } })),
    "order",
  );
  assert.equal(evaluate("= 0.1 + 0.2"), 0.3);
  assert.equal(evaluate("= missing"), null);
});

test("a value comes back as it went in", () => {
  const numbers = [0, -1, 0.1 + 0.2, 2 ** 31, 2 ** 53, -(2 ** 63), 1e21, 1e300, 5e-324];
  const texts = ["", 'é"\\\n\0😀', "\ufeffmarked", "x".repeat(5000), "é".repeat(5000)];
  for (const x of [null, true, false, ...numbers, ...texts, [], {}, { b: numbers, a: { "é\n": texts } }]) {
    assert.equal(JSON.stringify(evaluate("= x", { x })), JSON.stringify(x));
  }
});

test("a date or anything with toJSON is read as its JSON, and an undefined property is left out", () => {
  const x = { at: new Date(0), price: { toJSON: () => 5 }, gone: undefined };
  assert.deepEqual(evaluate("= x", { x }), { at: "1970-01-01T00:00:00.000Z", price: 5 });
});

test("only the variables that are reached need be JSON", () => {
  assert.equal(evaluate("= a", { a: 1, b: () => {} }), 1);
});

test("now() is the option, and an error without it", () => {
  for (const now of [new Date(0), 0, "1970-01-01T00:00:00Z"]) assert.equal(evaluate("= now().year", {}, { now }), 1970);
  assertRefused(() => evaluate("= now()"), "expression-failed", /now/);
});

test("more expressions than are kept compiled all give their own value", () => {
  for (let round = 0; round < 2500; round++)
    assert.equal(evaluate(`= x + ${round % 1200}`, { x: 1 }), (round % 1200) + 1);
});

test("what cannot be evaluated is refused with its cause", () => {
  assertRefused(() => evaluate("= 1 +"), "invalid-expression");
  assertRefused(() => evaluate("a === b;"), "invalid-expression");
  assertRefused(() => evaluate(7), "invalid-argument", /expression must be a string/);
  assertRefused(() => evaluate('= "\ud800"'), "invalid-argument", /surrogate/);
  for (const variables of [null, 7, [], new Map()]) assertRefused(() => evaluate("= 1", variables), "invalid-argument");
  assertRefused(() => evaluate("= now()", {}, { time: 0 }), "invalid-argument", /"time"/);
});
