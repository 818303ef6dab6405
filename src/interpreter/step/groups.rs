//! Forks and partitions: members that run side by side within limits, until enough of them have succeeded.
//!
//! Members start in order, while there is room under the parallelism and in the next one's domain. After a set number
//! of starts comes a cut, so that no one activation grows with the group.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::loops::Items;
use super::{At, Attempt, Overlay, Step};
use crate::collections::sort_by_number;
use crate::graph::{Graph, Group, NodeId, Template};
use crate::interpreter::state::{Leaving, Loop, Next, Purpose, Role, Standing};
use crate::interpreter::{DiagnosticKind, Fault, FaultCode, Iteration, Reason, State, TokenId};
use crate::model::{GroupFailure, GroupKind, GroupOrder, GroupRest};
use crate::value::Value;

/// The error of a group that has too few members left to succeed.
const UNREACHABLE: &str = "THRESHOLD_UNREACHABLE";

/// The group that would take an error of the member `token` as that member's failure, and not throw it on.
pub(in crate::interpreter) fn absorbing_group(graph: &Graph, state: &State, token: TokenId) -> Option<NodeId> {
    let member = state.tokens.get(token).filter(|token| matches!(token.role, Role::Iteration(_)))?;
    let policy = &graph.node(member.node).group()?.policy;
    let Role::Loop(progress) = &state.tokens.get(member.owner)?.role else { return None };
    (policy.failure != GroupFailure::FailFast || progress.standing.as_ref()?.is_resolved).then_some(member.node)
}

