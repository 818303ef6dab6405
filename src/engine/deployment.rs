//! The models that an instance runs on. It stays on them, whatever is deployed later.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use serde::Deserialize;
use tsify::Tsify;

use super::receipts::Policies;
use super::step::Attempt;
use super::store::keys::{self, Key};
use super::{Engine, Id, store};
use crate::graph::{Binding, Graph, Mode, Template, Work};
use crate::instance::{Library, ProcessId};
use crate::json::{digest, write};
use crate::model::{Definition, ElementType, Strays};
use crate::routing::Topic;
use crate::{Error, ErrorCode, Finding, Model, Process, Severity};

/// The format of all the records in a store.
const FORMAT: u32 = 1;
/// An engine that has not committed for this long has most likely crashed, and its note can go.
const WRITER_LIFE_MILLIS: i64 = 30 * 24 * 60 * 60 * 1000;

/// What an engine was opened with.
#[derive(Debug, Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[tsify(rename = "EngineSettings")]
pub struct Settings {
    /// Random text that tells this engine from every other.
    pub nonce: String,
    /// The task types that it has handlers for, which may include `*`.
    pub handlers: Vec<String>,
    /// The task types that others serve, which may include `*`.
    pub served_elsewhere: Vec<String>,
    /// It has an interaction adapter.
    pub publishes: bool,
    /// How long a lease lasts.
    pub lease_ms: i64,
    /// How long history is kept, if not until it is purged.
    pub retention_ms: Option<i64>,
    /// How long a message waits for its catch, if not a day.
    pub buffer_ms: Option<i64>,
    /// What to do with an input that nothing waits for.
    #[tsify(type = "InputPolicies")]
    pub policies: Policies,
    /// It takes nothing from any queue, and decides by the settings of the engines that do.
    pub passive: bool,
    /// It has telemetry.
    pub measures: bool,
    /// It has a status projection.
    pub projects: bool,
}

/// A set of processes, each at one fingerprint.
#[derive(Debug)]
pub(super) struct Deployment {
    pub id: Arc<str>,
    pub library: Library,
    pub warnings: Vec<Finding>,
    /// The names that its catches and start events listen for: of messages, and of signals.
    heard: [BTreeSet<Option<Arc<str>>>; 2],
    strays: BTreeMap<Arc<str>, Strays>,
    /// The process and the element at the end of each message flow.
    flow_targets: BTreeSet<(Arc<str>, Arc<str>)>,
    /// The processes of its models that are not meant to run.
    left_out: Vec<String>,
}

/// The id and the fingerprint of each process, by id.
type Manifest = Vec<(String, String)>;

impl Deployment {
    /// The processes of `models` that are meant to run.
    pub fn of_models(models: &[&Model]) -> Result<Self, Error> {
        let (mut processes, mut left_out) = (BTreeMap::new(), Vec::new());
        let called: BTreeSet<_> = models.iter().flat_map(|model| model.processes()).flat_map(callees).collect();
        for model in models {
            let has_marks = |source| model.processes().iter().any(|it| it.source == source && is_executable(it));
            for process in model.processes() {
                let id = &process.draft.definition().id;
                if is_executable(process) || !has_marks(process.source) || called.contains(&**id) {
                    processes.insert((id, process.draft.fingerprint()), process);
                } else {
                    left_out.push(id.to_string());
                }
            }
        }
        Ok(Self { left_out, ..Self::new(&processes.into_values().collect::<Vec<_>>())? })
    }

    fn new(processes: &[&Process]) -> Result<Self, Error> {
        let library = Library::new(processes, Mode::Strict)?;
        library.processes().try_for_each(|process| library.check(process))?;
        let (mut heard, mut flow_targets) = <([BTreeSet<_>; 2], BTreeSet<_>)>::default();
        let mut strays = BTreeMap::new();
        let fixed = |name: &Option<Template>| name.as_ref().map_or(Some(None), |name| name.fixed().cloned().map(Some));
        for (_, binding) in library.bindings() {
            match &binding.work {
                Work::Message(it) => heard[0].extend(fixed(&it.message).filter(Option::is_some)),
                Work::Signal(it) => heard[1].extend(fixed(&it.signal)),
                _ => {}
            }
            if let Some((contract, policy)) =
                binding.policy.as_ref().and_then(|it| it.contract.as_ref().zip(it.strays.as_ref()))
            {
                strays.entry(contract.name.as_str().into()).or_insert_with(|| policy.clone());
            }
            let targets = binding.sends.iter().flat_map(|sends| &sends.targets);
            flow_targets.extend(targets.map(|target| ((*target.process).into(), (*target.element).into())));
        }
        let warnings = processes.iter().flat_map(|process| process.draft.findings()).cloned().collect();
        let id = digest(&write(&manifest(&library)))[..20].into();
        Ok(Self { id, library, warnings, heard, strays, flow_targets, left_out: Vec::new() })
    }

