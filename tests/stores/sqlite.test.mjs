import assert from "node:assert/strict";
import { fork, spawnSync } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, statSync, writeFileSync, writeSync } from "node:fs";
import { describe, test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { TokenwayError } from "tokenway";
import { sqliteStore } from "tokenway/sqlite";
import { npmProgram } from "../../scripts/commands.mjs";
import { inProject, root } from "../../scripts/project.mjs";
import { adding, changes, EVERYTHING, keysIn, opened, queued, record } from "./support/records.mjs";
import { everyKeyOnce } from "./support/rival.mjs";
import { drivers, temporaryDatabase } from "./support/sqlite.mjs";

const pragma = (db, name) => Object.values(db.prepare(`PRAGMA ${name}`).get())[0];

/** Checks for a "store-failed" error, which has a cause unless the store itself found the fault. */
function fails(call, message, { hasCause = true } = {}) {
  return assert.rejects(
    async () => call(),
    (error) => {
      assert.ok(error instanceof TokenwayError);
      assert.equal(error.code, "store-failed");
      assert.match(error.message, message);
      assert.equal(error.cause instanceof Error, hasCause);
      return true;
    },
  );
}

test("sqliteStore refuses what is not a connection", () => {
  for (const db of [undefined, null, "orders.db", {}]) {
    assert.throws(() => sqliteStore(db), { code: "invalid-argument", message: /^db must be a Database/ });
  }
});

test("the declared type of a connection takes a Database of better-sqlite3", () => {
  const options = "--ignoreConfig --noEmit --strict --module nodenext --types node".split(" ");
  const file = inProject("tests/stores/support/driver-types.ts");
  const { stdout, status } = spawnSync(npmProgram("tsc"), [...options, file], { cwd: root, encoding: "utf8" });
  assert.deepEqual({ stdout, status }, { stdout: "", status: 0 });
});

for (const [version, before, expected] of [
  ...["3.44.5", "3.45.9", "3.50.6", "3.51.2"].map((version) => [version, "off", ["delete", 3]]),
  ...["3.44.6", "3.50.7", "3.51.3", "3.53.0"].map((version) => [version, "off", ["wal", 2]]),
  ["3.51.2", "wal", ["delete", 3]],
]) {
  test(`SQLite ${version} with the journal mode ${before} gets ${expected[0]}`, async (t) => {
    const db = temporaryDatabase(t, drivers[0]).connect().unsafeMode();
    db.function("sqlite_version", () => version).pragma(`journal_mode = ${before}`);
    assert.equal((await opened(sqliteStore(db))).commit(adding("a")), true);
    assert.deepEqual([pragma(db, "journal_mode"), pragma(db, "synchronous")], expected);
  });
}

for (const driver of drivers) {
  /** An open store that holds the record "kept". */
  async function setUp(t) {
    const database = temporaryDatabase(t, driver);
    const db = database.connect();
    const store = await opened(sqliteStore(db));
    store.commit(adding("kept"));
    return { ...database, db, store };
  }

  // At once, because three of these take the five seconds for which the store waits.
  describe(driver.name, { skip: driver.skip, concurrency: true }, () => {
    test("opening makes the connection durable, and leaves the user's part of the database alone", async (t) => {
      const { connect } = temporaryDatabase(t, driver);
      connect().exec("CREATE TABLE orders (id); PRAGMA user_version = 7");
      for (const db of [connect(), connect()]) {
        await opened(sqliteStore(db));
        const settings = ["journal_mode", "synchronous", "fullfsync", "user_version", "busy_timeout"];
        assert.deepEqual(
          settings.map((name) => pragma(db, name)),
          [...(pragma(db, "journal_mode") === "wal" ? ["wal", 2] : ["delete", 3]), 1, 7, 0],
        );
        const others = db.prepare("SELECT name FROM sqlite_master WHERE tbl_name NOT GLOB 'tokenway_*'").all();
        assert.deepEqual(
          others.map(({ name }) => name),
          ["orders"],
        );
      }
    });

    test("with nothing in its way, each call answers at once", (t) => {
      const store = sqliteStore(temporaryDatabase(t, driver).connect());
      assert.equal(store.open(), undefined);
      assert.equal(store.commit(adding("a")), true);
      assert.deepEqual(store.read(EVERYTHING), [[record("a")]]);
      assert.deepEqual(store.queues(), []);
      assert.deepEqual(store.claim({ now: 0, fence: "f", queues: [] }), []);
    });

    test("no statement scans or sorts records", async (t) => {
      const db = temporaryDatabase(t, driver).connect();
      const statements = [];
      const prepare = (sql) => statements.push(sql) && db.prepare(sql);
      await opened(sqliteStore({ prepare, exec: (sql) => db.exec(sql) }));
      const steps = statements
        .filter((sql) => /tokenway_(records|queued)/.test(sql))
        .flatMap((sql) => db.prepare(`EXPLAIN QUERY PLAN ${sql}`).all(...(sql.match(/\?/g) ?? [])))
        .map(({ detail }) => detail);
      assert.deepEqual(
        steps.filter((step) => /SCAN|TEMP B-TREE/.test(step)),
        [],
      );
      assert.ok(steps.some((step) => step.endsWith("tokenway_queued_by_due (queue=? AND due<?)")));
      assert.ok(steps.some((step) => step.endsWith("COVERING INDEX tokenway_queued_by_due (queue>?)")));
    });

    test("processes that create the store and race on it lose no commit and share no claim", async (t) => {
      const { file } = temporaryDatabase(t, driver);
      const program = new URL("support/sqlite-rival.mjs", import.meta.url);
      const rivals = ["a", "b", "c", "d", "e", "f"].map((name) => fork(program, [driver.name, file, name]));
      for (const rival of rivals) t.after(() => rival.kill());
      await Promise.all(rivals.map(nextMessage));
      for (const rival of rivals) rival.send("go");
      const claims = await Promise.all(rivals.map(nextMessage));
      assert.deepEqual(claims.flat().sort(), everyKeyOnce(rivals.length));
    });

    test("a full disk fails a commit whole, and the store works again once there is room", async (t) => {
      const { db, store } = await setUp(t);
      const commit = changes({ delete: ["kept"], put: [record("a"), record("large", "1".repeat(100_000))] });
      db.exec(`PRAGMA max_page_count = ${pragma(db, "page_count") + 2}`);
      await fails(() => store.commit(commit), /disk is full/);
      assert.deepEqual(await keysIn(store), ["kept"]);
      db.exec("BEGIN; PRAGMA max_page_count = 1000; COMMIT");
      assert.equal(store.commit(commit), true);
      assert.deepEqual(await keysIn(store), ["a", "large"]);
    });

    test("a queued record outside q/ fails its commit whole", async (t) => {
      const { store } = await setUp(t);
      const commit = changes({ delete: ["kept"], put: [queued("a")] });
      await fails(() => store.commit(commit), /"a" cannot be queued/, { hasCause: false });
      assert.deepEqual(await keysIn(store), ["kept"]);
    });

    test("a commit waits for another connection's lock, and a read does not", async (t) => {
      const { connect, store } = await setUp(t);
      const other = connect();
      other.exec("BEGIN IMMEDIATE");
      const answer = store.commit(adding("a"));
      await pause(30);
      assert.deepEqual(store.read(EVERYTHING), [[record("kept")]]);
      other.exec("COMMIT");
      assert.equal(await answer, true);
    });

    test("opening waits for a reader of a database that is not in WAL", async (t) => {
      const { connect } = temporaryDatabase(t, driver);
      const [reader, db] = [connect(), connect()];
      reader.exec("CREATE TABLE orders (id); BEGIN; SELECT * FROM orders");
      const opening = sqliteStore(db).open();
      assert.ok(opening instanceof Promise);
      reader.exec("COMMIT");
      await opening;
      assert.equal(db.prepare("SELECT version FROM tokenway_schema").get().version, 1);
    });

    test("a SQLite that could corrupt a write-ahead log reads one, and writes only once it has left it", async (t) => {
      const { connect, close } = temporaryDatabase(t, driver);
      const [db, other] = [connect(), connect()];
      const prepare = (sql) => db.prepare(sql.replace("sqlite_version()", "'3.51.2'"));
      const store = await opened(sqliteStore({ prepare, exec: (sql) => db.exec(sql) }));
      store.commit(adding("kept"));
      other.exec("PRAGMA journal_mode = WAL; SELECT * FROM tokenway_schema");
      await fails(() => store.commit(adding("a")), /held in WAL mode.*Upgrade the driver/);
      assert.deepEqual(await keysIn(store), ["kept"]);
      close(other);
      assert.equal(store.commit(adding("a")), true);
      assert.equal(pragma(db, "journal_mode"), "delete");
    });

    test("a database that is not in UTF-8 is refused", async (t) => {
      const db = temporaryDatabase(t, driver).connect();
      db.exec("PRAGMA encoding = 'UTF-16le'; CREATE TABLE orders (id)");
      await fails(() => sqliteStore(db).open(), /encoding UTF-16le/, { hasCause: false });
    });

    test("a lock that lasts fails the commit", async (t) => {
      const { connect, store } = await setUp(t);
      connect().exec("BEGIN IMMEDIATE");
      await fails(() => store.commit(adding("a")), /locked by another connection/);
      assert.deepEqual(await keysIn(store), ["kept"]);
    });

    for (const [kind, seenAs] of Object.entries({
      "says so": (db) => db,
      "does not say so": (db) => ({ prepare: (sql) => db.prepare(sql), exec: (sql) => db.exec(sql) }),
    })) {
      test(`calls neither join nor read the user's transaction, on a connection that ${kind}`, async (t) => {
        const { db } = await setUp(t);
        const store = await opened(sqliteStore(seenAs(db)));
        db.exec("BEGIN; DELETE FROM tokenway_records");
        const answers = [store.read([{ from: "kept", to: "kept", limit: 1 }]), store.commit(adding("a"))];
        await pause(30);
        db.exec("ROLLBACK");
        assert.deepEqual(await Promise.all(answers), [[[record("kept")]], true]);
        assert.deepEqual(await keysIn(store), ["a", "kept"]);
      });
    }

    test("a transaction that the user leaves open fails the commit, and stays open", async (t) => {
      const { db, store } = await setUp(t);
      db.exec("BEGIN");
      await fails(() => store.commit(adding("a")), /transaction that your own code left open/);
      db.exec("COMMIT");
      assert.deepEqual(await keysIn(store), ["kept"]);
    });

    test("a commit outlasts a query that the user is still reading", async (t) => {
      const { db, store } = await setUp(t);
      const query = db.prepare("SELECT name FROM sqlite_master");
      const rows = query.iterate();
      rows.next();
      const answer = store.commit(adding("a"));
      rows.return();
      assert.equal(await answer, true);
    });

    test("a read-only connection reads, and says why it cannot commit", async (t) => {
      const { connect } = await setUp(t);
      const store = await opened(sqliteStore(connect({ readOnly: true })));
      await fails(() => store.commit(adding("a")), /is read-only/);
      assert.deepEqual(await keysIn(store), ["kept"]);
    });

    test("a closed connection, and a store that was never opened, are named", async (t) => {
      const { db, close, store } = await setUp(t);
      await fails(() => sqliteStore(db).queues(), /store is not open/, { hasCause: false });
      close(db);
      await fails(() => store.commit(adding("a")), /connection is closed/);
      await fails(() => store.open(), /connection is closed/);
    });

    test("a file that is not a database is named", async (t) => {
      const { file, connect } = temporaryDatabase(t, driver);
      writeFileSync(file, "A shopping list. ".repeat(100));
      await fails(() => sqliteStore(connect()).open(), /file is not a database, or/);
    });

    test("a corrupt file is named", async (t) => {
      const { db, file, close, connect } = await setUp(t);
      const pageSize = pragma(db, "page_size");
      close(db);
      const handle = openSync(file, "r+");
      writeSync(handle, "x".repeat(statSync(file).size - pageSize), pageSize);
      closeSync(handle);
      await fails(() => sqliteStore(connect()).open(), /database is corrupt/);
    });

    test("a newer schema is refused, and left as it is", async (t) => {
      const db = temporaryDatabase(t, driver).connect();
      db.exec("CREATE TABLE tokenway_schema (version); INSERT INTO tokenway_schema VALUES (2)");
      await fails(() => sqliteStore(db).open(), /schema version 2, from a newer Tokenway/, { hasCause: false });
      assert.equal(pragma(db, "journal_mode"), "delete");
      assert.equal(db.prepare("SELECT name FROM sqlite_master").all().length, 1);
    });
  });
}

function nextMessage(child) {
  const ended = once(child, "close").then(([status]) => assert.fail(`A process ended with status ${status}.`));
  return Promise.race([once(child, "message").then(([message]) => message), ended]);
}
