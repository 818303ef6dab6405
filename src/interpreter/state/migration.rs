//! The state of a scope, on another revision of its graph. Token ids stay as they are, and so does the host's work.

use std::mem::discriminant;

use super::{Compensable, Next, Phase, Role, State, Token, TokenId};
use crate::graph::{Behavior, BindingId, Direction, Graph, Join, Members, Node, NodeId, Translation};
use crate::interpreter::step::Move;

impl State {
    /// It is only of use if `translation` has met no objection.
    pub(crate) fn migrated(&self, translation: Translation) -> Self {
        let (sequence, scope_instance_id) = (self.sequence, self.scope_instance_id.clone());
        let mut state =
            Self { sequence, scope_instance_id, phase: self.phase.clone(), ..Self::without_history(translation.to) };
        if let Phase::Failing(fault) | Phase::Failed(fault) = &mut state.phase {
            fault.node = translation.to.scope_node();
        }
        let is_dropped = |token: &Token| matches!(token.role, Role::Listener(..)) && translation.drops(token.node);
        for (id, token) in self.tokens.iter().filter(|(_, token)| !is_dropped(token)) {
            if let Some(token) = token.migrated(translation).filter(|it| state.has_place_for(translation, token, it)) {
                state.tokens.insert(translation.to, id, token);
            }
        }
        for mut entry in self.compensables.to_vec() {
            if entry.migrate(translation).is_some() {
                state.compensables.add(entry);
            }
        }
        // With a token missing, every join after it would seem to starve.
        if !translation.renaming.has_objections() {
            self.check_future(&state, translation);
        }
        state
    }

    /// The work that a token waits for.
    pub(crate) fn work_of(&self, graph: &Graph, token: TokenId) -> Option<(NodeId, BindingId)> {
        self.tokens.get(token).and_then(|token| Some((token.node, token.binding(graph)?)))
    }

    /// The tokens that stand in the flow at `node`, or that listen there on behalf of a race.
    pub(crate) fn tokens_at(&self, graph: &Graph, node: NodeId) -> impl Iterator<Item = TokenId> {
        let is_race = |id| self.tokens.get(id).is_some_and(|it| matches!(graph.node(it.node).behavior, Behavior::Race));
        let here = self.tokens.iter().filter(move |(_, token)| token.node == node);
        here.filter_map(
            move |(id, token)| {
                if token.is_on_its_way() { Some(id) } else { Some(token.owner).filter(|&it| is_race(it)) }
            },
        )
    }

    /// A listener must still listen for the same owner, and a token must wait for the same kind of work.
    fn has_place_for(&self, translation: Translation, old: &Token, new: &Token) -> bool {
        let Translation { from, to, .. } = translation;
        let owner = self.tokens.get(new.owner).map_or(to.scope_node(), |owner| owner.node);
        let is_held = owner == new.node
            || to.node(owner).catchers.contains(&new.node)
            || to.node(owner).outgoing.iter().any(|&flow| to.edge(flow).target == new.node);
        let kind = |token: &Token, graph: &Graph| token.binding(graph).map(|it| discriminant(&graph.binding(it).work));
        let complaint = match new.role {
            Role::Listener(..) if !is_held && (new.owner == TokenId::SCOPE || self.tokens.get(new.owner).is_some()) => {
                "is armed, and belongs to another element in the new definition"
            }
            Role::Queued(_) | Role::Spent(_)
                if discriminant(&from.node(old.node).join) != discriminant(&to.node(new.node).join) =>
            {
                "holds a token, and joins in another way in the new definition"
            }
            _ if kind(old, from) != kind(new, to) => "is live, and has another kind of work in the new definition",
            _ => return true,
        };
        translation.object(old.node, complaint);
        false
    }

    /// Objects to what the tokens have already passed, and the new graph would need them not to have.
    fn check_future(&self, migrated: &Self, translation: Translation) {
        let Translation { from, to, renaming } = translation;
        let stuck_before: Vec<_> =
            self.starved_joins(from).into_iter().filter_map(|join| translation.counterpart(join)).collect();
        for join in migrated.starved_joins(to).into_iter().filter(|join| !stuck_before.contains(join)) {
            let message =
                format!("{} would wait for ever for a branch that the instance has passed.", to.describe(join));
            renaming.object(to.id_of(join), to.line_of(join), message);
        }
        let (occupied, paths) = (migrated.occupied(), to.paths());
        let ahead = paths.walk(occupied.clone(), to.scope_node(), Direction::Forward);
        let behind = paths.walk(occupied, to.scope_node(), Direction::Back);
        let known: Vec<_> =
            bindings_of(from).map(|(node, name)| (translation.counterpart(node), renaming.variable(name))).collect();
        for (node, name) in bindings_of(to).filter(|(node, _)| behind[node.index()] && !ahead[node.index()]) {
            // Names are numbered where they clash, so an element that has stayed may bind another.
            let has_stayed = known.iter().any(|(binder, _)| *binder == Some(node));
            if !known.iter().any(|(binder, it)| *it == name && (*binder == Some(node) || !has_stayed)) {
                let message = format!(
                    "{} binds {name:?} at a point that the instance has passed. Map a variable to it.",
                    to.describe(node)
                );
                renaming.object(to.id_of(node), to.line_of(node), message);
            }
        }
    }

