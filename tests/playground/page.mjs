// Drives the built playground as a user would. Every test also fails on a console error or a foreign request.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { after } from "node:test";
import { inProject } from "../../scripts/project.mjs";
import { launchChromium } from "../support/browser.mjs";

export const CLI = inProject("pkg/dist/cli.js");
const PATIENCE_MILLISECONDS = 60_000;

let shared;
const servers = [];
after(async () => {
  for (const server of servers) server.kill();
  const [, browser] = (await shared) ?? [];
  await browser?.close();
});

/** Gives the URL of a new `tokenway playground`. It outlasts every page, since a worker may still be loading. */
export async function startServer(args = [], { cli = CLI, cwd } = {}) {
  const child = spawn(process.execPath, [cli, "playground", "--port", "0", ...args], { cwd });
  servers.push(child);
  const ended = once(child, "exit").then(([code]) => assert.fail(`The server ended with code ${code}.`));
  const [output] = await Promise.race([once(child.stdout, "data"), ended]);
  return /http\S+/.exec(output)[0];
}

/** A page from a server of its own, for some files. */
export const visitServed = async (t, files, options) => visit(t, { url: await startServer(files, options) });

/** A page with storage of its own, at the fastest speed. `options` are those of a Playwright context, and `url`. */
export async function visit(t, { url, ...options } = {}) {
  shared ??= Promise.all([startServer(), launchChromium()]);
  const [sharedUrl, browser] = await shared;
  const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, ...options });
  context.setDefaultTimeout(PATIENCE_MILLISECONDS);
  const page = await context.newPage();
  const { origin } = new URL(url ?? sharedUrl);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.stack));
  context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  context.on("request", (request) => new URL(request.url()).origin === origin || faults.push(request.url()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url ?? sharedUrl);
  // The page paces itself by its animations, so this spares the tests most of their waiting.
  await (await context.newCDPSession(page)).send("Animation.setPlaybackRate", { playbackRate: 20 });
  const playground = new Playground(page);
  await playground.ready();
  return playground;
}

class Playground {
  constructor(page) {
    this.page = page;
    this.stage = page.getByRole("region", { name: "Diagram" });
    this.panel = page.getByRole("region", { name: "Inspector" }).getByRole("tabpanel");
    this.code = page.getByRole("textbox", { name: "TypeScript code" });
    this.card = page.locator(".card");
    this.alert = page.locator(".toast[role=alert]");
  }

  async ready() {
    await this.page.locator(".stage[aria-busy=false] .djs-element").first().waitFor();
    await this.field("Speed").selectOption("16");
  }

  button = (name, within = this.page) => within.getByRole("button", { name, exact: typeof name === "string" });
  field = (label, within = this.page) => within.getByLabel(label, { exact: true });
  press = (name, within) => this.button(name, within).click();
  /** Presses a button that stands on the diagram. */
  act = (name) => this.press(name, this.page.locator(".pins"));
  tab = (name) => this.page.getByRole("tab", { name }).click();
  shape = (id) => this.stage.locator(`.djs-element[data-element-id="${id}"]`);
  figure = (kind, id) => this.stage.locator(`.tokenway-${kind}[data-at="${id}"]`);
  sees = (text, within = this.panel) => within.getByText(text).first().waitFor();
  verdict = (word) => this.button(new RegExp(`^${word}.*: open the check$`));
  title = () => this.page.locator(".header .title").textContent();
  caption = () => this.page.locator(".timeline-step").textContent();

  /** Waits for the overlay to show an element as `active`, `passed`, `cancelled`, `compensated` and so on. */
  shows = (id, state) =>
    this.shape(id)
      .and(this.page.locator(`[data-tokenway="${state}"]`))
      .waitFor({ state: "attached" });
  stateOf = (id) => this.shape(id).getAttribute("data-tokenway");
  reaches = (status) => this.panel.locator(".tag", { hasText: status }).waitFor();

  /** Waits until the code that is in the editor has been compiled and drawn. */
  async compiled() {
    await this.page.locator(".code-editor[aria-busy=false]").waitFor();
    await this.page.locator(".stage[aria-busy=false]").waitFor();
  }

  async secondTab() {
    const other = new Playground(await this.page.context().newPage());
    await other.page.goto(this.page.url());
    await other.ready();
    return other;
  }

  async example(title) {
    await this.press(/open the gallery/);
    await this.page.locator(".tile", { has: this.page.getByText(title, { exact: true }) }).click();
    await this.button(`${title}: open the gallery`).waitFor();
  }

  /** `files` has each file's content by its name. */
  async choose(files) {
    await this.press("Open");
    const chosen = Object.entries(files).map(([name, it]) => ({ name, mimeType: "text/xml", buffer: Buffer.from(it) }));
    await this.page.locator("input[type=file]").setInputFiles(chosen);
  }

  async open(xml, name = "model") {
    await this.choose({ [`${name}.bpmn`]: xml });
    await this.button(`${name}: open the gallery`).waitFor();
    await this.page.locator(".stage[aria-busy=false]").waitFor();
    // The badges of the check would otherwise come at any moment of a test.
    await this.verdict("(?!Checking)").waitFor();
  }

  async unfold(summary) {
    await this.panel.locator("summary", { hasText: summary }).click();
  }

  async autopilot(value) {
    await this.unfold("Autopilot");
    await this.field("While playing, autopilot does").selectOption(value);
  }

  /** Types into a field, and leaves it. */
  async enter(label, text, within) {
    await this.field(label, within).fill(text);
    await this.field(label, within).blur();
  }

  /** Gives a function that lists the path of each figure that has travelled since. */
  async watchTravellers() {
    const paths = await this.page.evaluateHandle(() => {
      const seen = [];
      const pathOf = (figure) =>
        figure
          .getAnimations()[0]
          .effect.getKeyframes()
          .map(({ transform }) => transform);
      const note = (changes) => seen.push(...changes.flatMap(({ addedNodes }) => [...addedNodes].map(pathOf)));
      new MutationObserver(note).observe(document.querySelector(".tokenway-moving"), { childList: true });
      return seen;
    });
    return () => paths.jsonValue();
  }

  async download(name, within) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press(name, within)]);
    return { name: download.suggestedFilename(), text: readFileSync(await download.path(), "utf8") };
  }
}
