import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import Database from "better-sqlite3";
import { load } from "tokenway";
import { blocksOf, read } from "../../docs/examples.mjs";
import { line, pluck, recordsOf, user } from "../../engine/support/world.mjs";
import * as b from "../../support/bpmn.mjs";
import { assertFails, openSite, projectWith } from "./site.mjs";

const WAITING = line(user("u"));
const charge = {
  retry: { attempts: 1 },
  run({ variables }) {
    if (variables.card) throw new Error(`Declined: ${variables.card}`);
  },
};

test("every command has help, and is in the manual", () => {
  const { run } = projectWith([]);
  const names = Array.from(run("--help").stdout.matchAll(/^ {2}(\S+)/gm), ([, name]) => name);
  const manual = read("docs/command-line.md");
  for (const name of names.slice(names.indexOf("instances"))) {
    const { status, stdout } = run([name, "--help"]);
    assert.deepEqual([status, stdout.startsWith(`Usage: tokenway ${name} `)], [0, true]);
    for (const word of [name, ...stdout.match(/(?<=^ {2})--\S+/gm)]) assert.ok(manual.includes(`\`${word}`), word);
  }
});

test("lists are filtered and paged", async (t) => {
  const site = await openSite(t, line(b.task("charge"), user("u")), { handlers: { charge } });
  for (const id of ["a", "b", "c", "d"]) await site.start(id, { card: id > "b" && "4111" });
  await site.engine.idle();
  await site.engine.pause("b");
  const first = site.json("instances --status running --process main --limit 2");
  assert.deepEqual(pluck(first.items, "id"), ["a", "c"]);
  const { stdout, stderr } = site.run("instances --status running --limit 2");
  assert.match(stdout, /^ID {2}PROCESS {2}STATUS {3}STARTED\na {3}main {5}running {2}\d{4}-\S+\nc /);
  assert.equal(stderr, `There may be more. Add --after='${first.next}'\n`);
  assert.deepEqual(pluck(site.json(["instances", "--status=running", `--after=${first.next}`]).items, "id"), ["d"]);
  assert.deepEqual(pluck(site.json("incidents --code handler-failed --limit all").items, "instanceId"), ["c", "d"]);
  assert.deepEqual(pluck(site.json("incidents --instance d --element charge").items, "instanceId"), ["d"]);
  assert.deepEqual(site.json("incidents --process other --limit 1"), { items: [] });
  assert.deepEqual(pluck(site.json("tasks").items, "instanceId"), ["a", "b"]);
  assert.deepEqual(site.run("dead-letters"), { status: 0, stdout: "", stderr: "There are none.\n" });
});

test("payloads are printed only when asked for, and stored text never drives the terminal", async (t) => {
  const forks = [b.path(b.start(), b.and("fork"), b.task("charge"))];
  forks.push(b.path("fork", b.task("slow")), b.path("fork", b.catchEvent("paid", b.message("paid", "=card"))));
  const handlers = { charge, slow: { ...charge, retry: { backoff: "PT1H" } } };
  const site = await openSite(t, b.bpmn(...forks), { handlers, inputs: { missingTarget: "dead-letter" } });
  const [id, card] = ["i\u001b[2J\n\u202e", "SECRET\u001b[2J"];
  await site.start(id, { card });
  await site.engine.publish("lost", { variables: { card } });
  await site.engine.idle();
  const telling = [["incidents"], ["dead-letters"], ["status", id], ["explain", id], ["trace", id]];
  for (const args of [...telling, ["instances"], ["tasks", "--instance", id], ["history", id], ["export", id]]) {
    for (const flags of [[], ["--json"], ["--payloads"], ["--json", "--payloads"]]) {
      const { status, stdout, stderr } = site.run([...args, ...flags]);
      const isHinted = flags.length === 0 && ["incidents", "explain"].includes(args[0]);
      const hint = isHinted ? "--payloads shows the messages, which may quote values.\n" : "";
      assert.deepEqual([status, stderr], [0, hint]);
      assert.equal(stdout.includes("SECRET"), telling.includes(args) && flags.includes("--payloads"), stdout);
      assert.doesNotMatch(stdout.replaceAll("\n", ""), /[\p{Cc}\u202e]/u);
    }
  }
  assert.match(site.run(["explain", id]).stdout, /charge +incident.*paid +message +paid.*slow +queued +1/s);
});

