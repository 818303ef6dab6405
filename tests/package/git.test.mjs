import assert from "node:assert/strict";
import { before, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { inProject, root } from "../../scripts/project.mjs";
import { temporaryFolder } from "../support/folder.mjs";
import { consumerOf, output, PATH_TAKEN } from "./install.mjs";

// The install is under test, not the optimiser. The target folder is not the checkout's own, where cargo could
// mistake this build for that one.
const quickCargo = {
  CARGO_TARGET_DIR: inProject("target/git-install"),
  CARGO_PROFILE_RELEASE_OPT_LEVEL: "0",
  CARGO_PROFILE_RELEASE_LTO: "off",
};

describe("installed from a git URL", () => {
  let consumer;
  before(() => {
    consumer = consumerOf(`git+${pathToFileURL(repositoryOfWorkingTree())}`, quickCargo);
  });

  for (const script of ["import.mjs", "require.cjs"]) {
    test(`${script} runs a process`, () => assert.equal(output(consumer, process.execPath, [script]), PATH_TAKEN));
  }
});

/** A clone of the checkout would leave out the changes that are being tested. */
function repositoryOfWorkingTree() {
  const repository = temporaryFolder();
  const settings = ["user.name=Test", "user.email=test@example.com", "commit.gpgsign=false"].flatMap((s) => ["-c", s]);
  const git = (...args) => output(repository, "git", [...settings, ...args]);
  git("init");
  git("--work-tree", root, "add", "--all");
  git("commit", "--message", "The working tree");
  return repository;
}
