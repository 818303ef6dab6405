//! A state with no data in it, as analysis sees it: where its tokens are, what they ask, and what decides its future.

use super::{Compensable, Errand, Loop, Next, Phase, Role, State, Token, TokenId};
use crate::collections::Digest;
use crate::graph::names::LOOP_COUNTER;
use crate::graph::{Cause, FlowId, Graph, NodeId};
use crate::interpreter::Handle;

/// A token that may yet go down the flows of its node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Position {
    pub node: NodeId,
    /// The flow that it came by, if it waits at a join.
    pub queued_on: Option<FlowId>,
}

/// What a decision or an offer is about. A condition `is_last` if no later event would have it asked again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Asked {
    Flows,
    Start,
    Members,
    Again { passes: u32 },
    EnoughMembers,
    Gate { is_last: bool },
    AdHocDone { is_last: bool },
    Offer { is_first: bool },
}

/// How much tells two states apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Grain {
    /// All that could change what happens next.
    Exact,
    /// Neither the order nor the number of the completions that could be undone.
    Coarse,
    /// Nor how often a cycle has fired.
    Uncounted,
}

/// The digests of a host's side of a scope.
pub(crate) trait Attachments {
    fn work_of(&self, token: TokenId) -> Digest;
    fn retained(&self, handle: &Handle) -> Digest;
}

/// Past this, the firings of a listener with no limit all look alike.
const FIRINGS_TOLD_APART: u32 = 2;

impl State {
    pub(crate) fn positions(&self) -> impl Iterator<Item = Position> {
        self.tokens.iter().filter(|(_, token)| token.is_on_its_way()).map(|(_, token)| Position {
            node: token.node,
            queued_on: if let Role::Queued(flow) = token.role { Some(flow) } else { None },
        })
    }

    /// About what a copy of it costs.
    pub(crate) fn size(&self) -> usize {
        1 + self.tokens.table().len() + self.compensables.len()
    }

    /// How often a listener has fired.
    pub(crate) fn firings(&self, token: TokenId) -> u32 {
        if let Some(Token { role: Role::Listener(_, firings), .. }) = self.tokens.get(token) { *firings } else { 0 }
    }

    pub(crate) fn asked(&self, graph: &Graph, token: TokenId) -> Option<Asked> {
        let Token { node, owner, role: Role::Errand(errand) } = self.tokens.get(token)? else { return None };
        Some(match errand.next {
            Next::Leave(_) => Asked::Flows,
            Next::Begin(_) => Asked::Start,
            Next::OpenLoop(_) => Asked::Members,
            Next::Repeat(..) => match &self.tokens.get(*owner)?.role {
                Role::Loop(progress) => Asked::Again { passes: progress.completed },
                _ => return None,
            },
            Next::EndIteration(..) => Asked::EnoughMembers,
            Next::TestGate(_) => Asked::Gate { is_last: self.tokens.blocker(graph, *node).is_none() },
            Next::TestAdHoc(_) => Asked::AdHocDone { is_last: self.positions().next().is_none() },
            Next::Launch(_) => Asked::Offer { is_first: self.phase == Phase::Idle },
            _ => return None,
        })
    }

