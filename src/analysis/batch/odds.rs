//! Drawing the reply to one piece of work.

use super::habits::Habits;
use super::parameters::TOLERANCE;
use super::random::Random;
use crate::analysis::atlas::Site;
use crate::analysis::prompt::{Branches, Catchable, Prompt, Subsets, choice_of, completions, word};
use crate::analysis::world::{Reply, Wait, World};
use crate::graph::{Graph, NodeId};
use crate::interpreter::Asked;
use crate::interpreter::answers::{AGAIN, DONE, NO, YES};
use crate::{Error, ErrorCode};

/// Replies to more independent options than this are too many to number.
const NUMBERED_OPTIONS: usize = 8;

pub(super) enum Odds {
    One(Vec<f64>, Vec<Reply>),
    /// Each option has a chance of its own, but if one is `needed`, the draw is on condition that there is one.
    Several {
        chances: Vec<f64>,
        is_needed: bool,
        options: Options,
    },
}

pub(super) enum Options {
    Flows(Subsets),
    Activities(Vec<NodeId>),
}

/// A reply, by its number among those of its odds if it has one.
pub(super) enum Draw {
    Numbered(usize),
    Options(Vec<bool>),
}

impl Odds {
    /// `None` for work that is never replied to.
    pub fn of(world: &World, habits: &Habits, wait: &Wait) -> Result<Option<Self>, Error> {
        let (atlas, site) = (&world.atlas, wait.site());
        let (graph, number) = (atlas.graph(site.graph), atlas.site_number(site));
        let either = |yes, no| {
            Self::One(vec![habits.test_chances[number], 1.0 - habits.test_chances[number]], vec![word(yes), word(no)])
        };
        let entry_chances = |nodes: &[NodeId]| {
            nodes.iter().map(|&node| habits.entry_chances[atlas.site_number(Site { node, ..site })]).collect::<Vec<_>>()
        };
        let flow_chance = |&flow| habits.flow_chances[atlas.flow_number(site.graph, flow)];
        let asked = match world.prompt(wait) {
            None => return Ok(None),
            Some(Prompt::Event) => return Ok(Some(Self::certain(Reply::Trigger))),
            Some(Prompt::Task(errors)) => return Self::of_task(world, habits, site, errors).map(Some),
            Some(Prompt::Question(asked)) => asked,
        };
        Ok(Some(match asked {
            Asked::Flows => match Branches::of(graph, site.node) {
                Branches::One(flows) => Self::One(
                    flows.iter().map(flow_chance).collect(),
                    flows.iter().map(|&it| choice_of(graph, &[it])).collect(),
                ),
                Branches::Some(subsets) => Self::Several {
                    chances: subsets.free.iter().map(flow_chance).collect(),
                    is_needed: subsets.otherwise.is_none(),
                    options: Options::Flows(subsets),
                },
            },
            Asked::Start => {
                let starts = graph.starts.candidates();
                let chances = entry_chances(starts);
                let sum: f64 = chances.iter().sum();
                let share = |chance: &f64| if sum > 0.0 { chance / sum } else { 1.0 / starts.len() as f64 };
                Self::One(
                    chances.iter().map(share).collect(),
                    starts.iter().map(|&node| word(graph.id_of(node))).collect(),
                )
            }
            Asked::Members => Self::certain(word(&habits.members[number].to_string())),
            Asked::Again { .. } => either(AGAIN, DONE),
            Asked::Gate { is_last: true } | Asked::AdHocDone { is_last: true } => Self::certain(word(YES)),
            Asked::EnoughMembers | Asked::Gate { .. } | Asked::AdHocDone { .. } => either(YES, NO),
            Asked::Offer { is_first: false } => return Ok(None),
            Asked::Offer { .. } => {
                let (chances, nodes) = (entry_chances(&graph.starts.implicit), graph.starts.implicit.clone());
                if chances.iter().all(|&chance| chance == 0.0) {
                    return Ok(None);
                }
                Self::Several { chances, is_needed: true, options: Options::Activities(nodes) }
            }
        }))
    }

