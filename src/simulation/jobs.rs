//! Open tasks, offered one at a time to a caller that has handlers.

use std::collections::VecDeque;

use super::waits::Address;
use super::{RunId, Simulation};
use crate::instance::{IncidentCode, WorkId};

/// A task that has opened. Complete it, throw an error from it, [`fail`](Simulation::fail) it, or leave it open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Job {
    /// Its instance.
    pub run: RunId,
    /// Its number.
    pub work: WorkId,
    /// What [`Instance::task_class`](crate::instance::Instance::task_class) gives, to cache its description by.
    pub class: u32,
}

#[derive(Debug, Default)]
pub(super) struct Jobs {
    queue: VecDeque<Address>,
    /// The jobs that handlers have closed since the queue was last found empty.
    streak: u32,
    latest: Option<Job>,
}

impl Jobs {
    pub fn push(&mut self, task: Address) {
        self.queue.push_back(task);
    }
}

impl Simulation {
    /// The oldest task that has opened, is still open, and has not been offered.
    ///
    /// Handlers that never let a process wait would run for ever, so past the limit on steps a task gets an incident.
    pub fn next_job(&mut self) -> Option<Job> {
        let limit = self.options.step_limit;
        self.jobs.streak += u32::from(self.jobs.latest.take().is_some_and(|latest| !self.is_open(latest)));
        while let Some(Address { run, work }) = self.jobs.queue.pop_front() {
            let Some(class) = self.runs.get(run).ok().and_then(|it| it.task_class(&self.library, work)) else {
                continue;
            };
            if self.jobs.streak < limit {
                self.jobs.latest = Some(Job { run, work, class });
                return self.jobs.latest;
            }
            let predicate =
                format!("opened past the limit of {limit} tasks without waiting. The process may loop for ever.");
            self.activate(run, |activation| activation.hold(work, IncidentCode::LimitExceeded, &predicate));
        }
        self.jobs.streak = 0;
        None
    }

    /// Whether the task of `job` is still open. A handler's own calls may have closed it.
    pub fn is_open(&self, job: Job) -> bool {
        self.runs.get(job.run).is_ok_and(|instance| instance.task_class(&self.library, job.work).is_some())
    }

    /// Holds the task of `job` under an incident, because its handler has failed for `reason`.
    pub fn fail(&mut self, job: Job, reason: &str) {
        if self.is_open(job) {
            let predicate = format!("failed in its handler. {reason}");
            self.activate(job.run, |activation| activation.hold(job.work, IncidentCode::HandlerFailed, &predicate));
        }
    }
}
