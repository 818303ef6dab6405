//! The graphs of a model, and which of its processes the reference host will run.

use std::collections::{HashMap, VecDeque};
use std::iter::repeat;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::collections::Groups;
use crate::graph::{Binding, BindingId, Capabilities, Draft, Graph, Mode, Template, Work};
use crate::model::{ContractKind, MessageTarget};
use crate::{Error, ErrorCode, Finding, Severity};

/// Warnings that become errors here. A host of the user's own may know what such an element means; this one cannot.
const LEFT_OPEN: [&str; 2] = ["missing-trigger", "missing-call-target"];

/// A position among a model's processes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ProcessId(pub(crate) u32);

/// A position among the scopes of all a model's processes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct GraphId(pub(crate) u32);

impl From<GraphId> for u64 {
    fn from(id: GraphId) -> Self {
        id.0.into()
    }
}

/// What instances run on. It never changes, so any number of them share one.
#[derive(Debug)]
pub struct Library {
    processes: Vec<Process>,
    processes_by_id: HashMap<Arc<str>, u32>,
    graphs: Vec<(Arc<Graph>, ProcessId)>,
    /// For each graph, and for one past the last, the number of bindings in those before it.
    bindings_before: Vec<u32>,
    /// The elements that wait for messages, as a set of [`receiver_key`]s.
    receivers: HashMap<Arc<str>, u32>,
    mode: Mode,
    has_authored: bool,
}

#[derive(Debug)]
struct Process {
    root: GraphId,
    /// Why it cannot run.
    refusal: Option<Error>,
}

impl Library {
    /// Builds the processes of a model. One that cannot run is refused only when something starts it.
    pub(crate) fn new(processes: &[&crate::Process], mode: Mode) -> Result<Self, Error> {
        let mut library = Self {
            processes: Vec::new(),
            processes_by_id: HashMap::new(),
            graphs: Vec::new(),
            bindings_before: vec![0],
            receivers: HashMap::new(),
            mode,
            has_authored: processes.iter().any(|process| process.draft.definition().revision.is_some()),
        };
        for process in processes {
            match mode {
                Mode::Strict => library.add(&process.draft),
                _ => library.add(&Draft::new(process.draft.definition().clone(), Capabilities::FULL, mode)?),
            }
        }
        library.refuse_rival_contracts();
        if mode == Mode::Strict {
            library.refuse_broken_calls();
        }
        Ok(library)
    }

    /// Whether what a model leaves open becomes an open task.
    pub(crate) fn is_sketch(&self) -> bool {
        self.mode.is_sketch()
    }

    /// What it does where a model leaves something open.
    pub(crate) fn mode(&self) -> Mode {
        self.mode
    }

    /// Whether any of its processes was written as code.
    pub(crate) fn has_authored(&self) -> bool {
        self.has_authored
    }

    /// Every process, in the order loaded.
    pub(crate) fn processes(&self) -> impl Iterator<Item = ProcessId> + use<> {
        (0..self.processes.len() as u32).map(ProcessId)
    }

    /// The process that has this id.
    pub(crate) fn find(&self, id: &str) -> Option<ProcessId> {
        self.processes_by_id.get(id).copied().map(ProcessId)
    }

    /// The graph of a process's own scope, which is for looking at only unless [`check`](Self::check) passes.
    pub(crate) fn root(&self, process: ProcessId) -> &Graph {
        self.graph(self.processes[process.0 as usize].root)
    }

    /// Refuses a process that cannot run, with every reason.
    pub(crate) fn check(&self, process: ProcessId) -> Result<(), Error> {
        self.entry(process).map(drop)
    }

    /// Whether a process can run.
    pub(crate) fn runs(&self, process: ProcessId) -> bool {
        self.processes[process.0 as usize].refusal.is_none()
    }

    /// Whether the end of a message flow waits for a message, and if `name` is given, for one of that name.
    pub(crate) fn receives(&self, target: &MessageTarget, name: Option<&str>) -> bool {
        self.receivers.contains_key(&*receiver_key(&target.process, &target.element, name))
    }

