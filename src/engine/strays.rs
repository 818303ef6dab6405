//! What a process written as code wants done with the messages that it does not take.
//!
//! A wait whose policy tells a late message from an early one is remembered for a time after it has closed.

use serde::{Deserialize, Serialize};

use super::checkpoint::Head;
use super::queues::{Errand, Queue};
use super::receipts::{InputAction, InputDisposition, Receipt};
use super::residents::Found;
use super::step::Attempt;
use super::store::keys;
use super::{Engine, Id, TaskId};
use crate::instance::{Instance, Library, Subscription, WorkId};
use crate::model::{StrayAction, Strays};
use crate::routing::Topic;
use crate::time::Instant;

/// What is to be remembered of a wait, and under which keys.
#[derive(Debug)]
pub(super) struct Closure {
    pub keys: Vec<String>,
    closed: ClosedWait,
    retention_ms: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct ClosedWait {
    wait: TaskId,
    late: StrayAction,
}

impl Closure {
    pub fn of(
        library: &Library,
        instance: &Instance,
        Head { id, birth, .. }: &Head,
        work: WorkId,
    ) -> Option<Box<Self>> {
        let strays = instance.policy(library, work)?.strays.as_ref().filter(|it| it.late != StrayAction::Buffer)?;
        let Some(Subscription::Message { name: Some(name), key, .. }) = instance.subscription(library, work) else {
            return None;
        };
        let topics = [Topic::Keyed(name.clone(), key.unwrap_or_else(|| id.clone())), Topic::Direct(name, id.clone())];
        let closed = ClosedWait { wait: TaskId { instance: id.clone(), birth: *birth, work }, late: strays.late };
        Some(Box::new(Self {
            keys: topics.iter().map(keys::closed_wait).collect(),
            closed,
            retention_ms: strays.retention_ms,
        }))
    }
}

impl Engine {
    pub(super) fn remember_closed(&mut self, Closure { keys, closed, retention_ms }: Closure) {
        let due = Instant::from_millis(self.runtime.now.millis().saturating_add_unsigned(retention_ms));
        for key in keys {
            let queued = Queue::Engine.at(due, self.next_stamp());
            self.enqueue(key, &Errand::ClosedWait(closed.clone()), queued);
        }
    }

    /// The answer to a message that no catch takes now, unless it is to be kept for a later one.
    pub(super) fn stray(&mut self, topic: &Topic<Id>, strays: Option<&Strays>) -> Attempt<Option<Receipt>> {
        let Some(strays) = strays else { return Ok(None) };
        Ok(match self.ledger.read(&keys::closed_wait(topic))? {
            Some(Errand::ClosedWait(ClosedWait { wait, late })) if !self.has_begun_again(&wait)? => {
                Some(Receipt { action: action_of(late), ..Receipt::of(InputDisposition::Late, Some(wait.instance)) })
            }
            _ => action_of(strays.missing_target)
                .map(|action| Receipt { action: Some(action), ..Receipt::of(InputDisposition::MissingTarget, None) }),
        })
    }

    /// After a restart, or a purge and another start under the same id, the wait is still to come.
    fn has_begun_again(&mut self, wait: &TaskId) -> Attempt<bool> {
        let Found::Open(slot) = self.find(&wait.instance, false)? else { return Ok(false) };
        Ok(self.residents[slot].head.birth != wait.birth || self.why_closed(slot, wait.work) == InputDisposition::Stale)
    }
}

/// `None` if the message is kept, where that is possible, and otherwise left to the engine's own policy.
pub(super) fn action_for(strays: &Strays, why: InputDisposition) -> Option<InputAction> {
    action_of(match why {
        InputDisposition::Late | InputDisposition::Superseded => strays.late,
        InputDisposition::Stale => strays.stale,
        InputDisposition::Duplicate => strays.duplicate,
        _ => strays.missing_target,
    })
}

fn action_of(action: StrayAction) -> Option<InputAction> {
    match action {
        StrayAction::Buffer => None,
        StrayAction::Reject => Some(InputAction::Reject),
        StrayAction::Observe => Some(InputAction::Observe),
        StrayAction::Reuse => Some(InputAction::Reuse),
        StrayAction::DeadLetter => Some(InputAction::DeadLetter),
    }
}
