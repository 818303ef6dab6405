import type { RawGraph } from "../../pkg/tokenway.js";
import type { BoundWork, Capability, Definition } from "../../pkg/types.js";
import { checkOptions } from "../arguments.js";
import { checkArray, checkFlag, checkObject, checkText, cross } from "../boundary.js";
import { readDefinition } from "../definitions.js";
import { invalidArgument } from "../errors.js";
import { definitionToJson } from "../json.js";
import { Renewable } from "../renewable.js";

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
type Resident = { readonly raw: RawGraph; declared: readonly Capability[] };

const residents = new WeakMap<Graph, Resident>();

/** One entry for each piece of work that the outermost scope of `definition` can start. */
export function boundWorkOf(definition: Definition, options?: GraphOptions): BoundWork[] {
  return JSON.parse(
    withDefinition(definition, options, (json, sketch) => readDefinition(json).boundWork(sketch)),
  ) as BoundWork[];
}

/** The capabilities that a host needs for `definition` and every subprocess in it. */
export function requirementsOf(definition: Definition, options?: GraphOptions): Capability[] {
  return withDefinition(definition, options, (json, sketch) => readDefinition(json).requirements(sketch));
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
  const names = Array.from(checkArray(capabilities, "The capabilities"), (name) => checkText(name, "Each capability"));
  const raw = withDefinition(
    definition,
    options,
    (json, sketch) => new Renewable(() => readDefinition(json).build(bindingRefs, names, sketch)),
  );
  const graph = {
    id: definition.id,
    fingerprint: raw.current.fingerprint(),
    capabilities: Object.freeze([...capabilities]),
  };
  residents.set(graph, {
    get raw() {
      return raw.current;
    },
    declared: [...capabilities],
  });
  return Object.freeze(graph);
}

export function residentOf(graph: Graph): Resident {
  const resident = residents.get(graph);
  if (resident === undefined) throw invalidArgument("The graph", "what buildGraph() returned", graph);
  return resident;
}

function withDefinition<T>(
  definition: Definition,
  options: GraphOptions | undefined,
  use: (json: string, sketch: boolean) => T,
): T {
  const json = definitionToJson(checkObject(definition, "The definition"));
  const sketch = checkFlag(checkOptions(options, ["sketch"]).sketch, "The option sketch");
  return cross(() => use(json, sketch));
}
