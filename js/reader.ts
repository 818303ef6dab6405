// The one callback: a host's variables, read by name in the middle of a call.

import { checkObject, checkText, cross } from "./boundary.js";
import { describe, errorOf, invalidArgument, messageOf, TokenwayError } from "./errors.js";
import { toJson } from "./json.js";

/** No such variable; its value, which may be null; or that it exists but cannot be read. */
export type VariableAnswer = undefined | { value: unknown; typeHint?: string } | { storedExternally: true };

/** Synchronous, read-only and free of side effects. */
export type VariableReader = (name: string) => VariableAnswer;

/** The type hints that Tokenway understands. Every other string is the host's to define. */
export const ValueTypes = { integer: "integer", any: "any" } as const;

/** The reader of a host that has no variables. */
export const noVariables: VariableReader = () => undefined;

/** A reader of an object's own properties, as they are at the time of each read. */
export function readerOf(variables: object): VariableReader {
  const values = checkObject(variables, "The variables") as Record<string, unknown>;
  if (variables instanceof Map) throw invalidArgument("The variables", "a plain object", variables);
  return (name) => (Object.hasOwn(values, name) && values[name] !== undefined ? { value: values[name] } : undefined);
}

/** What the wasm may ask of a host during one call. */
export class Callbacks {
  readonly #variables: VariableReader;
  #failure: { error: unknown } | undefined;

  constructor(variables: VariableReader) {
    if (typeof variables !== "function") throw invalidArgument("The variable reader", "a function", variables);
    this.#variables = variables;
  }

  /** Makes the call. A callback that failed gave it a stand-in, so that failure replaces whatever it decided. */
  serve<T>(call: () => T): T {
    try {
      const result = cross(call);
      if (this.#failure === undefined) return result;
    } catch (error) {
      if (this.#failure === undefined) throw error;
    }
    throw this.#failure.error;
  }

  read(name: string): string | undefined {
    if (this.#failure) return UNREADABLE;
    try {
      return writeAnswer(this.#variables(name));
    } catch (cause) {
      // Describing the cause may throw too, and the call must fail even then.
      this.fail(cause);
      const keepsCode = cause instanceof TokenwayError && ["limit-exceeded", "reentered"].includes(cause.code);
      const message = `The variable reader failed on ${JSON.stringify(name)}. ${messageOf(cause)}`;
      this.fail(errorOf({ code: keepsCode ? cause.code : "reader-failed", message }, { cause }));
      return UNREADABLE;
    }
  }

  protected fail(error: unknown): void {
    this.#failure = { error };
  }
}

const UNREADABLE = "";

/** The value as JSON, with any type hint on a second line. */
function writeAnswer(answer: unknown): string | undefined {
  if (answer === undefined) return undefined;
  if (typeof answer === "object" && answer !== null) {
    if ("storedExternally" in answer && answer.storedExternally === true) return UNREADABLE;
    if ("value" in answer) {
      const json = toJson(answer.value, "Its value");
      const hint = "typeHint" in answer ? answer.typeHint : undefined;
      return hint === undefined ? json : `${json}\n${checkText(hint, "Its typeHint")}`;
    }
  }
  if (answer instanceof Promise) {
    // The caller hears of the mistake from us. Its rejection, if any, must not also bring the process down.
    answer.catch(() => {});
    throw new Error("It returned a Promise, but it must be synchronous: resolve what it needs before the call.");
  }
  throw new Error(
    `It must return undefined, { value } or { storedExternally: true }, but returned ${describe(answer)}.`,
  );
}
