//! Bindings for JavaScript, and no rule of their own.
//!
//! Hot calls pass JSON text and numbers; cold ones return objects. Every failure is thrown as the data of an
//! [`Error`], which `js/errors.ts` turns into a `TokenwayError`.

mod analysis;
mod call;
mod engine;
mod model;
mod port;
mod reader;
mod simulation;
mod time;

use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::Error;
use crate::value::Object;

#[wasm_bindgen(typescript_custom_section)]
const JSON_TYPES: &str = include_str!("json.d.ts");

/// It is quicker and smaller than the default one.
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

/// No input should panic. If one does, this says where before the module traps.
#[wasm_bindgen(start)]
fn report_panics() {
    console_error_panic_hook::set_once();
}

/// Has the bindings replace this instance, with all that it holds, at the next call. It needs no memory.
#[wasm_bindgen(js_name = discardInstance)]
pub fn discard_instance() {
    wasm_bindgen::handler::schedule_reinit();
}

/// That next call.
#[wasm_bindgen(js_name = openInstance)]
pub fn open_instance() {}

fn variables_from(json: Option<String>) -> Result<Object, Error> {
    json.map_or_else(|| Ok(Object::new()), |json| Object::from_json(&json))
}

fn to_object(data: &impl Serialize) -> JsValue {
    data.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).unwrap_or_else(JsValue::from)
}

impl From<Error> for JsValue {
    fn from(error: Error) -> Self {
        to_object(&error)
    }
}
