//! Multi-instance and standard loop characteristics.

use std::sync::Arc;

use super::{Compiler, Site};
use crate::expr::Expression;
use crate::graph::names::LOOP_INDEX;
use crate::graph::{Capability, Guard, Members, MultiInstance, Output, Repetition, StandardLoop, Work};
use crate::model;

impl Compiler<'_> {
    pub(super) fn repetition(&mut self, site: Site, is_transaction: bool) -> Option<Repetition> {
        let repetition = match (&site.element.multi_instance, &site.element.standard_loop) {
            (None, None) => Repetition::MultiInstance(self.fork(site)?),
            (Some(settings), None) => Repetition::MultiInstance(self.multi_instance(site, settings)),
            (None, Some(settings)) => Repetition::Standard(self.standard_loop(site, settings)),
            (Some(_), Some(_)) => {
                self.report.error(site.subject(), "invalid-loop", "is both a multi-instance activity and a loop");
                return None;
            }
        };
        if is_transaction {
            self.report.error(
                site.subject(),
                "invalid-loop",
                "is a transaction, which may not have loop characteristics",
            );
        }
        if self.is_sketch() {
            self.bind_decision(site);
        }
        self.can_fault = true;
        Some(repetition)
    }

    /// The variable of the output element, if that is a plain variable or a path into one.
    pub(super) fn iteration_local(&self, site: Site) -> Option<Arc<str>> {
        let element = site.element.multi_instance.as_ref()?.output_element.as_ref()?;
        let bare = element.text.trim_matches(|it: char| it.is_whitespace() || "=`$#{}".contains(it));
        let is_path = |rest: &str| rest.chars().all(|it| it.is_alphanumeric() || "._".contains(it));
        let root = bare.split_once('.').filter(|(_, rest)| is_path(rest)).map(|(root, _)| root);
        let expression = Expression::formula(&element.text, element.language.as_deref()).ok()??;
        expression.variables().iter().find(|name| ***name == *bare || Some(&***name) == root).cloned()
    }

    fn multi_instance(&mut self, site: Site, settings: &model::MultiInstance) -> MultiInstance {
        self.need(site.node, Capability::IterationScopes);
        let has_boundary = !self.node(site).catchers.is_empty();
        if !settings.sequential && (settings.completion_condition.is_some() || has_boundary) {
            self.need(site.node, Capability::SubtreeCancellation);
        }
        if settings
            .item_variable
            .as_deref()
            .is_some_and(|item| item == LOOP_INDEX || settings.index_variable.as_deref() == Some(item))
        {
            self.report.error(site.subject(), "invalid-loop", "gives its item the name of its loopIndex");
        }
        let other_index = settings.index_variable.as_deref().filter(|&name| name != LOOP_INDEX);
        MultiInstance {
            sequential: settings.sequential,
            members: self.members(site, settings),
            item_variable: settings.item_variable.as_deref().unwrap_or("item").into(),
            index_variables: [LOOP_INDEX].into_iter().chain(other_index).map(Into::into).collect(),
            ordinal_variable: settings.ordinal_variable.as_deref().map(Into::into),
            count_variable: settings.count_variable.as_deref().map(Into::into),
            completion: self.own_formula(site.node, "a completion condition", settings.completion_condition.as_ref()),
            output: self.output(site, settings),
            group: self.group(site),
        }
    }

    fn members(&mut self, site: Site, settings: &model::MultiInstance) -> Option<Members> {
        match (settings.cardinality.as_ref(), settings.collection.as_ref()) {
            (Some(_), Some(_)) => {
                self.report.error(site.subject(), "invalid-loop", "has both a cardinality and a collection")
            }
            (None, None) => {
                self.report.gap(
                    site.subject(),
                    "missing-count",
                    "is multi-instance, but has no cardinality or collection",
                );
            }
            (count, None) => return self.own_formula(site.node, "a cardinality", count).map(Members::Cardinality),
            (None, items) => return self.own_formula(site.node, "a collection", items).map(Members::Collection),
        }
        None
    }

    fn output(&mut self, site: Site, settings: &model::MultiInstance) -> Option<Output> {
        if settings.output_collection.is_some() != settings.output_element.is_some() {
            self.report.gap(
                site.subject(),
                "invalid-loop",
                "must have both an output collection and an output element, or neither",
            );
        }
        let collection = settings.output_collection.as_deref()?.into();
        let element = self.own_formula(site.node, "an output element", settings.output_element.as_ref())?;
        Some(Output { collection, element, assign: self.bind(Self::binding(site, "#assign", Work::Assign)) })
    }

    fn standard_loop(&mut self, site: Site, settings: &model::StandardLoop) -> StandardLoop {
        let condition = match (&settings.condition, settings.maximum) {
            (None, Some(_)) => Guard::Always,
            (None, None) => {
                self.report.gap(site.subject(), "missing-condition", "loops, but has no condition and no maximum");
                Guard::Open
            }
            (formula, _) => {
                self.own_formula(site.node, "a loop condition", formula.as_ref()).map_or(Guard::Open, Guard::Condition)
            }
        };
        StandardLoop {
            condition,
            test_before: settings.test_before,
            maximum: settings.maximum,
            recurrence: self.recurrence(site),
        }
    }
}
