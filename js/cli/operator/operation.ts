// What every operator command does: finds the store, opens a passive engine on it, and prints a result or a failure.

import { Engine } from "../../engine/engine.js";
import { TokenwayError } from "../../errors.js";
import type { Model } from "../../model.js";
import type { Store } from "../../stores/store.js";
import { type Command, Failure, type Flags, UsageError } from "../command.js";
import { printError, printJson, printLines } from "../terminal.js";
import { type Connection, readOnly } from "./connection.js";
import { connectToPostgres } from "./postgres.js";
import { withoutPayloads, withoutStoredText } from "./secrets.js";
import { connectToSqlite } from "./sqlite.js";

/** By name, the word that stands for an option's value, which a switch has none of, and what it means. */
export type Options = Record<string, [value: string, meaning: string]>;

export interface Call {
  engine: Engine;
  /** The first operand, and those after it. */
  id: string;
  rest: string[];
  flags: Flags;
  /** The options that have values. */
  given: Record<string, string | undefined>;
  /** Leaves out the payloads, unless they were asked for. */
  screen<T>(data: T): T;
}

export interface Printout {
  data: unknown;
  lines: string[];
  /** For standard error, without `--json`. */
  remarks?: string[];
}

export interface Operation {
  summary: string;
  /** As in the usage. One in brackets is optional, and one with an ellipsis repeats. */
  operands?: string[];
  options?: Options;
  writes?(flags: Flags): boolean;
  models?(rest: string[]): Promise<Model[]>;
  run(call: Call): Promise<Printout>;
}

const SHARED: Options = {
  store: ["FILE|URL", "A SQLite file or a postgres:// URL, by default that of TOKENWAY_STORE"],
  schema: ["NAME", "The PostgreSQL schema, by default that of TOKENWAY_SCHEMA, or else tokenway"],
  payloads: ["", "Show variables, correlation keys and the messages of errors too"],
};

export function commandOf(name: string, operation: Operation): Command {
  const { summary, operands = [] } = operation;
  const options = Object.entries({ ...operation.options, ...SHARED });
  return {
    summary,
    help: [
      ["Usage: tokenway", name, ...operands, "[OPTIONS]"].join(" "),
      "",
      `${summary}.`,
      "",
      ...options.map(([option, [value, meaning]]) => `  ${`--${option} ${value}`.padEnd(18)}  ${meaning}`),
    ],
    options: Object.fromEntries(options.map(([option, [value]]) => [option, { type: value ? "string" : "boolean" }])),
    filesAreOptional: true,
    async run(words, flags) {
      checkOperands(operands, words);
      try {
        await perform(operation, words, flags);
        return true;
      } catch (error) {
        throw error instanceof TokenwayError ? failureOf(name, error, flags) : error;
      }
    },
  };
}

function checkOperands(operands: string[], words: string[]): void {
  const lacking = operands.filter((operand) => !operand.startsWith("["))[words.length];
  if (lacking !== undefined) throw new UsageError(`${lacking} is missing.`);
  if (words.length > operands.length && !operands.at(-1)?.includes("…")) {
    throw new UsageError("there are too many arguments. The store is named with --store.");
  }
}

async function perform(operation: Operation, [id = "", ...rest]: string[], flags: Flags): Promise<void> {
  const given = flags as Call["given"];
  const models = await operation.models?.(rest);
  const screen = flags.payloads ? <T>(data: T) => data : withoutPayloads;
  async function runOn(store: Store, onError: (error: TokenwayError) => void): Promise<Printout> {
    const engine = await Engine.open({ store, models, passive: true, onError });
    return operation.run({ engine, id, rest, flags, given, screen }).finally(() => engine.close());
  }
  const connection = await connect(given);
  try {
    const writes = operation.writes?.(flags);
    // An engine stores its models as it opens, so a command that brings any is first tried where nothing is kept.
    if (writes && models) await runOn(readOnly(connection.readable), () => {});
    const warn = (error: TokenwayError) => printError([`tokenway: ${warningOf(error, flags)}`]);
    const { data, lines, remarks = [] } = await runOn(writes ? connection.store : readOnly(connection.readable), warn);
    if (flags.json) return printJson(data);
    printLines(lines);
    printError(remarks);
  } finally {
    await connection.close();
  }
}

function connect({ store = process.env.TOKENWAY_STORE, schema }: Call["given"]): Promise<Connection> {
  if (!store) throw new UsageError("name a SQLite file or a PostgreSQL URL with --store, or in TOKENWAY_STORE.");
  if (/^postgres(ql)?:\/\//i.test(store)) return connectToPostgres(store, schema ?? process.env.TOKENWAY_SCHEMA);
  if (store.includes("://")) throw new UsageError("the URL of a store must begin with postgres:// or postgresql://.");
  if (schema !== undefined) throw new UsageError("--schema is for PostgreSQL only.");
  return connectToSqlite(store);
}

function warningOf(error: TokenwayError, flags: Flags): string {
  if (flags.payloads) return sentenceOf(error, flags);
  if (error.code === "incident") return `There is a new incident at ${JSON.stringify(error.elementId)}.`;
  return error.code === "dead-letter" ? "There is a new dead letter." : sentenceOf(error, flags);
}

function sentenceOf({ message }: TokenwayError, flags: Flags): string {
  return flags.payloads ? message : withoutStoredText(message);
}

function failureOf(name: string, error: TokenwayError, flags: Flags): Failure {
  const [{ code, findings }, message] = [error, sentenceOf(error, flags)];
  if (code === "invalid-argument" && findings === undefined) return new UsageError(message);
  return Failure.of(name, { code, message, findings });
}
