// The `tokenway` command.

import { createRequire } from "node:module";
import { parseArgs } from "node:util";
import { TokenwayError } from "../errors.js";
import { checkCommand } from "./check.js";
import { type Command, Failure, type Flags, UsageError } from "./command.js";
import { compileCommand } from "./compile.js";
import { OPERATOR_COMMANDS } from "./operator/index.js";
import { concealerOf } from "./operator/secrets.js";
import { playgroundCommand } from "./playground.js";
import { runCommand } from "./run.js";
import { simulateCommand } from "./simulate.js";
import { printError, printJson, printLines } from "./terminal.js";
import { testCommand } from "./test.js";

const COMMANDS = new Map<string, Command>([
  ["run", runCommand],
  ["test", testCommand],
  ["check", checkCommand],
  ["simulate", simulateCommand],
  ["compile", compileCommand],
  ["playground", playgroundCommand],
  ...OPERATOR_COMMANDS,
]);

const HELP = [
  "Usage: tokenway COMMAND [OPTIONS]",
  "",
  ...[...COMMANDS].map(([name, { summary }]) => `  ${name.padEnd(14)}${summary}`),
  "",
  "Each command takes --help and --json. tokenway --version prints the release.",
];

/** Runs one command line, and gives its exit code: 1 for a failure, 2 for a mistake in the line, 3 for undecided. */
export async function main([name = "", ...args]: string[]): Promise<number> {
  for (const stream of [process.stdout, process.stderr]) stream.on("error", onWriteError);
  const conceal = concealerOf([name, ...args, process.env.TOKENWAY_STORE ?? ""]);

  const command = COMMANDS.get(name);
  if (name === "--version") {
    printLines([createRequire(import.meta.url)("tokenway/package.json").version]);
    return 0;
  }
  if (command === undefined) {
    const isAsking = ["--help", "-h", "help"].includes(name);
    if (isAsking) printLines(HELP);
    else
      printError([...(name ? [`tokenway: there is no command ${JSON.stringify(conceal(name))}.`, ""] : []), ...HELP]);
    return isAsking ? 0 : 2;
  }
  try {
    return await execute(command, args);
  } catch (thrown) {
    const error = thrown instanceof TokenwayError ? Failure.of(name, thrown) : thrown;
    if (!(error instanceof Failure)) throw error;
    if (args.includes("--json")) printJson({ error: error.data }, conceal);
    const lines =
      error instanceof UsageError ? [`tokenway ${name}: ${error.message}`, command.help[0] ?? ""] : error.lines;
    printError(lines.map(conceal));
    return error instanceof UsageError ? 2 : 1;
  }
}

/** A reader such as `head` may close the pipe early. That is no failure, and must not hide one that is still to come. */
function onWriteError(error: NodeJS.ErrnoException): void {
  if (error.code === "EPIPE") return;
  printError([`tokenway: the output cannot be written: ${error.message}`]);
  process.exit(1);
}

async function execute(command: Command, args: string[]): Promise<number> {
  const { values, positionals } = parse(command, args);
  if (values.help) {
    printLines([...command.help, "  --json              Print the result as JSON"]);
    return 0;
  }
  if (positionals.length === 0 && !command.filesAreOptional) throw new UsageError("name at least one file.");
  const outcome = await command.run(positionals, values as Flags);
  if (outcome === "undecided") return 3;
  return outcome ? 0 : 1;
}

function parse(command: Command, args: string[]) {
  const options = { ...command.options, json: { type: "boolean" }, help: { type: "boolean", short: "h" } } as const;
  try {
    return parseArgs({ args, options, allowPositionals: true });
  } catch (error) {
    throw new UsageError((error as Error).message.replace(/\. To specify a positional.*/s, "."));
  }
}
