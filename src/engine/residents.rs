//! Instances in memory: opening one for a turn, giving it input, and keeping those that may soon be needed again.

use std::collections::HashMap;
use std::ops::{Index, IndexMut};
use std::rc::Rc;

use super::checkpoint::{Head, Layout};
use super::deployment::Deployment;
use super::history::{Evidence, Recent};
use super::inbox::Inbox;
use super::listings::Listings;
use super::step::{Attempt, Halt, Step};
use super::store::{Record, keys};
use super::{Engine, Id};
use crate::collections::sort_by_number;
use crate::graph::Graph;
use crate::instance::{Activation, Effect, Identity, Instance, Library, Shelving, Status, Subscription, WorkId};
use crate::json::{Sealed, numbered};
use crate::time::Instant;
use crate::{Error, ErrorCode};

/// Past either of these, the half that was used longest ago is dropped. Those whose handlers are running do not count:
/// they are needed next, and their jobs keep their large variables in memory anyway.
const KEPT_INSTANCES: usize = 2000;
const KEPT_BYTES: usize = 32 * 1024 * 1024;

#[derive(Debug)]
pub(super) struct Resident {
    pub head: Head,
    pub deployment: Rc<Deployment>,
    pub instance: Instance,
    pub inbox: Inbox,
    pub recent: Recent,
    pub listings: Listings,
    pub shelving: Shelving,
    pub layout: Layout,
    /// That of its stored head.
    pub version: Option<Rc<str>>,
    /// The inputs that it has had since its last activation receipt.
    pub evidence: Vec<Evidence>,
    /// When it was last continued, if that was in this engine.
    pub continued_at: Option<Instant>,
    pub awaited: Awaited,
    pub has_changed: bool,
}

/// The jobs of an instance that this engine has dispatched, and not yet heard from.
#[derive(Debug, Default)]
pub(super) struct Awaited {
    pub jobs: u32,
    /// When the latest lease would lapse, after which none is counted on.
    pub until: i64,
}

/// The position of an instance among those that the turn has opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Slot(usize);

#[derive(Debug, Default)]
pub(super) struct Residents {
    #[allow(clippy::vec_box, reason = "each moves here and back in every turn that opens it")]
    open: Vec<Box<Resident>>,
    /// `None` for one that the turn has purged.
    slots: HashMap<Id, Option<Slot>>,
    /// Each with the number of the last turn that opened it.
    kept: HashMap<Id, (Box<Resident>, u64)>,
    kept_bytes: usize,
    /// The instances that had handlers running when some were last dropped, and their bytes.
    spared: (usize, usize),
    turns: u64,
}

/// What looking for an instance comes to.
pub(super) enum Found {
    Open(Slot),
    Missing,
    Damaged(Box<Error>),
}

impl From<Slot> for u64 {
    fn from(slot: Slot) -> Self {
        slot.0 as Self
    }
}

impl Resident {
    pub fn new(head: Head, deployment: Rc<Deployment>, instance: Instance) -> Box<Self> {
        let (inbox, recent, listings, shelving, layout, evidence, awaited) = Default::default();
        let (version, continued_at, has_changed) = (None, None, false);
        Box::new(Self {
            head,
            deployment,
            instance,
            inbox,
            recent,
            listings,
            shelving,
            layout,
            version,
            evidence,
            continued_at,
            awaited,
            has_changed,
        })
    }

    pub fn library(&self) -> &Library {
        &self.deployment.library
    }

    /// The graph of its process.
    pub fn root(&self) -> &Graph {
        self.library().root(self.instance.process(self.library()))
    }

    pub fn introduce(&mut self) {
        let Self { head, deployment, instance, .. } = self;
        let key = || numbered(&format!("{}/", head.id), head.birth).into();
        instance.introduce(&deployment.library, || Identity {
            id: head.id.clone(),
            attempt: head.attempt(),
            key: key(),
        });
    }

    pub fn is_open_task(&self, work: WorkId) -> bool {
        self.instance.task_class(self.library(), work).is_some()
    }

    pub fn is_paused(&self) -> bool {
        self.instance.status() == Status::Paused
    }
}

impl Residents {
    pub fn is_kept(&self, id: &str) -> bool {
        self.kept.contains_key(id)
    }

