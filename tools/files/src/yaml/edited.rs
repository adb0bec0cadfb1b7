//! Edited YAML, checked before it is deserialized, with the line of each value.

use std::collections::HashSet;

use layoutc_yaml_guard::Guard;
use saphyr_parser::{Event, ScalarStyle, ScanError, Span};
use serde::de::DeserializeOwned;
use serde_yaml::Value;

use super::{
    Mistake,
    slips::{BACKSLASH_ADVICE, Original, Scalar},
};

/// The key that a dump prints last, with the value `true`. Without it, a dump that is cut short would be valid.
pub const END_KEY: &str = "end_of_dump";

/// YAML that is within the limits, and has none of the slips that would silently change a text.
#[derive(Debug)]
pub struct Edited<'t> {
    text: &'t str,
    /// Every value, each after the list or map that holds it.
    values: Vec<Located>,
    /// The first number that an `f32` cannot hold.
    overflow: Option<Mistake>,
}

/// Where a value is.
#[derive(Debug)]
struct Located {
    /// The position of the list or map that holds it, in [`Edited::values`].
    parent: Option<usize>,
    /// Its key there, or its index.
    step: String,
    line: usize,
}

impl<'t> Edited<'t> {
    /// Checks `text`, which is an edited dump of `original`. A text that the original has is never taken for a slip.
    ///
    /// # Errors
    /// The line of a syntax error, a limit, or a slip: a backslash in double quotes, a value that is missing or cut
    /// off by `#`, curly quotes, a lost quote, a repeated key, a control character, or text that went through the wrong code page.
    pub fn check(text: &'t str, original: &Value) -> Result<Self, Mistake> {
        Self::read(text, Some(Original::of(original)), Guard::default())
    }

    /// The same for a dump that is read with [`parse`](super::parse), and may nest as deep as that allows.
    ///
    /// # Errors
    /// Those of [`check`](Self::check).
    pub fn check_tree(text: &'t str, original: Option<&Value>) -> Result<Self, Mistake> {
        Self::read(text, original.map(Original::of), Guard::with_depth(super::TREE_DEPTH_LIMIT))
    }

    /// Checks only that `text` is YAML that is safe to deserialize, with no key twice.
    ///
    /// # Errors
    /// The line of a syntax error, a limit or a repeated key.
    pub fn within_limits(text: &'t str) -> Result<Self, Mistake> {
        Self::read(text, None, Guard::default())
    }

    fn read(text: &'t str, original: Option<Original<'_>>, guard: Guard) -> Result<Self, Mistake> {
        let text = text.trim_start_matches('\u{FEFF}');
        let mut reader = Reader {
            edited: Self { text, values: Vec::new(), overflow: None },
            characters: text.chars().collect(),
            original,
            open: Vec::new(),
            guard,
        };
        for event in super::parse::parser(text) {
            let (event, span) = event.map_err(syntax_mistake)?;
            reader.read(event, span)?;
        }
        Ok(reader.edited)
    }

    /// The document as a `T`.
    ///
    /// # Errors
    /// The line of a value that a `T` cannot have.
    pub fn deserialize<T: DeserializeOwned>(&self) -> Result<T, Mistake> {
        Ok(serde_yaml::from_str(self.text)?)
    }

    /// Checks that the dump still has its [`END_KEY`].
    pub fn require_end(&self) -> Result<(), Mistake> {
        let message = format!("the file is cut short: a dump ends with the line `{END_KEY}: true`");
        self.child(0, END_KEY).map(drop).ok_or(Mistake { line: self.text.lines().count().max(1), message })
    }

    /// Checks a dump whose floats all have 32 bits. serde_yaml would make a larger number infinite.
    pub fn require_f32(&self) -> Result<(), Mistake> {
        self.overflow.clone().map_or(Ok(()), Err)
    }

    /// The line of a path such as `items[4].name`, or of as much of the path as the document has.
    pub fn line(&self, path: &str) -> usize {
        let mut steps = path.split(['.', '[', ']']).filter(|step| !step.is_empty());
        let (Ok(found) | Err(found)) = steps.try_fold(0, |parent, step| self.child(parent, step).ok_or(parent));
        self.values.get(found).map_or(1, |value| value.line)
    }

    fn child(&self, parent: usize, step: &str) -> Option<usize> {
        self.values.iter().position(|value| value.parent == Some(parent) && value.step == step)
    }
}