test("looking writes nothing, even to a backup with an overdue timer and a damaged instance", async (t) => {
  const site = await openSite(t, line(b.catchEvent("nap", b.timer("PT1S"))), { clock: { now: () => 0 } });
  for (const id of ["due", "broken"]) await site.start(id);
  await site.engine.close();
  const { key } = (await recordsOf(site.store)).find(({ value }) => value.includes('"id":"broken","process"'));
  site.db
    .prepare("UPDATE tokenway_records SET value = replace(value, '\"attempt', '\"x') || ' SECRET' WHERE key = ?")
    .run(key);
  site.db.exec(`VACUUM INTO '${join(site.cwd, "backup.db")}'`);
  const before = readFileSync(join(site.cwd, "backup.db"));
  for (const args of ["instances", "incidents", "explain due", "export due"]) site.json(`${args} --store backup.db`);
  assert.equal(site.json("status due --store backup.db").waiting.timers, 1);
  assertFails(site.run("status broken --store backup.db"), 1, /"broken" is set aside\. --payloads shows why\.\n$/);
  assert.ok(before.equals(readFileSync(join(site.cwd, "backup.db"))));
});

test("control commands give receipts, and fail when they are refused", async (t) => {
  const site = await openSite(t, WAITING);
  for (const id of ["i", "j", "k"]) await site.start(id);
  assert.match(site.run("pause i --reason audit").stdout, /^applied +true\nstatus +paused$.*^reason +audit$/ms);
  assertFails(site.run("continue i --if-revision 0"), 1, /control revision 1, not 0/);
  assert.equal(site.json("continue i --if-revision 1").status, "running");
  assert.deepEqual([site.json("restart i --key k").attempt, site.json("restart i --key k").attempt], [2, 2]);
  assert.match(site.run("history i").stdout, /pause "audit"/);
  assertFails(site.run("purge i"), 1, /has not ended/);
  assert.deepEqual([site.json("cancel i").status, site.json("terminate j").status], ["cancelled", "terminated"]);
  assert.deepEqual(
    [site.json("purge i"), site.json("purge --before 2999-01-01T00:00:00Z")],
    [{ purged: 1 }, { purged: 1 }],
  );
  assertFails(site.run("purge i"), 1, /no instance "i"/);
  assert.equal(JSON.parse(site.run("status i --json").stdout).error.code, "not-found");
  assert.deepEqual(pluck(await site.engine.instances(), "id"), ["k"]);
});

