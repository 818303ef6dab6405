import { newProject, type Project } from "../project/project.js";

const FILES = import.meta.glob<string>("./*.bpmn", { query: "?raw", import: "default", eager: true });

function example(name: string, title: string, hint: string, more: Partial<Project> = {}): Project {
  const files = [{ name: `${name}.bpmn`, xml: FILES[`./${name}.bpmn`] as string }];
  return newProject({ id: `example:${name}`, title, hint, files, ...more });
}

export const FIRST_EXAMPLE = example(
  "order",
  "Order with a timeout",
  "Send the payment. Then rewind the timeline, and let three days pass instead.",
  { inputs: { order: { orderId: "A1001", amount: 640, items: ["kettle", "teapot", "cups"] } } },
);

export const EXAMPLES = [
  FIRST_EXAMPLE,
  example(
    "travel",
    "Travel-booking saga",
    "Throw the error DECLINED at the payment, and watch the bookings undone in reverse.",
    {
      inputs: { bookFlight: { flight: "TW 204" }, bookHotel: { room: 412 }, bookCar: { car: "compact" } },
    },
  ),
  example(
    "approval",
    "Approval by several people",
    "Approve as one reviewer, then set approved to false: a veto cancels the rest.",
    {
      inputs: { approval: { reviewers: ["Ada", "Grace", "Linus"] }, review: { approved: true } },
    },
  ),
  example(
    "claim",
    "Inclusive join",
    "The join waits only for the branches that were taken. Start again with other damage.",
    {
      inputs: { claim: { damage: ["car", "injury"] } },
    },
  ),
  example(
    "pizza",
    "Two pools with messages",
    "Start a second customer while the first waits. The two orders never cross.",
  ),
  example(
    "deadlock",
    "A model that deadlocks",
    "Read why it is stuck. Then edit the join into an exclusive gateway, and run it again.",
    {
      inputs: { publishing: { sensitive: true } },
    },
  ),
  example("loan", "An incident to mend", 'No credit score arrives. Resolve the incident with {"creditScore": 720}.', {
    inputs: { loan: { amount: 12000, months: 48 } },
  }),
  example(
    "onboarding",
    "Subprocess and call",
    "Enter the collapsed subprocess and the called process, and see each scope's variables.",
    {
      inputs: { onboarding: { employee: "Ada" }, identity: { verified: true } },
    },
  ),
  example(
    "waitlist",
    "A signal in a race",
    "Start several fans and let one withdraw. One signal then reaches all the others.",
  ),
];

export const BLANK = example("blank", "New model", "Draw a process, and run it at any time.", {
  settings: { sketch: true },
});
