//! How the work of an instance is found without reading the instance: by the entries that it has in the indexes.
//!
//! Entries follow from the work, and change in the same commit. A checkpoint keeps their keys, so removing them never
//! depends on a later release choosing the same ones.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::census::Census;
use super::checkpoint::Head;
use super::residents::{Resident, Slot};
use super::store::keys::{self, Key};
use super::strays::Closure;
use super::{Engine, Id, TaskId};
use crate::collections::{PAGE, pages_of};
use crate::instance::{Activation, IncidentView, Instance, Library, Status, Subscription, TaskView, WorkId};
use crate::interpreter::{read_pages, shelve_page};
use crate::json::{Parts, Shelf, write};
use crate::model::is_default;
use crate::routing::Topic;
use crate::time::Instant;
use crate::{Error, ErrorCode, headroom};

/// The name of the parts that hold the keys.
const PART: &str = "k";

#[derive(Debug, Default)]
pub(super) struct Listings {
    by_work: BTreeMap<u64, Listing>,
    timers: BTreeSet<(Instant, u64)>,
    /// The work whose stored listing has changed.
    changed: BTreeSet<u64>,
    /// The work whose incident is being resolved, and the stamp that it had.
    retried: Option<(u64, u64)>,
    pub counts: WaitCounts,
    /// Absent until a status is first asked for.
    pub census: Option<Census>,
    /// The status under which the instance is listed.
    pub status: Option<Status>,
    /// The time and the rank at which it is queued to be woken. `None` if that is not known.
    pub alarm: Option<Option<(Instant, u64)>>,
}

#[derive(Debug)]
struct Listing {
    standing: Standing,
    /// Zero for a job, which has no entries and is not stored.
    stamp: u64,
    keys: Vec<String>,
    /// What to remember of it once it has closed. It follows from the work, and is not stored.
    closure: Option<Box<Closure>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Standing {
    Task,
    Incident,
    Catch,
    Timer(Instant),
}

/// A task or an incident, as a caller sees it.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Identified<'a, View> {
    pub id: TaskId,
    pub instance_id: &'a str,
    #[serde(flatten)]
    pub view: View,
}

/// A catch, as the index has it.
#[derive(Serialize, Deserialize)]
pub(super) struct CatchEntry {
    pub order: u64,
    pub run: Id,
    pub work: WorkId,
    /// Only its instance can say whether it takes a message.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_guarded: bool,
}

/// How much an instance waits for.
#[derive(Clone, Copy, Debug, Default, Serialize, Tsify)]
pub(super) struct WaitCounts {
    tasks: u32,
    incidents: u32,
    /// Message and signal catches.
    catches: u32,
    timers: u32,
}

impl Standing {
    fn of(library: &Library, instance: &Instance, work: WorkId) -> Option<Self> {
        if instance.task_class(library, work).is_some() {
            return Some(Self::Task);
        }
        match (instance.incident(library, work), instance.subscription(library, work)) {
            (Some(_), _) => Some(Self::Incident),
            (_, Some(Subscription::Timer(due))) => Some(Self::Timer(due)),
            (_, subscription) => subscription.map(|_| Self::Catch),
        }
    }
}

impl Listings {
    pub fn read(library: &Library, head: &Head, instance: &Instance, parts: &Parts) -> Result<Self, Error> {
        let mut listings = Self { status: Some(instance.status()), ..Self::default() };
        for work in instance.work_after(WorkId::ROOT) {
            if let Some(standing) = Standing::of(library, instance, work) {
                let closure = Closure::of(library, instance, head, work);
                listings.insert(work.into(), Listing { standing, stamp: 0, keys: Vec::new(), closure });
            }
        }
        for (work, stamp, keys) in read_pages::<(u64, u64, Vec<String>)>(parts, PART)? {
            if let Some(listing) = listings.by_work.get_mut(&work) {
                (listing.stamp, listing.keys) = (stamp, keys);
            }
        }
        listings.alarm = Some(listings.next_alarm(instance.status()));
        Ok(listings)
    }

    pub fn shelve(&mut self, shelf: &mut dyn Shelf) {
        for page in pages_of(std::mem::take(&mut self.changed).into_iter()) {
            let stored = self.by_work.range(page * PAGE..(page + 1) * PAGE).filter(|(_, it)| it.stamp > 0);
            shelve_page(PART, page, &stored.map(|(work, it)| (work, it.stamp, &it.keys)).collect::<Vec<_>>(), shelf);
        }
    }

