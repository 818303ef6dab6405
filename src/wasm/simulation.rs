//! `Simulation`. Instances stay on this side: runs and work cross as numbers, and only variables as JSON.

use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use super::headroom;
use super::model::RawModel;
use super::shown::Shown;
use super::time::time;
use crate::graph::Mode;
use crate::instance::{BusinessError, Completion, Selector, TaskView, Tracing, Wanted};
use crate::json::write;
use crate::limits::VISITS_WITHOUT_WAITING;
use crate::simulation::{EPOCH, Job, MessageDisposition, Options, RunId, Simulation, Start};
use crate::time::{Instant, Period};
use crate::value::{Object, Value};
use crate::{Error, ErrorCode};

#[wasm_bindgen]
pub struct RawSimulation {
    simulation: Simulation,
    /// The job whose handler is running.
    job: Option<Job>,
    shown: Shown,
    /// Where the clock is going.
    target: Instant,
}

#[wasm_bindgen]
pub enum RawWanted {
    Task,
    Incident,
    TaskOrIncident,
    Event,
}

#[wasm_bindgen]
pub enum RawTracing {
    Off,
    Steps,
    Port,
}

/// A task, with what decides which handler takes it.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
struct JobView<'a> {
    task: TaskView<'a>,
    is_automatic: bool,
}

#[derive(Serialize, Tsify)]
struct DeliveryView {
    disposition: MessageDisposition,
    #[serde(skip_serializing_if = "Option::is_none")]
    run: Option<u32>,
}

#[wasm_bindgen]
impl RawSimulation {
    #[wasm_bindgen(constructor)]
    pub fn new(
        model: &RawModel,
        saved: Option<String>,
        now: &str,
        sketch: bool,
        trace: RawTracing,
        step_limit: Option<u32>,
        jobs: bool,
    ) -> Result<Self, Error> {
        let trace = match trace {
            RawTracing::Off => Tracing::Off,
            RawTracing::Steps => Tracing::Steps,
            RawTracing::Port => Tracing::Port,
        };
        let (now, mode) = (time(now)?.unwrap_or(EPOCH), if sketch { Mode::Sketch } else { Mode::Strict });
        if step_limit.is_some_and(|limit| limit > VISITS_WITHOUT_WAITING) {
            return Err(invalid(&format!("The stepLimit may be at most {VISITS_WITHOUT_WAITING}.")));
        }
        let options = Options { now, mode, trace, step_limit: step_limit.unwrap_or(VISITS_WITHOUT_WAITING), jobs };
        let simulation = match saved {
            Some(json) => Simulation::restore(&model.0, &json, options)?,
            None => Simulation::new(&model.0, options)?,
        };
        Ok(Self { target: simulation.now(), simulation, job: None, shown: Shown::default() })
    }

    pub fn save(&self) -> String {
        self.simulation.save()
    }

    pub fn start(
        &mut self,
        process: &str,
        variables: Option<String>,
        id: Option<String>,
        at: Option<String>,
    ) -> Result<u32, Error> {
        headroom::keep();
        Ok(self.simulation.start(process, object(variables)?, Start { id: id.as_deref(), at: at.as_deref() })?.0)
    }

    pub fn publish(&mut self, name: &str, key: Option<String>, variables: Option<String>) -> Result<String, Error> {
        let delivery = self.simulation.publish(name, key.as_deref(), object(variables)?)?;
        Ok(write(&DeliveryView { disposition: delivery.disposition, run: delivery.run.map(|run| run.0) }))
    }

    pub fn broadcast(&mut self, name: Option<String>, variables: Option<String>) -> Result<u32, Error> {
        self.simulation.broadcast(name.as_deref(), object(variables)?)
    }

    // The clock.

    pub fn now(&self) -> f64 {
        self.simulation.now().millis() as f64
    }

    #[wasm_bindgen(js_name = nextDue)]
    pub fn next_due(&self) -> Option<f64> {
        self.simulation.next_due().map(|due| due.millis() as f64)
    }

