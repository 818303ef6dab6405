//! A definition, validated and turned from names into indices.
//!
//! A graph that builds is a graph that the interpreter is willing to run. It holds nothing of any instance, so build
//! it once and share it.

mod binding;
mod capability;
mod compile;
mod draft;
pub(crate) mod names;
mod node;
mod paths;
mod template;
mod translation;
mod upstream;

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

pub use binding::{
    Assignment, Binding, BindingId, CallWork, ConditionWork, MessageName, OutgoingMessage, Policy, ScriptWork,
    SignalName, SubProcessWork, TaskWork, TimerType, TimerValue, TimerWork, Work,
};
pub use capability::{Capabilities, Capability};
pub(crate) use draft::Draft;
pub use draft::Mode;
pub(crate) use node::{
    Activity, Behavior, Cause, Compensation, Edge, Group, Guard, Join, Members, MultiInstance, Node, Outcome, Output,
    Recurrence, Repetition, Split, StandardLoop, Throw, Trigger, Undo,
};
pub use node::{FlowId, NodeId};
pub(crate) use paths::{Direction, Paths};
pub use template::Template;
pub(crate) use translation::{Renaming, Translation};
pub(crate) use upstream::Upstream;

use crate::Error;
use crate::expr::Expression;
use crate::model::{Definition, Element, Flow, Scope, ScopeKind};

/// The executable form of one scope. The graphs of its subprocesses hang off its [`bindings`](Self::bindings).
#[derive(Debug)]
pub struct Graph {
    source: Arc<Source>,
    /// The position of this scope in the definition.
    position: usize,
    stamp: OnceLock<u64>,
    id: Arc<str>,
    line: Option<u32>,
    /// One for each element, then one for the scope itself.
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    bindings: Vec<Binding>,
    nodes_by_id: HashMap<Arc<str>, u32>,
    bindings_by_ref: HashMap<Arc<str>, u32>,
    /// The variables that its expressions read, with repeats.
    reads: Vec<Arc<str>>,
    pub(crate) starts: Starts,
    pub(crate) scope_work: ScopeWork,
    pub(crate) ad_hoc: Option<AdHoc>,
    /// Present if the scope has a join that looks upstream.
    pub(crate) upstream: Option<Upstream>,
    /// Whether a finished instance of this scope can have anything to undo.
    pub(crate) compensable: bool,
}

/// What all the graphs of one definition share.
#[derive(Debug)]
struct Source {
    definition: Arc<Definition>,
    fingerprint: OnceLock<String>,
    capabilities: Capabilities,
    mode: Mode,
}

/// Where a scope can begin.
#[derive(Debug, Default)]
pub(crate) struct Starts {
    /// Start events with no trigger.
    pub plain: Vec<NodeId>,
    /// Start events with a trigger, and instantiating receive tasks and gateways.
    pub triggered: Vec<NodeId>,
    /// Nodes with no incoming flow, which start with the scope, or in an ad-hoc subprocess when activated.
    pub implicit: Vec<NodeId>,
    /// What starts a new instance. The interpreter never starts this work: a host listens for it by itself.
    pub listeners: Vec<Binding>,
}

impl Starts {
    /// Where the scope begins when its host names no start event.
    pub fn candidates(&self) -> &[NodeId] {
        if self.plain.is_empty() { &self.triggered } else { &self.plain }
    }

    /// The start events of a process are alternatives, where those of a plain subprocess all begin together.
    pub fn is_ambiguous(&self, kind: ScopeKind) -> bool {
        matches!(kind, ScopeKind::Process | ScopeKind::EventSubProcess) && self.candidates().len() > 1
    }
}

/// Work that the scope binds on behalf of all its elements.
#[derive(Debug, Default)]
pub(crate) struct ScopeWork {
    pub incident: Option<BindingId>,
    pub yielding: Option<BindingId>,
    pub await_compensation: Option<BindingId>,
    pub release: Option<BindingId>,
    pub cut: Option<BindingId>,
    pub offer: Option<BindingId>,
}

