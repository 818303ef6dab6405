//! What a caller can do to the tasks, incidents and variables of one instance.

use serde::{Deserialize, Serialize};

use super::history::{Evidence, InputKind};
use super::input::Ending;
use super::receipts::{InputDisposition, Post, Receipt, content_of};
use super::residents::{Found, Slot};
use super::step::{Attempt, Halt};
use super::store::keys::{self, Key};
use super::{Engine, Id, TaskId};
use crate::instance::{BusinessError, Completion, Selector, Wanted, WorkId};
use crate::model::Contract;
use crate::time::Instant;
use crate::value::Object;
use crate::{Error, ErrorCode};

/// That a caller has finished a task, so that a repeat gets the same answer and changes nothing.
#[derive(Serialize, Deserialize)]
struct OperationReceipt {
    at: Instant,
    content: String,
    /// What the result was checked against, as a repeat must be.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    operation: Option<Contract>,
}

impl Engine {
    /// Completes a task, or fails it with a business error, for a caller.
    pub(super) fn finish_task(&mut self, task: TaskId, ending: &Ending, variables: &Object) -> Attempt<Receipt> {
        let receipt = self.deliver_result(&task, ending, variables)?;
        Ok(self.apply_policy(receipt, &Post::Task(task, ending.clone()), None, variables))
    }

    pub(super) fn deliver_result(&mut self, task: &TaskId, ending: &Ending, variables: &Object) -> Attempt<Receipt> {
        let key = keys::operations(&task.instance).number(task.work);
        let earlier = self.ledger.read::<OperationReceipt>(&key);
        let slot = match self.find(&task.instance, false)? {
            Found::Open(slot) => slot,
            Found::Missing => return Ok(Receipt::of(InputDisposition::MissingTarget, None)),
            Found::Damaged(error) => return Err(Halt::Refused(error)),
        };
        self.catch_up(slot)?;
        let (resident, content) = (&self.residents[slot], content_of(ending, variables));
        let disposition = match earlier? {
            _ if resident.head.birth != task.birth => InputDisposition::Stale,
            _ if resident.is_open_task(task.work) || resident.instance.awaits_reply(resident.library(), task.work) => {
                let operation = self.open_operation(slot, task.work);
                self.end_task(slot, task.work, ending, variables)?;
                // After an error that nothing catches, the task is open again once its incident is resolved.
                self.ledger.put(key, &OperationReceipt { at: self.runtime.now, content, operation });
                return Ok(Receipt::of(InputDisposition::Delivered, Some(task.instance.clone())));
            }
            Some(earlier) if earlier.content == content => {
                return Ok(Receipt::of(InputDisposition::Delivered, Some(task.instance.clone())).repeated());
            }
            _ if resident.incident(task.work).is_some() => {
                let message = format!("The task {:?} has an incident. Resolve that first.", task.to_string());
                return Err(Error::new(ErrorCode::NotFound, message).into());
            }
            Some(_) => {
                let message =
                    format!("The task {:?} has already been finished, with another result.", task.to_string());
                return Err(Error::new(ErrorCode::Conflict, message).into());
            }
            None => self.why_closed(slot, task.work),
        };
        self.witness(slot, Evidence::of(ending.kind()).at(task.work).with(disposition));
        Ok(Receipt::of(disposition, Some(task.instance.clone())))
    }

    /// The declaration behind a task of a process written as code, if it is open or a caller has finished it.
    pub(super) fn operation_of(&mut self, task: &TaskId) -> Attempt<Option<Contract>> {
        let earlier = self.ledger.read::<OperationReceipt>(&keys::operations(&task.instance).number(task.work));
        let Found::Open(slot) = self.find(&task.instance, false)? else { return Ok(None) };
        Ok(self.open_operation(slot, task.work).or(earlier?.and_then(|it| it.operation)))
    }

    fn open_operation(&self, slot: Slot, work: WorkId) -> Option<Contract> {
        let resident = &self.residents[slot];
        resident.instance.policy(resident.library(), work)?.contract.clone()
    }

