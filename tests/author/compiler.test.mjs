// The shape of each construct, as docs/lowering.md gives it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { BpmnError, load } from "tokenway";
import { definitionOf, definitionsOf, elementsOf, flowsOf, moduleOf, start } from "./support/compile.mjs";

const RETRY = { attempts: 3, backoffMs: 1000 };
const STRAYS = {
  late: "buffer",
  stale: "observe",
  duplicate: "reuse",
  missingTarget: "buffer",
  retentionMs: 86_400_000,
};
const GROUP = { failure: "fail-fast", rest: "cancel", order: "branch", tieBreak: "completion", maxStarts: 1000 };

const contract = (kind, name) => ({ kind, name, revision: 1 });
const elements = async (body, settings) => elementsOf(await definitionOf(body, settings));
const typesOf = ({ scopes }, position = 0) => scopes[position].elements.map(({ type }) => type);
const run = async (body, input, handlers) => start(await definitionsOf(moduleOf(body)), input, handlers);

test("a definition has a revision, a fingerprint, labels and lines", async () => {
  const definition = await definitionOf("await ctx.effect(act, 1);\n\nreturn 2;", { options: "{ revision: 4 }" });
  assert.equal(definition.revision, 4);
  assert.equal(definition.fingerprint, load({ ...definition, fingerprint: undefined }).definition().fingerprint);
  assert.deepEqual(load(definition).findings, []);
  assert.deepEqual(
    definition.scopes[0].elements.map(({ id, name, line }) => [id, name, line]),
    [
      ["start", undefined, 1],
      ["act", "Act", 2],
      ["return", "Return 2", 4],
    ],
  );
});

test("operations are service tasks, with every default written out", async () => {
  const { found, look, move, pay } = await elements(`
    const found = await ctx.query(look, { id: input.id });
    await ctx.read(look);
    await ctx.transition(move, input.id, found);
    await ctx.effect(pay, 5, { retry: { attempts: 7, backoff: "PT2S" }, timeout: 500, label: "Take the money" });`);
  assert.deepEqual([found.type, found.task], ["serviceTask", { type: "look" }]);
  assert.deepEqual(found.inputs, [{ source: "=> { id: $.id }", target: "$$input" }]);
  assert.deepEqual(found.policy, { binds: "$found", contract: contract("query", "look"), retry: RETRY });
  assert.deepEqual(look.policy, { contract: contract("query", "look"), retry: RETRY });
  assert.deepEqual(move.inputs, [
    { source: "=> $.id", target: "$$subject" },
    { source: "=> $found", target: "$$input" },
  ]);
  assert.deepEqual(pay.policy.contract.outcomes, ["paid", "declined"]);
  assert.deepEqual([pay.name, pay.policy.retry], ["Take the money", { attempts: 7, backoffMs: 2000, timeoutMs: 500 }]);
});

test("a step's options override its declaration's one by one, and may come from constants", async () => {
  const after = `const MINUTE = 60 * 1000, PATIENT = { retry: { attempts: 9 } } as const;
    const slow = effect("slow", { revision: 2, input: z.object({}), retry: { attempts: 2, backoff: 5 }, timeout: MINUTE });`;
  const { one, two } = await elements(
    `const limit = 2; await ctx.effect(slow, 1, { ...PATIENT, id: "one" });
    await ctx.effect(slow, 1, { id: "two", timeout: limit * MINUTE, retry: undefined });`,
    { after },
  );
  assert.deepEqual(one.policy.retry, { attempts: 9, backoffMs: 5, timeoutMs: 60_000 });
  assert.deepEqual(two.policy.retry, { attempts: 2, backoffMs: 5, timeoutMs: 120_000 });
  assert.equal(one.policy.contract.revision, 2);
});

