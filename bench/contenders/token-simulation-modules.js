export { default as simulatorModule } from "bpmn-js-token-simulation/lib/simulator";
export { default as EventBus } from "diagram-js/lib/core/EventBus";
