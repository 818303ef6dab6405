//! What builds up while a file is read: its findings, and how much has been made from it.

use std::collections::HashSet;

use super::{lines::Lines, past_limit, tag::Tag};
use crate::{Error, Finding, Severity, headroom};

/// A long message that every event refers to would otherwise let a small file fill the memory.
const EXPANSION_BYTES: usize = 256 * 1024 * 1024;
/// What a finding, a defect or a definition is taken to cost beside its text.
pub const RECORD_BYTES: usize = 256;

pub struct Report<'a> {
    pub lines: Lines<'a>,
    findings: Vec<Finding>,
    topics: HashSet<&'a str>,
    expansion_bytes: usize,
    refusal: Option<Error>,
}

impl<'a> Report<'a> {
    pub fn new(lines: Lines<'a>) -> Self {
        Self { lines, findings: Vec::new(), topics: HashSet::new(), expansion_bytes: 0, refusal: None }
    }

    pub fn line(&self, tag: Tag) -> Option<u32> {
        Some(self.lines.line(tag.offset()))
    }

    /// Accounts for work that the size of the file does not bound. Once this says no, the file will be refused.
    pub fn afford(&mut self, bytes: usize) -> bool {
        headroom::keep();
        self.expansion_bytes = self.expansion_bytes.saturating_add(bytes);
        self.expansion_bytes <= EXPANSION_BYTES
    }

    /// Has the file refused, once reading is over.
    pub fn refuse(&mut self, error: Error) {
        self.refusal.get_or_insert(error);
    }

    /// Adds a finding whose message is the name of `tag`, then `reason`.
    pub fn add(&mut self, severity: Severity, code: &str, tag: Tag, id: Option<&str>, reason: &str) {
        if !self.afford(RECORD_BYTES + 2 * id.map_or(0, str::len) + tag.name().len() + reason.len()) {
            return;
        }
        let message = match id {
            Some(id) => format!("The {} {id:?} {reason}.", in_words(tag.name())),
            None => format!("The {} element {reason}.", tag.name()),
        };
        let (element_id, line) = (id.map(str::to_owned), self.line(tag));
        self.findings.push(Finding { severity, code: code.to_owned(), element_id, line, source: None, message });
    }

    pub fn warn(&mut self, code: &str, tag: Tag, reason: &str) {
        self.add(Severity::Warning, code, tag, tag.attribute("id"), reason);
    }

    /// Whether `topic` has not come up before, for what is worth saying once in a file.
    pub fn is_news(&mut self, topic: &'a str) -> bool {
        self.topics.insert(topic)
    }

    pub fn finish(mut self) -> Result<Vec<Finding>, Error> {
        if !self.afford(0) {
            self.refuse(past_limit(EXPANSION_BYTES >> 20, "MiB once its references and findings are written out"));
        }
        self.refusal.map_or(Ok(self.findings), Err)
    }
}

/// `boundaryEvent` as "boundary event", which is how the graph's findings name it.
fn in_words(name: &str) -> String {
    let letters = name.replace("subProcess", "subprocess");
    letters
        .chars()
        .flat_map(|it| it.is_ascii_uppercase().then_some(' ').into_iter().chain([it.to_ascii_lowercase()]))
        .collect()
}
