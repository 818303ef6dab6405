//! Many seeded runs of a model, with its choices and delays drawn at random.

mod agenda;
mod course;
mod habits;
mod keys;
mod odds;
mod parameters;
mod random;
mod result;
mod tally;

use self::agenda::{Agenda, Arming};
use self::course::{Course, ROOM, Serial};
use self::habits::{Habits, Timing};
use self::keys::Keys;
use self::parameters::Parameters;
pub use self::parameters::{Parameter, ParameterOption};
use self::random::Random;
pub use self::result::{BatchResult, Bin, DurationSummary, RunEnding};
pub use self::tally::EndingStatus;
use self::tally::Tally;
use super::atlas::Site;
use super::cast::{Cast, Entrance};
use super::world::World;
use crate::error::quoted_list;
use crate::limits::{BATCH_RUNS, INSTANCES_IN_ONE_RUN, STEPS_IN_ONE_RUN};
use crate::value::Object;
use crate::{Error, ErrorCode, Model};

/// A listener that has fired this often is not waited for again, if nothing else is left to wait for.
const IDLE_FIRINGS: u32 = 2;

/// What to run, and how the world around it behaves. `docs/analysis.md` describes each.
#[derive(Clone, Debug)]
pub struct BatchOptions {
    /// The id of the process, which may be left out if there is only one that it could mean.
    pub process: Option<String>,
    /// How many runs.
    pub runs: u32,
    /// The same seed gives the same numbers.
    pub seed: u64,
    /// From 0 to 1, by the id of a flow or an element.
    pub probabilities: Object,
    /// Lengths of time or their distributions, by the id of an element.
    pub durations: Object,
    /// By the id of a multi-instance activity.
    pub members: Object,
    /// Whether to remember what each move does. It changes only the speed.
    pub remember: bool,
}

impl Default for BatchOptions {
    fn default() -> Self {
        let (probabilities, durations, members) = Default::default();
        Self { process: None, runs: 10_000, seed: 1, probabilities, durations, members, remember: true }
    }
}

/// A batch under way. Call [`advance`](Self::advance) until it is done, and then [`result`](Self::result).
pub struct Batch {
    cast: Cast,
    /// That of the run at hand.
    opening: Vec<Entrance>,
    course: Course,
    habits: Habits,
    keys: Keys,
    parameters: Vec<Parameter>,
    agenda: Agenda,
    random: Random,
    tally: Tally,
    seed: u64,
    runs: u32,
    done: u32,
}

impl Batch {
    /// Checks `options` against `model`.
    pub fn new(model: &Model, options: &BatchOptions) -> Result<Self, Error> {
        if options.runs > BATCH_RUNS {
            let message = format!("A batch of {} runs is past the limit of {BATCH_RUNS}.", options.runs);
            return Err(Error::new(ErrorCode::LimitExceeded, message));
        }
        let world = World::new(model)?;
        let cast = cast_of(model, &world, options.process.as_deref())?;
        let keys = Keys::new(&world.atlas, &cast);
        let (habits, parameters) = Habits::new(&world, &cast, Parameters::new(options, &keys))?;
        Ok(Self {
            tally: Tally::new(&world.atlas),
            course: Course::new(world, if options.remember { ROOM } else { 0 }),
            agenda: Agenda::default(),
            random: Random::default(),
            opening: cast.opening(0).collect(),
            cast,
            habits,
            keys,
            parameters,
            seed: options.seed,
            runs: options.runs,
            done: 0,
        })
    }

    /// Makes whole runs until about `steps` steps have been taken, and counts the runs that are done.
    pub fn advance(&mut self, steps: u32) -> Result<u32, Error> {
        let mut taken = 0;
        while self.done < self.runs && taken < steps {
            taken += 1 + self.run()?;
            self.done += 1;
        }
        Ok(self.done)
    }

