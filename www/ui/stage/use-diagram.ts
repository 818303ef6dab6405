import { useLayoutEffect, useRef } from "preact/hooks";
import type { Surface } from "../../diagram/surface.js";
import { attempt, warn } from "../../notices.js";
import type { Workbench } from "../../workbench.js";

/** Keeps a surface in the element that the result refers to, and the current sheet on that surface. */
export function useDiagram(bench: Workbench, surface: Surface) {
  const holder = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    surface.viewer.attachTo(holder.current as HTMLElement);
    const picture = surface.canvas.getContainer().querySelector(":scope > svg");
    picture?.setAttribute("role", "group");
    picture?.setAttribute("aria-label", "Process diagram");
    return () => surface.viewer.detach();
  }, [surface]);

  const sheet = bench.navigation.sheet.value;
  const file = sheet && bench.files.value[sheet.file];
  useLayoutEffect(() => {
    if (!sheet || !file) return;
    attempt(`${file.name} could not be drawn`, async () => {
      const warnings = await surface.show(file.xml, sheet);
      if (warnings.length === 0) return;
      const detail = warnings.slice(0, 3).join("\n");
      const isIncomplete = [...sheet.entries.keys()].some((id) => !surface.has(id));
      if (bench.mode.peek() === "edit") warn("An edited copy may lose what the editor cannot read", detail);
      else if (isIncomplete) warn(`Some elements of ${file.name} could not be drawn`, detail);
    });
  }, [surface, sheet, file]);

  // The modeler enters and leaves subprocesses by its own arrows and breadcrumbs, and to show what an undo changes.
  const [rootId, { sheets }] = [surface.rootId.value, bench.atlas.value];
  useLayoutEffect(() => {
    if (!sheet || sheet.rootId === rootId || !surface.isShowing(file?.xml, sheet)) return;
    const entered = sheets.find((it) => it.file === sheet.file && it.rootId === rootId);
    if (entered) bench.navigation.enter(entered);
  }, [rootId, sheets]);
  return holder;
}
