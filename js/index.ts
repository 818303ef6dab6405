export type { Definition, ErrorCode, Finding, Json, ProcessInfo, Severity } from "../pkg/types.js";
export { CapabilityError, ExecutionError, TokenwayError } from "./errors.js";
export { type EvaluateOptions, evaluate, type Time } from "./evaluate.js";
export { load, type Model, type Source } from "./model.js";
