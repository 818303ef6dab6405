//! Many instances on a virtual clock: synchronous, deterministic, and with no host to write.
//!
//! ```
//! use tokenway::Model;
//! use tokenway::instance::{Completion, Selector, Status};
//! use tokenway::simulation::{Options, Simulation, Start};
//! use tokenway::value::Object;
//!
//! let model = Model::from_xml(
//!     r#"<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL">
//!          <process id="hello"><userTask id="greet"/></process>
//!        </definitions>"#,
//! )?;
//! let mut simulation = Simulation::new(&model, Options::default())?;
//! let run = simulation.start("hello", Object::new(), Start::default())?;
//! simulation.complete(run, Selector::Element("greet", None), Completion::default())?;
//! assert_eq!(simulation.instance(run)?.status(), Status::Completed);
//! # Ok::<(), tokenway::Error>(())
//! ```

mod clock;
mod conversations;
mod forgetting;
mod inputs;
mod jobs;
mod mailbox;
mod messages;
mod moment;
mod runs;
mod saved;
mod starts;
mod waits;

use std::collections::VecDeque;

use clock::Journey;
pub(crate) use clock::time_after;
use conversations::Conversations;
pub use jobs::Job;
use mailbox::Mailbox;
pub use messages::{Delivery, MessageDisposition};
pub(crate) use moment::Moment;
pub use runs::RunId;
use runs::Runs;
pub use starts::Start;
use starts::Starts;
use waits::{Waits, WorkRef};

use crate::expr::Budget;
use crate::graph::Mode;
use crate::instance::{Activation, Effect, Instance, Library, Runtime, Sending, Subscription, Tracing};
use crate::limits::{MEMORY_MIB, VISITS_WITHOUT_WAITING};
use crate::time::Instant;
use crate::{Error, ErrorCode, Model, Process};

/// 2030-01-01T00:00:00Z.
pub const EPOCH: Instant = Instant::from_millis(1_893_456_000_000);

/// How a simulation runs.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// The time on the clock at first.
    pub now: Instant,
    /// Whether what the model leaves open is refused, or becomes an open task.
    pub mode: Mode,
    /// How much instances record.
    pub trace: Tracing,
    /// The element visits without waiting after which a process gets an incident.
    pub step_limit: u32,
    /// Whether each task that opens is also queued for [`next_job`](Simulation::next_job).
    pub jobs: bool,
    /// Whether less than [`MEMORY_MIB`] is in use. While it is not, inputs are refused and work that would begin gets
    /// an incident. By default memory is not watched.
    pub has_memory: fn() -> bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            now: EPOCH,
            mode: Mode::Strict,
            trace: Tracing::Steps,
            step_limit: VISITS_WITHOUT_WAITING,
            jobs: false,
            has_memory: || true,
        }
    }
}

impl Options {
    fn check_memory(&self) -> Result<(), Error> {
        if (self.has_memory)() {
            return Ok(());
        }
        let message = format!(
            "The memory in use is past the limit of {MEMORY_MIB} MiB. All simulations share it, and one that has been \
             dropped counts until the garbage collector has freed it."
        );
        Err(Error::new(ErrorCode::LimitExceeded, message))
    }
}

/// The instances of one model, with the clock, messages and signals that they share.
///
/// Every call runs until nothing can move. A call that is refused has changed nothing.
#[derive(Debug)]
pub struct Simulation {
    library: Library,
    runtime: Runtime,
    options: Options,
    runs: Runs,
    waits: Waits,
    starts: Starts,
    mailbox: Mailbox,
    conversations: Conversations,
    /// What instances have asked of each other.
    mail: VecDeque<Mail>,
    jobs: jobs::Jobs,
    journey: Journey,
}

#[derive(Debug)]
enum Mail {
    Send(WorkRef, Box<Sending>),
    /// These message catches were armed together, and messages may be waiting for them.
    Collect(Vec<WorkRef>),
}

impl Simulation {
    /// A simulation with no instances but those of timer start events that are already due.
    ///
    /// A process that cannot run is refused when something starts it, or here if no process can.
    pub fn new(model: &Model, options: Options) -> Result<Self, Error> {
        let mut simulation = Self::empty(model, &model.processes().iter().collect::<Vec<_>>(), options)?;
        while simulation.advance_once()? {}
        Ok(simulation)
    }

    /// The graphs that it runs, which an [`Instance`] needs to describe itself.
    pub fn library(&self) -> &Library {
        &self.library
    }

