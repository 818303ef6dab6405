import { EventEmitter } from "node:events";
import { Engine } from "bpmn-engine";
import { serializedContextOf, services } from "./serialized-context.mjs";

const settings = { disableTrackState: true };

export async function runner(model) {
  let tasks;
  const sourceContext = await serializedContextOf(model, (variables, finish) => {
    tasks++;
    if (model.shape === "loop") variables.rounds++;
    // Finishing at once overflows its stack on the longer models.
    queueMicrotask(finish);
  });
  const listener = model.message && new EventEmitter().on("wait", deliver(model.message));

  return () =>
    new Promise((resolve, reject) => {
      tasks = 0;
      const engine = new Engine({ sourceContext, settings, services });
      engine.execute({ variables: { ...model.variables }, listener }, (error) =>
        error ? reject(error) : resolve(tasks),
      );
    });
}

export async function waiter(model) {
  const sourceContext = await serializedContextOf(model, () => {});
  return {
    start: () => new Engine({ sourceContext, settings }).execute(),
    isWaiting: (execution) => execution.getPostponed()[0]?.id === "task0",
  };
}

function deliver(message) {
  return (_activity, execution) => queueMicrotask(() => execution.signal({ id: message }));
}
