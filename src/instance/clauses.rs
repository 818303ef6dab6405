//! Whether a catch takes a message. In a process written as code, it may have a guard and a deadline beside it.

use super::unit::Stage;
use super::variables::View;
use super::{Instance, Library, Subscription, Unit, WorkId};
use crate::expr::{Budget, Environment};
use crate::graph::Policy;
use crate::graph::names::{REQUEST, VALUE};
use crate::time::Instant;
use crate::value::{Object, Value};

/// A message, as a catch looks at it.
#[derive(Clone, Copy, Debug)]
pub struct Offered<'a> {
    /// What it carries.
    pub variables: &'a Object,
    /// When it was first accepted.
    pub admitted_at: Instant,
}

impl Instance {
    /// The policy of the work `id`, if its process was written as code.
    pub(crate) fn policy<'a>(&self, library: &'a Library, id: WorkId) -> Option<&'a Policy> {
        self.units.get(id)?.policy(library)
    }

    /// Whether the catch `id` would take a message that is addressed to it.
    ///
    /// One that was admitted after a deadline never beats it. A guard that cannot be evaluated does not hold.
    pub(crate) fn accepts(&self, library: &Library, id: WorkId, message: Offered) -> bool {
        let Some((unit, policy)) = self.units.get(id).and_then(|unit| Some((unit, unit.policy(library)?))) else {
            return true;
        };
        let mut siblings = self.scope(unit.scope).into_iter().flat_map(|scope| scope.units.0.iter());
        if siblings.any(|(_, &other)| self.deadline(library, other).is_some_and(|due| due < message.admitted_at)) {
            return false;
        }
        policy.guard.as_ref().is_none_or(|guard| {
            let mut value = message.variables.clone();
            value.remove(REQUEST);
            let nearest = [(VALUE.into(), value.into())].into_iter().collect();
            let variables = View { nearest: Some(&nearest), ..self.view(self.frame_at(id)) };
            let environment = Environment { variables: &variables, now: None, budget: &Budget::default() };
            guard.evaluate(&environment).is_ok_and(|holds| holds == Value::Bool(true))
        })
    }

    /// When the work `id` is due, if it is a deadline in a race.
    pub(crate) fn deadline(&self, library: &Library, id: WorkId) -> Option<Instant> {
        let unit = self.units.get(id).filter(|unit| unit.policy(library).is_some_and(|policy| policy.ranked))?;
        if let Stage::Timer(timer) = &unit.stage { timer.due } else { None }
    }

    /// The oldest catch that would take the message `name` if it were sent to this one instance.
    pub(crate) fn catch_for(&self, library: &Library, name: &str, message: Offered) -> Option<WorkId> {
        let catches = self.subscriptions(library).filter(|(_, catch)| catch.message_name() == Some(name));
        catches.map(|(work, _)| work).find(|&work| self.accepts(library, work, message))
    }
}

impl Subscription {
    /// The name of the message that it waits for.
    pub fn message_name(&self) -> Option<&str> {
        if let Self::Message { name, .. } = self { name.as_deref() } else { None }
    }
}

impl Unit {
    pub(super) fn policy<'a>(&self, library: &'a Library) -> Option<&'a Policy> {
        self.binding(library).policy.as_deref()
    }
}
