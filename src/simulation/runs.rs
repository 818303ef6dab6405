//! The instances of a simulation, and their ids.

use std::collections::HashMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::forgetting::Ended;
use crate::collections::Table;
use crate::instance::{Instance, Status};
use crate::{Error, ErrorCode};

/// An instance that its caller gives no id is `run-1`, `run-2` and so on.
const PREFIX: &str = "run-";
/// Instances are kept in blocks, so that the ten-thousandth does not copy all the others to make room.
const BLOCK: u32 = 64;

/// The position of an instance among those of its simulation, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct RunId(pub u32);

impl From<RunId> for u64 {
    fn from(id: RunId) -> Self {
        id.0.into()
    }
}

impl From<u64> for RunId {
    fn from(position: u64) -> Self {
        Self(position as u32)
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Runs {
    blocks: Table<Table<Entry>>,
    /// Those that are forgotten count too.
    pub count: u32,
    pub ended: Ended,
    recalled: Option<(RunId, Box<Entry>)>,
    by_id: HashMap<Arc<str>, u32>,
}

#[derive(Clone, Debug)]
struct Entry {
    instance: Instance,
    id: Option<Arc<str>>,
}

impl Runs {
    pub fn all(&self) -> impl DoubleEndedIterator<Item = RunId> {
        self.blocks.iter().flat_map(|(_, block)| block.iter().map(|(run, _)| run.into()))
    }

    pub fn get(&self, run: RunId) -> Result<&Instance, Error> {
        self.entry(run).map(|it| &it.instance).ok_or_else(no_such_run)
    }

    pub fn get_mut(&mut self, run: RunId) -> Result<&mut Instance, Error> {
        let kept = self.blocks.get_mut(run.0 / BLOCK).and_then(|block| block.get_mut(run));
        let entry = kept.or_else(|| self.recalled.as_mut().filter(|(it, _)| *it == run).map(|(_, entry)| &mut **entry));
        entry.map(|it| &mut it.instance).ok_or_else(no_such_run)
    }

    pub fn is_running(&self, run: RunId) -> bool {
        self.entry(run).is_some_and(|it| it.instance.status() == Status::Running)
    }

    /// The id that the caller gave it.
    pub fn given_id(&self, run: RunId) -> Option<&Arc<str>> {
        self.entry(run)?.id.as_ref()
    }

    pub fn id_of(&self, run: RunId) -> String {
        self.given_id(run).map_or_else(|| format!("{PREFIX}{}", u64::from(run.0) + 1), |id| id.to_string())
    }

    /// The id of the next instance, if its caller gives it none.
    pub fn next_id(&self) -> String {
        self.id_of(RunId(self.count))
    }

    pub fn find(&self, id: &str) -> Option<RunId> {
        let numbered = || number_in(id).filter(|&run| self.kept(run).is_some_and(|it| it.id.is_none()));
        self.by_id.get(id).copied().map(RunId).or_else(numbered)
    }

    pub fn check_id(&self, id: &str) -> Result<(), Error> {
        let complaint = match id {
            "" => "is empty",
            _ if number_in(id).is_some() => "has the form of those that the simulation gives out",
            _ if self.by_id.contains_key(id) => "is taken",
            _ => return Ok(()),
        };
        Err(Error::new(ErrorCode::InvalidArgument, format!("The instance id {id:?} {complaint}.")))
    }

    /// Refuses one more instance if there is no number left for it.
    pub fn check_room(&self) -> Result<(), Error> {
        if self.count < u32::MAX {
            return Ok(());
        }
        Err(Error::new(
            ErrorCode::LimitExceeded,
            format!("The simulation has started its limit of {} instances.", u32::MAX),
        ))
    }

    pub fn push(&mut self, instance: Instance, id: Option<Arc<str>>) -> RunId {
        let run = RunId(self.count);
        self.by_id.extend(id.clone().map(|id| (id, run.0)));
        if self.blocks.get(run.0 / BLOCK).is_none() {
            self.blocks.insert(run.0 / BLOCK, Table::default());
        }
        if let Some(block) = self.blocks.get_mut(run.0 / BLOCK) {
            block.insert(run, Entry { instance, id });
        }
        self.count += 1;
        run
    }

    pub fn remove(&mut self, run: RunId) {
        let Some(block) = self.blocks.get_mut(run.0 / BLOCK) else { return };
        if let Some(id) = block.remove(run).and_then(|it| it.id) {
            self.by_id.remove(&id);
        }
        if block.len() == 0 {
            self.blocks.remove(run.0 / BLOCK);
        }
    }

    /// Has `run` answer for an instance that was removed, though it is neither listed nor found by its id.
    pub fn recall(&mut self, run: RunId, instance: Instance, id: Option<Arc<str>>) {
        self.recalled = Some((run, Box::new(Entry { instance, id })));
    }

    fn entry(&self, run: RunId) -> Option<&Entry> {
        self.kept(run).or_else(|| self.recalled.as_ref().filter(|(it, _)| *it == run).map(|(_, entry)| &**entry))
    }

    fn kept(&self, run: RunId) -> Option<&Entry> {
        self.blocks.get(run.0 / BLOCK)?.get(run)
    }
}

fn number_in(id: &str) -> Option<RunId> {
    let digits = id.strip_prefix(PREFIX).filter(|digits| digits.starts_with(|first| matches!(first, '1'..='9')))?;
    digits.parse::<u32>().ok().map(|number| RunId(number - 1))
}

fn no_such_run() -> Error {
    Error::new(ErrorCode::NotFound, "The simulation has no such instance.")
}
