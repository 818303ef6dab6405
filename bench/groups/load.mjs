// From XML text to graphs that are ready to run. The peer only parses.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { BpmnModdle } from "bpmn-moddle";
import { load } from "tokenway";
import { boundWorkOf, buildGraph, FULL } from "tokenway/port";
import { microsecondsPerUnit } from "../rounds.mjs";

export async function* measure({ corpus }) {
  const file = join(corpus, "miwg/reference/B.2.0.bpmn");
  if (!existsSync(file)) {
    console.error(`Leaving out the load row: there is no ${file}. Name the corpus with --corpus FOLDER.`);
    return;
  }
  const xml = readFileSync(file, "utf8");
  const scopes = xml.match(/<(\w+:)?(process|subProcess)\s/g).length;
  const moddle = new BpmnModdle();

  const times = await microsecondsPerUnit(scopes, {
    tokenway() {
      const model = load(xml);
      return sum(model.processes.map(({ id }) => buildScopes(model.definition(id))));
    },
    async moddle() {
      const { rootElement } = await moddle.fromXML(xml);
      return countScopes(rootElement.rootElements);
    },
  });
  const milliseconds = (microsecondsPerScope) => (microsecondsPerScope * scopes) / 1000;
  yield {
    work: "Load and build MIWG B.2.0",
    unit: "ms",
    ours: milliseconds(times.tokenway),
    peer: "bpmn-moddle",
    theirs: milliseconds(times.moddle),
    target: { ratio: 5 },
  };
}

/** Builds a definition and every one nested in it, and returns how many that was. */
function buildScopes(definition) {
  // The drawing leaves conditions and timers open.
  const options = { sketch: true };
  const work = boundWorkOf(definition, options);
  buildGraph(definition, work, FULL, options);
  return 1 + sum(work.map(({ nestedProcess }) => (nestedProcess ? buildScopes(nestedProcess) : 0)));
}

function countScopes(elements = []) {
  const scopes = elements.filter(({ $type }) => $type === "bpmn:Process" || $type === "bpmn:SubProcess");
  return sum(scopes.map(({ flowElements }) => 1 + countScopes(flowElements)));
}

function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}
