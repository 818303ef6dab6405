//! Writing variables, and the conditional events that a write may fire.
//!
//! A conditional event fires if its condition holds when it is armed, and after that each time that it turns from
//! false to true. A condition that is neither true nor false means "not yet".

use super::{Activation, Item};
use crate::collections::sort_by_number;
use crate::graph::Work;
use crate::instance::WorkId;
use crate::instance::trace_event::HostEvent;
use crate::instance::unit::Stage;
use crate::instance::variables::Frame;
use crate::value::{Object, Value};

impl Activation<'_> {
    /// Writes `variables` on behalf of the work `id`, looking for each name from `frame` outward.
    pub(super) fn write(&mut self, id: WorkId, frame: Frame, variables: Object) {
        if variables.is_empty() {
            return;
        }
        self.note(id, || HostEvent::VariablesSet { names: variables.iter().map(|(name, _)| name.clone()).collect() });
        let mut watchers = Vec::new();
        for (name, value) in variables {
            watchers.extend(self.instance.units.watching(&name));
            self.instance.write(self.library, frame, name, value);
        }
        sort_by_number(&mut watchers, |&watcher| watcher.into());
        watchers.dedup();
        for watcher in watchers {
            self.test_condition(watcher);
        }
    }

    pub(super) fn watch(&mut self, id: WorkId, has_fired: bool) {
        self.set_stage(id, Stage::Condition(has_fired));
        self.test_condition(id);
    }

    fn test_condition(&mut self, id: WorkId) {
        let Some(unit) = self.instance.units.get(id) else { return };
        let (Stage::Condition(held), Work::Condition(work)) = (&unit.stage, &unit.binding(self.library).work) else {
            return;
        };
        let site = self.site(unit, &unit.locals);
        let holds = match work.condition.as_ref().map(|condition| condition.evaluate(&site.environment())) {
            Some(Err(error)) if error.code == crate::ErrorCode::LimitExceeded => {
                let incident = site.failure("its condition", &error);
                return self.raise(id, incident);
            }
            value => matches!(value, Some(Ok(Value::Bool(true)))),
        };
        if holds && !held {
            self.runtime.urgent.push_back(Item::Fire(id));
        }
        self.set_stage(id, Stage::Condition(holds));
    }
}
