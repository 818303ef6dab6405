//! Which instances belong together. Those that a message flow has joined share a conversation, and a message with no
//! key stays within it, so that two orders never cross.

use super::runs::Runs;
use super::waits::{Address, Topic};
use super::{RunId, Simulation};
use crate::collections::Groups;
use crate::instance::ProcessId;

/// A conversation is named after one of its members. An instance that has joined none is alone in its own.
#[derive(Debug, Default)]
pub(super) struct Conversations {
    conversation_of: Groups<RunId, RunId>,
    members: Groups<RunId, RunId>,
}

impl Conversations {
    /// The name of the conversation that `run` has joined.
    pub fn of(&self, run: RunId) -> Option<RunId> {
        self.conversation_of.first(run)
    }

    /// The name of its conversation, be it alone or not.
    pub fn name(&self, run: RunId) -> RunId {
        self.of(run).unwrap_or(run)
    }

    pub fn add(&mut self, run: RunId, conversation: RunId) {
        self.conversation_of.insert(run, conversation);
        self.members.insert(conversation, run);
    }

    /// `run` and its partners, oldest first.
    pub fn members(&self, run: RunId) -> impl Iterator<Item = RunId> {
        let joined = self.of(run).into_iter().flat_map(|name| self.members.members(name));
        joined.chain(self.of(run).is_none().then_some(run))
    }

    /// Moves the conversation of `guest` into that of `host`.
    fn merge(&mut self, host: RunId, guest: RunId) {
        let (kept, dissolved) = (self.name(host), self.name(guest));
        self.add(host, kept);
        for member in self.members(guest).collect::<Vec<_>>() {
            self.conversation_of.remove(member, dissolved);
            self.members.remove(dissolved, member);
            self.add(member, kept);
        }
    }

    /// Whether any instance in the conversation of `run` is still running.
    pub fn goes_on(&self, runs: &Runs, run: RunId) -> bool {
        self.members(run).any(|member| runs.is_running(member))
    }
}

impl Simulation {
    /// Makes one conversation of those of two instances. One that is alone moves to the other, however large that is.
    pub(super) fn join(&mut self, one: RunId, other: RunId) {
        let (host, guest) = if self.conversations.of(one).is_none() { (other, one) } else { (one, other) };
        let (kept, dissolved) = (self.conversations.name(host), self.conversations.name(guest));
        if kept != dissolved {
            self.conversations.merge(host, guest);
            self.mailbox.merge(dissolved, kept);
        }
    }

    /// An instance has ended, and may have been the last of its conversation.
    pub(super) fn leave(&mut self, run: RunId) {
        let conversation = self.conversations.name(run);
        if self.mailbox.has_letters_of(conversation) && !self.conversations.goes_on(&self.runs, run) {
            self.mailbox.close(conversation, self.runtime.now);
        }
    }

    /// The oldest running instance of `process` in the conversation of `run`.
    pub(super) fn partner(&self, run: RunId, process: ProcessId) -> Option<RunId> {
        self.conversations
            .members(run)
            .find(|&member| self.process_of(member) == Some(process) && self.runs.is_running(member))
    }

    /// The oldest catch for `topic` in the conversation of `run`.
    ///
    /// Either many instances wait for the topic or the conversation has many members, but seldom both. So this goes
    /// through the two side by side, and takes the answer of whichever ends first.
    pub(super) fn partner_catch(&self, run: RunId, topic: &Topic) -> Option<Address> {
        let mut members = self.conversations.members(run);
        let mut oldest: Option<Address> = None;
        for catch in self.waits.catches(topic) {
            if self.conversations.name(catch.run) == self.conversations.name(run) {
                return Some(catch);
            }
            let Some(member) = members.next() else { break };
            let own = self.waits.catches(&topic.within(member)).next();
            oldest = oldest.into_iter().chain(own).min_by_key(|catch| catch.work);
        }
        oldest
    }

    /// Whether two instances are in one conversation, or could be without either taking a second partner in a pool.
    pub(super) fn may_talk(&self, sender: RunId, receiver: RunId) -> bool {
        let has_one_like = |run: RunId, other: RunId| {
            self.conversations.members(run).any(|member| self.process_of(member) == self.process_of(other))
        };
        self.conversations.name(sender) == self.conversations.name(receiver)
            || !has_one_like(sender, receiver) && !has_one_like(receiver, sender)
    }

    fn process_of(&self, run: RunId) -> Option<ProcessId> {
        self.runs.get(run).ok().map(|instance| instance.process(&self.library))
    }
}
