//! The wasm's side of `js/reader.ts`.

use wasm_bindgen::prelude::*;

use crate::port::Reply;

#[wasm_bindgen]
extern "C" {
    /// A host's variables.
    #[wasm_bindgen(typescript_type = "{ read(name: string): string | undefined }")]
    pub type Host;

    /// The value as JSON, with any type hint on a second line, or empty text if it cannot be read.
    #[wasm_bindgen(method, catch)]
    fn read(this: &Host, name: &str) -> Result<Option<String>, JsValue>;
}

impl Host {
    /// A reader that fails keeps its failure, and throws it once the call has returned.
    pub(super) fn reply(&self, name: &str) -> Reply {
        match self.read(name) {
            Ok(None) => Reply::Missing,
            Ok(Some(text)) if !text.is_empty() => match text.split_once('\n') {
                Some((json, hint)) => Reply::Value { json: json.to_owned(), type_hint: Some(hint.to_owned()) },
                None => Reply::Value { json: text, type_hint: None },
            },
            _ => Reply::StoredExternally,
        }
    }
}
