import "./load-web.js";

export * from "../port.js";
