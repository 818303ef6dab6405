// One condition, from its text and a plain object to a boolean.

import * as feelin from "feelin";
import { evaluate } from "tokenway";
import { microsecondsPerUnit } from "../rounds.mjs";

const CONDITION = 'amount > 100 and customer.tier = "gold"';

const samples = Array.from({ length: 100 }, (_, index) => {
  const variables = { amount: index * 3, customer: { tier: index % 2 === 0 ? "gold" : "silver" } };
  return { variables, expected: variables.amount > 100 && variables.customer.tier === "gold" };
});

const rightAnswers = (decide) => samples.filter(({ variables, expected }) => decide(variables) === expected).length;

export async function* measure() {
  const marked = `= ${CONDITION}`;
  const times = await microsecondsPerUnit(samples.length, {
    tokenway: () => rightAnswers((variables) => evaluate(marked, variables)),
    feelin: () => rightAnswers((variables) => feelin.evaluate(CONDITION, variables).value),
  });
  yield {
    work: "A FEEL condition",
    unit: "µs",
    ours: times.tokenway,
    peer: "feelin",
    theirs: times.feelin,
    target: { ratio: 100 },
  };
}
