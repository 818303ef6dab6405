// What a host needs of the port to run a process that is written as code.

import assert from "node:assert/strict";
import { test } from "node:test";
import { load, Simulation } from "tokenway";
import * as port from "tokenway/port";
import { definitionOf } from "../author/support/compile.mjs";
import { brief, graphOf } from "./support/host.mjs";
import { assertRefused } from "./support/refusal.mjs";

/** One scope on its own. As a host may, it leaves the work that it reports out of the snapshot. */
function scopeOf(definition) {
  const [graph, bound] = [graphOf(definition), port.boundWorkOf(definition)];
  const scope = { work: [] };
  scope.call = (entry, fields = {}) => {
    const liveWork = scope.work.filter(({ handle }) => handle !== fields.handle);
    const host = { ...port.rootSnapshot("scope", port.FULL), liveWork };
    const evaluation = entry({ graph, state: scope.state, host, ...fields });
    const started = evaluation.commands.filter(({ type }) => type === "startWork");
    scope.state = evaluation.state;
    scope.work = [
      ...liveWork.filter(({ handle }) => !evaluation.commands.some((it) => it.handle === handle)),
      ...started.map((it) => ({ ...it, handle: `h${it.tokenId}` })),
    ];
    return evaluation;
  };
  scope.complete = () => scope.call(port.onWorkCompleted, scope.work[0]);
  scope.inner = () => scopeOf(bound.find((it) => it.bindingRef === scope.work[0].bindingRef).nestedProcess);
  scope.call(port.start);
  return scope;
}

const BOOKING = `
  try {
    await ctx.all([
      async () => {
        await ctx.effect(act, 1, { compensate: () => ctx.effect(undo, 1) });
        await ctx.effect(act, 2);
        throw new BpmnError("FULL", "No room.", { beds: 0 });
      },
    ]);
  } catch (error) {
    await ctx.compensate();
    return error.variables;
  }`;

test("the variables of an error cross from scope to scope, and reach its catch", async () => {
  const outer = scopeOf(await definitionOf(BOOKING));
  const inner = outer.inner();
  inner.complete();
  const { message, errorCode, variables } = inner.complete().continuation;
  assert.deepEqual(variables, { beds: 0 });
  const { commands } = outer.call(port.onWorkFaulted, { ...outer.work[0], message, errorCode, variables });
  assert.deepEqual(commands[0].input, { type: "caught", code: "FULL", message: "No room.", variables });
});

test("a branch that has failed is undone, though the snapshot does not list it", async () => {
  const outer = scopeOf(await definitionOf(BOOKING));
  const [branch] = outer.work;
  outer.call(port.onWorkFaulted, { ...branch, message: "No room.", errorCode: "FULL" });
  assert.equal(outer.complete().commands[0]?.resumes, branch.handle);
});

test("a scope that is halted gives up its work, and can then be compensated", async () => {
  const inner = scopeOf(await definitionOf(BOOKING)).inner();
  inner.complete();
  assertRefused(() => inner.call(port.start, { compensate: true }), "invalid-start");
  const halted = inner.call(port.start, { halt: true });
  assert.deepEqual([halted.commands.length, inner.work, halted.continuation.compensable], [1, [], true]);
  assert.equal(inner.call(port.start, { compensate: true }).commands[0].schedulingCause, "compensation");
});

test("a process that is cancelled gives up its work, and runs its onCancel", async () => {
  const options = "{ onCancel: (ctx) => ctx.effect(undo, 1) }";
  const scope = scopeOf(await definitionOf("await ctx.effect(act, 1);", { options }));
  const [cancelled, started] = scope.call(port.start, { cancel: true }).commands;
  assert.deepEqual([cancelled.reason, started.schedulingCause], [port.Reasons.scopeTerminated, "event-subprocess"]);
  assertRefused(() => scope.call(port.start, { cancel: true }), "invalid-start", /already being cancelled/);
  assert.deepEqual(brief(scope.complete()), ["complete Done"]);
  assertRefused(() => scope.call(port.start, { cancel: true }), "invalid-start", /not running/);
});

test("a simulation's trace of the port has the same calls", async () => {
  const handlers = { "*"() {} };
  const run = new Simulation(load(await definitionOf(BOOKING)), { handlers, trace: "port" }).start("main");
  const calls = run.trace.filter(({ type }) => type === "portCall").map(({ event }) => event);
  assert.deepEqual(calls.find(({ type }) => type === "onWorkFaulted").variables, { beds: 0 });
  assert.equal(calls.filter(({ halt }) => halt).length, 1);
});
