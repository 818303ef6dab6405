//! Recurrences: a bounded loop that commits after each pass, and ends as completed, exhausted or stalled.

use super::{At, Attempt, Step};
use crate::graph::Recurrence;
use crate::graph::names::RETURN;
use crate::interpreter::state::{Next, Purpose};
use crate::interpreter::{Fault, FaultCode, Input};
use crate::value::{Object, Value};

impl Step<'_> {
    /// Begins the first pass, or weighs the one that has just ended with `locals`.
    pub(super) fn recur(&mut self, at: At, recurrence: &Recurrence, passes: u32, locals: &Object) -> Attempt {
        if passes == 0 {
            let initial =
                recurrence.initial.as_ref().map(|it| it.evaluate_optional(&self.environment(self.host.variables)));
            let initial = initial
                .transpose()
                .map_err(|it| Fault::of_expression(self.graph, at.node, "its initial progress", &it))?;
            self.standing(at).into_iter().for_each(|standing| standing.progress.extend(initial.clone().flatten()));
            self.start_pass(at, recurrence);
            return Ok(());
        }
        let pass = locals.get(RETURN).and_then(Value::as_object);
        let Some((pass, is_done)) = pass.and_then(|pass| Some((pass, pass.get("done")?.as_bool()?))) else {
            let predicate = "has a pass that returned neither { done: true, value } nor { done: false, progress }.";
            return Err(Fault::at(self.graph, at.node, FaultCode::ExpressionFailed, predicate));
        };
        let is_last = self.graph.node(at.node).standard_loop().and_then(|it| it.maximum).is_some_and(|it| passes >= it);
        let Some(standing) = self.standing(at) else { return Ok(()) };
        let progress = Vec::from_iter(pass.get("progress").cloned());
        standing.unchanged = if progress == standing.progress { standing.unchanged.saturating_add(1) } else { 0 };
        standing.progress = progress;
        let (status, detail) = match () {
            () if is_done => ("completed", "value"),
            () if is_last => ("exhausted", "progress"),
            () if standing.unchanged >= recurrence.policy.max_unchanged => ("stalled", "progress"),
            () => {
                self.send_errand(at, Purpose::Cut, Next::Admit, None);
                return Ok(());
            }
        };
        let fields = [
            ("status", Some(status.into())),
            (detail, pass.get(detail).cloned()),
            ("occurrences", Some(passes.into())),
        ];
        let result: Object = fields.into_iter().filter_map(|(name, value)| Some((name.into(), value?))).collect();
        self.close_loop_with(at, |_| Some(result.into()));
        Ok(())
    }

    pub(super) fn start_pass(&mut self, at: At, Recurrence { policy, .. }: &Recurrence) {
        let Some(progress) = self.progress(at) else { return };
        let so_far = progress.standing.as_ref().and_then(|standing| standing.progress.first().cloned());
        let mut locals: Object =
            so_far.map(|value| (policy.progress_variable.as_str().into(), value)).into_iter().collect();
        locals.insert(policy.occurrence_variable.as_str(), progress.started.into());
        self.start_iteration(at, Some(Input::Pass(locals)));
    }
}