impl Step<'_> {
    pub(super) fn open_group(&mut self, visit: At, group: &Group, total: u32, items: Option<Items>) -> Attempt {
        if total > group.policy.max_items {
            let predicate = format!("has {total} items, which is past its limit of {}.", group.policy.max_items);
            return Err(Fault::at(self.graph, visit.node, FaultCode::LimitExceeded, &predicate));
        }
        let mut keys = BTreeSet::new();
        for index in (0..total).take_while(|_| group.key.is_some() || group.domain.is_some()) {
            let member =
                Iteration::new(visit.node, index, None, items.as_ref().and_then(|it| it.get(index as usize)).cloned());
            self.name_of(&member, "the domain of a member", group.domain.as_ref())?;
            if let Some(key) =
                self.name_of(&member, "the key of an item", group.key.as_ref())?.filter(|it| !keys.insert(it.clone()))
            {
                let predicate = format!("has two items with the key {key:?}.");
                return Err(Fault::at(self.graph, visit.node, FaultCode::ExpressionFailed, &predicate));
            }
        }
        let outputs = vec![Value::Null; if group.result.is_some() { total as usize } else { 0 }].into();
        let progress = Loop { total, items, outputs, standing: Some(Box::default()), ..Loop::default() };
        let at = self.open(visit.node, visit.token, Role::Loop(Box::new(progress)));
        self.weigh(at, group);
        Ok(())
    }

    pub(super) fn fail_member(&mut self, at: At, fault: Fault) {
        let (Some(looping), Some(group)) = (self.owner_of(at.token), self.graph.node(at.node).group()) else { return };
        let Some(&Role::Iteration(index)) = self.state.tokens.get(at.token).map(|token| &token.role) else { return };
        self.note(DiagnosticKind::ErrorCaught, at);
        self.cancel(at.token, Reason::ScopeFaulted);
        self.end_member(looping, group, index, Err(fault));
    }

    pub(super) fn end_member(&mut self, at: At, group: &Group, index: u32, ending: Result<Option<Value>, Fault>) {
        let Some(Loop { completed, outputs, standing: Some(standing), .. }) = self.progress(at) else { return };
        *completed = completed.saturating_add(1);
        standing.domains.retain(|(member, _)| *member != index);
        match (ending, group.policy.kind) {
            (Err(fault), _) => {
                standing.failures = standing.failures.saturating_add(1);
                standing.failure.get_or_insert(fault);
            }
            (Ok(value), GroupKind::All | GroupKind::Partition) => {
                outputs.set(index as usize, value.unwrap_or_default())
            }
            // In a list of its own, since the one value of `any` may be none at all.
            (Ok(value), _) => {
                outputs.set(index as usize, Vec::from_iter(value).into());
                standing.winners.push(index);
            }
        }
        self.weigh(at, group);
    }

    pub(super) fn admit_after_cut(&mut self, at: At) {
        if let Some(standing) = self.standing(at) {
            (standing.starts, standing.is_cutting) = (0, false);
        }
        let node = self.graph.node(at.node);
        node.group().into_iter().for_each(|group| self.start_members(at, group));
        node.recurrence().into_iter().for_each(|recurrence| self.start_pass(at, recurrence));
    }

    pub(super) fn standing(&mut self, looping: At) -> Option<&mut Standing> {
        Some(self.progress(looping)?.standing.get_or_insert_default())
    }

    /// Decides what the group does next.
    fn weigh(&mut self, at: At, group: &Group) {
        let Some(progress) = self.progress(at) else { return };
        let (total, is_over) = (progress.total, progress.completed >= progress.total);
        let Some(standing) = progress.standing.as_deref() else { return };
        let required = if group.policy.kind == GroupKind::Any { 1 } else { group.policy.required.unwrap_or(total) };
        let has_enough = progress.completed.saturating_sub(standing.failures) >= required;
        let is_hopeless = total.saturating_sub(standing.failures) < required;
        match (group.policy.failure, group.policy.rest) {
            _ if standing.is_resolved && is_over => {
                self.dissolve(at).into_iter().for_each(|(it, _)| self.close(it.token))
            }
            _ if standing.is_resolved => self.start_members(at, group),
            (GroupFailure::AwaitAll, _) if is_hopeless && !is_over => self.start_members(at, group),
            _ if is_hopeless => {
                let failure = standing.failure.clone();
                self.give_up(at, group, required, failure);
            }
            (_, rest) if has_enough && (is_over || rest == GroupRest::Cancel) => {
                self.close_loop_with(at, |progress| result_of(group, required, progress))
            }
            (_, GroupRest::Continue) if has_enough => {
                let value = result_of(group, required, progress);
                progress.standing.iter_mut().for_each(|standing| standing.is_resolved = true);
                let onward = self.visit(at.node, TokenId::SCOPE);
                self.leave_with(onward, value, Leaving::default());
                self.start_members(at, group);
            }
            _ => self.start_members(at, group),
        }
    }

    fn give_up(&mut self, at: At, group: &Group, required: u32, failure: Option<Fault>) {
        let first = failure.as_ref().map_or("", |fault| &fault.message);
        let predicate = format!("has too few members left for {required} to succeed. The first failure: {first}");
        let unreachable = Fault::at(self.graph, at.node, FaultCode::ErrorThrown, &predicate);
        let fault = match failure.filter(|_| group.policy.failure == GroupFailure::AwaitAll) {
            Some(first) => first,
            None => Fault { error_code: Some(UNREACHABLE.into()), ..*unreachable },
        };
        self.throw_error(at, Box::new(fault));
    }

    fn start_members(&mut self, at: At, group: &Group) {
        let policy = &group.policy;
        while let Some(&mut Loop { started, completed, total, .. }) = self.progress(at) {
            if started >= total || started.saturating_sub(completed) >= policy.parallelism {
                return;
            }
            // Every domain was worked out when the group opened. One that has failed since is a domain of its own.
            let member = group.domain.as_ref().and_then(|_| self.iteration(at, started));
            let domain =
                member.map(|it| self.name_of(&it, "", group.domain.as_ref()).ok().flatten().unwrap_or_default());
            let Some(standing) = self.standing(at) else { return };
            let busy = standing.domains.iter().filter(|(_, other)| Some(other) == domain.as_ref()).count();
            if standing.is_cutting || policy.capacity.as_ref().is_some_and(|it| busy >= it.limit as usize) {
                return;
            }
            if standing.starts >= policy.max_starts {
                standing.is_cutting = true;
                return self.send_errand(at, Purpose::Cut, Next::Admit, None);
            }
            standing.starts += 1;
            standing.domains.extend(domain.map(|domain| (started, domain)));
            self.start_iteration(at, None);
        }
    }

    fn name_of(&self, member: &Iteration, role: &str, name: Option<&Template>) -> Result<Option<Arc<str>>, Box<Fault>> {
        let own = |wanted: &str| member.variables(self.graph).find(|(it, _)| ***it == *wanted).map(|(_, value)| value);
        let name = name.map(|name| name.text(&self.environment(&Overlay(own, self.host.variables))));
        name.transpose().map_err(|error| Fault::of_expression(self.graph, member.of, role, &error))
    }
}

fn result_of(group: &Group, required: u32, progress: &mut Loop) -> Option<Value> {
    let policy = &group.policy;
    if matches!(policy.kind, GroupKind::All | GroupKind::Partition) {
        return Some(std::mem::take(&mut progress.outputs).into_vec().into());
    }
    let mut winners: Vec<_> = progress.standing.as_ref()?.winners.iter().copied().zip(0u32..).collect();
    let by =
        |order| move |&(branch, turn): &(u32, u32)| u64::from(if order == GroupOrder::Branch { branch } else { turn });
    sort_by_number(&mut winners, by(policy.tie_break));
    winners.truncate(required as usize);
    sort_by_number(&mut winners, by(policy.order));
    let mut values =
        winners.iter().map(|&(branch, _)| progress.outputs.get(branch as usize)?.as_list()?.first().cloned());
    match policy.kind {
        GroupKind::Any => values.next()?,
        _ => Some(values.map(Option::unwrap_or_default).collect::<Vec<_>>().into()),
    }
}
