//! Text to an XML tree with BPMN's root, or the reason why there is none.

use roxmltree::{Document, ParsingOptions, TextPos};

use super::{
    lines::Lines,
    markup, past_limit,
    tag::{BPMN, Tag},
};
use crate::{Error, ErrorCode, limits};

/// Keeps the tree within wasm's memory. A model at the element limit, with its diagram, has half as many.
const XML_NODES: u32 = 8_000_000;

pub fn tree(text: &str) -> Result<Document<'_>, Error> {
    if text.len() > limits::FILE_BYTES {
        return Err(past_limit(limits::FILE_BYTES >> 20, "MiB"));
    }
    // XML allows nothing before the declaration, but a template literal usually begins with a line break.
    let markup = text.trim_start_matches(['\u{feff}', ' ', '\t', '\r', '\n']);
    markup::check_limits(markup)?;
    let options = ParsingOptions { nodes_limit: XML_NODES, ..ParsingOptions::default() };
    Document::parse_with_options(markup, options).map_err(|cause| refusal(&cause, &Lines::new(text, markup), markup))
}

/// The root, if it is BPMN's.
pub fn definitions<'a>(tree: &'a Document<'a>, lines: &Lines) -> Result<Tag<'a>, Error> {
    let root = Tag::root(tree);
    if root.kind() == "definitions" {
        return Ok(root);
    }
    let (name, namespace) = (root.name(), root.namespace_uri().unwrap_or("no namespace"));
    let message = format!("This is not BPMN 2.0: its root is <{name}> in {namespace}, not <definitions> in {BPMN}.");
    Err(Error::new(ErrorCode::NotBpmn, message).at_position(lines.line(root.offset()), lines.column(root.offset())))
}

fn refusal(cause: &roxmltree::Error, lines: &Lines, markup: &str) -> Error {
    use roxmltree::Error::*;
    let at = |offset| (lines.line(offset), lines.column(offset));
    let (reason, (line, column)) = match cause {
        NodesLimitReached => return past_limit(XML_NODES as usize, "XML nodes"),
        NamespacesLimitReached => return past_limit(u16::MAX.into(), "different namespaces"),
        DtdDetected => {
            let reason = "it has a DTD, which BPMN does not use; remove the <!DOCTYPE>";
            (reason.to_owned(), at(markup.find("<!DOCTYPE").unwrap_or(0)))
        }
        NoRootNode if markup.is_empty() => ("it is empty".to_owned(), at(0)),
        NoRootNode | UnclosedRootNode | UnexpectedEndOfStream => {
            ("it ends before its root element does, so it may be truncated".to_owned(), at(markup.len()))
        }
        _ => (cause.to_string().replace(&format!(" at {}", cause.pos()), ""), at(offset_of(cause.pos(), markup))),
    };
    let message = format!("The XML cannot be read at line {line}, column {column}: {reason}.");
    Error::new(ErrorCode::InvalidXml, message).at_position(line, column)
}

/// The parser counts rows by line feeds alone, and columns in characters.
fn offset_of(TextPos { row, col }: TextPos, markup: &str) -> usize {
    let start: usize = markup.split_inclusive('\n').take(row as usize - 1).map(str::len).sum();
    start + markup[start..].chars().take(col as usize - 1).map(char::len_utf8).sum::<usize>()
}
