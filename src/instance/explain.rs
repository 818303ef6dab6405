//! What an instance waits for, and what would release it.

use serde::Serialize;
use tsify::Tsify;

use super::unit::{Question, Scope, Stage};
use super::{Instance, Library, Status, Unit, WorkId};
use crate::expr::{Budget, Environment};
use crate::graph::{Behavior, FlowId, Graph, Template, Work};
use crate::interpreter::Stall;
use crate::time::Instant;

/// Why an instance stands where it does.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[tsify(rename = "ExplanationData")]
pub struct Explanation {
    /// How far it has come.
    pub status: Status,
    /// It is running, but nothing that could happen would move any token.
    pub stuck: bool,
    /// Its work, oldest first, and then its joins.
    pub waits: Vec<Wait>,
    /// All of it in plain words, a line for each wait.
    pub text: String,
}

/// One thing that an instance waits for.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Wait {
    /// What it is.
    #[serde(flatten)]
    #[tsify(type = "WaitDetail")]
    pub detail: WaitDetail,
    /// The element that waits.
    pub element_id: String,
    /// The process that the element stands in, which may be a called one.
    pub process_id: String,
    /// It is a boundary event or starts an event subprocess, so the instance can finish without it.
    pub optional: bool,
    /// A sentence that says what would release it.
    pub message: String,
}

/// The kind of a wait, with what only that kind has.
#[derive(Debug, Serialize, Tsify)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum WaitDetail {
    /// An open task.
    Task,
    /// A choice.
    Decision {
        /// The ids of what may be chosen.
        options: Vec<String>,
    },
    /// An ad-hoc subprocess.
    Activation {
        /// The ids of the activities that may be started.
        options: Vec<String>,
    },
    /// Work that is held up.
    Incident,
    /// The reply to a request, or the end of a detached child.
    Reply,
    /// A timer.
    #[serde(rename_all = "camelCase")]
    Timer {
        /// Absent for a cycle that is over.
        #[serde(skip_serializing_if = "Option::is_none")]
        due_at: Option<String>,
    },
    /// A message.
    #[serde(rename_all = "camelCase")]
    Message {
        /// Absent if only a message flow can bring it.
        #[serde(skip_serializing_if = "Option::is_none")]
        name: Option<String>,
        /// Absent if it answers to the instance's id.
        #[serde(skip_serializing_if = "Option::is_none")]
        correlation_key: Option<String>,
    },
    /// A signal.
    Signal {
        /// Signals with no name match each other.
        #[serde(skip_serializing_if = "Option::is_none")]
        name: Option<String>,
    },
    /// A conditional event.
    Condition {
        /// As the model has it.
        condition: String,
    },
    /// In a sketch, an event that the drawing does not describe.
    Event,
    /// An element that has some of the tokens that it needs.
    #[serde(rename_all = "camelCase")]
    Join {
        /// The incoming flows that hold a token.
        arrived: Vec<String>,
        /// The incoming flows that do not.
        missing: Vec<String>,
        /// The elements with a token that could still arrive.
        waiting_for: Vec<String>,
        /// It can never fire.
        stuck: bool,
    },
}

impl Instance {
    /// Says what it waits for, and why any join is stuck.
    pub fn explain(&self, library: &Library, now: Instant) -> Explanation {
        let budget = Budget::default();
        let mut waits: Vec<_> = self
            .units
            .iter()
            .filter_map(|(id, unit)| {
                let variables = self.view(self.frame_at(id));
                unit.wait(library, &Environment { variables: &variables, now: Some(now), budget: &budget })
            })
            .collect();
        let is_never = |wait: &Wait| matches!(wait.detail, WaitDetail::Timer { due_at: None });
        let stuck = self.status == Status::Running && waits.iter().all(is_never);
        let scopes = std::iter::once(WorkId::ROOT).chain(self.units.iter().map(|(id, _)| id));
        for scope in scopes.filter_map(|id| self.scope(id)) {
            waits.extend(scope.joins(library, stuck));
        }
        let process = library.graph(self.root.graph).id();
        let mut text = match (self.status, self.failure()) {
            (_, Some(failure)) => format!("The process {process:?} has failed. {}", failure.message),
            (Status::Running, _) if stuck => format!("The process {process:?} is stuck: no token can ever move again."),
            (Status::Running, _) => format!("The process {process:?} is running."),
            (Status::Paused, _) => format!("The process {process:?} is paused."),
            (Status::Completed, _) => format!("The process {process:?} has completed."),
            (ended, _) => format!("The process {process:?} has been {}.", ended.name()),
        };
        waits.iter().for_each(|wait| text.extend(["\n- ", &wait.message]));
        Explanation { status: self.status, stuck, waits, text }
    }
}

impl Unit {
    fn wait(&self, library: &Library, environment: &Environment) -> Option<Wait> {
        let graph = self.graph(library);
        let (detail, message) = match &self.incident {
            Some(incident) => {
                (WaitDetail::Incident, format!("{} Mend the cause, and resolve the incident.", incident.message))
            }
            None => {
                let (detail, predicate) = self.awaited(library, environment)?;
                (detail, format!("{} {predicate}.", graph.describe(self.node)))
            }
        };
        let listens = matches!(graph.node(self.node).behavior, Behavior::Boundary | Behavior::EventSubProcess(_));
        let (element_id, process_id) = (self.element_id(library).to_owned(), graph.definition().id.clone());
        Some(Wait { detail, element_id, process_id, optional: listens && self.incident.is_none(), message })
    }

