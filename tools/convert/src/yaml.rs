//! Writes YAML as a person would: few quotes, one row of a table on each line, and the columns aligned.
//!
//! ```
//! use layoutc_convert::yaml::{Map, Yaml};
//!
//! let row = |offset, name| Map::new().with("offset", Yaml::Hex(offset)).with("field", name).with("size", 4).row();
//! let record = Map::new().with("fields", vec![row(0, "magic"), row(4, "no")]);
//! assert_eq!(record.print(), "\
//! fields:
//!   - { offset: 0x00, field: magic, size: 4 }
//!   - { offset: 0x04, field: \"no\",  size: 4 }
//! ");
//! ```

/// A cell that is wider than this does not widen its column.
const WIDEST_CELL: usize = 36;

/// A value to print.
#[derive(Clone, Debug, PartialEq)]
pub enum Yaml {
    /// Text, which is quoted wherever YAML would read it as something else.
    Text(String),
    /// An integer in decimal.
    Int(i128),
    /// An integer in hexadecimal.
    Hex(u64),
    /// A floating-point number.
    Float(f64),
    /// `true` or `false`.
    Bool(bool),
    /// A list. It takes one line unless it holds mappings.
    List(Vec<Yaml>),
    /// A mapping with one entry on each line.
    Map(Map),
    /// A mapping on one line, which is aligned with the rows around it.
    Row(Map),
}

/// The entries of a mapping, in order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Map(pub Vec<(String, Yaml)>);

impl Map {
    /// A mapping with no entries.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an entry at the end.
    pub fn push(&mut self, key: impl Into<String>, value: impl Into<Yaml>) {
        self.0.push((key.into(), value.into()));
    }

    /// The mapping with one more entry.
    pub fn with(mut self, key: impl Into<String>, value: impl Into<Yaml>) -> Self {
        self.push(key, value);
        self
    }

    /// The mapping with one more entry, if there is a value.
    pub fn with_some(mut self, key: impl Into<String>, value: Option<impl Into<Yaml>>) -> Self {
        self.0.extend(value.map(|value| (key.into(), value.into())));
        self
    }

    /// The mapping with one more entry, unless the value is an empty text, list or mapping.
    pub fn with_filled(self, key: impl Into<String>, value: impl Into<Yaml>) -> Self {
        self.with_some(key, Some(value.into()).filter(|value| !value.is_empty()))
    }

    /// The mapping as a row of a table.
    pub fn row(self) -> Yaml {
        Yaml::Row(self)
    }

    /// The mapping as a whole file.
    pub fn print(&self) -> String {
        self.lines(0).into_iter().map(|line| line + "\n").collect()
    }

    /// The lines of a mapping that is `depth` levels down. Blank lines part the large entries of the first two levels.
    fn lines(&self, depth: usize) -> Vec<String> {
        let mut rows = aligned(self.0.iter().map(|(key, value)| (format!("{}:", text(key)), value))).into_iter();
        let mut lines = Vec::new();
        let mut follows_block = false;
        for (key, value) in &self.0 {
            let key = text(key);
            let block = value.block(depth + 1);
            let is_large = block.is_some() && (depth == 0 || depth == 1 && matches!(value, Yaml::Map(_)));
            if !lines.is_empty() && (is_large || follows_block) {
                lines.push(String::new());
            }
            follows_block = is_large;
            match (block, value) {
                (Some(block), _) => {
                    lines.push(format!("{key}:{}", if matches!(value, Yaml::Text(_)) { " |-" } else { "" }));
                    lines.extend(block.iter().map(|line| indented(line)));
                }
                (None, Yaml::Row(_)) => lines.extend(rows.next()),
                (None, _) => lines.push(format!("{key}: {}", value.flow())),
            }
        }
        lines
    }

    fn cells(&self) -> Vec<String> {
        self.0.iter().map(|(key, value)| format!("{}: {}", text(key), value.flow())).collect()
    }
}

impl Yaml {
    fn is_empty(&self) -> bool {
        match self {
            Self::Text(text) => text.is_empty(),
            Self::List(items) => items.is_empty(),
            Self::Map(map) | Self::Row(map) => map.0.is_empty(),
            Self::Int(_) | Self::Hex(_) | Self::Float(_) | Self::Bool(_) => false,
        }
    }

    /// The value on one line.
    fn flow(&self) -> String {
        match self {
            Self::Text(value) => text(value),
            Self::Int(value) => value.to_string(),
            Self::Hex(value) => format!("0x{value:02X}"),
            Self::Float(value) => serde_yaml::Number::from(*value).to_string(),
            Self::Bool(value) => value.to_string(),
            Self::List(items) => format!("[{}]", items.iter().map(Self::flow).collect::<Vec<_>>().join(", ")),
            Self::Map(map) | Self::Row(map) if map.0.is_empty() => "{}".into(),
            Self::Map(map) | Self::Row(map) => format!("{{ {} }}", map.cells().join(", ")),
        }
    }

