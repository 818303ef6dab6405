// The built playground in Chromium, and the processor time that its thread takes for what a user does.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { deflateRawSync } from "node:zlib";
import { inProject } from "../../scripts/project.mjs";
import { launchChromium } from "../../tests/support/browser.mjs";

const REPEATS = 8;

/** Gives `open`, which resolves to a new page with its `actions`, and `close`. */
export async function startPlayground() {
  const server = spawn(process.execPath, [inProject("pkg/dist/cli.js"), "playground", "--port", "0"]);
  const [url] = /http\S+/.exec(await once(server.stdout, "data"));
  const browser = await launchChromium();
  return { open: () => open(browser, url), close: () => browser.close().finally(() => server.kill()) };
}

async function open(browser, url) {
  // The frames of an animation cost the same whatever the page's code does.
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, reducedMotion: "reduce" });
  page.setDefaultTimeout(600_000);
  await page.goto(url);
  await page.locator(".stage[aria-busy=false]").waitFor();
  await page.getByLabel("Speed").selectOption("16");
  const devTools = await page.context().newCDPSession(page);
  await devTools.send("Performance.enable", { timeDomain: "threadTicks" });
  const clock = async () =>
    (await devTools.send("Performance.getMetrics")).metrics.find(({ name }) => name === "ThreadTime").value * 1000;
  const inPage = (action) => async () => {
    await page.evaluate(repeat, [action, REPEATS]);
    return REPEATS;
  };
  return {
    page,
    devTools,
    /** Each resolves to the number of times that it did its thing. They follow one another in this order. */
    actions: {
      Open: async ({ xml, steps }) => {
        const shared = { title: "Big", files: [{ name: "big.bpmn", xml }], settings: {}, inputs: {}, steps };
        const hash = `#model=${deflateRawSync(JSON.stringify(shared)).toString("base64url")}`;
        await page.evaluate(openLink, [hash, steps.length]);
        return 1;
      },
      Step: inPage("step"),
      "Step back": inPage("back"),
      Scrub: inPage("scrub"),
      Play: inPage("play"),
    },
    async millisecondsFor(action) {
      const began = await clock();
      const times = await action();
      return ((await clock()) - began) / times;
    },
  };
}

async function openLink([hash, steps]) {
  location.hash = hash;
  const isOpen = () =>
    document.querySelector(".timeline-count")?.textContent === `${steps} of ${steps}` &&
    document.querySelector('.stage[aria-busy=false] [data-tokenway="active"]');
  while (!isOpen()) await new Promise((resolve) => setTimeout(resolve, 50));
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
}

/** Runs in the page, and waits until each move of the timeline has been drawn. */
async function repeat([action, times]) {
  const timeline = document.querySelector("[aria-label=Timeline]");
  const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
  const press = (key) => document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  const seek = (position) => {
    timeline.value = position;
    timeline.dispatchEvent(new Event("input", { bubbles: true }));
  };
  const reach = async (position) => {
    for (let waits = 0; timeline.valueAsNumber < position; waits++) {
      if (waits > 1000) throw new Error(`The timeline stands at ${timeline.value}, and not ${position}.`);
      await pause(20);
    }
    await pause(50);
    await new Promise(requestAnimationFrame);
  };
  const length = Number(timeline.max);
  if (action === "play") {
    const from = timeline.valueAsNumber;
    press(" ");
    await reach(from + times);
    return press(" ");
  }
  for (let time = times; time > 0; time--) {
    const position = timeline.valueAsNumber;
    if (action === "scrub") seek(Math.floor((length * (time + times / 2)) / (2 * times + 1)));
    else if (action === "step") document.querySelector(".waits [aria-label^=Complete]").click();
    else press(",");
    await reach(action === "step" ? position + 1 : 0);
  }
}
