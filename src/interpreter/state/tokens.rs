//! The live tokens of a scope, with the indexes that make a step cost what it touches.

use std::collections::{BTreeMap, VecDeque};

use super::{Next, Purpose, Role, Token, TokenId};
use crate::collections::{Groups, Table};
use crate::graph::{FlowId, Graph, Join, NodeId};

/// Only `table` is stored. The rest follows from it, and is rebuilt on restore.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tokens {
    table: Table<Token>,
    /// Most scopes are a token in a task, and need none.
    index: Option<Box<Index>>,
}

#[derive(Clone, Debug, Default)]
struct Index {
    /// Under the scope itself, only its listeners.
    children: Groups<TokenId, TokenId>,
    scope_listeners: usize,
    /// The agendas that the limit on steps has cut short.
    suspensions: usize,
    /// In an ad-hoc subprocess, the offer that is open and the activities that wait their turn.
    offer: Option<TokenId>,
    deferred: VecDeque<TokenId>,
    queued: Groups<FlowId, TokenId>,
    spent: Groups<FlowId, TokenId>,
    joins: BTreeMap<NodeId, Tally>,
    /// Kept only if some join looks upstream.
    occupants: Groups<NodeId, TokenId>,
    /// The joins to check again when a token goes. Under the scope itself, those to check now.
    watchers: Groups<TokenId, NodeId>,
}

/// What waits at one join.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Tally {
    pub tokens: u32,
    /// Incoming flows that hold at least one token.
    pub flows: u32,
    pub spent: u32,
    /// Tests of the condition of a complex gateway that wait for the host.
    pub pending_tests: u32,
}

impl Tokens {
    pub fn table(&self) -> &Table<Token> {
        &self.table
    }

    /// For storing it in pages. Nothing that an index depends on may be changed through this.
    pub fn table_mut(&mut self) -> &mut Table<Token> {
        &mut self.table
    }

    pub fn get(&self, id: TokenId) -> Option<&Token> {
        self.table.get(id)
    }