test("messages are sent by throw events, and a request by a send task", async () => {
  const { emit_note, signal_note, answer, asked, reply_ask } = await elements(`
    await ctx.emit(note, { a: 1 }, { key: input.id });
    await ctx.signal(note, input.peer, { from: ctx.self, id: ctx.self.instanceId });
    const answer = await ctx.request(quote, {});
    const asked = await ctx.receive(ask);
    await ctx.reply(asked, answer);`);
  assert.deepEqual(emit_note.events, [{ message: { name: "note", correlationKey: "=> $.id" } }]);
  assert.deepEqual(emit_note.policy, {
    contract: contract("message", "note"),
    payload: "=> { a: 1 }",
    interaction: { kind: "emit" },
  });
  assert.deepEqual(signal_note.policy.interaction, { kind: "signal", to: "=> $.peer" });
  assert.equal(signal_note.policy.payload, "=> { from: $$self, id: $$self.instanceId }");
  assert.deepEqual(
    [answer.type, answer.policy.binds, answer.policy.interaction],
    ["sendTask", "$answer", { kind: "request" }],
  );
  assert.deepEqual(asked.policy, {
    binds: "$asked",
    contract: contract("request", "ask"),
    clause: { name: "ask", priority: 0 },
    strays: STRAYS,
  });
  assert.deepEqual(reply_ask.policy.interaction, { kind: "reply", to: "=> $asked" });
  assert.deepEqual(reply_ask.policy.contract, contract("request", "ask"));
});

test("a request gets its reply", async () => {
  const after = `defineProcess("seller", async (ctx) => {
    const asked = await ctx.receive(quote, { key: "k" });
    await ctx.reply(asked, asked.value.n + 1);
  });`;
  const { simulation, run: buyer } = start(
    await definitionsOf(moduleOf('await ctx.sleep(1); return ctx.request(quote, { n: 1 }, { key: "k" });', { after })),
  );
  simulation.start("seller", {});
  simulation.advance(1);
  assert.equal(buyer.result, 2);
});

test("a recurrence that states no limit on unchanged passes never stalls", async () => {
  const { run: done } = await run(
    "return ctx.repeat(() => ({ done: false, progress: 1 }), { maxOccurrences: 3, initial: 1 });",
  );
  assert.deepEqual(done.result, { status: "exhausted", progress: 1, occurrences: 3 });
});

test("a reply in the arm of a race answers that arm's request", async () => {
  const all = await elements(`
    const got = await ctx.awaitMatch({ a: ctx.on(ask), q: ctx.on(quote) });
    switch (got.case) { case "a": return ctx.reply(got.value, 1); case "q": return ctx.reply(got.value, 2); }`);
  assert.equal(all["switch_got_case.a.reply_ask"].policy.contract.name, "ask");
  assert.equal(all["switch_got_case.q.reply_quote"].policy.contract.name, "quote");
});

test("a receive has its key, its guard and what becomes of strays", async () => {
  const { receive_note } = await elements(`await ctx.receive(note, {
    key: input.id, when({ n }) { type N = number; const twice: N = n * 2; return twice > input.least; }, priority: -2,
    late: "reject", stale: "dead-letter", duplicate: "observe", missingTarget: "dead-letter", retention: "PT1H" });`);
  const guard = "=> const { n: $n } = $$value; const $twice = $n * 2; !!($twice > $.least)";
  assert.deepEqual(receive_note.policy.clause, { name: "note", priority: -2, guard });
  assert.deepEqual(Object.values(receive_note.policy.strays), [
    "reject",
    "dead-letter",
    "observe",
    "dead-letter",
    3_600_000,
  ]);
});

test("a fixed time stays text, and any other is an expression", async () => {
  const all = await elements(
    `await ctx.sleep("P1M"); await ctx.sleep(PAUSE); await ctx.sleep(input.pause); await ctx.sleep(2 * 500, { id: "short" });
    await ctx.until("2031-01-01T00:00:00Z", { id: "year" }); await ctx.until(input.due);`,
    { after: 'const PAUSE = "PT" + 5 + "M";' },
  );
  const timers = ["sleep_P1M", "sleep_PAUSE", "sleep_input_pause", "short", "year", "until_input_due"];
  assert.deepEqual(
    timers.map((id) => all[id].events[0].timer.value),
    [
      { duration: "P1M" },
      { duration: "PT5M" },
      { duration: "=> $.pause" },
      { duration: "=> 1000" },
      { date: "2031-01-01T00:00:00Z" },
      { date: "=> $.due" },
    ],
  );
});

const RACE = 'await ctx.awaitMatch({ noted: ctx.on(note, { key: "k" }), late: ctx.after("PT1H", { priority: 1 }) })';

