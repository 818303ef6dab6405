// The calls of a run as plain data, and their replay. It imports nothing, so that a page can load it.

const nameOf = ({ bindingRef, handle, correlation }) => ({ bindingRef, handle, correlation });

/** `examples/replay.rs` reads this shape too. It holds no state: each replay has to compute its own. */
export function recordingOf({ calls, capabilities }) {
  const definitions = [...new Set(calls.map(({ scope }) => scope.definition))];
  const record = ({ entry, scope, variables, request: { graph, state, host, ...fields } }) => {
    const { bindingRef, handle, correlation, iterationId, ...event } = fields;
    return {
      entry,
      definition: definitions.indexOf(scope.definition),
      after: state && calls.findIndex(({ evaluation }) => evaluation.state === state),
      host: { ...host, liveWork: host.liveWork.map(nameOf), variables },
      work: bindingRef && nameOf(fields),
      ...event,
    };
  };
  return JSON.stringify({ capabilities, definitions, calls: calls.map(record) });
}

/** The evaluation of each call. */
export function replay(port, recording) {
  const { capabilities, definitions, calls } = JSON.parse(recording);
  const graphs = definitions.map((it) => port.buildGraph(it, port.boundWorkOf(it), capabilities));
  const evaluations = [];
  for (const { entry, definition, after, host, work, ...event } of calls) {
    const prior = { graph: graphs[definition], state: evaluations[after]?.state };
    evaluations.push(
      port[entry]({ ...prior, ...work, ...event, host: { ...host, variables: port.readerOf(host.variables) } }),
    );
  }
  return evaluations;
}
