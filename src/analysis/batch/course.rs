//! Where one run stands, and what each move from there does.
//!
//! With data left open, runs pass through the same few states again and again. So the interpreter is asked about each
//! move once, and what it said is remembered. A run that gets beyond what fits goes on in the interpreter itself, with
//! the very same result.

use std::collections::HashMap;

use super::habits::Habits;
use super::odds::{Draw, Odds};
use super::random::Random;
use super::tally::{EndingStatus, Footprint, Tally};
use crate::Error;
use crate::analysis::cast::Entrance;
use crate::analysis::world::{Wait, World};
use crate::collections::Digest;
use crate::instance::WorkId;
use crate::interpreter::Grain;
use crate::simulation::Moment;

/// The waits of a state that is remembered, and the tokens and moves of all of them: some tens of megabytes.
const WIDEST: usize = 32;
pub(super) const ROOM: usize = 200_000;
const UNKNOWN: u32 = u32::MAX;

/// The number of a wait in its run, from 0.
pub(super) type Serial = u32;

pub(super) struct Course {
    pub world: World,
    states: Vec<Known>,
    states_by_key: HashMap<Digest, u32>,
    moves: Vec<Passage>,
    /// The moves that open a run, each after its opening.
    openings: Vec<(Vec<Entrance>, u32)>,
    room: usize,
    /// The state that the run is in, unless it has gone on in the interpreter.
    state: Option<u32>,
    /// Those of the waits of that state.
    serials: Vec<Serial>,
    /// In the interpreter, every wait of the run that is not known to have gone.
    live: Vec<Option<Wait>>,
    /// The number of the work of every wait so far, by its serial.
    pub works: Vec<u32>,
    ends: Vec<u32>,
}

struct Known {
    moment: Moment,
    waits: Vec<KnownWait>,
    /// The move of stopping here, once a run has.
    stop: Option<(EndingStatus, u32)>,
}

struct KnownWait {
    wait: Wait,
    odds: Option<Odds>,
    /// The move of each numbered reply.
    moves: Vec<u32>,
}

struct Passage {
    to: u32,
    /// A bit for each wait that is still there afterwards.
    kept: u32,
    footprint: Footprint,
    count: u64,
    millis: i128,
}

impl Course {
    pub fn new(world: World, room: usize) -> Self {
        let (states, states_by_key, moves, openings, serials, live, works, ends) = Default::default();
        Self { world, states, states_by_key, moves, openings, room, state: None, serials, live, works, ends }
    }

    pub fn open(&mut self, opening: &[Entrance], habits: &Habits, tally: &mut Tally) -> Result<(), Error> {
        [&mut self.serials, &mut self.works, &mut self.ends].into_iter().for_each(Vec::clear);
        let mut known = self.openings.iter().find(|(other, _)| other == opening).map(|&(_, passage)| passage);
        if known.is_none() {
            self.world.open(opening.iter().copied())?;
            known = self.remember(0, habits)?;
            self.openings.extend(known.map(|passage| (opening.to_vec(), passage)));
        }
        match known {
            Some(passage) => self.follow(passage, 0),
            None => {
                (self.state, self.live) = (None, Vec::new());
                self.take_up(WorkId::ROOT, 0, tally);
            }
        }
        Ok(())
    }

    /// Those of a run that has gone on in the interpreter. A state that is remembered has few.
    pub fn instance_count(&self) -> usize {
        if self.state.is_some() { 0 } else { self.world.instance_count() }
    }

    pub fn waits(&self, serial: Serial) -> bool {
        match self.state {
            Some(_) => self.serials.contains(&serial),
            None => self.live[serial as usize].is_some_and(|wait| self.world.still_waits(&wait)),
        }
    }

    /// Draws a reply to a wait that is still there, makes it at the time `now`, and says whether there was one.
    #[inline]
    pub fn reply(
        &mut self,
        serial: Serial,
        now: i64,
        chance: (&Habits, &mut Random),
        tally: &mut Tally,
    ) -> Result<bool, Error> {
        let Some(state) = self.state else { return self.reply_live(serial, now, chance, tally) };
        let Some(position) = self.serials.iter().position(|&other| other == serial) else { return Ok(false) };
        let KnownWait { odds: Some(odds), moves, .. } = &self.states[state as usize].waits[position] else {
            return Ok(false);
        };
        let draw = odds.draw(chance.1);
        match draw {
            Draw::Numbered(number) if moves[number] != UNKNOWN => self.follow(moves[number], now),
            _ => self.explore((state, position), &draw, now, chance.0, tally)?,
        }
        Ok(true)
    }

    pub fn stop(&mut self, now: i64, tally: &mut Tally) {
        let status = match self.state {
            Some(state) => {
                let (status, passage) = self.states[state as usize].stop.unwrap_or_else(|| self.remember_stop(state));
                self.follow(passage, now);
                status
            }
            None => {
                let (status, footprint) = Footprint::of_stop(&self.world);
                self.leave_mark(&footprint, now, tally);
                status
            }
        };
        tally.end(status, &mut self.ends, now);
    }

