// Laying out a large model takes seconds, so it is done off the page's thread.

import { layoutProcess } from "bpmn-auto-layout";

export type LayoutAnswer = { xml: string } | { message: string; elementId?: string | undefined };

addEventListener("message", async ({ data }: MessageEvent<string>) => {
  const answer: LayoutAnswer = await layoutProcess(data).then(
    ({ xml }) => ({ xml }),
    ({ message, elementId }: Error & { elementId?: string }) => ({ message, elementId }),
  );
  postMessage(answer);
});
