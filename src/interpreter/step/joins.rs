//! Joins (BPMN 13.4). Tokens are counted for each incoming flow, and a surplus stays for the next firing.
//!
//! - A parallel join fires when every incoming flow holds a token.
//! - An inclusive join fires when no token that it waits for can still arrive. It watches one such token, and is not
//!   looked at again until that one goes or another arrives.
//! - A complex gateway fires when its condition holds, absorbs the stragglers, and resets by the inclusive rule.

use super::{At, Attempt, Overlay, Step};
use crate::graph::names::{ACTIVATION_COUNT, WAITING_FOR_START};
use crate::graph::{FlowId, Join, NodeId};
use crate::interpreter::state::{Gate, Leaving, Next, Role};
use crate::interpreter::{DiagnosticKind, Fault, TokenId};
use crate::value::Value;

impl Step<'_> {
    pub(super) fn arrive(&mut self, flow: FlowId) {
        let join = self.graph.edge(flow).target;
        let node = self.graph.node(join);
        if matches!(node.join, Join::Merge) {
            return self.enter(join);
        }
        let at = self.open(join, TokenId::SCOPE, Role::Queued(flow));
        self.note(DiagnosticKind::Queued, at);
        if matches!(node.join, Join::Complex(_)) {
            self.attempt(At { token: TokenId::SCOPE, node: join }, Next::TestGate(None));
        } else {
            self.fire_if_full(join);
        }
    }

    /// Fires a parallel join, or starts an activity with a start quantity, if it has its tokens, and says so.
    pub(super) fn fire_if_full(&mut self, join: NodeId) -> bool {
        let (node, tally) = (self.graph.node(join), self.state.tokens.tally(join));
        match node.join {
            Join::Parallel if tally.flows as usize == node.incoming.len() => self.fire(join),
            Join::Quantity(mut wanted) if tally.tokens >= wanted => {
                for &flow in &node.incoming {
                    while wanted > 0 && self.consume(flow) {
                        wanted -= 1;
                    }
                }
                self.enter(join);
            }
            _ => return false,
        }
        true
    }

    /// Fires the first inclusive join, or resets the first complex gateway, that has nothing left to wait for.
    pub(super) fn fire_due_join(&mut self) -> bool {
        while let Some(join) = self.state.tokens.take_due_join() {
            let tally = self.state.tokens.tally(join);
            let is_complex = matches!(self.graph.node(join).join, Join::Complex(_));
            let held = if is_complex { tally.spent } else { tally.tokens };
            if held == 0 {
                continue;
            }
            match self.state.tokens.blocker(self.graph, join) {
                Some(blocker) => self.state.tokens.watch(blocker, join),
                None => {
                    if is_complex {
                        self.reset_gate(join)
                    } else {
                        self.fire(join)
                    }
                    return true;
                }
            }
        }
        false
    }

    pub(super) fn test_gate(&mut self, join: NodeId, answer: Option<bool>) -> Attempt {
        let tally = self.state.tokens.tally(join);
        let Join::Complex(condition) = &self.graph.node(join).join else { return Ok(()) };
        if tally.spent > 0 || tally.pending_tests > 0 || tally.tokens == 0 {
            return Ok(());
        }
        let gate = Gate { activation_count: tally.flows, waiting_for_start: true };
        let variables = Overlay(|name: &str| gate.read(name), self.host.variables);
        let holds = answer.map_or_else(|| condition.test(&self.environment(&variables)), Ok);
        if holds.map_err(|error| Fault::of_expression(self.graph, join, "its activation condition", &error))? {
            for &flow in &self.graph.node(join).incoming {
                if self.consume(flow) {
                    self.open(join, TokenId::SCOPE, Role::Spent(flow));
                }
            }
            self.pass_gate(join, gate);
        }
        Ok(())
    }

    fn fire(&mut self, join: NodeId) {
        for &flow in &self.graph.node(join).incoming {
            self.consume(flow);
        }
        self.enter(join);
    }

    fn reset_gate(&mut self, join: NodeId) {
        let gate = Gate { activation_count: self.state.tokens.tally(join).flows, waiting_for_start: false };
        for &flow in &self.graph.node(join).incoming {
            if let Some(token) = self.state.tokens.spent(flow).or_else(|| self.state.tokens.queued(flow)) {
                self.close(token);
            }
        }
        if self.graph.node(join).outgoing.iter().any(|&flow| self.graph.edge(flow).guard.reads(WAITING_FOR_START)) {
            self.pass_gate(join, gate);
        }
        self.attempt(At { token: TokenId::SCOPE, node: join }, Next::TestGate(None));
    }

    fn pass_gate(&mut self, join: NodeId, gate: Gate) {
        let at = self.visit(join, TokenId::SCOPE);
        self.attempt(at, Next::Leave(Leaving { gate: Some(gate), ..Leaving::default() }));
    }

    /// Consumes the oldest token on `flow`, if there is one.
    fn consume(&mut self, flow: FlowId) -> bool {
        let Some(oldest) = self.state.tokens.queued(flow) else { return false };
        self.close(oldest);
        true
    }
}

impl Gate {
    pub(super) fn read(self, name: &str) -> Option<Value> {
        match name {
            ACTIVATION_COUNT => Some(self.activation_count.into()),
            WAITING_FOR_START => Some(self.waiting_for_start.into()),
            _ => None,
        }
    }
}
