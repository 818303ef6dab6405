// XState runs no BPMN, so each model has an equivalent statechart, with one event for each task.

import { assign, createActor, createMachine, initialTransition, transition } from "xstate";

const HOUR_MS = 3_600_000;
const count = assign({ tasks: ({ context }) => context.tasks + 1 });
const task = (type, target) => ({ on: { [type]: { target, actions: count } } });
const end = { type: "final" };
const taskIds = (size) => Array.from({ length: size }, (_, index) => `task${index}`);

const statecharts = {
  chain(size) {
    const ids = taskIds(size);
    const states = Object.fromEntries(ids.map((id, index) => [id, task(id, ids[index + 1] ?? "end")]));
    return { initial: "task0", states: { ...states, end }, events: ids };
  },

  loop(size) {
    const more = { always: [{ guard: ({ context }) => context.tasks < size, target: "task0" }, { target: "end" }] };
    return { initial: "task0", states: { task0: task("task0", "more"), more, end }, events: Array(size).fill("task0") };
  },

  nested(size) {
    const ids = taskIds(size);
    const around = (inner, id) => ({
      initial: id,
      states: { [id]: task(id, inner ? "sub" : "end"), ...(inner && { sub: inner }), end },
      onDone: "end",
    });
    return { initial: "sub", states: { sub: ids.reduceRight(around, undefined), end }, events: ids };
  },

  order() {
    const branch = (id) => ({ initial: id, states: { [id]: task(id, "end"), end } });
    const states = {
      validate: task("validate", "isValid"),
      isValid: { always: [{ guard: ({ context }) => context.valid, target: "charge" }, { target: "end" }] },
      charge: { on: { ...task("charge", "fulfil").on, declined: "notify" } },
      fulfil: {
        type: "parallel",
        states: { picking: branch("pick"), invoicing: branch("invoice") },
        after: { [48 * HOUR_MS]: "escalate" },
        onDone: "ship",
      },
      ship: task("ship", "awaitDelivery"),
      awaitDelivery: { on: { Delivered: "close" }, after: { [14 * 24 * HOUR_MS]: "end" } },
      close: task("close", "end"),
      notify: task("notify", "end"),
      escalate: task("escalate", "end"),
      end,
    };
    const events = ["validate", "charge", "pick", "invoice", "ship", "Delivered", "close"];
    return { initial: "validate", states, events };
  },
};

export function runner(model) {
  const { machine, events } = machineOf(model);
  return () => {
    const actor = createActor(machine).start();
    for (const event of events) actor.send(event);
    return tasksOf(actor.getSnapshot());
  };
}

export function stepper(model) {
  const { machine, events } = machineOf(model);
  return (onState) => {
    let [snapshot] = initialTransition(machine);
    for (const event of events) {
      const state = JSON.stringify({ value: snapshot.value, context: snapshot.context });
      onState?.(state);
      [snapshot] = transition(machine, machine.resolveState(JSON.parse(state)), event);
    }
    return tasksOf(snapshot);
  };
}

/** A bare snapshot, which is a seventh the size of an actor. */
export function waiter(model) {
  const { machine } = machineOf(model);
  return { start: () => initialTransition(machine)[0], isWaiting: (snapshot) => snapshot.matches("task0") };
}

function machineOf({ shape, size, variables }) {
  const { events, ...statechart } = statecharts[shape](size);
  return {
    machine: createMachine({ ...statechart, context: { ...variables, tasks: 0 } }),
    events: events.map((type) => ({ type })),
  };
}

function tasksOf({ status, context }) {
  if (status !== "done") throw new Error(`The actor is ${status}`);
  return context.tasks;
}
