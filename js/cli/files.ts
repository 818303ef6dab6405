// Reading what a command line names, with failures that begin `file:line:column`.

import { readFileSync } from "node:fs";
import { getSystemErrorMap } from "node:util";
import type { Finding } from "../../pkg/types.js";
import { decode } from "../decode.js";
import { TokenwayError } from "../errors.js";
import { load, type Model } from "../model.js";
import { diagnostic, Failure, type Place } from "./command.js";

/** A model, with the files that it came from. */
export class ModelFiles {
  readonly model: Model;
  readonly #files: string[];
  readonly #contents: Uint8Array[];
  #texts: string[] | undefined;

  constructor(files: string[]) {
    this.#files = files;
    this.#contents = files.map(readBytes);
    try {
      this.model = load(this.#contents);
    } catch (error) {
      if (!(error instanceof TokenwayError)) throw error;
      const file = this.#file((error as { source?: number }).source);
      const message = error.message.replace(/^Source \d+ of \d+: /, "");
      throw Failure.at({ file, line: error.line, column: error.column }, error.code, message);
    }
  }

  /** The file that holds a process. */
  fileOf(processId: string): string {
    this.#texts ??= this.#contents.map(decode);
    return this.#file(this.#texts.indexOf(this.model.toXml(processId)));
  }

  describe(finding: Finding): string[] {
    const isIt = ({ elementId, line }: Finding) => elementId === finding.elementId && line === finding.line;
    const file = this.#file(finding.source ?? this.model.findings.find(isIt)?.source);
    return diagnostic({ file, line: finding.line }, finding.severity, finding.message);
  }

  /** A refusal, as a diagnostic for each of its reasons. */
  failure(error: TokenwayError, hints: string[] = []): Failure {
    const { code, message, line, findings } = error;
    const place = { file: this.#file(findings?.[0]?.source), line };
    const lines = findings?.flatMap((it) => this.describe(it)) ?? diagnostic(place, "error", message);
    return new Failure({ code, message, ...place, ...(findings && { findings }) }, [...lines, ...hints]);
  }

  #file(source = 0): string {
    return this.#files[source] ?? "";
  }
}

export function readBytes(file: string): Uint8Array {
  try {
    return readFileSync(file);
  } catch (error) {
    const reason = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1];
    throw Failure.at({ file }, "not-found", `The file cannot be read: ${reason ?? (error as Error).message}.`);
  }
}

export function readText(file: string): string {
  const bytes = readBytes(file);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw Failure.at({ file }, "invalid-argument", "The file is not UTF-8, which JSON must be. Save it as UTF-8.");
  }
}

export function parseJson(file: string, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const { message } = error as Error;
    const cause = message.replace(
      /(?: in JSON)? at position \d+.*|, (?:\.{3})?".*" *(?:\.{3})? is not valid JSON/s,
      "",
    );
    const offset = Number(/ at position (\d+)/.exec(message)?.[1] ?? offsetOfStrayToken(text));
    throw Failure.at(placeOf(file, text, offset), "invalid-argument", `This is not JSON: ${cause}.`);
  }
}

/** `JSON.parse` does not say where a token is unexpected, such as after a last comma, so this bisects for it. */
function offsetOfStrayToken(text: string): number {
  let [good, bad] = [0, text.length + 1];
  while (bad - good > 1) {
    const middle = Math.floor((good + bad) / 2);
    if (hasStrayToken(text.slice(0, middle))) bad = middle;
    else good = middle;
  }
  return good;
}

function hasStrayToken(text: string): boolean {
  try {
    JSON.parse(text);
    return false;
  } catch (error) {
    return (error as Error).message.startsWith("Unexpected token");
  }
}

export function placeOf(file: string, text: string, offset: number): Place {
  const lines = text.slice(0, offset).split(/\r\n?|\n/);
  return { file, line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
}
