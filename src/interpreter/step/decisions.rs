//! Asking the host what a model leaves open, and reading its answer from the outcomes that it reports.

use super::{At, Attempt, Step};
use crate::collections::sort_by_number;
use crate::graph::{FlowId, Guard, NodeId};
use crate::interpreter::answers::{AGAIN, DONE, NO, YES};
use crate::interpreter::state::{Leaving, Next, Purpose};
use crate::interpreter::{Choice, Fault, FaultCode, Input};
use crate::limits::LOOP_MEMBERS;
use crate::{Error, ErrorCode};

impl Step<'_> {
    /// Has `at` wait for the answer that `question` lacks.
    pub(super) fn ask(&mut self, at: At, question: Next) {
        let purpose = if matches!(question, Next::Launch(_)) { Purpose::Offer } else { Purpose::Decision };
        let input = Input::Options {
            options: self.options(at.node, &question),
            several: self.takes_several(at.node, &question),
        };
        self.send_errand(at, purpose, question, Some(input));
    }

    /// Puts a step off until the host has answered, which is no fault.
    pub(super) fn ask_first(&mut self, at: At, question: Next) -> Attempt {
        self.ask(at, question);
        Ok(())
    }

    /// In a sketch, an expression that cannot be evaluated is one more thing that the drawing leaves open.
    pub(super) fn can_ask_instead(&self, at: At, next: &Next, fault: &Fault) -> bool {
        self.graph.is_sketch()
            && fault.code != FaultCode::LimitExceeded
            && self.graph.node(at.node).decision.is_some()
            && match next {
                Next::Leave(leaving) => leaving.chosen.is_none() && !self.flow_options(at.node).is_empty(),
                Next::EndIteration(.., answer) | Next::TestGate(answer) | Next::TestAdHoc(answer) => answer.is_none(),
                other => matches!(other, Next::OpenLoop(_) | Next::Repeat(..)),
            }
    }

    /// The step `question`, with its answer. An answer that fits no option is refused.
    pub(super) fn read_answer(&self, node: NodeId, question: &Next, outcomes: &[&str]) -> Result<Next, Error> {
        if let (Next::OpenLoop(_), [count]) = (question, outcomes)
            && let Ok(count @ 0..=LOOP_MEMBERS) = count.parse()
        {
            return Ok(Next::OpenLoop(Some(count)));
        }
        let options = self.options(node, question);
        let picks =
            outcomes.iter().map(|answer| self.pick(node, question, &options, answer)).collect::<Result<Vec<_>, _>>()?;
        let nodes = |all: &[NodeId]| picks.iter().map(|&pick| all[pick]).collect::<Vec<_>>();
        match (question, &picks[..]) {
            (_, [_, _, ..]) if !self.takes_several(node, question) => {
                Err(self.refusal(node, &options, "takes one answer, not several"))
            }
            (Next::Leave(leaving), _) => {
                let flows = self.flow_options(node);
                let mut chosen: Vec<_> = picks.iter().map(|&pick| flows[pick]).collect();
                sort_by_number(&mut chosen, |&flow| flow.into());
                Ok(Next::Leave(Leaving { chosen: Some(chosen), ..leaving.clone() }))
            }
            (Next::Launch(_), _) => Ok(Next::Launch(nodes(&self.graph.starts.implicit))),
            (Next::Begin(_), [_]) => Ok(Next::Begin(nodes(self.graph.starts.candidates()).pop())),
            (Next::Repeat(locals, _), &[pick]) => Ok(Next::Repeat(locals.clone(), Some(options[pick].id == AGAIN))),
            (Next::EndIteration(index, locals, _), &[pick]) => {
                Ok(Next::EndIteration(*index, locals.clone(), Some(options[pick].id == YES)))
            }
            (Next::TestGate(_), &[pick]) => Ok(Next::TestGate(Some(options[pick].id == YES))),
            (Next::TestAdHoc(_), &[pick]) => Ok(Next::TestAdHoc(Some(options[pick].id == YES))),
            _ => Err(self.refusal(node, &options, "needs an answer")),
        }
    }

    /// The position of the option that has `answer` as its id, or else as its outcome or its label.
    fn pick(&self, node: NodeId, question: &Next, options: &[Choice], answer: &str) -> Result<usize, Error> {
        if let Some(position) = options.iter().position(|option| option.id == answer) {
            return Ok(position);
        }
        let flows = if let Next::Leave(_) = question { self.flow_options(node) } else { Vec::new() };
        let has_outcome = |position: usize| {
            flows.get(position).is_some_and(|&it| self.graph.flow(it).outcome.as_deref() == Some(answer))
        };
        let mut fitting =
            (0..options.len()).filter(|&it| has_outcome(it) || options[it].name.as_deref() == Some(answer));
        match (fitting.next(), fitting.next()) {
            (Some(position), None) => Ok(position),
            (Some(_), Some(_)) => Err(self.refusal(node, options, &format!("has several options named {answer:?}"))),
            (None, _) => Err(self.refusal(node, options, &format!("has no option {answer:?}"))),
        }
    }

    fn options(&self, node: NodeId, question: &Next) -> Vec<Choice> {
        let word = |word: &&str| Choice { id: (*word).to_owned(), name: None, condition: None };
        let element = |&node: &NodeId| Choice {
            name: self.graph.element(node).and_then(|it| it.name.clone()),
            ..word(&self.graph.id_of(node))
        };
        let flow = |flow: FlowId| {
            let flow = self.graph.flow(flow);
            Choice {
                id: flow.id.clone(),
                name: flow.name.clone(),
                condition: flow.condition.as_ref().map(|it| it.text.clone()),
            }
        };
        match question {
            Next::Leave(_) => self.flow_options(node).into_iter().map(flow).collect(),
            Next::Launch(_) => self.graph.starts.implicit.iter().map(element).collect(),
            Next::Begin(_) => self.graph.starts.candidates().iter().map(element).collect(),
            Next::Repeat(..) => [DONE, AGAIN].iter().map(word).collect(),
            Next::EndIteration(..) | Next::TestGate(_) | Next::TestAdHoc(_) => [YES, NO].iter().map(word).collect(),
            _ => ["1", "2", "3"].iter().map(word).collect(),
        }
    }

    /// A flow that is taken whatever the answer is no option.
    fn flow_options(&self, node: NodeId) -> Vec<FlowId> {
        let node = self.graph.node(node);
        let is_option = |&flow: &FlowId| node.split.exclusive || !matches!(self.graph.edge(flow).guard, Guard::Always);
        node.outgoing.iter().copied().filter(is_option).collect()
    }

    fn takes_several(&self, node: NodeId, question: &Next) -> bool {
        matches!(question, Next::Launch(_))
            || matches!(question, Next::Leave(_)) && !self.graph.node(node).split.exclusive
    }

    fn refusal(&self, node: NodeId, options: &[Choice], predicate: &str) -> Error {
        let describe = |it: &Choice| {
            it.name.as_ref().map_or_else(|| format!("{:?}", it.id), |name| format!("{:?} ({name:?})", it.id))
        };
        let options: Vec<_> = options.iter().map(describe).collect();
        let message = format!("{} {predicate}. Its options are {}.", self.graph.describe(node), options.join(", "));
        Error::new(ErrorCode::InvalidReport, message).at_element(self.graph.id_of(node), self.graph.line_of(node))
    }
}
