//! The job whose handler is to run. This is the hot path, so each of its numbers has a call of its own.

use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use super::RawSimulation;
use crate::instance::TaskView;
use crate::json::write;
use crate::value::Value;

/// Up to about this size, variables cost little enough to keep for every job.
const KEPT_BYTES: usize = 2048;

/// A task, with what decides which handler takes it.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
struct JobView<'a> {
    task: TaskView<'a>,
    is_automatic: bool,
}

#[wasm_bindgen]
impl RawSimulation {
    /// Takes the next job, and gives its class, or -1 if there is none.
    #[wasm_bindgen(js_name = nextJob)]
    pub fn next_job(&mut self) -> i32 {
        self.job = self.simulation.next_job();
        self.job.map_or(-1, |job| job.class as i32)
    }

    #[wasm_bindgen(js_name = jobRun)]
    pub fn job_run(&self) -> u32 {
        self.job.map_or(0, |job| job.run.0)
    }

    #[wasm_bindgen(js_name = jobWork)]
    pub fn job_work(&self) -> f64 {
        self.job.map_or(0.0, |job| u64::from(job.work) as f64)
    }

    /// The job's loop index, or -1 if it has none.
    #[wasm_bindgen(js_name = jobLoopIndex)]
    pub fn job_loop_index(&self) -> i32 {
        let index = self.job.and_then(|job| self.simulation.instance(job.run).ok()?.loop_index(job.work));
        index.map_or(-1, |index| index as i32)
    }

    #[wasm_bindgen(js_name = describeJob)]
    pub fn describe_job(&self) -> String {
        write(&self.task().map(|task| JobView { is_automatic: task.is_automatic(), task }))
    }

    /// Asking costs far less than a call that may give text.
    #[wasm_bindgen(js_name = jobHasInput)]
    pub fn job_has_input(&self) -> bool {
        self.input().is_some()
    }

    /// What a process written as code gives the job's handler, as JSON.
    #[wasm_bindgen(js_name = jobInput)]
    pub fn job_input(&self) -> Option<String> {
        self.input().map(write)
    }

    #[wasm_bindgen(js_name = jobSubject)]
    pub fn job_subject(&self) -> Option<String> {
        self.task().and_then(|task| task.subject).map(write)
    }

    #[wasm_bindgen(js_name = isJobOpen)]
    pub fn is_job_open(&self) -> bool {
        self.job.is_some_and(|job| self.simulation.is_open(job))
    }

    #[wasm_bindgen(js_name = jobVariables)]
    pub fn job_variables(&mut self) -> Option<String> {
        let job = self.job.filter(|&job| self.simulation.is_open(job))?;
        Some(self.shown.show(&self.simulation.instance(job.run).ok()?.visible_at(self.simulation.library(), job.work)))
    }

    /// Whether the job may see other variables than the one that this was last asked of.
    #[wasm_bindgen(js_name = jobHasNewView)]
    pub fn job_has_new_view(&mut self) -> bool {
        let view = self.job.and_then(|job| self.simulation.view_of(job));
        std::mem::replace(&mut self.kept, view) != view
    }

    /// For a handler that did not read its variables, but may have kept its job: their JSON, if it is small.
    #[wasm_bindgen(js_name = smallJobVariables)]
    pub fn small_job_variables(&self) -> Option<String> {
        let job = self.job?;
        let small =
            self.simulation.instance(job.run).ok()?.small_variables_at(self.simulation.library(), job.work, KEPT_BYTES);
        small.as_deref().map(write)
    }

    #[wasm_bindgen(js_name = failJob)]
    pub fn fail_job(&mut self, reason: &str) {
        if let Some(job) = self.job {
            self.simulation.fail(job, reason);
        }
    }
}

impl RawSimulation {
    fn input(&self) -> Option<&Value> {
        self.job.and_then(|job| self.simulation.instance(job.run).ok()?.task_input(job.work))
    }

    fn task(&self) -> Option<TaskView<'_>> {
        self.job.and_then(|job| self.simulation.instance(job.run).ok()?.task(self.simulation.library(), job.work))
    }
}
