//! One event, taken to quiescence.
//!
//! Tokens move by an agenda, first in first out, so nothing recurses along the graph. Each file here adds the rules
//! of one construct to [`Step`]. A rule that can fail evaluates first and changes the state after, which is what lets
//! an incident try it again.

mod activities;
mod ad_hoc;
mod cancellation;
mod compensation;
mod decisions;
mod errors;
mod escalations;
mod flows;
mod groups;
mod joins;
mod listeners;
mod loops;
mod recurrences;
mod repairs;
mod reports;
mod start;
mod throws;
mod work;

use serde::{Deserialize, Serialize};

pub(super) use errors::find_error_catcher;
pub(super) use groups::absorbing_group;

use super::state::{Leaving, Next, Phase, Purpose, Role, Token};
use super::{
    Continuation, Diagnostic, DiagnosticKind, Fault, FaultCode, Input, Interpreter, Reason, Report, Snapshot, State,
    TokenId,
};
use crate::expr::{Budget, Environment, Expression, Read, Variables};
use crate::graph::{Behavior, Capability, FlowId, Graph, NodeId};
use crate::value::{Object, Value};

/// Something on the agenda.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Move {
    /// A token reaches the end of a flow.
    Arrive(FlowId),
    /// A token appears in a node, past its join.
    Enter(NodeId),
    /// A compensation run goes on to its next handler.
    Compensate(TokenId),
    /// A throw event goes on to the result at this position.
    Throw(TokenId, u32),
    TestAdHoc,
}

/// A token, or the scope itself, at a node.
#[derive(Clone, Copy)]
struct At {
    token: TokenId,
    node: NodeId,
}

/// The work whose report this step answers. The snapshot need not list it.
struct Reporter<'a> {
    report: &'a Report,
    has_ended: bool,
}

/// A rule either holds, or meets a model fault having changed nothing.
type Attempt = Result<(), Box<Fault>>;

pub(super) struct Step<'a> {
    graph: &'a Graph,
    state: &'a mut State,
    host: &'a Snapshot<'a>,
    out: &'a mut Interpreter,
    /// The host knows the work of the tokens up to this one.
    last_known: TokenId,
    reporter: Option<Reporter<'a>>,
    /// Whether the commands hold work that was cancelled again, and whether they hold a throw.
    has_withdrawn: bool,
    has_thrown: bool,
}

impl<'a> Step<'a> {
    pub fn new(graph: &'a Graph, state: &'a mut State, host: &'a Snapshot<'a>, out: &'a mut Interpreter) -> Self {
        let last_known = state.sequence.into();
        Self { graph, state, host, out, last_known, reporter: None, has_withdrawn: false, has_thrown: false }
    }

    /// Moves tokens until none can move, and says what the scope does next.
    pub fn finish(mut self) -> Continuation {
        loop {
            while let Some(next) = self.out.agenda.pop_front() {
                self.perform(next);
            }
            // A join that looks upstream is only right when every token is at rest.
            if !self.fire_due_join() && !self.tend_ad_hoc() {
                break;
            }
        }
        let continuation = self.conclude();
        self.order_commands();
        if let Some(history) = &mut self.state.history {
            self.out.diagnostics.iter().for_each(|&diagnostic| history.diagnostics.push(diagnostic));
        }
        continuation
    }

    fn perform(&mut self, next: Move) {
        // A scope with no incident binding has no merge and no cycle, so its agenda runs out by itself.
        let is_stopped = self.host.budget.is_spent() && self.graph.scope_work.incident.is_some();
        match next {
            Move::Arrive(flow) if is_stopped => self.suspend(next, self.graph.edge(flow).target),
            Move::Enter(node) if is_stopped => self.suspend(next, node),
            Move::Arrive(flow) => self.arrive(flow),
            Move::Enter(node) => self.enter(node),
            Move::Compensate(run) => self.compensate_next(run),
            Move::Throw(token, from) => {
                if let Some(node) = self.state.tokens.get(token).map(|token| token.node) {
                    self.attempt(At { token, node }, Next::Throw(from));
                }
            }
            Move::TestAdHoc => self.attempt(self.scope(), Next::TestAdHoc(None)),
        }
    }

    fn suspend(&mut self, next: Move, node: NodeId) {
        let moves = std::iter::once(next).chain(self.out.agenda.drain(..)).collect();
        self.raise(
            At { token: TokenId::SCOPE, node },
            Next::Resume(moves),
            Fault::of_budget(self.graph, node, self.host.budget),
        );
    }

    fn schedule(&mut self, next: Move) {
        self.host.budget.spend(Budget::VISIT);
        self.out.agenda.push_back(next);
    }

    fn enter(&mut self, node: NodeId) {
        let at = self.visit(node, TokenId::SCOPE);
        match &self.graph.node(node).behavior {
            Behavior::Activity(_) => self.begin_activity(at, None, Object::new()),
            Behavior::Catch => self.arm(at.token, node),
            Behavior::Race => self.arm_race(at),
            Behavior::Throw(_) => self.map_then(at, Next::Throw(0)),
            Behavior::Pass | Behavior::Boundary | Behavior::EventSubProcess(_) => {
                self.map_then(at, Next::Leave(Leaving::default()));
            }
        }
    }

