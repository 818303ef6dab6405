import type { RunSnapshot } from "../../session/snapshot.js";
import type { Workbench } from "../../workbench.js";
import { Button } from "../parts/button.js";
import { Dot, usePage } from "../parts/lists.js";
import { Tabs } from "../parts/tabs.js";
import { Now } from "./now.js";
import { Port } from "./port.js";
import { Trace } from "./trace.js";
import { Variables } from "./variables.js";

export function RunPanel({ bench }: { bench: Workbench }) {
  const { runs } = bench.snapshot.value;
  const running = runs.filter(({ status }) => status === "running");
  const lastMoved = bench.session.value.entry.value?.events.at(-1)?.runId;
  const run =
    runs.find(({ id }) => id === bench.navigation.runId.value) ??
    running.find(({ id }) => id === lastMoved) ??
    running.at(-1) ??
    runs.at(-1);
  const instances = runs.length > 1 && <Instances bench={bench} chosen={run} />;
  const tabs = [
    { name: "Now", content: [instances, <Now key="now" bench={bench} run={run} />] },
    { name: "Variables", content: [instances, <Variables key="variables" bench={bench} run={run} />] },
    { name: "Trace", content: <Trace bench={bench} /> },
    { name: "Port", content: <Port bench={bench} /> },
  ];
  return <Tabs label="Inspect" tabs={tabs} />;
}

function Instances({ bench, chosen }: { bench: Workbench; chosen: RunSnapshot | undefined }) {
  const { shown, more } = usePage(bench.snapshot.value.runs, 12);
  return (
    <fieldset class="instances" aria-label="Instances">
      {shown.map(({ id, color, status }) => (
        <Button
          key={id}
          class={`chip ${status}`}
          isPressed={id === chosen?.id}
          onClick={() => (bench.navigation.runId.value = id)}
        >
          <Dot color={color} />
          {id}
        </Button>
      ))}
      {more}
    </fieldset>
  );
}
