//! The crate as a native library: a process run through the port, with its state as JSON between the calls.

#[path = "port/native.rs"]
mod native;

#[test]
fn a_process_runs_to_its_end_with_the_stored_bytes() {
    native::run_to_the_end();
}

#[test]
fn an_error_is_caught_and_its_listener_is_torn_down() {
    native::catch_an_error();
}

#[test]
fn a_reader_has_three_answers_and_checks_its_hint() {
    native::read_variables();
}

#[test]
fn bad_input_is_refused() {
    native::refuse_bad_input();
}