#[derive(Debug)]
pub(crate) struct AdHoc {
    pub sequential: bool,
    pub active_elements: Option<Expression>,
    pub completion: Option<Expression>,
    pub awaits_remaining: bool,
}

impl Graph {
    /// Builds the graph of `definition` for a host that will carry out all its [`bindings`](Self::bindings).
    pub fn build(definition: impl Into<Arc<Definition>>, capabilities: Capabilities) -> Result<Arc<Self>, Error> {
        Draft::new(definition, capabilities, Mode::Strict)?.build()
    }

    /// The id of the process or subprocess.
    pub fn id(&self) -> &Arc<str> {
        &self.id
    }

    /// The definition that this scope is part of.
    pub fn definition(&self) -> &Arc<Definition> {
        &self.source.definition
    }

    /// The position of this scope in that definition's `scopes`.
    pub fn position(&self) -> usize {
        self.position
    }

    /// The fingerprint of that definition.
    pub fn fingerprint(&self) -> &str {
        self.source.fingerprint.get_or_init(|| self.source.definition.fingerprint())
    }

    /// The capabilities that it was built against.
    pub fn capabilities(&self) -> Capabilities {
        self.source.capabilities
    }

    /// The scope as the definition has it.
    pub fn scope(&self) -> &Scope {
        &self.source.definition.scopes[self.position]
    }

    /// All the work that it can start.
    pub fn bindings(&self) -> &[Binding] {
        &self.bindings
    }

    /// One piece of that work.
    pub fn binding(&self, id: BindingId) -> &Binding {
        &self.bindings[id.index()]
    }

    /// The work that has this binding ref.
    pub fn find_binding(&self, binding_ref: &str) -> Option<BindingId> {
        self.bindings_by_ref.get(binding_ref).copied().map(BindingId)
    }

    /// The events that start a new instance. Start it at the listener's `node`.
    pub(crate) fn start_listeners(&self) -> &[Binding] {
        &self.starts.listeners
    }

    /// The element that has this id, if it stands directly in this scope.
    pub fn find_node(&self, id: &str) -> Option<NodeId> {
        self.nodes_by_id.get(id).copied().map(NodeId)
    }

    /// The element at `node`, unless that is the scope itself.
    pub fn element(&self, node: NodeId) -> Option<&Element> {
        self.scope().elements.get(node.index())
    }

    /// The id of the element or scope at `node`.
    pub fn id_of(&self, node: NodeId) -> &str {
        self.element(node).map_or(&self.id, |element| &element.id)
    }

    /// The source line of the element or scope at `node`.
    pub(crate) fn line_of(&self, node: NodeId) -> Option<u32> {
        self.element(node).map_or(self.line, |element| element.line)
    }

    /// The element or scope at `node`, as the subject of a sentence.
    pub(crate) fn describe(&self, node: NodeId) -> String {
        let scope = if self.kind() == ScopeKind::Process { "process" } else { "subprocess" };
        format!(
            "The {} {:?}",
            self.element(node).map_or(scope, |element| element.element_type.noun()),
            self.id_of(node)
        )
    }

    /// The element to name for work that was started at `node`: a listener's is its event, and an incident's is
    /// where it arose.
    pub(crate) fn element_id_of_work(&self, binding: BindingId, node: NodeId) -> &str {
        let binding = self.binding(binding);
        if binding.node == node { &binding.element_id } else { self.id_of(node) }
    }

    /// The sequence flow at `flow`.
    pub fn flow(&self, flow: FlowId) -> &Flow {
        &self.scope().flows[flow.index()]
    }

    /// The graph of the body of the subprocess at `node`.
    pub(crate) fn body_of(&self, node: NodeId) -> Option<&Arc<Self>> {
        match &self.binding(self.nodes.get(node.index())?.work()?).work {
            Work::SubProcess(work) => Some(&work.body),
            _ => None,
        }
    }