    /// Roles that an index depends on must not be changed through this.
    pub fn role_mut(&mut self, id: TokenId) -> Option<&mut Role> {
        self.table.get_mut(id).map(|token| &mut token.role)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (TokenId, &Token)> {
        self.table.iter().map(|(id, token)| (id.into(), token))
    }

    /// The number of tokens that keep the scope alive.
    pub fn alive(&self) -> usize {
        self.table.len() - self.index.as_ref().map_or(0, |index| index.scope_listeners)
    }

    /// The tokens that `owner` owns, oldest first. For the scope itself, only its listeners.
    pub fn children(&self, owner: TokenId) -> impl DoubleEndedIterator<Item = TokenId> {
        self.index.iter().flat_map(move |index| index.children.members(owner))
    }

    pub fn first_child(&self, owner: TokenId) -> Option<TokenId> {
        self.index.as_ref()?.children.first(owner)
    }

    pub fn offer(&self) -> Option<TokenId> {
        self.index.as_ref()?.offer
    }

    /// The oldest deferred activity, and how many there are.
    pub fn deferred(&self) -> (Option<TokenId>, usize) {
        self.index.as_ref().map_or((None, 0), |index| (index.deferred.front().copied(), index.deferred.len()))
    }

    /// The oldest token that waits on `flow`.
    pub fn queued(&self, flow: FlowId) -> Option<TokenId> {
        self.index.as_ref()?.queued.first(flow)
    }

    pub fn spent(&self, flow: FlowId) -> Option<TokenId> {
        self.index.as_ref()?.spent.first(flow)
    }

    pub fn tally(&self, join: NodeId) -> Tally {
        self.index.as_ref().and_then(|index| index.joins.get(&join)).copied().unwrap_or_default()
    }

    /// The first token that `join` must still wait for.
    pub fn blocker(&self, graph: &Graph, join: NodeId) -> Option<TokenId> {
        let index = self.index.as_ref()?;
        let filled = |flow| index.queued.first(flow).or_else(|| index.spent.first(flow)).is_some();
        graph.upstream.as_ref()?.blocker(join, &filled, |node| index.occupants.first_from(node))
    }

    /// Has `join` checked again once `blocker` has gone.
    pub fn watch(&mut self, blocker: TokenId, join: NodeId) {
        self.index_mut().watchers.insert(blocker, join);
    }

    /// Takes the first join that is due a check. None is while some tokens are held in a suspended agenda.
    pub fn take_due_join(&mut self) -> Option<NodeId> {
        let index = self.index.as_mut().filter(|index| index.suspensions == 0)?;
        let join = index.watchers.first(TokenId::SCOPE)?;
        index.watchers.remove(TokenId::SCOPE, join);
        Some(join)
    }

    pub fn insert(&mut self, graph: &Graph, id: TokenId, token: Token) {
        if needs_index(graph, &token) {
            self.index_mut().add(graph, id, &token);
        }
        self.table.insert(id, token);
    }

    pub fn remove(&mut self, graph: &Graph, id: TokenId) -> Option<Token> {
        let token = self.table.remove(id)?;
        if needs_index(graph, &token) {
            self.index_mut().remove(graph, id, &token);
        }
        Some(token)
    }

    fn index_mut(&mut self) -> &mut Index {
        self.index.get_or_insert_default()
    }
}

fn needs_index(graph: &Graph, token: &Token) -> bool {
    graph.upstream.is_some() || token.owner != TokenId::SCOPE || !matches!(token.role, Role::Visit | Role::Working)
}

fn is_suspension(token: &Token) -> bool {
    matches!(&token.role, Role::Errand(errand) if matches!(errand.next, Next::Resume(_)))
}

impl Index {
    fn add(&mut self, graph: &Graph, id: TokenId, token: &Token) {
        if token.owner != TokenId::SCOPE || token.is_scope_listener() {
            self.children.insert(token.owner, id);
        }
        self.scope_listeners += usize::from(token.is_scope_listener());
        self.suspensions += usize::from(is_suspension(token));
        if graph.upstream.is_some() && token.is_on_its_way() {
            self.occupants.insert(token.node, id);
        }
        match token.role {
            Role::Queued(flow) => {
                let fills = u32::from(self.queued.first(flow).is_none());
                self.queued.insert(flow, id);
                self.count(graph, token.node, |tally| {
                    (tally.tokens, tally.flows) = (tally.tokens + 1, tally.flows + fills)
                });
            }
            Role::Spent(flow) => {
                self.spent.insert(flow, id);
                self.count(graph, token.node, |tally| tally.spent += 1);
            }
            Role::Deferred => self.deferred.push_back(id),
            Role::Errand(ref errand) if matches!(errand.next, Next::TestGate(_)) => {
                self.count(graph, token.node, |tally| tally.pending_tests += 1)
            }
            Role::Errand(ref errand) if errand.purpose == Purpose::Offer => self.offer = Some(id),
            _ => {}
        }
    }

    fn remove(&mut self, graph: &Graph, id: TokenId, token: &Token) {
        self.children.remove(token.owner, id);
        self.scope_listeners -= usize::from(token.is_scope_listener());
        self.suspensions -= usize::from(is_suspension(token));
        self.occupants.remove(token.node, id);
        while let Some(join) = self.watchers.first(id) {
            self.watchers.remove(id, join);
            self.watchers.insert(TokenId::SCOPE, join);
        }
        match token.role {
            Role::Queued(flow) => {
                self.queued.remove(flow, id);
                let empties = u32::from(self.queued.first(flow).is_none());
                self.count(graph, token.node, |tally| {
                    (tally.tokens, tally.flows) = (tally.tokens - 1, tally.flows - empties)
                });
            }
            Role::Spent(flow) => {
                self.spent.remove(flow, id);
                self.count(graph, token.node, |tally| tally.spent -= 1);
            }
            Role::Deferred => {
                if let Some(position) = self.deferred.iter().position(|&other| other == id) {
                    self.deferred.remove(position);
                }
            }
            Role::Errand(ref errand) if matches!(errand.next, Next::TestGate(_)) => {
                self.count(graph, token.node, |tally| tally.pending_tests -= 1)
            }
            _ if self.offer == Some(id) => self.offer = None,
            _ => {}
        }
    }

    fn count(&mut self, graph: &Graph, join: NodeId, change: impl FnOnce(&mut Tally)) {
        let tally = self.joins.entry(join).or_default();
        change(tally);
        if *tally == Tally::default() {
            self.joins.remove(&join);
        } else if matches!(graph.node(join).join, Join::Inclusive | Join::Complex(_)) {
            self.watchers.insert(TokenId::SCOPE, join);
        }
    }
}
