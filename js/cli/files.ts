// Reading what a command line names, with failures that begin `file:line:column`.

import { readFileSync } from "node:fs";
import { getSystemErrorMap } from "node:util";
import type { Finding } from "../../pkg/types.js";
import { TokenwayError } from "../errors.js";
import { load, type Model } from "../model.js";
import { diagnostic, Failure, type Place } from "./command.js";

/** A model, with the files that it came from. */
export class ModelFiles {
  readonly model: Model;
  readonly #files: string[];

  constructor(files: string[]) {
    this.#files = files;
    try {
      this.model = load(files.map(readBytes));
    } catch (error) {
      if (!(error instanceof TokenwayError)) throw error;
      const file = this.#file((error as { source?: number }).source);
      const message = error.message.replace(/^Source \d+ of \d+: /, "");
      throw Failure.at({ file, line: error.line, column: error.column }, error.code, message);
    }
  }

  /** The file that holds a process. */
  fileOf(processId: string): string {
    const text = this.model.toXml(processId);
    const files = this.#files;
    return files.length === 1
      ? this.#file()
      : this.#file(files.findIndex((it) => load(readBytes(it)).toXml() === text));
  }

  describe(finding: Finding): string {
    const isIt = ({ elementId, line }: Finding) => elementId === finding.elementId && line === finding.line;
    const file = this.#file(finding.source ?? this.model.findings.find(isIt)?.source);
    return diagnostic({ file, line: finding.line }, finding.severity, finding.message);
  }

  /** A refusal, as a diagnostic for each of its reasons. */
  failure(error: TokenwayError, hints: string[] = []): Failure {
    const { code, message, line, findings } = error;
    const lines = findings?.map((it) => this.describe(it)) ?? [
      diagnostic({ file: this.#file(), line }, "error", message),
    ];
    return new Failure({ code, message, file: this.#file(), line, ...(findings && { findings }) }, [
      ...lines,
      ...hints,
    ]);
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
    const [, cause = "", offset] = /^(.*?)(?: in JSON at position (\d+).*)?$/s.exec((error as Error).message) ?? [];
    const place = offset === undefined ? { file } : placeOf(file, text, Number(offset));
    throw Failure.at(place, "invalid-argument", `This is not JSON: ${cause.replace(/\s+/g, " ")}.`);
  }
}

export function placeOf(file: string, text: string, offset: number): Place {
  const lines = text.slice(0, offset).split(/\r\n?|\n/);
  return { file, line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
}
