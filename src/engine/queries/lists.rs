//! Tasks, incidents, instances and dead letters, oldest first.

use std::collections::BTreeMap;

use serde::Deserialize;
use tsify::Tsify;

use super::{Paging, page};
use crate::engine::Engine;
use crate::engine::residents::{Resident, Slot};
use crate::engine::step::Attempt;
use crate::engine::store::{Record, keys};
use crate::error::quoted_list;
use crate::instance::{Status, WorkId};
use crate::json::write;
use crate::value::{Object, Value};
use crate::{Error, ErrorCode};

/// The entries that are looked through at least, where some may not fit.
const SIFTED_AT_ONCE: u32 = 200;
/// Among many indexes, each is first read for this many times its share of a page.
const SHARES_AT_FIRST: u32 = 2;
/// With more processes than this, it is worth a trip to find out which statuses any instance has.
const FEW_PROCESSES: usize = 8;

type Entries = BTreeMap<String, (String, Record)>;
/// Says whether an entry belongs in a list. Absent if all do.
type Sieve<'a> = Option<&'a dyn Fn(&Object) -> bool>;

/// A task must fit every part that is given.
#[derive(Debug, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct TaskFilter {
    pub(super) instance_id: Option<String>,
    /// For each field of a task, such as `assignee`, the values of which it must have one.
    fields: Vec<(String, Vec<String>)>,
}

#[derive(Debug, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct InstanceFilter {
    process_id: Option<String>,
    status: Option<String>,
}

impl TaskFilter {
    fn fits(&self, task: &Object) -> bool {
        self.fields.iter().all(|(field, wanted)| {
            let value = task.get(field).unwrap_or(&Value::Null);
            let mut values = value.as_list().unwrap_or(std::slice::from_ref(value)).iter().filter_map(Value::as_str);
            values.any(|value| wanted.iter().any(|it| it == value))
        })
    }
}

impl InstanceFilter {
    fn statuses(&self) -> Result<Vec<Status>, Error> {
        let Some(wanted) = &self.status else { return Ok(Status::ALL.into()) };
        Status::ALL.into_iter().find(|status| status.name() == wanted).map(|status| vec![status]).ok_or_else(|| {
            let names = quoted_list(Status::ALL.into_iter().map(|status| status.name()));
            Error::new(ErrorCode::InvalidArgument, format!("The status must be one of {names}, but is {wanted:?}."))
        })
    }
}

impl Engine {
    pub(super) fn tasks(&mut self, slot: Option<Slot>, filter: &TaskFilter, paging: &Paging) -> Attempt<String> {
        let fits = |task: &Object| filter.fits(task);
        if let Some(resident) = slot.map(|slot| &self.residents[slot]) {
            return Ok(of_one(resident, paging, &|work| resident.task(work).map(|task| write(&task)), &fits));
        }
        let prefixes = match filter.fields.first() {
            Some((field, values)) => values.iter().map(|value| keys::tasks(field, value)).collect(),
            None => vec![keys::tasks("", "")],
        };
        self.merge(&prefixes, paging, (filter.fields.len() > 1).then_some(&fits))
    }

    pub(super) fn incidents(&mut self, slot: Option<Slot>, paging: &Paging) -> Attempt<String> {
        match slot.map(|slot| &self.residents[slot]) {
            Some(it) => Ok(of_one(it, paging, &|work| it.incident(work).map(|incident| write(&incident)), &|_| true)),
            None => self.merge(&[keys::INCIDENTS.to_owned()], paging, None),
        }
    }

    /// Only the index can say anything about an instance that cannot be read.
    pub(super) fn incidents_of_damaged(&mut self, id: &str, paging: &Paging) -> Attempt<String> {
        let is_own = |incident: &Object| incident.get("instanceId").and_then(Value::as_str) == Some(id);
        self.merge(&[keys::INCIDENTS.to_owned()], paging, Some(&is_own))
    }

