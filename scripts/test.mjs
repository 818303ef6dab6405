// npm test [-- SUITE… | PATH…]

import { testInBrowsers } from "./test/browsers.mjs";
import { testJavaScript } from "./test/javascript.mjs";
import { testRust } from "./test/rust.mjs";

const suites = new Map([
  ["rust", testRust],
  ["browsers", testInBrowsers],
  ["js", () => testJavaScript(["tests"])],
]);

const selection = process.argv.length > 2 ? process.argv.slice(2) : [...suites.keys()];
for (const name of selection) await suites.get(name)?.();

const paths = selection.filter((name) => !suites.has(name));
if (paths.length > 0) await testJavaScript(paths);
