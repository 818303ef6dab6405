//! The stored form of an instance: a head, and the parts that it names.
//!
//! Small parts travel in the head, so most instances are one record. The head holds a sum over the others, and is
//! written by every commit that changes any of them. Its version is therefore that of the whole checkpoint.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Bound::{Included, Unbounded};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use xxhash_rust::xxh32::xxh32;

use super::Id;
use super::store::{Ledger, Record};
use crate::Error;
use crate::instance::{Sending, WorkId};
use crate::json::{Parts, Sealed, Shelf};
use crate::model::is_default;
use crate::time::Instant;

/// About what one page of a database holds.
const INLINE_BYTES: usize = 3000;

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Head {
    format: u32,
    pub id: Id,
    pub process: Arc<str>,
    pub fingerprint: String,
    pub deployment: Arc<str>,
    /// The stamp of its start, which tells it from any earlier instance that had its id.
    pub birth: u64,
    /// The number of its last activation receipt.
    pub revision: u64,
    /// The last work id given out, in any attempt.
    pub sequence: u64,
    pub started_at: Instant,
    pub updated_at: Instant,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ended_at: Option<Instant>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trimmed_at: Option<Instant>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub control: Control,
    #[serde(default, skip_serializing_if = "is_default")]
    pub outbox: Outbox,
    /// The number of parts that are records of their own, and the sum of their checksums.
    #[serde(default, skip_serializing_if = "is_default")]
    apart: (u32, u32),
    #[serde(skip_serializing)]
    parts: BTreeMap<String, Box<RawValue>>,
    #[serde(skip_serializing)]
    check: u32,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Control {
    pub restarts: u32,
    /// The number of commands that have applied.
    pub revision: u32,
    /// The last work id of the attempts before this one.
    pub stale_until: u64,
    /// The jobs that were running when it was cancelled, and that it waits for.
    pub stopping: Vec<WorkId>,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Outbox {
    /// The envelopes for the interaction adapter so far, and how many of them it has taken.
    pub committed: u64,
    pub published: u64,
    /// A signal of its own is still on its way to a large audience.
    pub is_relaying: bool,
    /// What it has thrown since then, or while paused.
    pub held: VecDeque<(WorkId, Sending)>,
}

/// Where each part of a checkpoint is.
#[derive(Debug, Default)]
pub(super) struct Layout {
    parts: BTreeMap<String, Part>,
    inline_bytes: usize,
    apart_bytes: usize,
    apart: (u32, u32),
}

#[derive(Debug)]
enum Part {
    Inline(String),
    Apart { checksum: u32, bytes: usize },
}

/// A checkpoint that is being written.
pub(super) struct Writing<'a> {
    pub layout: &'a mut Layout,
    pub ledger: &'a mut Ledger,
    /// That of the head.
    pub key: &'a str,
}

impl Sealed for Head {
    const NOUN: &'static str = "checkpoint";
    const FORMAT: u32 = 1;

    fn seal(&self) -> (u32, u32) {
        (self.format, self.check)
    }
}

impl Head {
    pub fn new(id: Id, process: &crate::graph::Graph, deployment: Arc<str>, birth: u64, now: Instant) -> Self {
        Self {
            format: Self::FORMAT,
            id,
            process: process.id().clone(),
            fingerprint: process.fingerprint().to_owned(),
            deployment,
            birth,
            revision: 0,
            sequence: 0,
            started_at: now,
            updated_at: now,
            ended_at: None,
            trimmed_at: None,
            control: Control::default(),
            outbox: Outbox::default(),
            apart: (0, 0),
            parts: BTreeMap::new(),
            check: 0,
        }
    }

    /// From 1.
    pub fn attempt(&self) -> u32 {
        self.control.restarts + 1
    }
}

impl Outbox {
    /// The envelopes that have yet to be published.
    pub fn len(&self) -> u64 {
        self.committed.saturating_sub(self.published)
    }
}

impl Layout {
    /// Takes the parts out of a head that has been read, and checks the `others`, by their names, against it.
    pub fn of(head: &mut Head, others: &[(&str, &Record)]) -> Result<Self, Error> {
        let mut layout = Self::default();
        for (name, json) in std::mem::take(&mut head.parts) {
            layout.insert(name, Part::Inline(json.get().to_owned()));
        }
        for (name, record) in others {
            layout.insert((*name).to_owned(), Part::apart(name, &record.value));
        }
        if layout.apart != head.apart {
            return Err(Head::damaged("one of its parts is missing, or has been altered"));
        }
        Ok(layout)
    }

    /// The JSON of every part.
    pub fn parts<'a>(&'a self, others: &[(&'a str, &'a Record)]) -> Parts<'a> {
        self.inline().chain(others.iter().map(|(name, record)| (*name, record.value.as_str()))).collect()
    }

    pub fn bytes(&self) -> usize {
        self.inline_bytes + self.apart_bytes
    }

    fn inline(&self) -> impl Iterator<Item = (&str, &str)> {
        self.parts.iter().filter_map(|(name, part)| match part {
            Part::Inline(json) => Some((name.as_str(), json.as_str())),
            Part::Apart { .. } => None,
        })
    }

    fn insert(&mut self, name: String, part: Part) {
        match &part {
            Part::Inline(json) => self.inline_bytes += json.len(),
            Part::Apart { checksum, bytes } => {
                self.apart = (self.apart.0 + 1, self.apart.1.wrapping_add(*checksum));
                self.apart_bytes += bytes;
            }
        }
        self.parts.insert(name, part);
    }

    /// Says whether the part was a record of its own.
    fn remove(&mut self, name: &str) -> bool {
        match self.parts.remove(name) {
            Some(Part::Apart { checksum, bytes }) => {
                self.apart = (self.apart.0 - 1, self.apart.1.wrapping_sub(checksum));
                self.apart_bytes -= bytes;
                return true;
            }
            Some(Part::Inline(json)) => self.inline_bytes -= json.len(),
            None => {}
        }
        false
    }
}