    fn map_then(&mut self, at: At, next: Next) {
        match self.graph.node(at.node).mapping {
            Some(_) => self.send_errand(at, Purpose::Mapping, next, None),
            None => self.attempt(at, next),
        }
    }

    /// Takes a step, and keeps it for another try if it meets a model fault.
    fn attempt(&mut self, at: At, next: Next) {
        let attempt = match &next {
            Next::Leave(leaving) => self.leave(at, leaving),
            Next::Throw(from) => self.throw(at, *from),
            Next::OpenLoop(count) => self.open_loop(at, *count),
            Next::EndIteration(index, locals, answer) => self.end_iteration(at, *index, locals, *answer),
            Next::Repeat(locals, again) => self.repeat(at, locals, *again),
            Next::TestGate(answer) => self.test_gate(at.node, *answer),
            Next::OpenAdHoc => self.open_ad_hoc(),
            Next::TestAdHoc(answer) => self.test_ad_hoc(*answer),
            Next::Nothing => return,
            Next::Admit => return self.admit_after_cut(at),
            Next::Begin(start) => return self.begin(*start),
            Next::StartBody(trigger) => return self.start_body(at, *trigger),
            Next::Launch(nodes) => return self.launch(nodes),
            Next::Resume(moves) => return self.out.agenda.extend(moves),
        };
        match attempt {
            Ok(()) => {}
            Err(fault) if self.can_ask_instead(at, &next, &fault) => self.ask(at, next),
            Err(fault) => self.raise(at, next, fault),
        }
    }

    /// A model fault is an incident for a host that takes them, and otherwise the end of the scope.
    fn raise(&mut self, at: At, retry: Next, fault: Box<Fault>) {
        self.note(DiagnosticKind::Faulted, at);
        if self.host.capabilities.has(Capability::Incidents) && self.graph.scope_work.incident.is_some() {
            let locals = match &retry {
                Next::EndIteration(_, locals, _) | Next::Repeat(locals, _) => locals.clone(),
                _ => Object::new(),
            };
            self.send_errand(at, Purpose::Incident, retry, Some(Input::Incident(*fault, locals)));
        } else {
            self.fail(fault);
        }
    }

    fn conclude(&mut self) -> Continuation {
        if self.state.tokens.alive() == 0 {
            self.cancel_children(TokenId::SCOPE, Reason::ScopeCompleted);
            match self.state.phase {
                Phase::Idle | Phase::Running | Phase::Interrupted | Phase::Closing => {
                    self.state.phase = Phase::Completed
                }
                Phase::Cancelling => self.state.phase = Phase::Cancelled,
                Phase::Compensating => self.state.phase = Phase::Compensated,
                _ => {}
            }
        }
        self.state.continuation(self.graph)
    }

    fn scope(&self) -> At {
        At { token: TokenId::SCOPE, node: self.graph.scope_node() }
    }

    /// The token that owns `id`.
    fn owner_of(&self, id: TokenId) -> Option<At> {
        let token = self.state.tokens.get(id)?.owner;
        Some(At { token, node: self.state.tokens.get(token)?.node })
    }

    fn open(&mut self, node: NodeId, owner: TokenId, role: Role) -> At {
        let token = self.state.next_id().into();
        self.state.tokens.insert(self.graph, token, Token { node, owner, role });
        At { token, node }
    }

    fn visit(&mut self, node: NodeId, owner: TokenId) -> At {
        let at = self.open(node, owner, Role::Visit);
        self.note(DiagnosticKind::Entered, at);
        at
    }

    /// Consumes a token that owns no other.
    fn close(&mut self, id: TokenId) {
        self.take(id);
    }

    fn take(&mut self, id: TokenId) -> Option<Token> {
        let token = self.state.tokens.remove(self.graph, id)?;
        let at = At { token: id, node: token.node };
        match token.role {
            Role::Visit | Role::Working => self.note(DiagnosticKind::Completed, at),
            Role::Iteration(_) => self.note(DiagnosticKind::IterationCompleted, at),
            Role::Queued(_) => self.note(DiagnosticKind::Dequeued, at),
            _ => {}
        }
        if let Some(history) = &mut self.state.history {
            history.consumed.push(Diagnostic::new(DiagnosticKind::Completed, token.node, id));
        }
        Some(token)
    }

    fn note(&mut self, kind: DiagnosticKind, at: At) {
        self.out.diagnostics.push(Diagnostic::new(kind, at.node, at.token));
    }

    fn wrong_value(&self, at: At, role: &str, expression: &Expression, found: &Value, wanted: &str) -> Box<Fault> {
        let found = if let Value::Number(_) = found { found.to_string() } else { found.type_name().to_owned() };
        let predicate = format!("needs {wanted} for {role}, but {:?} gave {found}.", expression.source());
        Fault::at(self.graph, at.node, FaultCode::ExpressionFailed, &predicate)
    }

    fn environment<'v>(&self, variables: &'v dyn Variables) -> Environment<'v>
    where
        'a: 'v,
    {
        Environment { variables, now: self.host.now, budget: self.host.budget }
    }
}

/// The host's variables, behind some that the interpreter supplies.
struct Overlay<'a, F>(F, &'a dyn Variables);

impl<F: Fn(&str) -> Option<Value>> Variables for Overlay<'_, F> {
    fn read(&self, name: &str) -> Read {
        self.0(name).map_or_else(|| self.1.read(name), Read::Value)
    }
}
