import xml from "./order.bpmn?raw";
import { runToEnd } from "./run-to-end.js";

const { path, continuation } = runToEnd(xml, "order");

const items = path.map((elementId) => Object.assign(document.createElement("li"), { textContent: elementId }));
document.querySelector("#path")?.append(...items);
document
  .querySelector("#outcome")
  ?.append(continuation.type === "complete" ? "The process completed." : `It stopped: ${JSON.stringify(continuation)}`);
