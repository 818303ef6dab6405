//! Names for link events that a file pairs by `source` and `target` references alone.

use std::collections::HashMap;

use super::{index::Index, report::Report, tag::Tag};

/// The name that a link shares with its other end, by the offset of its definition.
pub type LinkNames<'a> = HashMap<usize, &'a str>;

pub fn names<'a>(links: &[Tag<'a>], index: &Index<'a>, report: &mut Report) -> LinkNames<'a> {
    let mut pairs = Vec::new();
    for &link in links {
        pairs.extend(link.all("target").filter_map(|end| definition_at(end, index, report)).map(|to| (link, to)));
        pairs.extend(link.all("source").filter_map(|end| definition_at(end, index, report)).map(|from| (from, link)));
    }
    let mut names = LinkNames::new();
    // Several throws may lead to one catch, so the catch's name is settled first.
    for (throw, catch) in &pairs {
        if let Some(name) = catch.verbatim("name").into_iter().chain(throw.verbatim("name")).find(is_name) {
            names.entry(catch.offset()).or_insert(name);
        }
    }
    for (throw, catch) in &pairs {
        if let Some(id) = catch.verbatim("id").or_else(|| throw.verbatim("id")) {
            let name = *names.entry(catch.offset()).or_insert(id);
            names.entry(throw.offset()).or_insert(name);
        }
    }
    names
}

fn is_name(text: &&str) -> bool {
    text.contains(|character: char| !character.is_whitespace())
}

/// The link definition that `end` refers to. Some tools refer to its event instead.
fn definition_at<'a>(end: Tag<'a>, index: &Index<'a>, report: &mut Report) -> Option<Tag<'a>> {
    let found = index.find(end, &end.text()?).filter(|found| report.afford(found.bytes()))?;
    if found.kind() == "linkEventDefinition" { Some(found) } else { found.child("linkEventDefinition") }
}