    pub(super) fn instances(&mut self, filter: &InstanceFilter, paging: &Paging) -> Attempt<String> {
        let processes = match &filter.process_id {
            Some(process) => vec![process.clone()],
            None => {
                let known = self.ledger.list(keys::PROCESSES, None, u32::MAX)?;
                known.iter().map(|(key, record)| record.read(key)).collect::<Result<_, _>>()?
            }
        };
        let mut statuses = filter.statuses()?;
        if processes.len() > FEW_PROCESSES {
            let firsts: Vec<_> = statuses.iter().map(|&it| self.ledger.list(&keys::with_status(it), None, 1)).collect();
            let mut firsts = firsts.into_iter().collect::<Attempt<Vec<_>>>()?.into_iter();
            statuses.retain(|_| firsts.next().is_some_and(|first| !first.is_empty()));
        }
        let prefixes =
            statuses.iter().flat_map(|&status| processes.iter().map(move |process| keys::instances(status, process)));
        self.merge(&prefixes.collect::<Vec<_>>(), paging, None)
    }

    pub(super) fn dead_letters(&mut self, paging: &Paging) -> Attempt<String> {
        self.merge(&[keys::DEAD_LETTERS.to_owned()], paging, None)
    }

    /// One page of several indexes whose keys go on alike. It is short of its limit if some entries do not fit.
    fn merge(&mut self, prefixes: &[String], paging: &Paging, sieve: Sieve) -> Attempt<String> {
        let count = if sieve.is_some() { paging.limit.max(SIFTED_AT_ONCE) } else { paging.limit };
        let merged = self.first_entries(prefixes, paging.after.as_deref(), count)?;
        let mut next = merged.keys().nth(count.saturating_sub(1) as usize).cloned();
        let mut items = Vec::new();
        for (place, (key, record)) in merged.into_iter().take(count as usize) {
            let item = record.read::<Object>(&key)?;
            items.extend(sieve.is_none_or(|fits| fits(&item)).then(|| write(&item)));
            if items.len() == paging.limit as usize {
                next = Some(place);
                break;
            }
        }
        Ok(page(items, next))
    }

    /// The first `count` entries of all the indexes together, and perhaps some others, by what follows their prefix.
    fn first_entries(&mut self, prefixes: &[String], after: Option<&str>, count: u32) -> Attempt<Entries> {
        let mut limit = (count.saturating_mul(SHARES_AT_FIRST) / prefixes.len().max(1) as u32).max(2).min(count);
        let (mut merged, mut open) = (Entries::new(), Vec::from_iter(prefixes));
        while !open.is_empty() {
            let lists: Vec<_> = open.iter().map(|prefix| self.ledger.list(prefix, after, limit)).collect();
            let mut cut_short = Vec::new();
            for (prefix, list) in open.into_iter().zip(lists) {
                let (list, place) = (list?, |key: &String| key[prefix.len()..].to_owned());
                cut_short.extend(list.get(limit.saturating_sub(1) as usize).map(|(key, _)| (prefix, place(key))));
                merged.extend(list.into_iter().map(|(key, record)| (place(&key), (key, record))));
            }
            let last = merged.keys().nth(count.saturating_sub(1) as usize);
            cut_short.retain(|(_, place)| limit < count && last.is_none_or(|last| place < last));
            open = cut_short.into_iter().map(|(prefix, _)| prefix).collect();
            limit = limit.saturating_mul(4).min(count);
        }
        Ok(merged)
    }
}

/// One page of the work of an instance.
fn of_one(
    resident: &Resident,
    paging: &Paging,
    view: &dyn Fn(WorkId) -> Option<String>,
    fits: &dyn Fn(&Object) -> bool,
) -> String {
    let after = paging.after.as_ref().and_then(|after| after.parse::<u64>().ok()).map_or(WorkId::ROOT, WorkId::from);
    let views = resident.instance.work_after(after).filter_map(|work| Some((work, view(work)?)));
    let fitting = views.filter(|(_, json)| serde_json::from_str(json).is_ok_and(|item| fits(&item)));
    let (works, items): (Vec<_>, Vec<_>) = fitting.take(paging.limit as usize).unzip();
    let next = works.last().filter(|_| works.len() == paging.limit as usize).map(|&work| u64::from(work).to_string());
    page(items, next)
}
