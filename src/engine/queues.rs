//! What waits to be done later or by someone else, and who takes it.

use std::rc::Rc;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::input::Lease;
use super::joined::Joined;
use super::letters::KeptLetter;
use super::receipts::InputDisposition;
use super::residents::{Found, Slot};
use super::signals::Broadcast;
use super::step::{Attempt, Halt};
use super::store::keys::{self, Key};
use super::store::{Queued, Record};
use super::strays::ClosedWait;
use super::{Engine, Id, TaskId};
use crate::instance::{Answer, ReplyTo, WorkId};
use crate::json::write;
use crate::time::Instant;
use crate::{Error, ErrorCode};

/// Before the name of a queue, it keeps a record from being claimed.
const PARKED: &str = "parked/";
/// After the name of a queue, it has the records that take more than [`LARGE_BYTES`] of reading. Few are claimed at once.
const LARGE: &str = "/large";
const LARGE_BYTES: usize = 512 * 1024;
const SMALL_AT_ONCE: u32 = 200;
const LARGE_AT_ONCE: u32 = 4;
const MINUTE_MILLIS: i64 = 60_000;

/// What a queued record stands for.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Errand {
    /// A task for a handler, with why its last attempt failed.
    Job(Id, WorkId, Option<String>),
    Alarm(Id),
    /// The oldest envelope of an instance, with why it could not be published.
    Outbox(Id, Option<String>),
    /// It is due when it expires.
    Letter(Box<KeptLetter>),
    Broadcast(Box<Broadcast>),
    StartTimer(String),
    /// It is due when it is forgotten.
    ClosedWait(ClosedWait),
    Joined(Box<Joined>),
    /// For some work of an instance that was set aside when it came.
    Reply(Id, WorkId, Box<(ReplyTo, Answer)>),
    /// The signal of such an instance has reached all its audience.
    Relayed(TaskId),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Queue<'a> {
    /// For any engine.
    Engine,
    Outbox,
    /// By its type, and whether the handler `*` would take it.
    Task(&'a str, bool),
    /// For the engines whose models have this start event.
    StartTimer(&'a str),
    /// For the engines that can start this process.
    Joined(&'a str),
}

/// Who takes the records of a queue, as one engine sees it.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Server {
    /// The engine itself, this many at a time.
    Engine(u32),
    /// Its interaction adapter.
    Adapter,
    /// Another engine, or nobody for now.
    Others,
    /// The handler of this name.
    Handler(String),
    /// Nobody that it knows of, which these words explain.
    Nobody(String),
}

impl Queue<'_> {
    pub fn name(self) -> Rc<str> {
        match self {
            Self::Engine => "engine".into(),
            Self::Outbox => "outbox".into(),
            Self::Task(task_type, true) => "task/".text(task_type).into(),
            Self::Task(task_type, false) => "named/".text(task_type).into(),
            Self::StartTimer(id) => "start/".text(id).into(),
            Self::Joined(process) => "joined/".text(process).into(),
        }
    }

    pub fn at(self, due: Instant, rank: u64) -> Queued {
        Queued { queue: self.name(), due: due.millis(), rank, attempts: 0, leased: false }
    }
}

impl Queued {
    /// In the right queue for a record that it takes reading `bytes` to see to.
    pub(super) fn reading(self, bytes: usize) -> Self {
        let is_moved = bytes > LARGE_BYTES && !self.queue.ends_with(LARGE);
        if is_moved { Self { queue: [&self.queue, LARGE].concat().into(), ..self } } else { self }
    }

    /// Out of reach until the instance can go on.
    pub(super) fn parked(self) -> Self {
        Self { queue: [PARKED, &self.queue].concat().into(), ..self.unclaimed() }
    }

    /// A claim that came to nothing was no attempt.
    fn unclaimed(self) -> Self {
        Self { attempts: self.attempts.saturating_sub(self.leased.into()), leased: false, ..self }
    }
}

impl Engine {
    /// Who takes the records of `queue`.
    pub fn server_of(&self, queue: &str) -> Server {
        let (kind, rest) = queue.split_once('/').unwrap_or((queue, ""));
        let itself = Server::Engine(if queue.ends_with(LARGE) { LARGE_AT_ONCE } else { SMALL_AT_ONCE });
        let is_automatic = kind == "task";
        let mut named = self.settings.handlers.iter().chain(&self.settings.served_elsewhere);
        let hashed = keys::is_hash(rest).then(|| named.find(|name| "".text(name) == rest).cloned());
        let task_type = &hashed.flatten().unwrap_or_else(|| keys::text_of(rest));
        match (kind, self.settings.handler_of(task_type, is_automatic)) {
            _ if self.settings.passive => Server::Others,
            ("engine", _) => itself,
            ("outbox", _) if self.settings.publishes => Server::Adapter,
            ("outbox", _) => Server::Nobody(
                "Envelopes wait in the outbox, and this engine has no adapter. Give it one, or interactions: \"elsewhere\".".to_owned(),
            ),
            ("start", _) if self.start_timer_named(rest.trim_end_matches('/')).is_some() => itself,
            ("joined", _) if self.takes_joined(queue) => itself,
            ("task" | "named", Some(handler)) => Server::Handler(handler.to_owned()),
            ("task", None) if !self.settings.is_served_elsewhere(task_type, true) => Server::Nobody(format!(
                "Tasks of the type {task_type:?} are waiting. Add it to this engine's handlers, or to servedElsewhere."
            )),
            _ => Server::Others,
        }
    }

