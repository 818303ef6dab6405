// A command that prints one page of a list.

import type { Page, PageOptions } from "../../engine/pages.js";
import { UsageError } from "../command.js";
import { readCount } from "../flags.js";
import { type Columns, table } from "../table.js";
import type { Call, Operation } from "./operation.js";

const DEFAULT_LIMIT = 100;
const SIFTED_AT_ONCE = 1000;

interface Listing<Item> extends Pick<Operation, "summary" | "operands" | "options"> {
  read(call: Call, paging: PageOptions): Promise<Page<Item>>;
  /** For a filter that the store has no index for. */
  fits?(item: Item, call: Call): boolean;
  columns: Columns<Item>;
  /** Said of a list that is of little use without its payloads. */
  withheld?: string;
}

export function listing<Item>({ read, fits, columns, withheld, options, ...rest }: Listing<Item>): Operation {
  return {
    ...rest,
    options: {
      ...options,
      limit: ["N|all", `The most to list, by default ${DEFAULT_LIMIT}`],
      after: ["NEXT", "Go on from where an earlier page ended"],
    },
    async run(call) {
      const { limit = String(DEFAULT_LIMIT), after } = call.given;
      const most = limit === "all" ? Infinity : readCount("--limit", limit);
      if (most === 0) throw new UsageError("--limit must be at least 1.");
      /** With at most `wanted` items that fit. One of just that size could take a trip for each that does not. */
      const nextPage = async (wanted: number, after: string | undefined) => {
        const page = await read(call, { limit: fits ? Math.max(wanted, SIFTED_AT_ONCE) : wanted, after });
        const last = page.flatMap((item, index) => (isWanted(item) ? [index] : []))[wanted - 1];
        return last === undefined || last === page.length - 1 ? page : read(call, { limit: last + 1, after });
      };
      const isWanted = (item: Item) => fits?.(item, call) ?? true;
      const found: Item[] = [];
      let next = after;
      do {
        const page = await nextPage(most - found.length, next);
        for (const item of page) if (isWanted(item)) found.push(item);
        next = page.next;
      } while (next !== undefined && found.length < most);
      const items = call.screen(found);
      const more = next === undefined ? [] : [`There may be more. Add --after='${next.replaceAll("'", "'\\''")}'`];
      const remarks = items.length === 0 && next === undefined ? ["There are none."] : more;
      if (withheld && items.length > 0 && !call.flags.payloads) remarks.unshift(withheld);
      return { data: { items, next }, lines: table(items, columns), remarks };
    },
  };
}
