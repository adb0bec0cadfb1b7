//! The entries of a YAML file, each with where it is written.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexMap;
use layoutc_yaml_guard::{Excess, Guard, typed_scalar};
use saphyr_parser::{Event, Parser, Span};

use serde_yaml::value::{Tag, TaggedValue};
use serde_yaml::{Mapping, Value};

use crate::diagnostic::{Focus, Report};
use crate::{Code, SchemaFile};

pub(crate) struct Node {
    span: Span,
    content: Content,
}

enum Content {
    /// The text as written, and the null, boolean or number that it spells, if any.
    Scalar(String, Option<Value>),
    List(Vec<Arc<Node>>),
    /// Each key's place, and its value.
    Map(IndexMap<String, (Span, Arc<Node>)>),
}

impl Content {
    /// Whether it has the type that YAML's tag `!!name` stands for.
    fn is_a(&self, name: &str) -> bool {
        matches!(
            (name, self),
            ("str" | "merge", Self::Scalar(..))
                | ("null", Self::Scalar(_, Some(Value::Null)))
                | ("bool", Self::Scalar(_, Some(Value::Bool(_))))
                | ("int" | "float", Self::Scalar(_, Some(Value::Number(_))))
                | ("seq", Self::List(_))
                | ("map", Self::Map(_))
        )
    }
}

struct Builder<'a> {
    file: &'a SchemaFile,
    report: &'a Report<'a>,
    events: Parser<'a, saphyr_parser::StrInput<'a>>,
    anchors: HashMap<usize, Arc<Node>>,
    guard: Guard,
    failed: bool,
}

impl Node {
    pub fn parse(file: &SchemaFile, report: &Report) -> Option<Arc<Self>> {
        let events = Parser::new_from_str(&file.text);
        let mut builder =
            Builder { file, report, events, anchors: HashMap::new(), guard: Guard::default(), failed: false };
        let mut root = None;
        loop {
            match builder.next()? {
                (Event::StreamEnd, _) => break,
                (Event::DocumentStart(_), span) if root.is_some() => {
                    builder.error(Code::YamlSyntax, span, "a second document starts here", "give it a file of its own");
                    return None;
                }
                (Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd, _) => {}
                event => root = Some(builder.node(event)?),
            }
        }
        let empty =
            || Arc::new(Self { span: Span::default(), content: Content::Scalar(String::new(), Some(Value::Null)) });
        (!builder.failed).then(|| root.unwrap_or_else(empty))
    }

    /// This node's data for the raw types. Merge keys are applied innermost first, so that a merged mapping may have
    /// its own. Keys are strings, and a number is tagged with its spelling, which counts where it is text.
    pub fn data(&self, file: &SchemaFile, report: &Report) -> Option<Value> {
        match &self.content {
            Content::Scalar(text, Some(number @ Value::Number(_))) => {
                Some(Value::Tagged(TaggedValue { tag: Tag::new(text), value: number.clone() }.into()))
            }
            Content::Scalar(text, typed) => Some(typed.clone().unwrap_or_else(|| text.as_str().into())),
            Content::List(nodes) => nodes.iter().map(|node| node.data(file, report)).collect(),
            Content::Map(nodes) => {
                let mut entries = Mapping::with_capacity(nodes.len());
                for (key, (_, node)) in nodes {
                    entries.insert(key.as_str().into(), node.data(file, report)?);
                }
                let mut data = Value::Mapping(entries);
                if let Some((span, _)) = nodes.get("<<")
                    && let Err(error) = data.apply_merge()
                {
                    syntax_error(file, bytes(&file.text, *span).start, &error.to_string(), report);
                    return None;
                }
                Some(data)
            }
        }
    }

    /// The entry at `key`, with the place of the key, which in a list is that of the element.
    fn child(&self, key: &str) -> Option<(Span, &Self)> {
        match &self.content {
            Content::Scalar(..) => None,
            Content::List(items) => items.get(key.parse::<usize>().ok()?).map(|item| (item.span, &**item)),
            Content::Map(entries) => entries.get(key).map(|(span, node)| (*span, &**node)).or_else(|| {
                let (_, merged) = entries.get("<<")?;
                match &merged.content {
                    Content::List(maps) => maps.iter().find_map(|map| map.child(key)),
                    _ => merged.child(key),
                }
            }),
        }
    }

    /// The entry at `path`, or else the nearest one around it.
    fn find(&self, path: &[String]) -> (Span, &Self) {
        let mut found = (self.span, self);
        for key in path {
            let Some(child) = found.1.child(key) else { break };
            found = child;
        }
        found
    }

    pub fn line_of(&self, path: &[String]) -> usize {
        self.find(path).0.start.line().max(1)
    }

    /// The bytes of the file's `text` to mark.
    pub fn span_of(&self, path: &[String], focus: &Focus, text: &str) -> Range<usize> {
        let (key, node) = self.find(path);
        match (focus, &node.content) {
            (Focus::Within(part), Content::Scalar(value, _)) if !value.is_empty() => {
                let whole = bytes(text, node.span);
                within(&text[whole.clone()], value, part)
                    .map_or(whole.clone(), |part| whole.start + part.start..whole.start + part.end)
            }
            (Focus::Value, Content::Scalar(value, _)) if !value.is_empty() => bytes(text, node.span),
            _ => bytes(text, key),
        }
    }
}

/// The parser counts characters.
fn bytes(text: &str, span: Span) -> Range<usize> {
    let byte = |index| text.char_indices().nth(index).map_or(text.len(), |(byte, _)| byte);
    byte(span.start.index())..byte(span.end.index().max(span.start.index()))
}