    /// A process that can be started.
    pub fn require(&self, id: &str) -> Result<ProcessId, Error> {
        let reason = match self.library.require(id) {
            Err(_) if self.left_out.iter().any(|it| it == id) => "its file does not mark it as isExecutable",
            Err(_) if self.library.processes().next().is_none() => "the engine was opened with no models",
            found => return found,
        };
        Err(Error::new(ErrorCode::NotFound, format!("The process {id:?} cannot be started: {reason}.")))
    }

    /// What the first wait for the message `name` says of those that are not taken, if it was written as code.
    pub fn strays_of(&self, name: &str) -> Option<&Strays> {
        self.strays.get(name)
    }

    pub fn hears_message(&self, name: &Option<Arc<str>>) -> bool {
        self.heard[0].contains(name)
    }

    pub fn hears_signal(&self, name: &Option<Arc<str>>) -> bool {
        self.heard[1].contains(name)
    }

    /// Only an element that a message flow leads to is sent anything by its id, and an inbox needs no index.
    pub fn can_address(&self, topic: &Topic<Id>) -> bool {
        let Topic::Element(process, element, _) = topic else { return !matches!(topic, Topic::Direct(..)) };
        self.flow_targets.contains(&(process.clone(), element.clone()))
    }
}

fn is_executable(process: &Process) -> bool {
    process.draft.definition().executable
}

fn callees(process: &Process) -> impl Iterator<Item = &str> {
    process.draft.scopes().iter().flat_map(|graph| graph.bindings()).filter_map(|binding| match &binding.work {
        Work::Call(call) => call.process.as_ref()?.fixed().map(|id| &**id),
        _ => None,
    })
}

fn manifest(library: &Library) -> Manifest {
    let roots = library.processes().map(|process| library.root(process));
    roots.map(|graph| (graph.id().to_string(), graph.fingerprint().to_owned())).collect()
}

impl Settings {
    /// The handler that takes tasks of a type.
    pub(super) fn handler_of(&self, task_type: &str, is_automatic: bool) -> Option<&str> {
        let named = |wanted| self.handlers.iter().find(|name| *name == wanted).map(String::as_str);
        let is_named_elsewhere = || self.served_elsewhere.iter().any(|name| name == task_type);
        named(task_type).or_else(|| named("*").filter(|_| is_automatic && !is_named_elsewhere()))
    }

    pub(super) fn is_served_elsewhere(&self, task_type: &str, is_automatic: bool) -> bool {
        self.served_elsewhere.iter().any(|name| name == task_type || name == "*" && is_automatic)
    }

    /// Refuses a model with work that would wait for ever. A type that is computed is only known when it is due.
    pub(super) fn check_handlers(&self, library: &Library) -> Result<(), Error> {
        let unserved = library.bindings().filter_map(|(graph, binding)| {
            let (task_type, is_automatic) = demand_of(graph, binding)?;
            if self.handler_of(task_type, is_automatic).is_some() || self.is_served_elsewhere(task_type, is_automatic) {
                return None;
            }
            let reason = if is_automatic { "" } else { "has a condition that is missing or not FEEL or JUEL, so it " };
            let message = format!("{} {reason}has the type {task_type:?}.", graph.describe(binding.node));
            let line = graph.line_of(binding.node);
            Some(Finding::new(Severity::Error, "missing-handler", &binding.element_id, line, message))
        });
        match unserved.collect::<Vec<_>>() {
            none if none.is_empty() => Ok(()),
            findings => {
                let heading = "No handler takes these tasks. Add each type to handlers, or to servedElsewhere";
                Err(Error::listing(ErrorCode::MissingHandler, heading, findings))
            }
        }
    }
}

