// Seeded random models for property tests. Every one builds; many are unsound on purpose, and may end stuck.
//
// Their expressions read only what `generateVariables` gives. Every cycle passes through a task, and is taken only
// while `fuel` is above zero.

import * as b from "./bpmn.mjs";

export const MESSAGES = ["m0", "m1"];
export const SIGNALS = ["s0", "s1"];
export const ERROR_CODES = ["E0", "E1"];
const ESCALATION_CODES = ["X0", "X1"];
const FLAGS = ["a", "b", "c"];

/** What the host in examples/host runs. */
export const EXAMPLE_HOST_CONSTRUCTS = [
  ...["exclusive", "parallel", "inclusive", "complex", "race", "jump", "link", "catch", "boundary", "subProcess"],
  ...["eventSubProcess", "multiInstance", "loop", "error", "escalation", "terminate", "compensation", "transaction"],
];

export const ALL_CONSTRUCTS = [
  ...EXAMPLE_HOST_CONSTRUCTS,
  "nestedCompensation",
  "signal",
  "cycle",
  "output",
  "decision",
];

/** The same seed gives the same numbers on every machine. */
export function randomOf(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  /** A whole number from 0 to `count - 1`. */
  const below = (count) => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    const mixed = Math.imul(state ^ (state >>> 15), 0x2c1b3c6d);
    return Math.floor(((mixed >>> 0) / 2 ** 32) * count);
  };
  return { below, oneIn: (count) => below(count) === 0, pick: (items) => items[below(items.length)] };
}

/** A value for every variable that a generated model reads. */
export function generateVariables(random, fuel = 0) {
  const flags = Object.fromEntries(FLAGS.map((name) => [name, random.oneIn(2)]));
  return { ...flags, items: ["é", 0.1, { n: null }].slice(random.below(4)), fuel };
}

/** BPMN XML with one process, "main". `size` is about the number of blocks in it. */
export function generateModel(seed, { constructs = ALL_CONSTRUCTS, size = 12 } = {}) {
  const model = { random: randomOf(seed), constructs, room: size, lastId: 0 };
  return b.bpmn(new ScopeWriter(model, 0).write(b.start("start")));
}

/** Writes one scope. Each block takes the id of the node before it, and returns the id of its own last node. */
class ScopeWriter {
  #parts = [];
  /** The nodes that one more flow may enter. */
  #targets = [];
  #jumps = [];

  constructor(model, depth) {
    Object.assign(this, { model, depth, random: model.random });
  }

  /** A transaction opens with something to undo, and a way to cancel. */
  write(start, isTransaction = false) {
    let last = this.#add(start);
    if (isTransaction) last = this.#exit(this.#task(last, true), b.cancel());
    last = this.#sequence(last);
    while (this.depth === 0 && this.model.room > 0) last = this.#block(last);
    this.#add(last, b.end(this.#id("end")));
    for (const gateway of this.#jumps) {
      const condition = b.when(`= fuel > 0 and ${this.random.pick(FLAGS)}`);
      this.#add(gateway, condition, b.xor(this.#id("via")), this.random.pick(this.#targets));
    }
    if (this.#may("eventSubProcess", 3) && this.depth < 2) this.#eventSubProcess();
    return this.#parts;
  }

  #sequence(from) {
    const last = this.#block(from);
    return this.model.room > 0 && this.random.oneIn(2) ? this.#block(last) : last;
  }

  #block(from) {
    const nests = this.depth < 3;
    const blocks = {
      exclusive: () => this.#branches(from, b.xor, b.xor),
      parallel: () => this.#branches(from, b.and, b.and),
      inclusive: () => this.#branches(from, this.random.pick([b.or, b.or, b.and]), b.or),
      complex: () => this.#branches(from, b.and, complexJoin),
      decision: () => this.#branches(from, b.xor, b.xor, () => []),
      race: () => this.#race(from),
      jump: () => this.#jump(from),
      link: () => this.#link(from),
      catch: () => this.#add(from, b.catchEvent(this.#id("catch"), this.#trigger())),
      signal: () => this.#add(from, b.throwEvent(this.#id("throw"), b.signal(this.random.pick(SIGNALS)))),
      escalation: () => this.#add(from, b.throwEvent(this.#id("escalate"), this.#escalation())),
      compensation: () => this.#compensation(from),
      error: () => this.#exit(from, b.error(this.random.pick([...ERROR_CODES, undefined]))),
      terminate: () => this.#exit(from, b.terminate()),
      subProcess: nests && (() => this.#subProcess(from)),
      transaction: nests && (() => this.#transaction(from)),
    };
    const allowed = this.model.constructs.filter((name) => blocks[name]);
    if (allowed.length === 0 || this.model.room-- <= 0 || this.random.oneIn(4)) return this.#task(from);
    return blocks[this.random.oneIn(5) && allowed.includes("subProcess") ? "subProcess" : this.random.pick(allowed)]();
  }

  #branches(from, split, join, labelsOf = (index) => [index === 0 ? b.otherwise : this.#condition()]) {
    const gateway = this.#add(from, split(this.#id("split")));
    const last = join(this.#id("join"));
    for (let index = 0, count = 2 + this.random.below(2); index < count; index++) {
      const first = this.#add(gateway, ...(split === b.and ? [] : labelsOf(index)), b.xor(this.#id("via")));
      this.#add(this.#sequence(first), last.id);
    }
    this.#targets.push(gateway, last.id);
    return this.#add(last);
  }

  #race(from) {
    const gateway = this.#add(from, b.race(this.#id("race")));
    const merge = this.#add(b.xor(this.#id("merge")));
    for (const event of [b.timer("PT1H"), b.message(this.random.pick(MESSAGES))]) {
      this.#add(this.#block(this.#add(gateway, b.catchEvent(this.#id("catch"), event))), merge);
    }
    return merge;
  }

