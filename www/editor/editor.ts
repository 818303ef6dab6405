// The modeler, and what its pointer can do, for a keyboard as well.

import { signal } from "@preact/signals";
import Modeler from "bpmn-js/lib/Modeler.js";
import type { Element, Shape } from "bpmn-js/lib/model/Types.js";
import type CommandStack from "diagram-js/lib/command/CommandStack.js";
import type ElementRegistry from "diagram-js/lib/core/ElementRegistry.js";
import type AutoPlace from "diagram-js/lib/features/auto-place/AutoPlace.js";
import type Rules from "diagram-js/lib/features/rules/Rules.js";
import type Selection from "diagram-js/lib/features/selection/Selection.js";
import zeebe from "zeebe-bpmn-moddle/resources/zeebe.json";
import { Surface, THEMED } from "../diagram/surface.js";
import { attempt } from "../notices.js";
import { Subject } from "./moddle.js";

interface Replacement {
  label: string;
  action(): void;
}

export class Editor {
  readonly #modeler = new Modeler({ ...THEMED, moddleExtensions: { zeebe } });
  readonly surface = new Surface(this.#modeler);
  /** The one selected element. It is a new object after each change. */
  readonly subject = signal<Subject | undefined>(undefined);
  readonly history = signal({ canUndo: false, canRedo: false });

  constructor(onEdit: (xml: string) => void) {
    this.#modeler.on(["selection.changed", "commandStack.changed"], () => this.#refresh());
    this.#modeler.on<{ trigger: string }>("commandStack.changed", ({ trigger }) => {
      if (trigger !== "clear") attempt("The edit could not be kept", () => this.#save(onEdit));
    });
    // bpmn-js gives these a label but no role.
    this.#modeler.on(["palette.changed", "import.done", "contextPad.open"], 0, () => {
      const container = this.surface.canvas.getContainer();
      for (const entry of container.querySelectorAll(".entry[aria-label]:not(button)")) entry.role = "button";
    });
  }

  get commands(): CommandStack {
    return this.#modeler.get<CommandStack>("commandStack");
  }

  /** Here ids are those of the file, and not of the model. */
  select(id: string): void {
    const element = this.#registry.get(id);
    const root = this.surface.canvas.findRoot(id);
    if (root) this.surface.canvas.setRootElement(root);
    this.#modeler.get<Selection>("selection").select(element ?? null);
    this.surface.keepInView(id);
  }

  append({ element }: Subject, type: string, eventDefinitionType?: string): void {
    this.#modeler.get<AutoPlace>("autoPlace").append(element as Shape, this.#shape(type, eventDefinitionType));
    // Appending opens the label for typing, which would take the focus from the panel.
    this.#modeler.get<{ cancel(): void }>("directEditing").cancel();
  }

  attachTimer({ element, modeling }: Subject): void {
    const { x, y, height, attachers } = element as Shape;
    const timer = this.#shape("bpmn:BoundaryEvent", "bpmn:TimerEventDefinition");
    const position = { x: x + 20 + 40 * attachers.length, y: y + height };
    this.select(modeling.createShape(timer, position, element as Shape, { attach: true }).id);
  }

  canConnect({ element: source }: Subject, targetId: string): boolean {
    const target = this.#registry.get(targetId);
    return (
      target !== source && Boolean(this.#modeler.get<Rules>("rules").allowed("connection.create", { source, target }))
    );
  }

  connect({ element, modeling }: Subject, targetId: string): void {
    this.select(modeling.connect(element, this.#registry.get(targetId) as Element).id);
  }

  /** The types that the modeler's own menu would offer, by id. */
  replacementsOf({ element }: Subject): Record<string, Replacement> {
    type Provider = { getPopupMenuEntries(element: Element): Record<string, Replacement> };
    return this.#modeler.get<Provider>("replaceMenuProvider").getPopupMenuEntries(element);
  }

  get #registry(): ElementRegistry {
    return this.#modeler.get<ElementRegistry>("elementRegistry");
  }

  #shape(type: string, eventDefinitionType: string | undefined): Shape {
    return this.#modeler
      .get<{ createShape(attributes: object): Shape }>("elementFactory")
      .createShape({ type, eventDefinitionType });
  }

  #refresh(): void {
    const [first, second] = this.#modeler.get<Selection>("selection").get() as Element[];
    const element: Element | undefined = second ? undefined : (first?.labelTarget ?? first);
    this.subject.value = element && new Subject(this.#modeler, element);
    this.history.value = { canUndo: this.commands.canUndo(), canRedo: this.commands.canRedo() };
  }

  async #save(onEdit: (xml: string) => void): Promise<void> {
    const { xml = "" } = await this.#modeler.saveXML({ format: true });
    this.surface.holds(xml);
    onEdit(xml);
  }
}