    /// Gives an open task its ending. Only an answer to a decision can be refused.
    pub(super) fn end_task(&mut self, slot: Slot, work: WorkId, ending: &Ending, set: &Object) -> Result<(), Error> {
        let (evidence, variables) = (self.evidence(slot, Evidence::of(ending.kind()).at(work)), set.clone());
        match ending.clone() {
            Ending::Completed { outcomes } => {
                self.tell(slot, |activation| activation.complete(work, Completion { variables, outcomes }))?
            }
            Ending::Threw { code, message } => {
                self.tell(slot, |activation| activation.throw_error(work, BusinessError { code, message, variables }))
            }
            Ending::Failed { reason, .. } => {
                self.fail_task(slot, work, &reason);
                return Ok(());
            }
        }
        self.residents[slot].evidence.push(evidence);
        Ok(())
    }

    /// Why some work is not an open task.
    pub(super) fn why_closed(&self, slot: Slot, work: WorkId) -> InputDisposition {
        let resident = &self.residents[slot];
        match u64::from(work) {
            work if work == 0 || work > resident.head.sequence => InputDisposition::MissingTarget,
            work if work <= resident.head.control.stale_until => InputDisposition::Stale,
            _ if resident.instance.status().has_ended() => InputDisposition::Late,
            _ => InputDisposition::Superseded,
        }
    }

    /// Tries the work of an incident again. That of an instance which was set aside has the instance's own id.
    pub(super) fn resolve(&mut self, incident: &Id, outcomes: &[String], variables: &Object) -> Attempt {
        if self.ledger.peek(&keys::aside(incident))?.is_some() {
            if !variables.is_empty() || !outcomes.is_empty() {
                let message = "An instance that is set aside is resolved with no variables and no outcomes.";
                return Err(Error::new(ErrorCode::InvalidArgument, message).into());
            }
            // Only reading it takes it back, and it may have stayed in memory while another engine set it aside.
            self.residents.take(incident);
            return self.open(incident).map(drop);
        }
        let (slot, work) = self.work_named(incident, Wanted::Incident)?;
        self.witness(slot, Evidence::of(InputKind::Resolution).at(work));
        self.retry_listed(slot, work, |activation| activation.resolve(work, variables.clone(), outcomes.to_vec()));
        Ok(())
    }

    /// Sets variables in the root scope, or as the task or incident `at` would.
    pub(super) fn set_variables(&mut self, id: &Id, at: Option<&str>, variables: &Object) -> Attempt {
        let (slot, work) = self.place_in(id, at)?;
        self.catch_up(slot)?;
        self.tell(slot, |activation| activation.set_variables(work, variables.clone()))?;
        self.witness(slot, Evidence::of(InputKind::Variables));
        Ok(())
    }

    /// Starts activities of an ad-hoc subprocess that is running.
    pub(super) fn activate_elements(&mut self, id: &Id, elements: &[String]) -> Attempt {
        let slot = self.open(id)?;
        self.catch_up(slot)?;
        let resident = &self.residents[slot];
        let work = resident.instance.activation_of(resident.library(), elements)?;
        self.end_task(slot, work, &Ending::Completed { outcomes: Some(elements.to_vec()) }, &Object::new())?;
        Ok(())
    }

    /// The root of an instance, or one of its tasks or incidents.
    pub(super) fn place_in(&mut self, id: &Id, at: Option<&str>) -> Attempt<(Slot, WorkId)> {
        let slot = self.open(id)?;
        match at.map(|at| self.work_named(at, Wanted::TaskOrIncident)).transpose()? {
            None => Ok((slot, WorkId::ROOT)),
            Some(place) if place.0 == slot => Ok(place),
            Some(_) => {
                let message = format!("{:?} is not of the instance {id:?}.", at.unwrap_or_default());
                Err(Error::new(ErrorCode::NotFound, message).into())
            }
        }
    }

    fn work_named(&mut self, id: &str, wanted: Wanted) -> Attempt<(Slot, WorkId)> {
        let task = TaskId::parse(id)?;
        let slot = self.open(&task.instance)?;
        self.catch_up(slot)?;
        let resident = &mut self.residents[slot];
        let work = if resident.head.birth == task.birth { task.work } else { WorkId::ROOT };
        Ok((slot, resident.instance.require(&resident.deployment.library, Selector::Work(work), wanted)?))
    }
}
