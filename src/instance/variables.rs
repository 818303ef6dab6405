//! Variable scopes, which follow Camunda 8.
//!
//! A name is looked for in the locals of some work, then in those of each subprocess around it, then in the root of
//! its process. A write goes to the nearest of these that has or declares the name, else to the root. A called
//! process is a root of its own, and sees nothing further out.

use std::borrow::Cow;
use std::sync::Arc;

use serde::Serialize;
use tsify::Tsify;

use super::activation::input_of;
use super::unit::Stage;
use super::{Instance, Library, Unit, WorkId};
use crate::expr::{Budget, Read, Variables};
use crate::graph::Work;
use crate::graph::names::{INPUT, SELF};
use crate::value::{Object, Value};

/// One holder of variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Frame {
    Locals(WorkId),
    /// The root of the process that this work runs.
    Process(WorkId),
}

/// What can be seen from a frame, behind some variables that are not yet stored anywhere.
pub(super) struct View<'a> {
    pub instance: &'a Instance,
    pub frame: Frame,
    pub nearest: Option<&'a Object>,
}

impl Variables for View<'_> {
    fn read(&self, name: &str) -> Read {
        let holders = self.instance.frames(self.frame).map(|(_, variables)| variables);
        let found = self.nearest.into_iter().chain(holders).find_map(|it| it.get(name)).cloned();
        let supplied = || match name {
            INPUT => self.instance.frames(self.frame).last().map(|(_, root)| input_of(root).into()),
            SELF => self.instance.address(),
            _ => None,
        };
        found.or_else(supplied).map_or(Read::Missing, Read::Value)
    }
}

/// One running process or subprocess, with the variables that are its own.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[tsify(rename = "RunningScope")]
pub struct ScopeView<'a> {
    /// The trace's `scopeId`. The root is 0.
    #[tsify(type = "number")]
    pub id: WorkId,
    /// The scope that started it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "number", optional)]
    pub parent_id: Option<WorkId>,
    /// The subprocess or call activity that runs it, or for the root the process.
    pub element_id: &'a str,
    /// The process that its own elements stand in.
    pub process_id: &'a str,
    /// That of the nearest multi-instance activity around it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub loop_index: Option<u32>,
    /// Its own variables, without those of the scopes around it.
    #[tsify(type = "Record<string, Json>")]
    pub variables: &'a Object,
}

impl Instance {
    /// The root, and every scope that runs inside it.
    pub fn scopes<'a>(&'a self, library: &'a Library) -> impl Iterator<Item = ScopeView<'a>> {
        let ids = std::iter::once(WorkId::ROOT).chain(self.units.iter().map(|(id, _)| id));
        ids.filter(|&id| self.runs_scope(id)).filter_map(move |id| {
            let (graph, unit) = (library.graph(self.scope(id)?.graph), self.units.get(id));
            Some(ScopeView {
                id,
                parent_id: unit.map(|unit| unit.scope),
                element_id: unit.map_or(graph.id(), |unit| unit.element_id(library)),
                process_id: &graph.definition().id,
                loop_index: self.loop_index(id),
                variables: self.frames(self.frame_in(id)).next()?.1,
            })
        })
    }

    /// Whether the work `id` runs a scope that has not finished. [`WorkId::ROOT`] always does.
    pub(crate) fn runs_scope(&self, id: WorkId) -> bool {
        id == WorkId::ROOT
            || self
                .units
                .get(id)
                .is_some_and(|unit| matches!(unit.stage, Stage::Scope | Stage::Undoing | Stage::Stopping))
    }

    /// Every variable that the work `id` can see, outermost first, with any result that an incident holds back.
    ///
    /// In a process written as code, that is its input: a handler has no business with its bindings.
    pub fn variables_at(&self, library: &Library, id: WorkId) -> Object {
        self.visible_at(library, id).into_owned()
    }

