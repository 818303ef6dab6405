import type { Simulation } from "../simulation/simulation.js";
import { type Beat, beatsOf, type RunEvent } from "./beats.js";
import { envelope, svg, token } from "./figures.js";
import { type Mark, Marking, type Spot } from "./marking.js";
import type { BusinessObject, Canvas, DiagramElement, ElementRegistry, EventBus } from "./services.js";
import { type ColoredMark, figuresAt, stateOf } from "./standing.js";
import { colorOf, STYLES } from "./styles.js";
import { travel } from "./travel.js";

export interface PlayOptions {
  /** The milliseconds that a token takes along one flow, by default 600. */
  duration?: number | undefined;
}

const LAYER_INDEX = 900;
/** More figures than this on the move cannot be told apart, and would slow the page. */
const MOST_TRAVELLERS = 200;

/** The service `tokens` of a bpmn-js viewer. It draws what traces say, and never changes the diagram. */
export class TokenOverlay {
  static $inject = ["canvas", "elementRegistry", "eventBus"];

  readonly #canvas: Canvas;
  readonly #registry: ElementRegistry;
  readonly #standing = svg("g", { class: "tokenway-layer" });
  readonly #moving = svg("g", { class: "tokenway-layer tokenway-moving" });
  readonly #marking = new Marking();
  readonly #drawn = new Map<Spot, { graphics: SVGElement | undefined; figures: SVGElement[] }>();
  /** Counts the calls of `show`, each of which ends whatever was being animated. */
  #showings = 0;
  #animations: Animation[] = [];
  /** By instance, how much of its trace `follow` has read. */
  #read = new Map<string, number>();
  #following = Promise.resolve();
  #isDestroyed = false;

