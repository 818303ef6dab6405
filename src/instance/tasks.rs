//! The open tasks and incidents of an instance, and finding the one that a caller means.

use std::collections::BTreeMap;

use serde::Serialize;
use tsify::Tsify;

use super::unit::Stage;
use super::{IncidentCode, Instance, Library, Unit, WorkId};
use crate::error::quoted_list;
use crate::graph::Work;
use crate::graph::names::{SUBJECT, TASK_INPUT};
use crate::interpreter::Choice;
use crate::model::{Contract, ElementType, Retry};
use crate::value::Value;
use crate::{Error, ErrorCode};

/// Something that waits for a handler or a person.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct TaskView<'a> {
    /// Its number in the instance.
    #[tsify(type = "number")]
    pub work: WorkId,
    /// The element that it stands for.
    pub element_id: &'a str,
    /// The name of its handler: the vendor's task type, else the element's id.
    #[serde(rename = "type")]
    pub task_type: &'a str,
    /// What it asks for.
    pub kind: TaskKind,
    /// The element's label.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<&'a str>,
    /// The type of the element.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub element_type: Option<ElementType>,
    /// The process that the element stands in, which may be a called one.
    pub process_id: &'a str,
    /// That of the nearest multi-instance activity around it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub loop_index: Option<u32>,
    /// Fixed text for the handler.
    #[tsify(type = "Record<string, string>")]
    pub headers: &'a BTreeMap<String, String>,
    /// Who should do it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub assignee: Option<&'a str>,
    /// Who may do it.
    pub candidate_users: &'a [String],
    /// Whose members may do it.
    pub candidate_groups: &'a [String],
    /// The text of a script in a language that Tokenway does not evaluate.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub script: Option<&'a str>,
    /// What a decision or an activation may be answered with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub options: Option<&'a [Choice]>,
    /// Whether more than one option may be chosen.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub several: Option<bool>,
    /// In a process written as code: the declaration that it uses. Its result is then one value, which may be any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub operation: Option<&'a Contract>,
    /// How that process would have it attempted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retry: Option<&'a Retry>,
    /// What that process gives its handler.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "Json")]
    pub input: Option<&'a Value>,
    /// What a transition is of.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "string | number")]
    pub subject: Option<&'a Value>,
}

/// What an open task asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum TaskKind {
    /// Work to be done. In a sketch, also a call of a process that is not there.
    Task,
    /// A choice among its options.
    Decision,
    /// In a sketch, the activities to start in an ad-hoc subprocess.
    Activation,
    /// In a sketch, an event that the drawing does not describe. Completing the task makes it occur.
    Event,
}

/// Work that is held up until someone resolves it.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct IncidentView<'a> {
    /// Its number in the instance.
    #[tsify(type = "number")]
    pub work: WorkId,
    /// The element that is held up.
    pub element_id: &'a str,
    /// The process that the element stands in, which may be a called one.
    pub process_id: &'a str,
    /// The kind of incident.
    pub code: IncidentCode,
    /// The cause, for people.
    pub message: &'a str,
    /// The element's line in its file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// That of the nearest multi-instance activity around it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub loop_index: Option<u32>,
}

/// How a caller names some work.
#[derive(Clone, Copy, Debug)]
pub enum Selector<'a> {
    /// By its number.
    Work(WorkId),
    /// As the oldest of an element, perhaps in one iteration.
    Element(&'a str, Option<u32>),
    /// As one of an element, by the number of older ones.
    Nth(&'a str, u32),
}

/// The kind of work that a caller is after.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    /// An open task.
    Task,
    /// An incident.
    Incident,
    /// Either of those.
    TaskOrIncident,
    /// A catch of any kind that is armed.
    Event,
}

static NO_HEADERS: BTreeMap<String, String> = BTreeMap::new();

impl Instance {
    /// The open tasks, oldest first. A task under an incident is not open.
    pub fn tasks<'a>(&'a self, library: &'a Library) -> impl Iterator<Item = TaskView<'a>> {
        self.units.iter().filter_map(|(id, unit)| unit.task(library, id))
    }

    /// The ids of its work after `id`, oldest first.
    pub(crate) fn work_after(&self, id: WorkId) -> impl Iterator<Item = WorkId> {
        self.units.after(id)
    }

