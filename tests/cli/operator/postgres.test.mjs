import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { postgresStore } from "tokenway/postgres";
import { line, openWorld, pluck, recordsOf, user } from "../../engine/support/world.mjs";
import { startPostgres, withoutPostgres } from "../../stores/support/postgres.mjs";
import { assertFails, projectWith } from "./site.mjs";

describe("on PostgreSQL", { skip: withoutPostgres }, () => {
  let server;
  before(async () => {
    server = await startPostgres();
  });
  after(() => server.stop());

  test("it looks without writing, and controls", async (t) => {
    const schema = server.newSchema();
    const world = await openWorld(t, line(user("u")), { store: postgresStore(server.pool(), { schema }) });
    await world.start("i");
    const { json } = projectWith(["pg"], { TOKENWAY_STORE: server.url, TOKENWAY_SCHEMA: schema });
    const records = await recordsOf(world.store);
    assert.deepEqual(pluck(json("instances").items, "id"), ["i"]);
    assert.deepEqual(pluck(json("explain i").waits, "elementId"), ["u"]);
    assert.deepEqual(await recordsOf(world.store), records);
    assert.deepEqual([json("pause i").status, await world.status("i")], ["paused", "paused"]);
  });

  test("it creates no schema, and says what to install", async () => {
    assertFails(projectWith(["pg"]).run(["pause", "i", "--store", server.url]), 1, /"tokenway" is not a Tokenway/);
    assert.deepEqual(await server.query("SELECT FROM pg_namespace WHERE nspname = 'tokenway'"), []);
    assertFails(projectWith([]).run(["instances", "--store", server.url]), 1, /npm install pg/);
  });

  test("a URL without the password that the server wants says so", () => {
    const store = server.url.replace(`:${server.password}@`, "@");
    assertFails(projectWith(["pg"]).run(["instances", "--store", store]), 1, /needs a password/);
  });

  test("a failure to connect shows no password", () => {
    const { run } = projectWith(["pg"]);
    const { url, password } = server;
    const urls = [url.replace(password, `${password}x`), `${url}_gone`, url.replace(/:\d+\//, ":port/")];
    for (const store of urls) {
      const { status, stdout, stderr } = run(["instances", "--store", store, "--json"]);
      assert.deepEqual([status, JSON.parse(stdout).error.code], [1, "store-failed"]);
      assert.ok(!(stdout + stderr).includes(password), stderr);
    }
  });
});