test("what a command sets going is left to the engines, and nothing that it throws is lost", async (t) => {
  const xml = b.bpmn(
    b.path(b.start(), b.xor("check"), b.when("=amount > 1"), b.throwEvent("tell", b.message("news")), user("last")),
  );
  const published = [];
  const options = { handlers: { last() {} }, interactions: { publish: ({ name }) => published.push(name) } };
  const site = await openSite(t, xml, options);
  await site.start("i", { amount: 0 });
  await site.engine.close();
  const resolve = (amount) =>
    site.run(["resolve", site.json("incidents").items[0].id, "--variables", `{"amount":${amount}}`]);
  assert.equal(resolve(1).stderr, 'tokenway: There is a new incident at "check".\n');
  assert.match(resolve(2).stdout, /^Resolved i\//);
  assert.deepEqual(pluck(site.json("explain i").jobs, "attempts"), [0, 0]);
  const engine = await site.another();
  await engine.idle();
  assert.deepEqual([(await engine.status("i")).status, published], ["completed", ["news"]]);
});

test("migrate checks, and then moves an instance to the models in files", async (t) => {
  const site = await openSite(t, WAITING);
  await site.start("i", { old: "SECRET" });
  site.write({ "new.bpmn": line(user("v"), b.task("unserved")) });
  const before = await recordsOf(site.store);
  const refusal = site.run("migrate i new.bpmn --dry-run");
  assertFails(refusal, 1, /"u"/);
  assert.doesNotMatch(refusal.stderr, /SECRET/);
  assert.notEqual(JSON.parse(site.run("migrate i new.bpmn --dry-run --json").stdout).error.findings.length, 0);
  assertFails(site.run("migrate i new.bpmn"), 1, /"u"/);
  const command = 'migrate i new.bpmn --map {"u":"v"} --rename {"old":"new"}';
  assert.equal(site.json(`${command} --dry-run`).applied, false);
  assert.deepEqual(await recordsOf(site.store), before);
  assert.equal(site.json(command).applied, true);
  assert.deepEqual([await site.open("i"), await site.engine.variables("i")], [["v"], { new: "SECRET" }]);
  assertFails(site.run("migrate i"), 2, /FILES… is missing/);
  assertFails(site.run("migrate i gone.bpmn"), 1, /^gone.bpmn:1:1/);
});

test("move takes a token elsewhere", async (t) => {
  const site = await openSite(t, line(user("u"), user("v")));
  await site.start("i");
  assertFails(site.run("move i v u"), 1, /"v"/);
  assert.deepEqual([site.json("move i u v --reason skip").applied, await site.open("i")], [true, ["v"]]);
});

test("an export has the stored diagram, or the user's own if it is the same process", async (t) => {
  const site = await openSite(t, WAITING);
  await site.start("i");
  const { status, diagrams, trace, history } = site.json("export i");
  assert.equal(load(diagrams).definition().fingerprint, status.fingerprint);
  assert.deepEqual([trace, history], [[...(await site.engine.trace("i"))], [...(await site.engine.history("i"))]]);
  site.write({ "same.bpmn": WAITING });
  site.write({ "other.bpmn": line(user("v")) });
  assert.deepEqual(site.json("export i same.bpmn").diagrams, [WAITING]);
  assertFails(site.run("export i other.bpmn"), 1, /do not hold the process "main" as the instance has it/);
});

test("a store that is not there is never created", () => {
  const { cwd, run, write } = projectWith(["better-sqlite3"]);
  write({ "empty.db": "" });
  write({ "text.db": "This is not a database at all." });
  new Database(join(cwd, "other.db")).exec("CREATE TABLE own (x)").close();
  const before = readFileSync(join(cwd, "other.db"));
  assertFails(run("pause i --store gone.db"), 1, /no SQLite file "gone.db"/);
  assertFails(run("pause i --store text.db"), 1, /is not a database/);
  for (const file of ["empty.db", "other.db"]) assertFails(run(`pause i --store ${file}`), 1, /not a Tokenway store/);
  assert.deepEqual([existsSync(join(cwd, "gone.db")), readFileSync(join(cwd, "other.db"))], [false, before]);
});

test("without better-sqlite3 it takes node:sqlite, or says what to install", async (t) => {
  const site = await openSite(t, WAITING);
  await site.start("i");
  const result = projectWith([]).run(["instances", "--store", join(site.cwd, "app.db")]);
  const isBuiltIn = await import("node:sqlite").then(Boolean, () => false);
  if (isBuiltIn) assert.match(result.stdout, /^i +main +running/m);
  else assertFails(result, 1, /npm install better-sqlite3/);
});

test("mistakes in the line exit with 2, and repeat no password", async (t) => {
  const site = await openSite(t, WAITING);
  const mistakes = [
    ["status", /ID is missing/],
    ["instances app.db", /too many arguments/],
    ["instances --limit 0", /--limit/],
    ["instances --status asleep", /must be one of/],
    ["purge", /either an ID or --before/],
    ["resolve x --variables [1]", /JSON object/],
    ["instances --schema s", /PostgreSQL only/],
    ["instances --store mysql://me:hunter2@127.0.0.1/db", /^(?!.*hunter2).*must begin with postgres/],
  ];
  for (const [args, message] of mistakes) assertFails(site.run(args), 2, message);
  assertFails(projectWith([]).run("instances"), 2, /--store, or in TOKENWAY_STORE/);
  assertFails(site.run("status postgres://me:hun@ter2@127.0.0.1/db"), 1, /me:\*\*\*@127/);
  assertFails(site.run(["instances", "--store", "user=me password=hunter2"]), 1, /password=\*\*\*/);
});

test("the manual's commands succeed", async (t) => {
  const xml = read("examples/orders/order.bpmn");
  const site = await openSite(t, xml, { handlers: { "*"() {} } });
  site.write({ "order.bpmn": xml });
  await site.engine.start("order", { amount: 120, remindAfter: "P1D" }, { id: "o-1" });
  await site.engine.idle();
  const commands = blocksOf("docs/command-line.md", "sh")
    .join("")
    .match(/(?<=^tokenway )(?!playground|compile)[^#>\n]+/gm);
  assert.ok(commands.length > 3);
  for (const command of commands) site.json(command.trim());
});
