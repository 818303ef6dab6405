import Viewer from "bpmn-js/lib/NavigatedViewer.js";
import { load, Simulation } from "tokenway";
import { tokensModule } from "tokenway/bpmn-js";
import xml from "./model.bpmn?raw";

const viewer = new Viewer({ container: document.body, additionalModules: [tokensModule] });
await viewer.importXML(xml);
const tokens = viewer.get("tokens");

const simulation = new Simulation(load(xml));
const run = simulation.start("publishing", { sensitive: true });
tokens.follow(simulation, { duration: 20 });
run.complete("edit");
tokens.follow(simulation, { duration: 20 });

Object.assign(globalThis, { viewer, tokens, simulation, run });
