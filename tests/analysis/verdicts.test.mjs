// Small models, each with the verdict and the problems that it must get, with and without reduction.

import assert from "node:assert/strict";
import { test } from "node:test";
import * as b from "../support/bpmn.mjs";
import { and, boundary, bpmn, end, or, otherwise, path, start, subProcess, task, when, xor } from "../support/bpmn.mjs";
import { block, body, open } from "./shapes.mjs";
import { checked } from "./support.mjs";

const pools = (flows, ...processes) => {
  const drawn = flows.map(([sourceRef, targetRef]) =>
    b.element("messageFlow", `${sourceRef}_to`, { sourceRef, targetRef }),
  );
  return b.definitions(b.element("collaboration", "pools", drawn), ...processes);
};
const receive = (id) => b.catchEvent(id, b.message(id));
const thirdReminder = (cycle) =>
  bpmn(
    path(start(), task("a"), end("stop", b.terminate())),
    path(boundary("every", "a", cycle, b.nonInterrupting), task("third", { startQuantity: 3 })),
  );
const fourthOffer = (repetition) =>
  bpmn(
    path(start(), subProcess("each", repetition, b.throwEvent("offer", b.escalation())), end("stop", b.terminate())),
    path(boundary("offered", "each", b.escalation(), b.nonInterrupting), task("fourth", { startQuantity: 4 })),
  );
/** Each time that it is triggered, it may throw the signal "go". */
const approvals = (trigger) =>
  b.eventSubProcess(
    "review",
    path(start("asked", trigger, b.nonInterrupting), xor("ok"), open, end("yes", b.signal("go"))),
    path("ok", otherwise, end("no")),
  );

