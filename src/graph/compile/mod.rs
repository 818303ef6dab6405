//! From a definition to graphs, reporting every problem on the way.

mod activities;
mod catches;
mod dataless;
mod expressions;
mod flows;
mod loops;
mod policies;
mod report;
mod scope;
mod throws;
mod triggers;
mod visibility;

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

pub(super) use report::Report;
use report::{Need, Subject};
use visibility::Visibility;

use super::{Binding, BindingId, Capability, Edge, Graph, Mode, Node, NodeId, ScopeWork, Source, Starts, Work};
use crate::collections::sort_by_number;
use crate::model::{Definition, Element, ElementType, EventDefinition, Scope, ScopeKind};
use crate::{Finding, json};

/// Compiles every scope, innermost first, since a scope needs to know how its subprocesses start and what they undo.
///
/// It gives up once the report has no room left.
pub(super) fn compile(source: &Arc<Source>, report: &mut Report) -> Option<Vec<Arc<Graph>>> {
    let definition = &*source.definition;
    let homes = find_homes(definition, report);
    let visibility = definition.revision.map(|_| Visibility::of(definition));
    let mut owners = vec![None; definition.scopes.len()];
    for element in definition.scopes.iter().flat_map(|scope| &scope.elements) {
        if let Some(body) = element.body {
            owners[body as usize] = Some(element);
        }
    }
    let mut graphs = vec![None; definition.scopes.len()];
    for (position, owner) in owners.into_iter().enumerate().rev() {
        let graph = Compiler::new(source, position, owner, &homes, visibility.as_ref(), &graphs, report).compile()?;
        graphs[position] = Some(Arc::new(graph));
    }
    Finding::sort_by_line(&mut report.findings);
    sort_by_number(&mut report.needs, Need::rank);
    report.needs.dedup();
    graphs.into_iter().collect()
}

/// The scope that each id is declared in.
fn find_homes<'a>(definition: &'a Definition, report: &mut Report) -> HashMap<&'a str, usize> {
    let mut homes = HashMap::new();
    for (position, scope) in definition.scopes.iter().enumerate() {
        for subject in scope.elements.iter().map(Subject::from).chain(scope.flows.iter().map(Subject::from)) {
            match homes.entry(subject.id) {
                Entry::Vacant(_) if subject.id.is_empty() => report.error(subject, "missing-id", "has no id"),
                Entry::Vacant(entry) => {
                    entry.insert(position);
                }
                Entry::Occupied(_) => report.error(subject, "duplicate-id", "has the id of another element"),
            }
        }
    }
    homes
}

/// One scope on its way to a [`Graph`].
struct Compiler<'a> {
    source: &'a Arc<Source>,
    position: usize,
    scope: &'a Scope,
    /// The subprocess that it is the body of.
    owner: Option<&'a Element>,
    subject: Subject<'a>,
    homes: &'a HashMap<&'a str, usize>,
    /// Only a process written as code has any.
    visibility: Option<&'a Visibility<'a>>,
    graphs: &'a [Option<Arc<Graph>>],
    report: &'a mut Report,
    reads: Vec<Arc<str>>,
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    bindings: Vec<Binding>,
    nodes_by_id: HashMap<Arc<str>, u32>,
    bindings_by_ref: HashMap<Arc<str>, u32>,
    starts: Starts,
    scope_work: ScopeWork,
    /// The catch of each link name.
    links: HashMap<&'a str, usize>,
    /// Whether each node is the handler of a compensation boundary event.
    handlers: Vec<bool>,
    /// Whether a model fault is possible anywhere in the scope.
    can_fault: bool,
}

/// An element, with the node that stands for it in the scope being compiled.
#[derive(Clone, Copy)]
struct Site<'a> {
    node: NodeId,
    element: &'a Element,
}

impl<'a> Site<'a> {
    fn subject(self) -> Subject<'a> {
        self.element.into()
    }

    fn is(self, element_type: ElementType) -> bool {
        self.element.element_type == element_type
    }
}

impl<'a> Compiler<'a> {
    fn new(
        source: &'a Arc<Source>,
        position: usize,
        owner: Option<&'a Element>,
        homes: &'a HashMap<&'a str, usize>,
        visibility: Option<&'a Visibility<'a>>,
        graphs: &'a [Option<Arc<Graph>>],
        report: &'a mut Report,
    ) -> Self {
        let scope = &source.definition.scopes[position];
        Self {
            source,
            position,
            scope,
            owner,
            subject: owner.map_or_else(|| Subject::from(&*source.definition), Subject::from),
            homes,
            visibility,
            graphs,
            report,
            reads: Vec::new(),
            nodes: (0..=scope.elements.len()).map(|_| Node::default()).collect(),
            edges: Vec::with_capacity(scope.flows.len()),
            bindings: Vec::new(),
            nodes_by_id: scope
                .elements
                .iter()
                .zip(0..)
                .map(|(element, node)| (element.id.as_str().into(), node))
                .collect(),
            bindings_by_ref: HashMap::new(),
            starts: Starts::default(),
            scope_work: ScopeWork::default(),
            links: HashMap::new(),
            handlers: vec![false; scope.elements.len()],
            can_fault: false,
        }
    }

    fn compile(mut self) -> Option<Graph> {
        self.connect_flows();
        self.sites().for_each(|site| self.attach(site));
        for site in self.sites() {
            if !self.report.afford(repeated_bytes(site.element)) {
                return None;
            }
            for defect in &site.element.defects {
                self.report.gap(site.subject(), &defect.code, &defect.reason);
            }
            self.check_parts(site);
            self.check_policy(site);
            match site.element.element_type {
                ElementType::StartEvent => self.start_event(site),
                ElementType::IntermediateCatchEvent => self.catch_event(site),
                ElementType::BoundaryEvent => self.boundary_event(site),
                ElementType::IntermediateThrowEvent | ElementType::EndEvent => self.throw_event(site),
                ElementType::EventBasedGateway => self.event_gateway(site),
                other if other.is_activity() => self.activity(site),
                _ => {}
            }
            self.join(site);
            self.split(site);
            self.branch(site);
        }
        Some(self.finish())
    }

