// node worker.mjs FILE [TASK]: runs the order in FILE on the example host, and kills itself in TASK.

import { readFileSync, writeSync } from "node:fs";
import { load } from "tokenway";
import { Host } from "../../../examples/host/host.js";

const [file, fatalTask] = process.argv.slice(2);
const definition = load(readFileSync(new URL("../../../examples/order.bpmn", import.meta.url))).definition();

async function handler(id) {
  writeSync(1, `${id} `);
  if (id === fatalTask) process.kill(process.pid, "SIGKILL");
}

const host = new Host(definition, { file, handler, now: Date.now });
if (!host.instance.state) await host.start({ amount: 5, items: ["kettle"], inStock: true });
await host.receive("Delivered");
writeSync(1, host.instance.ending.outcome);
