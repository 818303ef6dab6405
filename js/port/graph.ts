import { RawDraft, type RawGraph } from "../../pkg/tokenway.js";
import type { BoundWork, Capability, Definition } from "../../pkg/types.js";
import { borrow, checkArray, checkFlag, checkObject, checkText, cross } from "../boundary.js";
import { invalidArgument } from "../errors.js";
import { toJson } from "../json.js";

/** The executable form of a definition. It holds nothing of any instance, so build it once and reuse it. */
export interface Graph {
  /** The id of the process or subprocess. */
  readonly id: string;
  /** The SHA-256 of the definition. A state is refused by any graph with another. */
  readonly fingerprint: string;
  readonly capabilities: readonly Capability[];
}

export interface GraphOptions {
  /** What the model leaves open becomes decision work, in place of a refusal. Pass the same to `boundWorkOf`. */
  sketch?: boolean;
}

/** The wasm's side of a graph, and its capabilities in an array that is not frozen, which V8 reads faster. */
type Resident = { raw: RawGraph; declared: readonly Capability[] };

const residents = new WeakMap<Graph, Resident>();

/** One entry for each piece of work that the outermost scope of `definition` can start. */
export function boundWorkOf(definition: Definition, options?: GraphOptions): BoundWork[] {
  return JSON.parse(withDraft(definition, [], options, (draft) => draft.boundWork())) as BoundWork[];
}

/** The capabilities that a host needs for `definition` and every subprocess in it. */
export function requirementsOf(definition: Definition, options?: GraphOptions): Capability[] {
  return withDraft(definition, [], options, (draft) => draft.requirements());
}

/** Validates a definition. It throws an `ExecutionError` or a `CapabilityError` that lists every problem. */
export function buildGraph(
  definition: Definition,
  boundWork: readonly { bindingRef: string }[],
  capabilities: readonly Capability[],
  options?: GraphOptions,
): Graph {
  const bindingRefs = Array.from(checkArray(boundWork, "The bound work"), (work) =>
    checkText(checkObject(work, "Each entry of bound work").bindingRef, "Each bindingRef"),
  );
  const raw = withDraft(definition, capabilities, options, (draft) => draft.build(bindingRefs));
  const graph = { id: definition.id, fingerprint: raw.fingerprint(), capabilities: Object.freeze([...capabilities]) };
  residents.set(graph, { raw, declared: [...capabilities] });
  return Object.freeze(graph);
}

export function residentOf(graph: Graph): Resident {
  const resident = residents.get(graph);
  if (resident === undefined) throw invalidArgument("The graph", "what buildGraph() returned", graph);
  return resident;
}

function withDraft<T>(
  definition: Definition,
  capabilities: readonly Capability[],
  options: GraphOptions | undefined,
  use: (draft: RawDraft) => T,
): T {
  const names = Array.from(checkArray(capabilities, "The capabilities"), (name) => checkText(name, "Each capability"));
  const json = toJson(checkObject(definition, "The definition"), "The definition");
  const sketch = checkFlag(options?.sketch, "The option sketch");
  return cross(() => borrow(new RawDraft(json, names, sketch), use));
}
