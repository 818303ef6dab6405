import * as elements from "bpmn-elements";
import { serializedContextOf } from "./serialized-context.mjs";

const options = { settings: { disableTrackState: true } };

export async function stepper(model) {
  let finishTask;
  const source = await serializedContextOf(model, (_, finish) => {
    finishTask = finish;
  });
  const newDefinition = () => new elements.Definition(new elements.Context(source), options);

  return (onState) => {
    let tasks = 0;
    let definition = newDefinition().run();
    while (definition.isRunning) {
      const state = JSON.stringify(definition.getState());
      onState?.(state);
      // Resuming calls the waiting task's service again, which replaces `finishTask`.
      definition = newDefinition().recover(JSON.parse(state)).resume();
      finishTask();
      tasks++;
    }
    if (definition.counters.completed !== 1) throw new Error("The definition did not complete");
    return tasks;
  };
}