    /// Counts its steps.
    fn run(&mut self) -> Result<u32, Error> {
        self.random = Random::of_run(self.seed, self.done);
        self.agenda.clear();
        self.draw_opening();
        self.course.open(&self.opening, &self.habits, &mut self.tally)?;
        self.plan(None);
        let mut steps = 0;
        while let Some((due, serial)) = self.agenda.pop() {
            let (work, arming) = (self.course.works[serial as usize], self.agenda.arming(serial));
            if arming.firings >= IDLE_FIRINGS && self.is_endless(serial) && !self.has_more_than_listeners() {
                break;
            }
            if self.course.reply(serial, due, (&self.habits, &mut self.random), &mut self.tally)? {
                self.agenda.now = due;
                self.tally.replies[work as usize] += 1;
                self.plan(Some((work, arming)));
                steps += 1;
                if steps > STEPS_IN_ONE_RUN || self.course.instance_count() > INSTANCES_IN_ONE_RUN {
                    return Err(self.past_a_limit(work));
                }
            }
        }
        self.course.stop(self.agenda.now, &mut self.tally);
        Ok(steps)
    }

    fn draw_opening(&mut self) {
        let world = &self.course.world;
        let choices = self.cast.starters.iter().zip(&mut self.opening).filter(|(starter, _)| starter.starts.len() > 1);
        for (starter, (_, start)) in choices {
            let root = world.library().entry(starter.process).ok();
            let sites = root.into_iter().flat_map(|graph| starter.starts.iter().map(move |&node| Site { graph, node }));
            let chances: Vec<_> = sites.map(|site| self.habits.entry_chances[world.atlas.site_number(site)]).collect();
            *start = Some(starter.starts[self.random.pick(&chances)]);
        }
    }

    /// Gives a time to each wait that the reply to `last` has added.
    #[inline]
    fn plan(&mut self, last: Option<(u32, Arming)>) {
        if let Some((work, _)) =
            last.filter(|(work, _)| matches!(self.habits.timings[*work as usize], Timing::Calendar(_)))
        {
            self.agenda.note_point(work);
        }
        self.agenda.begin_move();
        for &work in &self.course.works[self.agenda.len()..] {
            let arming = match last {
                Some((fired, arming)) if fired == work && self.course.world.atlas.nature(work).repeats() => {
                    Arming { firings: arming.firings + 1, ..arming }
                }
                _ => Arming { since: self.agenda.now, firings: 0 },
            };
            self.agenda.add(work, &self.habits.timings[work as usize], arming, &mut self.random);
        }
    }

    fn is_endless(&self, serial: Serial) -> bool {
        self.course.world.atlas.nature(self.course.works[serial as usize]).is_endless()
    }

    fn has_more_than_listeners(&self) -> bool {
        self.agenda.pending().any(|serial| !self.is_endless(serial) && self.course.waits(serial))
    }

    #[cold]
    fn past_a_limit(&self, work: u32) -> Error {
        let (atlas, site) = (&self.course.world.atlas, self.course.world.atlas.site_of_work(work));
        let (limit, doubt) = match self.course.instance_count() {
            ..=INSTANCES_IN_ONE_RUN => {
                (format!("{STEPS_IN_ONE_RUN} steps"), "be in a loop that its probabilities never leave")
            }
            _ => (
                format!("{INSTANCES_IN_ONE_RUN} instances"),
                "lead to a message or a signal that starts its own process again",
            ),
        };
        let message = format!("A run is past the limit of {limit}. {} may {doubt}.", atlas.describe(site));
        Error::new(ErrorCode::LimitExceeded, message)
            .at_element(atlas.id_of(site), atlas.graph(site.graph).line_of(site.node))
    }
}

/// With no process named: the only cast, or else the only one with an executable lead.
fn cast_of(model: &Model, world: &World, process: Option<&str>) -> Result<Cast, Error> {
    let mut casts = world.casts(process)?;
    let root = |cast: &Cast| world.library().root(cast.leads[0]);
    let ids = quoted_list(casts.iter().map(|cast| &**root(cast).id()));
    if casts.is_empty() {
        model.process(None)?;
    }
    if casts.len() > 1 {
        casts.retain(|cast| cast.leads.iter().any(|&lead| world.library().root(lead).definition().executable));
    }
    let message = || format!("Name the process that you mean. These run apart from each other: {ids}.");
    casts.pop().filter(|_| casts.is_empty()).ok_or_else(|| Error::new(ErrorCode::InvalidArgument, message()))
}
