// Reading the picture of a BPMN file, which the engine leaves alone.

export const MODEL = "http://www.omg.org/spec/BPMN/20100524/MODEL";
export const BPMNDI = "http://www.omg.org/spec/BPMN/20100524/DI";
export const DI = "http://www.omg.org/spec/DD/20100524/DI";

export const parse = (xml: string) => new DOMParser().parseFromString(xml, "application/xml");

export const allOf = (parent: Element | Document, namespace: string, name = "*") => [
  ...parent.getElementsByTagNameNS(namespace, name),
];

/** A reference may have a namespace prefix. */
export const referenceOf = (element: Element, attribute: string) =>
  (element.getAttribute(attribute) ?? "").trim().replace(/^[^:]*:/, "");

export const isSubProcess = ({ localName }: Element) =>
  ["subProcess", "transaction", "adHocSubProcess"].includes(localName);

export const isFlowNode = (element: Element) =>
  isSubProcess(element) || /^task$|(Task|Event|Gateway|Activity)$/.test(element.localName);

export function make(
  owner: Document,
  namespace: string,
  name: string,
  attributes: object,
  children: Element[] = [],
): Element {
  const element = owner.createElementNS(namespace, name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
  element.append(...children);
  return element;
}

/** BPMN lets a reference have a namespace prefix, but bpmn-js then does not find what it refers to. */
export function withPlainReferences(xml: string): string {
  const reference = /((?:bpmnElement|Refs?|default|incoming|outgoing)(?:="|>))[\w.-]+:([^"<\s]+)/g;
  const ids = new Set(Array.from(xml.matchAll(/\sid="([^"]*)"/g), ([, id]) => id));
  return xml.replace(reference, (whole, start: string, id: string) =>
    ids.has(id) && !ids.has(whole.slice(start.length)) ? start + id : whole,
  );
}
