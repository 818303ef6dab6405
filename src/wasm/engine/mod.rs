//! `Engine`. Inputs cross as JSON, and records field by field, so that their JSON is never escaped.

mod outcome;

use std::rc::Rc;

use js_sys::Function;
use wasm_bindgen::prelude::*;

use self::outcome::Held;
use super::model::RawModel;
use super::variables_from;
use crate::engine::{Beginning, Engine, Queued, Record};
use crate::headroom;
use crate::json::write;
use crate::time::Instant;
use crate::{Error, ErrorCode, Model};

#[wasm_bindgen]
pub struct RawEngine {
    engine: Engine,
    /// The records of each range that was wanted, as they come in.
    found: Vec<Vec<(String, Record)>>,
    held: Held,
}

/// The processes that an engine is opened with.
#[wasm_bindgen]
#[derive(Default)]
pub struct RawModels(Vec<Rc<Model>>);

#[wasm_bindgen]
impl RawModels {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn add(&mut self, model: &RawModel) {
        self.0.push(model.0.clone());
    }
}

#[wasm_bindgen]
impl RawEngine {
    #[wasm_bindgen(constructor)]
    pub fn new(models: RawModels, settings: &str, now: f64) -> Result<Self, Error> {
        let models: Vec<_> = models.0.iter().map(|model| &**model).collect();
        let engine = Engine::new(&models, read(settings)?, Instant::from_millis(now as i64))?;
        Ok(Self { engine, found: Vec::new(), held: Held::default() })
    }

    pub fn begin(&mut self, now: f64, stamp: f64, commit_id: &str, is_hopeful: bool) {
        headroom::keep();
        let now = Instant::from_millis(now as i64);
        self.engine.begin(Beginning { now, stamp: stamp as u64, commit_id, is_hopeful });
    }

    pub fn push(&mut self, input: &str, variables: Option<String>) -> Result<(), Error> {
        self.engine.push(read(input)?, variables_from(variables)?);
        Ok(())
    }

    pub fn joining(&mut self, input: &str, variables: Option<String>, stamp: f64) -> Result<String, Error> {
        Ok(write(&self.engine.joining(read(input)?, variables_from(variables)?, stamp as u64)?))
    }

    /// The ranges to fetch, as JSON, or nothing once the turn can be finished.
    pub fn run(&mut self) -> Result<Option<String>, Error> {
        if !self.found.is_empty() {
            self.engine.supply(std::mem::take(&mut self.found));
        }
        let wanted: Vec<_> = self.engine.run()?.collect();
        Ok((!wanted.is_empty()).then(|| write(&wanted)))
    }

    /// The records that follow are those of the next range.
    #[wasm_bindgen(js_name = nextRange)]
    pub fn next_range(&mut self) {
        self.found.push(Vec::new());
    }

    pub fn found(&mut self, key: String, value: String, version: &str) {
        headroom::keep();
        if let Some(records) = self.found.last_mut() {
            records.push((key, Record { value: value.into(), version: version.into(), queued: None }));
        }
    }

    /// Says where the last record that was found is queued.
    #[wasm_bindgen(js_name = foundQueued)]
    pub fn found_queued(&mut self, queue: &str, due: f64, rank: f64, attempts: u32, leased: bool) {
        if let Some((_, record)) = self.found.last_mut().and_then(|records| records.last_mut()) {
            record.queued = Some(Queued { queue: queue.into(), due: due as i64, rank: rank as u64, attempts, leased });
        }
    }

    /// JavaScript cannot ask who serves a queue from inside a turn. If it gives no answer, it is told and asked again.
    pub fn finish(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "(queue: string, server?: string) => boolean | undefined")]
        take_slot: &Function,
    ) -> Result<String, Error> {
        let ask = |queue: &str, server: Option<String>| {
            take_slot.call2(&JsValue::NULL, &queue.into(), &server.into()).ok()?.as_bool()
        };
        let mut take_slot = |engine: &Engine, queue: &str| {
            ask(queue, None).or_else(|| ask(queue, Some(write(&engine.server_of(queue))))) == Some(true)
        };
        Ok(outcome::write(self.engine.finish(&mut take_slot)?, &mut self.held))
    }

    pub fn committed(&mut self) {
        self.engine.committed();
    }

    #[wasm_bindgen(js_name = serverOf)]
    pub fn server_of(&self, queue: &str) -> String {
        write(&self.engine.server_of(queue))
    }

    #[wasm_bindgen(js_name = heldVariables)]
    pub fn held_variables(&self, hold: u32) -> Option<String> {
        self.held.variables.get(hold).map(outcome::shown)
    }

    #[wasm_bindgen(js_name = heldValue)]
    pub fn held_value(&self, hold: u32, name: &str) -> Option<String> {
        self.held.variables.get(hold)?.get(name).map(write)
    }

    pub fn release(&mut self, hold: u32) {
        self.held.variables.remove(hold);
    }
}

fn read<T: serde::de::DeserializeOwned>(json: &str) -> Result<T, Error> {
    serde_json::from_str(json).map_err(|cause| {
        let message = cause.to_string();
        let (reason, _) = message.rsplit_once(" at line ").unwrap_or((&message, ""));
        Error::new(ErrorCode::InvalidArgument, reason)
    })
}
