// tokenway playground

import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, extname, join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { SCRIPT } from "../author/tooling/scripts.js";
import { TokenwayError } from "../errors.js";
import { readHistoryFile } from "../history-file.js";
import { type Command, Failure, UsageError } from "./command.js";
import { readBytes } from "./files.js";
import { ModelFiles } from "./model-files.js";
import { printJson, printLines } from "./terminal.js";

const HOST = "127.0.0.1";
/** The browser keeps the user's work by origin, so the port is the same every time. */
const DEFAULT_PORT = 2763;

const MEDIA_TYPES: Record<string, string> = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".json": "application/json",
  ".svg": "image/svg+xml",
  ".txt": "text/plain; charset=utf-8",
  ".wasm": "application/wasm",
};

export const playgroundCommand: Command = {
  summary: "Serve the playground, to watch and steer a model in a browser",
  help: [
    "Usage: tokenway playground [FILES…] [OPTIONS]",
    "",
    "Serves the playground on this machine only, until it is interrupted. It opens on the files, and never writes to them.",
    "A file from tokenway export is replayed.",
    "",
    `  --port N            The port, by default ${DEFAULT_PORT}; 0 takes any that is free`,
  ],
  options: { port: { type: "string" } },
  filesAreOptional: true,
  async run(files, flags) {
    const port = portOf(flags.port);
    // A broken file is better reported here, with its line, than in a page that is not open yet. Code is mended there.
    const models = files.filter((file) => !isHistory(file) && !SCRIPT.test(file));
    if (models.length > 0) new ModelFiles(models.map((file) => ({ file, content: readBytes(file) })));
    const server = createServer(answerWith(new Map([...pageFiles(), ["/opened.json", () => describe(files)]])));
    try {
      await once(server.listen(port, HOST), "listening");
    } catch (error) {
      const message = `Port ${port} cannot be used (${(error as NodeJS.ErrnoException).code}). Name another with --port.`;
      throw Failure.of("playground", { code: "invalid-argument", message });
    }
    const url = `http://${HOST}:${(server.address() as AddressInfo).port}/`;
    if (flags.json) printJson({ url });
    else printLines([`The playground is at ${url}`, "Press Ctrl+C to stop it."]);
    return true;
  },
};

function isHistory(file: string): boolean {
  try {
    return readHistoryFile(new TextDecoder().decode(readBytes(file))) !== undefined;
  } catch (error) {
    throw error instanceof TokenwayError ? Failure.at({ file }, error.code, error.message) : error;
  }
}

type Routes = Map<string, () => string | Uint8Array>;

/** A request's path is only ever a key of `routes`, so it cannot name any other file. */
function answerWith(routes: Routes): RequestListener {
  return ({ url = "", method, headers }, response) => {
    const path = url.replace(/\?.*/s, "").replace(/^\/$/, "/index.html");
    const read = routes.get(path);
    // A site that points its own name at this machine must not read the user's model.
    const isLocal = [HOST, "localhost"].includes(headers.host?.replace(/:\d+$/, "") ?? "");
    if (!isLocal) return void response.writeHead(403).end();
    if (method !== "GET" && method !== "HEAD") return void response.writeHead(405, { allow: "GET, HEAD" }).end();
    if (!read) return void response.writeHead(404).end();
    try {
      const content = read();
      const type = MEDIA_TYPES[extname(path)] ?? "application/octet-stream";
      response.writeHead(200, {
        "content-type": type,
        "cache-control": "no-cache",
        "x-content-type-options": "nosniff",
      });
      response.end(content);
    } catch (error) {
      response.writeHead(500, { "content-type": "text/plain; charset=utf-8" }).end((error as Error).message);
    }
  };
}

function pageFiles(): Routes {
  const folder = fileURLToPath(new URL("playground", import.meta.url));
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => extname(name) !== "");
  return new Map(files.map((name) => [`/${name.replaceAll(sep, "/")}`, () => readFileSync(join(folder, name))]));
}

/** Read at each request, so that a reload shows what another editor has saved. */
function describe(files: string[]): string {
  return JSON.stringify(
    files.map((file) => ({ name: basename(file), base64: Buffer.from(readBytes(file)).toString("base64") })),
  );
}

function portOf(flag: unknown): number {
  if (flag === undefined) return DEFAULT_PORT;
  if (/^\d+$/.test(String(flag)) && Number(flag) <= 65535) return Number(flag);
  throw new UsageError(`--port must be a number from 0 to 65535, not ${JSON.stringify(flag)}.`);
}
