//! `load` and `evaluate`.

use std::rc::Rc;

use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use super::port::RawDefinition;
use super::reader::Host;
use super::time::time;
use super::to_object;
use crate::expr::{Budget, Environment, Expression, Variables};
use crate::headroom;
use crate::model::Definition;
use crate::port::Reader;
use crate::value::Value;
use crate::{Error, ErrorCode, Model};

/// One process of a model.
#[derive(Serialize, Tsify)]
struct ProcessInfo<'a> {
    id: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
    /// Whether the file marks it `isExecutable`.
    executable: bool,
}

#[wasm_bindgen]
#[derive(Default)]
pub struct RawModel(pub(super) Rc<Model>);

#[wasm_bindgen]
impl RawModel {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    #[wasm_bindgen(js_name = addXml)]
    pub fn add_xml(&mut self, xml: &[u8]) -> Result<(), Error> {
        self.growing()?.add_xml(document(xml)?)
    }

    #[wasm_bindgen(js_name = addDefinition)]
    pub fn add_definition(&mut self, json: &[u8]) -> Result<(), Error> {
        self.growing()?.add_definition(Definition::from_json(document(json)?)?)
    }

    #[wasm_bindgen(unchecked_return_type = "ProcessInfo[]")]
    pub fn processes(&self) -> JsValue {
        let definitions = self.0.processes().iter().map(|process| process.draft.definition());
        let infos =
            definitions.map(|it| ProcessInfo { id: &it.id, name: it.name.as_deref(), executable: it.executable });
        to_object(&infos.collect::<Vec<_>>())
    }

    #[wasm_bindgen(unchecked_return_type = "Finding[]")]
    pub fn findings(&self) -> JsValue {
        to_object(&self.0.findings())
    }

    pub fn definition(&self, id: Option<String>) -> Result<RawDefinition, Error> {
        Ok(RawDefinition::of(self.0.process(id.as_deref())?.draft.definition().clone()))
    }

    /// One BPMN file with the processes of these sources.
    #[wasm_bindgen(js_name = writeXml)]
    pub fn write_xml(&self, sources: &[u32]) -> Result<String, Error> {
        let processes = self.0.processes().iter().filter(|process| sources.binary_search(&process.source).is_ok());
        crate::xml::write(&processes.map(|process| &**process.draft.definition()).collect::<Vec<_>>())
    }

    #[wasm_bindgen(js_name = sourceOf)]
    pub fn source_of(&self, id: &str) -> Result<u32, Error> {
        Ok(self.0.process(Some(id))?.source)
    }
}

impl RawModel {
    fn growing(&mut self) -> Result<&mut Model, Error> {
        Rc::get_mut(&mut self.0).ok_or_else(|| Error::new(ErrorCode::InvalidArgument, "The model is in use."))
    }
}

/// The text of a file or a definition, with room made for reading it.
pub(super) fn document(utf8: &[u8]) -> Result<&str, Error> {
    headroom::for_reading(utf8.len());
    str::from_utf8(utf8).map_err(|_| Error::new(ErrorCode::InvalidArgument, "The document is not UTF-8."))
}

#[wasm_bindgen]
pub struct RawExpression(Expression);

#[wasm_bindgen]
impl RawExpression {
    #[wasm_bindgen(constructor)]
    pub fn new(text: &str) -> Result<Self, Error> {
        match Expression::formula(text, None)? {
            Some(expression) => Ok(Self(expression)),
            // Marking it as FEEL gives the reason why it is not.
            None => Expression::formula(&format!("={text}"), None)?
                .map(Self)
                .ok_or_else(|| Error::new(ErrorCode::InvalidExpression, format!("{text:?} is neither FEEL nor JUEL."))),
        }
    }

    /// The value as JSON, or a boolean as itself, which spares a condition the crossing of a string.
    #[wasm_bindgen(unchecked_return_type = "string | boolean")]
    pub fn evaluate(&self, host: &Host, now: Option<String>) -> Result<JsValue, Error> {
        let now = now.as_deref().map_or(Ok(None), time)?;
        let evaluate =
            |variables: &dyn Variables| self.0.evaluate(&Environment { variables, now, budget: &Budget::default() });
        Ok(match Reader::serve(&|name| host.reply(name), evaluate)? {
            Value::Bool(holds) => holds.into(),
            other => crate::json::write(&other).into(),
        })
    }
}