/// One pass over the parser's events.
struct Reader<'t, 'o> {
    edited: Edited<'t>,
    /// The text, as the parser's positions count it.
    characters: Vec<char>,
    /// With none, slips are not looked for.
    original: Option<Original<'o>>,
    open: Vec<Open>,
    guard: Guard,
}

/// A list or a map that has not ended yet.
struct Open {
    /// Its position in [`Edited::values`].
    value: usize,
    next: Next,
    /// The keys of a map so far.
    keys: HashSet<String>,
}

/// What an open list or map takes next.
enum Next {
    Item(usize),
    Key,
    /// The value of a key that ends at this character.
    Value(String, usize),
}

impl Reader<'_, '_> {
    fn read(&mut self, event: Event<'_>, span: Span) -> Result<(), Mistake> {
        let mistake = |message| Mistake { line: span.start.line(), message };
        self.guard.admit(&event).map_err(|excess| mistake(excess.to_string()))?;
        match event {
            Event::SequenceStart(..) => self.start(Next::Item(0), span),
            Event::MappingStart(..) => self.start(Next::Key, span),
            Event::SequenceEnd | Event::MappingEnd => drop(self.open.pop()),
            Event::Scalar(text, style, _, tag) => {
                if (style == ScalarStyle::Plain || tag.is_some()) && overflows_f32(&text) {
                    let message = format!("{text} is too large for a 32-bit float; if it is text, put it in quotes");
                    self.edited.overflow.get_or_insert(mistake(message));
                }
                self.check_key(&text).map_err(mistake)?;
                self.check_scalar(&text, style, span).map_err(mistake)?;
                self.locate(&text, span);
            }
            Event::Alias(_) => self.locate("", span),
            _ => {}
        }
        Ok(())
    }

    fn start(&mut self, next: Next, span: Span) {
        self.locate("", span);
        self.open.push(Open { value: self.edited.values.len().saturating_sub(1), next, keys: HashSet::new() });
    }

    /// Notes where a value starts. If a key is due, then `text` is that key.
    fn locate(&mut self, text: &str, span: Span) {
        let mut located = Located { parent: None, step: String::new(), line: span.start.line() };
        if let Some(open) = self.open.last_mut() {
            located.parent = Some(open.value);
            (located.step, open.next) = match &mut open.next {
                Next::Key => return open.next = Next::Value(text.into(), span.end.index()),
                Next::Item(index) => (index.to_string(), Next::Item(*index + 1)),
                Next::Value(key, _) => (std::mem::take(key), Next::Key),
            };
        }
        self.edited.values.push(located);
    }

    /// If a key is due, then `text` is that key, and its map must not have it yet.
    fn check_key(&mut self, text: &str) -> Result<(), String> {
        if let Some(Open { next: Next::Key, keys, .. }) = self.open.last_mut()
            && !keys.insert(text.into())
        {
            return Err(format!("`{text}` is given twice; remove one, or start a new item of a list with `- `"));
        }
        Ok(())
    }

    fn check_scalar(&self, text: &str, style: ScalarStyle, span: Span) -> Result<(), String> {
        let (key, end) = match self.open.last().map(|open| &open.next) {
            None | Some(Next::Key) => return Ok(()),
            // A missing value has no place of its own, so what follows it is what follows its key.
            Some(Next::Value(key, key_end)) if text.is_empty() => (key.as_str(), *key_end),
            Some(Next::Value(key, _)) => (key.as_str(), span.end.index()),
            Some(Next::Item(_)) => ("", span.end.index()),
        };
        let source = self.characters.get(span.start.index()..span.end.index()).unwrap_or_default();
        let after = self.characters.get(end..).unwrap_or_default();
        self.original.iter().try_for_each(|original| original.check(&Scalar { key, text, style, source, after }))
    }
}

/// The parser's error, with advice where its words hide the cause.
pub(super) fn syntax_mistake(error: ScanError) -> Mistake {
    let message = match error.info() {
        info if info.contains("quoted scalar, ") => format!("{info}; {BACKSLASH_ADVICE}"),
        info if info.ends_with("quoted scalar") => {
            format!("{info}; close the text with the straight quote that opens it")
        }
        info => info.to_owned(),
    };
    Mistake { line: error.marker().line(), message }
}

fn overflows_f32(scalar: &str) -> bool {
    scalar.parse::<f64>().is_ok_and(|number| number.is_finite() && (number as f32).is_infinite())
}
