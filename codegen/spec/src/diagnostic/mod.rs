//! Schema errors, and how they are shown.

mod code;
mod report;

use std::fmt;
use std::ops::{Deref, Range};
use std::path::PathBuf;

use layoutc_runtime::printable;

pub use code::Code;
pub(crate) use report::{Focus, Report};

/// How many errors one run reports for one format.
pub const MAX_ERRORS: usize = 100;

/// One thing that is wrong with a schema.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// Its kind.
    pub code: Code,
    /// What is wrong.
    pub message: String,
    /// A way to mend it.
    pub help: String,
    /// The file.
    pub file: PathBuf,
    /// The line, from 1.
    pub line: usize,
    /// The column, in characters from 1.
    pub column: usize,
    /// The offending line. It is empty when the error is about the whole file.
    pub source: String,
    span: Range<usize>,
}

impl Diagnostic {
    /// An error about the bytes `span` of a file's `text`.
    pub fn new(
        code: Code,
        file: impl Into<PathBuf>,
        text: &str,
        span: Range<usize>,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Self {
        let start = text.floor_char_boundary(span.start);
        let line_start = text[..start].rfind('\n').map_or(0, |end| end + 1);
        let source = text[line_start..].split('\n').next().unwrap_or_default();
        let end = text.floor_char_boundary(span.end).clamp(start, line_start + source.len());
        Self {
            code,
            message: message.into(),
            help: help.into(),
            file: file.into(),
            line: text[..line_start].matches('\n').count() + 1,
            column: text[line_start..start].chars().count() + 1,
            source: source.to_owned(),
            span: start - line_start..end - line_start,
        }
    }

    /// An error about a whole file.
    pub fn of_file(code: Code, file: impl Into<PathBuf>, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self::new(code, file, "", 0..0, message, help)
    }

    #[cfg(not(feature = "snippets"))]
    fn render(&self, _colour: bool) -> String {
        let Self { code, message, help, file, line, column, .. } = self;
        printable(&format!("{}:{line}:{column}: error[{}]: {message}; {help}", file.display(), code.name()))
    }

    #[cfg(feature = "snippets")]
    fn render(&self, colour: bool) -> String {
        use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

        let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
        let path = printable(&self.file.to_string_lossy());
        let group = Group::with_title(Level::ERROR.primary_title(printable(&self.message)).id(self.code.name()));
        let group = if self.source.is_empty() {
            group.element(annotate_snippets::Origin::path(path).line(self.line).char_column(self.column))
        } else {
            let edge = |at| printable(&self.source[..at]).len();
            let mark = AnnotationKind::Primary.span(edge(self.span.start)..edge(self.span.end));
            group.element(Snippet::source(printable(&self.source)).path(path).line_start(self.line).annotation(mark))
        };
        renderer.render(&[group.element(Level::HELP.message(printable(&self.help)))])
    }
}

/// Help for a name that is not one of `known`: the nearest of them, or else a list.
pub fn did_you_mean<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<_> = known.into_iter().collect();
    match nearest(name, &known) {
        Some(near) => format!("did you mean `{near}`?"),
        None if known.is_empty() => "there are none to choose from".into(),
        None => {
            let listed: Vec<_> = known.iter().take(24).map(|name| format!("`{name}`")).collect();
            format!("use one of {}{}", listed.join(", "), if known.len() > listed.len() { ", …" } else { "" })
        }
    }
}

/// The known name that `name` is likely a slip for.
pub(crate) fn nearest<'a>(name: &str, known: &[&'a str]) -> Option<&'a str> {
    let name: String = name.to_lowercase().chars().take(100).collect();
    let distances = known.iter().map(|known| (strsim::osa_distance(&name, &known.to_lowercase()), *known));
    let (distance, near) = distances.min_by_key(|(distance, _)| *distance)?;
    (distance <= (name.chars().count() / 3).max(1)).then_some(near)
}

/// All that is wrong with a schema. It displays as plain text.
#[derive(Clone, PartialEq, Eq)]
pub struct Diagnostics(Vec<Diagnostic>);

impl Diagnostics {
    /// Fails with these errors, if there are any.
    pub fn check(errors: Vec<Diagnostic>) -> Result<(), Self> {
        if errors.is_empty() { Ok(()) } else { Err(Self(errors)) }
    }

    /// The errors as snippets, with ANSI colours or without.
    pub fn render(&self, colour: bool) -> String {
        self.iter().map(|error| error.render(colour)).collect::<Vec<_>>().join("\n\n")
    }
}

impl From<Diagnostic> for Diagnostics {
    fn from(error: Diagnostic) -> Self {
        Self(vec![error])
    }
}

impl Deref for Diagnostics {
    type Target = [Diagnostic];

    fn deref(&self) -> &[Diagnostic] {
        &self.0
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

/// Shows the snippets, so that `unwrap` on a bad schema is readable.
impl fmt::Debug for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Diagnostics {}
