//! Open tasks, offered one at a time to a caller that has handlers.

use std::collections::VecDeque;

use super::waits::WorkRef;
use super::{RunId, Simulation};
use crate::expr::Budget;
use crate::instance::{IncidentCode, WorkId};

/// A task that has opened. Complete it, throw an error from it, [`fail`](Simulation::fail) it, or leave it open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Job {
    /// Its instance.
    pub run: RunId,
    /// Its number.
    pub work: WorkId,
    /// Shared by the tasks that differ only in number and loop index, to cache a description by; 0 if it is unique.
    pub class: u32,
}

/// One pass of a plain loop. A job gets this back if it leaves no more work than it found.
const PASS: u64 = 4 * Budget::VISIT;

#[derive(Debug, Default)]
pub(super) struct Jobs {
    queue: VecDeque<WorkRef>,
    /// The jobs that have had a refund since the queue was last found empty.
    refunds: u32,
    /// The job that was offered last, and how much work its instance had then.
    in_hand: Option<(Job, usize)>,
}

impl Jobs {
    pub fn push(&mut self, task: WorkRef) {
        self.queue.push_back(task);
    }

    pub fn is_in_hand(&self) -> bool {
        self.in_hand.is_some()
    }
}

impl Simulation {
    /// Counts the variables that a job gives as steps, so that an endless loop stops before they fill the memory.
    pub(crate) fn charge_for_variables(&self, bytes: usize) {
        const BYTES_PER_VISIT: u64 = 256;
        if self.jobs.is_in_hand() {
            self.runtime.budget.spend(bytes as u64 / BYTES_PER_VISIT * Budget::VISIT);
        }
    }

    /// The oldest task that has opened, is still open, and has not been offered. Call it until there is none.
    ///
    /// A job takes no time, so all those in a row draw on one budget, and a loop through them gets an incident too.
    pub fn next_job(&mut self) -> Option<Job> {
        if let Some((job, before)) = self.jobs.in_hand.take().filter(|&(job, _)| !self.is_open(job)) {
            self.account_for(job, before);
        }
        while let Some(WorkRef { run, work }) = self.jobs.queue.pop_front() {
            let Ok(instance) = self.runs.get(run) else { continue };
            let Some(class) = instance.task_class(&self.library, work) else { continue };
            let job = Job { run, work, class };
            self.jobs.in_hand = Some((job, instance.work_count()));
            return Some(job);
        }
        self.jobs.refunds = 0;
        None
    }

    /// Whether the task of `job` is still open. A handler's own calls may have closed it.
    pub fn is_open(&self, job: Job) -> bool {
        self.runs.get(job.run).is_ok_and(|instance| instance.task_class(&self.library, job.work).is_some())
    }

    /// What the variables of `job` depend on. Two jobs that have the same view see the same values.
    pub fn view_of(&self, job: Job) -> Option<(RunId, WorkId, u64)> {
        Some((job.run, self.runs.get(job.run).ok()?.nearest_holder(job.work), self.runtime.writes))
    }

    /// Holds the task of `job` under an incident, because its handler has failed for `reason`.
    pub fn fail(&mut self, job: Job, reason: &str) {
        if self.is_open(job) {
            let predicate = format!("failed in its handler. {reason}");
            self.tell(job.run, |activation| activation.hold(job.work, IncidentCode::HandlerFailed, &predicate));
        }
    }

    /// Work that piles up costs memory as well as time, so it uses the budget up sooner.
    fn account_for(&mut self, job: Job, work_before: usize) {
        match self.runs.get(job.run).map_or(0, |instance| instance.work_count().saturating_sub(work_before)) {
            0 if self.jobs.refunds < self.options.step_limit / 2 => {
                self.jobs.refunds += 1;
                self.runtime.budget.grant(PASS);
            }
            more => {
                self.runtime.budget.spend(more as u64 * PASS);
            }
        }
    }
}
