//! Durable instances: every decision of an engine, with no store, clock or handler in it.
//!
//! A host works in turns. It gives the engine some inputs and the time, fetches the records that the engine asks for,
//! and gets one commit back, with what to answer and dispatch once that commit has succeeded:
//!
//! ```text
//! begin ─ push… ─┬─ run ─┬─ finish ─ (the store commits) ─┬─ committed ─ answer, dispatch
//!                └ supply┘                                 └─ begin again
//! ```
//!
//! A turn that is not [`committed`](Engine::committed) has changed nothing. Instances stay resident between turns, but
//! only as a cache: each commit expects the versions that its decisions rested on.

mod aside;
mod census;
mod checkpoint;
mod control;
mod conversations;
mod deployment;
mod directory;
mod effort;
mod history;
mod inbox;
mod input;
mod jobs;
mod joined;
mod letters;
mod listings;
mod messages;
mod migration;
mod observing;
mod outbox;
mod profile;
mod purge;
mod queries;
mod queues;
mod receipts;
mod residents;
mod saving;
mod signals;
mod starts;
mod step;
mod store;
mod strays;
mod tasks;
mod timers;

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::rc::Rc;
use std::sync::Arc;

pub use deployment::Settings;
pub use input::Input;
pub use jobs::Dispatch;
pub use store::{Commit, Queued, Range, Record};

use crate::expr::Budget;
use crate::instance::{Runtime, WorkId};
use crate::json::numbered;
use crate::routing::Listeners;
use crate::time::Instant;
use crate::value::Object;
use crate::{Error, Model, headroom};
use deployment::Deployment;
use input::TaskId;
use residents::Residents;
use step::Agenda;
use store::Ledger;

/// The id of an instance.
type Id = Arc<str>;

/// Says whether the host can run one more job of a queue now. It gets the engine too, to ask who serves the queue.
pub type TakeSlot<'a> = dyn FnMut(&Engine, &str) -> bool + 'a;

/// The decisions of one engine. Any number of them may share a store.
#[derive(Debug)]
pub struct Engine {
    settings: Settings,
    /// The models that new instances take.
    current: Rc<Deployment>,
    listeners: Listeners,
    following: profile::Following,
    /// The earlier models that instances have been found to run on.
    deployments: HashMap<Arc<str>, Rc<Deployment>>,
    residents: Residents,
    runtime: Runtime,
    opened_at: Instant,
    /// The last stamp given out. Stamps order things by age, among engines too as far as their clocks agree.
    stamp: u64,
    ledger: Ledger,
    turn: Turn,
}

/// What a turn begins with.
#[derive(Clone, Copy, Debug)]
pub struct Beginning<'a> {
    /// The time on the engine's clock.
    pub now: Instant,
    /// Real microseconds since 1970, whatever that clock shows. No stamp is lower.
    pub stamp: u64,
    /// An id that no other commit has.
    pub commit_id: &'a str,
    /// Take a handler's result without reading anything, and leave it to the commit to find out if that was wrong.
    pub is_hopeful: bool,
}

/// What a turn comes to. None of it holds until the commit has succeeded.
#[derive(Debug, Default)]
pub struct Outcome {
    /// Absent if nothing has changed.
    pub commit: Option<Commit>,
    /// For each input, JSON or a refusal. A turn that has had much to do answers only the first few.
    pub answers: Vec<Result<String, Error>>,
    /// What to hand to handlers, and to the interaction adapter.
    pub dispatches: Vec<Dispatch>,
    /// The keys of the jobs whose handlers should stop.
    pub withdrawn: Vec<String>,
    /// The instances that have ended or been purged.
    pub ended: Vec<Id>,
    /// What an operator should hear of.
    pub warnings: Vec<Error>,
    /// What telemetry and the status projection have asked to be told, each as JSON.
    pub observations: Vec<String>,
    /// The last stamp given out.
    pub stamp: u64,
}

#[derive(Debug, Default)]
struct Turn {
    is_hopeful: bool,
    inputs: VecDeque<(Input, Object)>,
    agendas: Vec<Agenda>,
    /// The budget that the inputs and timers before the one at hand have spent, and what no budget counts.
    spent: u64,
    offers: Vec<jobs::Offer>,
    /// The instances that could not be read, and that messages therefore pass by.
    damaged: BTreeSet<Id>,
    /// The catches that were still in the index when it was read, and gone when their instance was.
    closed: BTreeSet<(Id, WorkId)>,
    outcome: Outcome,
}

impl Engine {
    /// An engine for the processes of `models`. It refuses any that cannot run, or that has a task which nobody serves.
    ///
    /// Its first input must be [`Input::Deploy`].
    pub fn new(models: &[&Model], settings: Settings, now: Instant) -> Result<Self, Error> {
        let current = Deployment::of_models(models)?;
        if !settings.passive {
            settings.check_handlers(&current.library)?;
        }
        let mut runtime = Runtime::new(now, Budget::default());
        runtime.is_durable = true;
        // What else has filled the memory must not give an instance an incident. A turn that traps is taken again.
        runtime.has_memory = || {
            headroom::keep();
            true
        };
        Ok(Self {
            settings,
            listeners: Listeners::new(&current.library, now)?,
            following: profile::Following::default(),
            current: Rc::new(current),
            deployments: HashMap::new(),
            residents: Residents::default(),
            runtime,
            opened_at: now,
            stamp: 0,
            ledger: Ledger::default(),
            turn: Turn::default(),
        })
    }

    /// Begins a turn, and forgets any that was not committed.
    pub fn begin(&mut self, beginning: Beginning) {
        self.residents.abandon(beginning.now);
        (self.runtime.now, self.stamp) = (beginning.now, self.stamp.max(beginning.stamp));
        self.runtime.renew();
        self.ledger = Ledger::new(beginning.commit_id.into());
        self.turn = Turn { is_hopeful: beginning.is_hopeful, ..Turn::default() };
    }

    /// Adds an input to the turn.
    pub fn push(&mut self, input: Input, variables: Object) {
        self.prefetch(&input);
        self.turn.inputs.push_back((input, variables));
    }

    /// Goes on with the turn, and gives the ranges that must be [supplied](Self::supply) before it can go further.
    pub fn run(&mut self) -> Result<impl ExactSizeIterator<Item = &Range>, Error> {
        self.take_steps()?;
        Ok(self.ledger.wanted())
    }

    /// Takes the records of each range that [`run`](Self::run) gave.
    pub fn supply(&mut self, found: Vec<Vec<(String, Record)>>) {
        self.ledger.supply(found);
    }

    /// Ends a turn that wants nothing more.
    pub fn finish(&mut self, take_slot: &mut TakeSlot) -> Result<Outcome, Error> {
        self.settle_offers(take_slot);
        self.save_residents();
        self.check_commit_size()?;
        let commit = std::mem::take(&mut self.ledger).into_commit();
        Ok(Outcome { commit, stamp: self.stamp, ..std::mem::take(&mut self.turn.outcome) })
    }

    /// The store has taken the turn's commit, or there was none.
    pub fn committed(&mut self) {
        self.residents.keep(self.runtime.now);
    }

    fn next_stamp(&mut self) -> u64 {
        self.stamp += 1;
        self.stamp
    }

    /// An id that no engine has given out before. A later one sorts after an earlier.
    fn new_id(&mut self) -> Id {
        (numbered("", self.next_stamp()) + "-" + &self.settings.nonce).into()
    }
}