    /// The parallel joins that some token will reach, but not by every flow.
    fn starved_joins(&self, graph: &Graph) -> Vec<NodeId> {
        let joins =
            (0..graph.scope_node().0).map(NodeId).filter(|&node| matches!(graph.node(node).join, Join::Parallel));
        let (paths, mut starved) = (graph.paths(), Vec::new());
        let reached = paths.walk(self.occupied(), graph.scope_node(), Direction::Forward);
        for join in joins.filter(|join| reached[join.index()]) {
            let is_fed = |&flow| self.tokens.queued(flow).is_some() || reached[graph.edge(flow).source.index()];
            let incoming = &graph.node(join).incoming;
            starved.extend((incoming.iter().any(is_fed) && !incoming.iter().all(is_fed)).then_some(join));
        }
        starved
    }

    fn occupied(&self) -> Vec<NodeId> {
        self.tokens.iter().filter(|(_, token)| token.is_on_its_way()).map(|(_, token)| token.node).collect()
    }
}

/// The bindings of a process written as code, each with the element that makes it.
fn bindings_of(graph: &Graph) -> impl Iterator<Item = (NodeId, &str)> {
    let elements = (0..).map(NodeId).zip(&graph.scope().elements).filter(|_| graph.is_authored());
    elements.flat_map(|(node, element)| {
        let computed = || element.task.as_ref()?.script.as_ref()?.result_variable.as_deref();
        let bound = element.policy.as_ref().and_then(|policy| policy.binds.as_deref()).or_else(computed);
        let names = bound.into_iter().chain(element.outputs.iter().map(|it| it.target.as_str()));
        names.filter(|name| !name.starts_with("$$")).map(move |name| (node, name))
    })
}

impl Token {
    fn migrated(&self, translation: Translation) -> Option<Self> {
        let mut token = Self { node: translation.node(self.node)?, ..self.clone() };
        match &mut token.role {
            Role::Queued(flow) | Role::Spent(flow) => *flow = translation.flow(*flow)?,
            Role::Run(run) => {
                let mut remaining = std::mem::take(&mut run.remaining).into_vec();
                remaining.iter_mut().try_for_each(|entry| entry.migrate(translation))?;
                run.remaining = remaining.into();
            }
            Role::Loop(progress) => {
                progress.standing.iter_mut().flat_map(|it| &mut it.failure).for_each(|fault| fault.node = token.node);
                let Translation { from, to, .. } = translation;
                if progress.items.is_none() && undoes_items(to.node(token.node)) && !undoes_items(from.node(self.node))
                {
                    translation.object(self.node, "is live, and would need items that it has not kept");
                }
            }
            Role::Errand(errand) => errand.next.migrate(translation)?,
            _ => {}
        }
        Some(token)
    }
}

fn undoes_items(node: &Node) -> bool {
    node.multi_instance().is_some_and(|it| matches!(it.members, Some(Members::Collection(_))))
        && node.activity().is_some_and(|it| it.undo.is_some())
}

impl Next {
    fn migrate(&mut self, translation: Translation) -> Option<()> {
        let migrate = |node: &mut NodeId| translation.node(*node).map(|it| *node = it);
        match self {
            Self::Begin(node) => node.iter_mut().try_for_each(migrate),
            Self::Launch(nodes) => nodes.iter_mut().try_for_each(migrate),
            Self::Leave(leaving) => {
                leaving.chosen = None;
                Some(())
            }
            Self::EndIteration(_, locals, _) | Self::Repeat(locals, _) => {
                *locals = translation.renaming.renamed(locals);
                Some(())
            }
            Self::Resume(moves) => moves.iter_mut().try_for_each(|step| match step {
                Move::Arrive(flow) => translation.flow(*flow).map(|it| *flow = it),
                Move::Enter(node) => migrate(node),
                _ => Some(()),
            }),
            _ => Some(()),
        }
    }
}

impl Compensable {
    fn migrate(&mut self, translation: Translation) -> Option<()> {
        let undo = |graph: &Graph, node| graph.node(node).activity().and_then(|it| it.undo).map(|it| discriminant(&it));
        let node = translation
            .counterpart(self.node)
            .filter(|&it| undo(translation.to, it) == undo(translation.from, self.node))
            .filter(|&it| translation.difference_in_members(self.node, it).is_none());
        let Some(node) = node else {
            translation
                .object(self.node, "has completed and can be undone, but not in the same way in the new definition");
            return None;
        };
        self.iteration.iter_mut().for_each(|iteration| iteration.of = node);
        (self.node, self.locals) = (node, translation.renaming.renamed(&self.locals));
        Some(())
    }
}
