import type { ParseArgsConfig } from "node:util";
import type { Finding } from "../../pkg/types.js";

export type Flags = Record<string, string | string[] | boolean | undefined>;

/** Whether a command succeeded, if it could tell. */
export type Outcome = boolean | "undecided";

export interface Command {
  summary: string;
  /** Its first line is the usage. */
  help: string[];
  options: NonNullable<ParseArgsConfig["options"]>;
  filesAreOptional?: boolean;
  run(files: string[], flags: Flags): Outcome | Promise<Outcome>;
}

/** A place in a file. */
export interface Place {
  file: string;
  line?: number | undefined;
  column?: number | undefined;
}

/** Further lines of the message are indented, so that none can pass for a diagnostic of its own. */
export function diagnostic({ file, line = 1, column = 1 }: Place, severity: string, message: string): string[] {
  const [first, ...rest] = message.split(/\r?\n/);
  return [`${file}:${line}:${column}: ${severity}: ${first}`, ...rest.map((it) => `    ${it.trim()}`)];
}

/** Ends a command with some lines for people, and `data` for `--json`. */
export class Failure extends Error {
  readonly lines: string[];
  readonly data: object;

  constructor(data: { code: string; message: string } & Partial<Place>, lines: string[]) {
    super(data.message);
    this.lines = lines;
    this.data = data;
  }

  /** One that has no place in a file. */
  static of(
    command: string,
    data: { code: string; message: string; findings?: readonly Finding[] | undefined },
  ): Failure {
    const { code, message, findings } = data;
    const [first, ...more] = message.split("\n");
    const lines = [`tokenway ${command}: ${first}`, ...more.map((line) => `  ${line}`)];
    return new Failure({ code, message, ...(findings && { findings }) }, lines);
  }

  static at(place: Place, code: string, message: string): Failure {
    return new Failure({ code, message, ...place }, diagnostic(place, "error", message));
  }
}

export class UsageError extends Failure {
  constructor(message: string) {
    super({ code: "invalid-argument", message }, [message]);
  }
}
