import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { filesIn, inProject } from "../../scripts/project.mjs";
import { read } from "./examples.mjs";

const manual = filesIn("docs").filter((file) => file.endsWith(".md"));

const links = ["README.md", ...manual].flatMap((from) =>
  Array.from(read(from).matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)]+))?\)/g), ([, path, anchor]) => ({
    from,
    to: path ? join(dirname(from), path) : from,
    anchor,
  })),
);

const anchorsOf = (page) =>
  Array.from(read(page).matchAll(/^#+ (.*)/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test("every link leads to a file, and one to a section to a heading", () => {
  assert.ok(links.some(({ anchor }) => anchor));
  assert.deepEqual(
    links.filter(({ to, anchor }) => !existsSync(inProject(to)) || (anchor && !anchorsOf(to).includes(anchor))),
    [],
  );
});

test("the README lists every page", () => {
  assert.deepEqual(
    manual.filter((page) => !links.some(({ from, to }) => from === "README.md" && to === page)),
    [],
  );
});
