import { load, Simulation } from "tokenway";

export function runner(model, { trace = false } = {}) {
  let tasks;
  const count = () => {
    tasks++;
  };
  const countRound = ({ variables }) => {
    tasks++;
    return { rounds: variables.rounds + 1 };
  };
  const handlers = { "*": model.shape === "loop" ? countRound : count };
  const simulation = new Simulation(load(model.xml()), { handlers, trace });

  return () => {
    tasks = 0;
    const run = simulation.start("process", model.variables);
    if (model.message) simulation.publish(model.message);
    if (run.status !== "completed") throw new Error(`The instance is ${run.status}`);
    return tasks;
  };
}

export function waiter(model) {
  const simulation = new Simulation(load(model.xml()), { trace: false });
  return { start: () => simulation.start("process"), isWaiting: (run) => run.tasks[0]?.elementId === "task0" };
}
