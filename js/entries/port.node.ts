import "./load-node.js";

export * from "../port.js";
