//! The stored form of an instance. It is state and not a log: reading it decides nothing again.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::cycles::LastPoint;
use super::library::GraphId;
use super::pool::{Pool, Pooled, unstow};
use super::trace::{Trace, Tracing};
use super::unit::{Incident, Stage};
use super::{Failure, Instance, Library, Scope, Status, Unit, Units, WorkId};
use crate::graph::NodeId;
use crate::interpreter::{State, TokenId};
use crate::value::{Object, Value};
use crate::{Error, ErrorCode};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct SavedInstance<'a> {
    status: Status,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    failure: Option<Box<Failure>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    last_point: Option<Box<LastPoint>>,
    root: SavedScope,
    work: Vec<SavedUnit<'a>>,
}

#[derive(Serialize, Deserialize)]
struct SavedScope {
    graph: GraphId,
    depth: u32,
    /// A scope that has ended for good has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    state: Option<String>,
    variables: Object,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pooled: Pooled,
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
    locals: Object,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pooled: Pooled,
    stage: Cow<'a, Stage>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    incident: Option<Box<Incident>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    child: Option<SavedScope>,
}

impl Instance {
    /// `None` if the pool runs out of room.
    pub(crate) fn save<'a>(&'a self, library: &'a Library, pool: &mut Pool) -> Option<SavedInstance<'a>> {
        let root = self.root.save(pool)?;
        let work = self.units.iter().map(|(id, unit)| unit.save(library, id, pool)).collect::<Option<_>>()?;
        let (failure, last_point) = (self.failure.clone(), self.last_point.clone());
        Some(SavedInstance { status: self.status, failure, last_point, root, work })
    }
}

impl Unit {
    fn save<'a>(&'a self, library: &'a Library, id: WorkId, pool: &mut Pool) -> Option<SavedUnit<'a>> {
        let Self { scope, token, graph, node, loop_index, .. } = *self;
        let binding_ref = Cow::Borrowed(&*self.binding(library).binding_ref);
        let (locals, pooled) = pool.stow(&self.locals);
        let (stage, incident) = (Cow::Borrowed(&self.stage), self.incident.clone());
        let child = if let Some(child) = &self.child { Some(child.save(pool)?) } else { None };
        Some(SavedUnit {
            id,
            scope,
            token,
            graph,
            binding_ref,
            node,
            loop_index,
            locals,
            pooled,
            stage,
            incident,
            child,
        })
    }
}

impl Scope {
    fn save(&self, pool: &mut Pool) -> Option<SavedScope> {
        let state = if let Some(state) = &self.state { Some(pool.write(state)?) } else { None };
        let (variables, pooled) = pool.stow(&self.variables);
        Some(SavedScope {
            graph: self.graph,
            depth: self.depth,
            state,
            variables,
            pooled,
            written: self.written.clone(),
        })
    }
}

impl SavedInstance<'_> {
    /// `sequence` is the last work id that the instance's owner has given out.
    pub fn restore(
        self,
        library: &Library,
        pool: &[Value],
        sequence: u64,
        tracing: Tracing,
    ) -> Result<Instance, Error> {
        let root = self.root.restore(library, pool)?;
        let (status, failure, last_point, trace) = (self.status, self.failure, self.last_point, Trace::new(tracing));
        let mut instance = Instance { status, failure, last_point, root, units: Units::default(), trace };
        let (mut placed, mut last) = (Vec::new(), WorkId::ROOT);
        for saved in self.work {
            let id = saved.id;
            if std::mem::replace(&mut last, id) >= id || u64::from(id) > sequence {
                return Err(misfit());
            }
            let unit = saved.restore(library, pool)?;
            placed.push((id, unit.scope, unit.token, unit.graph, unit.child.as_ref().map(|child| child.depth)));
            instance.units.insert(library, id, unit);
        }
        for &(id, scope, token, graph, child_depth) in &placed {
            // Depths that rise by one rule out a scope that is inside itself.
            let fits = |it: &&mut Scope| {
                it.graph == graph && child_depth.is_none_or(|depth| depth.checked_sub(1) == Some(it.depth))
            };
            instance.scope_mut(scope).filter(fits).ok_or_else(misfit)?.units.0.insert(token, id);
        }
        for (id, ..) in placed {
            instance.add_watcher(library, id);
        }
        Ok(instance)
    }
}

impl SavedScope {
    fn restore(self, library: &Library, pool: &[Value]) -> Result<Scope, Error> {
        if !library.has_graph(self.graph) {
            return Err(misfit());
        }
        let state = self.state.map(|json| State::from_json(library.graph(self.graph), &json)).transpose()?;
        Ok(Scope {
            written: self.written,
            ..Scope::new(self.graph, state, self.depth, unstow(self.variables, self.pooled, pool).ok_or_else(misfit)?)
        })
    }
}

impl SavedUnit<'_> {
    fn restore(self, library: &Library, pool: &[Value]) -> Result<Unit, Error> {
        let graph =
            library.has_graph(self.graph).then(|| library.graph(self.graph)).filter(|it| it.has_node(self.node));
        Ok(Unit {
            scope: self.scope,
            token: self.token,
            graph: self.graph,
            binding: graph.and_then(|graph| graph.find_binding(&self.binding_ref)).ok_or_else(misfit)?,
            node: self.node,
            loop_index: self.loop_index,
            locals: unstow(self.locals, self.pooled, pool).ok_or_else(misfit)?,
            stage: self.stage.into_owned(),
            incident: self.incident,
            child: self.child.map(|child| child.restore(library, pool).map(Box::new)).transpose()?,
        })
    }
}

fn misfit() -> Error {
    Error::new(ErrorCode::InvalidState, "The saved instance is damaged: its work does not fit its model.")
}