test("the arms of a switch just after a race follow its catches", async () => {
  const definition = await definitionOf(`const next = ${RACE};
    switch (next.case) { case "noted": return next.value.n; case "late": break; default: throw new Error("never"); }`);
  assert.deepEqual(flowsOf(definition), [
    "start → next",
    "next → next.noted",
    "next.noted → switch_next_case.noted.return",
    "next → next.late",
    "next.late → end",
  ]);
  const all = elementsOf(definition);
  assert.equal(all.next.type, "eventBasedGateway");
  assert.deepEqual([all["next.noted"].policy.binds, all["next.noted"].outputs], ["$next_value", undefined]);
  assert.deepEqual(all["next.late"].policy, { clause: { name: "late", priority: 1 } });
});

for (const [how, body] of Object.entries({
  "as a whole": `const next = ${RACE}; return [next].map((it) => [it.case, it.value])[0];`,
  "by a later switch": `const next = ${RACE}; await ctx.effect(act, 0);
    switch (next.case) { case "late": return ["late", null]; case "noted": return ["noted", next.value]; }`,
  "in an arm that two cases share": `const { case: which, value } = ${RACE};
    switch (which) { case "late": case "noted": return [which, value]; }`,
  "in a branch": `const [{ case: which, value }] = await ctx.all([() => ${RACE.slice("await ".length)}]); return [which, value];`,
})) {
  test(`a race can be read ${how}`, async () => {
    const [noted, late] = [await run(body), await run(body)];
    noted.simulation.publish("note", { correlationKey: "k", variables: { n: 1 } });
    late.simulation.advance("PT1H");
    assert.deepEqual(
      [noted.run.result, late.run.result],
      [
        ["noted", { n: 1 }],
        ["late", null],
      ],
    );
  });
}

test("a chain of else if is one gateway, and its arms meet with none", async () => {
  const definition = await definitionOf(`
    if (input.a) await ctx.effect(act, 1); else if (input.b) { await ctx.effect(undo, 2); }
    return 3;`);
  assert.deepEqual(flowsOf(definition), [
    "start → if_input_a",
    "if_input_a → if_input_a.act => !!($.a)",
    "if_input_a → if_input_b.undo => !!($.b)",
    "if_input_a → return",
    "if_input_a.act → return",
    "if_input_b.undo → return",
  ]);
  assert.equal(elementsOf(definition).if_input_a.defaultFlow, "if_input_a.else");
  assert.deepEqual(definition.scopes[0].flows.map(({ name }) => name).slice(1, 4), ["input.a", "input.b", "otherwise"]);
});

test("a switch falls through, breaks and has its default anywhere", async () => {
  const definition = await definitionOf(`switch (input.n) {
    case 1: case 2: await ctx.effect(act, 1);
    default: await ctx.effect(undo, 1); break;
    case 3: return 3; break; }`);
  assert.deepEqual(flowsOf(definition).slice(1), [
    "switch_input_n → switch_input_n.2.act => $.n === 1 || $.n === 2",
    "switch_input_n → switch_input_n.3.return => $.n === 3",
    "switch_input_n → switch_input_n.default.undo",
    "switch_input_n.2.act → switch_input_n.default.undo",
    "switch_input_n.default.undo → end",
  ]);
});

test("a switch that covers an effect's outcomes needs no way past it", async () => {
  const definition = await definitionOf(`const { outcome } = await ctx.effect(pay, 1);
    switch (outcome) { case "paid": return 1; case "declined": return 2; }`);
  assert.deepEqual(flowsOf(definition).slice(2), [
    'switch_outcome → switch_outcome.paid.return => $pay.outcome === "paid"',
    "switch_outcome → switch_outcome.declined.return",
  ]);
});

test("a fork is a subprocess, in which a tail call binds the branch's value", async () => {
  const definition = await definitionOf(`const both = await ctx.all([
    () => ctx.effect(act, 1),
    async () => { const seen = await ctx.query(look, 2); if (seen) return 1; },
  ]);`);
  const all = elementsOf(definition);
  assert.deepEqual(all.both.policy, { binds: "$both", group: { ...GROUP, kind: "all", maxItems: 2, parallelism: 2 } });
  assert.deepEqual(definition.scopes[1].data, ["$$return", "$seen"]);
  assert.equal(all["both.0.act"].policy.binds, "$$return");
  assert.deepEqual(all["both.1.if_seen.return"].task.script, { source: { text: "=> 1" }, resultVariable: "$$return" });
  assert.deepEqual(
    flowsOf(definition, 1).filter((flow) => /join|merge/.test(flow)),
    [
      "both.0.act → both.join",
      "both.1.if_seen → both.1.merge",
      "both.1.if_seen.return → both.1.merge",
      "both.1.merge → both.join",
      "both.join → both.end",
    ],
  );
});

