//! A simulation with its data left open, driven one reply at a time.

use super::atlas::{Atlas, Nature, Site};
use super::cast::{Cast, Entrance};
use crate::collections::{Digest, sort_by_number};
use crate::graph::Mode;
use crate::instance::{BusinessError, Completion, GraphId, Instance, Library, Selector, Status, WorkId, WorkOutline};
use crate::interpreter::{Diagnostic, DiagnosticKind, Grain, State};
use crate::routing::Topic;
use crate::simulation::{Moment, Options, RunId, Simulation, Start};
use crate::value::Object;
use crate::{Error, Model};

pub(super) struct World {
    simulation: Simulation,
    pub atlas: Atlas,
    /// What the last opening or reply made happen.
    pub happenings: Vec<Happening>,
}

/// One thing that the interpreter decided, and where.
#[derive(Clone, Copy, Debug)]
pub(super) struct Happening {
    pub run: RunId,
    pub scope: WorkId,
    pub graph: GraphId,
    pub step: Diagnostic,
}

/// Work that waits.
#[derive(Clone, Copy, Debug)]
pub(super) struct Wait {
    pub run: RunId,
    pub work: WorkOutline,
    /// That of its binding in the atlas.
    pub number: u32,
    pub nature: Nature,
}

/// What the outside does to work that waits.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Reply {
    /// With outcomes.
    Complete(Vec<String>),
    Choose(Vec<String>),
    /// With its code.
    Error(String),
    Trigger,
}

impl World {
    pub fn new(model: &Model) -> Result<Self, Error> {
        let simulation = Simulation::new(model, Options { mode: Mode::SketchAll, ..Options::default() })?;
        Ok(Self { atlas: Atlas::new(model, simulation.library()), simulation, happenings: Vec::new() })
    }

    pub fn library(&self) -> &Library {
        self.simulation.library()
    }

    /// Every cast, or that of one process. It refuses a member that not even a sketch can run.
    pub fn casts(&self, process: Option<&str>) -> Result<Vec<Cast>, Error> {
        let wanted = process.map(|id| self.library().require(id)).transpose()?;
        let casts = Cast::all_of(self.library(), &self.atlas.wiring, wanted);
        casts.iter().flat_map(|cast| &cast.members).try_for_each(|&member| self.library().check(member))?;
        Ok(casts)
    }

    /// Begins afresh.
    pub fn open(&mut self, starts: impl Iterator<Item = Entrance>) -> Result<(), Error> {
        self.resume(Moment::default());
        for (process, start) in starts {
            let graph = self.library().root(process);
            let (id, at) = (graph.id().clone(), start.map(|node| graph.id_of(node).to_owned()));
            self.simulation.start(&id, Object::new(), Start { id: None, at: at.as_deref() })?;
        }
        self.collect_happenings();
        Ok(())
    }

    pub fn resume(&mut self, moment: Moment) {
        self.simulation.exchange(moment);
    }

    /// Takes out the moment that it has come to. It must be resumed or opened before any other use.
    pub fn leave(&mut self) -> Moment {
        self.simulation.exchange(Moment::default())
    }

    pub fn copy(&mut self) -> Moment {
        let moment = self.leave();
        self.resume(moment.clone());
        moment
    }

    pub fn reply(&mut self, wait: &Wait, reply: &Reply) -> Result<(), Error> {
        let (run, work) = (wait.run, Selector::Work(wait.work.id));
        match reply {
            Reply::Complete(outcomes) | Reply::Choose(outcomes) => {
                let completion = Completion { variables: Object::new(), outcomes: Some(outcomes.clone()) };
                self.simulation.complete(run, work, completion)?;
            }
            Reply::Error(code) => {
                self.simulation.throw_error(run, work, BusinessError { code: code.clone(), ..Default::default() })?;
            }
            Reply::Trigger => self.simulation.trigger(run, work, Object::new())?,
        }
        self.collect_happenings();
        Ok(())
    }

    /// Where the last move made such a thing happen.
    pub fn sites_of(&self, kind: DiagnosticKind) -> impl Iterator<Item = Site> {
        self.happenings.iter().filter(move |it| it.step.kind == kind).filter_map(Happening::site)
    }

    pub fn instance(&self, run: RunId) -> Option<&Instance> {
        self.simulation.instance(run).ok()
    }

    pub fn instances(&self) -> impl Iterator<Item = (RunId, &Instance)> {
        self.simulation.runs().filter_map(|run| Some((run, self.instance(run)?)))
    }

    pub fn instance_count(&self) -> usize {
        self.simulation.run_count() as usize
    }

    pub fn id_of(&self, run: RunId) -> String {
        self.simulation.id_of(run)
    }

    pub fn has_ended(&self) -> bool {
        self.instances().all(|(_, instance)| instance.status().has_ended())
    }

    pub fn has_failed(&self) -> bool {
        self.instances().any(|(_, instance)| instance.status() == Status::Failed)
    }

    pub fn states(&self) -> impl Iterator<Item = (RunId, WorkId, GraphId, &State)> {
        self.instances().flat_map(|(run, it)| it.states().map(move |(scope, graph, state)| (run, scope, graph, state)))
    }

