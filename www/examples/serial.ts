// Two orders with one id would compete for one payment, so each instance of the first example gets its own.

import type { Project, Variables } from "../project/project.js";
import type { RunSnapshot } from "../session/snapshot.js";
import { FIRST_EXAMPLE } from "./index.js";

export function withFreshOrderId({ id }: Project, inputs: Variables, runs: RunSnapshot[]): Variables {
  const taken = new Set(runs.map(({ scopes }) => scopes[0]?.variables.orderId));
  if (id !== FIRST_EXAMPLE.id || !taken.has(inputs.orderId)) return inputs;
  let number = 1001;
  while (taken.has(`A${number}`)) number++;
  return { ...inputs, orderId: `A${number}` };
}
