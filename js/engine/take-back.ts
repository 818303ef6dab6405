import type { TokenwayError } from "../errors.js";
import { readPage } from "./pages.js";
import type { Asker } from "./turns.js";
import type { EngineIncident } from "./types.js";

const AT_ONCE = 100;

/** Reads the instances that are set aside, which takes back any that a repair or a newer release has made readable. */
export async function takeBack(asker: Asker): Promise<void> {
  for (let after: string | undefined; ; ) {
    const page = await readPage<EngineIncident>(asker, { limit: AT_ONCE, after }, (it) => ({
      incidents: [undefined, it],
    }));
    // They are listed before all other incidents.
    const aside = page.filter(({ code }) => code === "instance-damaged");
    await Promise.all(aside.map((it) => asker.ask({ query: { status: it.instanceId } }).catch(unlessStillUnreadable)));
    if (aside.length < AT_ONCE) return;
    after = page.next;
  }
}

function unlessStillUnreadable(error: TokenwayError): void {
  if (error.code !== "invalid-state") throw error;
}