    pub fn add(&mut self, resident: Box<Resident>) -> Slot {
        let slot = Slot(self.open.len());
        self.slots.insert(resident.head.id.clone(), Some(slot));
        self.open.push(resident);
        slot
    }

    /// Those that the turn has opened, and not purged.
    pub fn slots(&self) -> Vec<Slot> {
        (0..self.open.len()).map(Slot).filter(|&slot| self.is_current(slot)).collect()
    }

    pub fn is_current(&self, slot: Slot) -> bool {
        self.slots.get(&self[slot].head.id) == Some(&Some(slot))
    }

    pub fn forget(&mut self, id: &Id) {
        self.slots.insert(id.clone(), None);
    }

    /// Drops what a turn has changed without committing it.
    pub fn abandon(&mut self, now: Instant) {
        self.open.retain(|resident| !resident.has_changed);
        self.keep(now);
    }

    pub fn keep(&mut self, now: Instant) {
        self.turns += 1;
        for mut resident in self.open.drain(..) {
            if self.slots.get(&resident.head.id) != Some(&None) {
                resident.has_changed = false;
                self.kept_bytes += resident.layout.bytes();
                let earlier = self.kept.insert(resident.head.id.clone(), (resident, self.turns));
                self.kept_bytes -= earlier.map_or(0, |(earlier, _)| earlier.layout.bytes());
            }
        }
        self.slots.clear();
        if self.kept.len() > KEPT_INSTANCES + self.spared.0 || self.kept_bytes > KEPT_BYTES + self.spared.1 {
            self.make_room(now);
        }
    }

    fn make_room(&mut self, now: Instant) {
        let mut by_age = Vec::new();
        self.spared = (0, 0);
        for (id, (resident, turn)) in &self.kept {
            if resident.awaited.jobs > 0 && resident.awaited.until > now.millis() {
                self.spared = (self.spared.0 + 1, self.spared.1 + resident.layout.bytes());
            } else {
                by_age.push((id.clone(), *turn));
            }
        }
        sort_by_number(&mut by_age, |(_, turn)| *turn);
        let dropped = (by_age.len() / 2).max(by_age.len().saturating_sub(KEPT_INSTANCES));
        by_age[..dropped].iter().for_each(|(id, _)| drop(self.take(id)));
        self.kept.shrink_to(2 * KEPT_INSTANCES);
    }

    /// Takes an instance out of those that are kept.
    pub fn take(&mut self, id: &str) -> Option<Box<Resident>> {
        let (resident, _) = self.kept.remove(id)?;
        self.kept_bytes -= resident.layout.bytes();
        Some(resident)
    }
}

impl Index<Slot> for Residents {
    type Output = Resident;

    fn index(&self, slot: Slot) -> &Resident {
        &self.open[slot.0]
    }
}

impl IndexMut<Slot> for Residents {
    fn index_mut(&mut self, slot: Slot) -> &mut Resident {
        &mut self.open[slot.0]
    }
}

impl Engine {
    /// Opens an instance for the turn, and refuses one that is missing or damaged.
    pub(super) fn open(&mut self, id: &Id) -> Attempt<Slot> {
        match self.find(id, false)? {
            Found::Open(slot) => Ok(slot),
            Found::Missing => Err(Error::new(ErrorCode::NotFound, format!("There is no instance {id:?}.")).into()),
            Found::Damaged(error) => Err(Halt::Refused(error)),
        }
    }

    /// Asks for what opening an instance will need, so that it is fetched along with whatever else is wanted.
    pub(super) fn prefetch_instance(&mut self, id: &str) {
        match (self.residents.slots.contains_key(id), self.residents.kept.contains_key(id)) {
            (true, _) => {}
            (_, true) => drop(self.ledger.peek(&keys::checkpoint(id))),
            (_, false) => drop(self.ledger.list(&keys::checkpoint(id), None, u32::MAX)),
        }
    }

