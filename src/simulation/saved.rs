//! The stored form of a whole simulation: its clock, instances, waiting messages and conversations, but no traces.

use std::borrow::Cow;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::forgetting::Ended;
use super::mailbox::Letter;
use super::starts::identity;
use super::{Options, RunId, Simulation};
use crate::graph::Mode;
use crate::instance::{Pool, SavedInstance, Surroundings};
use crate::json::Sealed;
use crate::limits::SAVED_BYTES;
use crate::model::is_default;
use crate::routing::Progress;
use crate::time::Instant;
use crate::value::Value;
use crate::{Error, ErrorCode, Model, Process};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Saved<'a> {
    format: u32,
    /// The id and fingerprint of each process, in the order loaded.
    processes: Vec<(String, String)>,
    sketch: bool,
    #[serde(default, skip_serializing_if = "crate::model::is_default")]
    sketch_all: bool,
    since: Instant,
    now: Instant,
    sequence: u64,
    starts: Vec<Progress>,
    mailbox: Vec<Cow<'a, Letter>>,
    runs: Vec<SavedRun<'a>>,
    /// How many instances have started, if the last of them is forgotten.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    count: Option<u32>,
    /// Absent if they ended in the order in which they started.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    ended: Option<Ended>,
    /// The large values of variables, each once.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pool: Vec<Value>,
    #[serde(skip_serializing)]
    check: u32,
}

#[derive(Serialize, Deserialize)]
struct SavedRun<'a> {
    /// How many instances just before it are forgotten.
    #[serde(default, skip_serializing_if = "is_default")]
    gap: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    id: Option<Arc<str>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    conversation: Option<RunId>,
    instance: SavedInstance<'a>,
}

impl Sealed for Saved<'_> {
    const NOUN: &'static str = "saved simulation";
    const FORMAT: u32 = 1;

    fn seal(&self) -> (u32, u32) {
        (self.format, self.check)
    }
}

impl Simulation {
    /// Writes all that decides the future as JSON. Its size follows the work that is live.
    pub fn save(&self) -> Result<String, Error> {
        self.write().ok_or_else(|| {
            let message = format!("The {} is past the limit of {} MiB.", Saved::NOUN, SAVED_BYTES >> 20);
            Error::new(ErrorCode::LimitExceeded, message)
        })
    }

    fn write(&self) -> Option<String> {
        let (mut pool, mut room) = (Pool::default(), Some(SAVED_BYTES));
        let mut next = 0;
        let save_run = |run: RunId| {
            let instance = self.runs.get(run).ok()?.save(&self.library, &mut pool, &mut room)?;
            Some(SavedRun {
                gap: run.0 - std::mem::replace(&mut next, run.0 + 1),
                id: self.runs.given_id(run).cloned(),
                conversation: self.conversations.of(run),
                instance,
            })
        };
        let saved = Saved {
            format: Saved::FORMAT,
            processes: self.fingerprints(),
            sketch: self.library.is_sketch(),
            sketch_all: self.library.mode() == Mode::SketchAll,
            since: self.starts.since,
            now: self.now(),
            sequence: self.runtime.sequence,
            starts: self.starts.progress.clone(),
            mailbox: self.mailbox.letters().map(Cow::Borrowed).collect(),
            runs: self.runs().map(save_run).collect::<Option<_>>()?,
            count: Some(self.runs.count).filter(|&count| count != next),
            ended: (self.runs.ended != self.ended_as_started()).then(|| self.runs.ended.clone()),
            pool: pool.into_values(),
            check: 0,
        };
        saved.write_within(SAVED_BYTES)
    }

    /// Reads what [`save`](Self::save) wrote for `model`. The clock and the mode are those that were saved.
    pub fn restore(model: &Model, json: &str, options: Options) -> Result<Self, Error> {
        let saved = Saved::read(json)?;
        let mode = match (saved.sketch, saved.sketch_all) {
            (_, true) => Mode::SketchAll,
            (true, _) => Mode::Sketch,
            _ => Mode::Strict,
        };
        let mut simulation =
            Self::empty(model, &arrange(model, &saved.processes)?, Options { now: saved.since, mode, ..options })?;

        if saved.sequence > crate::json::MAX_ID {
            return Err(Saved::damaged("its sequence is out of range"));
        }
        (simulation.runtime.now, simulation.runtime.sequence) = (saved.now, saved.sequence);
        simulation.starts.progress.iter_mut().zip(saved.starts).for_each(|(slot, progress)| *slot = progress);
        simulation.starts.arm_timers(&simulation.library);
        simulation.runtime.admit_audience(saved.runs.len());
        let pool = Pool::from(saved.pool);
        for SavedRun { gap, id, conversation, instance } in saved.runs {
            simulation.runs.count = simulation.runs.count.saturating_add(gap);
            simulation.runs.check_room()?;
            let (library, tracing) = (&simulation.library, options.trace);
            let mut instance =
                instance.restore(&Surroundings { library, pool: &pool, sequence: saved.sequence, tracing })?;
            instance.introduce(library, || identity(id.clone().unwrap_or_else(|| simulation.runs.next_id().into())));
            simulation.runtime.effects.extend(instance.standing_effects(&simulation.library));
            let run = simulation.runs.push(instance, id);
            if let Some(conversation) = conversation {
                simulation.conversations.add(run, conversation);
            }
            simulation.take_effects(run);
        }
        simulation.runs.count = simulation.runs.count.max(saved.count.unwrap_or_default());
        simulation.runs.ended = saved.ended.unwrap_or_else(|| simulation.ended_as_started());
        for letter in saved.mailbox {
            simulation.mailbox.keep(letter.into_owned());
        }
        Ok(simulation)
    }

    fn ended_as_started(&self) -> Ended {
        Ended { latest: self.runs().filter(|&run| !self.runs.is_running(run)).collect(), ..Ended::default() }
    }

    fn fingerprints(&self) -> Vec<(String, String)> {
        let roots = self.library.processes().map(|process| self.library.root(process));
        roots.map(|graph| (graph.id().to_string(), graph.fingerprint().to_owned())).collect()
    }
}

/// The processes of `model` in the order in which they were saved, whatever order their files were loaded in.
fn arrange<'a>(model: &'a Model, saved: &[(String, String)]) -> Result<Vec<&'a Process>, Error> {
    let refusal = |reason| {
        Error::new(ErrorCode::DefinitionMismatch, format!("The simulation was saved with another model: {reason}."))
    };
    let id_of = |process: &'a Process| process.draft.definition().id.as_str();
    let mut loaded: Vec<_> = model.processes().iter().collect();
    let mut arranged = Vec::new();
    for (id, fingerprint) in saved {
        let position = loaded.iter().position(|process| id_of(process) == id);
        let process = loaded.remove(position.ok_or_else(|| refusal(format!("this one has no process {id:?}")))?);
        if process.draft.fingerprint() != fingerprint {
            return Err(refusal(format!("the process {id:?} has changed")));
        }
        arranged.push(process);
    }
    loaded.first().map_or(Ok(arranged), |extra| Err(refusal(format!("it had no process {:?}", id_of(extra)))))
}
