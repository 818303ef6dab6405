import type { Paging, Query } from "../../pkg/types.js";
import { checkBound, optionalText } from "../arguments.js";
import { errorOf } from "../errors.js";
import type { Outgoing } from "../json.js";
import type { Asker } from "./turns.js";

/** The most that one turn reads, so that a long list holds nothing else up. */
const ITEMS_AT_ONCE = 1000;

export interface PageOptions {
  /** The most items to give. Without it, the list is whole. */
  limit?: number | undefined;
  /** The `next` of the page before. */
  after?: string | undefined;
}

/** Items, oldest first. `next` is there if the limit has cut the list short, and it may go on. */
export type Page<T> = T[] & { readonly next?: string };

export type PageQuery = (paging: Outgoing<Paging>) => Outgoing<Query>;

/** `hidden` is a field of the stored form that callers have no use for. */
export async function readPage<T extends object>(
  asker: Asker,
  { limit = Infinity, after }: PageOptions,
  query: PageQuery,
  hidden?: string,
): Promise<Page<T>> {
  const most = checkBound(limit, "The limit");
  const items: T[] = [];
  const cursor = optionalText(after, "The option after");
  let next = cursor === undefined ? undefined : /^c\.([ -}]{1,1000})$/.exec(cursor)?.[1];
  if (cursor !== undefined && next === undefined) {
    throw errorOf({ code: "invalid-argument", message: "The option after must be the next of an earlier page." });
  }
  while (items.length < most) {
    const paging = { after: next, limit: Math.min(most - items.length, ITEMS_AT_ONCE) };
    const page = await asker.ask<{ items: T[]; next: string | null }>({ query: query(paging) });
    if (hidden) for (const item of page.items) Reflect.deleteProperty(item, hidden);
    items.push(...page.items);
    if (page.next === null) return items;
    next = page.next;
  }
  // The mark tells a cursor from an id that is passed in its place.
  return Object.defineProperty(items, "next", { value: next && `c.${next}` });
}
