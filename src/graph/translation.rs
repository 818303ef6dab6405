//! From the elements of one graph to those of another revision of it, with every reason why some do not map.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::mem::discriminant;

use super::{Behavior, FlowId, Graph, Node, NodeId, Repetition};
use crate::model::GroupKind;
use crate::value::{Map, Object};
use crate::{Finding, Severity};

/// What a migration is told. Whatever it does not name keeps its id.
#[derive(Debug, Default)]
pub struct Renaming {
    /// The new id of each element, flow or process. A boundary event or an event subprocess with none stops listening.
    pub elements: BTreeMap<String, Option<String>>,
    /// The new name of each variable.
    pub variables: BTreeMap<String, String>,
    objections: RefCell<Vec<Finding>>,
    /// Their messages, since many tokens may raise one objection.
    said: RefCell<Map<()>>,
}

/// One scope, before and after.
#[derive(Clone, Copy)]
pub struct Translation<'a> {
    /// The graph that it has run on.
    pub from: &'a Graph,
    /// The graph that it is to run on.
    pub to: &'a Graph,
    /// What changes its name.
    pub renaming: &'a Renaming,
}

impl Renaming {
    /// The new id of whatever had `id`, unless it is dropped.
    pub fn id<'a>(&'a self, id: &'a str) -> Option<&'a str> {
        self.elements.get(id).map_or(Some(id), Option::as_deref)
    }

    /// The new name of a variable.
    pub fn variable<'a>(&'a self, name: &'a str) -> &'a str {
        self.variables.get(name).map_or(name, String::as_str)
    }

    /// `variables` under their new names. Two that would share one are an objection.
    pub fn renamed(&self, variables: &Object) -> Object {
        let mut renamed = Object::new();
        for (name, value) in variables.iter() {
            let name = self.variables.get(&**name).map_or_else(|| name.clone(), |it| it.as_str().into());
            if renamed.insert(name.clone(), value.clone()).is_some() {
                self.object("", None, format!("Two variables would have the name {name:?}."));
            }
        }
        renamed
    }

    /// Notes one reason why the migration cannot be made.
    pub fn object(&self, id: &str, line: Option<u32>, message: String) {
        if self.said.borrow_mut().insert(message.as_str().into(), ()).is_none() {
            let mut finding = Finding::new(Severity::Error, "unmapped", id, line, message);
            finding.element_id.take_if(|id| id.is_empty());
            self.objections.borrow_mut().push(finding);
        }
    }

    /// Whether there is any such reason yet.
    pub fn has_objections(&self) -> bool {
        !self.objections.borrow().is_empty()
    }

    /// All the reasons so far.
    pub fn take_objections(&self) -> Vec<Finding> {
        self.said.take();
        self.objections.take()
    }
}

