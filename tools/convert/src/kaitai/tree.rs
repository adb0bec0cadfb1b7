//! YAML in which every value knows its line.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use saphyr_parser::{Event, Parser, ScalarStyle, StrInput};

use crate::Error;

/// How deep mappings and lists may nest.
const MAX_DEPTH: usize = 64;
/// How many bytes a file's aliases may stand for, in all. A value counts as its text and 16 more.
const MAX_ALIASED: usize = 1 << 20;

#[derive(Clone)]
pub(super) struct Node {
    pub line: usize,
    pub content: Rc<Content>,
}

pub(super) enum Content {
    Scalar { text: String, is_quoted: bool },
    List(Vec<Node>),
    Map(Vec<(Node, Node)>),
}

impl Node {
    /// The first document of a file.
    pub fn parse(file: &str, text: &str) -> Result<Self, Error> {
        let events = Parser::new_from_str(text.trim_start_matches('\u{FEFF}'));
        let mut builder = Builder { file, events, anchors: HashMap::new(), weight: 0, aliased: 0 };
        builder.node(0)?.ok_or_else(|| Error::new(file, 1, "the file is empty"))
    }

    pub fn text(&self) -> Option<&str> {
        if let Content::Scalar { text, .. } = &*self.content { Some(text) } else { None }
    }

    /// The elements of a list. Any other value is its own only element.
    pub fn items(&self) -> &[Self] {
        if let Content::List(items) = &*self.content { items } else { std::slice::from_ref(self) }
    }

    /// The keys and values of a mapping. Any other value has none.
    pub fn entries(&self) -> &[(Self, Self)] {
        if let Content::Map(entries) = &*self.content { entries } else { &[] }
    }

    /// Whether nothing is written here.
    pub fn is_null(&self) -> bool {
        matches!(&*self.content, Content::Scalar { text, is_quoted: false } if text.is_empty() || text == "~")
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        let (_, value) = self.entries().iter().find(|(name, _)| name.text() == Some(key))?;
        Some(value).filter(|value| !value.is_null())
    }

    /// The text under a key.
    pub fn text_of(&self, key: &str) -> Option<&str> {
        self.get(key)?.text()
    }
}

struct Builder<'a> {
    file: &'a str,
    events: Parser<'a, StrInput<'a>>,
    /// Each anchored node, with its weight.
    anchors: HashMap<usize, (Node, usize)>,
    /// The size of all nodes so far, with their aliases expanded.
    weight: usize,
    aliased: usize,
}

impl Builder<'_> {
    /// The next node, or `None` at the end of what encloses it.
    fn node(&mut self, depth: usize) -> Result<Option<Node>, Error> {
        let file = self.file;
        let Some(next) = self.events.next() else { return Ok(None) };
        let (event, span) = next
            .map_err(|error| Error::new(file, error.marker().line(), format!("this is not YAML: {}", error.info())))?;
        let line = span.start.line();
        if depth > MAX_DEPTH {
            return Err(Error::new(file, line, format!("this is nested more than {MAX_DEPTH} deep")));
        }
        let before = self.weight;
        let (content, anchor) = match event {
            Event::StreamStart | Event::DocumentStart(_) => return self.node(depth),
            Event::Scalar(text, style, anchor, _) => {
                self.weight += text.len();
                (Content::Scalar { text: text.into_owned(), is_quoted: style != ScalarStyle::Plain }, anchor)
            }
            Event::SequenceStart(anchor, _) => (Content::List(self.children(depth)?), anchor),
            Event::MappingStart(anchor, _) => (self.mapping(depth)?, anchor),
            Event::Alias(anchor) => return self.alias(anchor, line).map(Some),
            _ => return Ok(None),
        };
        self.weight += 16;
        let node = Node { line, content: Rc::new(content) };
        self.anchors.insert(anchor, (node.clone(), self.weight - before));
        Ok(Some(node))
    }

    fn children(&mut self, depth: usize) -> Result<Vec<Node>, Error> {
        std::iter::from_fn(|| self.node(depth + 1).transpose()).collect()
    }

    fn mapping(&mut self, depth: usize) -> Result<Content, Error> {
        let children = self.children(depth)?;
        let entries = Vec::from_iter(children.as_chunks().0.iter().map(|[key, value]| (key.clone(), value.clone())));
        let mut seen = HashSet::new();
        match entries.iter().find(|(key, _)| key.text().is_some_and(|text| !seen.insert(text))) {
            Some((key, _)) => Err(Error::new(self.file, key.line, "this key is given twice")),
            None => Ok(Content::Map(entries)),
        }
    }

    fn alias(&mut self, anchor: usize, line: usize) -> Result<Node, Error> {
        let found = self.anchors.get(&anchor).filter(|(_, weight)| self.aliased + weight <= MAX_ALIASED);
        let (node, weight) = found.ok_or_else(|| Error::new(self.file, line, "this alias stands for too much"))?;
        self.aliased += weight;
        self.weight += weight;
        Ok(node.clone())
    }
}
