// tests/browser.rs, compiled to wasm, in headless Chromium and Firefox.

import { mkdirSync, writeFileSync } from "node:fs";
import { report, run } from "../commands.mjs";
import { inProject } from "../project.mjs";
import { chromedriver, chromium, firefox, geckodriver } from "../setup/browsers.mjs";
import { setUpWasmPack } from "../setup/rust.mjs";
import { wantProgram } from "../setup/system.mjs";

const browsers = [
  { browser: chromium, driver: chromedriver, flags: ["--chrome", "--chromedriver"], vendor: "goog:chromeOptions" },
  { browser: firefox, driver: geckodriver, flags: ["--firefox", "--geckodriver"], vendor: "moz:firefoxOptions" },
];

export function testInBrowsers() {
  setUpWasmPack();
  for (const { browser, driver, flags, vendor } of browsers) {
    const purpose = `the Rust tests in ${browser.title}`;
    const binary = wantProgram(browser, purpose);
    const driverPath = binary && wantProgram(driver, purpose);
    if (!driverPath) continue;

    report(`Testing Rust in ${browser.title}`);
    run("wasm-pack", ["test", "--mode", "no-install", "--headless", ...flags, driverPath, "--test", "browser"], {
      env: {
        WASM_BINDGEN_TEST_WEBDRIVER_JSON: writeCapabilities({ [vendor]: { binary } }),
        // The default of 20 seconds covers the whole file, and is too few for a busy machine.
        WASM_BINDGEN_TEST_TIMEOUT: "300",
      },
    });
  }
}

/**
 * A driver learns which browser to start only from a file.
 * @param {object} capabilities
 */
function writeCapabilities(capabilities) {
  const path = inProject("target/webdriver.json");
  mkdirSync(inProject("target"), { recursive: true });
  writeFileSync(path, JSON.stringify(capabilities));
  return path;
}