const CASES = {
  "blocks whose joins match their splits are sound": [
    [bpmn(block(and, and)), "sound"],
    [bpmn(block(xor, xor, open, otherwise)), "sound"],
    [bpmn(block(or, or, open, otherwise)), "sound"],
    [bpmn(block(and, or)), "sound"],
  ],
  "a choice into a parallel join is a deadlock": [
    [bpmn(block(xor, and, open, otherwise)), "unsound", "deadlock join", "dead-element join after end"],
    [bpmn(block(or, and, open, open)), "unsound", "deadlock join", "no-default split"],
  ],
  "two tokens on one flow are a warning, at the first flow where they meet": [
    [bpmn(block(and, xor)), "sound", "two-tokens join join_after"],
    [
      bpmn(path(start(), and("split"), xor("merge"), end()), path("split", task("a"), "merge")),
      "sound",
      "two-tokens merge merge_end",
    ],
    [bpmn(path(start(), and("split"), task("a"), end()), path("split", task("b"), "end")), "sound"],
  ],
  "an inclusive join may fire early because of a way that is never taken": [
    [path("all", and("split"), task("a"), "merge"), path("split", "b")],
    [path("all", xor("x"), open, and("split"), task("a"), "merge"), path("x", otherwise, "merge"), path("split", "b")],
    [path(task("a"), "merge"), path("all", "b")],
  ].map((branches) => [
    bpmn(
      branches,
      path(start(), and("all"), and("both"), end()),
      path(task("b"), xor("never"), when("= false"), xor("merge"), or("join"), "both"),
      path("never", otherwise, "join"),
    ),
    "unsound",
    "deadlock both",
    "two-tokens join join_both",
  ]),
  "an inclusive join does not wait for an activity whose listener has already got there": [
    [
      bpmn(
        path(start(), and("all"), and("split"), task("a"), or("join"), and("both"), end()),
        path("split", task("b"), "join"),
        path(boundary("late", "b", b.timer("PT1H"), b.nonInterrupting), "join"),
        path("all", "both"),
      ),
      "unsound",
      "deadlock both",
      "two-tokens join join_both",
    ],
  ],
  "a token that follows only after the first has moved on is no meeting": [
    [
      bpmn(
        path(start(), and("split"), task("a"), and("join"), task("again"), "a"),
        path("split", task("b"), "join"),
        path(boundary("never", "b", b.escalation(), b.nonInterrupting), "again"),
      ),
      "unsound",
      "deadlock join",
      "dead-element never",
    ],
  ],
  "a split with no default is a warning, and is assumed to take a flow": [
    [bpmn(block(xor, xor, open, open)), "sound", "no-default split"],
    [bpmn(path(start(), task("a"), open, end())), "sound", "no-default a"],
    [bpmn(block(xor, xor)), "sound"],
  ],
  "a condition that is a constant is not left open": [
    [bpmn(block(xor, xor, when("= false"), otherwise)), "unsound", "dead-element a"],
    [
      bpmn(path(start(), xor("split"), when("= false"), end())),
      "unsound",
      "deadlock split",
      "dead-element end",
      "no-default split",
    ],
    [
      bpmn(path(start(), task("a", b.loop({ condition: "= true" })), end())),
      "unsound",
      "endless-loop a",
      "dead-element end",
    ],
  ],
  "a flow with no condition hides those after it, as it does in an engine": [
    [bpmn(path(start(), xor("split"), task("a")), path("split", open, task("b"))), "unsound", "dead-element b"],
  ],
  "a loop needs a way out": [
    [bpmn(path(start(), task("a"), xor("ok"), open, end()), path("ok", otherwise, "a")), "sound"],
    [
      bpmn(path(start(), xor("ok"), open, end()), path("ok", otherwise, task("a"), task("b"), "a")),
      "unsound",
      "endless-loop a b",
    ],
    [
      bpmn(
        path(start(), subProcess("poll", path(start("s"), task("a"), task("b"), "a"))),
        path(boundary("late", "poll", b.timer("PT1H")), end()),
      ),
      "sound",
    ],
  ],
  "a loop in one branch hides nothing in another": [
    [
      bpmn(
        path(start(), and("split"), task("x"), task("y"), end("stop", b.terminate())),
        path("split", task("a"), task("b"), "a"),
      ),
      "sound",
    ],
  ],
  "a loop that leaves a token behind is a pile-up": [
    [
      bpmn(
        path(start(), task("a"), and("split"), xor("more"), open, "a"),
        path("more", otherwise, end()),
        path("split", task("b"), end("e")),
      ),
      "unsound",
      "pile-up b",
      "two-tokens split split_b",
    ],
    [
      bpmn(path(start(), or("merge"), task("a"), and("split"), task("again"), "merge"), path("split", task("b"))),
      "unsound",
      "pile-up b",
      "two-tokens split split_b",
    ],
  ],
  "a listener that does not interrupt is no pile-up, even in a loop": [
    [
      bpmn(
        path(start(), task("a"), end()),
        path(boundary("every", "a", b.cycle("R/PT1H"), b.nonInterrupting), task("remind"), end("e")),
      ),
      "sound",
    ],
    [
      bpmn(
        path(start(), task("a"), xor("ok"), open, end()),
        path("ok", otherwise, "a"),
        path(boundary("every", "a", b.cycle("R/PT1H"), b.nonInterrupting), task("remind"), task("log"), end("e")),
      ),
      "sound",
    ],
    [
      bpmn(
        path(start(), b.throwEvent("warn", b.escalation()), task("a"), xor("ok"), open, end()),
        path("ok", otherwise, "warn"),
        b.eventSubProcess("heed", path(start("warned", b.escalation(), b.nonInterrupting), task("note"))),
      ),
      "sound",
    ],
  ],
  "tokens that wait at a join keep no listener from firing": [
    [
      bpmn(
        path(start(), and("split"), task("a"), and("join")),
        path("split", task("twice", { completionQuantity: 2 }), "join"),
        path(boundary("ask", "a", b.message("m"), b.nonInterrupting), xor("on"), "twice"),
        path("join", end("end", b.terminate())),
      ),
      "sound",
      "two-tokens twice twice_join",
    ],
    [
      bpmn(
        path(start(), and("split"), task("a"), or("join")),
        path("split", xor("one"), "join"),
        path("split", xor("two"), "join"),
        path(boundary("ask", "a", b.message("m"), b.nonInterrupting), "join"),
      ),
      "sound",
    ],
  ],
  "an element that only more repetitions would reach is not called dead": [
    [thirdReminder(b.cycle("R3/PT1H")), "undecided"],
    [thirdReminder(b.cycle("R/PT1H")), "undecided"],
    [thirdReminder(b.cycle("R2/PT1H")), "unsound", "dead-element third"],
    [fourthOffer(b.multiInstance({ collection: "= items" })), "undecided"],
    [fourthOffer(b.loop({ condition: "= x", maximum: 9 })), "undecided"],
    [fourthOffer(b.multiInstance({ cardinality: 3 })), "unsound", "dead-element fourth"],
    [fourthOffer(b.multiInstance({ cardinality: 4 })), "sound"],
  ],
  "a dead element that no repetition would reach is dead beside a listener too": [
    [
      bpmn(
        block(xor, xor, when("= false"), otherwise),
        path(boundary("every", "b", b.cycle("R/PT1H"), b.nonInterrupting), task("remind"), end("e")),
      ),
      "unsound",
      "dead-element a",
    ],
  ],
  "a run is not stuck while a listener that may fire again could free it": [
    [bpmn(path(start(), b.catchEvent("wait", b.signal("go")), end()), approvals(b.message("m"))), "sound"],
    [
      bpmn(
        path(start(), b.race("poll"), b.catchEvent("wait", b.signal("go")), end()),
        path("poll", b.catchEvent("tick", b.timer("PT1H")), "poll"),
        approvals(b.message("m")),
      ),
      "sound",
    ],
    [
      bpmn(path(start(), b.catchEvent("wait", b.signal("go")), end()), approvals(b.cycle("R4/PT1H"))),
      "unsound",
      "deadlock wait",
    ],
    [
      bpmn(block(or, and, open, otherwise), approvals(b.cycle("R1000000/PT1H"))),
      "unsound",
      "deadlock join",
      "dead-element join after end",
    ],
  ],
  "a cycle fires to its count where only that frees a run": [
    ["R52/P1W", 52, "sound"],
    ["R51/P1W", 52, "unsound", "deadlock wait", "deadlock all"],
    ["R100/P1D", 100, "sound"],
    ["R100/P1D", 101, "unsound", "deadlock wait", "deadlock all"],
    ["R365/P1D", 365, "undecided"],
    ["R365/P1D", 366, "undecided"],
  ].map(([cycle, startQuantity, ...expected]) => [
    bpmn(
      path(start(), subProcess("plan", b.catchEvent("wait", b.signal("go"))), end()),
      path(
        boundary("due", "plan", b.cycle(cycle), b.nonInterrupting),
        task("all", { startQuantity }),
        end("paid", b.signal("go")),
      ),
    ),
    ...expected,
  ]),
  "a constant count is kept where another pool counts along": [
    [4, "sound"],
    [5, "unsound", "deadlock take", "dead-element taken"],
  ].map(([passes, ...expected]) => [
    pools(
      [["give", "take"]],
      b.process("giver", task("give", b.multiInstance({ cardinality: 4 }))),
      b.process("taker", path(b.element("receiveTask", "take", b.loop({ maximum: passes })), end("taken"))),
    ),
    ...expected,
  ]),
  "a complex gateway that has said no is not asked again when a token turns away": [
    [
      bpmn(
        block(and, (id) => b.element("complexGateway", id, b.child("activationCondition", {}, "= x"))),
        path(boundary("late", "b", b.timer("P1D")), end("e")),
      ),
      "unsound",
      "deadlock join",
    ],
  ],
  "a boundary event that turns a token away from a join is a deadlock": [
    [bpmn(block(and, and), path(boundary("late", "a", b.timer("P1D")), end("e"))), "unsound", "deadlock join"],
    [bpmn(block(and, and), path(boundary("failed", "a", b.error("E")), end("e"))), "unsound", "deadlock join"],
    [bpmn(block(and, and), path(boundary("failed", "a", b.error("E")), end("e", b.terminate()))), "sound"],
    [bpmn(block(and, or), path(boundary("late", "a", b.timer("P1D")), end("e"))), "sound"],
  ],
  "a stuck join that only an interruption gets past is a warning": [
    [
      bpmn(
        block(and, and),
        path(boundary("late", "a", b.timer("P1D")), end("e")),
        b.eventSubProcess("handler", start("off", b.message("cancel"))),
      ),
      "sound",
      "stuck-wait join",
    ],
  ],
  "a catch that only an event subprocess gets past is a warning, and one with a timeout is not": [
    [b.eventSubProcess("handler", start("off", b.message("cancel"))), "sound", "stuck-wait wait"],
    [boundary("late", "wait", b.timer("P1D")), "sound"],
  ].map(([rescue, ...expected]) => [
    pools(
      [["reply", "wait"]],
      b.process("buyer", b.element("receiveTask", "wait"), rescue),
      b.process("shop", path(start(), xor("ok"), open, task("reply")), path("ok", otherwise, end())),
    ),
    ...expected,
  ]),
  "a loop that only an event subprocess can end is a warning": [
    [
      bpmn(path(start(), task("a"), task("b"), "a"), b.eventSubProcess("handler", start("off", b.error()))),
      "sound",
      "stuck-loop a b",
    ],
    [
      bpmn(
        path(start(), task("a"), xor("ok"), open, "a"),
        path("ok", otherwise, end()),
        b.eventSubProcess("handler", start("off", b.error())),
      ),
      "sound",
    ],
  ],
  "a task may throw every error that something around it catches": [
    [
      b.definitions(
        b.process(
          "main",
          path(start(), b.call("call", "inner"), end()),
          path(boundary("failed", "call", b.error("E")), task("mend")),
        ),
        b.process("inner", body("inner", task("a"))),
      ),
      "sound",
    ],
  ],
  "an event subprocess is explored": [
    [
      bpmn(
        path(start(), task("wait"), end()),
        b.eventSubProcess(
          "handler",
          path(start("told", b.message("m")), xor("split"), open, and("join")),
          path("split", otherwise, task("b"), "join"),
        ),
      ),
      "unsound",
      "deadlock join",
      "dead-element join",
    ],
  ],
  "a compensation handler is alive only if something calls it": [
    [
      bpmn(path(start(), task("a"), b.throwEvent("undo", b.compensation()), end()), b.undoneBy("a", task("refund"))),
      "sound",
    ],
    [bpmn(path(start(), task("a"), end()), b.undoneBy("a", task("refund"))), "unsound", "dead-element refund"],
    [
      bpmn(
        path(start(), task("a"), xor("ok"), open, end("undo", b.compensation())),
        path("ok", otherwise, "a"),
        b.undoneBy("a", task("refund")),
      ),
      "sound",
    ],
  ],
  "a signal that may be thrown before its catch is armed is a deadlock": [
    [
      bpmn(
        path(start(), and("split"), task("a"), end("go", b.signal("go"))),
        path("split", task("b"), b.catchEvent("wait", b.signal("go"))),
      ),
      "unsound",
      "deadlock wait",
    ],
    [
      bpmn(
        path(start(), and("split"), task("a"), end("go", b.signal("go"))),
        path("split", b.catchEvent("wait", b.signal("go"))),
      ),
      "sound",
    ],
  ],
  "pools run together, and a message flow is all that serves its catch": [
    [
      pools(
        [
          ["ask", "asked"],
          ["answer", "answered"],
        ],
        b.process("buyer", body("b", task("ask"), receive("answered"))),
        b.process("shop", path(start("asked"), task("answer"))),
      ),
      "sound",
    ],
    [
      pools(
        [
          ["pay", "paid"],
          ["ship", "shipped"],
        ],
        b.process("buyer", body("b", receive("shipped"), task("pay"))),
        b.process("shop", body("s", receive("paid"), task("ship"))),
      ),
      "unsound",
      "deadlock shipped paid",
      "dead-element pay bEnd",
      "dead-element ship sEnd",
    ],
    [
      pools(
        [["ask", "asked"]],
        b.process("buyer", path(start(), task("ask"), xor("more"), open, "ask"), path("more", otherwise, end())),
        b.process("shop", path(start("asked"), task("note"))),
      ),
      "sound",
    ],
  ],
  "every start event is tried": [
    [
      bpmn(path(start(), and("join"), end()), path(start("told", b.message("m")), "join")),
      "unsound",
      "deadlock join",
      "dead-element join end",
    ],
  ],
  "a multi-instance activity is tried with none, one and two members": [
    [
      bpmn(
        path(
          start(),
          subProcess("each", b.multiInstance({ collection: "= items", until: "= x" }), body("each", task("a"))),
          end(),
        ),
      ),
      "sound",
    ],
    [bpmn(path(start(), task("a", b.multiInstance({ cardinality: 1_000_000 })), end())), "sound"],
    [bpmn(path(start(), task("a", b.loop({ condition: "= x", maximum: 1_000_000 })), end())), "sound"],
  ],
  "an empty subprocess stands for details elsewhere in a drawing, and ends at once in an engine": [false, true].map(
    (isExecutable) => [
      b.definitions(
        b.element(
          "process",
          "main",
          { isExecutable },
          path(start(), subProcess("box")),
          boundary("late", "box", b.timer("P1D")),
          boundary("told", "box", b.escalation()),
        ),
      ),
      ...(isExecutable ? ["unsound", "dead-element late", "dead-element told"] : ["sound"]),
    ],
  ),
  "a process may call itself, if it may also not": [
    [bpmn(path(start(), xor("more"), open, b.call("again", "main"), end()), path("more", otherwise, "end")), "sound"],
  ],
  "an ad-hoc subprocess has its activities tried": [
    [
      bpmn(path(start(), b.element("adHocSubProcess", "any", { ordering: "Sequential" }, task("a"), task("b")), end())),
      "sound",
    ],
    [
      bpmn(
        path(
          start(),
          b.element("adHocSubProcess", "any", task("a"), task("b"), b.child("completionCondition", {}, "= x")),
          end(),
        ),
      ),
      "sound",
    ],
  ],
  "a cancelled transaction with nowhere to go is held by an incident": [
    [
      bpmn(
        path(
          start(),
          b.transaction(
            "deal",
            path(start("s"), xor("ok"), open, end("e")),
            path("ok", otherwise, end("no", b.cancel())),
          ),
          end(),
        ),
      ),
      "unsound",
      "deadlock deal",
    ],
  ],
};

for (const [name, cases] of Object.entries(CASES)) {
  test(name, () => {
    for (const [xml, ...expected] of cases) assert.deepEqual(checked(xml), expected, xml);
  });
}
