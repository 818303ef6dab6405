// Reading and changing the BPMN behind a modeler's element. Every change can be undone.

import type Modeling from "bpmn-js/lib/features/modeling/Modeling.js";
import type Modeler from "bpmn-js/lib/Modeler.js";
import type { Element } from "bpmn-js/lib/model/Types.js";

export interface Node {
  id: string;
  $type: string;
  $parent?: Node;
  $attrs: Record<string, string>;
  $instanceOf(type: string): boolean;
  get<Value = string>(name: string): Value | undefined;
}

export interface Field {
  label: string;
  value: string;
  /** Shown while it is empty. */
  example?: string;
  isCode?: boolean;
  /** Labels, by value. */
  choices?: Record<string, string>;
  set(value: string): void;
}

export class Subject {
  readonly element: Element;
  readonly node: Node;
  readonly modeler: Modeler;

  constructor(modeler: Modeler, element: Element) {
    this.modeler = modeler;
    this.element = element;
    this.node = element.businessObject;
  }

  get modeling(): Modeling {
    return this.modeler.get<Modeling>("modeling");
  }

  create(type: string, parent: Node, properties: object = {}): Node {
    const node = this.modeler
      .get<{ create(type: string, properties: object): Node }>("bpmnFactory")
      .create(type, properties);
    node.$parent = parent;
    return node;
  }

  update(node: Node, properties: object): void {
    this.modeling.updateModdleProperties(this.element, node, properties);
  }

  expression(parent: Node, body: string): Node | undefined {
    return body.trim() ? this.create("bpmn:FormalExpression", parent, { body }) : undefined;
  }

  attributeField(label: string, node: Node, name: string, example: string): Field {
    const set = (value: string) => this.update(node, { [name]: value || undefined });
    return { label, example, isCode: true, value: String(node.get(name) ?? ""), set };
  }

  expressionField(label: string, node: Node, name: string, example: string): Field {
    const set = (body: string) => this.update(node, { [name]: this.expression(node, body) });
    return { label, example, isCode: true, value: node.get<Node>(name)?.get("body") ?? "", set };
  }

  /** An attribute of a vendor's extension, which is made when first needed and dropped once empty. */
  extensionField(label: string, node: Node, type: string, name: string, example: string): Field {
    const extension = extensionOf(node, type);
    const set = (value: string) => {
      const holder = node.get<Node>("extensionElements") ?? this.create("bpmn:ExtensionElements", node);
      const others = (holder.get<Node[]>("values") ?? []).filter((it) => it !== extension);
      const attributes = Object.entries({ ...extension, [name]: value }).filter(
        ([key, it]) => it && !key.startsWith("$"),
      );
      const values =
        attributes.length > 0 ? [...others, this.create(type, holder, Object.fromEntries(attributes))] : others;
      this.update(node, {
        extensionElements: values.length > 0 ? this.create(holder.$type, node, { values }) : undefined,
      });
    };
    return { label, example, isCode: true, value: extension?.get(name) ?? "", set };
  }
}

export function extensionOf(node: Node, type: string): Node | undefined {
  return node
    .get<Node>("extensionElements")
    ?.get<Node[]>("values")
    ?.find(({ $type }) => $type === type);
}