    /// The lines of a value that reads better on several.
    fn block(&self, depth: usize) -> Option<Vec<String>> {
        match self {
            Self::Text(text) if fits_a_literal_block(text) => Some(text.lines().map(String::from).collect()),
            Self::Map(map) if !map.0.is_empty() => Some(map.lines(depth)),
            Self::List(items) if items.iter().any(|item| matches!(item, Self::Map(_) | Self::Row(_))) => {
                Some(list_lines(items))
            }
            _ => None,
        }
    }
}

fn list_lines(items: &[Yaml]) -> Vec<String> {
    let mut rows = aligned(items.iter().map(|item| ("-".to_owned(), item))).into_iter();
    let mut lines = Vec::new();
    for item in items {
        match item {
            Yaml::Row(_) => lines.extend(rows.next()),
            Yaml::Map(map) if !map.0.is_empty() => {
                let block = map.lines(2);
                lines.push(format!("- {}", block[0]));
                lines.extend(block[1..].iter().map(|line| indented(line)));
            }
            _ => lines.push(format!("- {}", item.flow())),
        }
    }
    lines
}

fn indented(line: &str) -> String {
    if line.is_empty() { String::new() } else { format!("  {line}") }
}

/// A line for each value that is a row, behind its label. The keys that all rows start with form columns.
fn aligned<'a>(values: impl Iterator<Item = (String, &'a Yaml)>) -> Vec<String> {
    let rows = values.filter_map(|(label, value)| if let Yaml::Row(map) = value { Some((label, map)) } else { None });
    let rows: Vec<_> = rows.collect();
    let key = |map: &'a Map, column: usize| map.0.get(column).map(|(key, _)| key);
    let is_shared = |&column: &usize| {
        let first = rows.first().and_then(|(_, map)| key(map, column));
        first.is_some() && rows.iter().all(|(_, map)| key(map, column) == first)
    };
    let columns = (0..).take_while(is_shared).count();
    let cells: Vec<_> = rows.iter().map(|(_, map)| map.cells()).collect();
    let widths: Vec<_> = (0..columns).map(|column| widest(cells.iter().map(|row| &row[column]))).collect();
    let label_width = widest(rows.iter().map(|(label, _)| label));

    let line = |((label, _), cells): (&(String, &Map), &Vec<String>)| {
        let Some((last, others)) = cells.split_last() else { return format!("{label} {{}}") };
        let padded = others.iter().enumerate().map(|(column, cell)| {
            let width = widths.get(column).map_or(0, |width| width + 1);
            format!("{:width$} ", format!("{cell},"))
        });
        format!("{label:label_width$} {{ {}{last} }}", padded.collect::<String>())
    };
    rows.iter().zip(&cells).map(line).collect()
}

fn widest<'a>(cells: impl Iterator<Item = &'a String>) -> usize {
    cells.map(|cell| cell.chars().count()).filter(|&width| width <= WIDEST_CELL).max().unwrap_or(0)
}

/// Text on one line, bare where both YAML 1.1 and 1.2 read it back as the same text.
fn text(text: &str) -> String {
    const WORDS: [&str; 7] = ["true", "false", "null", "yes", "no", "on", "off"];
    let is_bare = text.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && text.chars().all(|character| character.is_alphanumeric() || " _-.()+*/=<>!;'".contains(character))
        && !text.ends_with(' ')
        && !WORDS.iter().any(|word| word.eq_ignore_ascii_case(text));
    if is_bare {
        return text.into();
    }
    let escaped = text.chars().map(|character| match character {
        '"' | '\\' => format!("\\{character}"),
        '\n' => "\\n".into(),
        '\0' => "\\0".into(),
        _ if needs_escape(character) => format!("\\u{:04X}", u32::from(character)),
        _ => character.into(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

/// Whether YAML refuses the character or reads it as a line end, or it turns the text around it in an editor.
fn needs_escape(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}')
}

fn fits_a_literal_block(text: &str) -> bool {
    text.contains('\n')
        && text.lines().all(|line| line.trim_end() == line)
        && text.trim() == text
        && !text.contains(|character| character != '\n' && needs_escape(character))
}

macro_rules! conversions {
    ($($ty:ty => $variant:ident,)*) => {$(
        impl From<$ty> for Yaml {
            fn from(value: $ty) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

conversions! {
    &str => Text,
    &String => Text,
    String => Text,
    i32 => Int,
    u32 => Int,
    i64 => Int,
    u64 => Int,
    i128 => Int,
    f64 => Float,
    bool => Bool,
    Map => Map,
}

impl<T: Into<Yaml>> From<Vec<T>> for Yaml {
    fn from(items: Vec<T>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}
