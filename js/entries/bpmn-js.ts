export * from "../bpmn-js/index.js";