    /// How many replies are numbered.
    pub fn count(&self) -> usize {
        match self {
            Self::One(chances, _) => chances.len(),
            Self::Several { chances, .. } if chances.len() <= NUMBERED_OPTIONS => 1 << chances.len(),
            Self::Several { .. } => 0,
        }
    }

    #[inline]
    pub fn draw(&self, random: &mut Random) -> Draw {
        match self {
            Self::One(chances, _) => Draw::Numbered(random.pick(chances)),
            Self::Several { chances, is_needed, .. } => draw_several(chances, *is_needed, random),
        }
    }

    pub fn reply(&self, graph: &Graph, draw: &Draw) -> Reply {
        let is_drawn = |option: usize| match draw {
            Draw::Numbered(number) => number >> option & 1 == 1,
            Draw::Options(drawn) => drawn[option],
        };
        match (self, draw) {
            (Self::One(_, replies), Draw::Numbered(number)) => replies[*number].clone(),
            (Self::One(_, replies), _) => replies[0].clone(),
            (Self::Several { options: Options::Flows(subsets), .. }, _) => subsets.reply(graph, is_drawn),
            (Self::Several { options: Options::Activities(nodes), .. }, _) => Reply::Choose(
                (0..nodes.len()).filter(|&it| is_drawn(it)).map(|it| graph.id_of(nodes[it]).to_owned()).collect(),
            ),
        }
    }

    fn certain(reply: Reply) -> Self {
        Self::One(vec![1.0], vec![reply])
    }

    /// The chances of its outcomes are those of a task that has not thrown an error.
    fn of_task(world: &World, habits: &Habits, site: Site, mut errors: Vec<Catchable>) -> Result<Self, Error> {
        let atlas = &world.atlas;
        let chance_of = |catcher: Site| habits.entry_chances[atlas.site_number(catcher)];
        errors.retain(|error| chance_of(error.catcher) > 0.0 && atlas.node(error.catcher).activity().is_none());
        let codes_of = |catcher: Site| errors.iter().filter(|error| error.catcher == catcher).count() as f64;
        let mut chances: Vec<_> =
            errors.iter().map(|error| chance_of(error.catcher) / codes_of(error.catcher)).collect();
        let success = 1.0 - chances.iter().sum::<f64>();
        if success < -TOLERANCE {
            let ids = crate::error::quoted_list(errors.iter().map(|error| atlas.id_of(error.catcher)));
            let message = format!(
                "{} can throw the errors of {ids}, whose probabilities add up to more than 1.",
                atlas.describe(site)
            );
            return Err(Error::new(ErrorCode::InvalidArgument, message).at_element(atlas.id_of(site), None));
        }
        let mut replies: Vec<_> = errors.into_iter().map(|error| Reply::Error(error.code)).collect();
        let ways = completions(atlas.graph(site.graph), site.node);
        let named = |flow| habits.flow_chances[atlas.flow_number(site.graph, flow)];
        let unnamed = 1.0 - ways.iter().filter_map(|(flow, _)| flow.map(named)).sum::<f64>();
        for (flow, reply) in ways {
            chances.push(success * flow.map_or(unnamed, named));
            replies.push(reply);
        }
        Ok(Self::One(chances, replies))
    }
}

fn draw_several(chances: &[f64], mut is_needed: bool, random: &mut Random) -> Draw {
    let mut none_from = vec![1.0; chances.len() + 1];
    (0..chances.len()).rev().for_each(|option| none_from[option] = none_from[option + 1] * (1.0 - chances[option]));
    let draw = |option: usize| {
        let is_last = none_from[option + 1] == 1.0 && chances[option] > 0.0;
        let is_drawn = is_needed && is_last
            || random.happens(chances[option] / if is_needed { 1.0 - none_from[option] } else { 1.0 });
        is_needed &= !is_drawn;
        is_drawn
    };
    let drawn: Vec<_> = (0..chances.len()).map(draw).collect();
    match drawn.len() {
        ..=NUMBERED_OPTIONS => {
            Draw::Numbered(drawn.iter().rev().fold(0, |number, &is_drawn| number << 1 | usize::from(is_drawn)))
        }
        _ => Draw::Options(drawn),
    }
}