    /// The id of the element of the work `id`.
    pub(crate) fn element_of<'a>(&self, library: &'a Library, id: WorkId) -> Option<&'a str> {
        Some(self.units.get(id)?.element_id(library))
    }

    /// The work `id`, if it is an open task.
    pub fn task<'a>(&'a self, library: &'a Library, id: WorkId) -> Option<TaskView<'a>> {
        self.units.get(id)?.task(library, id)
    }

    /// If the work `id` is an open task: a number that it shares with the tasks that differ from it only in their
    /// number and loop index, or 0 if it has details of its own.
    pub(crate) fn task_class(&self, library: &Library, id: WorkId) -> Option<u32> {
        let unit = self.units.get(id).filter(|unit| unit.task_kind(library).is_some())?;
        Some(if matches!(unit.stage, Stage::Task(None)) { library.binding_number(unit.graph, unit.binding) } else { 0 })
    }

    /// What a process written as code gives the handler of the task `id`.
    pub(crate) fn task_input(&self, id: WorkId) -> Option<&Value> {
        self.units.get(id)?.locals.get(TASK_INPUT)
    }

    /// The loop index of the nearest multi-instance activity around the work `id`.
    pub fn loop_index(&self, id: WorkId) -> Option<u32> {
        self.units.get(id)?.loop_index
    }

    /// The incidents, by the age of their work.
    pub fn incidents<'a>(&'a self, library: &'a Library) -> impl Iterator<Item = IncidentView<'a>> {
        self.units.iter().filter_map(|(work, _)| self.incident(library, work))
    }

    /// The incident that holds the work `id`, if any does.
    pub fn incident<'a>(&'a self, library: &'a Library, work: WorkId) -> Option<IncidentView<'a>> {
        let unit = self.units.get(work)?;
        let (incident, graph) = (unit.incident.as_ref()?, unit.graph(library));
        Some(IncidentView {
            work,
            element_id: unit.element_id(library),
            process_id: &graph.definition().id,
            code: incident.code,
            message: &incident.message,
            line: graph.line_of(unit.node),
            loop_index: unit.loop_index,
        })
    }

    /// The work that `selector` names. The refusal says what there is instead.
    pub(crate) fn require(&mut self, library: &Library, selector: Selector, wanted: Wanted) -> Result<WorkId, Error> {
        if let Some(work) = self.find(library, selector, wanted) {
            return Ok(work);
        }
        let noun = match wanted {
            Wanted::Task => "open task",
            Wanted::Incident => "incident",
            Wanted::TaskOrIncident => "open task or incident",
            Wanted::Event => "armed event",
        };
        let instead = match quoted_list(self.elements_with(library, wanted)) {
            _ if self.status.has_ended() => "The instance has ended.".to_owned(),
            _ if self.find(library, selector, Wanted::Incident).is_some() => "It has an incident.".to_owned(),
            none if none.is_empty() => format!("The instance has no {noun}."),
            elements => format!("The instance has one at {elements}."),
        };
        let refusal = |place: String| Error::new(ErrorCode::NotFound, format!("There is no {noun} {place}. {instead}"));
        Err(match selector {
            Selector::Work(_) => refusal("with that id".to_owned()),
            Selector::Element(id, None) => refusal(format!("at {id:?}")).at_element(id, None),
            Selector::Nth(id, nth) => refusal(format!("at {id:?} with {nth} before it")).at_element(id, None),
            Selector::Element(id, Some(index)) => {
                refusal(format!("at {id:?} with the loop index {index}")).at_element(id, None)
            }
        })
    }

    /// The work that `selector` names, if it is of the kind wanted.
    fn find(&mut self, library: &Library, selector: Selector, wanted: Wanted) -> Option<WorkId> {
        match selector {
            Selector::Work(id) => self.units.get(id).filter(|unit| unit.is(library, wanted)).map(|_| id),
            Selector::Nth(element, nth) => self.all_at(library, element, wanted).nth(nth as usize),
            Selector::Element(element, index) => {
                self.units.oldest(library, element, index, &|unit| unit.is(library, wanted))
            }
        }
    }

    /// The work of the kind wanted that an element has, oldest first.
    pub(crate) fn all_at(&self, library: &Library, element: &str, wanted: Wanted) -> impl Iterator<Item = WorkId> {
        let fits = move |unit: &Unit| unit.element_id(library) == element && unit.is(library, wanted);
        self.units.iter().filter(move |(_, unit)| fits(unit)).map(|(id, _)| id)
    }

    /// The elements that have work of the kind wanted, oldest first.
    fn elements_with<'a>(&'a self, library: &'a Library, wanted: Wanted) -> impl Iterator<Item = &'a str> {
        self.units.iter().filter(move |(_, unit)| unit.is(library, wanted)).map(|(_, unit)| unit.element_id(library))
    }

    /// The oldest activation work that has the first of `elements` among its options.
    pub(crate) fn activation_of(&self, library: &Library, elements: &[String]) -> Result<WorkId, Error> {
        let element = elements.first().map_or("", String::as_str);
        let offers = |unit: &Unit| match (&unit.binding(library).work, &unit.stage) {
            (Work::Activation, Stage::Question(Some(it))) => it.options.iter().any(|option| option.id == element),
            _ => false,
        };
        self.units.iter().find(|(_, unit)| offers(unit)).map(|(id, _)| id).ok_or_else(|| {
            let message = format!("No running ad-hoc subprocess can activate {element:?}.");
            Error::new(ErrorCode::NotFound, message).at_element(element, None)
        })
    }
}

