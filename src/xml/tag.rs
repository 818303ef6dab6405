//! An XML element, seen by namespace and never by prefix.
//!
//! The accessors are called from everywhere, so they are kept out of line to keep the wasm small.

use roxmltree::{Attribute, Document, Node};

pub const BPMN: &str = "http://www.omg.org/spec/BPMN/20100524/MODEL";
pub const TOKENWAY: &str = "urn:tokenway:bpmn";

/// Whose vocabulary a name belongs to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Namespace {
    None,
    Bpmn,
    Tokenway,
    Zeebe,
    /// Activiti and its descendants Camunda 7, Operaton and Flowable, which share most of their extensions.
    Activiti,
    Other,
}

/// An XML element. The word *element* is kept for BPMN's flow nodes.
#[derive(Clone, Copy)]
pub struct Tag<'a> {
    node: Node<'a, 'a>,
    kind: &'a str,
}

impl<'a> Tag<'a> {
    pub fn root(tree: &'a Document<'a>) -> Self {
        Self::new(tree.root_element())
    }

    #[inline(never)]
    fn new(node: Node<'a, 'a>) -> Self {
        let name = node.tag_name();
        Self { node, kind: if name.namespace() == Some(BPMN) { name.name() } else { "" } }
    }

    /// Its name if it is one of BPMN's own, else empty.
    pub fn kind(self) -> &'a str {
        self.kind
    }

    /// Its name without a prefix.
    #[inline(never)]
    pub fn name(self) -> &'a str {
        self.node.tag_name().name()
    }

    /// Its name as the file spells it, for messages.
    pub fn spelling(self) -> &'a str {
        self.spelling_at(self.offset() + 1)
    }

    /// The name, with its prefix, of the tag or attribute at `offset`.
    #[inline(never)]
    pub fn spelling_at(self, offset: usize) -> &'a str {
        let rest = &self.node.document().input_text()[offset..];
        &rest[..rest.bytes().position(|byte| b" \t\r\n=/>".contains(&byte)).unwrap_or(0)]
    }

    /// Where it starts, which also identifies it.
    pub fn offset(self) -> usize {
        self.node.range().start
    }

    /// Its length in the file, with all that it contains.
    pub fn bytes(self) -> usize {
        self.node.range().len()
    }

    /// Whether `word` stands anywhere in the tag's text.
    pub fn mentions(self, word: &str) -> bool {
        self.node.document().input_text()[self.node.range()].contains(word)
    }

    #[inline(never)]
    pub fn namespace_uri(self) -> Option<&'a str> {
        self.node.tag_name().namespace()
    }

    #[inline(never)]
    pub fn namespace(self) -> Namespace {
        self.classify(self.namespace_uri())
    }

    /// The namespace that `prefix` stands for here.
    #[inline(never)]
    pub fn uri_of(self, prefix: &str) -> Option<&'a str> {
        self.node.lookup_namespace_uri(Some(prefix))
    }

    #[inline(never)]
    fn classify(self, uri: Option<&str>) -> Namespace {
        match uri {
            None | Some("") => Namespace::None,
            Some(BPMN) => Namespace::Bpmn,
            Some("http://camunda.org/schema/zeebe/1.0") => Namespace::Zeebe,
            Some(
                "http://activiti.org/bpmn"
                | "http://camunda.org/schema/1.0/bpmn"
                | "http://flowable.org/bpmn"
                | "http://operaton.org/schema/1.0/bpmn",
            ) => Namespace::Activiti,
            // Lenient, because an outcome that is dropped over a misspelt URI would change the route unnoticed.
            Some(uri) if uri.contains("tokenway") || self.uri_of("tokenway") == Some(uri) => Namespace::Tokenway,
            Some(_) => Namespace::Other,
        }
    }

    /// An attribute with no namespace, exactly as written.
    #[inline(never)]
    pub fn verbatim(self, name: &str) -> Option<&'a str> {
        // The parser's own look-up would also match a vendor's attribute of the same name.
        let mut attributes = self.node.attributes();
        attributes.find(|found| found.name() == name && found.namespace().is_none()).map(|found| found.value())
    }

    /// An attribute with no namespace, trimmed. An empty one counts as absent.
    #[inline(never)]
    pub fn attribute(self, name: &str) -> Option<&'a str> {
        self.verbatim(name).and_then(filled)
    }

    #[inline(never)]
    pub fn owned(self, name: &str) -> Option<String> {
        self.attribute(name).map(str::to_owned)
    }

    /// What to call it: its name, or else its id.
    #[inline(never)]
    pub fn name_or_id(self) -> Option<&'a str> {
        self.attribute("name").or_else(|| self.attribute("id"))
    }

    pub fn attribute_count(self) -> usize {
        self.node.attributes().len()
    }

    /// The names and values of the attributes that have no namespace.
    pub fn plain_attributes(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.node.attributes().filter(|found| found.namespace().is_none()).map(|found| (found.name(), found.value()))
    }

    /// The attributes that have a namespace.
    pub fn vendor_attributes(self) -> impl Iterator<Item = (Namespace, Attribute<'a, 'a>)> {
        let qualified = self.node.attributes().filter(|attribute| attribute.namespace().is_some());
        qualified.map(move |attribute| (self.classify(attribute.namespace()), attribute))
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        let mut next = self.node.first_child();
        std::iter::from_fn(move || Self::advance(&mut next))
    }

    /// The first tag among `next` and its later siblings, past which `next` then stands.
    #[inline(never)]
    fn advance(next: &mut Option<Node<'a, 'a>>) -> Option<Self> {
        loop {
            let node = (*next)?;
            *next = node.next_sibling();
            if node.is_element() {
                return Some(Self::new(node));
            }
        }
    }

    /// Itself and all that it contains, in document order.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        self.node.descendants().filter(Node::is_element).map(Self::new)
    }

    /// The BPMN children of one kind.
    pub fn all(self, kind: &'static str) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.kind == kind)
    }

    #[inline(never)]
    pub fn child(self, kind: &'static str) -> Option<Self> {
        self.all(kind).next()
    }

    /// The text directly inside, trimmed, if there is any. A comment may have split it.
    #[inline(never)]
    pub fn text(self) -> Option<String> {
        let text: String = self.node.children().filter(Node::is_text).filter_map(|part| part.text()).collect();
        filled(&text).map(str::to_owned)
    }
}

/// `text` trimmed, unless that leaves nothing.
#[inline(never)]
pub fn filled(text: &str) -> Option<&str> {
    Some(text.trim()).filter(|text| !text.is_empty())
}

/// An `xsd:boolean`.
pub fn boolean(text: &str) -> Option<bool> {
    match text {
        "true" | "1" => Some(true),
        "false" | "0" => Some(false),
        _ => None,
    }
}