  constructor(canvas: Canvas, registry: ElementRegistry, eventBus: EventBus) {
    this.#canvas = canvas;
    this.#registry = registry;
    canvas.getContainer().append(Object.assign(document.createElement("style"), { textContent: STYLES }));
    canvas.getLayer("tokenway", LAYER_INDEX).append(this.#standing, this.#moving);
    eventBus.on(["import.render.complete", "root.set", "elements.changed"], () => {
      this.#moving.replaceChildren();
      this.#draw(this.#marking.spots);
    });
    // The canvas keeps the layers that are not a diagram's own.
    eventBus.on("diagram.clear", () => {
      this.#moving.replaceChildren();
      this.#standing.replaceChildren();
    });
    eventBus.on("diagram.destroy", () => {
      this.#isDestroyed = true;
      this.show();
    });
  }

  /** What each instance has, or has left, at each element that it has reached, drawn or not. */
  get marks(): Iterable<Readonly<Mark>> {
    return [...this.#marking.spots].flatMap(({ marks }) => [...marks.values()]);
  }

  /** Animates what a simulation has done since the last call, or beyond what `show` was given. Calls wait their turn. */
  follow(simulation: Pick<Simulation, "runs">, options?: PlayOptions): Promise<void> {
    const traces = simulation.runs.map((run) => {
      const { id: runId } = run;
      const from = this.#read.get(runId) ?? this.#marking.lengthOf(runId);
      const events = run.readTrace(from).map((event) => ({ ...event, runId }));
      this.#read.set(runId, run.traceLength);
      return events;
    });
    const showings = this.#showings;
    const played = this.#following.then(async () => {
      for (const beat of beatsOf(traces.filter((trace) => trace.length > 0))) {
        if (showings === this.#showings) await this.play(beat, options);
      }
    });
    // The caller hears of a failure, and later calls still get their turn.
    this.#following = played.catch(() => {});
    return played;
  }

  /**
   * Shows at once where `events` leave the tokens, in place of whatever was shown. With none, it clears the diagram.
   * Event objects that were shown before, in the same order, are not gone through again.
   */
  show(events: Iterable<RunEvent> = []): void {
    this.#showings++;
    this.#read = new Map();
    for (const animation of this.#animations) animation.finish();
    this.#marking.moveTo([...events]);
    this.#draw();
  }

  /** Animates one more beat. For a user who prefers reduced motion, its tokens stand at their goal for as long. */
  async play(beat: Beat, { duration = 600 }: PlayOptions = {}): Promise<void> {
    const [marking, showings] = [this.#marking, this.#showings];
    const firstMove = beat.findIndex(({ type }) => type === "flowTaken");
    const isStill = duration === 0 || matchMedia("(prefers-reduced-motion: reduce)").matches;
    const departures = isStill || firstMove < 0 ? beat.length : firstMove;
    for (const event of beat.slice(0, departures)) marking.apply(event);
    this.#draw();

    const travellers = isStill ? [] : this.#travellersOf(beat);
    this.#moving.replaceChildren(...travellers.map(({ figure }) => figure));
    const clock = new Animation(new KeyframeEffect(null, null, duration));
    clock.play();
    this.#animations = [clock, ...travellers.map(({ figure, flow }) => travel(figure, flow.waypoints ?? [], duration))];
    await clock.finished;
    for (const { figure } of travellers) figure.remove();
    if (showings !== this.#showings) return;

    for (const event of beat.slice(departures)) marking.apply(event);
    this.#draw();
  }

  /** The tokens of one instance on one flow travel as one, with their number. */
  #travellersOf(beat: Beat) {
    const groups = new Map<string, { flow: DiagramElement; runId: string; count: number }>();
    for (const event of beat) {
      for (const flow of this.#flowsOf(event)) {
        const key = `${event.runId}\n${flow.id}`;
        groups.set(key, { flow, runId: event.runId, count: (groups.get(key)?.count ?? 0) + 1 });
      }
    }
    return [...groups.values()].slice(0, MOST_TRAVELLERS).map(({ flow, runId, count }) => {
      const color = colorOf(this.#marking.positionOf(runId));
      return { flow, figure: flow.type === "bpmn:MessageFlow" ? envelope(color) : token(count, color) };
    });
  }

  #flowsOf(event: RunEvent): DiagramElement[] {
    if (event.type !== "flowTaken" && event.type !== "sent") return [];
    const element = this.#find(event);
    if (!element || !this.#isInView(element)) return [];
    return event.type === "sent"
      ? (element.outgoing ?? []).filter(({ type }) => type === "bpmn:MessageFlow")
      : [element];
  }

  #draw(spots: Iterable<Spot> = this.#marking.takeChanged()): void {
    for (const spot of spots) {
      const before = this.#drawn.get(spot);
      delete before?.graphics?.dataset.tokenway;
      for (const figure of before?.figures ?? []) figure.remove();
      this.#drawn.delete(spot);
      const element = this.#find(spot);
      if (!element || !this.#isInView(element)) continue;
      const marks = Array.from(spot.marks.values(), (mark) => ({
        ...mark,
        color: colorOf(this.#marking.positionOf(mark.runId)),
      }));
      const figures = element.waypoints ? [] : figuresAt(element, marks);
      this.#standing.append(...figures);
      this.#drawn.set(spot, { graphics: this.#paint(element, marks), figures });
    }
  }

  #paint(element: DiagramElement, marks: ColoredMark[]): SVGElement | undefined {
    const [graphics, look] = [this.#registry.getGraphics(element.id), stateOf(marks)];
    if (!graphics || !look) return undefined;
    graphics.dataset.tokenway = look.state;
    graphics.style.setProperty("--tokenway-color", look.color);
    graphics.classList.toggle("tokenway-container", /SubProcess|Transaction/.test(element.type) && !element.collapsed);
    return graphics;
  }

  /** Ids are unique only within a file, and a called process may come from another. */
  #find({ processId, elementId }: { processId: string; elementId: string }): DiagramElement | undefined {
    const element = this.#registry.get(elementId);
    let owner: BusinessObject | undefined = element?.businessObject.$parent;
    while (owner && owner.$type !== "bpmn:Process") owner = owner.$parent;
    return owner?.id === processId ? element : undefined;
  }

  #isInView(element: DiagramElement): boolean {
    // A canvas that has been destroyed throws when it is asked.
    if (this.#isDestroyed || element.hidden) return false;
    return this.#canvas.findRoot(element) === this.#canvas.getRootElement();
  }
}
