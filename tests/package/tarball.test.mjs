import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { before, describe, test } from "node:test";
import * as esbuild from "esbuild";
import * as vite from "vite";
import { npmProgram } from "../../scripts/commands.mjs";
import { root } from "../../scripts/project.mjs";
import { needsChromium, openPage, serve } from "../support/browser.mjs";
import { temporaryFolder } from "../support/folder.mjs";
import { ANALYSIS, consumerOf, output, PATH_OF_ENGINE, PATH_TAKEN, tarball } from "./install.mjs";

describe("installed from a tarball, with no Rust", () => {
  let consumer;
  before(() => {
    consumer = consumerOf(tarball(), { PATH: pathWithoutRust() });
  });

  for (const script of ["import.mjs", "require.cjs"]) {
    test(`${script} runs a process`, () => assert.equal(output(consumer, process.execPath, [script]), PATH_TAKEN));
  }

  test("its folder can be packed again, as when it is vendored, though it has nothing to build with", () => {
    assert.match(output(join(consumer, "node_modules/tokenway"), "npm", ["pack", "--dry-run"]), /tokenway-.*\.tgz$/);
  });

  test("all entries share one wasm instance", () => {
    assert.equal(output(consumer, process.execPath, ["count-instances.mjs"]), "1");
  });

  test("a part of the wasm is read once, when it is first needed", () => {
    const lines = output(consumer, process.execPath, ["parts.mjs"]).split("\n");
    assert.deepEqual(lines, [`${PATH_TAKEN} 1`, `${PATH_OF_ENGINE} 2`, `${PATH_OF_ENGINE} 2`, `${ANALYSIS} 3`]);
  });

  test("the other entries go by the whole module, if tokenway/manual was given it first", () => {
    assert.equal(output(consumer, process.execPath, ["whole-first.mjs"]), PATH_OF_ENGINE);
  });

  test("the entries of the stores load with no wasm and no driver", () => {
    assert.equal(
      output(consumer, process.execPath, ["stores.mjs"]),
      "sqliteStore postgresStore indexedDbStore storeContract",
    );
  });

  for (const [format, file] of Object.entries({ esm: "bundle.mjs", cjs: "bundle.cjs" })) {
    test(`an esbuild bundle for Node (${format}) runs a process, far from node_modules`, async () => {
      const elsewhere = temporaryFolder();
      await esbuild.build({
        entryPoints: [join(consumer, "bundled.mjs")],
        outfile: join(elsewhere, file),
        bundle: true,
        platform: "node",
        target: "node20",
        format,
        loader: { ".wasm": "binary" },
      });
      assert.equal(
        output(elsewhere, process.execPath, [file, "bytes"]),
        `${PATH_TAKEN}\n${ANALYSIS}\n${PATH_OF_ENGINE}`,
      );
      assert.equal(
        output(elsewhere, process.execPath, [file, "module"]),
        `${PATH_TAKEN}\n${ANALYSIS}\n${PATH_OF_ENGINE}`,
      );
    });
  }

  test("a bundle for Node that has left the wasm behind says what to do", async () => {
    const outfile = join(temporaryFolder(), "bundle.mjs");
    const entryPoints = [join(consumer, "import.mjs")];
    await esbuild.build({ entryPoints, outfile, bundle: true, platform: "node", format: "esm" });
    assert.throws(
      () => output(consumer, process.execPath, [outfile]),
      /TokenwayError: .* must import tokenway\/manual/,
    );
  });

  test("initialize refuses the path that a bundler's file loader gives", () => {
    const script = 'require("tokenway/manual").initialize("./tokenway.wasm")';
    assert.throws(() => output(consumer, process.execPath, ["-e", script]), /must be bytes or a WebAssembly.Module/);
  });

  test("a call before initialize says so, and works after it", () => {
    const script = `
      import { readFileSync } from "node:fs";
      import { Engine, evaluate, initialize, load, memoryStore } from "tokenway/manual";
      for (const call of [() => load("<a/>"), () => evaluate("6 * 7"), () => Engine.open({ store: memoryStore() })])
        await Promise.resolve().then(call).catch((error) => console.log(error.code, /initialize/.test(error.message)));
      initialize(readFileSync(new URL(import.meta.resolve("tokenway/tokenway.wasm"))));
      console.log(evaluate("6 * 7"));`;
    const printed = output(consumer, process.execPath, ["--input-type=module", "-e", script]);
    assert.equal(printed.trim(), `${"wasm-unavailable true\n".repeat(3)}42`);
  });

  test("initialize refuses bytes that are not the wasm", () => {
    const script = 'require("tokenway/manual").initialize(new Uint8Array(8))';
    assert.throws(() => output(consumer, process.execPath, ["-e", script]), /code: 'wasm-unavailable'/);
  });

  for (const [moduleResolution, module] of Object.entries({ nodenext: "nodenext", bundler: "esnext" })) {
    test(`the types pass tsc --strict with ${moduleResolution} resolution and only the es2022 library`, () => {
      const options = `--noEmit --strict --lib es2022 --module ${module} --moduleResolution ${moduleResolution}`;
      assert.equal(output(consumer, npmProgram("tsc"), [...options.split(" "), "typed.ts"]), "");
    });
  }

  test("a plain module script runs a process", needsChromium, async (t) => {
    const page = await checkPage(t, `${await serve(t, consumer)}plain.html`, ["bg", "analysis"]);
    assert.equal(await page.evaluate("analysis"), ANALYSIS);
  });

  test("a page that Vite built runs a process, and fetches only the wasm that it uses", needsChromium, async (t) => {
    const site = await serve(t, join(consumer, "dist"));
    await vite.build({ root: consumer, logLevel: "warn" });
    await checkPage(t, `${site}index.html`, ["bg"]);

    await vite.build({
      root: consumer,
      logLevel: "warn",
      build: { rolldownOptions: { input: join(consumer, "analysis.html") } },
    });
    assert.equal(await (await openPage(t, `${site}analysis.html`)).textContent("output"), ANALYSIS);
  });

  test("a page on Vite's dev server runs a process", needsChromium, async (t) => {
    const server = await vite.createServer({
      root: consumer,
      logLevel: "warn",
      server: { host: "127.0.0.1", port: 0 },
    });
    t.after(() => server.close());
    await server.listen();
    const page = await checkPage(t, server.resolvedUrls.local[0], ["bg", "analysis"]);
    await page.goto(`${server.resolvedUrls.local[0]}analysis.html`);
    assert.equal(await page.textContent("output"), ANALYSIS);
  });

  test("a part that cannot be fetched is refused by name, and fetched at the next try", needsChromium, async (t) => {
    const page = await openPage(t, `${await serve(t, consumer)}plain.html`);
    await page.waitForSelector("output");
    await page.route("**/tokenway_engine.wasm", (route) => route.fulfill({ status: 503 }), { times: 1 });
    const refusal = await page.evaluate("runEngine().catch((error) => error.code + ': ' + error.message)");
    assert.match(refusal, /^wasm-unavailable: The engine part .*tokenway_engine\.wasm answered with the status 503/);
    assert.equal(await page.evaluate("runEngine()"), PATH_OF_ENGINE);
  });

  test("a base that cannot be fetched fails the import with the same code", needsChromium, async (t) => {
    const page = await openPage(t, await serve(t, consumer));
    await page.route("**/tokenway_bg.wasm", (route) => route.fulfill({ status: 404 }));
    const code = await page.evaluate('import("/node_modules/tokenway/pkg/dist/port.js").catch((error) => error.code)');
    assert.equal(code, "wasm-unavailable");
  });

  test("a part from another build is refused", needsChromium, async (t) => {
    const page = await openPage(t, `${await serve(t, consumer)}plain.html`);
    await page.waitForSelector("output");
    const body = readFileSync(join(consumer, "node_modules/tokenway/pkg/dist/tokenway_engine.wasm"));
    body.write("x", body.indexOf("memory of build ") + "memory of build ".length);
    await page.route("**/tokenway_engine.wasm", (route) => route.fulfill({ body }));
    assert.match(await page.evaluate("runEngine().catch((error) => error.message)"), /may be from another release/);
  });

  test("the wasm names no folder of the machine that built it", () => {
    const wasm = readFileSync(join(consumer, "node_modules/tokenway/pkg/dist/tokenway_whole.wasm"));
    const { CARGO_HOME = join(homedir(), ".cargo"), RUSTUP_HOME = join(homedir(), ".rustup") } = process.env;
    for (const folder of [root, CARGO_HOME, RUSTUP_HOME]) assert.equal(wasm.includes(folder), false, folder);
  });
});

/** The page runs a process with `filesAtFirst` of the wasm, and then an engine. */
async function checkPage(t, url, filesAtFirst) {
  const page = await openPage(t, url);
  assert.equal(await page.textContent("output"), PATH_TAKEN);
  const urls = await page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
  const files = urls.flatMap((it) => /tokenway_([a-z]+)[\w-]*\.wasm/.exec(it)?.[1] ?? []);
  assert.deepEqual(files, filesAtFirst);
  assert.equal(await page.evaluate("runEngine()"), PATH_OF_ENGINE);
  return page;
}

/** Puts a `cargo` and a `rustc` that fail in front of the real ones. */
function pathWithoutRust() {
  const folder = temporaryFolder();
  for (const name of ["cargo", "rustc"]) writeFileSync(join(folder, name), "#!/bin/sh\nexit 1\n", { mode: 0o755 });
  return `${folder}${delimiter}${process.env.PATH}`;
}
