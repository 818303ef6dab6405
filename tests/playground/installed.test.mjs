// The playground and the overlay, as someone who installed the package has them.

import assert from "node:assert/strict";
import { once } from "node:events";
import { copyFileSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { before, describe, test } from "node:test";
import * as vite from "vite";
import { inProject } from "../../scripts/project.mjs";
import { consumerOf, output, tarball } from "../package/install.mjs";
import * as b from "../support/bpmn.mjs";
import { needsChromium, openPage, serve } from "../support/browser.mjs";
import { startServer, visit } from "./page.mjs";

const modelWith = (id) => b.bpmn(b.path(b.start(), b.element("userTask", id), b.end()));

describe("installed from a tarball", () => {
  let consumer, cli, url, built;
  before(async () => {
    consumer = consumerOf(tarball());
    cli = join(consumer, "node_modules/.bin/tokenway");
    writeFileSync(join(consumer, "mine.bpmn"), modelWith("first"));
    url = await startServer(["mine.bpmn"], { cli, cwd: consumer });
  });

  /** Unlike `fetch`, this sends the path and the headers as they are given. */
  async function statusOf(path, options) {
    const [response] = await once(request(url, { path, agent: false, ...options }).end(), "response");
    return response.resume().statusCode;
  }

  test("tokenway playground opens the file, and a reload shows what was saved since", needsChromium, async (t) => {
    const ui = await visit(t, { url });
    await ui.press("Play");
    await ui.shows("first", "active");
    await ui.page.reload();
    await ui.shows("first", "active");

    writeFileSync(join(consumer, "mine.bpmn"), modelWith("second"));
    await ui.page.reload();
    await ui.shape("second").waitFor();
  });

  test("it serves its own page on loopback, and nothing else from the disk", async () => {
    assert.match(url, /^http:\/\/127\.0\.0\.1:\d+\/$/);
    assert.equal(await statusOf("/"), 200);
    const elsewhere = [
      "/mine.bpmn",
      "/package.json",
      "/../cli.js",
      "/assets/../../cli.js",
      "/%2e%2e/cli.js",
      "/assets",
    ];
    for (const path of [...elsewhere, join(consumer, "mine.bpmn")]) assert.equal(await statusOf(path), 404, path);
    assert.equal(await statusOf("/opened.json", { method: "PUT" }), 405);
    assert.equal(await statusOf("/opened.json", { headers: { host: "other.test" } }), 403);
  });

  test("the licences of what the page bundles come with it", async () => {
    const text = await (await fetch(`${url}licenses.txt`)).text();
    for (const name of ["bpmn-js", "bpmn-auto-layout", "bpmn-font", "preact"])
      assert.ok(text.includes(`## ${name} - `), name);
  });

  test("a broken file, a bad port and a port in use are refused with the reason", () => {
    const playground =
      (...args) =>
      () =>
        output(consumer, process.execPath, [cli, "playground", ...args]);
    writeFileSync(join(consumer, "broken.bpmn"), "<a>\n<b></a>");
    assert.throws(playground("broken.bpmn"), /broken\.bpmn:2:\d+: error/);
    assert.throws(playground("--port", "http"), /--port must be a number/);
    assert.throws(playground("--port", new URL(url).port), /cannot be used \(EADDRINUSE\)/);
  });

  async function buildOwnViewer() {
    copyFileSync(inProject("tests/playground/own-viewer.js"), join(consumer, "own-viewer.js"));
    copyFileSync(inProject("www/examples/deadlock.bpmn"), join(consumer, "model.bpmn"));
    writeFileSync(
      join(consumer, "index.html"),
      '<body style="height: 600px"><script type="module" src="own-viewer.js"></script>',
    );
    await vite.build({
      root: consumer,
      logLevel: "error",
      resolve: { alias: { "bpmn-js": inProject("node_modules/bpmn-js") } },
    });
  }

  /** A page with own-viewer.js, once its token has come to rest. */
  async function openOwnViewer(t) {
    built ??= buildOwnViewer();
    await built;
    const page = await openPage(t, `${await serve(t, join(consumer, "dist"))}index.html`);
    await page.locator('.tokenway-token[data-at="legal"]').waitFor();
    return page;
  }

  test("follow goes on from what show was given, and after a call that failed", needsChromium, async (t) => {
    const page = await openOwnViewer(t);
    const outcome = await page.evaluate(async () => {
      const { tokens, simulation, run } = globalThis;
      tokens.show();
      const failure = await tokens.follow(simulation, { duration: -1 }).catch(({ name }) => name);
      tokens.show(run.trace.map((event) => ({ ...event, runId: run.id })));
      await tokens.follow(simulation, { duration: 0 });
      const live = [...tokens.marks].filter((mark) => mark.tokens > 0);
      return [failure, live.map((mark) => [mark.elementId, mark.tokens])];
    });
    assert.deepEqual(outcome, ["TypeError", [["legal", 1]]]);
  });

  test("a viewer can be destroyed while its tokens travel", needsChromium, async (t) => {
    const page = await openOwnViewer(t);
    const ending = await page.evaluate(async () => {
      const { viewer, tokens, simulation, run } = globalThis;
      run.complete("legal");
      const following = tokens.follow(simulation, { duration: 20 });
      await null;
      viewer.destroy();
      await following;
      simulation.start("publishing");
      await tokens.follow(simulation, { duration: 0 });
      return "quietly";
    });
    assert.equal(ending, "quietly");
  });

  test("tokenway/bpmn-js shows a simulation in a viewer of the user's own", needsChromium, async (t) => {
    const page = await openOwnViewer(t);
    assert.equal(await page.locator('[data-element-id="kind_legal"]').getAttribute("data-tokenway"), "passed");
    assert.equal(await page.locator(".tokenway-token").count(), 1);

    const shift = await page.evaluate(() => {
      const leftOf = () => document.querySelector('.tokenway-token[data-at="legal"]').transform.baseVal[0].matrix.e;
      const [before, shape] = [leftOf(), globalThis.viewer.get("elementRegistry").get("legal")];
      // As a modeler does.
      shape.x += 40;
      globalThis.viewer.get("eventBus").fire("elements.changed", { elements: [shape] });
      return leftOf() - before;
    });
    assert.equal(shift, 40);
    assert.equal(
      await page.evaluate(() => globalThis.viewer.clear() ?? document.querySelector(".tokenway-token")),
      null,
    );
  });
});
