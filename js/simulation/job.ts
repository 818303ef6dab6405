import type { RawSimulation } from "../../pkg/tokenway.js";
import type { TaskView } from "../../pkg/types.js";
import { errorOf } from "../errors.js";
import type { Job, Variables } from "../handlers.js";
import { defineLazily, parseOptional } from "../json.js";

/** Brings the variables of the running job across. A large value crosses once, and is parsed only if it is read. */
export class VariableSource {
  readonly raw: RawSimulation;
  #texts = new Map<string, string>();
  #kept = "";
  #run = -1;
  #givenId: string | undefined;

  constructor(raw: RawSimulation) {
    this.raw = raw;
  }

  givenIdOf(run: number): string | undefined {
    if (run !== this.#run) this.#givenId = this.raw.givenIdOf(run);
    this.#run = run;
    return this.#givenId;
  }

  /** The variables as JSON, for reading after the job is over. It is empty if they are large, or the task is gone. */
  keep(): string {
    if (this.raw.jobHasNewView()) this.#kept = this.raw.smallJobVariables() ?? "";
    return this.#kept;
  }

  read(): Variables | undefined {
    const json = this.raw.jobVariables();
    if (json === undefined) return undefined;
    const shown = JSON.parse(json) as Variables | [small: Variables, large: Record<string, string | null>];
    if (!Array.isArray(shown)) return shown;
    const [small, large] = shown;
    this.#texts = new Map(Object.entries(large).map(([name, text]) => [name, text ?? this.#texts.get(name) ?? "null"]));
    for (const [name, text] of this.#texts) defineLazily(small, name, () => text);
    return small;
  }
}

const FETCHED: readonly (string | symbol)[] = ["variables", "instanceId", "idempotencyKey", "signal"];

/** Shows a job's getters as its own, so that `{ ...job }` keeps them. Defining them on each job would cost a task. */
const AS_PLAIN_OBJECT: ProxyHandler<SimulatedJob> = {
  get: (job, key) => job[key as keyof Job],
  ownKeys: (job) => Reflect.ownKeys(withOwnGetters(job)),
  preventExtensions: (job) => Reflect.preventExtensions(withOwnGetters(job)),
  getOwnPropertyDescriptor: (job, key) =>
    Reflect.getOwnPropertyDescriptor(FETCHED.includes(key) ? withOwnGetters(job) : job, key),
};

function withOwnGetters(job: SimulatedJob): SimulatedJob {
  for (const key of FETCHED.filter((key) => !Object.hasOwn(job, key))) {
    Object.defineProperty(job, key, { get: () => Reflect.get(SimulatedJob.prototype, key, job), enumerable: true });
  }
  return job;
}

export function forHandler(job: SimulatedJob): Job {
  return new Proxy(job, AS_PLAIN_OBJECT);
}

/** One attempt at one task. Whatever costs a crossing is fetched only if the handler asks for it. */
export class SimulatedJob implements Job {
  readonly elementId: string;
  readonly type: string;
  readonly headers: Readonly<Record<string, string>>;
  readonly attempt: number;
  readonly loopIndex: number | undefined;
  readonly script: Job["script"];
  readonly options: Job["options"];
  input: unknown;
  readonly subject: string | number | undefined;
  readonly #source: VariableSource;
  readonly #run: number;
  readonly #work: number;
  /** The job may be kept for longer than the simulation keeps its instance. */
  readonly #givenId: string | undefined;
  #variables: Variables | undefined;
  #controller: AbortController | undefined;
  #isOver = false;
  #kept = "";

  constructor(task: TaskView, source: VariableSource, run: number, work: number, loopIndex: number, attempt: number) {
    this.elementId = task.elementId;
    this.type = task.type;
    this.headers = task.headers;
    this.attempt = attempt;
    this.loopIndex = loopIndex < 0 ? undefined : loopIndex;
    this.script = task.script;
    this.options = task.options;
    if (task.operation && source.raw.jobHasInput()) this.input = parseOptional(source.raw.jobInput());
    if (task.operation?.kind === "transition") this.subject = parseOptional(source.raw.jobSubject());
    this.#source = source;
    this.#run = run;
    this.#work = work;
    this.#givenId = source.givenIdOf(run);
  }

  get variables(): Variables {
    if (!this.#isOver) this.#variables ??= this.#source.read();
    else if (this.#kept) this.#variables ??= JSON.parse(this.#kept) as Variables;
    if (this.#variables !== undefined) return this.#variables;
    const message = `The job of ${JSON.stringify(this.elementId)} is over. Read large variables while its handler runs.`;
    throw errorOf({ code: "not-found", message, elementId: this.elementId });
  }

  get instanceId(): string {
    return this.#givenId ?? this.#source.raw.idOf(this.#run);
  }

  get idempotencyKey(): string {
    return `${this.instanceId}/${this.#work}`;
  }

  get signal(): AbortSignal {
    if (this.#controller === undefined) {
      this.#controller = new AbortController();
      SimulatedJob.abortIfClosed(this);
    }
    return this.#controller.signal;
  }

  /** `console.log` looks behind a proxy, but calls this on it. */
  [Symbol.for("nodejs.util.inspect.custom")]() {
    try {
      return { ...this };
    } catch {
      // Its variables are gone, so the getters are shown unread.
      return Object.defineProperties({}, Object.getOwnPropertyDescriptors(this));
    }
  }

  static abortIfClosed(job: SimulatedJob): void {
    if (job.#controller && !job.#isOver && !job.#source.raw.isJobOpen()) job.#controller.abort();
  }

  /** A test may record a job and look at it later, so its variables are kept if they were not read. */
  static end(job: SimulatedJob, isOpen: boolean): void {
    if (isOpen && job.#variables === undefined) job.#kept = job.#source.keep();
    job.#isOver = true;
  }
}
