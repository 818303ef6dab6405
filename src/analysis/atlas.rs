//! Every element, flow and piece of work of a model under one numbering, with what never changes about each.

use std::sync::Arc;

use super::wiring::{Origin, Wiring};
use crate::Model;
use crate::graph::{Behavior, Binding, BindingId, Cause, FlowId, Graph, Node, NodeId, Throw, Undo, Work};
use crate::instance::{GraphId, Library, ProcessId};

/// A node of one of the model's scopes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Site {
    pub graph: GraphId,
    pub node: NodeId,
}

/// What some work waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Nature {
    Task,
    Question,
    /// An event that a token cannot go on without.
    Catch(Origin),
    /// A boundary event, or the start of an event subprocess.
    Listener {
        origin: Origin,
        interrupts: bool,
        /// It does not interrupt, and nothing limits how often it fires.
        is_endless: bool,
    },
}

pub(super) struct Atlas {
    scopes: Vec<Scope>,
    natures: Vec<Nature>,
    /// By site.
    talkers: Vec<bool>,
    pub wiring: Wiring,
    pub site_count: usize,
    pub flow_count: usize,
}

pub(super) struct Scope {
    /// As it runs here, with its data left open.
    pub graph: Arc<Graph>,
    /// As it was written. It may have errors, and is only looked at.
    pub written: Arc<Graph>,
    pub process: ProcessId,
    pub root: GraphId,
    first_site: u32,
    first_flow: u32,
    first_work: u32,
}

impl Atlas {
    pub fn new(model: &Model, library: &Library) -> Self {
        let wiring = Wiring::new(library);
        let (scopes, natures, talkers) = Default::default();
        let mut atlas = Self { scopes, natures, talkers, wiring, site_count: 0, flow_count: 0 };
        let written = model.processes().iter().flat_map(|process| process.draft.scopes());
        for ((id, graph), written) in library.graphs().zip(written) {
            let process = library.process_of(id);
            atlas.scopes.push(Scope {
                graph: graph.clone(),
                written: written.clone(),
                process,
                root: GraphId(id.0 - graph.position() as u32),
                first_site: atlas.site_count as u32,
                first_flow: atlas.flow_count as u32,
                first_work: atlas.natures.len() as u32,
            });
            atlas.site_count += graph.scope_node().index() + 1;
            atlas.flow_count += graph.scope().flows.len();
            for (id, binding) in (0..).map(BindingId).zip(graph.bindings()) {
                atlas.natures.push(nature_of(graph, id, binding, atlas.wiring.origin_of(process, binding)));
            }
        }
        atlas.talkers = atlas.find_talkers();
        atlas
    }

    pub fn scopes(&self) -> impl DoubleEndedIterator<Item = (GraphId, &Scope)> {
        self.scopes.iter().enumerate().map(|(position, scope)| (GraphId(position as u32), scope))
    }

    pub fn scope(&self, id: GraphId) -> &Scope {
        &self.scopes[id.0 as usize]
    }

    pub fn graph(&self, id: GraphId) -> &Graph {
        &self.scope(id).graph
    }

    pub fn node(&self, site: Site) -> &Node {
        self.graph(site.graph).node(site.node)
    }

    pub fn id_of(&self, site: Site) -> &str {
        self.graph(site.graph).id_of(site.node)
    }

    /// Whether it is marked as a compensation handler.
    pub fn is_handler(&self, site: Site) -> bool {
        self.graph(site.graph).element(site.node).is_some_and(|element| element.for_compensation)
    }

    pub fn describe(&self, site: Site) -> String {
        self.graph(site.graph).describe(site.node)
    }

    pub fn site_number(&self, site: Site) -> usize {
        self.scope(site.graph).first_site as usize + site.node.index()
    }

    pub fn site_at(&self, number: usize) -> Site {
        let position = self.scopes.partition_point(|scope| scope.first_site as usize <= number) - 1;
        Site { graph: GraphId(position as u32), node: NodeId(number as u32 - self.scopes[position].first_site) }
    }

    pub fn flow_number(&self, graph: GraphId, flow: FlowId) -> usize {
        self.scope(graph).first_flow as usize + flow.index()
    }

    pub fn work_count(&self) -> usize {
        self.natures.len()
    }

    pub fn work_number(&self, graph: GraphId, binding: BindingId) -> u32 {
        self.scope(graph).first_work + binding.0
    }

