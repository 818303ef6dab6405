// Reading the picture of a BPMN file, which the engine leaves alone.

export const MODEL = "http://www.omg.org/spec/BPMN/20100524/MODEL";
export const BPMNDI = "http://www.omg.org/spec/BPMN/20100524/DI";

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
