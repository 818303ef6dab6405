//! Trying every way through a model.
//!
//! A state is a moment at which everything waits, and a move is one reply to one piece of work.
//!
//! | File | Its job |
//! |---|---|
//! | `search` | Visits the states, breadth first |
//! | `moves`, `bounds` | Which moves there are, and which are left out to keep the states finite |
//! | `long_cycles` | Whether the firings that were left out could have freed a run |
//! | `reduction`, `loudness` | Which moves may wait, because their order changes nothing |
//! | `meetings`, `pile_ups`, `dead_ends`, `dead_elements` | One kind of problem each |
//! | `space`, `witness` | The states that were seen, and the scenario that leads to one |

mod bounds;
mod dead_elements;
mod dead_ends;
mod long_cycles;
mod loudness;
mod meetings;
mod moves;
mod pile_ups;
mod problem;
mod reduction;
mod search;
mod space;
mod terrain;
mod witness;

use serde::Serialize;
use tsify::Tsify;

pub use self::problem::{Problem, ProblemKind};
use self::search::{Limits, Search};
use self::terrain::Terrain;
use super::world::World;
use crate::collections::sort_by_number;
use crate::limits::CHECKED_STATES;
use crate::{Error, ErrorCode, Model, Severity};

/// How to check.
#[derive(Clone, Copy, Debug)]
pub struct CheckOptions<'a> {
    /// The id of one process to check, with those that run together with it.
    pub process: Option<&'a str>,
    /// The states after which it gives up.
    pub max_states: u32,
    /// Whether to try only one order of moves whose order changes nothing.
    pub reduce: bool,
}

impl Default for CheckOptions<'_> {
    fn default() -> Self {
        Self { process: None, max_states: 100_000, reduce: true }
    }
}

/// What a check has found.
#[derive(Debug, Serialize, Tsify)]
pub struct CheckResult {
    /// The answer in one word.
    pub verdict: Verdict,
    /// The number of states visited.
    pub states: u32,
    /// Errors first.
    #[tsify(type = "ProblemData[]")]
    pub problems: Vec<Problem>,
    /// What the check could not settle, if anything. An unsound model may then have further problems.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

/// Whether a model is sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Verdict {
    /// Every run can finish, no tokens pile up, and every element can run.
    Sound,
    /// It has a problem that is an error.
    Unsound,
    /// No error was found, but not every run was seen, or some element may or may not run.
    Undecided,
}

/// Explores every run of `model`. It refuses a model that not even a sketch can run.
pub fn check(model: &Model, options: CheckOptions) -> Result<CheckResult, Error> {
    if !(1..=CHECKED_STATES).contains(&options.max_states) {
        let message = format!("The maxStates must be from 1 to {CHECKED_STATES}, but is {}.", options.max_states);
        let code = if options.max_states == 0 { ErrorCode::InvalidArgument } else { ErrorCode::LimitExceeded };
        return Err(Error::new(code, message));
    }
    let mut world = World::new(model)?;
    let casts = world.casts(options.process)?;
    if casts.is_empty() {
        model.process(None)?;
    }
    let mut terrain = Terrain::new(&world.atlas);
    let mut limits = Limits::new(options.max_states, options.reduce);
    let (mut problems, mut reason) = (Vec::new(), None);
    for cast in &casts {
        let findings = Search::run(&mut world, &mut terrain, cast, &mut limits)?;
        problems.extend(findings.problems);
        reason = reason.or(findings.reason);
    }
    if reason.is_none() {
        reason = dead_elements::report(&world, &terrain, &casts, &mut problems);
    }
    let problems = finish(model, problems);
    let verdict = match (problems.first().map(|problem| problem.severity), &reason) {
        (Some(Severity::Error), _) => Verdict::Unsound,
        (_, Some(_)) => Verdict::Undecided,
        (_, None) => Verdict::Sound,
    };
    Ok(CheckResult { verdict, states: limits.states_seen, problems, reason })
}

/// A called process is explored for each of its callers, and its problems are told once.
fn finish(model: &Model, found: Vec<Problem>) -> Vec<Problem> {
    let mut problems: Vec<Problem> = Vec::new();
    let has_several_files = model.processes().iter().any(|process| process.source > 0);
    for mut problem in found {
        if !problems.iter().any(|known| known.is_same_as(&problem)) {
            problem.source =
                model.process(Some(&problem.process_id)).ok().map(|it| it.source).filter(|_| has_several_files);
            problems.push(problem);
        }
    }
    sort_by_number(&mut problems, |problem| problem.kind as u64);
    problems
}
