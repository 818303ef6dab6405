//! What one turn has read and written.
//!
//! A read that the ledger cannot answer is noted as wanted, and halts the step that made it. The host then fetches
//! what is wanted, and the step runs again. What a decision has rested on becomes an expectation of the commit.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound::{Excluded, Included, Unbounded};
use std::rc::Rc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Commit, Queued, Range, Record};
use crate::engine::step::{Attempt, Halt};
use crate::headroom;
use crate::json::write;
use crate::limits::COMMIT_BYTES;

/// Above every character of a key.
const END: char = '~';
const FIRST_PAGE: u32 = 8;

#[derive(Debug, Default)]
pub(in crate::engine) struct Ledger {
    /// The id of the commit, which is the version of what it writes.
    pub version: Rc<str>,
    /// The records that exist as far as the turn has come, each with whether the turn wrote it.
    present: BTreeMap<String, (Record, bool)>,
    /// The keys that do not, each with whether the turn deleted it.
    absent: BTreeMap<String, bool>,
    cleared: BTreeSet<String>,
    scans: BTreeMap<(String, String), Scan>,
    expected: BTreeMap<String, Option<Rc<str>>>,
    /// Each range with the key at which its scan began, unless it is for one record.
    wanted: Vec<(Range, Option<String>)>,
    must_confirm: bool,
    /// Of all that has been put, and not deleted or put again, and of what leaves the wasm beside it.
    written_bytes: usize,
}

/// How much of a range has been fetched.
#[derive(Debug, Default)]
struct Scan {
    keys: Vec<String>,
    is_complete: bool,
    is_wanted: bool,
    /// A decision has rested on there being nothing more.
    is_expected: bool,
}

/// Goes through the records under a prefix, one at a time.
#[derive(Debug)]
pub(in crate::engine) struct Cursor {
    range: (String, String),
    last: Option<String>,
}

impl Cursor {
    pub fn under(prefix: &str) -> Self {
        Self::after(prefix, None)
    }

    /// `rest` is what follows the prefix in the key to go on from.
    fn after(prefix: &str, rest: Option<&str>) -> Self {
        let from = rest.map_or_else(|| prefix.to_owned(), successor_of(prefix));
        Self { range: (from, format!("{prefix}{END}")), last: None }
    }
}

/// Keys are printable, so none lies between a key and that key with a space after it.
fn successor_of(prefix: &str) -> impl Fn(&str) -> String {
    move |rest| [prefix, rest, " "].concat()
}

impl Ledger {
    pub fn new(version: Rc<str>) -> Self {
        Self { version, ..Self::default() }
    }

    /// The record at `key`, which must still be so when the turn commits.
    pub fn get(&mut self, key: &str) -> Attempt<Option<Record>> {
        let record = self.peek(key)?;
        let is_own = self.present.get(key).map(|(_, is_own)| is_own).or(self.absent.get(key)) == Some(&true);
        if !is_own && !self.is_cleared(key) {
            self.expect(key, record.as_ref().map(|record| record.version.clone()));
        }
        Ok(record)
    }

    /// Like [`get`](Self::get), as JSON.
    pub fn read<T: DeserializeOwned>(&mut self, key: &str) -> Attempt<Option<T>> {
        Ok(self.get(key)?.map(|record| record.read(key)).transpose()?)
    }

    /// The record at `key`, which may change before the turn commits.
    pub fn peek(&mut self, key: &str) -> Attempt<Option<Record>> {
        if !self.knows(key) {
            self.wanted.push((Range { from: key.to_owned(), to: key.to_owned(), limit: 1 }, None));
            return Err(Halt::Again);
        }
        Ok(self.present.get(key).map(|(record, _)| record.clone()))
    }

    pub fn knows(&self, key: &str) -> bool {
        self.present.contains_key(key) || self.absent.contains_key(key) || self.is_cleared(key)
    }

    /// Has the commit check the version of a record. The first that a turn names for a key is the one that counts.
    pub fn expect(&mut self, key: &str, version: Option<Rc<str>>) {
        if !self.expected.contains_key(key) {
            self.expected.insert(key.to_owned(), version);
        }
    }

    /// Has the expectations checked even if nothing changes. Records that were read one after another may never have
    /// been stored together, and a refusal must not rest on those.
    pub fn confirm(&mut self) {
        self.must_confirm = true;
    }

    /// The next record. If there is none, there must still be none when the turn commits.
    pub fn next(&mut self, cursor: &mut Cursor) -> Attempt<Option<(String, Record)>> {
        let next = self.advance(cursor, FIRST_PAGE)?;
        if let Some(scan) = self.scans.get_mut(&cursor.range).filter(|_| next.is_none()) {
            scan.is_expected = true;
        }
        Ok(next)
    }

    /// Asks for the first records of a cursor, to be fetched along with whatever else is wanted.
    pub fn prefetch(&mut self, mut cursor: Cursor) {
        drop(self.advance(&mut cursor, FIRST_PAGE));
    }

    /// All the records under `prefix`, to which none may be added before the turn commits.
    pub fn all(&mut self, prefix: &str) -> Attempt<Vec<(String, Record)>> {
        let mut cursor = Cursor::under(prefix);
        std::iter::from_fn(|| self.next(&mut cursor).transpose()).collect()
    }

    /// Up to `limit` records under `prefix`, from one snapshot. They may change before the turn commits.
    pub fn list(&mut self, prefix: &str, after: Option<&str>, limit: u32) -> Attempt<Vec<(String, Record)>> {
        let mut cursor = Cursor::after(prefix, after);
        std::iter::from_fn(|| self.advance(&mut cursor, limit).transpose()).take(limit as usize).collect()
    }

