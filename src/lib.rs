//! Tokenway is a BPMN 2.0 process interpreter.
//!
//! ```
//! use tokenway::Model;
//! use tokenway::expr::Budget;
//! use tokenway::graph::{Capabilities, Graph};
//! use tokenway::interpreter::{Command, Continuation, Entry, Handle, Interpreter, Report, Snapshot, State};
//!
//! let model = Model::from_xml(
//!     r#"<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL">
//!          <process id="hello"><userTask id="greet"/></process>
//!        </definitions>"#,
//! )?;
//! let graph = Graph::build(model.definition("hello")?.clone(), Capabilities::FULL)?;
//! let budget = Budget::default();
//! let host = Snapshot::root("scope-1", Capabilities::FULL, &budget);
//! let (mut interpreter, mut state) = (Interpreter::default(), State::new(&graph));
//!
//! let started = interpreter.start(&graph, &mut state, &host, Entry::Default)?;
//! let [Command::StartWork(work)] = started.commands else { panic!("one task starts") };
//! let report = Report { binding: work.binding, token: work.token, handle: Handle::Number(1) };
//!
//! let finished = interpreter.on_work_completed(&graph, &mut state, &host, &report, &[], None)?;
//! assert!(matches!(finished.continuation, Continuation::Complete { outcome: "Done", .. }));
//! # Ok::<(), tokenway::Error>(())
//! ```
//!
//! To run instances in memory, begin at [`simulation`]. For a host of your own, begin at [`port`] or [`interpreter`].
//! The durable engine is offered only in the npm package.
//!
//! The modules are layers, and each uses only those declared before it. `docs/architecture.md` says what each must
//! not know.

#![cfg_attr(
    not(target_arch = "wasm32"),
    allow(dead_code, unused_imports, reason = "some code serves only the bindings, and is linted with them")
)]

mod collections;
mod error;
mod headroom;
pub mod limits;

pub mod value;

pub mod time;

pub mod expr;
mod json;

pub mod model;
pub mod xml;

pub mod graph;
mod load;

pub mod interpreter;
pub mod port;

pub mod instance;
mod routing;
pub mod simulation;

pub mod analysis;
mod engine;

#[cfg(target_arch = "wasm32")]
#[allow(unnameable_types, reason = "only JavaScript names them")]
mod wasm;

pub use error::{Error, ErrorCode, Finding, Severity};
pub use load::{Model, Process};