    /// With `is_hopeful`, one that is in memory is taken to be as it is stored.
    pub(super) fn find(&mut self, id: &Id, is_hopeful: bool) -> Attempt<Found> {
        if let Some(known) = self.residents.slots.get(id) {
            return Ok(known.map_or(Found::Missing, Found::Open));
        }
        let key = keys::checkpoint(id);
        if let Some((kept, _)) = self.residents.kept.get(id) {
            let is_fresh = is_hopeful || self.ledger.peek(&key)?.map(|head| head.version) == kept.version;
            if let Some(resident) = self.residents.take(id).filter(|_| is_fresh) {
                self.ledger.expect(&key, resident.version.clone());
                return Ok(Found::Open(self.residents.add(resident)));
            }
        }
        let records = self.ledger.list(&key, None, u32::MAX)?;
        let head = records.iter().find(|(it, _)| *it == key).map(|(_, head)| head);
        let parts = records.iter().map(|(it, record)| (&it[key.len()..], record));
        let parts: Vec<_> = parts.filter(|(name, _)| !matches!(*name, "" | "!")).collect();
        let is_aside = records.len() > parts.len() + usize::from(head.is_some());
        let restored = self.restore(id, head, &parts);
        self.ledger.expect(&key, head.map(|head| head.version.clone()));
        Ok(match restored {
            _ if records.is_empty() => Found::Missing,
            Ok(resident) => {
                let slot = self.residents.add(resident);
                if is_aside {
                    self.take_back(slot);
                }
                Found::Open(slot)
            }
            Err(Halt::Refused(cause)) => Found::Damaged(self.set_aside(id, &cause, is_aside).into()),
            Err(Halt::Again) => return Err(Halt::Again),
        })
    }

    /// Gives an instance one input, and takes note of all that it asks for.
    pub(super) fn tell<T>(&mut self, slot: Slot, input: impl FnOnce(Activation) -> T) -> T {
        self.prepare(slot);
        let Resident { deployment, instance, .. } = &mut self.residents[slot];
        let outcome = input(Activation::new(&deployment.library, &mut self.runtime, instance));
        self.take_effects(slot);
        outcome
    }

    fn prepare(&mut self, slot: Slot) {
        self.runtime.missed_until = Some(self.missed_until()).max(self.residents[slot].continued_at);
        self.runtime.sequence = self.residents[slot].head.sequence;
        self.runtime.stored_bytes = self.residents[slot].layout.bytes();
        self.plan_trim(slot);
    }

    fn take_effects(&mut self, slot: Slot) {
        let resident = &mut self.residents[slot];
        (resident.head.sequence, resident.has_changed) = (self.runtime.sequence, true);
        self.relist(slot);
        let (mut effects, mut catches) = (std::mem::take(&mut self.runtime.effects), Vec::new());
        for effect in effects.drain(..) {
            match effect {
                Effect::Offer(work) => self.offer(slot, Some(work)),
                Effect::Send(work, sending) => self.agenda().mail.push_back(Step::Send(slot, work, sending)),
                Effect::Subscribe(work, Subscription::Message { .. }) | Effect::Overdue(work) => catches.push(work),
                Effect::Subscribe(..) | Effect::Unsubscribe(..) | Effect::Ended => {}
            }
        }
        self.runtime.effects = effects;
        if !catches.is_empty() {
            // What was sent earlier is delivered before what this instance is about to send.
            self.agenda().mail.push_front(Step::Collect(slot, catches));
        }
    }

    /// Checks the format, the checksums, the identity of the definition, and then every token and unit of work.
    fn restore(&mut self, id: &Id, stored: Option<&Record>, others: &[(&str, &Record)]) -> Attempt<Box<Resident>> {
        let stored = stored.ok_or_else(|| Head::damaged("its head is missing"))?;
        let mut head = Head::read(&stored.value)?;
        let deployment = self.deployment(&head.deployment)?;
        let library = &deployment.library;
        let layout = Layout::of(&mut head, others)?;
        let parts = layout.parts(others);
        let (shelving, instance) = Shelving::read(library, &parts, head.sequence)?;
        let root = library.root(instance.process(library));
        if head.id != *id || head.process != *root.id() || head.fingerprint != root.fingerprint() {
            return Err(Head::damaged("it is that of another instance or definition").into());
        }
        let (listings, inbox) = (Listings::read(library, &head, &instance, &parts)?, Inbox::read(&parts)?);
        let mut resident = Resident::new(head, deployment, instance);
        (resident.shelving, resident.listings, resident.inbox) = (shelving, listings, inbox);
        resident.recent = Recent::read(&parts);
        (resident.layout, resident.version) = (layout, Some(stored.version.clone()));
        resident.introduce();
        Ok(resident)
    }
}