test("any and required state their policies", async () => {
  const { any, required } = await elements(`await ctx.any([() => 1, () => 2]);
    await ctx.required(2, [() => 1, () => 2, () => 3], { failure: "fail-fast", rest: "continue", order: "completion",
      tieBreak: "branch", maxItems: 5, maxStarts: 2, parallelism: 1, capacity: { domain: (n) => n % 2, limit: 1 } });`);
  assert.deepEqual(any.policy.group, { ...GROUP, kind: "any", failure: "exclude", maxItems: 2, parallelism: 2 });
  assert.deepEqual(required.policy.group, {
    ...{
      kind: "required",
      required: 2,
      failure: "fail-fast",
      rest: "continue",
      order: "completion",
      tieBreak: "branch",
    },
    ...{ maxItems: 5, maxStarts: 2, parallelism: 1, capacity: { domain: "=> $$branch % 2", limit: 1 } },
  });
});

test("return and throw in a branch leave only that branch", async () => {
  const { run: first } =
    await run(`const won = await ctx.any([() => { throw new Error("no"); }, async () => { return 2; }]);
    return [won];`);
  assert.deepEqual(first.result, [2]);
});

test("a partition is a multi-instance subprocess", async () => {
  const { each_row } = await elements(`await ctx.forEachPartition(input.rows, (row, at) => ctx.effect(act, [row, at]),
    { key: ({ id }) => id, failure: "await-all", capacity: { domain: (row, at) => row.region + at, limit: 3 } });`);
  assert.deepEqual(each_row.multiInstance, {
    collection: { text: "=> $.rows" },
    itemVariable: "$row",
    indexVariable: "$at",
  });
  assert.deepEqual(each_row.policy.group, {
    ...{ ...GROUP, kind: "partition", failure: "await-all", maxItems: 100_000, parallelism: 100 },
    ...{ key: "=> const { id: $id } = $row; $id", capacity: { domain: "=> $row.region + $at", limit: 3 } },
  });
});

test("a recurrence is a loop with only a maximum", async () => {
  const { polled } = await elements(`const polled = await ctx.repeat((seen, n) => ({ done: n > 2, progress: seen }),
    { maxOccurrences: 5, initial: input.from });`);
  assert.deepEqual(polled.standardLoop, { maximum: 5 });
  const recurrence = { maxUnchanged: 5, initial: "=> $.from", progressVariable: "$seen", occurrenceVariable: "$n" };
  assert.deepEqual(polled.policy, { binds: "$polled", recurrence });
});

test("a call pins a process written as code, and only names a BPMN one", async () => {
  const body = `await ctx.child(later, {}, { purpose: "reconciliation", cancellation: "detach", statuses: { failed: "complete" } });
    await ctx.child(legacy, {});`;
  const after = 'const later = defineProcess("later", async () => 1, { revision: 3 });';
  const [main, callee] = await definitionsOf(moduleOf(body, { after }));
  const { later, legacy } = elementsOf(main);
  assert.deepEqual(later.call, { process: "later" });
  assert.deepEqual(later.policy, {
    contract: { kind: "process", name: "later", revision: 3, fingerprint: callee.fingerprint },
    payload: "=> {}",
    child: { purpose: "reconciliation", detached: true, failed: "complete", terminated: "throw" },
  });
  assert.deepEqual(legacy.policy.contract, { kind: "process", name: "legacy" });
  assert.deepEqual(legacy.policy.child, { purpose: "work", detached: false, failed: "throw", terminated: "throw" });
});

test("succeed is a return, and terminate a terminate event", async () => {
  const all = await elements('return input.ok ? ctx.succeed(1, { id: "good" }) : ctx.terminate(2, { id: "bad" });');
  assert.deepEqual([all.good.events, all.good.outputs], [undefined, [{ source: "=> 1", target: "$$return" }]]);
  assert.deepEqual([all.bad.events, all.bad.outputs], [["terminate"], [{ source: "=> 2", target: "$$return" }]]);
});

