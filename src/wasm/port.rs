//! `tokenway/port`.

use std::sync::Arc;

use wasm_bindgen::prelude::*;

use super::to_object;
use crate::graph::{Capabilities, Capability, Draft, Graph, Mode};
use crate::interpreter::{Prune, State};
use crate::model::Definition;
use crate::port::{self, Callbacks};
use crate::{Error, ErrorCode};

#[wasm_bindgen]
extern "C" {
    /// The callbacks of one call. What they throw is caught, since unwinding through Rust would leak its borrows.
    #[wasm_bindgen(typescript_type = "{ read(name: string): string | undefined; liveWork(): string }")]
    pub type Host;

    #[wasm_bindgen(method, catch, js_name = read)]
    fn read_json(this: &Host, name: &str) -> Result<Option<String>, JsValue>;

    #[wasm_bindgen(method, catch, js_name = liveWork)]
    fn live_work_json(this: &Host) -> Result<String, JsValue>;
}

impl Callbacks for Host {
    fn read(&self, name: &str) -> Result<Option<String>, Error> {
        self.read_json(name).map_err(callback_failed)
    }

    fn live_work(&self) -> Result<String, Error> {
        self.live_work_json().map_err(callback_failed)
    }
}

fn callback_failed(thrown: JsValue) -> Error {
    let message = thrown.dyn_ref::<js_sys::Error>().map(|error| String::from(error.message()));
    Error::new(ErrorCode::ReaderFailed, message.unwrap_or_else(|| "A callback of the host failed.".to_owned()))
}

#[wasm_bindgen]
pub struct RawDraft(Draft);

#[wasm_bindgen]
impl RawDraft {
    #[wasm_bindgen(constructor)]
    pub fn new(definition: &str, capabilities: Vec<String>, sketch: bool) -> Result<Self, Error> {
        let capabilities = Capabilities::from_names(capabilities.iter().map(String::as_str))?;
        let mode = if sketch { Mode::Sketch } else { Mode::Strict };
        Draft::new(Definition::from_json(definition)?, capabilities, mode).map(Self)
    }

    #[wasm_bindgen(js_name = boundWork)]
    pub fn bound_work(&self) -> String {
        port::bound_work_json(&self.0)
    }

    #[wasm_bindgen(unchecked_return_type = "Capability[]")]
    pub fn requirements(&self) -> JsValue {
        to_object(&self.0.requirements().iter().collect::<Vec<Capability>>())
    }

    pub fn build(&self, binding_refs: Vec<String>) -> Result<RawGraph, Error> {
        self.0.build_with(binding_refs.iter().map(String::as_str)).map(RawGraph)
    }
}

#[wasm_bindgen]
pub struct RawGraph(Arc<Graph>);

#[wasm_bindgen]
impl RawGraph {
    pub fn fingerprint(&self) -> String {
        self.0.fingerprint().to_owned()
    }

    /// The evaluation, a line break, and the state: one string crosses for less than two.
    pub fn step(&self, state: Option<String>, request: &str, host: &Host) -> Result<String, Error> {
        let answer = port::step(&self.0, state.as_deref(), request, host)?;
        Ok([answer.evaluation, answer.state].join("\n"))
    }

    pub fn catcher(&self, state: &str, request: &str) -> Result<Option<String>, Error> {
        Ok(port::catcher(&self.0, state, request)?.map(str::to_owned))
    }

    #[wasm_bindgen(unchecked_return_type = "Inspection")]
    pub fn inspect(&self, state: &str) -> Result<JsValue, Error> {
        Ok(to_object(&State::from_json(&self.0, state)?.inspect(&self.0)?))
    }
}

#[wasm_bindgen(js_name = pruneState)]
pub fn prune_state(state: &str, drop_cancelled: bool) -> Result<String, Error> {
    State::prune_json(state, if drop_cancelled { Prune::DropCancelled } else { Prune::KeepCancelled })
}
