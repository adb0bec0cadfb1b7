//! What stands between `{{` and `}}`.

use indexmap::IndexMap;

use super::{Fault, find};
use crate::{EnumId, Format, Level, Literal, RecordId};

/// An item that a page places.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Block {
    /// A record's grid and table.
    Record(RecordId),
    /// An enum or a bit field.
    Enum(EnumId),
    /// One of [`Format::tables`].
    Table(usize),
    /// One of [`Format::encodings`].
    Encodings(usize),
    /// One of [`Format::claims`].
    Claim(usize),
    /// The map of a file's sections.
    Layout,
    /// How the records refer to each other.
    Diagram,
}

/// How well a sentence is known.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mark {
    /// Its level.
    pub level: Level,
    /// Keys of [`Format::games`]. With none, it is about the subject games.
    pub games: Vec<String>,
    /// Keys of [`Format::sources`].
    pub sources: Vec<String>,
}

pub(super) enum Directive {
    Block(Block),
    Mark(Mark),
    Text(String),
}

/// How each directive but a mark is written.
const FORMS: &[&str] = &[
    "record NAME",
    "enum NAME",
    "table NAME",
    "encodings NAME",
    "claim NAME",
    "layout",
    "diagram",
    "figure CLAIM GAME",
    "population RECORD GAME",
    "constant NAME",
];

impl Directive {
    pub(super) fn parse(format: &Format, inside: &str) -> Result<Self, Fault> {
        let mut words = inside.split_whitespace();
        let keyword = words.next().unwrap_or_default();
        let arguments: Vec<_> = words.collect();
        if let Some(level) = Level::ALL.into_iter().find(|level| level.name().eq_ignore_ascii_case(keyword)) {
            return Mark::parse(format, level, &arguments).map(Self::Mark);
        }
        Ok(match (keyword, &arguments[..]) {
            ("layout", []) => Self::Block(Block::Layout),
            ("diagram", []) => Self::Block(Block::Diagram),
            (_, [name]) if let Some(block) = Block::named(format, keyword, name) => Self::Block(block?),
            ("figure", [name, game]) => {
                let figure = for_game(&format.claims[claim(format, name)?].published, "published figure", name, game)?;
                Self::Text(format!("{} of {}", thousands(figure.holds), thousands(figure.of)))
            }
            ("population", [name, game]) => {
                Self::Text(thousands(*for_game(&format[record(format, name)?].population, "population", name, game)?))
            }
            ("constant", [name]) => Self::Text(spell(&format.constants[constant(format, name)?].value)),
            _ => return Err(misuse(keyword)),
        })
    }
}

impl Block {
    /// The item that a directive or a link names, if `kind` is a kind of item.
    pub(super) fn named(format: &Format, kind: &str, name: &str) -> Option<Result<Self, Fault>> {
        Some(match kind {
            "record" => record(format, name).map(Self::Record),
            "enum" => find("enum", name, format.enums.iter().map(|item| &item.name)).map(EnumId).map(Self::Enum),
            "table" => find("table", name, format.tables.iter().map(|item| &item.name)).map(Self::Table),
            "encodings" => find("encodings", name, format.encodings.iter().map(|item| &item.name)).map(Self::Encodings),
            "claim" => claim(format, name).map(Self::Claim),
            _ => return None,
        })
    }
}

impl Mark {
    fn parse(format: &Format, level: Level, words: &[&str]) -> Result<Self, Fault> {
        let mut mark = Self { level, games: Vec::new(), sources: Vec::new() };
        for &word in words {
            let is_game =
                find("game or source", word, format.games.keys().chain(format.sources.keys()))? < format.games.len();
            if is_game { &mut mark.games } else { &mut mark.sources }.push(word.to_owned());
        }
        if level == Level::Sourced && mark.sources.is_empty() {
            return Err(Fault::malformed("a Sourced sentence has no source", "name one: `{{sourced SOURCE}}`"));
        }
        Ok(mark)
    }
}

pub(super) fn record(format: &Format, name: &str) -> Result<RecordId, Fault> {
    find("record", name, format.records.iter().map(|item| &item.name)).map(RecordId)
}

pub(super) fn constant(format: &Format, name: &str) -> Result<usize, Fault> {
    find("constant", name, format.constants.iter().map(|item| &item.name))
}

fn claim(format: &Format, name: &str) -> Result<usize, Fault> {
    find("claim", name, format.claims.iter().map(|item| &item.name))
}

fn for_game<'m, T>(values: &'m IndexMap<String, T>, what: &str, name: &str, game: &str) -> Result<&'m T, Fault> {
    values.get(game).ok_or_else(|| {
        let games: Vec<_> = values.keys().map(|game| format!("`{game}`")).collect();
        let help = if games.is_empty() { "give it one".into() } else { format!("it has one for {}", games.join(", ")) };
        Fault::malformed(format!("`{name}` has no {what} for `{game}`"), help)
    })
}

fn misuse(keyword: &str) -> Fault {
    let first = |form: &'static str| form.split(' ').next().unwrap_or(form);
    match FORMS.iter().find(|form| first(form) == keyword) {
        Some(form) => {
            Fault::malformed(format!("`{keyword}` has the wrong arguments"), format!("write `{{{{{form}}}}}`"))
        }
        None => {
            let known = FORMS.iter().copied().map(first).chain(Level::ALL.map(Level::name));
            Fault::Unknown { kind: "directive", name: keyword.to_owned(), known: known.map(str::to_owned).collect() }
        }
    }
}

/// A number with commas between its thousands.
pub fn thousands(number: u64) -> String {
    layoutc_runtime::Grouped(number).to_string()
}

/// A value as a sentence or a table gives it.
pub fn spell(value: &Literal) -> String {
    match value {
        Literal::Int(value) => value.to_string(),
        Literal::Float(value) => format!("{value:?}"),
        Literal::Bool(value) => value.to_string(),
        Literal::Bytes(bytes) => format!("\"{}\"", bytes.escape_ascii()).replace("\\x00", "\\0"),
        Literal::Text(text) => text.clone(),
        Literal::List(values) => values.iter().map(spell).collect::<Vec<_>>().join(", "),
    }
}