    fn awaited(&self, library: &Library, environment: &Environment) -> Option<(WaitDetail, String)> {
        let owned = |text: &Option<std::sync::Arc<str>>| text.as_deref().map(str::to_owned);
        Some(match (&self.stage, &self.binding(library).work) {
            (Stage::Task(_), _) | (Stage::Question(None), Work::Call(_)) => {
                let task_type = self.task_type(library).filter(|it| *it != self.element_id(library));
                let handler = task_type.map(|it| format!(", or for a handler of the type {it:?}")).unwrap_or_default();
                (WaitDetail::Task, format!("waits to be completed{handler}"))
            }
            (Stage::Question(Some(question)), work) => asked(question, work),
            (Stage::Question(None), _) => (WaitDetail::Event, "waits to be triggered".into()),
            (Stage::Awaiting, Work::Call(_)) => {
                (WaitDetail::Reply, "waits for the instance that it has started".into())
            }
            (Stage::Awaiting, _) => (WaitDetail::Reply, "waits for the reply to its request".into()),
            (Stage::Timer(timer), _) => {
                let due_at = timer.due.map(|due| due.to_string());
                let predicate =
                    due_at.as_ref().map_or("has no occurrence left".into(), |due| format!("waits until {due}"));
                (WaitDetail::Timer { due_at }, predicate)
            }
            (Stage::Message(wait), _) => {
                let predicate = match (&wait.name, &wait.key) {
                    (Some(name), Some(key)) => {
                        format!("waits for the message {name:?} with the correlation key {key:?}")
                    }
                    (Some(name), None) => format!("waits for the message {name:?}"),
                    (None, _) => "waits for a message with no name, by a message flow or by being triggered".into(),
                };
                (WaitDetail::Message { name: owned(&wait.name), correlation_key: owned(&wait.key) }, predicate)
            }
            (Stage::Signal(name), _) => {
                let predicate =
                    name.as_ref().map_or("a signal with no name".into(), |name| format!("the signal {name:?}"));
                (WaitDetail::Signal { name: owned(name) }, format!("waits for {predicate}"))
            }
            (Stage::Condition(holds), Work::Condition(work)) => {
                let Template::Expression { expression } = work.condition.as_ref()? else { return None };
                let doubt = expression.test(environment).err().map(|error| format!(". {error}")).unwrap_or_default();
                let change = if *holds { "turn false and then true again" } else { "hold" };
                (
                    WaitDetail::Condition { condition: expression.source().to_owned() },
                    format!("waits for {:?} to {change}{}", expression.source(), doubt.trim_end_matches('.')),
                )
            }
            _ => return None,
        })
    }
}

fn asked(question: &Question, work: &Work) -> (WaitDetail, String) {
    let options: Vec<_> = question.options.iter().map(|option| option.id.clone()).collect();
    let list = quoted(&options);
    match work {
        Work::Activation => (WaitDetail::Activation { options }, format!("waits for any of {list} to be activated")),
        _ => (WaitDetail::Decision { options }, format!("waits for a choice among {list}")),
    }
}

impl Scope {
    fn joins(&self, library: &Library, is_all_stuck: bool) -> impl Iterator<Item = Wait> {
        let graph = library.graph(self.graph);
        self.state.iter().flat_map(|state| state.stalls(graph)).map(move |stall| join(graph, &stall, is_all_stuck))
    }
}

fn join(graph: &Graph, stall: &Stall, is_all_stuck: bool) -> Wait {
    let ids = |flows: &[FlowId]| flows.iter().map(|&flow| graph.flow(flow).id.clone()).collect::<Vec<_>>();
    let (arrived, missing) = (ids(&stall.arrived), ids(&stall.missing));
    let waiting_for: Vec<_> = stall.upstream.iter().map(|&node| graph.id_of(node).to_owned()).collect();
    let reason = match (&stall.unreachable[..], &waiting_for[..]) {
        _ if stall.is_hopeless && stall.unreachable.is_empty() => "is stuck: no further token can reach it".to_owned(),
        (flows, _) if stall.is_hopeless => format!("is stuck: no token can ever arrive on {}", quoted(&ids(flows))),
        (_, elements) if is_all_stuck => {
            format!("is stuck: it waits for the tokens at {}, which are stuck too", quoted(elements))
        }
        (_, []) => "waits for a token that an activity yet to be started would send".to_owned(),
        (_, elements) => format!("waits for the tokens at {}", quoted(elements)),
    };
    let tokens = if stall.tokens == 1 { "a token".to_owned() } else { format!("{} tokens", stall.tokens) };
    let quantity = stall.start_quantity.map(|it| format!(", where its startQuantity needs {it}")).unwrap_or_default();
    let held = if stall.tokens == 0 { "has fired with".to_owned() } else { format!("holds {tokens} from") };
    Wait {
        message: format!("{} {held} {}{quantity}, and {reason}.", graph.describe(stall.join), quoted(&arrived)),
        detail: WaitDetail::Join { arrived, missing, waiting_for, stuck: stall.is_hopeless || is_all_stuck },
        element_id: graph.id_of(stall.join).to_owned(),
        process_id: graph.definition().id.clone(),
        optional: false,
    }
}

fn quoted(ids: &[String]) -> String {
    crate::error::quoted_list(ids.iter().map(String::as_str))
}