impl Translation<'_> {
    /// Objects with a sentence that begins with an element of the old graph.
    pub fn object(&self, node: NodeId, predicate: &str) {
        self.renaming.object(self.from.id_of(node), None, format!("{} {predicate}.", self.from.describe(node)));
    }

    /// What stands for `node` in the new graph, if anything does.
    pub fn counterpart(&self, node: NodeId) -> Option<NodeId> {
        match self.from.element(node) {
            Some(element) => self.to.find_node(self.renaming.id(&element.id)?),
            None => Some(self.to.scope_node()),
        }
    }

    /// The counterpart of a node that is live, which must be of the same kind.
    pub fn node(&self, node: NodeId) -> Option<NodeId> {
        let Some(counterpart) = self.counterpart(node) else {
            let advice = if self.listens(node) { "Map it to another, or to null" } else { "Map it to another" };
            self.object(node, &format!("is live, and its scope has no such element in the new definition. {advice}"));
            return None;
        };
        let difference = difference(self.from.node(node), self.to.node(counterpart))
            .or_else(|| self.difference_in_members(node, counterpart));
        difference.inspect(|what| {
            self.object(node, &format!("is live, and {:?} differs from it in {what}", self.to.id_of(counterpart)))
        });
        difference.is_none().then_some(counterpart)
    }

    /// In a process written as code, members that have begun keep their parameters, and branches their positions.
    pub fn difference_in_members(&self, old: NodeId, new: NodeId) -> Option<&'static str> {
        let parameters = |graph, node| parameters_of(graph, node).into_iter();
        let keeps_parameters = parameters(self.from, old).zip(parameters(self.to, new)).all(|(before, after)| {
            after.is_none_or(|after| before.is_some_and(|before| self.renaming.variable(before) == after))
        });
        let branches = branches_of(self.from, old).map(|id| self.renaming.id(id));
        match (keeps_parameters, branches.eq(branches_of(self.to, new).map(Some))) {
            (false, _) => Some("the parameters of its function"),
            (_, false) => Some("its branches or their order"),
            _ => None,
        }
    }

    /// The counterpart of a flow that holds a token: the one with its id, or else the one between the same elements.
    pub fn flow(&self, flow: FlowId) -> Option<FlowId> {
        let (edge, id) = (self.from.edge(flow), &self.from.flow(flow).id);
        let target = self.node(edge.target)?;
        let (new_id, source) = (self.renaming.id(id), self.counterpart(edge.source));
        // A join may have very many incoming flows, where their sources seldom have many outgoing ones.
        let outgoing = source.map_or(&[][..], |source| &self.to.node(source).outgoing);
        let mut between = outgoing.iter().filter(|&&it| self.to.edge(it).target == target);
        let has_id = |flow: &&FlowId| Some(&*self.to.flow(**flow).id) == new_id;
        let found = between.clone().chain(&self.to.node(target).incoming).find(has_id).or_else(|| between.next());
        if found.is_none() {
            self.object(
                edge.target,
                &format!("holds a token from the flow {id:?}, which it does not have in the new definition"),
            );
        }
        found.copied()
    }

    /// Whether a listener at `node` is to be dropped.
    pub fn drops(&self, node: NodeId) -> bool {
        self.listens(node) && self.renaming.id(self.from.id_of(node)).is_none()
    }

    fn listens(&self, node: NodeId) -> bool {
        matches!(self.from.node(node).behavior, Behavior::Boundary | Behavior::EventSubProcess(_))
    }
}

/// The variables that each item of a partition, or each pass of a recurrence, begins with.
fn parameters_of(graph: &Graph, node: NodeId) -> [Option<&str>; 2] {
    let Some(element) = graph.element(node).filter(|_| graph.is_authored()) else { return [None; 2] };
    match (&element.multi_instance, element.policy.as_ref().and_then(|it| it.recurrence.as_ref())) {
        (Some(it), _) => [it.item_variable.as_deref(), it.index_variable.as_deref()],
        (_, Some(it)) => [Some(&it.progress_variable), Some(&it.occurrence_variable)],
        _ => [None; 2],
    }
}

/// The first element of each branch of a fork.
fn branches_of(graph: &Graph, node: NodeId) -> impl Iterator<Item = &str> {
    let is_fork = graph.node(node).group().is_some_and(|group| group.policy.kind != GroupKind::Partition);
    graph.body_of(node).filter(|_| is_fork).into_iter().flat_map(|body| {
        let after = move |node: NodeId| body.node(node).outgoing.iter().map(move |&flow| body.edge(flow).target);
        body.starts.candidates().iter().copied().flat_map(after).flat_map(after).map(|first| body.id_of(first))
    })
}

/// What two nodes differ in, of all that a token which stands in one depends on.
fn difference(old: &Node, new: &Node) -> Option<&'static str> {
    let repetition = |node: &Node| match node.repetition() {
        Some(Repetition::MultiInstance(it)) => {
            let group = it.group.as_ref().map(|group| (group.policy.kind, group.policy.required));
            Some((Some((it.sequential, it.completion.is_some(), group)), node.assignment().is_some()))
        }
        Some(Repetition::Standard(it)) => Some((None, it.recurrence.is_some())),
        None => None,
    };
    let triggers = |node: &Node| node.triggers.iter().map(|it| discriminant(&it.cause)).collect::<Vec<_>>();
    let effects = |node: &Node| node.effects().iter().map(discriminant).collect::<Vec<_>>();
    let differences = [
        (discriminant(&old.behavior) != discriminant(&new.behavior), "its kind"),
        (repetition(old) != repetition(new), "how it loops"),
        (triggers(old) != triggers(new) || effects(old) != effects(new), "its events"),
    ];
    differences.into_iter().find(|(differs, _)| *differs).map(|(_, what)| what)
}
