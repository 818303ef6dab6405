//! Which instances a message flow has joined in a conversation.

use super::runs::Runs;
use super::{RunId, Simulation};
use crate::collections::Groups;

/// A conversation is named after one of its members. An instance that has joined none is alone in its own.
#[derive(Clone, Debug, Default)]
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

    pub fn remove(&mut self, run: RunId) {
        if let Some(conversation) = self.of(run) {
            self.conversation_of.remove(run, conversation);
            self.members.remove(conversation, run);
        }
    }

    /// `run` and its partners, oldest first.
    pub fn members(&self, run: RunId) -> impl Iterator<Item = RunId> {
        let joined = self.of(run).into_iter().flat_map(|name| self.members.members(name));
        joined.chain(self.of(run).is_none().then_some(run))
    }

    /// Moves the conversation of `guest` into that of `host`.
    fn merge(&mut self, host: RunId, guest: RunId) {
        let kept = self.name(host);
        self.add(host, kept);
        for member in self.members(guest).collect::<Vec<_>>() {
            self.remove(member);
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
}
