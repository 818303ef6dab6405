// The browsers that the tests run in, and their WebDriver servers.

import { installCrate } from "./rust.mjs";
import { installPackages } from "./system.mjs";

/** @import { SystemProgram } from "./system.mjs" */

/** @type {SystemProgram} */
export const chromium = {
  title: "Chromium",
  names: ["chromium", "chromium-browser", "google-chrome"],
  setting: "CHROMIUM",
  advice: "install Chromium or Chrome (on Debian, `sudo apt-get install chromium`)",
  install: () => installPackages({ debian: ["chromium"], ubuntu: ["chromium-browser"] }),
};

/** @type {SystemProgram} */
export const chromedriver = {
  title: "ChromeDriver",
  names: ["chromedriver"],
  setting: "CHROMEDRIVER",
  advice: "install the one that matches your browser (on Debian, `sudo apt-get install chromium-driver`)",
  install: () => installPackages({ debian: ["chromium-driver"], ubuntu: ["chromium-chromedriver"] }),
};

/** @type {SystemProgram} */
export const firefox = {
  title: "Firefox",
  names: ["firefox", "firefox-esr"],
  setting: "FIREFOX",
  advice: "install it (on Debian, `sudo apt-get install firefox-esr`)",
  install: () => installPackages({ debian: ["firefox-esr"], ubuntu: ["firefox"] }),
};

/** @type {SystemProgram} */
export const geckodriver = {
  title: "geckodriver",
  names: ["geckodriver"],
  setting: "GECKODRIVER",
  advice: "run `cargo install geckodriver --locked`",
  // Debian has no package of it.
  install: () => installCrate("geckodriver", "0.36.0", ["geckodriver"]),
};
