//! The stored form of a state.
//!
//! It is one JSON object, whose last member is a checksum of the text before it. Positions in it are positions in the
//! definition's arrays, and nothing that the graph already knows is written.

use std::borrow::Cow;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh32::xxh32;

use super::{Compensable, History, Next, Phase, Prune, Role, State, Token, TokenId, Tokens};
use crate::collections::Table;
use crate::graph::{Graph, NodeId};
use crate::interpreter::step::Move;
use crate::model::is_default;
use crate::{Error, ErrorCode};

const FORMAT: u32 = 1;
const CHECK: &str = r#","check":"#;
/// Ids must stay exact as JavaScript numbers.
const MAX_SEQUENCE: u64 = 1 << 53;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored<'a> {
    format: u32,
    /// The stamp, in two halves that each survive being read as a JavaScript number.
    definition: (u32, u32),
    #[serde(default, skip_serializing_if = "Option::is_none")]
    scope: Option<Arc<str>>,
    sequence: u64,
    #[serde(default, skip_serializing_if = "is_default")]
    phase: Cow<'a, Phase>,
    tokens: Cow<'a, Table<Token>>,
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    compensables: Cow<'a, [Compensable]>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    history: Option<Cow<'a, History>>,
    #[serde(skip_serializing)]
    check: u32,
}

impl State {
    /// Writes the state as JSON. Equal states give equal bytes.
    pub fn to_json(&self) -> String {
        let stored = Stored {
            format: FORMAT,
            definition: ((self.stamp >> 32) as u32, self.stamp as u32),
            scope: self.scope_instance_id.clone(),
            sequence: self.sequence,
            phase: Cow::Borrowed(&self.phase),
            tokens: Cow::Borrowed(self.tokens.table()),
            compensables: Cow::Borrowed(&self.compensables),
            history: self.history.as_deref().map(Cow::Borrowed),
            check: 0,
        };
        stored.sealed()
    }

    /// Reads what [`to_json`](Self::to_json) wrote for a scope of `graph`.
    pub fn from_json(graph: &Graph, json: &str) -> Result<Self, Error> {
        let stored = Stored::read(json)?;
        let mut state = Self {
            stamp: u64::from(stored.definition.0) << 32 | u64::from(stored.definition.1),
            scope_instance_id: stored.scope,
            sequence: stored.sequence,
            phase: stored.phase.into_owned(),
            tokens: Tokens::default(),
            compensables: stored.compensables.into_owned(),
            history: stored.history.map(|history| Box::new(history.into_owned())),
        };
        state.check_belongs_to(graph)?;
        let fault_fits = match &state.phase {
            Phase::Failing(fault) | Phase::Failed(fault) => graph.has_node(fault.node),
            _ => true,
        };
        if state.sequence > MAX_SEQUENCE || !fault_fits || !state.compensables.iter().all(|it| it.fits(graph)) {
            return Err(damaged("it does not fit its definition"));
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
        Ok(stored.sealed())
    }
}

impl Stored<'_> {
    fn read(json: &str) -> Result<Self, Error> {
        let stored: Self = serde_json::from_str(json).map_err(|cause| unreadable(json, &cause))?;
        if stored.format != FORMAT {
            return Err(other_format(stored.format));
        }
        let is_as_written = json.rsplit_once(',').is_some_and(|(unsealed, _)| checksum(unsealed) == stored.check);
        // A JSON column or a pretty-printer may respace or reorder the text and lose nothing.
        if is_as_written || checksum(&stored.unsealed()) == stored.check {
            return Ok(stored);
        }
        Err(damaged("it has been altered since it was written"))
    }

    fn unsealed(&self) -> String {
        let mut json = crate::json::write(self);
        json.pop();
        json
    }

    fn sealed(&self) -> String {
        let mut json = self.unsealed();
        let check = checksum(&json);
        json.extend([CHECK, itoa::Buffer::new().format(check), "}"]);
        json
    }
}

fn checksum(text: &str) -> u32 {
    xxh32(text.as_bytes(), 0)
}

fn unreadable(json: &str, cause: &serde_json::Error) -> Error {
    crate::json::format_of(json)
        .filter(|&format| format != FORMAT)
        .map_or_else(|| damaged(&cause.to_string()), other_format)
}

fn other_format(format: u32) -> Error {
    let message = format!("The state has format {format}, and this release reads format {FORMAT}.");
    Error::new(ErrorCode::InvalidState, message)
}

pub(super) fn damaged(reason: &str) -> Error {
    Error::new(ErrorCode::InvalidState, format!("The state is damaged: {reason}."))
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
                    progress.completed <= progress.started && progress.total <= crate::limits::LOOP_MEMBERS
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
            Self::Activate(nodes) => nodes.iter().all(is_element),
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
