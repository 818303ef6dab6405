import { load } from "tokenway";
import * as port from "tokenway/port";
import { runProcess } from "./run-process.mjs";

console.log(runProcess({ load, ...port }));
