//! Vendors' text as the definition's templates and formulas, in which a leading `=` is FEEL and `${…}` is JUEL.

use crate::model::Formula;

pub const NULL: &str = "= null";

/// What a file calls the language of an expression that begins with `=>`, for the sake of other tools.
const JAVASCRIPT: &str = "urn:tokenway:javascript";

const FEEL_KEYWORDS: [&str; 20] = [
    "and",
    "between",
    "else",
    "every",
    "external",
    "false",
    "for",
    "function",
    "if",
    "in",
    "instance",
    "not",
    "null",
    "of",
    "or",
    "return",
    "satisfies",
    "some",
    "then",
    "true",
];

/// An expression that names no language.
pub fn formula(text: String) -> Formula {
    Formula { text, language: None }
}

/// An expression in the language that the file names. A definition does not repeat what a leading `=>` says.
pub fn formula_in(text: String, language: Option<&str>) -> Formula {
    let language = language.filter(|&name| name != JAVASCRIPT || !text.starts_with("=>")).map(str::to_owned);
    Formula { text, language }
}

/// The language that a file names for `formula`.
pub fn language_of(formula: &Formula) -> Option<&str> {
    formula.language.as_deref().or(formula.text.starts_with("=>").then_some(JAVASCRIPT))
}

/// A JUEL template as an expression, which is known for JUEL only if it opens with `${`.
pub fn juel_formula(text: &str) -> Formula {
    let is_open = text.starts_with("${") || text.starts_with("#{");
    formula(if is_open { text.to_owned() } else { composite(text) })
}

pub fn has_juel(text: &str) -> bool {
    text.contains("${") || text.contains("#{")
}

/// Zeebe's text, in which `${…}` means nothing.
pub fn from_zeebe(text: &str) -> String {
    if !text.starts_with('=') && has_juel(text) { constant(text) } else { text.to_owned() }
}

/// The text of Activiti's family, in which a leading `=` means nothing.
pub fn from_activiti(text: &str) -> String {
    match text.strip_prefix('=') {
        Some(rest) if has_juel(rest) => format!("${{'='}}{rest}"),
        Some(_) => constant(text),
        None => text.to_owned(),
    }
}

/// Likewise, for where a lone `${…}` gives text too.
pub fn text_from_activiti(text: &str) -> String {
    if has_juel(text) { composite(text) } else { from_activiti(text) }
}

/// The JUEL template `text`, made to open with `${` and to give text.
fn composite(text: &str) -> String {
    format!("${{''}}{text}")
}

/// The expression whose value is `text`.
fn constant(text: &str) -> String {
    format!("= {}", feel_string(text))
}

/// The expression that reads the variable `name`.
pub fn variable(name: &str) -> String {
    format!("= {}", feel_name(name))
}

/// For where Activiti's family takes either an expression or the bare name of a variable.
pub fn variable_or_juel(text: &str) -> String {
    if has_juel(text) { from_activiti(text) } else { variable(text) }
}

pub fn feel_string(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => quoted.extend(['\\', character]),
            '\n' => quoted.push_str("\\n"),
            '\r' => quoted.push_str("\\r"),
            _ => quoted.push(character),
        }
    }
    quoted + "\""
}

/// A JUEL template in FEEL, if it is plain text, one constant or one path: those mean the same in both.
pub fn juel_as_feel(text: &str) -> Option<String> {
    if !has_juel(text) {
        return Some(feel_string(text));
    }
    let inner = text.strip_prefix(['$', '#'])?.strip_prefix('{')?.strip_suffix('}')?.trim();
    if matches!(inner, "true" | "false" | "null") || inner.parse::<i64>().is_ok() {
        return Some(inner.to_owned());
    }
    // The engine's own object is no variable, so FEEL would read null.
    if inner.split('.').next() == Some("execution") {
        return None;
    }
    let path: Option<Vec<_>> = inner.split('.').map(|name| is_identifier(name).then(|| feel_name(name))).collect();
    Some(path?.join("."))
}

pub fn feel_name(name: &str) -> String {
    if is_identifier(name) && !FEEL_KEYWORDS.contains(&name) { name.to_owned() } else { format!("`{name}`") }
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}