  /** Its target is chosen last, so that it may lead backward, forward or into another branch. */
  #jump(from) {
    const gateway = this.#add(from, b.task(this.#id("task")), b.xor(this.#id("jump")));
    const next = this.#add(gateway, b.otherwise, b.xor(this.#id("via")));
    this.#jumps.push(gateway);
    this.#targets.push(next);
    return next;
  }

  #link(from) {
    const event = b.link(this.#id("link"));
    this.#add(from, b.throwEvent(this.#id("goto"), event));
    return this.#add(b.catchEvent(this.#id("label"), event));
  }

  #exit(from, event) {
    const gateway = this.#add(this.#task(from), b.xor(this.#id("exit")));
    this.#add(gateway, b.when("= a and b"), b.end(this.#id("end"), event));
    return this.#add(gateway, b.otherwise, b.xor(this.#id("via")));
  }

  #task(from, isUndone = this.#may("compensation", 4)) {
    const id = this.#add(from, b.task(this.#id("task"), this.#repetition()));
    if (isUndone && this.#canCompensate()) this.#parts.push(b.undoneBy(id, b.task(`undo_${id}`)));
    return this.#withBoundaries(id, 4);
  }

  #compensation(from) {
    const last = this.#task(from, true);
    return this.#canCompensate() ? this.#add(last, b.throwEvent(this.#id("compensate"), b.compensation())) : last;
  }

  #subProcess(from) {
    const body = this.#inner().write(b.start(this.#id("start")));
    return this.#withBoundaries(this.#add(from, b.subProcess(this.#id("sub"), this.#repetition(), body)), 2);
  }

  #transaction(from) {
    const body = this.#inner().write(b.start(this.#id("start")), true);
    const id = this.#add(from, b.transaction(this.#id("transaction"), body));
    const merge = this.#add(id, b.xor(this.#id("merge")));
    return this.#add(b.boundary(this.#id("cancelled"), id, b.cancel()), merge);
  }

  #eventSubProcess() {
    const start = b.start(this.#id("start"), this.#catcher());
    this.#add(b.eventSubProcess(this.#id("handler"), this.#inner().write(start)));
  }

  #withBoundaries(activity, rarity) {
    this.#targets.push(activity);
    if (!this.#may("boundary", rarity)) return activity;
    const merge = this.#add(activity, (this.#may("inclusive", 2) ? b.or : b.xor)(this.#id("merge")));
    do {
      const handled = this.#add(b.boundary(this.#id("on"), activity, this.#catcher()), b.task(this.#id("task")));
      this.#add(handled, this.random.oneIn(2) ? merge : b.end(this.#id("end")));
    } while (this.random.oneIn(3));
    return merge;
  }

  #catcher() {
    if (this.#may("error", 3)) return b.error(this.random.pick([...ERROR_CODES, undefined]));
    if (this.#may("cycle", 8)) return [b.cycle("R2/PT1H"), b.nonInterrupting];
    return [
      this.#may("escalation", 3) ? this.#escalation() : this.#trigger(),
      this.random.oneIn(2) && b.nonInterrupting,
    ];
  }

  #trigger() {
    if (this.#may("signal", 4)) return b.signal(this.random.pick(SIGNALS));
    return this.random.oneIn(2) ? b.timer(`PT${1 + this.random.below(3)}H`) : b.message(this.random.pick(MESSAGES));
  }

  #escalation() {
    return b.escalation(this.random.pick([...ESCALATION_CODES, undefined]));
  }

  #repetition() {
    if (this.#may("loop", 10)) return b.loop({ condition: "= c", testBefore: this.random.oneIn(2), maximum: 2 });
    if (!this.#may("multiInstance", 5)) return undefined;
    return b.multiInstance({
      ...(this.random.oneIn(2) ? { cardinality: 2 } : { collection: "= items", item: "item" }),
      ...(this.#may("output", 3) && { output: "outputs", element: "= loopIndex / 3" }),
      sequential: this.random.oneIn(2),
      until: this.random.oneIn(3) ? "= a" : undefined,
    });
  }

  #condition() {
    return b.when(this.random.pick([`= ${this.random.pick(FLAGS)}`, "= a != b", "= count(items) > 1", "#{!c}"]));
  }

  #canCompensate() {
    return this.depth === 0 || this.model.constructs.includes("nestedCompensation");
  }

  #inner() {
    return new ScopeWriter(this.model, this.depth + 1);
  }

  #may(construct, rarity) {
    return this.model.constructs.includes(construct) && this.random.oneIn(rarity);
  }

  #id(prefix) {
    return `${prefix}${++this.model.lastId}`;
  }

  #add(...steps) {
    this.#parts.push(b.path(...steps));
    return steps.at(-1).id ?? steps.at(-1);
  }
}

function complexJoin(id) {
  return b.element("complexGateway", id, b.child("activationCondition", {}, "= activationCount >= 2"));
}
