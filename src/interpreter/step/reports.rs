//! The three callbacks: which work a report is about, and which rule it goes to.
//!
//! A report for work that was cancelled, or that has already reported, is absorbed. Token ids only rise, so that needs
//! no record of the work: any id up to the sequence that no longer waits is late.

use super::{At, Reporter, Step};
use crate::interpreter::state::{Next, Phase, Purpose, Role};
use crate::interpreter::{DiagnosticKind, Disposition, Report, Signal, TokenId, WorkFailure};
use crate::value::Object;
use crate::{Error, ErrorCode};

impl<'a> Step<'a> {
    pub(in crate::interpreter) fn on_completed(
        &mut self,
        report: &'a Report,
        outcomes: &[&str],
        locals: Option<Object>,
    ) -> Result<(), Error> {
        let Some(at) = self.admit(Reporter { report, has_ended: true })? else { return Ok(()) };
        let Some(token) = self.state.tokens.get(at.token) else { return Ok(()) };
        let (owner, locals) = (At { token: token.owner, node: at.node }, locals.unwrap_or_default());
        match &token.role {
            Role::Working => self.complete_activity(at, outcomes, &report.handle, &locals),
            &Role::Iteration(index) => self.complete_iteration(at, owner, index, outcomes, locals, &report.handle),
            &Role::Listener(trigger, firings) => self.hear(at, owner.token, trigger, firings, outcomes),
            Role::Errand(errand) => {
                let answered = match errand.purpose {
                    Purpose::Decision | Purpose::Offer => Some(self.read_answer(at.node, &errand.next, outcomes)?),
                    _ => None,
                };
                self.complete_errand(at, owner, answered, outcomes, locals);
            }
            _ => {
                self.close(at.token);
                self.compensate_next(owner.token);
            }
        }
        Ok(())
    }

    pub(in crate::interpreter) fn on_faulted(
        &mut self,
        report: &'a Report,
        failure: WorkFailure,
    ) -> Result<Disposition, Error> {
        let is_failing = matches!(self.state.phase, Phase::Failing(_));
        Ok(match self.admit(Reporter { report, has_ended: true })? {
            Some(at) => self.fail_work(at, failure),
            None if is_failing => Disposition::Propagated,
            None => Disposition::Absorbed,
        })
    }

    pub(in crate::interpreter) fn on_signalled(
        &mut self,
        report: &'a Report,
        signal: Option<&Signal>,
    ) -> Result<(), Error> {
        let Some(at) = self.admit(Reporter { report, has_ended: false })? else {
            return Ok(());
        };
        match signal {
            Some(Signal::Escalation { code, thrower }) => {
                self.escalate(at, code.clone(), thrower.clone());
            }
            Some(Signal::Compensate { activity, waiting }) => {
                self.compensate_for(at, activity.as_deref(), &report.handle, *waiting)?
            }
            None => self.note(DiagnosticKind::SignalIgnored, at),
        }
        Ok(())
    }

    fn complete_errand(&mut self, at: At, owner: At, answered: Option<Next>, outcomes: &[&str], locals: Object) {
        let Some(Role::Errand(errand)) = self.take(at.token).map(|token| token.role) else { return };
        if self.state.phase == Phase::Starting && errand.purpose == Purpose::Mapping {
            self.open_scope();
        }
        let mut next = answered.unwrap_or(errand.next);
        // No variable can mend what the failed step was reported with, so whoever resolves its incident may.
        match &mut next {
            Next::Leave(leaving) if errand.purpose == Purpose::Incident => {
                leaving.chosen = None;
                if !outcomes.is_empty() {
                    leaving.outcomes = outcomes.iter().map(|&outcome| outcome.to_owned()).collect();
                }
            }
            Next::EndIteration(_, held, _) | Next::Repeat(held, _) => held.extend(locals),
            _ => {}
        }
        match next {
            // The last work of a throw event chooses among its flows, as that of an activity does.
            Next::Throw(position) if position as usize == self.graph.node(owner.node).effects().len() => {
                self.depart(owner, outcomes)
            }
            _ => self.attempt(owner, next),
        }
    }

    /// The token that waits for the work, or `None` if the report needs no further answer.
    fn admit(&mut self, reporter: Reporter<'a>) -> Result<Option<At>, Error> {
        let report = reporter.report;
        let waiting =
            self.state.tokens.get(report.token).and_then(|token| Some((token.node, token.binding(self.graph)?)));
        let binding = self.graph.bindings().get(report.binding.index());
        let was_started = report.token != TokenId::SCOPE && report.token <= self.last_known;
        let Some(binding) = binding.filter(|_| was_started && waiting.is_none_or(|(_, it)| it == report.binding))
        else {
            let name = binding.map_or("", |binding| &binding.binding_ref);
            let message = format!("The work {name:?} was never started for token {} in this state.", report.token);
            let error = Error::new(ErrorCode::UnknownWork, message);
            return Err(match binding {
                Some(it) => error.at_element(&it.element_id, self.graph.line_of(it.node)),
                None => error,
            });
        };
        self.reporter = Some(reporter);
        if let Phase::Failing(fault) = &self.state.phase {
            self.fail(fault.clone());
            return Ok(None);
        }
        if waiting.is_none() {
            self.note(DiagnosticKind::ReportAbsorbed, At { token: report.token, node: binding.node });
        }
        Ok(waiting.map(|(node, _)| At { token: report.token, node }))
    }
}
