//! The wasm's side of `js/port/call.ts`, which has checked every field, and throws from none of these methods.

use js_sys::{Array, JsString};
use wasm_bindgen::prelude::*;

use super::reader::Host;
use super::time::time;
use crate::Error;
use crate::expr::Budget;
use crate::graph::{Capabilities, Graph};
use crate::interpreter::{
    Command, Continuation, Handle, LiveWork, Prune, SchedulingCause, Snapshot, StartWork, TokenId,
};
use crate::port::{self, Answer, Event, Reader, Work};

#[wasm_bindgen]
extern "C" {
    /// One call of an entry point.
    #[wasm_bindgen(extends = Host, typescript_type = "object")]
    pub type Call;

    #[wasm_bindgen(method, getter)]
    fn prune(this: &Call) -> bool;
    #[wasm_bindgen(method, getter)]
    pub(super) fn compensate(this: &Call) -> bool;
    #[wasm_bindgen(method, getter)]
    pub(super) fn cancel(this: &Call) -> bool;
    #[wasm_bindgen(method, getter)]
    pub(super) fn halt(this: &Call) -> bool;
    /// As JSON.
    #[wasm_bindgen(method, getter = errorVariables)]
    pub(super) fn error_variables(this: &Call) -> Option<String>;
    #[wasm_bindgen(method, getter = hasEnclosingScope)]
    fn has_enclosing_scope(this: &Call) -> bool;
    /// Absent if they are the graph's own list.
    #[wasm_bindgen(method, getter)]
    fn capabilities(this: &Call) -> Option<Array>;
    /// As JSON.
    #[wasm_bindgen(method, getter)]
    fn now(this: &Call) -> Option<JsString>;
    /// That of the work which is reported.
    #[wasm_bindgen(method, getter)]
    fn handle(this: &Call) -> JsValue;
    #[wasm_bindgen(method, js_name = handleOf)]
    fn live_handle(this: &Call, token: f64) -> JsValue;

    #[wasm_bindgen(method, js_name = answerWithJson)]
    fn answer_with_json(this: &Call, json: &str);
    #[wasm_bindgen(method, js_name = answerWithPlainWork)]
    fn answer_with_plain_work(this: &Call, element_id: &str, token: f64);
}

impl Call {
    pub(super) fn work<'a>(&self, binding_ref: &'a str, token: f64) -> Work<'a> {
        let handle = handle_from(&self.handle()).unwrap_or(Handle::Number(0));
        Work { binding_ref, token: (token as u64).into(), handle }
    }

    /// Takes `event`, and returns the next state. Only a start records the `scope_instance_id`.
    pub(super) fn step(
        &self,
        graph: &Graph,
        scope_instance_id: &str,
        state: Option<&str>,
        event: Event,
    ) -> Result<String, Error> {
        let answer = Reader::serve(&|name| self.reply(name), |variables| {
            let host = Snapshot {
                scope_instance_id,
                has_enclosing_scope: self.has_enclosing_scope(),
                live_work: self,
                variables,
                capabilities: self
                    .capabilities()
                    .map_or(Ok(graph.capabilities()), |names| capabilities_from(&names))?,
                now: self.now().map_or(Ok(None), |json| time(&String::from(json)))?,
                budget: &Budget::default(),
            };
            port::step(graph, state, &host, event, self.prune().then_some(Prune::KeepCancelled))
        })?;
        self.deliver(graph, &answer);
        Ok(answer.state)
    }

    /// Most steps only start the next tasks. Writing and parsing that as JSON would be a third of such a step.
    fn deliver(&self, graph: &Graph, answer: &Answer) {
        let starts = answer.commands.iter().map(|command| plain_work(graph, command));
        let is_plain = matches!(answer.continuation, Continuation::Defer) && answer.disposition.is_none();
        if is_plain && starts.clone().all(|start| start.is_some()) {
            for (element_id, token) in starts.flatten() {
                self.answer_with_plain_work(element_id, u64::from(token) as f64);
            }
        } else {
            self.answer_with_json(&answer.to_json());
        }
    }
}

impl LiveWork for Call {
    fn handle_of(&self, token: TokenId) -> Option<Handle> {
        handle_from(&self.live_handle(u64::from(token) as f64))
    }
}

/// The element and the token of a command that starts an element's main work, and says nothing more.
fn plain_work<'a>(graph: &'a Graph, command: &Command) -> Option<(&'a str, TokenId)> {
    let &Command::StartWork(StartWork {
        binding,
        node,
        token,
        cause: SchedulingCause::Token,
        iteration: None,
        input: None,
    }) = command
    else {
        return None;
    };
    let element_id = graph.element_id_of_work(binding, node);
    (*graph.binding(binding).binding_ref == *element_id).then_some((element_id, token))
}

fn handle_from(value: &JsValue) -> Option<Handle> {
    match value.as_string() {
        Some(text) => Some(Handle::Text(text.into())),
        None => value.as_f64().map(|number| Handle::Number(number as u64)),
    }
}

fn capabilities_from(names: &Array) -> Result<Capabilities, Error> {
    let names: Vec<_> = names.iter().filter_map(|name| name.as_string()).collect();
    Capabilities::from_names(names.iter().map(String::as_str))
}