    /// Objects to a body, a loop or an event that an element of its type would never use.
    fn check_parts(&mut self, site: Site) {
        let Element { element_type, multi_instance, standard_loop, events, .. } = site.element;
        let body = self.body_of(site).map(|body| body.kind());
        if site.is(ElementType::SubProcess) != body.is_some() || body == Some(ScopeKind::Process) {
            self.report.error(site.subject(), "invalid-body", "must have a body if, and only if, it is a subprocess");
        }
        if !element_type.is_activity() && (multi_instance.is_some() || standard_loop.is_some()) {
            self.report.gap(site.subject(), "invalid-loop", "has loop characteristics, which only an activity may");
        }
        let has_message = site.is(ElementType::SendTask) || site.is(ElementType::ReceiveTask);
        let unused = match &events[..] {
            _ if element_type.is_event() => &[],
            [EventDefinition::Message(_), others @ ..] if has_message => others,
            all => all,
        };
        if let Some(event) = unused.first() {
            self.report.gap(site.subject(), "misplaced-event", &format!("has {}, but is no event", event.noun()));
        }
    }

    fn sites(&self) -> impl Iterator<Item = Site<'a>> + use<'a> {
        (0..).zip(&self.scope.elements).map(|(node, element)| Site { node: NodeId(node), element })
    }

    fn site(&self, node: NodeId) -> Site<'a> {
        Site { node, element: &self.scope.elements[node.index()] }
    }

    fn find(&self, id: &str) -> Option<Site<'a>> {
        self.nodes_by_id.get(id).map(|&node| self.site(NodeId(node)))
    }

    fn node(&mut self, site: Site) -> &mut Node {
        &mut self.nodes[site.node.index()]
    }

    fn body_of(&self, site: Site) -> Option<&'a Arc<Graph>> {
        self.graphs.get(site.element.body? as usize)?.as_ref()
    }

    fn scope_node(&self) -> NodeId {
        NodeId(self.scope.elements.len() as u32)
    }

    fn is_sketch(&self) -> bool {
        self.source.mode.is_sketch()
    }

    fn is_dataless(&self) -> bool {
        self.source.mode == Mode::SketchAll
    }

    fn need(&mut self, node: NodeId, capability: Capability) {
        self.report.needs.push(Need { scope: self.position, element: node.index(), capability });
    }

    /// Work for `site`, with no mappings. `suffix` tells it from the element's other work.
    fn binding(site: Site, suffix: &str, work: Work) -> Binding {
        let mut binding = bare_binding(&site.element.id, site.node, suffix, work);
        binding.name.clone_from(&site.element.name);
        binding
    }

    fn bind(&mut self, binding: Binding) -> BindingId {
        let id = self.bindings.len() as u32;
        if let Some(other) = self.bindings_by_ref.insert(binding.binding_ref.clone(), id)
            && self.bindings[other as usize].element_id != binding.element_id
        {
            let subject = Subject { id: &binding.element_id, line: None, noun: "element" };
            self.report.error(
                subject,
                "duplicate-binding",
                &format!("binds {:?}, as another does", binding.binding_ref),
            );
        }
        if let Some(capability) = capability_for(&binding.work) {
            self.need(binding.node, capability);
        }
        let returns = matches!(&binding.work, Work::Call(call) if !call.returns.is_empty());
        if !binding.inputs.is_empty() || !binding.outputs.is_empty() || returns {
            self.need(binding.node, Capability::Mappings);
        }
        if binding.sends.is_some() {
            self.need(binding.node, Capability::Throws);
        }
        self.bindings.push(binding);
        BindingId(id)
    }

    /// Lets `site` ask the host what the model leaves open.
    fn bind_decision(&mut self, site: Site) {
        if self.node(site).decision.is_none() {
            self.node(site).decision = Some(self.bind(Self::binding(site, "#decision", Work::Decision)));
        }
    }
}

/// The work of each further event of an element has its own copy of the element's id, label, headers and the rest.
fn repeated_bytes(element: &Element) -> usize {
    const PER_BYTE_OF_JSON: usize = 16;
    match element.events.len() {
        0 | 1 => 0,
        events => (json::write(element).len() - json::write(&element.events).len())
            .saturating_mul(PER_BYTE_OF_JSON * (events - 1)),
    }
}

fn bare_binding(id: &str, node: NodeId, suffix: &str, work: Work) -> Binding {
    let element_id: Arc<str> = id.into();
    let binding_ref = if suffix.is_empty() { element_id.clone() } else { [id, suffix].concat().into() };
    let (inputs, outputs) = (Vec::new(), Vec::new());
    Binding {
        binding_ref,
        element_id,
        name: None,
        node,
        work,
        inputs,
        outputs,
        filters: false,
        sets: false,
        iteration_local: None,
        sends: None,
        policy: None,
    }
}

/// The kinds of work that go beyond what every host must do.
fn capability_for(work: &Work) -> Option<Capability> {
    match work {
        Work::Script(_) => Some(Capability::Scripts),
        Work::Condition(_) => Some(Capability::Conditions),
        Work::ThrowSignal(_) => Some(Capability::Throws),
        Work::Assign => Some(Capability::Mappings),
        Work::Decision => Some(Capability::Decisions),
        Work::Activation => Some(Capability::Activations),
        Work::Cut => Some(Capability::Policies),
        _ => None,
    }
}
