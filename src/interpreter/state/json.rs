//! The stored form of a state.
//!
//! Positions in it are positions in the definition's arrays, and nothing that the graph already knows is written.

use std::borrow::Cow;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Compensable, Compensables, History, Next, Phase, Prune, Role, State, Token, TokenId, Tokens};
use crate::Error;
use crate::collections::Table;
use crate::graph::{Graph, NodeId};
use crate::interpreter::step::Move;
use crate::json::{MAX_ID, Sealed};
use crate::model::is_default;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Stored<'a> {
    format: u32,
    /// The stamp, in two halves that each survive being read as a JavaScript number.
    definition: (u32, u32),
    #[serde(default, skip_serializing_if = "Option::is_none")]
    scope: Option<Arc<str>>,
    sequence: u64,
    #[serde(default, skip_serializing_if = "is_default")]
    phase: Cow<'a, Phase>,
    pub tokens: Cow<'a, Table<Token>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub compensables: Vec<Compensable>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    history: Option<Cow<'a, History>>,
    #[serde(skip_serializing)]
    check: u32,
}

impl State {
    /// Writes the state as JSON. Equal states give equal bytes.
    pub fn to_json(&self) -> String {
        self.stored().write()
    }

    pub(crate) fn to_json_within(&self, limit_bytes: usize) -> Option<String> {
        self.stored().write_within(limit_bytes)
    }

    fn stored(&self) -> Stored<'_> {
        Stored { tokens: Cow::Borrowed(self.tokens.table()), compensables: self.compensables.to_vec(), ..self.bare() }
    }

    /// The stored form without the tokens and the compensation log.
    pub(super) fn bare(&self) -> Stored<'_> {
        Stored {
            format: Stored::FORMAT,
            definition: ((self.stamp >> 32) as u32, self.stamp as u32),
            scope: self.scope_instance_id.clone(),
            sequence: self.sequence,
            phase: Cow::Borrowed(&self.phase),
            tokens: Cow::default(),
            compensables: Vec::new(),
            history: self.history.as_deref().map(Cow::Borrowed),
            check: 0,
        }
    }

    /// Reads what [`to_json`](Self::to_json) wrote for a scope of `graph`.
    pub fn from_json(graph: &Graph, json: &str) -> Result<Self, Error> {
        Self::from_stored(graph, Stored::read(json)?)
    }

    pub(super) fn from_stored(graph: &Graph, stored: Stored) -> Result<Self, Error> {
        let mut state = Self {
            stamp: u64::from(stored.definition.0) << 32 | u64::from(stored.definition.1),
            scope_instance_id: stored.scope,
            sequence: stored.sequence,
            phase: stored.phase.into_owned(),
            tokens: Tokens::default(),
            compensables: Compensables::default(),
            history: stored.history.map(|history| Box::new(history.into_owned())),
        };
        state.check_belongs_to(graph)?;
        let fault_fits = match &state.phase {
            Phase::Failing(fault) | Phase::Failed(fault) => graph.has_node(fault.node),
            _ => true,
        };
        if state.sequence >= MAX_ID || !fault_fits || !stored.compensables.iter().all(|it| it.fits(graph)) {
            return Err(damaged("it does not fit its definition"));
        }
        for compensable in stored.compensables {
            state.compensables.add(compensable);
        }
        for (id, token) in stored.tokens.into_owned().into_records() {
            let is_owned = token.owner == TokenId::SCOPE || state.tokens.get(token.owner).is_some();
            if id > state.sequence || !is_owned || !token.fits(graph) {
                return Err(damaged(&format!("token {id} does not fit its definition")));
            }
            state.tokens.insert(graph, id.into(), token);
        }
        Ok(state)
    }

    /// Prunes a state in its JSON form, which takes no graph.
    pub fn prune_json(json: &str, prune: Prune) -> Result<String, Error> {
        let mut stored = Stored::read(json)?;
        if let Some(history) = &mut stored.history {
            history.to_mut().prune(prune);
        }
        Ok(stored.write())
    }
}

impl Sealed for Stored<'_> {
    const NOUN: &'static str = "state";
    const FORMAT: u32 = 1;

    fn seal(&self) -> (u32, u32) {
        (self.format, self.check)
    }
}

pub(super) fn damaged(reason: &str) -> Error {
    Stored::damaged(reason)
}

// The checksum catches accidents. These catch a forgery before it can index out of bounds.

impl Token {
    fn fits(&self, graph: &Graph) -> bool {
        graph.has_node(self.node)
            && match &self.role {
                Role::Visit | Role::Deferred => true,
                Role::Queued(flow) | Role::Spent(flow) => {
                    graph.has_flow(*flow) && graph.edge(*flow).target == self.node
                }
                Role::Loop(progress) => {
                    progress.standing.iter().flat_map(|it| &it.failure).all(|fault| graph.has_node(fault.node))
                        && progress.completed <= progress.started
                        && progress.total <= crate::limits::LOOP_MEMBERS
                }
                Role::Run(run) => run.remaining.iter().all(|it| it.fits(graph)),
                Role::Errand(errand) => self.binding(graph).is_some() && errand.next.fits(graph),
                Role::Working | Role::Listener(..) | Role::Iteration(_) | Role::Undoing => {
                    self.binding(graph).is_some()
                }
            }
    }
}

impl Next {
    fn fits(&self, graph: &Graph) -> bool {
        let is_element = |node: &NodeId| graph.element(*node).is_some();
        match self {
            Self::Begin(node) => node.iter().all(is_element),
            Self::Launch(nodes) => nodes.iter().all(is_element),
            Self::Resume(moves) => moves.iter().all(|it| match it {
                Move::Arrive(flow) => graph.has_flow(*flow),
                Move::Enter(node) => is_element(node),
                Move::Compensate(_) | Move::Throw(..) | Move::TestAdHoc => true,
            }),
            _ => true,
        }
    }
}

impl Compensable {
    fn fits(&self, graph: &Graph) -> bool {
        graph.has_node(self.node) && self.iteration.as_ref().is_none_or(|iteration| graph.has_node(iteration.of))
    }
}
