import assert from "node:assert/strict";
import { fork } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { range } from "../engine/support/world.mjs";
import { cutConnections, server, test, until } from "./support/server.mjs";
import { FREEZING, insist, openShop } from "./support/shop.mjs";

const WAVE = 200;

test("four workers finish 2,000 instances through kills, a freeze, cut connections and restarts", async (t) => {
  const errors = [];
  const onError = ({ code, message }) => code !== "store-failed" && errors.push(message);
  const { engine, pool } = await openShop(server.url, { servedElsewhere: ["*"], onError });
  const payments = [];
  let [tasks, frozen] = [0, undefined];

  function spawnWorker() {
    const worker = fork(new URL("support/worker.mjs", import.meta.url), [server.url], { execArgv: [], silent: true });
    const said = text(worker.stderr);
    worker.on("exit", async (code, signal) => {
      if (signal !== "SIGKILL") errors.push(`A worker has ended with ${code ?? signal}: ${await said}`);
    });
    return worker.on("message", ({ instanceId, elementId, freezes, error }) => {
      if (error) errors.push(error);
      if (freezes) frozen = worker;
      if (elementId) tasks++;
      // The result of that task arms the catch, so the two race.
      const payment = { correlationKey: instanceId, id: instanceId, variables: { paid: instanceId } };
      if (elementId === "bill") payments.push(insist(() => engine.publish("paid", payment)));
    });
  }
  const workers = range(4).map(spawnWorker);
  t.after(async () => {
    for (const worker of workers) worker.kill("SIGKILL");
    await engine.close({ graceMs: 0 });
    await pool.end();
  });
  await Promise.all(workers.map((worker) => once(worker, "message")));

  const ids = [];
  async function startWave() {
    const [wave, before] = [range(WAVE).map((index) => `o-${ids.length + index}`), tasks];
    ids.push(...wave);
    await Promise.all(wave.map((id) => insist(() => engine.start("main", { key: id, steps: [] }, { id }))));
    await until(t, () => tasks >= before + WAVE);
  }
  const kill = (index) => () => {
    workers[index].kill("SIGKILL");
    workers[index] = spawnWorker();
  };
  const [cut, restart] = [() => cutConnections().catch(cutConnections), () => server.restart()];
  async function outlastFreeze() {
    await until(t, () => frozen);
    await engine.result(FREEZING);
    frozen.kill("SIGCONT");
    // Its result comes under a lease that it has lost.
    const isStale = ({ inputs }) => inputs.some(({ disposition }) => disposition !== undefined);
    await until(t, async () => (await engine.history(FREEZING)).some(isStale));
  }
  const disturbances = [outlastFreeze, kill(0), kill(1), cut, restart, kill(2), cut, kill(3), restart, kill(0)];
  for (const disturb of disturbances) {
    await startWave();
    await disturb();
  }

  await until(t, async () => (await insist(() => engine.instances({ status: "running", limit: 1 }))).length === 0);
  const receipts = await Promise.all(payments);
  const expected = ["start", "result reserve", "timer wait", "result bill", "message paid", "result ship"];
  await Promise.all(
    ids.map(async (id) => {
      const [result, history] = await insist(() => Promise.all([engine.result(id), engine.history(id)]));
      assert.equal(result.status, "completed");
      assert.deepEqual(result.variables, { key: id, paid: id, steps: ["reserve", "bill", "ship"] });
      const applied = history.flatMap(({ inputs }) => inputs).filter(({ disposition }) => disposition === undefined);
      assert.deepEqual(
        applied.map(({ kind, elementId = "" }) => `${kind} ${elementId}`.trim()),
        expected,
      );
    }),
  );
  assert.equal(ids.length, 2000);
  assert.deepEqual([errors, await engine.deadLetters(), await engine.incidents()], [[], [], []]);
  assert.deepEqual(await server.query("SELECT key FROM tokenway.tokenway_queued WHERE queue IS NOT NULL"), []);
  const count = (wanted) => receipts.filter(({ disposition }) => disposition === wanted).length;
  t.diagnostic(`${tasks} handler runs; ${count("buffered")} messages came first and ${count("delivered")} second`);
});
