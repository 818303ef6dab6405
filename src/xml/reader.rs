//! The reading of one flow node, sequence flow or process: typed values, references, extensions and defects.

use std::collections::HashSet;

use super::{
    amendments, audit,
    index::Index,
    report::{RECORD_BYTES, Report},
    tag::{self, Namespace, Tag},
    template,
};
use crate::{
    Severity,
    model::{Defect, Formula},
};

/// What a tag or an attribute of a shared declaration counts as, each time that it is checked.
const PART_BYTES: usize = 64;

/// Remembers each extension that it hands out, so that [`finish`](Self::finish) can object to all the others.
pub struct Reader<'r, 'a> {
    pub index: &'r Index<'a>,
    pub report: &'r mut Report<'a>,
    /// What is being read.
    pub tag: Tag<'a>,
    pub id: &'r str,
    /// The declarations that it refers to, whose extensions count as its own.
    followed: Vec<Tag<'a>>,
    /// The offsets of the vendors' attributes and tags that have been read.
    honoured: HashSet<usize>,
    defects: Vec<Defect>,
}

impl<'r, 'a> Reader<'r, 'a> {
    pub fn new(index: &'r Index<'a>, report: &'r mut Report<'a>, tag: Tag<'a>, id: &'r str) -> Self {
        Self { index, report, tag, id, followed: Vec::new(), honoured: HashSet::new(), defects: Vec::new() }
    }

    pub fn finish(mut self) -> Vec<Defect> {
        // Amendments are read once all else is, and answer for themselves.
        self.honoured.extend(amendments::of(self.tag).map(Tag::offset));
        for tag in [self.tag].into_iter().chain(std::mem::take(&mut self.followed)) {
            audit::check(&mut self, tag);
        }
        self.defects
    }

    pub fn defect(&mut self, code: &str, reason: String) {
        let defect = Defect { code: code.to_owned(), reason };
        if self.defects.last() != Some(&defect) && self.report.afford(RECORD_BYTES + defect.reason.len()) {
            self.defects.push(defect);
        }
    }

    pub fn unsupported(&mut self, what: &str) {
        self.defect("unsupported-extension", format!("has {what}, which Tokenway cannot honour"));
    }

    pub fn finding(&mut self, severity: Severity, code: &str, reason: &str) {
        self.report.add(severity, code, self.tag, Some(self.id), reason);
    }

    fn invalid(&mut self, name: &str, value: &str, expected: &str) {
        self.defect("invalid-attribute", format!("has {name}=\"{value}\", where {expected} was expected"));
    }

    pub fn flag(&mut self, tag: Tag, name: &str, default: bool) -> bool {
        tag.attribute(name).and_then(|value| self.boolean(name, value)).unwrap_or(default)
    }

    pub fn boolean(&mut self, name: &str, value: &str) -> Option<bool> {
        let flag = tag::boolean(value);
        if flag.is_none() {
            self.invalid(name, value, "true or false");
        }
        flag
    }

    pub fn count(&mut self, tag: Tag, name: &str) -> Option<u32> {
        let value = tag.attribute(name)?;
        value.parse().inspect_err(|_| self.invalid(name, value, "a whole number from 0 to 4294967295")).ok()
    }

    /// Whether an attribute with two possible values has the one that is not its default.
    pub fn opts_for(&mut self, tag: Tag, name: &str, choice: &str, default: &str) -> bool {
        let value = tag.attribute(name).unwrap_or(default);
        let chosen = value.eq_ignore_ascii_case(choice);
        if !chosen && !value.eq_ignore_ascii_case(default) {
            self.invalid(name, value, &format!("{default} or {choice}"));
        }
        chosen
    }

    /// An attribute without which the extension `tag` means nothing.
    pub fn required(&mut self, tag: Tag<'a>, name: &str) -> Option<&'a str> {
        let value = tag.attribute(name);
        if value.is_none() {
            self.defect("incomplete-extension", format!("has a {} with no {name}", tag.spelling()));
        }
        value
    }

    /// The target of a mapping that sets the variable `name`, for a vendor to whom a dot in that is not a path.
    pub fn target(&mut self, name: &str) -> String {
        if name.contains('.') {
            self.unsupported(&format!("a value for the variable {name:?}, with a dot in its name"));
        }
        name.to_owned()
    }

    /// The expression in the child `kind` of `parent`. An empty one is none.
    pub fn formula(&mut self, parent: Tag, kind: &'static str) -> Option<Formula> {
        let tag = parent.child(kind)?;
        let text = tag.text();
        if text.is_none() && tag.children().any(|child| child.kind().is_empty()) {
            self.defect("unsupported-expression", format!("has a {kind} that is markup, where text was expected"));
        }
        Some(template::formula_in(text?, tag.attribute("language")))
    }

    /// The declaration that `reference` leads to, whose kind must end in `kind`.
    pub fn follow(&mut self, from: Tag, reference: &str, kind: &str) -> Option<Tag<'a>> {
        let (code, place) = match self.index.find(from, reference) {
            Some(found) if found.kind().ends_with(kind) => return self.adopt(found),
            Some(_) => ("dangling-reference", "is the id of something else"),
            None if self.index.is_imported(from, reference) => {
                ("imported-reference", "is in an imported file; declare it in this one")
            }
            None => ("dangling-reference", "is not in the file"),
        };
        self.defect(code, format!("refers to the {kind} \"{reference}\", which {place}"));
        None
    }

    /// Makes a shared declaration part of what is being read.
    pub fn adopt(&mut self, declaration: Tag<'a>) -> Option<Tag<'a>> {
        // Checking a tag or an attribute takes far longer than copying its few bytes.
        let parts = || declaration.descendants().map(|tag| 1 + tag.attribute_count()).sum::<usize>();
        (self.report.afford(declaration.bytes()) && self.report.afford(PART_BYTES * parts())).then(|| {
            self.followed.push(declaration);
            declaration
        })
    }

    /// A vendor's attribute of `tag`.
    pub fn setting(&mut self, tag: Tag<'a>, namespace: Namespace, name: &str) -> Option<&'a str> {
        let (_, found) = tag.vendor_attributes().find(|(owner, found)| *owner == namespace && found.name() == name)?;
        self.honoured.insert(found.range().start);
        tag::filled(found.value())
    }

    /// A vendor's extension of `tag` that may occur once. A second is left for the audit.
    pub fn extension(&mut self, tag: Tag<'a>, namespace: Namespace, name: &str) -> Option<Tag<'a>> {
        let found = extensions_of(tag, namespace, name).next()?;
        self.honoured.insert(found.offset());
        Some(found)
    }

    /// A vendor's extensions of `tag` that may be repeated.
    pub fn extensions(&mut self, tag: Tag<'a>, namespace: Namespace, name: &str) -> Vec<Tag<'a>> {
        let found: Vec<_> = extensions_of(tag, namespace, name).collect();
        self.honoured.extend(found.iter().map(|extension| extension.offset()));
        found
    }

    pub fn has_honoured(&self, offset: usize) -> bool {
        self.honoured.contains(&offset)
    }
}

fn extensions_of<'a>(tag: Tag<'a>, namespace: Namespace, name: &str) -> impl Iterator<Item = Tag<'a>> {
    let extensions = tag.all("extensionElements").flat_map(Tag::children);
    extensions.filter(move |found| found.name() == name && found.namespace() == namespace)
}