    /// The timer that is due first, with its stamp. A tie goes to the one that was armed first.
    pub fn next_timer(&self) -> Option<(Instant, WorkId, u64)> {
        let &(due, work) = self.timers.first()?;
        Some((due, work.into(), self.by_work.get(&work)?.stamp))
    }

    /// When an instance with this status must be woken, and the stamp that ranks it among others.
    pub fn next_alarm(&self, status: Status) -> Option<(Instant, u64)> {
        self.next_timer().filter(|_| status == Status::Running).map(|(due, _, stamp)| (due, stamp))
    }

    /// Whether the turn under way has listed this work.
    pub fn is_unsaved(&self, work: WorkId) -> bool {
        self.changed.contains(&work.into())
    }

    fn count_of(&mut self, standing: Standing) -> &mut u32 {
        match standing {
            Standing::Task => &mut self.counts.tasks,
            Standing::Incident => &mut self.counts.incidents,
            Standing::Catch => &mut self.counts.catches,
            Standing::Timer(_) => &mut self.counts.timers,
        }
    }

    fn insert(&mut self, work: u64, listing: Listing) {
        headroom::keep();
        if let Standing::Timer(due) = listing.standing {
            self.timers.insert((due, work));
        }
        self.changed.extend((listing.stamp > 0).then_some(work));
        *self.count_of(listing.standing) += 1;
        self.by_work.insert(work, listing);
    }

    fn remove(&mut self, work: u64) -> Option<Listing> {
        let listing = self.by_work.remove(&work)?;
        if let Standing::Timer(due) = listing.standing {
            self.timers.remove(&(due, work));
        }
        self.changed.extend((listing.stamp > 0).then_some(work));
        *self.count_of(listing.standing) -= 1;
        Some(listing)
    }
}

impl Resident {
    pub fn task_id(&self, work: WorkId) -> TaskId {
        TaskId { instance: self.head.id.clone(), birth: self.head.birth, work }
    }

    pub fn task(&self, work: WorkId) -> Option<Identified<'_, TaskView<'_>>> {
        Some(self.identified(work, self.instance.task(self.library(), work)?))
    }

    pub fn incident(&self, work: WorkId) -> Option<Identified<'_, IncidentView<'_>>> {
        Some(self.identified(work, self.instance.incident(self.library(), work)?))
    }

    fn identified<View>(&self, work: WorkId, view: View) -> Identified<'_, View> {
        Identified { id: self.task_id(work), instance_id: &self.head.id, view }
    }
}

impl Engine {
    /// Brings the indexes into line with the work that an activation has touched.
    pub(super) fn relist(&mut self, slot: Slot) {
        let Resident { deployment, shelving, instance, listings, .. } = &mut self.residents[slot];
        let touched = match shelving.note_changes(instance) {
            Some(touched) => touched.to_vec(),
            None => {
                listings.census = None;
                listings.by_work.keys().copied().chain(instance.work_after(WorkId::ROOT).map(u64::from)).collect()
            }
        };
        if let Some(census) = &mut listings.census {
            touched.iter().for_each(|&work| census.note(&deployment.library, instance, work.into()));
        }
        // Members bring their own steps, so the budget does not show how wide an input has been.
        self.count_visits(touched.len());
        for work in touched {
            // The turn is then refused, and the rest could take all the memory first.
            if self.ledger.is_overfull() {
                break;
            }
            let resident = &self.residents[slot];
            let standing = Standing::of(resident.library(), &resident.instance, work.into());
            if standing != resident.listings.by_work.get(&work).map(|listing| listing.standing) {
                self.unlist(slot, work.into());
                if let Some(standing) = standing {
                    // A task comes last, or one who pages through the tasks would miss it.
                    let retried = self.residents[slot].listings.retried.filter(|_| standing != Standing::Task);
                    let stamp = retried.filter(|&(it, _)| it == work).map_or_else(|| self.next_stamp(), |(_, it)| it);
                    self.list(slot, work.into(), standing, stamp);
                }
            }
        }
    }

    /// Has the work of an incident tried again. A catch or a timer that is armed at last is as old as its token.
    pub(super) fn retry_listed(&mut self, slot: Slot, work: WorkId, retry: impl FnOnce(Activation)) {
        let listings = &mut self.residents[slot].listings;
        listings.retried = listings.by_work.get(&work.into()).map(|listing| (work.into(), listing.stamp));
        self.unlist(slot, work);
        self.tell(slot, retry);
        self.residents[slot].listings.retried = None;
    }