    #[wasm_bindgen(js_name = aimAfter)]
    pub fn aim_after(&mut self, duration: &str) -> Result<(), Error> {
        let period = match Value::from_json(duration)? {
            Value::Text(text) => Period::parse(&text)?,
            other => Period::from_millis(
                other.as_i64().ok_or_else(|| invalid("A duration must be ISO 8601 text or whole milliseconds."))?,
            ),
        };
        self.target = self.simulation.time_after(period)?;
        Ok(())
    }

    #[wasm_bindgen(js_name = aimAt)]
    pub fn aim_at(&mut self, target: &str) -> Result<(), Error> {
        self.target = self.simulation.check_target(time(target)?.ok_or_else(|| invalid("The time is missing."))?)?;
        Ok(())
    }

    #[wasm_bindgen(js_name = advanceOnce)]
    pub fn advance_once(&mut self) -> Result<bool, Error> {
        headroom::keep();
        self.simulation.advance_once(self.target)
    }

    // One run.

    #[wasm_bindgen(js_name = runCount)]
    pub fn run_count(&self) -> usize {
        self.simulation.runs().len()
    }

    #[wasm_bindgen(js_name = idOf)]
    pub fn id_of(&self, run: u32) -> String {
        self.simulation.id_of(RunId(run))
    }

    #[wasm_bindgen(js_name = processOf)]
    pub fn process_of(&self, run: u32) -> Result<String, Error> {
        let library = self.simulation.library();
        Ok(library.root(self.simulation.instance(RunId(run))?.process(library)).id().to_string())
    }

    /// The position of the status among its variants.
    pub fn status(&self, run: u32) -> Result<u8, Error> {
        Ok(self.simulation.instance(RunId(run))?.status() as u8)
    }

    pub fn failure(&self, run: u32) -> Result<Option<String>, Error> {
        Ok(self.simulation.instance(RunId(run))?.failure().map(write))
    }

    pub fn variables(&self, run: u32, work: f64) -> Result<String, Error> {
        Ok(write(&self.simulation.instance(RunId(run))?.variables_at((work as u64).into())))
    }

    pub fn tasks(&self, run: u32) -> Result<String, Error> {
        Ok(write(&self.simulation.instance(RunId(run))?.tasks(self.simulation.library()).collect::<Vec<_>>()))
    }

    pub fn incidents(&self, run: u32) -> Result<String, Error> {
        Ok(write(&self.simulation.instance(RunId(run))?.incidents(self.simulation.library()).collect::<Vec<_>>()))
    }

    pub fn scopes(&self, run: u32) -> Result<String, Error> {
        Ok(write(&self.simulation.instance(RunId(run))?.scopes(self.simulation.library()).collect::<Vec<_>>()))
    }

    #[wasm_bindgen(js_name = traceLength)]
    pub fn trace_length(&self, run: u32) -> Result<usize, Error> {
        Ok(self.simulation.instance(RunId(run))?.trace_len())
    }

    pub fn trace(&self, run: u32, from: usize, count: usize) -> Result<String, Error> {
        let events = self.simulation.instance(RunId(run))?.trace(self.simulation.library(), from);
        Ok(write(&events.take(count).collect::<Vec<_>>()))
    }

    pub fn explain(&self, run: u32) -> Result<String, Error> {
        Ok(write(&self.simulation.instance(RunId(run))?.explain(self.simulation.library(), self.simulation.now())))
    }

    /// The number of the work that an element id names, or `work` itself once it is checked.
    pub fn find(
        &mut self,
        run: u32,
        wanted: RawWanted,
        work: f64,
        element: Option<String>,
        index: Option<u32>,
    ) -> Result<f64, Error> {
        let wanted = match wanted {
            RawWanted::Task => Wanted::Task,
            RawWanted::Incident => Wanted::Incident,
            RawWanted::TaskOrIncident => Wanted::TaskOrIncident,
            RawWanted::Event => Wanted::Event,
        };
        let selector = element.as_deref().map_or(by_number(work), |id| Selector::Element(id, index));
        Ok(u64::from(self.simulation.find(RunId(run), selector, wanted)?) as f64)
    }

