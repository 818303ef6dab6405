//! The cases of `tests/port.rs`, compiled to wasm and run in a browser.

#![cfg(target_arch = "wasm32")]

#[path = "port/native.rs"]
mod native;

use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

wasm_bindgen_test_configure!(run_in_browser);

#[wasm_bindgen_test]
fn a_process_runs_to_its_end_with_the_stored_bytes() {
    native::run_to_the_end();
}

#[wasm_bindgen_test]
fn an_error_is_caught_and_its_listener_is_torn_down() {
    native::catch_an_error();
}

#[wasm_bindgen_test]
fn a_reader_has_three_answers_and_checks_its_hint() {
    native::read_variables();
}

#[wasm_bindgen_test]
fn bad_input_is_refused() {
    native::refuse_bad_input();
}
