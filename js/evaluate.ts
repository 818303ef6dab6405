import { RawExpression } from "../pkg/tokenway.js";
import type { Json } from "../pkg/types.js";
import { checkOptions } from "./arguments.js";
import { checkUnicode } from "./boundary.js";
import { toJson } from "./json.js";
import { Callbacks, readerOf, type VariableReader } from "./reader.js";
import { Renewable } from "./renewable.js";

/** A `Date`, ISO 8601 text, or milliseconds since 1970. */
export type Time = Date | string | number;

export interface EvaluateOptions {
  /** The value of `now()`. Without it, an expression that asks is an error. */
  now?: Time;
}

const CACHE_SIZE = 1000;
const compiled = new Map<string, Renewable<RawExpression>>();

/** Evaluates one FEEL, JUEL or JavaScript expression. It reads only the variables that it needs. */
export function evaluate(expression: string, variables: object | VariableReader = {}, options?: EvaluateOptions): Json {
  const host = new Callbacks(typeof variables === "function" ? (variables as VariableReader) : readerOf(variables));
  const time = options === undefined ? undefined : checkOptions(options, ["now"]).now;
  const now = time === undefined ? undefined : toJson(time, "The option now");
  const value = host.serve(() => (compiled.get(expression) ?? compile(expression)).current.evaluate(host, now));
  return typeof value === "boolean" ? value : (JSON.parse(value) as Json);
}

function compile(expression: string): Renewable<RawExpression> {
  const make = () => new RawExpression(checkUnicode(expression, "The expression"));
  const raw = new Renewable(make);
  if (compiled.size >= CACHE_SIZE) {
    for (const old of compiled.values()) old.free();
    compiled.clear();
  }
  compiled.set(expression, raw);
  return raw;
}