    pub fn complete(
        &mut self,
        run: u32,
        work: f64,
        variables: Option<String>,
        outcomes: Option<String>,
    ) -> Result<(), Error> {
        self.simulation.complete(RunId(run), by_number(work), completion(variables, outcomes)?)
    }

    #[wasm_bindgen(js_name = throwError)]
    pub fn throw_error(
        &mut self,
        run: u32,
        work: f64,
        code: String,
        message: Option<String>,
        variables: Option<String>,
    ) -> Result<(), Error> {
        self.simulation.throw_error(
            RunId(run),
            by_number(work),
            BusinessError { code, message, variables: object(variables)? },
        )
    }

    pub fn trigger(&mut self, run: u32, work: f64, variables: Option<String>) -> Result<(), Error> {
        self.simulation.trigger(RunId(run), by_number(work), object(variables)?)
    }

    pub fn activate(&mut self, run: u32, elements: String) -> Result<(), Error> {
        self.simulation.activate_elements(RunId(run), names(Some(elements))?.unwrap_or_default())
    }

    #[wasm_bindgen(js_name = setVariables)]
    pub fn set_variables(&mut self, run: u32, work: Option<f64>, variables: Option<String>) -> Result<(), Error> {
        self.simulation.set_variables(RunId(run), work.map(by_number), object(variables)?)
    }

    #[wasm_bindgen(js_name = setScopeVariables)]
    pub fn set_scope_variables(&mut self, run: u32, scope: f64, variables: Option<String>) -> Result<(), Error> {
        self.simulation.set_scope_variables(RunId(run), (scope as u64).into(), object(variables)?)
    }

    pub fn resolve(
        &mut self,
        run: u32,
        work: f64,
        variables: Option<String>,
        outcomes: Option<String>,
    ) -> Result<(), Error> {
        self.simulation.resolve(RunId(run), by_number(work), completion(variables, outcomes)?)
    }

    // Jobs.

    /// Takes the next job, and gives its class, or -1 if there is none.
    #[wasm_bindgen(js_name = nextJob)]
    pub fn next_job(&mut self) -> i32 {
        headroom::keep();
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
        let task =
            self.job.and_then(|job| self.simulation.instance(job.run).ok()?.task(self.simulation.library(), job.work));
        write(&task.map(|task| JobView { is_automatic: task.is_automatic(), task }))
    }

    #[wasm_bindgen(js_name = isJobOpen)]
    pub fn is_job_open(&self) -> bool {
        self.job.is_some_and(|job| self.simulation.is_open(job))
    }

    #[wasm_bindgen(js_name = jobVariables)]
    pub fn job_variables(&mut self) -> Option<String> {
        let job = self.job.filter(|&job| self.simulation.is_open(job))?;
        Some(self.shown.show(self.simulation.instance(job.run).ok()?.variables_at(job.work)))
    }

    #[wasm_bindgen(js_name = failJob)]
    pub fn fail_job(&mut self, reason: &str) {
        self.job.into_iter().for_each(|job| self.simulation.fail(job, reason));
    }
}

fn by_number(work: f64) -> Selector<'static> {
    Selector::Work((work as u64).into())
}

fn object(json: Option<String>) -> Result<Object, Error> {
    json.map_or_else(|| Ok(Object::new()), |json| Object::from_json(&json))
}

fn names(json: Option<String>) -> Result<Option<Vec<String>>, Error> {
    json.map(|json| serde_json::from_str(&json))
        .transpose()
        .map_err(|_| invalid("Outcomes and element ids must be strings."))
}

fn completion(variables: Option<String>, outcomes: Option<String>) -> Result<Completion, Error> {
    Ok(Completion { variables: object(variables)?, outcomes: names(outcomes)? })
}

fn invalid(message: &str) -> Error {
    Error::new(ErrorCode::InvalidArgument, message)
}
