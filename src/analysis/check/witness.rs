//! Making moves again, and writing each down as a step of a scenario.

use super::moves::Move;
use super::problem::{Expectation, Fields, ScenarioStep};
use crate::Error;
use crate::analysis::atlas::Site;
use crate::analysis::cast::{Cast, Entrance};
use crate::analysis::world::{Reply, Wait, World};
use crate::instance::Wanted;
use crate::simulation::RunId;
use crate::value::Value;

/// More open tasks than this are not listed in an expectation.
const TASKS_LISTED: usize = 1000;

pub(super) struct Witness<'a> {
    pub world: &'a mut World,
    /// Each with the instance that it acts on, unless it starts one.
    steps: Vec<(Option<RunId>, Fields)>,
}

impl<'a> Witness<'a> {
    /// Follows `way`, whose first move is an opening of `cast`.
    pub fn after(world: &'a mut World, cast: &Cast, way: &[Move]) -> Result<Self, Error> {
        let mut witness = Self::opening(world, cast.opening(way[0].reply as usize).collect())?;
        for step in &way[1..] {
            let Some((wait, reply)) = step.resolve(witness.world) else { break };
            witness.reply(&wait, &reply)?;
        }
        Ok(witness)
    }

    /// Starts at an element in the flow of a process itself.
    pub fn at(world: &'a mut World, site: Site) -> Result<Self, Error> {
        let process = world.atlas.scope(site.graph).process;
        Self::opening(world, vec![(process, Some(site.node))])
    }

    pub fn reply(&mut self, wait: &Wait, reply: &Reply) -> Result<(), Error> {
        let element = self.world.atlas.graph(wait.work.graph).element_id_of_work(wait.work.binding, wait.work.node);
        let names =
            |names: &[String]| ("outcomes", names.iter().map(|name| name.as_str().into()).collect::<Vec<_>>().into());
        let (action, wanted, detail): (_, _, Option<(_, Value)>) = match reply {
            Reply::Complete(outcomes) => ("complete", Wanted::Task, (!outcomes.is_empty()).then(|| names(outcomes))),
            Reply::Choose(answer) => ("choose", Wanted::Task, Some(names(answer))),
            Reply::Error(code) => ("error", Wanted::Task, Some(("code", code.as_str().into()))),
            Reply::Trigger => ("trigger", Wanted::Event, None),
        };
        let rivals =
            self.world.instance(wait.run).into_iter().flat_map(|it| it.all_at(self.world.library(), element, wanted));
        let nth = rivals.take_while(|&work| work != wait.work.id).count() as u32;
        let fields = [(action, element.into())].into_iter().chain(detail).chain((nth > 0).then(|| ("nth", nth.into())));
        self.steps.push((Some(wait.run), Fields(fields.collect())));
        self.world.reply(wait, reply)
    }

    /// The steps, of which the last expects the instance that has a token in the scope of `site` to be as it now is.
    pub fn conclude_at(self, site: Site) -> Vec<ScenarioStep> {
        let run = self.world.states().find(|&(_, _, graph, _)| graph == site.graph).map_or(RunId(0), |(run, ..)| run);
        self.conclude(run)
    }

    pub fn conclude(mut self, run: RunId) -> Vec<ScenarioStep> {
        let has_several = self.world.instances().nth(1).is_some();
        // A step checks the instance that it acts on.
        if has_several && self.steps.last().is_some_and(|(subject, _)| *subject != Some(run)) {
            self.steps.push((Some(run), Fields(vec![("advance", "PT0S".into())])));
        }
        let step = |(subject, mut fields): (Option<RunId>, Fields)| {
            fields.0.extend(subject.filter(|_| has_several).map(|run| ("run", self.world.id_of(run).into())));
            ScenarioStep { fields, expect: None }
        };
        let mut steps: Vec<_> = self.steps.into_iter().map(step).collect();
        if let Some((last, instance)) = steps.last_mut().zip(self.world.instance(run)) {
            let library = self.world.library();
            let tasks: Vec<_> =
                instance.tasks(library).take(TASKS_LISTED + 1).map(|it| it.element_id.to_owned()).collect();
            let (status, incidents) = (instance.status(), instance.incidents(library).count());
            last.expect =
                Some(Expectation { status, tasks: (tasks.len() <= TASKS_LISTED).then_some(tasks), incidents });
        }
        steps
    }

    fn opening(world: &'a mut World, starts: Vec<Entrance>) -> Result<Self, Error> {
        world.open(starts.iter().copied())?;
        let step = |(process, start): Entrance| {
            let graph = world.library().root(process);
            let at = start.filter(|&node| graph.starts.plain != [node]).map(|node| ("at", graph.id_of(node).into()));
            (None, Fields([("start", Value::Text(graph.id().clone()))].into_iter().chain(at).collect()))
        };
        let steps = starts.into_iter().map(step).collect();
        Ok(Self { world, steps })
    }
}