/// The type of the handler that some work cannot do without, and whether `*` would do.
pub(super) fn demand_of<'a>(graph: &Graph, binding: &'a Binding) -> Option<(&'a str, bool)> {
    match &binding.work {
        Work::Task(task) if matches!(task.element_type, ElementType::UserTask | ElementType::ManualTask) => None,
        Work::Task(task) => Some((task.task_type.fixed()?, true)),
        // A choice among start events is made by the call that starts the process.
        Work::Decision if binding.node != graph.scope_node() => Some((&binding.element_id, false)),
        _ => None,
    }
}

impl Engine {
    /// Stores the engine's models, unless they are there, and unless it is passive arms their timer start events.
    pub(super) fn deploy(&mut self) -> Attempt {
        let deployment = self.current.clone();
        let roots = || deployment.library.processes().map(|process| deployment.library.root(process));
        let definitions = roots().map(|root| (keys::definition(root.fingerprint()), root.definition().to_json()));
        let names = roots().map(|root| (keys::PROCESSES.text(root.id()), write(root.id())));
        let listed = (keys::deployment(&deployment.id), write(&manifest(&deployment.library)));
        let records: Vec<_> = definitions.chain(names).chain([listed]).collect();
        let stored: Vec<_> = records.iter().map(|(key, _)| self.ledger.peek(key)).collect();
        let (format, writers) = (self.ledger.read::<u32>(keys::FORMAT), self.ledger.list(keys::WRITERS, None, 100));
        let profile = self.new_profile();
        let is_first_adapter = self.settings.publishes && self.ledger.peek(keys::ADAPTER)?.is_none();
        let (format, writers, stored) = (format?, writers?, stored.into_iter().collect::<Attempt<Vec<_>>>()?);
        if let Some(format) = format.filter(|&format| format != FORMAT) {
            let message = format!("The store has format {format}, and this release reads format {FORMAT}.");
            return Err(Error::new(ErrorCode::InvalidState, message).into());
        }
        if !self.settings.passive {
            let profile = profile?;
            self.arm_start_timers()?;
            profile.into_iter().for_each(|json| self.ledger.put_json(keys::PROFILE.to_owned(), json, None));
            if is_first_adapter {
                self.ledger.put(keys::ADAPTER.to_owned(), &true);
            }
        } else if !self.has_own_models() {
            return Ok(());
        }
        if format.is_none() {
            self.ledger.put(keys::FORMAT.to_owned(), &FORMAT);
        }
        for ((key, json), stored) in records.into_iter().zip(stored) {
            if stored.is_none_or(|stored| *stored.value != json) {
                self.ledger.put_json(key, json, None);
            }
        }
        let horizon = self.runtime.now.millis() - WRITER_LIFE_MILLIS;
        let crashed = writers.into_iter().filter(|(key, record)| record.read::<i64>(key).is_ok_and(|at| at < horizon));
        crashed.for_each(|(key, _)| self.ledger.delete(key));
        Ok(())
    }

    /// The deployment that has this id, from the store if need be.
    pub(super) fn deployment(&mut self, id: &Arc<str>) -> Attempt<Rc<Deployment>> {
        const KEPT: usize = 64;
        if let Some(known) = self.deployments.get(id).or((self.current.id == *id).then_some(&self.current)) {
            return Ok(known.clone());
        }
        let key = keys::deployment(id);
        let missing = |key: &str| store::damaged(key, "it is missing");
        let listed: Manifest = self.ledger.peek(&key)?.ok_or_else(|| missing(&key))?.read(&key)?;
        let keys: Vec<_> = listed.iter().map(|(_, fingerprint)| keys::definition(fingerprint)).collect();
        let records: Vec<_> = keys.iter().map(|key| self.ledger.peek(key)).collect();
        let mut model = Model::default();
        for (key, record) in keys.iter().zip(records.into_iter().collect::<Attempt<Vec<_>>>()?) {
            model.add_definition(Definition::from_json(&record.ok_or_else(|| missing(key))?.value)?)?;
        }
        let deployment = Rc::new(Deployment::new(&model.processes().iter().collect::<Vec<_>>())?);
        if deployment.id != *id {
            return Err(store::damaged(&key, "its definitions do not have its fingerprints").into());
        }
        if self.deployments.len() == KEPT {
            self.deployments.clear();
        }
        self.deployments.insert(id.clone(), deployment.clone());
        Ok(deployment)
    }
}
