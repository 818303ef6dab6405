//! Ad-hoc subprocesses (BPMN 13.3.5).
//!
//! The scope keeps an offer open, which hosts know as work of the kind `activation`, and launches the activities that
//! its answer names. It ends when its completion condition holds, or without one, when all that was launched is done.

use super::{Attempt, Move, Step};
use crate::graph::NodeId;
use crate::interpreter::state::{Next, Phase, Role};
use crate::interpreter::{Fault, FaultCode, Reason, TokenId};
use crate::value::Value;

impl Step<'_> {
    pub(super) fn open_ad_hoc(&mut self) -> Attempt {
        let Some(list) = self.graph.ad_hoc.as_ref().and_then(|it| it.active_elements.as_ref()) else { return Ok(()) };
        let (scope, role) = (self.scope(), "its active elements");
        let ids = list.require(&self.environment(self.host.variables));
        let ids = ids.map_err(|error| Fault::of_expression(self.graph, scope.node, role, &error))?;
        let Value::List(ids) = ids else { return Err(self.wrong_value(scope, role, list, &ids, "a list")) };
        let find = |id: &Value| {
            let node = id.as_str().and_then(|id| self.graph.find_node(id));
            node.filter(|node| self.graph.starts.implicit.binary_search(node).is_ok()).ok_or_else(|| {
                let predicate =
                    format!("cannot activate {id}, which is not one of its elements with no incoming flow.");
                Fault::at(self.graph, scope.node, FaultCode::ExpressionFailed, &predicate)
            })
        };
        let nodes = ids.iter().map(find).collect::<Result<Vec<_>, _>>()?;
        self.launch(&nodes);
        Ok(())
    }

    pub(super) fn launch(&mut self, nodes: &[NodeId]) {
        let is_sequential = self.graph.ad_hoc.as_ref().is_some_and(|it| it.sequential);
        for &node in nodes {
            self.state.phase = Phase::Running;
            if is_sequential {
                self.open(node, TokenId::SCOPE, Role::Deferred);
            } else {
                self.schedule(Move::Enter(node));
            }
        }
    }

    pub(super) fn test_ad_hoc(&mut self, answer: Option<bool>) -> Attempt {
        let Some(settings) = self.graph.ad_hoc.as_ref().filter(|_| self.state.phase == Phase::Running) else {
            return Ok(());
        };
        let Some(condition) = &settings.completion else { return Ok(()) };
        let holds = answer.map_or_else(|| condition.test(&self.environment(self.host.variables)), Ok);
        if !holds.map_err(|error| {
            Fault::of_expression(self.graph, self.graph.scope_node(), "its completion condition", &error)
        })? {
            return Ok(());
        }
        if settings.awaits_remaining {
            self.state.phase = Phase::Closing;
            while let Some(waiting) = self.state.tokens.offer().or(self.state.tokens.deferred().0) {
                self.cancel(waiting, Reason::CompletionConditionMet);
            }
        } else {
            self.clear_scope(Reason::CompletionConditionMet, Phase::Closing);
        }
        Ok(())
    }

    /// With every token at rest: starts the next deferred activity, and says so, or keeps the offer right.
    pub(super) fn tend_ad_hoc(&mut self) -> bool {
        let is_open = matches!(self.state.phase, Phase::Idle | Phase::Running);
        let Some(settings) = self.graph.ad_hoc.as_ref().filter(|_| is_open) else { return false };
        let (offer, (deferred, waiting)) = (self.state.tokens.offer(), self.state.tokens.deferred());
        let is_busy = self.state.tokens.alive() > waiting + usize::from(offer.is_some());
        if !is_busy && let Some(next) = deferred.and_then(|token| self.take(token)) {
            self.schedule(Move::Enter(next.node));
            return true;
        }
        let is_done = !is_busy && self.state.phase == Phase::Running && settings.completion.is_none();
        match offer {
            Some(offer) if is_done => self.cancel(offer, Reason::ScopeCompleted),
            None if !is_done && !self.graph.starts.implicit.is_empty() => {
                self.ask(self.scope(), Next::Launch(Vec::new()))
            }
            _ => {}
        }
        false
    }
}