test("a throw is an error end event, or a script if its catch is in the same scope", async () => {
  const definition = await definitionOf(`try {
      await ctx.effect(act, 1);
      if (input.bad) throw new BpmnError("BAD", "Bad.");
    } catch (error) { if (error.code) throw error; }
    throw new Error("Plain.");`);
  const all = elementsOf(definition);
  assert.deepEqual([all["act.error"].events, all["act.error"].policy], [[{ error: {} }], { binds: "$error" }]);
  assert.equal(all["if_input_bad.throw_BAD"].task.script.resultVariable, "$error");
  assert.ok(flowsOf(definition).includes("if_input_bad.throw_BAD → catch.if_error_code"));
  assert.deepEqual(all["catch.if_error_code.throw"].events, [{ error: { code: "=> $error.code" } }]);
  assert.deepEqual(
    [all.throw_Error.events, all.throw_Error.policy],
    [[{ error: { code: "Error" } }], { payload: '=> ({ code: "Error", message: "Plain." })' }],
  );
});

test("an error code that looks like a template is thrown as it is", async () => {
  const { run: caught } = await run(`try { await ctx.all([() => { throw new BpmnError("= \${a}"); }]); }
    catch ({ code, message }) { return [code, message]; }`);
  assert.deepEqual(caught.result, ["= $" + "{a}", ""]);
});

test("a step that is returned without await is not caught", async () => {
  const all = await elements("try { await ctx.query(look, 1); return ctx.effect(act, 1); } catch { return 0; }");
  assert.deepEqual([all["look.error"]?.type, all["act.error"]], ["boundaryEvent", undefined]);
});

test("compensation runs each handler with its step's result, the latest first", async () => {
  const declined = () => {
    throw new BpmnError("DECLINED");
  };
  const { calls, run: saga } = await run(
    `try {
      await ctx.effect(act, "a", { compensate: (result) => ctx.effect(undo, result) });
      const { id } = await ctx.transition(move, 1, { id: "b" }, { compensate: async ({ id }) => { await ctx.effect(undo, id); } });
      await ctx.effect(pay, id);
    } catch (error) { await ctx.compensate(); return error.code; }`,
    {},
    { pay: declined },
  );
  assert.deepEqual(calls.slice(3), [
    ["undo", "b"],
    ["undo", "a"],
  ]);
  assert.equal(saga.result, "DECLINED");
});

test("onCancel is a compensation event subprocess", async () => {
  const definition = await definitionOf("await ctx.receive(note);", {
    options: "{ onCancel: (c, { id }) => c.effect(undo, id) }",
  });
  const all = elementsOf(definition);
  assert.equal(definition.scopes[all.onCancel.body].kind, "eventSubProcess");
  assert.deepEqual(all["onCancel.start"].events, [{ compensate: {} }]);
  assert.equal(all["onCancel.undo"].inputs[0].source, "=> const { id: $id } = $; $id");
});

test("a pure const is declared where it is needed, and first if it can fail", async () => {
  const definition = await definitionOf(`const safe = [1], risky = input.a.b, unused = 2;
    await ctx.effect(act, 0); await ctx.query(look, safe); return risky;`);
  const all = elementsOf(definition);
  assert.deepEqual(typesOf(definition), ["startEvent", "serviceTask", "serviceTask", "endEvent"]);
  assert.equal(all.act.inputs[0].source, "=> const $risky = $.a.b; 0");
  assert.equal(all.look.inputs[0].source, "=> const $safe = [1]; $safe");
  assert.equal(all.return.outputs[0].source, "=> const $risky = $.a.b; $risky");
});

test("a const that nothing reads still fails, and only on its own path", async () => {
  const body = "if (input.risky) { const b = input.a.b; } await ctx.effect(act, 1);";
  const [risky, safe] = [await run(body, { risky: true }), await run(body)];
  assert.deepEqual([risky.run.incidents[0].elementId, risky.calls], ["if_input_risky.check", []]);
  assert.equal(safe.run.status, "completed");
});

