//! The names of links, including those that a file pairs by `source` and `target` references alone.

use std::collections::HashMap;

use super::{index::Index, report::Report, tag::Tag};

/// The name of each link that has one or shares one with its other end, by the offset of its definition.
pub type LinkNames<'a> = HashMap<usize, &'a str>;

pub fn names<'a>(links: &[Tag<'a>], index: &Index<'a>, report: &mut Report) -> LinkNames<'a> {
    let mut names = LinkNames::new();
    let mut pairs = Vec::new();
    for link in links {
        names.extend(link.attribute("name").map(|name| (link.offset(), name)));
        for end in link.children().filter(|end| matches!(end.kind(), "source" | "target")) {
            let Some((other, id)) = other_end(end, index, report) else { continue };
            let (throw, catch) = if end.kind() == "target" { (link.offset(), other) } else { (other, link.offset()) };
            pairs.push((throw, catch, id));
        }
    }
    // Several throws may lead to one catch, so the catch's name is settled first.
    for &(throw, catch, _) in &pairs {
        if let Some(&name) = names.get(&throw) {
            names.entry(catch).or_insert(name);
        }
    }
    for (throw, catch, id) in pairs {
        let name = *names.entry(catch).or_insert(id);
        names.entry(throw).or_insert(name);
    }
    names
}

/// The offset of the link definition that `end` refers to, and the id by which it does. Some tools give the event's.
fn other_end<'a>(end: Tag<'a>, index: &Index<'a>, report: &mut Report) -> Option<(usize, &'a str)> {
    let (id, found) = index.entry(end, &end.text()?)?;
    let definition = match found.kind() {
        "linkEventDefinition" => found,
        _ => report.afford(found.bytes()).then(|| found.child("linkEventDefinition"))??,
    };
    Some((definition.offset(), id))
}
