//! Moving an instance to the models that the engine was opened with. It is checked whole before anything changes.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::Engine;
use super::history::Evidence;
use super::residents::Slot;
use super::step::Attempt;
use super::store::keys;
use crate::graph::Renaming;
use crate::instance::Migrated;

/// What changes its name in a migration.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub(super) struct MigrationPlan {
    elements: Vec<(String, Option<String>)>,
    variables: Vec<(String, String)>,
    pub dry_run: bool,
}

impl Engine {
    /// Says whether it has changed anything.
    pub(super) fn migrate(&mut self, slot: Slot, plan: &MigrationPlan, evidence: Evidence) -> Attempt<bool> {
        let mut renaming = Renaming::default();
        renaming.elements.extend(plan.elements.iter().cloned());
        renaming.variables.extend(plan.variables.iter().cloned());
        let origin = self.origin(slot)?.renamed(&renaming);
        let (resident, current) = (&self.residents[slot], self.current.clone());
        let Migrated { instance, added } =
            resident.instance.migrated(resident.library(), &current.library, &renaming)?;
        let is_there = resident.deployment.id == current.id && plan.elements.is_empty() && plan.variables.is_empty();
        if plan.dry_run || is_there {
            return Ok(false);
        }
        self.record_activation(slot);
        self.clear_parts(slot);
        self.relist_instance(slot, |resident| {
            let (head, root) = (&mut resident.head, current.library.root(instance.process(&current.library)));
            (head.process, head.fingerprint) = (root.id().clone(), root.fingerprint().to_owned());
            (head.deployment, resident.instance, resident.deployment) = (current.id.clone(), instance, current.clone());
            resident.introduce();
        });
        self.ledger.put(keys::beginning(&self.residents[slot].head.id), &origin);
        self.refresh_listings(slot);
        self.witness(slot, evidence);
        self.tell(slot, |activation| activation.take_up_migrated(&added))?;
        Ok(true)
    }
}
