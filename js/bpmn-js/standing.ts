// How an element looks while no token moves.

import { cutShort, placed, progress, queue, radiusOf, sign, token } from "./figures.js";
import type { Fate, Mark } from "./marking.js";
import type { DiagramElement } from "./services.js";

/** Past this, further instances at one element are counted together. */
const MOST_TOKENS = 4;

export type ColoredMark = Readonly<Mark> & { color: string };

const countOf = (mark: Mark) => mark.queued + Math.max(mark.tokens, mark.iterating);

/** What is live wins over what is past, and a later instance over an earlier. */
export function stateOf(marks: ColoredMark[]): { state: Fate | "active" | "incident"; color: string } | undefined {
  const live = marks.findLast((mark) => mark.incidents > 0) ?? marks.findLast((mark) => countOf(mark) > 0);
  if (live) return { state: live.incidents > 0 ? "incident" : "active", color: live.color };
  const past = marks.findLast((mark) => mark.fate);
  return past?.fate && { state: past.fate, color: past.color };
}

/** Tokens line up from the top left corner, and a sign stands at the top right. */
export function figuresAt(element: DiagramElement, marks: ColoredMark[]): SVGElement[] {
  const inset = element.type.endsWith("Gateway") ? 7 : 2;
  const place = (figure: SVGElement, x: number, y = inset) =>
    placed(figure, { x: element.x + x, y: element.y + y }, element.id);

  const live = marks.filter((mark) => countOf(mark) > 0);
  const others = live.length > MOST_TOKENS ? live.splice(MOST_TOKENS - 1) : [];
  const figures = live.map((mark, index) =>
    place((mark.queued > 0 ? queue : token)(countOf(mark), mark.color), inset, inset + index * 16),
  );
  const count = others.reduce((sum, mark) => sum + countOf(mark), 0);
  if (count > 0) figures.push(place(token(count, "GrayText"), inset, inset + live.length * 16 + radiusOf(count) - 9));

  const looping = marks.findLast((mark) => mark.tokens > 0 && mark.iterating + mark.iterated > 0);
  if (looping) figures.push(place(progress(looping.iterated, looping.color), element.width - 22, element.height));

  // It stays once the activity has completed, which would otherwise look as if every iteration had.
  const cancelled = marks.reduce((sum, mark) => sum + mark.cutShort, 0);
  if (cancelled > 0) figures.push(place(cutShort(cancelled), element.width / 2, -4));

  const state = stateOf(marks)?.state;
  if (state && state !== "active" && state !== "passed") figures.push(place(sign(state), element.width - inset));
  return figures;
}