    pub fn state_around(&self, wait: &Wait) -> Option<&State> {
        self.instance(wait.run)?.state_of(wait.work.scope)
    }

    /// About what a copy of the moment costs.
    pub fn size(&self) -> usize {
        self.simulation.run_count() as usize + self.states().map(|(.., state)| state.size()).sum::<usize>()
    }

    pub fn last_work(&self) -> WorkId {
        self.simulation.last_work()
    }

    /// What waits, oldest first.
    pub fn waits(&self) -> Vec<Wait> {
        self.waits_after(WorkId::ROOT)
    }

    pub fn waits_after(&self, last: WorkId) -> Vec<Wait> {
        let mut waits = Vec::new();
        for (run, instance) in self.instances() {
            for work in instance.work_after(last).filter(|&id| instance.is_waiting(id)) {
                waits.extend(instance.outline_of(work).map(|work| {
                    let number = self.atlas.work_number(work.graph, work.binding);
                    Wait { run, work, number, nature: self.atlas.nature(number) }
                }));
            }
        }
        sort_by_number(&mut waits, |wait| wait.work.id.into());
        waits
    }

    pub fn still_waits(&self, wait: &Wait) -> bool {
        self.instance(wait.run).is_some_and(|instance| instance.is_waiting(wait.work.id))
    }

    /// The work of `wait`, and then that of each subprocess or call around it.
    pub fn ancestry(&self, wait: &Wait) -> impl Iterator<Item = WorkOutline> {
        let instance = self.instance(wait.run);
        std::iter::successors(Some(wait.work), move |work| instance?.outline_of(work.scope))
    }

    /// What holds a run up: tokens at joins, catches and incidents. Each is with whether it is a join that can never fire.
    pub fn blockages(&self) -> Vec<(Site, bool)> {
        let is_blocked = |wait: &Wait| wait.work.has_incident || matches!(wait.nature, Nature::Catch(_));
        let mut sites: Vec<_> = self.waits().into_iter().filter(is_blocked).map(|wait| (wait.site(), false)).collect();
        for (_, _, graph, state) in self.states() {
            let stalls = state.stalls(self.atlas.graph(graph)).into_iter();
            sites.extend(stalls.map(|stall| (Site { graph, node: stall.join }, stall.is_hopeless)));
        }
        sort_by_number(&mut sites, |&(site, _)| self.atlas.site_number(site) as u64);
        sites
    }

    /// For each message that waits for its catch, what it is addressed to.
    pub fn letters(&self) -> impl Iterator<Item = &Topic<RunId>> {
        self.simulation.letters().map(|letter| &letter.topic)
    }

    /// The same for two moments with the same future. If it is exact, the ages of `waits` count too.
    pub fn key(&self, grain: Grain, waits: &[Wait]) -> Digest {
        let rank = |id: WorkId| match grain {
            Grain::Exact => waits.binary_search_by_key(&id, |wait| wait.work.id).map_or(0, |rank| rank as u32 + 1),
            Grain::Coarse | Grain::Uncounted => 0,
        };
        let mut conversations: Vec<Conversation> = Vec::new();
        for (run, instance) in self.instances() {
            let digest = instance.digest(self.library(), grain, &rank);
            let conversation = Conversation::named(&mut conversations, self.simulation.conversation_of(run));
            if !instance.status().has_ended() {
                conversation.live.add(digest);
            } else if !conversation.ended.contains(&digest) {
                conversation.ended.push(digest);
            }
        }
        for letter in self.simulation.letters() {
            let Topic::Element(process, element, _) = &letter.topic else { continue };
            let digest = Digest::default().then_text(process).then_text(element).then(letter.is_open);
            Conversation::named(&mut conversations, letter.conversation.unwrap_or(RunId(0))).live.add(digest);
        }
        let all: Digest = conversations.iter().map(Conversation::digest).collect();
        let half_starts = self.simulation.half_starts().map(|count| count.min(2) as u64);
        half_starts.fold(all.then(self.has_failed()), Digest::then)
    }

    fn collect_happenings(&mut self) {
        self.happenings.clear();
        for run in (0..self.simulation.run_count()).map(RunId) {
            let mut take = |scope, graph, step| self.happenings.push(Happening { run, scope, graph, step });
            self.simulation.drain_steps(run, &mut take);
        }
    }
}

/// Instances that message flows have joined.
struct Conversation {
    name: RunId,
    /// The bag of its running instances and its letters.
    live: Digest,
    /// It matters which pools have taken part, but not how often.
    ended: Vec<Digest>,
}

impl Conversation {
    fn named(all: &mut Vec<Self>, name: RunId) -> &mut Self {
        let position = all.iter().position(|it| it.name == name).unwrap_or(all.len());
        if position == all.len() {
            all.push(Self { name, live: Digest::default(), ended: Vec::new() });
        }
        &mut all[position]
    }

    fn digest(&self) -> Digest {
        let is_over = self.live == Digest::default();
        if is_over { self.live } else { self.live.then_all(self.ended.iter().copied().collect()) }
    }
}

impl Wait {
    pub fn site(&self) -> Site {
        Site { graph: self.work.graph, node: self.work.node }
    }
}

impl Happening {
    pub fn site(&self) -> Option<Site> {
        self.step.node().map(|node| Site { graph: self.graph, node })
    }
}
