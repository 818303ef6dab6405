import { RawEngine, RawModels } from "../../pkg/tokenway.js";
import type { EngineSettings, Envelope, InputPolicies } from "../../pkg/types.js";
import { checkOptions } from "../arguments.js";
import type { Process } from "../author/declarations.js";
import { checkArray, checkUnicode, cross } from "../boundary.js";
import { Contracts } from "../contracts.js";
import { checkSpan } from "../durations.js";
import { errorOf, invalidArgument, messageOf, type TokenwayError } from "../errors.js";
import type { Duration, HandlerFunction, HandlerSettings, Handlers, Signal } from "../handlers.js";
import type { Outgoing } from "../json.js";
import { type Model, modelOf, rawModelOf } from "../model.js";
import { usePart } from "../parts.js";
import { printable } from "../printable.js";
import { Renewable } from "../renewable.js";
import { type Runner, runnerOf, runnersOf } from "../runners.js";
import type { Store } from "../stores/store.js";
import { type Clock, ManualClock } from "./clock.js";
import { type Projector, projectorOf, type StatusProjection } from "./projection.js";
import { shieldFor } from "./shield.js";
import { Telemetry } from "./telemetry.js";
import type { OpenTelemetryApi } from "./telemetry-api.js";

export interface EngineOptions {
  /** Where everything is kept: `memoryStore()`, `sqliteStore(db)`, `indexedDbStore(name)`, or one of your own. */
  store: Store;
  /** What new instances run on. Running ones stay on the models that they were started with. */
  models?: readonly (Model | Process)[] | undefined;
  handlers?: Handlers | undefined;
  /** Task types that another engine has the handler for, or that callers list and complete. `"*"` is all the rest. */
  servedElsewhere?: readonly string[] | undefined;
  /**
   * Takes the messages and signals that processes throw and none of them listens for.
   * With `"elsewhere"`, they are kept for another engine's adapter.
   */
  interactions?: InteractionAdapter | "elsewhere" | undefined;
  /** What to do with an input that nothing waits for. By default a task's result is rejected, and a message observed. */
  inputs?: InputPolicies | undefined;
  /** How long a message waits for its catch before it is a dead letter, a day by default. */
  buffer?: Duration | undefined;
  /** How long history, ended instances and input ids are kept. By default, until they are purged. */
  retention?: Duration | undefined;
  /** How long a job stays with an engine that has stopped renewing its lease, 15,000 by default. */
  leaseMs?: number | undefined;
  /** How often the store is asked what other engines have queued, 250 by default. */
  pollMs?: number | undefined;
  /** By default the system's. Tests take a `ManualClock`. */
  clock?: Clock | undefined;
  /** Hears of incidents, dead letters, and failures that no caller is waiting for. By default they go to `console.error`. */
  onError?: ((error: TokenwayError) => void) | undefined;
  /**
   * Takes no work, and only does what it is called to. It needs no models or handlers: it decides as the engines that
   * work on the store would.
   */
  passive?: boolean | undefined;
  /** The `api` of `import * as api from "@opentelemetry/api"`, for spans and metrics. */
  telemetry?: OpenTelemetryApi | undefined;
  /** Is told the status of each instance that this engine changes. */
  projection?: StatusProjection | undefined;
}

/** It gets the envelopes of each instance in order, each at least once. One that it throws on is tried for ever. */
export interface InteractionAdapter extends Pick<HandlerSettings, "timeout" | "concurrency"> {
  publish(envelope: Envelope & { readonly signal: Signal }): unknown;
  backoff?: NonNullable<HandlerSettings["retry"]>["backoff"];
}

export interface Settings {
  store: Store;
  clock: Clock;
  nonce: string;
  runners: Map<string, Runner>;
  contracts: Contracts;
  adapter: Runner | undefined;
  leaseMs: number;
  pollMs: number;
  retentionMs: number | undefined;
  passive: boolean;
  telemetry: Telemetry | undefined;
  project: Projector | undefined;
  /** With no error, it says that the store works again. */
  report(error: TokenwayError | undefined): void;
}

const KNOWN = [
  "store",
  "models",
  "handlers",
  "servedElsewhere",
  "interactions",
  "inputs",
  "buffer",
  "retention",
  "leaseMs",
  "pollMs",
  "clock",
  "onError",
  "passive",
  "telemetry",
  "projection",
] as const;
const ONLY_FOR_WORKING = ["handlers", "servedElsewhere", "interactions", "inputs", "buffer", "retention"] as const;
const STORE_METHODS = ["open", "read", "commit", "queues", "claim"] as const;
const ACTIONS: unknown[] = ["reject", "observe", "dead-letter", undefined];

