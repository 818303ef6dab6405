import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const temporaryFolders = [];
process.once("exit", () => {
  for (const folder of temporaryFolders) rmSync(folder, { recursive: true });
});

/** An empty folder that lasts as long as this process. */
export function temporaryFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "tokenway-")));
  temporaryFolders.push(folder);
  return folder;
}
