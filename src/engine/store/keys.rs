//! Where everything is kept. This layout is part of the stored format.
//!
//! A key is a row of components, each closed by a slash, so that those which begin alike form a range. `q/` has the
//! records that wait in queues, and `x/` the indexes, which hold nothing that the other records do not.

use std::fmt::Write;
use std::sync::Arc;

use crate::instance::{Status, WorkId};
use crate::json::{digest, push_ordered};
use crate::routing::Topic;
use crate::time::Instant;

/// A longer component is replaced by its hash, since databases limit the length of a key.
const LONGEST_COMPONENT: usize = 256;

/// The format of the whole store.
pub const FORMAT: &str = "format";
pub const PROFILE: &str = "profile";
/// There once any engine has opened with an interaction adapter.
pub const ADAPTER: &str = "adapter";
pub const DEAD_LETTERS: &str = "z/";
pub const PROCESSES: &str = "n/";
/// Where each engine notes its last commit. Those change as often as the queues do, and are kept among them.
pub const WRITERS: &str = "q/w/";
const ERRANDS: &str = "q/i/";
pub const JOINED_MESSAGES: &str = "q/j/m/";
pub const INDEXES: &str = "x/";
pub const INCIDENTS: &str = "x/n/";
pub const ENDINGS: &str = "x/e/";
pub const RECEIPT_TIMES: &str = "x/a/";

/// A key, or the beginning of some.
pub trait Key: Sized {
    /// Adds any text.
    fn text(self, text: &str) -> String;
    /// Adds a number, which sorts by its value.
    fn number(self, number: impl Into<u64>) -> String;

    fn time(self, time: Instant) -> String {
        self.number(time.millis().max(0).unsigned_abs())
    }
}

impl Key for &str {
    fn text(self, text: &str) -> String {
        with_room(self).text(text)
    }

    fn number(self, number: impl Into<u64>) -> String {
        with_room(self).number(number)
    }
}

impl Key for String {
    fn text(mut self, text: &str) -> String {
        let is_plain = |byte: &u8| matches!(byte, b'#'..=b'}') && !matches!(byte, b'/' | b'%' | b'\\');
        if text.len() <= LONGEST_COMPONENT && text.as_bytes().iter().all(is_plain) {
            self.push_str(text);
            self.push('/');
            return self;
        }
        let start = self.len();
        for byte in text.bytes().take(LONGEST_COMPONENT + 1) {
            match byte {
                _ if is_plain(&byte) => self.push(byte.into()),
                _ => drop(write!(self, "%{byte:02X}")),
            }
        }
        if self.len() - start > LONGEST_COMPONENT {
            self.replace_range(start.., &format!("%%{}", digest(text)));
        }
        self + "/"
    }

    fn number(mut self, number: impl Into<u64>) -> String {
        push_ordered(&mut self, number.into());
        self.push('/');
        self
    }
}

pub fn is_hash(component: &str) -> bool {
    component.starts_with("%%")
}

/// The text that a component stands for, or else its hash.
pub fn text_of(component: &str) -> String {
    let mut pieces = component.trim_end_matches('/').split('%');
    let mut bytes = Vec::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        let Some((digits, rest)) = piece.split_at_checked(2) else { return component.trim_end_matches('/').to_owned() };
        bytes.extend(u8::from_str_radix(digits, 16).into_iter().chain(rest.bytes()));
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

fn with_room(beginning: &str) -> String {
    String::with_capacity(beginning.len() + 48) + beginning
}

pub fn definition(fingerprint: &str) -> String {
    "d/".text(fingerprint)
}

pub fn deployment(id: &str) -> String {
    "p/".text(id)
}

/// The head of a checkpoint, and the beginning of the keys of its parts.
pub fn checkpoint(id: &str) -> String {
    "i/".text(id)
}

/// Why a checkpoint was set aside.
pub fn aside(id: &str) -> String {
    checkpoint(id) + "!"
}

/// All that is kept of an instance's past.
pub fn history(id: &str) -> String {
    "h/".text(id)
}

/// What an instance was started with.
pub fn beginning(id: &str) -> String {
    history(id) + "b"
}

pub fn activations(id: &str) -> String {
    history(id) + "a/"
}

/// The receipts of the tasks that callers have finished.
pub fn operations(id: &str) -> String {
    history(id) + "o/"
}

pub fn commands(id: &str) -> String {
    history(id) + "c/"
}

pub fn envelopes(id: &str) -> String {
    "o/".text(id)
}

/// All that an instance has in queues.
pub fn errands(id: &str) -> String {
    ERRANDS.text(id)
}

/// The instance that a queued record belongs to, if any. An id that was too long for a key does not come back.
pub fn owner_of_errand(key: &str) -> Option<String> {
    Some(text_of(key.strip_prefix(ERRANDS)?.split_once('/')?.0))
}

pub fn job(id: &str, work: WorkId) -> String {
    errands(id).number(work)
}

pub fn alarm(id: &str) -> String {
    errands(id) + "t"
}

pub fn outbox(id: &str) -> String {
    errands(id) + "o"
}

/// What has come for an instance while it was set aside.
pub fn missed(id: &str) -> String {
    errands(id) + "m/"
}

/// The starts of an instance that came in users' transactions, and are still to be taken.
pub fn joined_starts(id: &str) -> String {
    "q/j/s/".text(id)
}

pub fn letter(id: &str) -> String {
    "q/l/".text(id)
}

pub fn broadcast(id: &str) -> String {
    "q/b/".text(id)
}

pub fn audience(broadcast: &str, page: u32) -> String {
    "r/".text(broadcast).number(page)
}

pub fn trigger(id: &str) -> String {
    "s/".text(id)
}

pub fn start_timer(id: &str) -> String {
    "q/s/".text(id)
}

/// The receipt of a message or a signal that came with an id.
pub fn receipt(id: &str) -> String {
    "m/".text(id)
}

/// The name of the conversation that an instance has joined.
pub fn conversation(id: &str) -> String {
    "c/".text(id)
}

pub fn members(conversation: &str) -> String {
    "x/m/".text(conversation)
}

pub fn letters_of(conversation: &str) -> String {
    "x/v/".text(conversation)
}

pub fn with_status(status: Status) -> String {
    "x/s/".text(status.name())
}

pub fn instances(status: Status, process: &str) -> String {
    with_status(status).text(process)
}

/// The tasks that are listed under `facet`, such as an assignee, with this `value`.
pub fn tasks(facet: &str, value: &str) -> String {
    "x/t/".text(facet).text(value)
}

pub fn catches(topic: &Topic<Arc<str>>) -> String {
    under_topic("x/c/", topic)
}

/// That a wait for `topic` has closed.
pub fn closed_wait(topic: &Topic<Arc<str>>) -> String {
    under_topic("q/c/", topic)
}

pub fn letters(topic: &Topic<Arc<str>>) -> String {
    under_topic("x/l/", topic)
}

fn under_topic(index: &str, topic: &Topic<Arc<str>>) -> String {
    let (kind, components) = match topic {
        Topic::Signal(name) => ("s", [name.as_ref(), None, None]),
        Topic::Keyed(name, key) => ("k", [Some(name), Some(key), None]),
        Topic::Direct(name, id) => ("d", [Some(name), Some(id), None]),
        Topic::Named(name, run) => ("n", [Some(name), run.as_ref(), None]),
        Topic::Element(process, element, run) => ("e", [Some(process), Some(element), run.as_ref()]),
    };
    let present = components.into_iter().flatten();
    let key = index.text(kind).number(present.clone().count() as u64);
    present.fold(key, |key, component| key.text(component))
}