    /// Every instance that it has not been told to [`forget`](Self::forget), oldest first.
    pub fn runs(&self) -> impl DoubleEndedIterator<Item = RunId> {
        self.runs.all()
    }

    /// How many instances have started, those that are forgotten included.
    pub fn run_count(&self) -> u32 {
        self.runs.count
    }

    /// The run that has this id.
    pub fn find_run(&self, id: &str) -> Option<RunId> {
        self.runs.find(id)
    }

    /// The instance of a run.
    pub fn instance(&self, run: RunId) -> Result<&Instance, Error> {
        self.runs.get(run)
    }

    /// The id of a run, which a catch with no correlation key of its own answers to.
    pub fn id_of(&self, run: RunId) -> String {
        self.runs.id_of(run)
    }

    /// That id, if its caller gave it one.
    pub(crate) fn given_id_of(&self, run: RunId) -> Option<&str> {
        self.runs.given_id(run).map(|id| &**id)
    }

    /// `processes` are those of `model`, in the order that stored positions count them.
    fn empty(model: &Model, processes: &[&Process], options: Options) -> Result<Self, Error> {
        options.check_memory()?;
        let library = Library::new(processes, options.mode)?;
        if library.processes().all(|process| library.check(process).is_err()) {
            let preferred = model.process(None).ok().and_then(|it| library.find(&it.draft.definition().id));
            preferred.or(library.processes().next()).map_or(Ok(()), |process| library.check(process))?;
        }
        let mut runtime = Runtime::new(options.now, Budget::of_visits(options.step_limit));
        runtime.has_memory = options.has_memory;
        Ok(Self {
            starts: Starts::new(&library, options.now)?,
            library,
            runtime,
            options,
            runs: Runs::default(),
            waits: Waits::default(),
            mailbox: Mailbox::default(),
            conversations: Conversations::default(),
            mail: VecDeque::new(),
            jobs: jobs::Jobs::default(),
            journey: Journey::to(options.now),
        })
    }

    /// Takes one input from outside to rest. The instances have waited for it, unless it comes from a job.
    fn input<T>(&mut self, input: impl FnOnce(&mut Self) -> Result<T, Error>) -> Result<T, Error> {
        if !self.jobs.is_in_hand() {
            self.options.check_memory()?;
            self.runtime.renew();
        }
        let outcome = input(self)?;
        self.settle();
        Ok(outcome)
    }

    fn settle(&mut self) {
        while let Some(item) = self.mail.pop_front() {
            match item {
                Mail::Send(sender, sending) => self.send(sender, *sending),
                Mail::Collect(catches) => self.collect(catches),
            }
        }
    }

    /// Takes one input from outside to one instance, which may refuse it.
    fn submit(&mut self, run: RunId, input: impl FnOnce(Activation) -> Result<(), Error>) -> Result<(), Error> {
        self.input(|simulation| {
            input(Activation::new(&simulation.library, &mut simulation.runtime, simulation.runs.get_mut(run)?))?;
            simulation.take_effects(run);
            Ok(())
        })
    }

    /// Tells an instance of something that has happened within the simulation.
    fn tell(&mut self, run: RunId, event: impl FnOnce(Activation)) {
        if let Ok(instance) = self.runs.get_mut(run) {
            event(Activation::new(&self.library, &mut self.runtime, instance));
            self.take_effects(run);
        }
    }

    fn take_effects(&mut self, run: RunId) {
        let (mut effects, mut catches) = (std::mem::take(&mut self.runtime.effects), Vec::new());
        for effect in effects.drain(..) {
            match effect {
                Effect::Offer(work) if self.options.jobs => self.jobs.push(WorkRef { run, work }),
                Effect::Offer(_) => {}
                Effect::Send(work, sending) => self.mail.push_back(Mail::Send(WorkRef { run, work }, sending)),
                Effect::Subscribe(work, subscription) => {
                    if matches!(subscription, Subscription::Message { .. }) && !self.mailbox.is_empty() {
                        catches.push(WorkRef { run, work });
                    }
                    self.waits.add(WorkRef { run, work }, &subscription);
                }
                Effect::Unsubscribe(work, subscription) => self.waits.remove(WorkRef { run, work }, &subscription),
                Effect::Overdue(work) => catches.push(WorkRef { run, work }),
                Effect::Ended => {
                    self.runs.ended.latest.push_back(run);
                    self.leave(run);
                }
            }
        }
        self.runtime.effects = effects;
        if !catches.is_empty() {
            // What was sent earlier is delivered before what these instances are about to send.
            self.mail.push_front(Mail::Collect(catches));
        }
    }
}