    /// Adds the remembered moves to the tally.
    pub fn settle(&mut self, tally: &mut Tally) {
        for passage in &mut self.moves {
            tally.add(&passage.footprint, std::mem::take(&mut passage.count), std::mem::take(&mut passage.millis));
        }
    }

    #[inline]
    fn follow(&mut self, passage: u32, now: i64) {
        let passage = &mut self.moves[passage as usize];
        (passage.count, passage.millis) = (passage.count + 1, passage.millis + i128::from(now));
        passage.footprint.ends.iter().for_each(|&end| self.ends.push(end));
        let mut kept = passage.kept;
        self.serials.retain(|_| {
            let is_kept = kept & 1 == 1;
            kept >>= 1;
            is_kept
        });
        for new in &self.states[passage.to as usize].waits[self.serials.len()..] {
            self.serials.push(self.works.len() as Serial);
            self.works.push(new.wait.number);
        }
        self.state = Some(passage.to);
    }

    #[cold]
    fn explore(
        &mut self,
        (state, position): (u32, usize),
        draw: &Draw,
        now: i64,
        habits: &Habits,
        tally: &mut Tally,
    ) -> Result<(), Error> {
        let known = &self.states[state as usize];
        let KnownWait { wait, odds: Some(odds), .. } = &known.waits[position] else { return Ok(()) };
        let last_work = self.world.last_work();
        self.world.resume(known.moment.clone());
        self.world.reply(wait, &odds.reply(self.world.atlas.graph(wait.work.graph), draw))?;
        let kept = known.waits.iter().rev().fold(0, |kept, it| kept << 1 | u32::from(self.world.still_waits(&it.wait)));
        if let Draw::Numbered(number) = draw
            && let Some(passage) = self.remember(kept, habits)?
        {
            self.states[state as usize].waits[position].moves[*number] = passage;
            self.follow(passage, now);
            return Ok(());
        }
        (self.state, self.live) = (None, vec![None; self.works.len()]);
        for (&serial, known) in self.serials.iter().zip(&self.states[state as usize].waits) {
            self.live[serial as usize] = Some(known.wait);
        }
        self.take_up(last_work, now, tally);
        Ok(())
    }

    /// Remembers the last move and where it has led, unless there is no room.
    fn remember(&mut self, kept: u32, habits: &Habits) -> Result<Option<u32>, Error> {
        let size = self.world.size();
        let waits = if size < self.room { self.world.waits() } else { return Ok(None) };
        if waits.len() > WIDEST {
            return Ok(None);
        }
        let key = self.world.key(Grain::Exact, &waits);
        if !self.states_by_key.contains_key(&key) {
            let know = |wait: Wait| {
                let odds = Odds::of(&self.world, habits, &wait)?;
                Ok(KnownWait { wait, moves: vec![UNKNOWN; odds.as_ref().map_or(0, Odds::count)], odds })
            };
            let waits = waits.into_iter().map(know).collect::<Result<_, Error>>()?;
            self.states_by_key.insert(key, self.states.len() as u32);
            self.states.push(Known { moment: self.world.copy(), waits, stop: None });
            self.room = self.room.saturating_sub(size + 8);
        }
        self.room = self.room.saturating_sub(1 + self.world.happenings.len() / 16);
        Ok(Some(self.add_move(self.states_by_key[&key], kept, Footprint::of(&self.world))))
    }

    #[cold]
    fn remember_stop(&mut self, state: u32) -> (EndingStatus, u32) {
        self.world.resume(self.states[state as usize].moment.clone());
        let (status, footprint) = Footprint::of_stop(&self.world);
        let stop = (status, self.add_move(state, u32::MAX, footprint));
        self.states[state as usize].stop = Some(stop);
        stop
    }

    fn add_move(&mut self, to: u32, kept: u32, footprint: Footprint) -> u32 {
        self.moves.push(Passage { to, kept, footprint, count: 0, millis: 0 });
        self.moves.len() as u32 - 1
    }

    fn reply_live(
        &mut self,
        serial: Serial,
        now: i64,
        (habits, random): (&Habits, &mut Random),
        tally: &mut Tally,
    ) -> Result<bool, Error> {
        let Some(wait) = self.live[serial as usize].filter(|wait| self.world.still_waits(wait)) else {
            return Ok(false);
        };
        let Some(odds) = Odds::of(&self.world, habits, &wait)? else { return Ok(false) };
        let last_work = self.world.last_work();
        self.world.reply(&wait, &odds.reply(self.world.atlas.graph(wait.work.graph), &odds.draw(random)))?;
        self.take_up(last_work, now, tally);
        Ok(true)
    }

    /// Takes account of a move that the interpreter has just made.
    fn take_up(&mut self, last_work: WorkId, now: i64, tally: &mut Tally) {
        self.leave_mark(&Footprint::of(&self.world), now, tally);
        for wait in self.world.waits_after(last_work) {
            self.works.push(wait.number);
            self.live.push(Some(wait));
        }
    }

    fn leave_mark(&mut self, footprint: &Footprint, now: i64, tally: &mut Tally) {
        tally.add(footprint, 1, now.into());
        self.ends.extend(&footprint.ends);
    }
}
