import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { edit, pluck, recordsOf, refused } from "../../engine/support/world.mjs";
import { startDurably } from "../support/durable.mjs";

const other = (body) => ({ after: `export const other = defineProcess("other", async (ctx, input) => { ${body} });` });

describe("a race, with a restart before each input", () => {
  const race = (t, clauses, before = "") =>
    startDurably(t, `${before} const it = await ctx.awaitMatch({ ${clauses} }); return it;`);

  test("a message wins, and its deadline never fires", async (t) => {
    const world = await race(t, 'heard: ctx.on(note, { key: "k" }), late: ctx.after("PT1H")');
    await world.publish("note", { correlationKey: "k", variables: { n: 1 } });
    await world.advance("PT2H");
    assert.deepEqual(await world.outcome(), { case: "heard", value: { n: 1 } });
  });

  test("a deadline that passed while no engine was open wins", async (t) => {
    const world = await race(t, 'heard: ctx.on(note), late: ctx.after("PT1H")');
    await world.reopen({ downtime: "PT2H" });
    assert.equal((await world.engine.publish("note", { instanceId: "a" })).disposition, "late");
    assert.deepEqual(await world.outcome(), { case: "late" });
  });

  test("a message that fails a guard leaves the race open, and goes to a clause that takes it", async (t) => {
    const world = await race(
      t,
      "big: ctx.on(note, { when: (it) => it.n > 9 }), small: ctx.on(note, { when: (it) => it.n < 3 })",
    );
    assert.notEqual(
      (await world.publish("note", { correlationKey: "a", variables: { n: 5 } })).disposition,
      "delivered",
    );
    assert.equal(await world.outcome(), "running");
    await world.publish("note", { correlationKey: "a", variables: { n: 1 } });
    assert.deepEqual(await world.outcome(), { case: "small", value: { n: 1 } });
  });

  for (const [priority, winner] of [
    [0, "a"],
    [1, "b"],
  ]) {
    test(`of clauses that are ready at once, with priority ${priority} for the later name, ${winner} wins`, async (t) => {
      const timers = await race(t, `b: ctx.after(5, { priority: ${priority} }), a: ctx.after(5)`);
      await timers.advance(5);
      const clauses = `b: ctx.on(note, { key: "b", priority: ${priority} }), a: ctx.on(note, { key: "k" })`;
      const buffered = await race(t, clauses, 'await ctx.query(look, "x");');
      for (const correlationKey of priority ? ["k", "b"] : ["b", "k"])
        await buffered.publish("note", { correlationKey });
      await buffered.finish("x");
      assert.deepEqual([(await timers.outcome()).case, (await buffered.outcome()).case], [winner, winner]);
    });
  }

  test("sleep, until and at wait for their times", async (t) => {
    const world = await startDurably(
      t,
      `await ctx.sleep("PT1H"); await ctx.until(input.noon);
      const it = await ctx.awaitMatch({ night: ctx.at(input.night) }); return it.case;`,
      { input: { noon: "2031-01-01T12:00:00Z", night: Date.parse("2031-01-02T00:00:00Z") } },
    );
    await world.advance(Date.parse("2031-01-01T23:59:59Z") - world.clock.now());
    assert.equal(await world.outcome(), "running");
    await world.advance(1000);
    assert.equal(await world.outcome(), "night");
  });
});

describe("a stray message, with a restart before each input", () => {
  const waiting = (t, strays) =>
    startDurably(
      t,
      `await ctx.query(look, "before");
      const first = await ctx.receive(note, { key: "k", ${strays} });
      await ctx.query(look, "after"); return first;`,
      { onError() {} },
    );
  const message = { correlationKey: "k", variables: { n: 1 } };
  const ARRANGEMENTS = {
    missingTarget: async () => message,
    async late(world) {
      await world.finish("before");
      await world.publish("note", message);
      return message;
    },
    async stale(world) {
      await (await world.reopened()).restart("a");
      return { instanceId: "a", attempt: 1 };
    },
    async duplicate(world) {
      await world.finish("before");
      await world.publish("note", { ...message, id: "m" });
      return { ...message, id: "m" };
    },
  };
  const ACTIONS = {
    missingTarget: ["buffer", "reject", "observe", "dead-letter"],
    late: ["buffer", "reject", "observe", "dead-letter"],
    stale: ["reject", "observe", "dead-letter"],
    duplicate: ["reuse", "reject", "observe"],
  };

  for (const [policy, actions] of Object.entries(ACTIONS)) {
    for (const action of actions) {
      test(`${policy}: ${action}`, async (t) => {
        const world = await waiting(t, `${policy}: "${action}"`);
        const answer = await world
          .publish("note", await ARRANGEMENTS[policy](world))
          .catch((error) => ({ ...error, action: "reject" }));
        const disposition = policy === "missingTarget" ? "missing-target" : policy;
        assert.deepEqual(
          [answer.disposition, answer.action],
          action === "buffer" ? ["buffered", undefined] : [disposition, action],
        );
        const letters = await (await world.reopened()).deadLetters();
        assert.deepEqual(pluck(letters, "disposition"), action === "dead-letter" ? [disposition] : []);
      });
    }
  }

  test("one that is buffered is taken within the retention, and not after it", async (t) => {
    for (const [downtime, running] of [
      ["PT59M", ["after"]],
      ["PT61M", []],
    ]) {
      const world = await waiting(t, 'retention: "PT1H"');
      await world.publish("note", message);
      await world.advance(downtime);
      await world.finish("before");
      assert.deepEqual(await world.running(), running);
    }
  });

  for (const [name, beginAgain] of Object.entries({
    "a restart": (engine) => engine.restart("a"),
    async "a purge and another start"(engine) {
      await engine.terminate("a");
      await engine.purge("a");
      await engine.start("main", {}, { id: "a" });
    },
  })) {
    test(`one that is early after ${name} is not late for the wait before it`, async (t) => {
      const world = await waiting(t, 'late: "observe"');
      await ARRANGEMENTS.late(world);
      await beginAgain(await world.reopened());
      assert.equal((await world.publish("note", message)).disposition, "buffered");
      await world.finish("before");
      assert.deepEqual(await world.running(), ["after"]);
    });
  }

  test("a closed wait is forgotten after the retention", async (t) => {
    const world = await waiting(t, 'late: "reject", retention: "PT1H"');
    await ARRANGEMENTS.late(world);
    await world.advance("PT2H");
    assert.equal((await world.publish("note", message)).disposition, "buffered");
  });
});

