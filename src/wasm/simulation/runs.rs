//! `Run`.

use wasm_bindgen::prelude::*;

use super::{RawSimulation, by_number, names};
use crate::Error;
use crate::instance::{BusinessError, Selector, Wanted};
use crate::json::write;
use crate::simulation::RunId;

#[wasm_bindgen]
pub enum RawWanted {
    Task,
    Incident,
    TaskOrIncident,
    Event,
}

#[wasm_bindgen]
impl RawSimulation {
    #[wasm_bindgen(js_name = runCount)]
    pub fn run_count(&self) -> u32 {
        self.simulation.run_count()
    }

    pub fn runs(&self) -> Vec<u32> {
        self.simulation.runs().map(|run| run.0).collect()
    }

    #[wasm_bindgen(js_name = findRun)]
    pub fn find_run(&self, id: &str) -> Option<u32> {
        self.simulation.find_run(id).map(|run| run.0)
    }

    #[wasm_bindgen(js_name = takeSurplus)]
    pub fn take_surplus(&mut self, latest: usize) -> Option<u32> {
        self.simulation.take_surplus(latest).map(|run| run.0)
    }

    /// Gives its record if that `is_wanted`.
    pub fn forget(&mut self, run: u32, is_wanted: bool) -> Option<String> {
        let record = is_wanted.then(|| self.simulation.record_of(RunId(run))).flatten();
        self.simulation.forget(RunId(run));
        record
    }

    pub fn has(&self, run: u32) -> bool {
        self.simulation.instance(RunId(run)).is_ok()
    }

    pub fn recall(&mut self, run: u32, record: &str) -> Result<(), Error> {
        self.simulation.recall(RunId(run), record)
    }

    #[wasm_bindgen(js_name = givenIdOf)]
    pub fn given_id_of(&self, run: u32) -> Option<String> {
        self.simulation.given_id_of(RunId(run)).map(str::to_owned)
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

    pub fn result(&self, run: u32) -> Result<Option<String>, Error> {
        Ok(self.simulation.instance(RunId(run))?.result().map(write))
    }

    pub fn variables(&self, run: u32, work: f64) -> Result<String, Error> {
        Ok(write(&self.simulation.instance(RunId(run))?.variables_at(self.simulation.library(), (work as u64).into())))
    }

    #[wasm_bindgen(js_name = operationOf)]
    pub fn operation_of(&self, run: u32, work: f64) -> Result<Option<String>, Error> {
        let policy = self.simulation.instance(RunId(run))?.policy(self.simulation.library(), (work as u64).into());
        Ok(policy.and_then(|policy| policy.contract.as_ref()).map(write))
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
        nth: Option<u32>,
    ) -> Result<f64, Error> {
        let wanted = match wanted {
            RawWanted::Task => Wanted::Task,
            RawWanted::Incident => Wanted::Incident,
            RawWanted::TaskOrIncident => Wanted::TaskOrIncident,
            RawWanted::Event => Wanted::Event,
        };
        let selector = match (element.as_deref(), nth) {
            (None, _) => by_number(work),
            (Some(id), None) => Selector::Element(id, index),
            (Some(id), Some(nth)) => Selector::Nth(id, nth),
        };
        Ok(u64::from(self.simulation.find(RunId(run), selector, wanted)?) as f64)
    }

    pub fn complete(
        &mut self,
        run: u32,
        work: f64,
        variables: Option<String>,
        outcomes: Option<String>,
    ) -> Result<(), Error> {
        self.simulation.complete(RunId(run), by_number(work), self.completion(variables, outcomes)?)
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
            BusinessError { code, message, variables: self.given(variables)? },
        )
    }

    pub fn trigger(&mut self, run: u32, work: f64, variables: Option<String>) -> Result<(), Error> {
        self.simulation.trigger(RunId(run), by_number(work), self.given(variables)?)
    }

    pub fn activate(&mut self, run: u32, elements: String) -> Result<(), Error> {
        self.simulation.activate_elements(RunId(run), names(Some(elements))?.unwrap_or_default())
    }

    #[wasm_bindgen(js_name = setVariables)]
    pub fn set_variables(&mut self, run: u32, work: Option<f64>, variables: Option<String>) -> Result<(), Error> {
        self.simulation.set_variables(RunId(run), work.map(by_number), self.given(variables)?)
    }

    #[wasm_bindgen(js_name = setScopeVariables)]
    pub fn set_scope_variables(&mut self, run: u32, scope: f64, variables: Option<String>) -> Result<(), Error> {
        self.simulation.set_scope_variables(RunId(run), (scope as u64).into(), self.given(variables)?)
    }

    pub fn resolve(
        &mut self,
        run: u32,
        work: f64,
        variables: Option<String>,
        outcomes: Option<String>,
    ) -> Result<(), Error> {
        self.simulation.resolve(RunId(run), by_number(work), self.completion(variables, outcomes)?)
    }
}