    /// The same for two states that differ only in their ids.
    pub(crate) fn digest(&self, graph: &Graph, grain: Grain, host: &dyn Attachments) -> Digest {
        // A token is younger than its owner, so going back finds every bag full by the time that it is needed.
        let (mut outermost, mut bags) = (Digest::default(), std::collections::HashMap::<Digest, Digest>::new());
        let name = |id: TokenId| Digest::default().then(id);
        let mut turn = 0_u32;
        for (id, token) in self.tokens.iter().rev() {
            turn += u32::from(matches!(token.role, Role::Deferred));
            let owned = if bags.is_empty() { None } else { bags.remove(&name(id)) };
            let own = match &token.role {
                Role::Visit => tag(0),
                Role::Working => tag(1),
                Role::Queued(flow) => tag(2).then(*flow),
                Role::Spent(flow) => tag(3).then(*flow),
                Role::Deferred => tag(4).then(turn),
                Role::Listener(trigger, firings) => {
                    tag(5).then(*trigger).then(told(graph, grain, token, *trigger, *firings))
                }
                Role::Loop(progress) => loop_digest(graph, token.node, progress),
                Role::Iteration(_) => tag(6),
                Role::Run(run) => {
                    let effect = run.effect.map_or(0, |effect| effect + 1);
                    let remaining = run.remaining.iter().map(|entry| entry_digest(entry, host));
                    tag(7).then(effect).then(run.releases.is_some()).then_all(log_digest(remaining, grain))
                }
                Role::Undoing => tag(8),
                Role::Errand(errand) => errand_digest(errand),
            };
            let digest = own.then(token.node).then_all(host.work_of(id)).then_all(owned.unwrap_or_default());
            match token.owner {
                TokenId::SCOPE => outermost.add(digest),
                owner => bags.entry(name(owner)).or_default().add(digest),
            }
        }
        let mut log: Vec<Digest> = Vec::new();
        for entry in self.compensables.iter().map(|entry| entry_digest(entry, host)) {
            if grain == Grain::Exact || !log.contains(&entry) {
                log.push(entry);
            }
        }
        phase_digest(&self.phase).then_all(outermost).then_all(log_digest(log.into_iter(), grain))
    }
}

fn tag(kind: u8) -> Digest {
    Digest::default().then(kind)
}

fn told(graph: &Graph, grain: Grain, listener: &Token, trigger: u32, firings: u32) -> u32 {
    match graph.node(listener.node).triggers.get(trigger as usize).map(|trigger| &trigger.cause) {
        Some(Cause::Work { firings: Some(_), .. }) if grain != Grain::Uncounted => firings,
        _ => firings.min(FIRINGS_TOLD_APART),
    }
}

fn loop_digest(graph: &Graph, node: NodeId, progress: &Loop) -> Digest {
    let digest = progress.outcomes.iter().fold(tag(9), |digest, outcome| digest.then_text(outcome));
    let settings = graph.node(node).standard_loop();
    if settings.is_some_and(|it| it.maximum.is_none() && !it.condition.reads(LOOP_COUNTER)) {
        return digest;
    }
    let digest = digest.then(progress.total).then(progress.started).then(progress.completed);
    progress.standing.iter().fold(digest, |digest, standing| {
        let code = standing.failure.as_ref().and_then(|fault| fault.error_code.as_deref());
        digest.then(standing.failures).then(standing.is_resolved).then_text(code.unwrap_or_default())
    })
}

fn errand_digest(errand: &Errand) -> Digest {
    match &errand.next {
        Next::Leave(leaving) => {
            let gate = leaving.gate.map_or(0, |gate| 1 + u32::from(gate.waiting_for_start) + 2 * gate.activation_count);
            leaving.outcomes.iter().fold(tag(10).then(gate), |digest, outcome| digest.then_text(outcome))
        }
        Next::Throw(position) => tag(11).then(*position),
        Next::StartBody(trigger) => tag(12).then(*trigger),
        Next::OpenLoop(_) => tag(13),
        Next::EndIteration(..) | Next::Repeat(..) => tag(14),
        Next::TestGate(_) | Next::TestAdHoc(_) => tag(15),
        _ => tag(16),
    }
}

fn entry_digest(entry: &Compensable, host: &dyn Attachments) -> Digest {
    tag(17).then(entry.node).then_all(entry.handle.as_ref().map(|handle| host.retained(handle)).unwrap_or_default())
}

fn log_digest(entries: impl Iterator<Item = Digest>, grain: Grain) -> Digest {
    match grain {
        Grain::Exact => entries.fold(Digest::default(), Digest::then_all),
        Grain::Coarse | Grain::Uncounted => entries.collect(),
    }
}

fn phase_digest(phase: &Phase) -> Digest {
    match phase {
        Phase::Fresh | Phase::Starting | Phase::Idle => tag(20),
        Phase::Running => tag(21),
        Phase::Interrupted => tag(22),
        Phase::Closing => tag(23),
        Phase::Cancelling => tag(24),
        Phase::Compensating => tag(25),
        Phase::Completed | Phase::Terminated => tag(26),
        Phase::Failing(_) | Phase::Cancelled | Phase::Compensated | Phase::Failed(_) => tag(27),
    }
}
