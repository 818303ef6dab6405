// What a handler returns, as the text that the wasm takes.

import { writeNames, writeVariables } from "./arguments.js";
import { describe } from "./errors.js";
import { Outcome } from "./handlers.js";
import { toJson } from "./json.js";

/** What an operation came to: one value of any kind, or why it cannot be used. */
export class OperationResult {
  readonly #write: () => string;

  private constructor(write: () => string) {
    this.#write = write;
  }

  static readonly of = (value: unknown) => new OperationResult(() => writeValue(value));

  static refused(reason: string): OperationResult {
    return new OperationResult(() => {
      throw new Error(reason);
    });
  }

  /** As the variables that the wasm takes it in. */
  toString(): string {
    return this.#write();
  }
}

/** The result of an operation, as variables. */
export function writeValue(value: unknown): string {
  return `{"$$result":[${value === undefined ? "" : toJson(value, "The result")}]}`;
}

/** The variables and the outcomes of what a handler returned, each as JSON. */
export function writeResult(result: unknown): [variables: string | undefined, outcomes: string | undefined] {
  if (result === undefined || result === null) return [undefined, undefined];
  if (result instanceof OperationResult) return [result.toString(), undefined];
  if (result instanceof Outcome) return [writeVariables(result.variables), writeNames(result.names)];
  if (typeof result === "object" && !Array.isArray(result)) return [writeVariables(result), undefined];
  throw new Error(`It must return an object of variables, an Outcome or nothing, but returned ${describe(result)}.`);
}