impl Part {
    fn apart(name: &str, json: &str) -> Self {
        Self::Apart { checksum: xxh32(json.as_bytes(), xxh32(name.as_bytes(), 0)), bytes: json.len() }
    }
}

impl Writing<'_> {
    pub fn finish(self, head: &mut Head) {
        head.apart = self.layout.apart;
        let json = head.write_with(|json| {
            json.reserve(self.layout.inline_bytes + 96);
            json.push_str(r#","parts":{"#);
            for (position, (name, part)) in self.layout.inline().enumerate() {
                json.extend([if position == 0 { "\"" } else { ",\"" }, name, "\":", part]);
            }
            json.push('}');
        });
        self.ledger.put_json(self.key.to_owned(), json, None);
    }

    fn remove_one(&mut self, name: &str) {
        if self.layout.remove(name) {
            self.ledger.delete([self.key, name].concat());
        }
    }
}

impl Shelf for Writing<'_> {
    fn put(&mut self, name: String, json: String) {
        self.remove_one(&name);
        // A large value never changes, and would only be written again with each head.
        if self.layout.inline_bytes + json.len() <= INLINE_BYTES && !name.starts_with('v') {
            return self.layout.insert(name, Part::Inline(json));
        }
        let (key, part) = ([self.key, &name].concat(), Part::apart(&name, &json));
        self.layout.insert(name, part);
        self.ledger.put_json(key, json, None);
    }

    fn remove(&mut self, prefix: &str) {
        let first = |layout: &Layout| {
            let (name, _) = layout.parts.range::<str, _>((Included(prefix), Unbounded)).next()?;
            name.starts_with(prefix).then(|| name.clone())
        };
        while let Some(name) = first(self.layout) {
            self.remove_one(&name);
        }
    }

    fn has(&self, name: &str) -> bool {
        // The turn is then refused, and a few shared values can stand for terabytes that are not worth writing first.
        self.layout.parts.contains_key(name) || self.ledger.is_overfull()
    }
}