    /// The same, with no copy if one scope has them all.
    pub(crate) fn visible_at(&self, library: &Library, id: WorkId) -> Cow<'_, Object> {
        if let Some(root) = self.authored_root(library, id) {
            return Cow::Owned(input_of(root));
        }
        let mut visible = self.variables_from(self.frame_at(id));
        if let Some(Stage::Finishing(held)) = self.units.get(id).map(|unit| &unit.stage) {
            merge(visible.to_mut(), &held.variables);
        }
        visible
    }

    /// Like [`variables_at`](Self::variables_at), unless they are more than about `most_bytes` of JSON.
    pub(crate) fn small_variables_at(
        &self,
        library: &Library,
        id: WorkId,
        most_bytes: usize,
    ) -> Option<Cow<'_, Object>> {
        if let Some(root) = self.authored_root(library, id) {
            return Some(input_of(root)).filter(|input| input.room_after(most_bytes).is_some()).map(Cow::Owned);
        }
        self.frames(self.frame_at(id)).try_fold(most_bytes, |room, (_, variables)| variables.room_after(room))?;
        Some(self.visible_at(library, id))
    }

    /// The variables of the process that the work `id` stands in, if that was written as code.
    fn authored_root(&self, library: &Library, id: WorkId) -> Option<&Object> {
        let graph = self.units.get(id).map_or(self.root.graph, |unit| unit.graph);
        library.graph(graph).is_authored().then(|| self.frames(self.frame_at(id)).last())?.map(|(_, root)| root)
    }

    pub(super) fn variables_from(&self, frame: Frame) -> Cow<'_, Object> {
        let holders = || self.frames(frame).map(|(_, variables)| variables).filter(|variables| !variables.is_empty());
        if holders().nth(1).is_none() {
            return holders().next().map_or_else(Cow::default, Cow::Borrowed);
        }
        let mut holders: Vec<_> = holders().collect();
        let mut visible = holders.pop().cloned().unwrap_or_default();
        holders.into_iter().rev().for_each(|nearer| merge(&mut visible, nearer));
        Cow::Owned(visible)
    }

    /// The nearest work around `id`, itself included, that holds any variable or runs a process.
    pub(crate) fn nearest_holder(&self, id: WorkId) -> WorkId {
        let holds = |(frame, variables): &(Frame, &Object)| matches!(frame, Frame::Process(_)) || !variables.is_empty();
        match self.frames(self.frame_at(id)).find(holds) {
            Some((Frame::Locals(holder) | Frame::Process(holder), _)) => holder,
            None => WorkId::ROOT,
        }
    }

    pub(super) fn frame_at(&self, id: WorkId) -> Frame {
        if id == WorkId::ROOT { Frame::Process(id) } else { Frame::Locals(id) }
    }

    /// The frame that the elements of a scope see first.
    pub(super) fn frame_in(&self, scope: WorkId) -> Frame {
        let is_process = scope == WorkId::ROOT || self.scope(scope).is_some_and(|scope| scope.written.is_some());
        if is_process { Frame::Process(scope) } else { Frame::Locals(scope) }
    }

    pub(super) fn view(&self, frame: Frame) -> View<'_> {
        View { instance: self, frame, nearest: None }
    }

    /// The frame that a write of `name` goes to, from the frame `from`.
    pub(super) fn holder_of(&self, library: &Library, from: Frame, name: &str) -> Option<Frame> {
        let holds = |(frame, variables): &(Frame, &Object)| match *frame {
            Frame::Locals(id) => {
                variables.get(name).is_some() || self.units.get(id).is_some_and(|it| it.declares(library, name))
            }
            Frame::Process(_) => true,
        };
        self.frames(from).find(holds).map(|(frame, _)| frame)
    }

    pub(super) fn write(&mut self, holder: Frame, name: Arc<str>, value: Value) {
        let variables = match holder {
            Frame::Locals(id) => self.units.get_mut(id).map(|unit| &mut unit.locals),
            Frame::Process(id) => self.scope_mut(id).map(|scope| {
                if let Some(written) = &mut scope.written {
                    written.insert(name.clone(), Value::Null);
                }
                &mut scope.variables
            }),
        };
        if let Some(variables) = variables {
            variables.insert(name, value);
        }
    }

    /// `first` and the frames around it, with their variables.
    pub(super) fn frames(&self, first: Frame) -> impl Iterator<Item = (Frame, &Object)> {
        let mut next = Some(first);
        std::iter::from_fn(move || {
            let frame = next.take()?;
            match frame {
                Frame::Process(id) => Some((frame, &self.scope(id)?.variables)),
                Frame::Locals(id) => {
                    let unit = self.units.get(id)?;
                    next = Some(self.frame_in(unit.scope));
                    Some((frame, &unit.locals))
                }
            }
        })
    }
}

impl Unit {
    /// The variables of a called process that it set itself, and that no output mapping sets.
    pub(super) fn handed_back(&self, variables: Object, mapped: &Object) -> Object {
        let written = self.child.as_ref().and_then(|child| child.written.as_deref());
        let was_set = |name: &str| written.is_none_or(|written| written.get(name).is_some());
        variables.into_iter().filter(|(name, _)| was_set(name) && mapped.get(name).is_none()).collect()
    }

    /// Keeps what its loop reads of a result that no mapping lets out. Anything more would hide outer variables.
    pub(super) fn keep_for_loop(&mut self, library: &Library, result: Object, mapped: &Object) {
        let Some(repetition) = self.graph(library).node(self.node).repetition() else { return };
        self.locals.extend(result.into_iter().filter(|(name, _)| repetition.reads(name) && mapped.get(name).is_none()));
    }

    /// Keeps the `mapped` variables that are the work's own, and gives the rest.
    pub(super) fn keep_own(&mut self, library: &Library, mapped: Object) -> Object {
        let is_output_element = |name: &Arc<str>| self.binding(library).iteration_local.as_ref() == Some(name);
        let is_own = |(name, _): &(Arc<str>, Value)| {
            is_output_element(name) || self.child.is_none() && self.declares(library, name)
        };
        let (own, leaving): (Object, Object) = mapped.into_iter().partition(is_own);
        self.locals.extend(own);
        leaving
    }

    /// Whether its subprocess has a data object of this name. The listener of an event subprocess, or the mapping of
    /// its start event, holds such values until the subprocess starts, so that each run of it has its own.
    pub(super) fn declares(&self, library: &Library, name: &str) -> bool {
        let is_own = !matches!(self.binding(library).work, Work::Assign | Work::Decision | Work::Incident);
        is_own
            && self.graph(library).body_of(self.node).is_some_and(|body| body.scope().data.iter().any(|it| it == name))
    }
}

/// Sets each variable of `nearer` in `variables`.
pub(super) fn merge(variables: &mut Object, nearer: &Object) {
    for (name, value) in nearer.iter() {
        variables.insert(name.clone(), value.clone());
    }
}

/// `base` with `value` at `path` inside it. What stands in the way and is not a context gives way to one.
pub(super) fn with_path(base: Option<&Value>, path: &[Arc<str>], value: Value, budget: &Budget) -> Value {
    let Some((key, rest)) = path.split_first() else { return value };
    let mut context = base.and_then(Value::as_object).cloned().unwrap_or_default();
    budget.spend(context.len() as u64);
    let inner = with_path(context.get(key), rest, value, budget);
    context.insert(key.clone(), inner);
    context.into()
}
