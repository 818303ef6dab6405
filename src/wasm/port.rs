//! `tokenway/port`.

use std::sync::Arc;

use wasm_bindgen::prelude::*;

use super::call::Call;
use super::model::document;
use super::{to_object, variables_from};
use crate::graph::{Capabilities, Capability, Draft, Graph, Mode};
use crate::interpreter::{Prune, State, WorkFailure, catcher_of};
use crate::model::Definition;
use crate::port::{self, Beginning, Event};
use crate::value::{Object, Value};
use crate::{Error, ErrorCode};

#[wasm_bindgen]
pub struct RawDefinition {
    definition: Arc<Definition>,
    fingerprint: Option<String>,
    /// The latest draft. A host with every capability builds the very one that its bound work came from.
    checked: Option<((Capabilities, bool), Draft)>,
}

#[wasm_bindgen]
impl RawDefinition {
    #[wasm_bindgen(constructor)]
    pub fn new(json: &[u8]) -> Result<Self, Error> {
        let (definition, fingerprint) = Definition::read(document(json)?)?;
        Ok(Self { fingerprint, ..Self::of(definition.into()) })
    }

    pub(super) fn of(definition: Arc<Definition>) -> Self {
        Self { definition, fingerprint: None, checked: None }
    }

    pub fn write(&mut self) -> String {
        let signed = Definition::clone(&self.definition).signed();
        self.fingerprint.clone_from(&signed.fingerprint);
        crate::json::write(&signed)
    }

    #[wasm_bindgen(js_name = boundWork)]
    pub fn bound_work(&mut self, sketch: bool) -> Result<String, Error> {
        Ok(port::bound_work_json(self.draft(Capabilities::FULL, sketch)?))
    }

    #[wasm_bindgen(unchecked_return_type = "Capability[]")]
    pub fn requirements(&mut self, sketch: bool) -> Result<JsValue, Error> {
        Ok(to_object(&self.draft(Capabilities::FULL, sketch)?.requirements().iter().collect::<Vec<Capability>>()))
    }

    pub fn build(
        &mut self,
        binding_refs: Vec<String>,
        capabilities: Vec<String>,
        sketch: bool,
    ) -> Result<RawGraph, Error> {
        let capabilities = Capabilities::from_names(capabilities.iter().map(String::as_str))?;
        self.draft(capabilities, sketch)?.build_with(binding_refs.iter().map(String::as_str)).map(RawGraph)
    }

    fn draft(&mut self, capabilities: Capabilities, sketch: bool) -> Result<&Draft, Error> {
        let terms = (capabilities, sketch);
        let draft = match self.checked.take() {
            Some((known, draft)) if known == terms => draft,
            _ => Draft::new(self.definition.clone(), capabilities, if sketch { Mode::Sketch } else { Mode::Strict })?
                .with_fingerprint(self.fingerprint.clone()),
        };
        Ok(&self.checked.insert((terms, draft)).1)
    }
}

#[wasm_bindgen]
pub struct RawGraph(Arc<Graph>);

/// Each entry point returns the next state, and hands the rest of its answer to `call`.
#[wasm_bindgen]
impl RawGraph {
    pub fn fingerprint(&self) -> String {
        self.0.fingerprint().to_owned()
    }

    pub fn start(
        &self,
        call: &Call,
        scope_instance_id: &str,
        state: Option<String>,
        start_element_id: Option<String>,
        from_element_id: Option<String>,
        hint: Option<String>,
    ) -> Result<String, Error> {
        let beginning = only_one([
            start_element_id.as_deref().map(Beginning::Trigger),
            from_element_id.as_deref().map(Beginning::Element),
            call.compensate().then_some(Beginning::Compensate),
            call.cancel().then_some(Beginning::Cancel),
            call.halt().then_some(Beginning::Halt),
        ])?;
        let beginning = beginning.or(hint.as_deref().map(Beginning::Hint)).unwrap_or_default();
        call.step(&self.0, scope_instance_id, state.as_deref(), Event::Start(beginning))
    }

    pub fn completed(
        &self,
        call: &Call,
        state: &str,
        binding_ref: &str,
        token: f64,
        outcomes: Option<Vec<String>>,
        locals: Option<String>,
    ) -> Result<String, Error> {
        let outcomes: &Vec<_> = &outcomes.iter().flatten().map(String::as_str).collect();
        let locals = locals.as_deref().map(Object::from_json).transpose()?;
        let work = call.work(binding_ref, token);
        call.step(&self.0, "", Some(state), Event::Completed { work, outcomes, locals })
    }

    pub fn faulted(
        &self,
        call: &Call,
        state: &str,
        binding_ref: &str,
        token: f64,
        message: &str,
        error_code: Option<String>,
    ) -> Result<String, Error> {
        let variables = variables_from(call.error_variables())?;
        let failure = WorkFailure { message, code: error_code.as_deref(), variables };
        call.step(&self.0, "", Some(state), Event::Faulted { work: call.work(binding_ref, token), failure })
    }

    pub fn signalled(
        &self,
        call: &Call,
        state: &str,
        binding_ref: &str,
        token: f64,
        code: &str,
        payload: &str,
    ) -> Result<String, Error> {
        let (work, payload) = (call.work(binding_ref, token), &Value::from_json(payload)?);
        call.step(&self.0, "", Some(state), Event::Signalled { work, code, payload })
    }

    pub fn catcher(&self, state: &str, token: f64, error_code: Option<String>) -> Result<Option<String>, Error> {
        let state = State::from_json(&self.0, state)?;
        let catcher = catcher_of(&self.0, &state, (token as u64).into(), error_code.as_deref());
        Ok(catcher.map(|node| self.0.id_of(node).to_owned()))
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

fn only_one(ways: [Option<Beginning<'_>>; 5]) -> Result<Option<Beginning<'_>>, Error> {
    let mut given = ways.into_iter().flatten();
    let message = "A start takes only one of startElementId, fromElementId, compensate, cancel and halt.";
    match (given.next(), given.next()) {
        (way, None) => Ok(way),
        _ => Err(Error::new(ErrorCode::InvalidStart, message)),
    }
}
