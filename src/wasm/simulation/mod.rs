//! `Simulation`. Instances stay on this side: runs and work cross as numbers, and only variables as JSON.

mod jobs;
mod runs;
mod shown;

use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use self::shown::Shown;
use crate::graph::Mode;
use crate::headroom;
use crate::instance::{Completion, Selector, Tracing, WorkId};
use crate::json::write;
use crate::limits::VISITS_WITHOUT_WAITING;
use crate::simulation::{EPOCH, Job, MessageDisposition, Options, RunId, Simulation, Start, time_after};
use crate::value::Object;
use crate::wasm::model::RawModel;
use crate::wasm::time::{period, time};
use crate::wasm::variables_from;
use crate::{Error, ErrorCode};

#[wasm_bindgen]
pub struct RawSimulation {
    simulation: Simulation,
    /// The job whose handler is running.
    job: Option<Job>,
    shown: Shown,
    /// The view of the variables that were last kept for a job.
    kept: Option<(RunId, WorkId, u64)>,
}

#[wasm_bindgen]
pub enum RawMode {
    Strict,
    Sketch,
    SketchAll,
}

#[wasm_bindgen]
pub enum RawTracing {
    Off,
    Steps,
    Port,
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
        mode: RawMode,
        trace: RawTracing,
        step_limit: Option<u32>,
        jobs: bool,
    ) -> Result<Self, Error> {
        let trace = match trace {
            RawTracing::Off => Tracing::Off,
            RawTracing::Steps => Tracing::Steps,
            RawTracing::Port => Tracing::Port,
        };
        let mode = match mode {
            RawMode::Strict => Mode::Strict,
            RawMode::Sketch => Mode::Sketch,
            RawMode::SketchAll => Mode::SketchAll,
        };
        let now = time(now)?.unwrap_or(EPOCH);
        if step_limit.is_some_and(|limit| limit > VISITS_WITHOUT_WAITING) {
            return Err(invalid(&format!("The stepLimit may be at most {VISITS_WITHOUT_WAITING}.")));
        }
        let step_limit = step_limit.unwrap_or(VISITS_WITHOUT_WAITING);
        let options = Options { now, mode, trace, step_limit, jobs, has_memory: headroom::has_memory };
        let simulation = match saved {
            Some(json) => Simulation::restore(&model.0, &json, options)?,
            None => Simulation::new(&model.0, options)?,
        };
        Ok(Self { simulation, job: None, shown: Shown::default(), kept: None })
    }

    pub fn save(&self) -> Result<String, Error> {
        self.simulation.save()
    }

    pub fn start(
        &mut self,
        process: &str,
        variables: Option<String>,
        id: Option<String>,
        at: Option<String>,
    ) -> Result<u32, Error> {
        Ok(self.simulation.start(process, self.given(variables)?, Start { id: id.as_deref(), at: at.as_deref() })?.0)
    }

    pub fn publish(&mut self, name: &str, key: Option<String>, variables: Option<String>) -> Result<String, Error> {
        let delivery = self.simulation.publish(name, key.as_deref(), self.given(variables)?)?;
        Ok(write(&DeliveryView { disposition: delivery.disposition, run: delivery.run.map(|run| run.0) }))
    }

    pub fn broadcast(&mut self, name: Option<String>, variables: Option<String>) -> Result<u32, Error> {
        self.simulation.broadcast(name.as_deref(), self.given(variables)?)
    }

    pub fn now(&self) -> f64 {
        self.simulation.now().millis() as f64
    }

    #[wasm_bindgen(js_name = nextDue)]
    pub fn next_due(&self) -> Option<f64> {
        self.simulation.next_due().map(|due| due.millis() as f64)
    }

    #[wasm_bindgen(js_name = aimAfter)]
    pub fn aim_after(&mut self, duration: &str) -> Result<(), Error> {
        self.simulation.aim_at(time_after(self.simulation.now(), period(duration)?)?)
    }

    #[wasm_bindgen(js_name = aimAt)]
    pub fn aim_at(&mut self, target: &str) -> Result<(), Error> {
        self.simulation.aim_at(time(target)?.ok_or_else(|| invalid("The time is missing."))?)
    }

    #[wasm_bindgen(js_name = advanceOnce)]
    pub fn advance_once(&mut self) -> Result<bool, Error> {
        self.simulation.advance_once()
    }
}

impl RawSimulation {
    /// Reads variables that the caller gives.
    fn given(&self, json: Option<String>) -> Result<Object, Error> {
        self.simulation.charge_for_variables(json.as_ref().map_or(0, String::len));
        variables_from(json)
    }

    fn completion(&self, variables: Option<String>, outcomes: Option<String>) -> Result<Completion, Error> {
        Ok(Completion { variables: self.given(variables)?, outcomes: names(outcomes)? })
    }
}

fn by_number(work: f64) -> Selector<'static> {
    Selector::Work((work as u64).into())
}

fn names(json: Option<String>) -> Result<Option<Vec<String>>, Error> {
    json.map(|json| serde_json::from_str(&json))
        .transpose()
        .map_err(|_| invalid("Outcomes and element ids must be strings."))
}

fn invalid(message: &str) -> Error {
    Error::new(ErrorCode::InvalidArgument, message)
}