test("a const that fails stops a fork before any branch starts", async () => {
  const { run: stopped, calls } = await run("const b = input.a.b; await ctx.all([() => ctx.effect(act, 1), () => b]);");
  assert.deepEqual([stopped.incidents[0].code, calls], ["expression-failed", []]);
});

test("constants that each read the last twice stay linear", async () => {
  const chain = Array.from({ length: 2000 }, (_, n) => `const c${n + 1} = (c${n} + c${n}) % 7;`).join("\n");
  const definitions = await definitionsOf(moduleOf(`const c0 = input.n; ${chain} return c2000;`));
  assert.ok(elementsOf(definitions[0]).return.outputs[0].source.length < 1.2 * chain.length);
  assert.equal(start(definitions, { n: 1 }).run.result, Number(2n ** 2000n % 7n));
});

test("a const that calls a function is computed once, before the outermost loop that reads it", async () => {
  const definition = await definitionOf(`const sorted = input.list.toSorted(), size = input.size;
    return ctx.forEachPartition([0, 1], (i) => ctx.forEachPartition([0], () => ctx.effect(act, [sorted[i], size])));`);
  const all = elementsOf(definition);
  assert.deepEqual(typesOf(definition), ["startEvent", "scriptTask", "subProcess", "endEvent"]);
  assert.equal(all["each_i.const_sorted"].task.script.resultVariable, "$sorted$");
  assert.equal(
    all["each_i.each_item.act"].inputs[0].source,
    "=> const $sorted = ($sorted$ ?? [$.list.toSorted()])[0]; const $size = $.size; [$sorted[$i], $size]",
  );
  assert.deepEqual(start([definition], { list: [2, 1], size: 9 }).run.result, [[[1, 9]], [[2, 9]]]);
});

test("a const that JSON cannot hold is the same inside a loop as outside it", async () => {
  for (const [value, check] of [
    ["ones.map(() => undefined)", "it[0] === undefined"],
    ["ones.map((one) => ({ a: one.b }))", 'Object.keys(it[0]).join() === "a"'],
    ["ones.find((one) => one > 1)", "it === undefined"],
    ["ones.at(1) ?? null", "it === null"],
    ['Number("x")', "Number.isNaN(it)"],
    ["Math.round(-0.1)", "1 / it < 0"],
  ]) {
    const { run: done } = await run(
      `const ones = [1].slice(), it = ${value}; return ctx.forEachPartition([0], () => ${check});`,
    );
    assert.deepEqual(done.result, [true], value);
  }
});

test("a name that hides another has a variable of its own", async () => {
  const { run: done } = await run(`const x = await ctx.query(look, 1), $$return = await ctx.query(look, 5);
    { const x = await ctx.query(look, 2); await ctx.effect(act, x); }
    return [x, $$return, [7].map((x) => x), [{ self: 8 }].map((ctx) => ctx.self)];`);
  assert.deepEqual(done.result, [1, 5, [7], [8]]);
});

test("steps inside an expression run in JavaScript's order, and only if it would reach them", async () => {
  const { run: done, calls } = await run(`
    const a = (await ctx.query(look, { n: await ctx.query(look, 1) })).n + (await ctx.effect(act, 2));
    const b = a > 5 ? await ctx.effect(act, "no") : await ctx.effect(act, "yes");
    if (await ctx.query(look, false)) return;
    a && (await ctx.effect(act, 0));
    return [a, b, a ?? (await ctx.effect(act, "never"))];`);
  assert.deepEqual(
    calls.map(([, input]) => input),
    [1, { n: 1 }, 2, "yes", false, 0],
  );
  assert.deepEqual(done.result, [3, "yes", 3]);
});

test("an operand that fails stops the step to its right", async () => {
  const { run: stopped, calls } = await run("return [input.a.b, await ctx.effect(act, 1)];");
  assert.deepEqual([stopped.incidents[0].code, calls], ["expression-failed", []]);
});

test("parameters may be destructured, and have defaults", async () => {
  const definitions = await definitionsOf(
    moduleOf("return [a, b, rest];", { parameters: "ctx, { a, b = a + 1, ...rest }: In = {}" }),
  );
  assert.deepEqual(start(definitions, { a: 1, c: 3 }).run.result, [1, 2, { c: 3 }]);
});
