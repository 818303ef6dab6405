//! What a caller can do to one instance.

use super::{RunId, Simulation};
use crate::instance::{BusinessError, Completion, Selector, Wanted, WorkId};
use crate::value::Object;
use crate::{Error, ErrorCode};

impl Simulation {
    /// Completes an open task, or answers it with its outcomes if it is a decision.
    pub fn complete(&mut self, run: RunId, task: Selector, completion: Completion) -> Result<(), Error> {
        let work = self.find(run, task, Wanted::Task)?;
        self.submit(run, |activation| activation.complete(work, completion))
    }

    /// Fails an open task with a business error.
    pub fn throw_error(&mut self, run: RunId, task: Selector, error: BusinessError) -> Result<(), Error> {
        let work = self.find(run, task, Wanted::Task)?;
        self.submit(run, |activation| {
            activation.throw_error(work, error);
            Ok(())
        })
    }

    /// Makes the event of an armed catch occur, whatever it waits for.
    pub fn trigger(&mut self, run: RunId, catch: Selector, variables: Object) -> Result<(), Error> {
        let (work, completion) = (self.find(run, catch, Wanted::Event)?, variables.into());
        self.submit(run, |activation| activation.complete(work, completion))
    }

    /// Starts activities of an ad-hoc subprocess that is running.
    pub fn activate_elements(&mut self, run: RunId, elements: Vec<String>) -> Result<(), Error> {
        let work = self.runs.get(run)?.activation_of(&self.library, &elements)?;
        let completion = Completion { variables: Object::new(), outcomes: Some(elements) };
        self.submit(run, |activation| activation.complete(work, completion))
    }

    /// Sets variables in the root scope, or as a task or the work of an incident would.
    pub fn set_variables(&mut self, run: RunId, at: Option<Selector>, variables: Object) -> Result<(), Error> {
        let work = at.map_or(Ok(WorkId::ROOT), |at| self.find(run, at, Wanted::TaskOrIncident))?;
        self.submit(run, |activation| activation.set_variables(work, variables))
    }

    /// Sets variables as an element of a running scope would.
    pub fn set_scope_variables(&mut self, run: RunId, scope: WorkId, variables: Object) -> Result<(), Error> {
        if !self.runs.get(run)?.runs_scope(scope) {
            return Err(Error::new(
                ErrorCode::NotFound,
                format!("The instance has no running scope {}.", u64::from(scope)),
            ));
        }
        self.submit(run, |activation| activation.set_variables(scope, variables))
    }

    /// Tries the work of an incident again, after setting the variables of `mending` where that work would. Its
    /// outcomes, if any, take the place of those for which there was no flow.
    pub fn resolve(&mut self, run: RunId, incident: Selector, mending: Completion) -> Result<(), Error> {
        let work = self.find(run, incident, Wanted::Incident)?;
        self.submit(run, |activation| {
            activation.resolve(work, mending.variables, mending.outcomes.unwrap_or_default());
            Ok(())
        })
    }

    /// The work that `selector` names. The refusal says what there is instead.
    pub fn find(&mut self, run: RunId, selector: Selector, wanted: Wanted) -> Result<WorkId, Error> {
        self.runs.get_mut(run)?.require(&self.library, selector, wanted)
    }
}
