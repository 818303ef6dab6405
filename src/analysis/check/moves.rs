//! The replies that a check tries for each piece of work, in a fixed order.

use super::bounds::{ACTIVE_IN_AD_HOC, FIXED_MEMBERS, OPEN_MEMBERS, PASSES, TALKING_MEMBERS};
use crate::analysis::atlas::Nature;
use crate::analysis::prompt::{Branches, Prompt, Subsets, choice_of, completions, word};
use crate::analysis::wiring::Origin;
use crate::analysis::world::{Reply, Wait, World};
use crate::graph::Graph;
use crate::interpreter::Asked;
use crate::interpreter::answers::{DONE, YES};

/// A reply to one wait of a state, or a way to open. It means the same whatever ids the work has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Move {
    /// The number of the work, and how many older waits have that number.
    pub work: u32,
    pub nth: u32,
    /// A position among the replies, or the number of an opening.
    pub reply: u32,
}

pub(super) enum Replies {
    Listed(Vec<Reply>),
    /// By number, since there are so many.
    Subsets(Subsets),
}

impl Move {
    pub fn of(waits: &[Wait], position: usize, reply: usize) -> Self {
        let work = waits[position].number;
        let nth = waits[..position].iter().filter(|older| older.number == work).count();
        Self { work, nth: nth as u32, reply: reply as u32 }
    }

    /// What it stands for where `world` is now, if it can be made there.
    pub fn resolve(self, world: &World) -> Option<(Wait, Reply)> {
        let wait = world.waits().into_iter().filter(|wait| wait.number == self.work).nth(self.nth as usize)?;
        let replies = Replies::to(world, &wait);
        let reply = self.reply as usize;
        (reply < replies.len()).then(|| (wait, replies.get(world.atlas.graph(wait.work.graph), reply)))
    }
}

impl Replies {
    pub fn to(world: &World, wait: &Wait) -> Self {
        let (graph, node) = (world.atlas.graph(wait.work.graph), wait.work.node);
        Self::Listed(match world.prompt(wait) {
            None => Vec::new(),
            Some(Prompt::Event) => Vec::from_iter((wait.nature.origin() != Origin::Inside).then_some(Reply::Trigger)),
            Some(Prompt::Task(errors)) => {
                let errors = errors.into_iter().map(|error| Reply::Error(error.code));
                completions(graph, node).into_iter().map(|(_, reply)| reply).chain(errors).collect()
            }
            Some(Prompt::Question(Asked::Flows)) => match Branches::of(graph, node) {
                Branches::One(flows) => flows.iter().map(|&flow| choice_of(graph, &[flow])).collect(),
                Branches::Some(subsets) => return Self::Subsets(subsets),
            },
            Some(Prompt::Question(asked)) => answers(world, wait, asked),
        })
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Listed(replies) => replies.len(),
            Self::Subsets(subsets) => 2_usize.saturating_pow(subsets.free.len() as u32) - first_subset(subsets),
        }
    }

    pub fn get(&self, graph: &Graph, position: usize) -> Reply {
        match self {
            Self::Listed(replies) => replies[position].clone(),
            Self::Subsets(subsets) => {
                subsets.reply(graph, |flow| (position + first_subset(subsets)).unbounded_shr(flow as u32) & 1 == 1)
            }
        }
    }
}

fn first_subset(subsets: &Subsets) -> usize {
    usize::from(subsets.otherwise.is_none())
}

fn answers(world: &World, wait: &Wait, asked: Asked) -> Vec<Reply> {
    let node = world.atlas.node(wait.site());
    match asked {
        Asked::Members => {
            let most = node.group().map_or(u32::MAX, |group| group.policy.max_items);
            let kept = if world.atlas.talks(wait.site()) { TALKING_MEMBERS } else { FIXED_MEMBERS };
            let fixed = world.fixed_members(wait.site()).map(|count| vec![count.min(kept)]);
            let counts = fixed.unwrap_or_else(|| OPEN_MEMBERS.into_iter().filter(|&count| count <= most).collect());
            counts.iter().map(|count| word(&count.to_string())).collect()
        }
        Asked::Again { passes } if passes >= PASSES && node.standard_loop().is_some_and(|it| it.maximum.is_some()) => {
            vec![word(DONE)]
        }
        Asked::Gate { is_last: true } => vec![word(YES)],
        Asked::Offer { .. } if busy_in(world, wait) >= ACTIVE_IN_AD_HOC => Vec::new(),
        _ => {
            let options = world.instance(wait.run).map_or(&[][..], |instance| instance.options_of(wait.work.id));
            options.iter().map(|option| word(&option.id)).collect()
        }
    }
}

/// The tokens of an ad-hoc subprocess that are not held at a join, and its questions that are still open.
fn busy_in(world: &World, offer: &Wait) -> usize {
    let tokens = world.state_around(offer).into_iter().flat_map(|state| state.positions());
    let is_test = |wait: &&Wait| wait.nature == Nature::Question && wait.site() == offer.site();
    let tests = world.waits().iter().filter(is_test).filter(|wait| wait.work.scope == offer.work.scope).count() - 1;
    tokens.filter(|token| token.queued_on.is_none()).count() + tests
}
