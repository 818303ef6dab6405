import "bpmn-js/dist/assets/diagram-js.css";
import "bpmn-js/dist/assets/bpmn-js.css";
import "bpmn-js/dist/assets/bpmn-font/css/bpmn-codes.css";
import "./styles/index.css";

import { render } from "preact";
import { firstProject, openLink, openServedFiles } from "./opening.js";
import { App } from "./ui/app.js";
import { Workbench } from "./workbench.js";

const bench = new Workbench(firstProject());
await openServedFiles(bench);
await openLink(bench);
addEventListener("hashchange", () => openLink(bench));
render(<App bench={bench} />, document.body);
