import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import Database from "better-sqlite3";
import { inProject } from "../../scripts/project.mjs";
import { temporaryFolder } from "../support/folder.mjs";

const folder = temporaryFolder();

async function serve(t, data, bankDelayMs) {
  const options = [
    "--port=0",
    `--data=${join(folder, data)}`,
    "--remind-after=PT0.1S",
    `--bank-delay-ms=${bankDelayMs}`,
  ];
  const stdio = ["ignore", "pipe", "inherit"];
  const child = spawn(process.execPath, [inProject("examples/orders/main.js"), ...options], { stdio });
  const [exit, lines] = [once(child, "exit"), createInterface(child.stdout)[Symbol.asyncIterator]()];
  const stop = (signal) => {
    child.kill(signal);
    return exit;
  };
  t.after(() => stop("SIGKILL"));

  async function prints(pattern) {
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      if (pattern.test(line.value)) return pattern.exec(line.value);
    }
    assert.fail(`The service ended before it printed ${pattern}.`);
  }
  const [url] = await prints(/http:\/\/127\.0\.0\.1:\d+/);

  async function send(method, path, body) {
    const response = await fetch(url + path, { method, body: typeof body === "object" ? JSON.stringify(body) : body });
    return { code: response.status, ...(await response.json()) };
  }
  async function ended(path) {
    while ((await send("GET", path)).status === "running") await setTimeout(20);
    return send("GET", path);
  }
  return { prints, send, ended, stop };
}

const HUNG = { timeout: 120_000 };

test("killed after the bank has charged and before it has answered, an order ends with one charge", HUNG, async (t) => {
  const first = await serve(t, "killed", 3_600_000);
  assert.equal((await first.send("PUT", "/orders/o-1", { amount: 120 })).code, 201);
  const [, key] = await first.prints(/charged 120 for (.*)/);
  assert.deepEqual(await first.stop("SIGKILL"), [null, "SIGKILL"]);

  const second = await serve(t, "killed", 0);
  assert.equal((await second.send("PUT", "/orders/o-1", { amount: 120 })).disposition, "duplicate");
  await second.prints(/please ship o-1/);
  assert.equal((await second.send("PUT", "/orders/o-1/shipment", { tracking: "T-7" })).disposition, "delivered");
  await second.stop("SIGKILL");

  const third = await serve(t, "killed", 0);
  assert.equal((await third.send("PUT", "/orders/o-1/shipment", { tracking: "T-7" })).disposition, "duplicate");
  const { status, variables } = await third.ended("/orders/o-1");
  assert.deepEqual([status, variables.paymentId, variables.tracking], ["completed", 1, "T-7"]);
  assert.deepEqual(await third.stop("SIGTERM"), [0, null]);

  const bank = new Database(join(folder, "killed/bank.db"));
  t.after(() => bank.close());
  assert.deepEqual(bank.prepare("SELECT key, amount FROM charges").all(), [{ key, amount: 120 }]);
  assert.deepEqual(bank.prepare("SELECT key FROM requests").pluck().all(), [key, key, key]);
});

test("it declines, cancels, and refuses what is wrong", HUNG, async (t) => {
  const { send, ended } = await serve(t, "refusals", 0);
  await send("PUT", "/orders/dear", { amount: 5000 });
  assert.equal((await ended("/orders/dear")).variables.declined, true);
  await send("PUT", "/orders/unwanted", { amount: 1 });
  await send("DELETE", "/orders/unwanted");
  assert.equal((await ended("/orders/unwanted")).status, "cancelled");
  for (const [code, ...request] of [
    [409, "PUT", "/orders/dear", { amount: 1 }],
    [409, "DELETE", "/orders/dear"],
    [400, "PUT", "/orders/new", { amount: "1" }],
    [400, "PUT", "/orders/new", "{"],
    [400, "PUT", "/orders/new", { amount: 1, note: "x".repeat(100_000) }],
    [404, "PUT", "/orders/new/shipment", { tracking: "T" }],
    [404, "GET", "/orders/new"],
    [404, "GET", "/"],
  ]) {
    assert.equal((await send(...request)).code, code, request.slice(0, 2).join(" "));
  }
});