describe("sending, with a restart before each input", () => {
  test("an event reaches the instance that awaits its key", async (t) => {
    const world = await startDurably(t, "return await ctx.receive(note, { key: 7 });", {
      source: other("await ctx.emit(note, { n: 1 }, { key: 7 });"),
    });
    await (await world.reopened()).start("other");
    assert.deepEqual(await world.outcome(), { n: 1 });
  });

  test("an event that nothing awaits is published once", async (t) => {
    const sent = [];
    const interactions = {
      publish: ({ name, correlationKey, variables }) => void sent.push([name, correlationKey, variables]),
    };
    const world = await startDurably(
      t,
      'await ctx.query(look, "x"); await ctx.emit(note, { n: 1 }, { key: "k" }); return 1;',
      { interactions },
    );
    await world.finish("x");
    assert.deepEqual([await world.outcome(), sent], [1, [["note", "k", { n: 1 }]]]);
  });

  test("a signal reaches one exact attempt", async (t) => {
    const source = other("await ctx.signal(note, input.to, { from: input.to.attempt });");
    const world = await startDurably(t, "const heard = await ctx.receive(note); return [ctx.self, heard];", { source });
    await world.start("bystander");
    await (await world.reopened()).restart("a");
    for (const attempt of [1, 2]) await (await world.reopened()).start("other", { to: { instanceId: "a", attempt } });
    assert.deepEqual(await world.outcome(), [{ instanceId: "a", attempt: 2 }, { from: 2 }]);
    assert.equal(await world.outcome("bystander"), "running");
  });

  const answering = other(`const asked = await ctx.receive(ask, { key: "desk" });
    await ctx.reply(asked, await ctx.query(look, asked.value.what));`);

  test("a request waits for its receiver, and then for its reply", async (t) => {
    const world = await startDurably(t, 'return await ctx.request(ask, { what: input.what }, { key: "desk" });', {
      source: answering,
      input: { what: "x" },
    });
    await world.start("b", { what: "y" });
    for (const id of ["first", "second"]) await (await world.reopened()).start("other", {}, { id });
    await world.give("y", [2]);
    assert.deepEqual([await world.outcome(), await world.outcome("b")], ["running", [2]]);
    await world.give("x", 1);
    assert.equal(await world.outcome(), 1);
  });

  test("a reply to an instance that is set aside is taken after its repair", async (t) => {
    const world = await startDurably(t, 'return await ctx.request(ask, { what: "x" }, { key: "desk" });', {
      source: answering,
    });
    await world.engine.start("other");
    const [head] = await recordsOf(world.store, "i/a/");
    await edit(world.store, { put: [{ ...head, value: "{}" }] });
    await world.give("x", 1);
    await world.settle();
    await edit(world.store, { put: [head] });
    await world.reopened();
    assert.equal(await world.outcome(), 1);
  });

  test("a reply to an earlier attempt is not taken for the new one's", async (t) => {
    const world = await startDurably(t, 'return await ctx.request(ask, { what: ctx.self.attempt }, { key: "desk" });', {
      source: answering,
    });
    await (await world.reopened()).start("other");
    await (await world.reopened()).restart("a");
    await (await world.reopened()).start("other");
    await world.finish(1);
    assert.equal(await world.outcome(), "running");
    await world.finish(2);
    assert.equal(await world.outcome(), 2);
  });

  test("a request that leaves through the adapter is closed by one reply", async (t) => {
    const sent = [];
    const world = await startDurably(
      t,
      'const price = await ctx.request(quote, { n: 1 }); await ctx.query(look, "x"); return price;',
      { interactions: { publish: (it) => void sent.push(it) } },
    );
    await world.reopened();
    assert.equal((await world.engine.reply(sent[0], 40)).disposition, "delivered");
    assert.equal((await (await world.reopened()).reply(sent[0], 40)).disposition, "duplicate");
    await refused(world.engine.reply(sent[0], 41), "conflict", /./);
    await world.finish("x");
    assert.equal(await world.outcome(), 40);
  });
});