    pub fn site_of_work(&self, number: u32) -> Site {
        let position = self.scopes.partition_point(|scope| scope.first_work <= number) - 1;
        let scope = &self.scopes[position];
        Site { graph: GraphId(position as u32), node: scope.graph.binding(BindingId(number - scope.first_work)).node }
    }

    pub fn nature(&self, work_number: u32) -> Nature {
        self.natures[work_number as usize]
    }

    /// The scope that the subprocess or the call at `site` runs.
    pub fn inside(&self, site: Site) -> Option<GraphId> {
        let scope = self.scope(site.graph);
        match &scope.graph.binding(self.node(site).work()?).work {
            Work::SubProcess(work) => Some(GraphId(scope.root.0 + work.body.position() as u32)),
            Work::Call(call) => self.wiring.root_of(call.process.as_ref()?.fixed()?),
            _ => None,
        }
    }

    /// Whether it matters elsewhere how often `site` runs: it, or what is inside it or undoes it, sends what the model
    /// may take, waits for what only the model sends, or escalates.
    pub fn talks(&self, site: Site) -> bool {
        self.talkers[self.site_number(site)]
    }

    fn find_talkers(&self) -> Vec<bool> {
        let mut talkers = vec![false; self.site_count];
        for (graph, scope) in self.scopes() {
            for (id, binding) in (0..).map(BindingId).zip(scope.graph.bindings()) {
                talkers[self.site_number(Site { graph, node: binding.node })] |=
                    self.nature(self.work_number(graph, id)).origin() == Origin::Inside
                        || self.wiring.is_heard(binding);
            }
        }
        // A scope's own site stands for all that is in it. Bodies come after their parents, so few rounds are needed.
        let whole = |graph| self.site_number(Site { graph, node: self.graph(graph).scope_node() });
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for (graph, scope) in self.scopes().rev() {
                for (id, node) in scope.graph.nodes() {
                    let (site, undo) = (Site { graph, node: id }, node.activity().and_then(|activity| activity.undo));
                    let number = self.site_number(site);
                    let talks = talkers[number]
                        || node.effects().iter().any(|effect| matches!(effect, Throw::Escalate(_)))
                        || self.inside(site).is_some_and(|inner| talkers[whole(inner)])
                        || matches!(undo, Some(Undo::Handler(node)) if talkers[self.site_number(Site { graph, node })]);
                    has_changed |= talks && !(talkers[number] && talkers[whole(graph)]);
                    talkers[number] = talks;
                    talkers[whole(graph)] |= talks;
                }
            }
        }
        talkers
    }
}

impl Nature {
    /// Whether a run that waits for this can move on by something from outside the model.
    pub fn is_way_on(self) -> bool {
        matches!(self, Self::Task | Self::Question | Self::Catch(Origin::Outside | Origin::Either))
    }

    pub fn origin(self) -> Origin {
        match self {
            Self::Task | Self::Question => Origin::Outside,
            Self::Catch(origin) | Self::Listener { origin, .. } => origin,
        }
    }

    pub fn is_endless(self) -> bool {
        matches!(self, Self::Listener { is_endless: true, .. })
    }

    pub fn repeats(self) -> bool {
        matches!(self, Self::Listener { interrupts: false, .. })
    }
}

fn nature_of(graph: &Graph, id: BindingId, binding: &Binding, origin: Origin) -> Nature {
    let node = graph.node(binding.node);
    let is_its_own = |cause: &Cause| matches!(cause, Cause::Work { binding, .. } if *binding == id);
    match (node.triggers.iter().find(|trigger| is_its_own(&trigger.cause)), &node.behavior, &binding.work) {
        // A signal that one instance throws may be meant for the listeners of another.
        (Some(trigger), Behavior::Boundary | Behavior::EventSubProcess(_), work) => {
            let is_signal = origin == Origin::Inside && matches!(work, Work::Signal(_));
            Nature::Listener {
                origin: if is_signal { Origin::Either } else { origin },
                interrupts: trigger.interrupting,
                is_endless: !trigger.interrupting && matches!(trigger.cause, Cause::Work { firings: None, .. }),
            }
        }
        (Some(_), ..) => Nature::Catch(origin),
        (_, _, Work::Decision | Work::Activation | Work::Incident) => Nature::Question,
        _ => Nature::Task,
    }
}