impl Unit {
    fn is(&self, library: &Library, wanted: Wanted) -> bool {
        match wanted {
            Wanted::Task => self.task_kind(library).is_some(),
            Wanted::Incident => self.incident.is_some(),
            Wanted::TaskOrIncident => self.incident.is_some() || self.task_kind(library).is_some(),
            Wanted::Event if self.incident.is_some() => false,
            Wanted::Event => {
                matches!(self.stage, Stage::Timer(_) | Stage::Message(_) | Stage::Signal(_) | Stage::Condition(_))
                    || self.task_kind(library) == Some(TaskKind::Event)
            }
        }
    }

    pub(super) fn task_kind(&self, library: &Library) -> Option<TaskKind> {
        match &self.stage {
            _ if self.incident.is_some() => None,
            Stage::Task(_) => Some(TaskKind::Task),
            Stage::Message(wait) if wait.name.is_none() => library.is_sketch().then_some(TaskKind::Event),
            Stage::Question(_) => match self.binding(library).work {
                Work::Decision => Some(TaskKind::Decision),
                Work::Activation => library.is_sketch().then_some(TaskKind::Activation),
                Work::Call(_) => Some(TaskKind::Task),
                _ => Some(TaskKind::Event),
            },
            _ => None,
        }
    }

    pub(super) fn task_type<'a>(&'a self, library: &'a Library) -> Option<&'a str> {
        match (&self.stage, &self.binding(library).work) {
            (Stage::Task(Some(details)), _) => Some(&details.task_type),
            (_, Work::Task(task)) => task.task_type.fixed().map(|it| &**it),
            _ => None,
        }
    }

    fn task<'a>(&'a self, library: &'a Library, work: WorkId) -> Option<TaskView<'a>> {
        let kind = self.task_kind(library)?;
        let (graph, binding, element_id) = (self.graph(library), self.binding(library), self.element_id(library));
        let settings = if let Work::Task(task) = &binding.work { Some(task) } else { None };
        let details = if let Stage::Task(details) = &self.stage { details.as_deref() } else { None };
        let question = if let Stage::Question(question) = &self.stage { question.as_deref() } else { None };
        Some(TaskView {
            work,
            element_id,
            task_type: self.task_type(library).unwrap_or(element_id),
            kind,
            name: binding.name.as_deref(),
            element_type: graph.element(self.node).map(|element| element.element_type),
            process_id: &graph.definition().id,
            loop_index: self.loop_index,
            headers: settings.map_or(&NO_HEADERS, |it| &it.headers),
            assignee: details.and_then(|it| it.assignee.as_deref()),
            candidate_users: details.map_or(&[], |it| &it.candidate_users),
            candidate_groups: details.map_or(&[], |it| &it.candidate_groups),
            script: settings.and_then(|it| Some(&*it.script.as_ref()?.source.text)),
            options: question.map(|it| &*it.options),
            several: question.map(|it| it.several),
            operation: binding.policy.as_ref().and_then(|policy| policy.contract.as_ref()),
            retry: binding.policy.as_ref().and_then(|policy| policy.retry.as_ref()),
            input: self.locals.get(TASK_INPUT),
            subject: self.locals.get(SUBJECT),
        })
    }
}

impl TaskView<'_> {
    /// Whether it is work for a machine, and so for the handler that takes every other task.
    pub(crate) fn is_automatic(&self) -> bool {
        use ElementType::{CallActivity, ManualTask, UserTask};
        self.kind == TaskKind::Task && !matches!(self.element_type, Some(UserTask | ManualTask | CallActivity))
    }
}