    fn unlist(&mut self, slot: Slot, work: WorkId) {
        let Some(listing) = self.residents[slot].listings.remove(work.into()) else { return };
        listing.keys.into_iter().for_each(|key| self.ledger.delete(key));
        if let Some(closure) = listing.closure {
            self.remember_closed(*closure);
        }
        if listing.standing == Standing::Task {
            self.withdraw(slot, work);
        }
    }

    /// Writes every entry again, in its old place in the order, after a migration has changed what they say.
    pub(super) fn refresh_listings(&mut self, slot: Slot) {
        self.residents[slot].listings.census = None;
        let listed = self.residents[slot].listings.by_work.iter().filter(|(_, listing)| listing.stamp > 0);
        for work in listed.map(|(&work, _)| work).collect::<Vec<_>>() {
            let resident = &mut self.residents[slot];
            let Some(standing) = Standing::of(resident.library(), &resident.instance, work.into()) else { continue };
            let Some(Listing { stamp, keys, .. }) = resident.listings.remove(work) else { continue };
            keys.into_iter().for_each(|key| self.ledger.delete(key));
            self.list(slot, work.into(), standing, stamp);
        }
    }

    fn list(&mut self, slot: Slot, work: WorkId, standing: Standing, stamp: u64) {
        let resident = &self.residents[slot];
        let (prefixes, json) = match standing {
            Standing::Task => resident.task(work).and_then(|task| self.task_entries(&task)).unwrap_or_default(),
            Standing::Incident => (vec![keys::INCIDENTS.to_owned()], write(&resident.incident(work))),
            Standing::Catch => {
                let is_guarded =
                    resident.instance.policy(resident.library(), work).is_some_and(|it| it.guard.is_some());
                (
                    catch_entries(resident, work),
                    write(&CatchEntry { order: stamp, run: resident.head.id.clone(), work, is_guarded }),
                )
            }
            Standing::Timer(_) => Default::default(),
        };
        let keys: Vec<_> =
            prefixes.into_iter().map(|it| it.number(stamp).number(work).text(&resident.head.id)).collect();
        if let Some(IncidentView { element_id, message, line, code, .. }) = resident.incident(work).map(|it| it.view) {
            let message = format!("The instance {:?} has an incident. {message}", resident.head.id);
            self.turn.outcome.warnings.push(Error::new(ErrorCode::Incident, message).at_element(element_id, line));
            self.observe_incident(Some(slot), code);
        }
        let resident = &self.residents[slot];
        keys.iter().for_each(|key| self.ledger.put_json(key.clone(), json.clone(), None));
        let stamp = if standing == Standing::Task && keys.is_empty() { 0 } else { stamp };
        let closure = Closure::of(resident.library(), &resident.instance, &resident.head, work);
        closure.iter().flat_map(|closure| &closure.keys).for_each(|key| self.ledger.delete(key.clone()));
        self.residents[slot].listings.insert(work.into(), Listing { standing, stamp, keys, closure });
    }

    /// A task is listed unless it is only there for a handler.
    fn task_entries(&self, task: &Identified<TaskView>) -> Option<(Vec<String>, String)> {
        let TaskView { task_type, assignee, candidate_users, candidate_groups, .. } = task.view;
        if task.view.is_automatic() && !self.settings.is_served_elsewhere(task_type, true) {
            return None;
        }
        let mut prefixes = vec![keys::tasks("", ""), keys::tasks("type", task_type)];
        prefixes.extend(assignee.map(|assignee| keys::tasks("assignee", assignee)));
        prefixes.extend(candidate_users.iter().map(|user| keys::tasks("candidateUsers", user)));
        prefixes.extend(candidate_groups.iter().map(|group| keys::tasks("candidateGroups", group)));
        Some((prefixes, write(task)))
    }
}

fn catch_entries(resident: &Resident, work: WorkId) -> Vec<String> {
    let subscription = resident.instance.subscription(resident.library(), work);
    let topics = subscription.map(|it| Topic::all_of(&it, &resident.head.id)).unwrap_or_default();
    topics.iter().filter(|topic| resident.deployment.can_address(topic)).map(keys::catches).collect()
}
