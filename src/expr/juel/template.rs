//! Text with `${…}` or `#{…}` in it (JSR 245, 1.2).

use super::methods::COMPOSITE;
use super::syntax::{embedded, string};
use crate::expr::cursor::Parsed;
use crate::expr::datum::Datum;
use crate::expr::scopes::Scopes;
use crate::expr::tree::{Node, Program};

pub fn is_opening(text: &str) -> bool {
    text.starts_with("${") || text.starts_with("#{")
}

/// Compiles text in which expressions may stand. One that stands alone keeps its type; anything else is a string.
pub fn parse(source: &str) -> Parsed<Program> {
    let (mut scopes, mut parts, mut offset) = (Scopes::default(), Vec::new(), 0);
    let root = loop {
        let (text, opening) = literal_text(source, offset);
        let Some(opening) = opening else { break assemble(parts, &text) };
        let (expression, end) = embedded(source, opening + "${".len(), &mut scopes)?;
        parts.extend([string(&text), expression]);
        offset = end;
    };
    scopes.into_program(root)
}

/// The text from `start` up to the next opening that no backslash escapes, and where that is.
fn literal_text(source: &str, mut start: usize) -> (String, Option<usize>) {
    let (mut text, from) = (String::new(), start);
    let openings = source[from..].match_indices(['$', '#']).map(|(index, _)| from + index);
    for opening in openings.filter(|index| is_opening(&source[*index..])) {
        let Some(before_escape) = source[start..opening].strip_suffix('\\') else {
            return (text + &source[start..opening], Some(opening));
        };
        text.push_str(before_escape);
        start = opening;
    }
    (text + &source[start..], None)
}

/// `parts` alternates text and expressions, and `tail` follows them. Blanks around a lone expression are layout.
fn assemble(mut parts: Vec<Node>, tail: &str) -> Node {
    match &parts[..] {
        [] => string(tail),
        [Node::Constant(Datum::Text(head)), _] if head.trim().is_empty() && tail.trim().is_empty() => {
            parts.swap_remove(1)
        }
        _ => {
            parts.push(string(tail));
            Node::Call(&COMPOSITE, parts)
        }
    }
}
