import NavigatedViewer from "bpmn-js/lib/NavigatedViewer.js";
import { tokensModule } from "tokenway/bpmn-js";
import { THEMED } from "./surface.js";

interface Parsed {
  elementsById?: Record<string, { id: string; name?: string; $instanceOf?(type: string): boolean }>;
}

/** The diagram that a run is shown on. Nothing is ever saved from it. */
export function createViewer(): NavigatedViewer {
  const viewer = new NavigatedViewer({ ...THEMED, additionalModules: [tokensModule] });
  // A file that was written by hand may have only ids, and would be a row of empty boxes.
  viewer.on<Parsed>("import.parse.complete", ({ elementsById = {} }) => {
    const activities = Object.values(elementsById).filter((it) => it.$instanceOf?.("bpmn:Activity"));
    if (activities.every(({ name }) => !name)) for (const activity of activities) activity.name = activity.id;
  });
  return viewer;
}
