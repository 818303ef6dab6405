//! The ids of a file. A definition's own are kept wherever XML allows, and no two are alike.

use std::collections::HashMap;

use crate::model::Definition;

/// Hands out ids.
#[derive(Default)]
pub struct Ids {
    /// Every id that is spoken for.
    taken: HashMap<String, Taken>,
}

struct Taken {
    /// It is only reserved, and has yet to be handed out.
    is_free: bool,
    /// The last number that was put after it.
    number: u32,
}

/// The ids that the parts of one process have in the file.
pub struct ProcessIds<'d> {
    pub own: String,
    pub scopes: Vec<ScopeIds>,
    /// The scope and position of the first flow node with each of the definition's ids.
    places: HashMap<&'d str, (usize, usize)>,
}

/// In the order of the scope's own lists.
pub struct ScopeIds {
    pub elements: Vec<String>,
    pub flows: Vec<String>,
}

impl Ids {
    /// Reserves the ids of `definitions`, so that none that is made up takes the place of one.
    pub fn new(definitions: &[&Definition]) -> Self {
        let mut ids = Self::default();
        let mut reserve = |id: &String| _ = ids.taken.insert(id.clone(), Taken { is_free: true, number: 1 });
        for definition in definitions {
            reserve(&definition.id);
            for scope in &definition.scopes {
                scope.elements.iter().for_each(|element| reserve(&element.id));
                scope.flows.iter().for_each(|flow| reserve(&flow.id));
            }
        }
        ids
    }

    /// The processes go first, since calls name them.
    pub fn claim_all<'d>(&mut self, definitions: &[&'d Definition]) -> Vec<ProcessIds<'d>> {
        let mut processes = Vec::new();
        for definition in definitions {
            processes.push(ProcessIds { own: self.claim(&definition.id), scopes: Vec::new(), places: HashMap::new() });
        }
        for (process, definition) in processes.iter_mut().zip(definitions) {
            for (index, scope) in definition.scopes.iter().enumerate() {
                let mut ids = ScopeIds { elements: Vec::new(), flows: Vec::new() };
                for (position, element) in scope.elements.iter().enumerate() {
                    process.places.entry(&element.id).or_insert((index, position));
                    ids.elements.push(self.claim(&element.id));
                }
                scope.flows.iter().for_each(|flow| ids.flows.push(self.claim(&flow.id)));
                process.scopes.push(ids);
            }
        }
        processes
    }

    /// An id that nothing else has, which resembles `hint`.
    #[inline(never)]
    pub fn fresh(&mut self, hint: &str) -> String {
        let mut stem: String = hint.chars().map(|it| if is_name_part(it) { it } else { '_' }).collect();
        if !is_name(&stem) {
            stem.insert(0, '_');
        }
        let mut id = stem.clone();
        let mut number = self.taken.get(&stem).map_or(1, |stem| stem.number);
        while self.taken.contains_key(&id) {
            number += 1;
            id = format!("{stem}_{number}");
        }
        if let Some(stem) = self.taken.get_mut(&stem) {
            stem.number = number;
        }
        self.taken.insert(id.clone(), Taken { is_free: false, number: 1 });
        id
    }

    #[inline(never)]
    fn claim(&mut self, id: &str) -> String {
        match self.taken.get_mut(id) {
            Some(taken) if taken.is_free && is_name(id) => {
                taken.is_free = false;
                id.to_owned()
            }
            _ => self.fresh(id),
        }
    }
}

impl ProcessIds<'_> {
    /// The file's id for the flow node that the definition calls `id`.
    #[inline(never)]
    pub fn element(&self, id: &str) -> Option<&str> {
        let &(scope, position) = self.places.get(id)?;
        Some(self.scopes.get(scope)?.elements.get(position)?)
    }

    /// The position of the flow node `id`, if it stands in `scope`.
    #[inline(never)]
    pub fn position_in(&self, scope: usize, id: &str) -> Option<usize> {
        self.places.get(id).filter(|place| place.0 == scope).map(|place| place.1)
    }
}

/// Whether `text` is an NCName in ASCII. XML allows other letters, but bpmn-js does not.
pub fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_') && text.chars().all(is_name_part)
}

fn is_name_part(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '-' | '.')
}
