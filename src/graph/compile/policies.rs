//! The policies of a process written as code: where each may stand, and what it becomes in the graph.

use std::collections::BTreeMap;

use super::{Compiler, Site};
use crate::collections::sort_by_number;
use crate::expr::Expression;
use crate::graph::names::BRANCH;
use crate::graph::{
    Capability, Graph, Group, Guard, Join, Members, MultiInstance, Outcome, Policy, Recurrence, Template, Work,
};
use crate::limits::LOOP_MEMBERS;
use crate::model::{self, ElementType, GroupKind, InteractionKind, StrayAction};

impl Compiler<'_> {
    pub(super) fn is_authored(&self) -> bool {
        self.source.definition.revision.is_some()
    }

    pub(super) fn check_policy(&mut self, site: Site) {
        if self.is_authored() {
            self.need(site.node, Capability::Policies);
        }
        let Some(policy) = site.element.policy.as_deref() else { return };
        let complaint =
            if self.is_authored() { complaint_about(site, policy) } else { Some("in a process with no revision") };
        if let Some(complaint) = complaint {
            self.report.error(site.subject(), "invalid-policy", &format!("has a policy {complaint}"));
        }
    }

    /// What the host must know of the main work of an element.
    pub(super) fn policy(&mut self, site: Site, work: &Work) -> Option<Box<Policy>> {
        let has_value = matches!(work, Work::Task(_) | Work::Message(_) | Work::Call(_) | Work::ThrowMessage)
            || matches!(work, Work::Timer(_))
            || matches!(work, Work::Mapping) && site.is(ElementType::BoundaryEvent);
        if !self.is_authored() || !has_value {
            return None;
        }
        let Some(policy) = site.element.policy.as_deref() else { return Some(Box::default()) };
        Some(Box::new(Policy {
            binds: policy.binds.as_deref().map(Into::into),
            contract: policy.contract.clone(),
            retry: policy.retry.clone(),
            payload: self.template(site, policy.payload.as_ref()),
            interaction: policy.interaction.as_ref().map(|it| it.kind),
            to: self.template(site, policy.interaction.as_ref().and_then(|it| it.to.as_ref())),
            ranked: policy.clause.is_some(),
            guard: self.template(site, policy.clause.as_ref().and_then(|it| it.guard.as_ref())),
            strays: policy.strays.clone(),
            child: policy.child.clone(),
        }))
    }

    pub(super) fn group(&mut self, site: Site) -> Option<Group> {
        let policy = site.element.policy.as_ref()?.group.clone()?;
        self.need(site.node, Capability::SubtreeCancellation);
        Some(Group {
            key: self.own_template(site, policy.key.as_ref()),
            domain: self.own_template(site, policy.capacity.as_ref().map(|it| &it.domain)),
            result: self.outcome(site),
            policy,
        })
    }

    /// A fork is a multi-instance activity whose members each take one branch of its body.
    pub(super) fn fork(&mut self, site: Site) -> Option<MultiInstance> {
        let group = fork_policy(site.element).and_then(|_| self.group(site))?;
        let branches = self.body_of(site).map_or(1, |body| branch_count(body));
        if group.policy.required.is_some_and(|required| required > branches) || branches > group.policy.max_items {
            let predicate = format!("has {branches} branches, which are fewer than it requires or more than it allows");
            self.report.error(site.subject(), "invalid-policy", &predicate);
        }
        self.need(site.node, Capability::IterationScopes);
        Some(MultiInstance {
            sequential: false,
            members: Some(Members::Branches(branches)),
            item_variable: BRANCH.into(),
            index_variables: vec![BRANCH.into()],
            ordinal_variable: None,
            count_variable: None,
            completion: None,
            output: None,
            group: Some(group),
        })
    }

    /// In the body of a fork, the parallel gateways let the one token of each member through.
    pub(super) fn branch(&mut self, site: Site) {
        if !site.is(ElementType::ParallelGateway) || self.owner.and_then(fork_policy).is_none() {
            return;
        }
        self.node(site).join = Join::Merge;
        let outgoing = self.node(site).outgoing.clone();
        for (branch, flow) in outgoing.iter().enumerate().filter(|_| outgoing.len() > 1) {
            let Ok(condition) = Expression::template(&format!("= `{BRANCH}` = {branch}")) else { continue };
            self.evaluates(site.node, &condition);
            self.node(site).split.exclusive = true;
            self.edges[flow.index()].guard = Guard::Condition(condition);
        }
    }

    pub(super) fn recurrence(&mut self, site: Site) -> Option<Recurrence> {
        let policy = site.element.policy.as_ref()?.recurrence.clone()?;
        Some(Recurrence {
            initial: self.own_template(site, policy.initial.as_ref()),
            result: self.outcome(site),
            policy,
        })
    }

    /// The clauses of a race are armed in the order in which they win, so that every tie goes to the oldest.
    pub(super) fn rank_clauses(&mut self, gateway: Site) {
        let outgoing = self.node(gateway).outgoing.clone();
        let clause_at = |compiler: &Self, position: usize| {
            compiler.site(compiler.edges[outgoing[position].index()].target).element.policy.as_ref()?.clause.as_ref()
        };
        let mut by_name = BTreeMap::<&str, Vec<usize>>::new();
        for position in 0..outgoing.len() {
            let name = clause_at(self, position).map_or("", |clause| &clause.name);
            if self.report.afford(name.len()) {
                by_name.entry(name).or_default().push(position);
            }
        }
        let mut ranked: Vec<_> = by_name.values().flatten().copied().collect();
        // The highest priority comes first, after any catch that is no clause.
        let rank = |clause: &model::Clause| 1 + u64::from(i32::MAX.abs_diff(clause.priority));
        sort_by_number(&mut ranked, |&position| clause_at(self, position).map_or(0, rank));
        self.node(gateway).outgoing = ranked.into_iter().map(|position| outgoing[position]).collect();
    }

    pub(super) fn own_template(&mut self, site: Site, text: Option<&String>) -> Option<Template> {
        let template = self.template(site, text)?;
        if let Template::Expression { expression } = &template {
            self.evaluates(site.node, expression);
        }
        Some(template)
    }

    fn outcome(&mut self, site: Site) -> Option<Outcome> {
        self.scope_work.cut = self.bind_for_scope(self.scope_work.cut, "#cut", Work::Cut);
        let variable = site.element.policy.as_ref()?.binds.as_deref()?.into();
        Some(Outcome { variable, assign: self.bind(Self::binding(site, "#assign", Work::Assign)) })
    }
}

