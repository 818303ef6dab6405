import { createRequire } from "node:module";

let instances = 0;
WebAssembly.Instance = class extends WebAssembly.Instance {
  constructor(...args) {
    super(...args);
    instances++;
  }
};

for (const entry of ["tokenway", "tokenway/port", "tokenway/manual"]) {
  await import(entry);
  createRequire(import.meta.url)(entry);
}
console.log(instances);
