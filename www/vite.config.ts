import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { defineConfig, type Plugin } from "vite";

const LICENCES = "licenses.txt";

/** Vite lists the licences of the page's own scripts, but not of its worker's or of its font. */
const remainingLicences: Plugin = {
  name: "remaining-licences",
  writeBundle({ dir = "" }) {
    const read = (path: string) => readFileSync(new URL(`../node_modules/${path}`, import.meta.url), "utf8");
    const section = (name: string, textOf: (author: string) => string) => {
      const { version, license, author } = JSON.parse(read(`${name}/package.json`));
      return `\n## ${name} - ${version} (${license})\n\n${textOf(author.name)}\n`;
    };
    // That package names its licence and its author, and ships no text.
    const mitTerms = read("bpmn-moddle/LICENSE").replace(/^.*?(?=Permission)/s, "");
    const layout = section("bpmn-auto-layout", (author) => `By ${author}.\n\n${mitTerms}`);
    appendFileSync(join(dir, LICENCES), layout + section("bpmn-font", () => read("bpmn-font/LICENSE")));
  },
};

export default defineConfig({
  // The built page works from any folder of any site.
  base: "./",
  server: { host: "127.0.0.1" },
  plugins: [remainingLicences],
  worker: { format: "es" },
  // Found only when the worker first runs, it would make the dev server reload the page in the middle of a layout.
  optimizeDeps: { include: ["bpmn-auto-layout"] },
  build: {
    outDir: "../pkg/dist/playground",
    emptyOutDir: true,
    license: { fileName: LICENCES },
    // The first releases with light-dark(), which the themes are written in.
    cssTarget: ["chrome123", "firefox120", "safari17.5"],
    chunkSizeWarningLimit: 1000,
    reportCompressedSize: false,
  },
});