/** Checks the options, and has the wasm check the models against them. */
export function prepare(options: EngineOptions): [Renewable<RawEngine>, Settings] {
  const { store, models = [], servedElsewhere = [], interactions, buffer, retention } = checkOptions(options, KNOWN);
  checkStore(store);
  const { leaseMs = 15_000, pollMs = 250, clock = { now: () => Date.now() }, onError = print } = options;
  if (typeof clock?.now !== "function") throw invalidArgument("The option clock", "an object with now()", clock);
  if (!Number.isFinite(clock.now())) throw invalidArgument("The time of the option clock", "milliseconds", clock.now());
  if (typeof onError !== "function") throw invalidArgument("The option onError", "a function", onError);
  const report = reporterFor(onError);
  const { telemetry, projection } = options;
  const [loaded, runners] = [checkArray(models, "The option models").map(modelOf), runnersOf(options.handlers)];
  const settings: Settings = {
    store,
    clock: clock instanceof ManualClock ? clock : { now: () => Math.floor(clock.now()) },
    nonce: Array.from(crypto.getRandomValues(new Uint8Array(10)), (byte) => (byte % 32).toString(32)).join(""),
    runners,
    contracts: new Contracts(loaded, runners),
    adapter: interactions === undefined || interactions === "elsewhere" ? undefined : adapterOf(interactions, report),
    leaseMs: checkSpan(leaseMs, "The option leaseMs"),
    pollMs: checkSpan(pollMs, "The option pollMs"),
    retentionMs: retention === undefined ? undefined : checkSpan(retention, "The option retention"),
    passive: checkPassive(options),
    telemetry: telemetry === undefined ? undefined : new Telemetry(telemetry, runners, shieldFor("Telemetry", report)),
    project: projection === undefined ? undefined : projectorOf(projection, shieldFor("The projection", report)),
    report,
  };
  const forWasm: Outgoing<EngineSettings> = {
    nonce: settings.nonce,
    handlers: [...settings.runners.keys()],
    servedElsewhere: checkArray(servedElsewhere, "The option servedElsewhere").map((it) => checkUnicode(it, "A type")),
    publishes: interactions !== undefined,
    leaseMs: settings.leaseMs,
    retentionMs: settings.retentionMs,
    bufferMs: buffer === undefined ? undefined : checkSpan(buffer, "The option buffer"),
    policies: checkPolicies(options.inputs),
    passive: settings.passive,
    measures: telemetry !== undefined,
    projects: projection !== undefined,
  };
  const [json, now] = [JSON.stringify(forWasm), settings.clock.now()];
  const make = () => {
    usePart("engine");
    const all = new RawModels();
    for (const model of loaded) all.add(rawModelOf(model));
    return new RawEngine(all, json, now);
  };
  return [cross(() => new Renewable(make)), settings];
}

function checkStore(store: Store | undefined): asserts store is Store {
  if (typeof store !== "object" || store === null || store instanceof Promise) {
    throw invalidArgument("The option store", "a store such as memoryStore()", store);
  }
  const lacking = STORE_METHODS.find((name) => typeof store[name] !== "function");
  if (lacking === undefined) return;
  const message = `The option store has no method ${lacking}. For a database connection, pass sqliteStore(db) or postgresStore(pool).`;
  throw errorOf({ code: "invalid-argument", message });
}

function checkPassive(options: EngineOptions): boolean {
  const { passive = false } = options;
  if (typeof passive !== "boolean") throw invalidArgument("The option passive", "true or false", passive);
  const given = ONLY_FOR_WORKING.find((name) => options[name] !== undefined);
  if (!passive || given === undefined) return passive;
  const message = `A passive engine takes no option ${given}. It goes by the engines that work on the store.`;
  throw errorOf({ code: "invalid-argument", message });
}

function adapterOf(adapter: InteractionAdapter, report: Settings["report"]): Runner {
  if (typeof adapter?.publish !== "function") throw invalidArgument("The option interactions", "{ publish }", adapter);
  if ("retry" in adapter && adapter.constructor === Object) {
    const message = 'The interaction adapter has no option "retry". It is retried for ever, and takes a backoff.';
    throw errorOf({ code: "invalid-argument", message });
  }
  const { backoff, timeout, concurrency } = adapter;
  const run = async (envelope: Envelope & { signal: Signal }) => {
    const complain = (cause: unknown) => {
      const message = `The envelope ${JSON.stringify(envelope.id)} will be published again. ${messageOf(cause)}`;
      report(errorOf({ code: "publish-failed", message }, { cause }));
    };
    const { signal } = envelope;
    signal.addEventListener("abort", () => signal.reason.name === "TimeoutError" && complain(signal.reason));
    try {
      await adapter.publish(envelope);
    } catch (cause) {
      if (!signal.aborted) complain(cause);
      throw cause;
    }
  };
  const retry = { attempts: Infinity, backoff };
  return runnerOf("The interaction adapter", { run: run as unknown as HandlerFunction, retry, timeout, concurrency });
}

function checkPolicies(inputs: InputPolicies | undefined): InputPolicies {
  const policies = checkOptions(inputs, ["superseded", "late", "stale", "missingTarget"], "The option inputs");
  for (const [name, action] of Object.entries(policies)) {
    if (!ACTIONS.includes(action))
      throw invalidArgument(`inputs.${name}`, '"reject", "observe" or "dead-letter"', action);
  }
  return policies;
}

/** A store that keeps failing in one way is reported once. A listener that throws cannot affect the engine. */
function reporterFor(onError: (error: TokenwayError) => unknown): Settings["report"] {
  let outage: string | undefined;
  return (error) => {
    if (error === undefined) outage = undefined;
    if (error === undefined || error.message === outage) return;
    if (error.code === "store-failed" || error.code === "invalid-state") outage = error.message;
    Promise.resolve(error).then(onError).catch(console.error);
  };
}

function print(error: TokenwayError): void {
  console.error(`tokenway: ${printable(error.message)}`);
}
