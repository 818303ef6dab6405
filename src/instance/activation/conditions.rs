//! Writing variables, and the conditional events that a write may fire.
//!
//! A conditional event fires if its condition holds when it is armed, and after that each time that it turns from
//! false to true. A condition that is neither true nor false means "not yet".

use super::{Activation, Item};
use crate::ErrorCode;
use crate::collections::sort_by_number;
use crate::graph::{ConditionWork, Work};
use crate::instance::WorkId;
use crate::instance::trace_event::HostEvent;
use crate::instance::unit::Stage;
use crate::instance::variables::Frame;
use crate::value::Object;

impl Activation<'_> {
    /// Writes `variables` on behalf of the work `id`, looking for each name from `frame` outward.
    pub(super) fn write(&mut self, id: WorkId, frame: Frame, variables: Object) {
        if variables.is_empty() {
            return;
        }
        self.runtime.writes += 1;
        self.note(id, || HostEvent::VariablesSet { names: variables.iter().map(|(name, _)| name.clone()).collect() });
        let mut watchers = Vec::new();
        for (name, value) in variables {
            let Some(holder) = self.instance.holder_of(self.library, frame, &name) else { continue };
            watchers.extend(self.instance.units.watchers().into_iter().flat_map(|all| all.of(holder, &name)));
            self.instance.write(holder, name, value);
        }
        sort_by_number(&mut watchers, |&watcher| watcher.into());
        watchers.dedup();
        // Each that fires goes to the front, so the oldest must go last.
        for watcher in watchers.into_iter().rev() {
            self.test_condition(watcher);
        }
    }

    pub(super) fn watch(&mut self, id: WorkId, has_fired: bool) {
        self.instance.add_watcher(self.library, id);
        self.set_stage(id, Stage::Condition(has_fired));
        self.test_condition(id);
    }

    fn test_condition(&mut self, id: WorkId) {
        let Some(unit) = self.instance.units.get(id) else { return };
        let (Work::Condition(ConditionWork { condition: Some(condition) }), Stage::Condition(_) | Stage::Question(_)) =
            (&unit.binding(self.library).work, &unit.stage)
        else {
            return;
        };
        let vantage = self.vantage(unit, &unit.locals);
        let value = match condition.evaluate(&vantage.environment()) {
            Err(error) if error.code == ErrorCode::LimitExceeded => {
                let incident = vantage.failure("its condition", &error);
                return self.raise(id, incident);
            }
            value => value.ok().and_then(|value| value.as_bool()),
        };
        if value == Some(true) && !matches!(unit.stage, Stage::Condition(true)) {
            self.runtime.urgent.push_front(Item::Fire(id));
        }
        match value {
            // In a drawing it is most likely prose, which only the caller can judge.
            None if self.library.is_sketch() && matches!(unit.stage, Stage::Question(_)) => {}
            None if self.library.is_sketch() => self.set_stage(id, Stage::Question(None)),
            _ => self.set_stage(id, Stage::Condition(value == Some(true))),
        }
    }
}