/// Where a part of a scalar's `value` is in its `written` form, which adds quotes, escapes and indentation.
fn within(written: &str, value: &str, part: &Range<usize>) -> Option<Range<usize>> {
    let mut source = written.char_indices().skip(usize::from(written.starts_with(['"', '\''])));
    let (mut start, mut end) = (None, 0);
    for (index, wanted) in value.char_indices().take_while(|(index, _)| *index < part.end) {
        if !wanted.is_whitespace() {
            let (at, _) = source.find(|(_, found)| *found == wanted)?;
            start = start.or((index >= part.start).then_some(at));
            end = at + wanted.len_utf8();
        }
    }
    Some(start.unwrap_or(end)..end)
}

impl<'a> Builder<'a> {
    fn error(&mut self, code: Code, span: Span, message: impl Into<String>, help: impl Into<String>) {
        self.failed = true;
        if !self.report.is_full() {
            self.report.error_in_text(code, &self.file.name, bytes(&self.file.text, span), message, help);
        }
    }

    fn next(&mut self) -> Option<(Event<'a>, Span)> {
        let refuse = |error: saphyr_parser::ScanError| {
            let at = bytes(&self.file.text, Span::empty(*error.marker())).start;
            syntax_error(self.file, at, error.info(), self.report);
        };
        let (event, span) = self.events.next_event()?.map_err(refuse).ok()?;
        let Err(excess) = self.guard.admit(&event) else { return Some((event, span)) };
        let (code, help) = match excess {
            Excess::Depth(_) => (Code::Limit, "no key of the language needs such nesting; flatten the value"),
            Excess::Aliases => (Code::Limit, "use fewer aliases of values that hold aliases"),
            Excess::Cycle => (Code::Cycle, "move the alias out of the value that it names"),
        };
        self.error(code, span, excess.to_string(), help);
        None
    }

    fn node(&mut self, (event, mut span): (Event<'a>, Span)) -> Option<Arc<Node>> {
        let (content, anchor, tag) = match event {
            Event::Scalar(text, style, anchor, tag) => {
                let typed = typed_scalar(&text, style, tag.as_deref());
                (Content::Scalar(text.into_owned(), typed), anchor, tag)
            }
            Event::SequenceStart(anchor, tag) => (self.list(&mut span)?, anchor, tag),
            Event::MappingStart(anchor, tag) => (self.map(&mut span)?, anchor, tag),
            Event::Alias(anchor) => return self.anchors.get(&anchor).cloned(),
            _ => return None,
        };
        if tag.is_some_and(|tag| !tag.is_yaml_core_schema() || !content.is_a(&tag.suffix)) {
            let message = "YAML reads a leading `!` as a tag, and this one does not name the value's type";
            self.error(Code::YamlSyntax, span, message, "put quotes around an expression that starts with `!`");
        }
        let node = Arc::new(Node { span, content });
        if anchor != 0 {
            self.anchors.insert(anchor, node.clone());
        }
        Some(node)
    }

    fn list(&mut self, span: &mut Span) -> Option<Content> {
        let mut items = Vec::new();
        loop {
            match self.next()? {
                (Event::SequenceEnd, end) => {
                    span.end = end.end;
                    return Some(Content::List(items));
                }
                event => items.push(self.node(event)?),
            }
        }
    }

    fn map(&mut self, span: &mut Span) -> Option<Content> {
        let mut entries = IndexMap::new();
        loop {
            let key = match self.next()? {
                (Event::MappingEnd, end) => {
                    span.end = end.end;
                    return Some(Content::Map(entries));
                }
                event => self.node(event)?,
            };
            let Content::Scalar(name, _) = &key.content else {
                self.error(Code::YamlSyntax, key.span, "a key must be a name", "put quotes around text with braces");
                return None;
            };
            let event = self.next()?;
            if let Some((first, _)) = entries.insert(name.clone(), (key.span, self.node(event)?)) {
                let help = format!("it is also on line {}; keep one of the two", first.start.line());
                self.error(Code::DuplicateKey, key.span, format!("the key `{name}` is given twice"), help);
            }
        }
    }
}

/// Reports that the text is not YAML at byte `at`, with the likely cause.
fn syntax_error(file: &SchemaFile, at: usize, message: &str, report: &Report) {
    let at = file.text.floor_char_boundary(at);
    // The parser blames a tab in the indentation on the plain value before it.
    let at = at + file.text[at..].find('\t').filter(|_| message.contains("found a tab")).unwrap_or(0);
    let line_start = file.text[..at].rfind('\n').map_or(0, |end| end + 1);
    let line = file.text[line_start..].lines().next().unwrap_or_default();
    let indentation = &line[..line.len() - line.trim_start_matches([' ', '\t', '-']).len()];
    let tab = indentation.find('\t').map(|tab| line_start + tab).or(file.text[at..].starts_with('\t').then_some(at));
    if let Some(tab) = tab {
        report.error_in_text(Code::Tab, &file.name, tab..tab + 1, "YAML does not allow a tab here", "use spaces");
    } else if let Some((space, wide)) = line.char_indices().find(|(_, found)| matches!(found, '\u{A0}' | '\u{3000}')) {
        let span = line_start + space..line_start + space + wide.len_utf8();
        let message = format!("this is not YAML, in which U+{:04X} is not a space: {message}", u32::from(wide));
        report.error_in_text(Code::YamlSyntax, &file.name, span, message, "type a plain space");
    } else {
        let is_alias = file.text[at..].starts_with('*');
        let help = if is_alias {
            "put the anchor, such as `&name`, before its alias in the same file, or put quotes around the value"
        } else {
            "check the indentation, and put quotes around a value that holds `: `, a bracket or a leading sign"
        };
        report.error_in_text(Code::YamlSyntax, &file.name, at..at + 1, format!("this is not YAML: {message}"), help);
    }
}
