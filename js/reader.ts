// The one callback: a host's variables, read by name in the middle of a call.

import { checkObject, cross } from "./boundary.js";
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
  readonly #liveWork: readonly { handle: unknown; correlation: unknown }[];
  #failure: TokenwayError | undefined;

  constructor(variables: VariableReader, liveWork: readonly { handle: unknown; correlation: unknown }[] = []) {
    if (typeof variables !== "function") throw invalidArgument("The variable reader", "a function", variables);
    this.#variables = variables;
    this.#liveWork = liveWork;
  }

  /** Makes the call. If a callback fails, that failure is what is thrown, with its cause. */
  serve<T>(call: () => T): T {
    try {
      return cross(call);
    } catch (error) {
      throw this.#failure ?? error;
    }
  }

  read(name: string): string | undefined {
    try {
      return writeAnswer(this.#variables(name));
    } catch (cause) {
      const keepsCode = cause instanceof TokenwayError && ["limit-exceeded", "reentered"].includes(cause.code);
      const message = `The variable reader failed on ${JSON.stringify(name)}. ${messageOf(cause)}`;
      this.#failure = errorOf({ code: keepsCode ? cause.code : "reader-failed", message }, { cause });
      throw this.#failure;
    }
  }

  liveWork(): string {
    try {
      return JSON.stringify(this.#liveWork.map(({ handle, correlation }) => ({ handle, correlation })));
    } catch (cause) {
      const message = `The snapshot's liveWork must list { handle, correlation } objects. ${messageOf(cause)}`;
      this.#failure = errorOf({ code: "invalid-argument", message }, { cause });
      throw this.#failure;
    }
  }
}

function writeAnswer(answer: unknown): string | undefined {
  if (answer === undefined) return undefined;
  if (typeof answer === "object" && answer !== null) {
    if ("storedExternally" in answer && answer.storedExternally === true) return '{"storedExternally":true}';
    if ("value" in answer) {
      const hint = "typeHint" in answer ? answer.typeHint : undefined;
      if (hint !== undefined && typeof hint !== "string") throw invalidArgument("Its typeHint", "a string", hint);
      return `{"value":${toJson(answer.value, "Its value")}${hint ? `,"typeHint":${JSON.stringify(hint)}` : ""}}`;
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