    /// Whether the start event or catcher at `node` has output mappings that decide what leaves of its payload.
    pub(crate) fn filters_payload(&self, node: NodeId) -> bool {
        let node = self.node(node);
        node.triggers
            .iter()
            .map(|trigger| trigger.mapping)
            .chain([node.mapping])
            .flatten()
            .any(|it| self.binding(it).filters)
    }

    /// Whether the event at `node` competes with others, so that it matters which of them is reported first.
    pub(crate) fn is_contested(&self, node: NodeId) -> bool {
        let node = self.node(node);
        let is_in_race =
            node.incoming.iter().any(|&flow| matches!(self.node(self.edge(flow).source).behavior, Behavior::Race));
        is_in_race
            || node.triggers.len() > 1
            || matches!(node.behavior, Behavior::Boundary | Behavior::EventSubProcess(_))
    }

    /// Whether its process was written as code.
    pub(crate) fn is_authored(&self) -> bool {
        self.definition().revision.is_some()
    }

    /// Whether this scope declares, sets or reads a variable.
    pub(crate) fn mentions(&self, variable: &str) -> bool {
        let set = self.scope().elements.iter().flat_map(|it| it.locals().chain(it.results()));
        let declared = self.scope().data.iter().map(String::as_str);
        set.chain(declared).chain(self.reads.iter().map(|it| &**it)).any(|it| it == variable)
    }

    /// The node that stands for the scope itself.
    pub(crate) fn scope_node(&self) -> NodeId {
        NodeId(self.nodes.len() as u32 - 1)
    }

    /// Enough of the fingerprint to tell a state of this scope from any other.
    pub(crate) fn stamp(&self) -> u64 {
        *self.stamp.get_or_init(|| {
            let prefix = u64::from_str_radix(&self.fingerprint()[..16], 16);
            prefix.unwrap_or_default() ^ self.position as u64
        })
    }

    pub(crate) fn paths(&self) -> Paths {
        Paths::new(&self.nodes, &self.edges)
    }

    /// BPMN undoes only a subprocess that has completed. In code, what completed in a branch, an item or a pass is
    /// undone however that ended.
    pub(crate) fn is_undone_if_interrupted(&self, node: NodeId) -> bool {
        self.is_authored() && self.node(node).activity().is_some_and(|it| matches!(it.undo, Some(Undo::Body)))
    }

    /// A compensation event subprocess is also what a process does when it is cancelled.
    pub(crate) fn has_cancellation_handler(&self) -> bool {
        self.first_catcher(self.scope_node(), |cause| matches!(cause, Cause::Compensation)).is_some()
    }

    /// The first boundary event or event subprocess of `owner` that has such a cause, and the position of that trigger.
    pub(crate) fn first_catcher(&self, owner: NodeId, fits: fn(&Cause) -> bool) -> Option<(NodeId, u32)> {
        self.node(owner).catchers.iter().find_map(|&node| {
            Some((node, self.node(node).triggers.iter().position(|trigger| fits(&trigger.cause))? as u32))
        })
    }

    pub(crate) fn node(&self, node: NodeId) -> &Node {
        &self.nodes[node.index()]
    }

    /// Those of the elements, and then that of the scope.
    pub(crate) fn nodes(&self) -> impl Iterator<Item = (NodeId, &Node)> {
        (0..).map(NodeId).zip(&self.nodes)
    }

    pub(crate) fn edge(&self, flow: FlowId) -> &Edge {
        &self.edges[flow.index()]
    }

    pub(crate) fn has_node(&self, node: NodeId) -> bool {
        node.index() < self.nodes.len()
    }

    pub(crate) fn has_flow(&self, flow: FlowId) -> bool {
        flow.index() < self.edges.len()
    }

    pub(crate) fn kind(&self) -> ScopeKind {
        self.scope().kind
    }

    /// Whether what the model leaves open is asked of the host.
    pub(crate) fn is_sketch(&self) -> bool {
        self.source.mode.is_sketch()
    }
}
