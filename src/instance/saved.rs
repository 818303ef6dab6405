//! The stored form of an instance. It is state and not a log: reading it decides nothing again.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::library::GraphId;
use super::trace::{Trace, Tracing};
use super::unit::{Incident, Stage};
use super::{Failure, Instance, Library, Scope, Status, Unit, Units, WorkId};
use crate::graph::NodeId;
use crate::interpreter::{State, TokenId};
use crate::value::Object;
use crate::{Error, ErrorCode};

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedInstance<'a> {
    status: Status,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    failure: Option<Box<Failure>>,
    root: SavedScope<'a>,
    work: Vec<SavedUnit<'a>>,
}

#[derive(Serialize, Deserialize)]
struct SavedScope<'a> {
    graph: GraphId,
    depth: u32,
    /// A scope that has ended for good has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    state: Option<String>,
    variables: Cow<'a, Object>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    written: Option<Box<Object>>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct SavedUnit<'a> {
    id: WorkId,
    scope: WorkId,
    token: TokenId,
    graph: GraphId,
    binding_ref: Cow<'a, str>,
    node: NodeId,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    loop_index: Option<u32>,
    locals: Cow<'a, Object>,
    stage: Cow<'a, Stage>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    incident: Option<Box<Incident>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    child: Option<SavedScope<'a>>,
}

impl Instance {
    pub(crate) fn save<'a>(&'a self, library: &'a Library) -> SavedInstance<'a> {
        let save_unit = |(id, unit): (WorkId, &'a Unit)| SavedUnit {
            id,
            scope: unit.scope,
            token: unit.token,
            graph: unit.graph,
            binding_ref: Cow::Borrowed(&unit.binding(library).binding_ref),
            node: unit.node,
            loop_index: unit.loop_index,
            locals: Cow::Borrowed(&unit.locals),
            stage: Cow::Borrowed(&unit.stage),
            incident: unit.incident.clone(),
            child: unit.child.as_deref().map(Scope::save),
        };
        let work = self.units.iter().map(save_unit).collect();
        SavedInstance { status: self.status, failure: self.failure.clone(), root: self.root.save(), work }
    }
}

impl Scope {
    fn save(&self) -> SavedScope<'_> {
        let state = self.state.as_ref().map(State::to_json);
        let variables = Cow::Borrowed(&self.variables);
        SavedScope { graph: self.graph, depth: self.depth, state, variables, written: self.written.clone() }
    }
}

impl SavedInstance<'_> {
    /// `sequence` is the last work id that the instance's owner has given out.
    pub fn restore(self, library: &Library, sequence: u64, tracing: Tracing) -> Result<Instance, Error> {
        let root = self.root.restore(library)?;
        let (status, failure, trace) = (self.status, self.failure, Trace::new(tracing));
        let mut instance = Instance { status, failure, root, units: Units::default(), trace };
        let (mut placed, mut last) = (Vec::new(), WorkId::ROOT);
        for saved in self.work {
            let id = saved.id;
            if std::mem::replace(&mut last, id) >= id || u64::from(id) > sequence {
                return Err(misfit());
            }
            let unit = saved.restore(library)?;
            placed.push((id, unit.scope, unit.token, unit.graph, unit.child.as_ref().map(|child| child.depth)));
            instance.units.insert(library, id, unit);
        }
        for (id, scope, token, graph, child_depth) in placed {
            // Depths that rise by one rule out a scope that is inside itself.
            let fits = |it: &&mut Scope| {
                it.graph == graph && child_depth.is_none_or(|depth| depth.checked_sub(1) == Some(it.depth))
            };
            instance.scope_mut(scope).filter(fits).ok_or_else(misfit)?.units.0.insert(token, id);
        }
        Ok(instance)
    }
}

impl SavedScope<'_> {
    fn restore(self, library: &Library) -> Result<Scope, Error> {
        if !library.has_graph(self.graph) {
            return Err(misfit());
        }
        let state = self.state.map(|json| State::from_json(library.graph(self.graph), &json)).transpose()?;
        Ok(Scope { written: self.written, ..Scope::new(self.graph, state, self.depth, self.variables.into_owned()) })
    }
}

impl SavedUnit<'_> {
    fn restore(self, library: &Library) -> Result<Unit, Error> {
        let graph =
            library.has_graph(self.graph).then(|| library.graph(self.graph)).filter(|it| it.has_node(self.node));
        Ok(Unit {
            scope: self.scope,
            token: self.token,
            graph: self.graph,
            binding: graph.and_then(|graph| graph.find_binding(&self.binding_ref)).ok_or_else(misfit)?,
            node: self.node,
            loop_index: self.loop_index,
            locals: self.locals.into_owned(),
            stage: self.stage.into_owned(),
            incident: self.incident,
            child: self.child.map(|child| child.restore(library).map(Box::new)).transpose()?,
        })
    }
}

fn misfit() -> Error {
    Error::new(ErrorCode::InvalidState, "The saved instance is damaged: its work does not fit its model.")
}
