//! Shortens text that a message quotes.

const QUOTED_CHARACTERS: usize = 120;

/// The start of `text`, marked if there is more.
#[inline(never)]
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(QUOTED_CHARACTERS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
