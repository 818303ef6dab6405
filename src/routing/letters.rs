//! Messages that came before their catch.

use serde::{Deserialize, Serialize};

use super::conversations::may_talk;
use super::{Directory, Topic};
use crate::instance::{Instance, Library, Offered, Subscription, WorkId};
use crate::time::Instant;
use crate::value::Object;

/// How long a letter is kept. One that belongs to a conversation is kept for as long as any of its instances runs.
pub(crate) const RETENTION_MILLIS: i64 = 24 * 60 * 60 * 1000;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Letter<Run> {
    pub topic: Topic<Run>,
    /// That of its sender, or of the instance whose id is its key.
    pub conversation: Option<Run>,
    /// An instance outside that conversation may take it, as there was no partner for it inside.
    pub is_open: bool,
    pub variables: Object,
    /// The instance that sent it along a message flow, which its taker joins in conversation.
    pub sender: Option<Run>,
    pub sent_at: Instant,
}

impl<Run: Clone + PartialEq> Letter<Run> {
    /// Where it is filed: within its conversation, and if it is open, for everyone.
    pub fn topics(&self) -> Vec<Topic<Run>> {
        let within = self.conversation.as_ref().map(|conversation| self.topic.within(conversation));
        let mut topics = Vec::from_iter(within.into_iter().chain(self.is_open.then(|| self.topic.clone())));
        topics.dedup();
        topics
    }
}

/// The oldest letter that a catch of `run` would take.
pub(crate) fn letter_for<D: Directory>(
    directory: &D,
    run: &D::Run,
    work: WorkId,
    catch: &Subscription,
) -> Option<D::LetterId> {
    let mut topics = Topic::all_of(catch, &directory.conversation(run));
    // A message may have come with the id of this instance before there was one.
    let by_id = |topic: &Topic<D::Run>| match topic {
        Topic::Named(name, None) => Some(Topic::Keyed(name.clone(), directory.id_of(run))),
        _ => None,
    };
    topics.extend(topics.iter().find_map(by_id));
    topics.extend(catch.message_name().map(|name| Topic::Direct(name.into(), directory.id_of(run))));
    let fits = |it: &Letter<D::Run>| {
        let is_for_it = matches!(it.topic, Topic::Keyed(..))
            || it.sender.as_ref().is_none_or(|sender| may_talk(directory, sender, run));
        is_for_it && directory.accepts(run, work, Offered { variables: &it.variables, admitted_at: it.sent_at })
    };
    topics.iter().filter_map(|topic| directory.oldest_letter(topic, &fits)).min()
}

/// Where a catch that has been armed along with others stands among them, given the `letter` that waits for it.
///
/// The lowest wins their race: in BPMN the oldest message, and in code the clause that was armed first, be it a message
/// or a deadline that has passed. `None` if nothing is ready for it.
pub(crate) fn rank<Id>(
    library: &Library,
    instance: &Instance,
    work: WorkId,
    letter: Option<Id>,
) -> Option<(Option<Id>, WorkId)> {
    let is_ready = letter.is_some() || instance.deadline(library, work).is_some();
    let is_ranked = instance.policy(library, work).is_some_and(|policy| policy.ranked);
    is_ready.then(|| (letter.filter(|_| !is_ranked), work))
}
