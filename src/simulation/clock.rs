//! The virtual clock. It stops at each due time on its way, and fires every occurrence of a cycle.

use super::Simulation;
use super::waits::WorkRef;
use crate::limits::TIMERS_IN_ONE_ADVANCE;
use crate::time::{Instant, Period};
use crate::value::Object;
use crate::{Error, ErrorCode};

enum Alarm {
    /// A start event's, by its listener. These were armed first, so they win a tie.
    Start(usize),
    Catch(WorkRef),
}

/// Where the clock is going.
#[derive(Debug)]
pub(super) struct Journey {
    target: Instant,
    /// The timers that have fired on the way.
    firings: u32,
}

impl Journey {
    pub fn to(target: Instant) -> Self {
        Self { target, firings: 0 }
    }
}

impl Simulation {
    /// The time on the clock.
    pub fn now(&self) -> Instant {
        self.runtime.now
    }

    /// When the next timer is due.
    pub fn next_due(&self) -> Option<Instant> {
        self.next_timer().map(|(due, _)| due)
    }

    /// Moves the clock on by `period`, firing each timer on the way.
    pub fn advance(&mut self, period: Period) -> Result<(), Error> {
        self.aim_at(time_after(self.now(), period)?)?;
        while self.advance_once()? {}
        Ok(())
    }

    /// Says where the clock is to go, which must not be a time that has passed.
    pub(crate) fn aim_at(&mut self, target: Instant) -> Result<(), Error> {
        if target < self.now() {
            let message = format!("The clock shows {}, and cannot go back to {target}.", self.now());
            return Err(Error::new(ErrorCode::InvalidArgument, message));
        }
        self.journey = Journey::to(target);
        Ok(())
    }

    /// Fires the next timer on the way to the clock's target, and says so. With none, it moves the clock there.
    ///
    /// A caller with handlers runs its jobs between these calls. Past a limit, the clock stays where it has come to.
    pub(crate) fn advance_once(&mut self) -> Result<bool, Error> {
        let Journey { target, firings } = self.journey;
        let next = self.next_timer().filter(|(due, _)| *due <= target);
        if next.is_some() {
            self.options.check_memory()?;
            if firings >= TIMERS_IN_ONE_ADVANCE {
                let message = format!(
                    "The clock has stopped at {}, past the limit of {TIMERS_IN_ONE_ADVANCE} timers in one advance.",
                    self.now()
                );
                return Err(Error::new(ErrorCode::LimitExceeded, message));
            }
            self.journey.firings += 1;
        }
        self.runtime.now = self.now().max(next.as_ref().map_or(target, |(due, _)| *due));
        self.mailbox.expire(self.runtime.now, &|conversation| self.conversations.goes_on(&self.runs, conversation));
        let Some((_, timer)) = next else { return Ok(false) };
        self.runtime.renew();
        match timer {
            Alarm::Start(listener) => {
                self.start_by(listener, Object::new(), None)?;
            }
            Alarm::Catch(catch) => self.tell(catch.run, |activation| activation.wake([catch.work], &Object::new())),
        }
        self.settle();
        Ok(true)
    }

    fn next_timer(&self) -> Option<(Instant, Alarm)> {
        let start = self.starts.next_timer().map(|(due, listener)| (due, Alarm::Start(listener)));
        let catch = self.waits.next_timer().map(|(due, catch)| (due, Alarm::Catch(catch)));
        start.into_iter().chain(catch).min_by_key(|(due, _)| *due)
    }
}

/// The time that is `period` after `from`.
pub(crate) fn time_after(from: Instant, period: Period) -> Result<Instant, Error> {
    from.plus(period).ok_or_else(|| Error::new(ErrorCode::LimitExceeded, "That is beyond the end of the calendar."))
}
