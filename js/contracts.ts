// The edge of a process written as code: what comes in and goes out is checked against its declaration's schemas.

import type { Contract, ContractKind, Retry } from "../pkg/types.js";
import type { Declaration, Schema, Verdict } from "./author/declarations.js";
import { type Awaitable, then } from "./awaitable.js";
import { errorOf, messageOf } from "./errors.js";
import { Outcome } from "./handlers.js";
import { declarationsOf, type Model } from "./model.js";
import { OperationResult } from "./results.js";
import type { Runner } from "./runners.js";

type Side = "input" | "output";

/** A handler's name is that of a query, a transition or an effect, and a message's that of a message or a request. */
const FAMILIES: Record<ContractKind, string> = {
  query: "operation",
  transition: "operation",
  effect: "operation",
  message: "message",
  request: "message",
  process: "process",
};

/** What a value is checked against: a declaration, or the name of one. */
type Named = Pick<Contract, "kind" | "name"> & Partial<Pick<Declaration, Side>> & { revision?: number | undefined };

export class Contracts {
  /** Whether any process has a schema for its result. */
  readonly checksResults: boolean;
  /** Whether anything else has one for its output. */
  readonly checksOutputs: boolean;

  readonly #declarations = new Map<string, Declaration>();

  constructor(models: readonly Model[], runners: ReadonlyMap<string, Runner>) {
    const handled = [...runners.values()].flatMap(({ declaration }) => declaration ?? []);
    for (const declaration of [...models.flatMap(declarationsOf), ...handled]) {
      const key = keyOf(declaration);
      const { revision, kind } = this.#declarations.get(key) ?? declaration;
      if (handled.includes(declaration) && (revision !== declaration.revision || kind !== declaration.kind)) {
        const message = `The handler of ${JSON.stringify(declaration.name)} is for revision ${declaration.revision} of the ${declaration.kind}, and the model uses revision ${revision} of the ${kind}.`;
        throw errorOf({ code: "definition-mismatch", message });
      }
      this.#declarations.set(key, declaration);
    }
    this.checksResults = [...this.#declarations.values()].some(({ kind, output }) => kind === "process" && output);
    this.checksOutputs = [...this.#declarations.values()].some(({ kind, output }) => kind !== "process" && output);
  }

  /** The value as its schema gives it back, or as it is if there is none. It throws if the schema refuses it. */
  check<T>(contract: Named, side: Side, value: T): Awaitable<T> {
    const schema = this.#schemaOf(contract, side);
    if (schema === undefined) return value;
    return then(schema["~standard"].validate(value), (verdict) => {
      if (verdict.issues === undefined) return verdict.value as T;
      const message = `The ${side} of ${JSON.stringify(contract.name)} does not fit its schema: ${describeIssues(verdict)}`;
      throw errorOf({ code: "invalid-argument", message });
    });
  }

  /** Like `check`, for a simulation. */
  checkNow<T>(contract: Named, side: Side, value: T): T {
    const checked = this.check(contract, side, value);
    // A promise that was given as the value is no fault of a schema's, and is refused as not JSON.
    if (checked === value || !(checked instanceof Promise)) return checked as T;
    checked.catch(() => {});
    const message = `The schema of ${JSON.stringify(contract.name)} is async, but a simulation is synchronous.`;
    throw errorOf({ code: "invalid-argument", message });
  }

  /** The runner for the tasks of an operation, whose result is one value of any kind. */
  runnerFor(runner: Runner, operation: Contract, retry: Retry | null | undefined): Runner {
    const settings = retry ? runner.under(retry) : runner;
    const handler = handlerOf(runner, operation);
    if (!this.#schemaOf(operation, "input") && !this.#schemaOf(operation, "output")) {
      const resultOf = (result: unknown) => (result === undefined ? result : OperationResult.of(valueIn(result)));
      return { ...settings, run: ((job) => then(handler(job), resultOf)) as Runner["run"] };
    }
    const checked = (side: Side, value: unknown, next: (value: unknown) => unknown) => {
      const refuse = (error: unknown) => OperationResult.refused(messageOf(error));
      let verdict: unknown;
      try {
        verdict = this.check(operation, side, value);
      } catch (error) {
        return refuse(error);
      }
      return verdict instanceof Promise ? verdict.then(next, refuse) : next(verdict);
    };
    const finish = (result: unknown) => checked("output", valueIn(result), OperationResult.of);
    const run = (job: { input: unknown }) =>
      checked("input", job.input, (input) => {
        job.input = input;
        return then(handler(job as Parameters<Runner["run"]>[0]), finish);
      });
    return { ...settings, run: run as Runner["run"] };
  }

  #schemaOf(contract: Named, side: Side): Schema | undefined {
    if (contract[side] !== undefined || this.#declarations.size === 0) return contract[side];
    const known = this.#declarations.get(keyOf(contract));
    return (contract.revision ?? known?.revision) === known?.revision ? known?.[side] : undefined;
  }
}

/** An instance stays on the revision that it began with, whose types the present handler may not fit. */
function handlerOf({ run, declaration, earlier }: Runner, { revision = 1 }: Contract): Runner["run"] {
  if (declaration === undefined || declaration.revision === revision) return run;
  const advice = `It is for revision ${declaration.revision}, and this task for revision ${revision}. Give handle the option earlier: { ${revision}: run }.`;
  return (
    earlier?.[revision] ??
    (() => {
      throw new Error(advice);
    })
  );
}

/** A process or a message may be named by its declaration. */
export function nameOf(named: string | Declaration): string {
  return typeof named === "object" && named !== null && "kind" in named ? named.name : named;
}

/** A declaration brings its own schemas, which is all that an engine without models has. */
export function contractOf(named: string | Declaration, kind: ContractKind): Named {
  return typeof named === "string" ? { kind, name: named } : named;
}

function keyOf({ kind, name }: Named): string {
  return `${FAMILIES[kind]} ${name}`;
}

/** A handler may name a declared outcome as it would for BPMN. */
function valueIn(result: unknown): unknown {
  return result instanceof Outcome ? { ...result.variables, outcome: result.names[0] } : result;
}

function describeIssues({ issues = [] }: Verdict): string {
  const keyOfStep = (step: unknown) => String(typeof step === "object" ? (step as { key: unknown }).key : step);
  const shown = issues
    .slice(0, 10)
    .map(({ message, path }) => (path?.length ? `${path.map(keyOfStep).join(".")}: ${message}` : message));
  return [...shown, ...(issues.length > shown.length ? ["and more"] : [])].join("; ");
}