    pub(super) fn enqueue(&mut self, key: String, errand: &Errand, queued: Queued) {
        let json = write(errand);
        let queued = queued.reading(json.len());
        self.ledger.put_json(key, json, Some(queued));
    }

    /// The record that `lease` is on, unless the lease has been lost.
    pub(super) fn leased(&mut self, Lease { key, fence }: &Lease) -> Attempt<Option<(Record, Queued)>> {
        let record = self.ledger.get(key)?.filter(|record| *record.version == **fence);
        Ok(record.and_then(|record| Some((record.clone(), record.queued?))))
    }

    /// Extends a lease, and says whether its holder should go on.
    pub(super) fn renew(&mut self, lease: &Lease, until: i64) -> Attempt<bool> {
        let Some((record, queued)) = self.leased(lease)? else { return Ok(false) };
        // A cancellation moves running jobs to the engine's own queue.
        if queued.queue == Queue::Engine.name() && matches!(record.read(&lease.key), Ok(Errand::Job(..))) {
            return Ok(false);
        }
        let queued = Queued { due: until, ..queued };
        self.ledger.put_record(lease.key.clone(), Record { queued: Some(queued), ..record });
        Ok(true)
    }

    /// Sees to a record that this engine has claimed.
    pub(super) fn attend(&mut self, lease: &Lease) -> Attempt {
        let Some((record, queued)) = self.leased(lease)? else { return Ok(()) };
        let errand = match record.read(&lease.key) {
            Ok(errand) => errand,
            Err(error) => return self.give_up(error, &lease.key, record, queued),
        };
        let (id, work) = match errand {
            Errand::ClosedWait(_) => {
                self.ledger.delete(lease.key.clone());
                return Ok(());
            }
            Errand::Letter(letter) => return self.expire(&letter),
            Errand::Broadcast(broadcast) => return self.relay(&broadcast.id).map(drop),
            Errand::StartTimer(id) => return self.fire_start_timer(&id),
            Errand::Joined(joined) => return self.take_joined(&lease.key, &joined),
            Errand::Job(ref id, work, _) => (id, Some(work)),
            Errand::Alarm(ref id) | Errand::Outbox(ref id, _) | Errand::Reply(ref id, ..) => (id, None),
            Errand::Relayed(ref sender) => (&sender.instance, None),
        };
        match (self.find(id, false)?, &errand) {
            (Found::Missing, _) => self.ledger.delete(lease.key.clone()),
            (Found::Damaged(_), _) => self.park(&lease.key, record, queued),
            (Found::Open(slot), Errand::Alarm(_)) => self.ring(slot),
            (Found::Open(slot), Errand::Reply(_, waiter, reply)) => {
                self.deliver_reply(slot, *waiter, &reply.0, &reply.1)?;
                self.ledger.delete(lease.key.clone());
            }
            (Found::Open(_), Errand::Relayed(sender)) => {
                self.relayed(sender)?;
                self.ledger.delete(lease.key.clone());
            }
            (Found::Open(slot), _) => match self.take_claimed(slot, work, record.clone()) {
                Err(Halt::Refused(error)) => self.give_up(*error, &lease.key, record, queued)?,
                outcome => outcome?,
            },
        }
        Ok(())
    }

    /// Seeing to a record has proved too much for one turn, and would again each time that its lease lapsed.
    pub(super) fn forgo(&mut self, lease: &Lease, reason: &str) -> Attempt {
        let Some((record, queued)) = self.leased(lease)? else { return Ok(()) };
        match record.read(&lease.key)? {
            Errand::Joined(joined) => {
                self.bury_joined(&lease.key, &joined, InputDisposition::Refused, Some(reason.to_owned()))
            }
            Errand::Alarm(id) => {
                if let Found::Open(slot) = self.find(&id, false)? {
                    self.hold_due_timers(slot, reason);
                }
            }
            _ => {
                let message = format!("The queued record {:?} is tried again in a minute. {reason}", lease.key);
                self.turn.outcome.warnings.push(Error::new(ErrorCode::LimitExceeded, message));
                let queued = Queued { due: self.runtime.now.millis() + MINUTE_MILLIS, ..queued.unclaimed() };
                self.ledger.put_json(lease.key.clone(), record.value.to_string(), Some(queued));
            }
        }
        Ok(())
    }

    /// Parks an errand that cannot be read, so that it holds up no other.
    fn give_up(&mut self, error: Error, key: &str, record: Record, queued: Queued) -> Attempt {
        self.turn.outcome.warnings.push(error);
        self.park(key, record, queued);
        Ok(())
    }

    pub(super) fn park(&mut self, key: &str, record: Record, queued: Queued) {
        let version = self.ledger.version.clone();
        self.ledger.put_record(key.to_owned(), Record { version, queued: Some(queued.parked()), ..record });
    }

    /// Queues again what was parked while an instance was paused or set aside.
    pub(super) fn unpark(&mut self, slot: Slot) -> Attempt {
        let now = self.runtime.now.millis();
        for (key, record) in self.ledger.list(&keys::errands(&self.residents[slot].head.id), None, u32::MAX)? {
            let Some(queued) = record.queued else { continue };
            if let Some(queue) = queued.queue.strip_prefix(PARKED) {
                let queued = Queued { queue: queue.into(), due: now, ..queued };
                self.ledger.put_json(key, record.value.to_string(), Some(queued));
            }
        }
        Ok(())
    }
}
