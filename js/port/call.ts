// One call of an entry point: the checked request that the wasm reads, and the answer that it leaves.

import type { Correlation, Handle } from "../../pkg/types.js";
import { checkArray, checkFlag, checkObject, checkText, checkUnicode } from "../boundary.js";
import { errorOf, invalidArgument } from "../errors.js";
import { toJson } from "../json.js";
import { Callbacks } from "../reader.js";
import type { Evaluation, LiveWork, PortRequest } from "./requests.js";

/** `src/wasm/call.rs` reads the public members. */
export class Call extends Callbacks {
  readonly prune: boolean;
  readonly hasEnclosingScope: boolean;
  readonly capabilities: string[] | undefined;
  readonly now: string | undefined;
  compensate = false;
  cancel = false;
  halt = false;
  errorVariables: string | undefined;
  handle: Handle = 0;
  readonly #liveWork: readonly LiveWork[];
  #handles: Map<number, Handle> | undefined;
  #evaluation: Evaluation = { state: "", continuation: { type: "defer" }, commands: [] };

  /** `declared` is the list that the graph was built against. */
  constructor({ host, prune }: PortRequest, declared: readonly string[]) {
    const { hasEnclosingScope, liveWork, variables, capabilities, now } = checkObject(host, "The host snapshot");
    super(variables);
    this.prune = checkFlag(prune, "The option prune");
    this.hasEnclosingScope = checkFlag(hasEnclosingScope, "The snapshot's hasEnclosingScope");
    this.capabilities = unlessSame(capabilities, declared);
    this.now = now === undefined ? undefined : toJson(now, "The snapshot's now");
    this.#liveWork = checkArray(liveWork, "The snapshot's liveWork");
  }

  /** Makes the call, which returns the next state. */
  evaluate(call: () => string): Evaluation {
    const state = this.serve(call);
    this.#evaluation.state = state;
    return this.#evaluation;
  }

  /** Only a teardown asks, so most calls never look at the live work. */
  handleOf(token: number): Handle | undefined {
    try {
      this.#handles ??= new Map(Array.from(this.#liveWork, entryOf));
    } catch (error) {
      this.#handles = new Map();
      this.fail(error);
    }
    return this.#handles.get(token);
  }

  answerWithJson(json: string): void {
    this.#evaluation = JSON.parse(json) as Evaluation;
  }

  /** The same command that JSON would have given. The tests of determinism compare the two. */
  answerWithPlainWork(elementId: string, token: number): void {
    const tokenId = String(token);
    const correlation = { tokenId, bindingRef: elementId };
    const schedulingCause = "token";
    const { commands } = this.#evaluation;
    commands.push({ type: "startWork", bindingRef: elementId, elementId, schedulingCause, tokenId, correlation });
  }
}

/** The token that some work was started for. */
export function tokenOf(correlation: Correlation): number {
  const { tokenId } = checkObject(correlation, "The correlation");
  const token = typeof tokenId === "string" ? Number(tokenId) : 0;
  if (Number.isSafeInteger(token) && token > 0) return token;
  throw errorOf({ code: "unknown-work", message: "The correlation is not one that a startWork command carried." });
}

export function checkHandle(handle: unknown): Handle {
  if (typeof handle === "string") return checkUnicode(handle, "The handle");
  if (typeof handle === "number" && Number.isSafeInteger(handle) && handle >= 0) return handle;
  throw invalidArgument("The handle", "a string or a whole number from 0 up", handle);
}

function entryOf(work: LiveWork): [number, Handle] {
  const { correlation, handle } = checkObject(work, "Each entry of the snapshot's liveWork");
  return [tokenOf(correlation), checkHandle(handle)];
}

function unlessSame(names: readonly string[], declared: readonly string[]): string[] | undefined {
  let isSame = checkArray(names, "The snapshot's capabilities").length === declared.length;
  for (let index = 0; isSame && index < declared.length; index++) isSame = names[index] === declared[index];
  return isSame ? undefined : Array.from(names, (name) => checkText(name, "Each capability"));
}