fn fork_policy(element: &model::Element) -> Option<&model::Group> {
    element.policy.as_ref()?.group.as_ref().filter(|group| group.kind != GroupKind::Partition)
}

fn branch_count(body: &Graph) -> u32 {
    let gateways = body.scope().elements.iter().zip(&body.nodes);
    let splits = gateways.filter(|(element, _)| element.element_type == ElementType::ParallelGateway);
    splits.map(|(_, node)| node.outgoing.len() as u32).max().unwrap_or(1).max(1)
}

fn complaint_about(site: Site, policy: &model::Policy) -> Option<&'static str> {
    use StrayAction::{Buffer, DeadLetter, Reuse};
    let element = site.element;
    let (group, recurrence, strays) = (policy.group.as_ref(), policy.recurrence.as_ref(), policy.strays.as_ref());
    let is_partition = group.is_some_and(|group| group.kind == GroupKind::Partition);
    let has_items = element.multi_instance.as_ref().is_some_and(|it| it.collection.is_some() && !it.sequential);
    let is_bounded = element.standard_loop.as_ref().is_some_and(|it| it.maximum > Some(0) && it.condition.is_none());
    let limits = group.into_iter().flat_map(|it| {
        [
            Some(it.max_items),
            Some(it.max_starts),
            Some(it.parallelism),
            it.required,
            it.capacity.as_ref().map(|it| it.limit),
        ]
    });
    let mut limits = limits
        .flatten()
        .chain(recurrence.map(|it| it.max_unchanged))
        .chain(policy.retry.as_ref().map(|it| it.attempts));
    let interaction = policy.interaction.as_ref();
    let sends = [ElementType::IntermediateThrowEvent, ElementType::EndEvent, ElementType::SendTask]
        .contains(&element.element_type);
    let rules = [
        ((group.is_some() || recurrence.is_some()) && element.body.is_none(), "that only a subprocess may have"),
        (is_partition != has_items && group.is_some(), "for a group that does not fit its loop characteristics"),
        (group.is_some() && element.standard_loop.is_some(), "for a group, and is also a loop"),
        (recurrence.is_some() && !is_bounded, "for a recurrence, but no loop that has only a maximum"),
        (
            group.is_some_and(|it| (it.kind == GroupKind::Required) != it.required.is_some()),
            "whose count does not fit its kind",
        ),
        (group.is_some_and(|it| it.max_items > LOOP_MEMBERS), "that allows more than 1,000,000 members"),
        (limits.any(|limit| limit == 0), "with a limit of zero"),
        (policy.child.is_some() && !site.is(ElementType::CallActivity), "that only a call may have"),
        (interaction.is_some() && !sends, "for sending, but sends nothing"),
        (
            interaction.is_some_and(|it| {
                it.to.is_some() != matches!(it.kind, InteractionKind::Signal | InteractionKind::Reply)
            }),
            "whose address does not fit what it sends",
        ),
        (
            strays.is_some_and(|it| {
                [it.late, it.stale, it.missing_target].contains(&Reuse)
                    || it.stale == Buffer
                    || [Buffer, DeadLetter].contains(&it.duplicate)
            }),
            "with an action that does not fit its disposition",
        ),
    ];
    rules.into_iter().find(|(is_broken, _)| *is_broken).map(|(_, complaint)| complaint)
}
