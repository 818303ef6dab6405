// betsy's BPMN conformance and workflow pattern tests. The suite's own README says how a case is run.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { BpmnError, load, Simulation, TokenwayError } from "tokenway";

const TEN_SECONDS = 10_000;
const CONDITION =
  /(<(?:\w+:)?(?:conditionExpression|condition|loopCondition|completionCondition|activationCondition)\b[^>]*(?<!\/)>)(.*?)(?=<\/)/gs;

export function betsy(folder) {
  const results = JSON.parse(readFileSync(join(folder, "cases.json"), "utf8")).map((testCase) => {
    const { trace, reason } = play(readFileSync(join(folder, testCase.file), "utf8"), testCase);
    const [found, expected] = [trace, testCase.expected].map((entries) => [...entries].sort().join(", "));
    const { status, note } = testCase.review;
    const miss = `logged [${found}], not [${expected}]. ${reason ?? note ?? ""}`;
    return { id: testCase.id, group: status, miss: found === expected ? undefined : miss };
  });
  return { name: "betsy", required: ["ok"], results };
}

/** betsy writes its conditions in Java's syntax, and wraps them as JUEL for the engines that read that. */
function wrapConditions(xml) {
  return xml.replace(CONDITION, (whole, tag, content) => {
    const [, open = "", text, close = ""] = /^\s*(<!\[CDATA\[)?\s*(.*?)\s*(\]\]>)?\s*$/s.exec(content);
    return text === "" || text.startsWith("${") ? whole : `${tag}${open}\${${text}}${close}`;
  });
}

function play(xml, { process, startFirst, variables, expected }) {
  const world = { trace: [], intervals: [], hasMarker: false, data: undefined };
  let reason;
  try {
    const simulation = new Simulation(load(wrapConditions(xml)));
    const driver = new Driver(simulation, world);
    if (startFirst) driver.start(startFirst, {});
    driver.start(process, variables);
    driver.runOut();
    for (const run of simulation.runs) {
      if (run.status === "failed") world.trace.push("ERROR_thrownErrorEvent");
      if (run.incidents.length > 0) world.trace.push("ERROR_runtime");
      reason ??= run.incidents[0]?.message;
    }
  } catch (error) {
    if (!(error instanceof TokenwayError)) throw error;
    world.trace.push("ERROR_deployment");
    reason = error.findings?.[0].message ?? error.message;
  }
  return { trace: withObservations(world, expected), reason };
}

function withObservations({ trace, intervals, hasMarker, data }, expected) {
  const [first, second] = intervals;
  const isError = (entry) => entry === "ERROR_deployment" || entry === "ERROR_runtime";
  const observed = {
    MARKER_exists: hasMarker,
    DATA_correct: data === "String",
    EXECUTION_parallel: second !== undefined && first.start < second.end && second.start < first.end,
    ERROR: trace.some(isError),
  };
  const kept = expected.includes("ERROR") ? trace.filter((entry) => !isError(entry)) : trace;
  return [...kept, ...Object.keys(observed).filter((entry) => observed[entry] && expected.includes(entry))];
}

/** Does the script tasks, some of which take time, and so cannot be a simulation's handlers. */
class Driver {
  #simulation;
  #world;
  /** When each slow task will be done. */
  #slow = new Map();

  constructor(simulation, world) {
    this.#simulation = simulation;
    this.#world = world;
  }

  start(process, variables) {
    this.#simulation.start(process, variables);
    this.#settle();
  }

  runOut() {
    for (;;) {
      const open = this.#simulation.runs.flatMap((run) => run.tasks);
      const times = [this.#simulation.nextDue?.getTime(), ...open.map(({ id }) => this.#slow.get(id))].filter(Boolean);
      if (times.length === 0) return;
      this.#simulation.advanceTo(Math.min(...times));
      this.#settle();
    }
  }

  #settle() {
    const step = (run) => run.tasks.some((task) => this.#do(run, task)) || this.#activate(run);
    while (this.#simulation.runs.some(step));
  }

  /** betsy takes each activity of an ad-hoc subprocess to run once. */
  #activate(run) {
    const hasRun = (id) => run.trace.some(({ type, elementId }) => type === "entered" && elementId === id);
    const offer = run.explain().waits.find((wait) => wait.kind === "activation" && !wait.options.some(hasRun));
    if (offer) run.activate(offer.options);
    return offer !== undefined;
  }

  #do(run, task) {
    const now = this.#simulation.now.getTime();
    if (/^(WAIT_TEN_SECONDS|CREATE_TIMESTAMP_LOG)/.test(task.script)) {
      if (!this.#slow.has(task.id)) this.#slow.set(task.id, now + TEN_SECONDS);
      if (this.#slow.get(task.id) > now) return false;
      this.#world.intervals.push({ start: this.#slow.get(task.id) - TEN_SECONDS, end: now });
    }
    const result = this.#script(task.script, run.variablesOf(task));
    if (result instanceof BpmnError) run.throwError(task, result.code);
    else run.complete(task, result);
    return true;
  }

  #script(keyword = "", { integerVariable, data }) {
    if (keyword.startsWith("SCRIPT_")) this.#world.trace.push(keyword);
    if (keyword === "INCREMENT_INTEGER_VARIABLE_AND_LOG") this.#world.trace.push("INCREMENT_correct");
    if (keyword === "CREATE_MARKER_FILE") this.#world.hasMarker = true;
    if (keyword === "LOG_DATA") this.#world.data = data;
    if (keyword === "THROW_ERROR") return new BpmnError("ERR_CODE");
    if (keyword === "SET_STRING_DATA") return { data: "String" };
    return keyword.startsWith("INCREMENT_INTEGER_VARIABLE") ? { integerVariable: integerVariable + 1 } : undefined;
  }
}
