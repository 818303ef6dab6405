import type { Finding } from "tokenway";
import type { Place } from "../../diagram/atlas.js";
import type { Surface } from "../../diagram/surface.js";
import type { Workbench } from "../../workbench.js";
import { Button } from "../parts/button.js";
import { Pin } from "./pin.js";

/** The findings of the file in view, by element. */
export function findingsInView(bench: Workbench): Map<string, Finding[]> {
  const file = bench.navigation.sheet.value?.file;
  const byElement = new Map<string, Finding[]>();
  for (const finding of bench.model.value.findings) {
    const { elementId, source = 0 } = finding;
    if (elementId && source === file) byElement.set(elementId, [...(byElement.get(elementId) ?? []), finding]);
  }
  return byElement;
}

export function FindingPins({
  bench,
  surface,
  onPick,
}: {
  bench: Workbench;
  surface: Surface;
  onPick(place: Place): void;
}) {
  const entries = bench.navigation.sheet.value?.entries;
  return [...findingsInView(bench)].map(([elementId, findings]) => {
    const worst =
      findings.find(({ severity }) => severity === "error") ?? findings.find(({ severity }) => severity === "warning");
    const processId = entries?.get(elementId)?.processId;
    if (!worst || processId === undefined) return null;
    return (
      <Pin key={elementId} surface={surface} elementId={elementId} spot="bottomLeft">
        <Button
          class={`badge ${worst.severity}`}
          icon="warning"
          label={worst.message}
          onClick={() => onPick({ processId, elementId })}
        />
      </Pin>
    );
  });
}