    pub fn put(&mut self, key: String, value: &impl Serialize) {
        self.put_json(key, write(value), None);
    }

    pub fn put_json(&mut self, key: String, json: String, queued: Option<Queued>) {
        self.put_record(key, Record { value: json.into(), version: self.version.clone(), queued });
    }

    /// Writes a record with the version that it comes with, so that a lease on it goes on.
    pub fn put_record(&mut self, key: String, record: Record) {
        headroom::keep();
        self.absent.remove(&key);
        let key_bytes = key.len();
        self.add_bytes(key_bytes + record.value.len());
        let replaced = self.present.insert(key, (record, true));
        self.discount(key_bytes, replaced);
    }

    pub fn delete(&mut self, key: String) {
        let removed = self.present.remove(&key);
        self.discount(key.len(), removed);
        self.absent.insert(key, true);
    }

    pub fn add_bytes(&mut self, bytes: usize) {
        self.written_bytes += bytes;
    }

    /// Whether the turn has written more than one commit may. It then stays so, as later writes may have been skipped.
    pub fn is_overfull(&self) -> bool {
        self.written_bytes > COMMIT_BYTES
    }

    /// Deletes every record under `prefix`.
    pub fn clear(&mut self, prefix: String) {
        let known = self.present.range::<str, _>((Included(&*prefix), Unbounded)).map(|(key, _)| key.clone());
        for key in known.take_while(|key| key.starts_with(&prefix)).collect::<Vec<_>>() {
            let removed = self.present.remove(&key);
            self.discount(key.len(), removed);
        }
        self.cleared.insert(prefix);
    }

    /// What the host must fetch before the turn can go on.
    pub fn wanted(&self) -> impl ExactSizeIterator<Item = &Range> {
        self.wanted.iter().map(|(range, _)| range)
    }

    /// Takes the records of each range that was wanted, in order.
    pub fn supply(&mut self, found: Vec<Vec<(String, Record)>>) {
        for ((range, origin), records) in std::mem::take(&mut self.wanted).into_iter().zip(found) {
            let is_news = origin.is_none() && records.is_empty() && !self.knows(&range.from);
            match origin.and_then(|origin| self.scans.get_mut(&(origin, range.to))) {
                Some(scan) => {
                    (scan.is_wanted, scan.is_complete) = (false, records.len() < range.limit as usize);
                    scan.keys.extend(records.iter().map(|(key, _)| key.clone()));
                }
                None if is_news => drop(self.absent.insert(range.from, false)),
                None => {}
            }
            for (key, record) in records {
                let is_own = self.present.get(&key).map(|(_, is_own)| is_own).or(self.absent.get(&key)) == Some(&true);
                if !is_own && !self.is_cleared(&key) {
                    self.absent.remove(&key);
                    self.present.insert(key, (record, false));
                }
            }
        }
    }

    /// `None` if the turn has nothing to change or to confirm.
    pub fn into_commit(self) -> Option<Commit> {
        let put = self.present.into_iter().filter_map(|(key, (record, is_own))| is_own.then_some((key, record)));
        let scans = self.scans.into_iter().filter(|(_, scan)| scan.is_expected);
        let commit = Commit {
            expect: self.expected.into_iter().collect(),
            expect_keys: scans.map(|((from, to), scan)| (from, to, scan.keys)).collect(),
            clear: self.cleared.into_iter().map(|prefix| (prefix.clone(), format!("{prefix}{END}"))).collect(),
            delete: self.absent.into_iter().filter_map(|(key, is_own)| is_own.then_some(key)).collect(),
            put: put.collect(),
        };
        let is_in_doubt = self.must_confirm && commit.expect.len() + commit.expect_keys.len() > 1;
        (is_in_doubt || commit.put.len() + commit.delete.len() + commit.clear.len() > 0).then_some(commit)
    }

    fn advance(&mut self, cursor: &mut Cursor, page: u32) -> Attempt<Option<(String, Record)>> {
        let (from, to) = &cursor.range;
        let start = cursor.last.as_deref().map_or(Included(&**from), Excluded);
        let next = self.present.range::<str, _>((start, Unbounded)).next().filter(|(key, _)| *key <= to);
        if !self.scans.contains_key(&cursor.range) {
            self.scans.insert(cursor.range.clone(), Scan::default());
        }
        let Some(scan) = self.scans.get_mut(&cursor.range) else { return Ok(None) };
        if scan.is_complete || next.is_some_and(|(key, _)| scan.keys.last().is_some_and(|last| key <= last)) {
            let next = next.map(|(key, (record, _))| (key.clone(), record.clone()));
            cursor.last = next.as_ref().map(|(key, _)| key.clone()).or(cursor.last.take());
            return Ok(next);
        }
        if !std::mem::replace(&mut scan.is_wanted, true) {
            let rest = scan.keys.last().map_or_else(|| from.clone(), |last| successor_of(last)(""));
            let limit = page.max(scan.keys.len() as u32 * 3);
            self.wanted.push((Range { from: rest, to: to.clone(), limit }, Some(from.clone())));
        }
        Err(Halt::Again)
    }

    fn discount(&mut self, key_bytes: usize, gone: Option<(Record, bool)>) {
        if let Some((record, true)) = gone.filter(|_| !self.is_overfull()) {
            self.written_bytes -= key_bytes + record.value.len();
        }
    }

    fn is_cleared(&self, key: &str) -> bool {
        let before = self.cleared.range::<str, _>((Unbounded, Included(key))).next_back();
        before.is_some_and(|prefix| key.starts_with(prefix))
    }
}
