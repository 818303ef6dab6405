// A case is a model of workloads.mjs with what it takes to run it: its `variables`, the `message` that it waits for,
// and the number of `tasks` that one instance completes. `xml` takes a function that rewrites conditions.

import * as workloads from "./workloads.mjs";

export const chain = (size) => sized(workloads.chain, size);
export const fan = (size) => sized(workloads.fan, size);
export const nested = (size) => sized(workloads.nested, size);
export const multiInstance = (size) => sized(workloads.multiInstance, size);
export const loop = (size) => ({ ...sized(workloads.loop, size), variables: { rounds: 0 } });

export const inclusive = (size) => ({
  ...sized(workloads.inclusive, size),
  variables: { takeEven: true, takeOdd: false },
  tasks: Math.ceil(size / 2),
});

export const order = () => ({
  name: "order",
  shape: "order",
  xml: workloads.order,
  variables: { valid: true },
  message: "Delivered",
  tasks: 6,
});

function sized(workload, size) {
  return {
    name: `${workload.name}(${size.toLocaleString("en")})`,
    shape: workload.name,
    size,
    xml: (expression) => workload(size, expression),
    variables: {},
    tasks: size,
  };
}