    /// Every binding of every scope, start listeners included, with the graph that has it.
    pub(crate) fn bindings(&self) -> impl Iterator<Item = (&Graph, &Binding)> {
        let graphs = self.graphs.iter().map(|(graph, _)| &**graph);
        graphs.flat_map(|graph| graph.bindings().iter().chain(graph.start_listeners()).map(move |it| (graph, it)))
    }

    /// Like [`find`](Self::find), with a refusal that says which processes there are.
    pub(crate) fn require(&self, id: &str) -> Result<ProcessId, Error> {
        self.find(id).ok_or_else(|| {
            let ids = crate::error::quoted_list(self.processes().map(|process| &**self.root(process).id()));
            Error::new(ErrorCode::NotFound, format!("The model has no process {id:?}. Its processes are {ids}."))
        })
    }

    /// A number from 1 for each binding of each graph.
    pub(crate) fn binding_number(&self, graph: GraphId, binding: BindingId) -> u32 {
        self.bindings_before[graph.0 as usize] + binding.0 + 1
    }

    pub(crate) fn entry(&self, process: ProcessId) -> Result<GraphId, Error> {
        let Process { root, refusal } = &self.processes[process.0 as usize];
        refusal.clone().map_or(Ok(*root), Err)
    }

    pub(crate) fn graph(&self, id: GraphId) -> &Graph {
        &self.graphs[id.0 as usize].0
    }

    pub(crate) fn graphs(&self) -> impl Iterator<Item = (GraphId, &Arc<Graph>)> {
        (0..).map(GraphId).zip(self.graphs.iter().map(|(graph, _)| graph))
    }

    pub(crate) fn has_graph(&self, id: GraphId) -> bool {
        self.graphs.get(id.0 as usize).is_some_and(|(_, process)| self.runs(*process))
    }

    pub(crate) fn process_of(&self, id: GraphId) -> ProcessId {
        self.graphs[id.0 as usize].1
    }

    /// The id of `body`, a subprocess somewhere in the same process as `around`.
    pub(crate) fn body(&self, around: GraphId, body: &Graph) -> GraphId {
        GraphId(around.0 - self.graph(around).position() as u32 + body.position() as u32)
    }

    fn graphs_of(&self, process: ProcessId) -> impl Iterator<Item = &Graph> {
        let first = self.processes[process.0 as usize].root.0 as usize;
        self.graphs[first..].iter().take_while(move |(_, owner)| *owner == process).map(|(graph, _)| &**graph)
    }

    fn add(&mut self, draft: &Draft) {
        let (process, id) = (ProcessId(self.processes.len() as u32), &draft.definition().id);
        let is_fatal =
            |it: &&Finding| it.severity == Severity::Error || !self.is_sketch() && LEFT_OPEN.contains(&&*it.code);
        let mut errors: Vec<_> = draft.findings().iter().filter(is_fatal).cloned().collect();
        if let Some(first) = self.processes_by_id.insert(id.as_str().into(), process.0) {
            let message = format!("The process {id:?} has the id of another process.");
            errors.push(Finding::new(Severity::Error, "duplicate-id", id, draft.definition().line, message));
            self.processes[first as usize].refusal = self.refusal(id, errors.clone());
        }
        self.processes.push(Process { root: GraphId(self.graphs.len() as u32), refusal: self.refusal(id, errors) });
        for graph in draft.scopes() {
            self.bindings_before.push(self.bindings_before[self.graphs.len()] + graph.bindings().len() as u32);
            self.graphs.push((graph.clone(), process));
            for binding in graph.bindings().iter().chain(graph.start_listeners()) {
                let Work::Message(message) = &binding.work else { continue };
                for name in [None, message.message.as_ref().and_then(Template::fixed).map(|name| &**name)] {
                    self.receivers.insert(receiver_key(id, &binding.element_id, name).into(), process.0);
                }
            }
        }
    }

