// Opens pages in a real Chromium. Whatever a test opens is closed when it ends.
//
//   test("…", needsChromium, async (t) => {
//     const page = await openPage(t, `${await serve(t, folder)}index.html`);
//   });

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { chromium as playwright } from "playwright-core";
import { chromium } from "../../scripts/setup/browsers.mjs";
import { isCi, locate } from "../../scripts/setup/system.mjs";

const MEDIA_TYPES = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".wasm": "application/wasm",
};

const executablePath = locate(chromium);
const missing = executablePath === undefined && `Chromium was not found on PATH or in ${chromium.setting}`;

/** The options of a test that opens a page. Without Chromium it is skipped, except in CI, where it fails. */
export const needsChromium = { skip: !isCi && missing };

export const launchChromium = () => playwright.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });

/** Serves the files in `folder` on loopback, and an empty page at `/`. Resolves to that page's URL. */
export async function serve(t, folder) {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://127.0.0.1");
    if (pathname === "/") return response.setHeader("content-type", "text/html").end("<!doctype html>");
    try {
      const content = await readFile(join(folder, pathname));
      response.setHeader("content-type", MEDIA_TYPES[extname(pathname)] ?? "application/octet-stream").end(content);
    } catch {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/`;
}

/** Resolves to a Playwright page that has loaded `url`. The page's uncaught errors appear in the test's report. */
export async function openPage(t, url) {
  if (missing) throw new Error(missing);
  const browser = await launchChromium();
  t.after(() => browser.close());
  const page = await browser.newPage();
  page.on("pageerror", (error) => t.diagnostic(`Uncaught in the page: ${error.message}`));
  await page.goto(url);
  return page;
}