    /// One name has one handler, or one kind of message, so all who use it must mean the same declaration.
    fn refuse_rival_contracts(&mut self) {
        let mut first_uses = std::collections::BTreeMap::new();
        let mut errors = Vec::new();
        for (graph, process) in self.graphs.iter().filter(|_| self.has_authored) {
            for binding in graph.bindings() {
                let Some(contract) = binding.policy.as_ref().and_then(|policy| policy.contract.as_ref()) else {
                    continue;
                };
                let key = (matches!(binding.work, Work::Task(_)), &contract.name);
                if contract.kind != ContractKind::Process && *first_uses.entry(key).or_insert(contract) != contract {
                    let (subject, line) = (graph.describe(binding.node), graph.line_of(binding.node));
                    let message = format!(
                        "{subject} uses another declaration of {:?} than the rest of the model.",
                        contract.name
                    );
                    errors.push((
                        *process,
                        Finding::new(Severity::Error, "contract-mismatch", &binding.element_id, line, message),
                    ));
                }
            }
        }
        for (process, error) in errors {
            self.processes[process.0 as usize].refusal = self.refusal(self.root(process).id(), vec![error]);
        }
    }

    /// Refuses the processes that call one which is missing or refused, and then those that call them.
    fn refuse_broken_calls(&mut self) {
        let mut callers = Groups::<u64, u64>::default();
        let mut pending: VecDeque<_> = self.processes().collect();
        while let Some(process) = pending.pop_front() {
            if !self.runs(process) {
                continue;
            }
            let mut errors = Vec::new();
            for (graph, binding) in self.graphs_of(process).flat_map(|it| repeat(it).zip(it.bindings())) {
                let Some(target) = fixed_target(binding) else { continue };
                self.find(target).into_iter().for_each(|callee| callers.insert(callee.0.into(), process.0.into()));
                errors.extend(self.broken_call(graph, binding, target));
            }
            if let Some(refusal) = self.refusal(self.root(process).id(), errors) {
                self.processes[process.0 as usize].refusal = Some(refusal);
                pending.extend(callers.members(process.0.into()).map(|caller| ProcessId(caller as u32)));
            }
        }
    }

    fn broken_call(&self, graph: &Graph, binding: &Binding, target: &str) -> Option<Finding> {
        let contract =
            binding.policy.as_ref().and_then(|policy| policy.contract.as_ref()).filter(|it| it.revision.is_some());
        let is_pinned = |callee: &Graph| {
            contract.is_none_or(|it| {
                it.revision == callee.definition().revision && it.fingerprint.as_deref() == Some(callee.fingerprint())
            })
        };
        let reason = match self.find(target) {
            None => "is not in the model. Load its file too".to_owned(),
            Some(process) if !is_pinned(self.root(process)) => {
                "is not at the revision and fingerprint that the call was compiled against. Compile both together"
                    .to_owned()
            }
            Some(process) => {
                let first = self.processes[process.0 as usize].refusal.as_ref()?.findings.first()?;
                format!("cannot run because of {:?} ({})", first.element_id.as_deref().unwrap_or_default(), first.code)
            }
        };
        let message = format!("{} calls {target:?}, which {reason}.", graph.describe(binding.node));
        Some(Finding::new(
            Severity::Error,
            "missing-call-target",
            &binding.element_id,
            graph.line_of(binding.node),
            message,
        ))
    }

    fn refusal(&self, id: &str, errors: Vec<Finding>) -> Option<Error> {
        let errors: Vec<_> =
            errors.into_iter().map(|finding| Finding { severity: Severity::Error, ..finding }).collect();
        (!errors.is_empty())
            .then(|| Error::listing(ErrorCode::InvalidModel, &format!("The process {id:?} cannot run"), errors))
    }
}

/// The process that some work calls, unless an expression names it.
fn fixed_target(binding: &Binding) -> Option<&str> {
    let Work::Call(call) = &binding.work else { return None };
    call.process.as_ref()?.fixed().map(|target| &**target)
}

/// XML cannot hold the character that separates the parts.
fn receiver_key(process: &str, element: &str, name: Option<&str>) -> String {
    [process, element, name.unwrap_or_default()].join("\0")
}
