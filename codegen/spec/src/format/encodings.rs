use crate::{EnumId, EnumValue, Format, LetId, Origin, Rating};

/// The ways in which short vectors are stored, picked by the values of some enums.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct EncodingSet {
    /// Its name, in snake case.
    pub name: String,
    /// What it encodes, in Markdown.
    pub doc: String,
    /// The enums whose values pick a row.
    pub keys: Vec<EnumId>,
    /// Its rows. No two apply to the same values.
    pub rows: Vec<EncodingRow>,
    /// Where it is written.
    pub origin: Origin,
}

/// One way to store a vector: each lane is `(stored - bias)` and then the factor.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct EncodingRow {
    /// For each key, the positions in its enum of the values that the row applies to.
    pub keys: Vec<Vec<usize>>,
    /// The type of a stored lane.
    pub stored: LaneType,
    /// The number of lanes, from 1 to 4.
    pub lanes: usize,
    /// The stored position of each lane, where they are not in order.
    pub order: Option<Vec<usize>>,
    /// What is subtracted from a stored lane.
    pub bias: f64,
    /// What the difference is multiplied or divided by.
    pub factor: Option<Factor>,
    /// The last lane is a whole number of this type, with no bias or factor.
    pub w: Option<LaneType>,
    /// The lanes stay integers.
    pub integers: bool,
    /// Its note, in Markdown.
    pub doc: String,
    /// How well it is known.
    pub rating: Rating,
    /// Where it is written.
    pub origin: Origin,
}

/// How a lane is scaled.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Factor {
    /// Multiplied by a number.
    Scale(f64),
    /// Divided by a number.
    Divisor(f64),
    /// Divided by a named expression of the root.
    DivisorOfFile(LetId),
}

/// The type of a stored lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names are those of Rust's types")]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum LaneType {
    U8,
    I8,
    U16,
    I16,
    F16,
    F32,
}

impl LaneType {
    /// Every type.
    pub const ALL: [Self; 6] = [Self::U8, Self::I8, Self::U16, Self::I16, Self::F16, Self::F32];

    /// Its name in a schema.
    pub const fn name(self) -> &'static str {
        ["u8", "i8", "u16", "i16", "f16", "f32"][self as usize]
    }

    /// Its size in bytes.
    pub const fn size(self) -> usize {
        [1, 1, 2, 2, 2, 4][self as usize]
    }

    /// Whether it is `f16` or `f32`.
    pub const fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::F32)
    }
}

impl EncodingSet {
    /// For each key, the values that a row applies to.
    pub fn values<'a>(&self, format: &'a Format, row: &EncodingRow) -> Vec<Vec<&'a EnumValue>> {
        let of =
            |(&key, positions): (&EnumId, &Vec<usize>)| positions.iter().map(|&at| &format[key].values[at]).collect();
        self.keys.iter().zip(&row.keys).map(of).collect()
    }
}

impl EncodingRow {
    /// Each choice of one value for every key, as positions in their enums.
    pub fn combinations(&self) -> Vec<Vec<usize>> {
        self.keys.iter().fold(vec![Vec::new()], |starts, values| {
            starts.iter().flat_map(|start| values.iter().map(move |&value| [start, &[value][..]].concat())).collect()
        })
    }

    /// The stored type, such as `u8[4]`.
    pub fn stored_type(&self) -> String {
        format!("{}[{}]", self.stored.name(), self.lanes)
    }

    /// The rule in plain text, such as `(x - 127) / 127; W is a whole u8`.
    pub fn rule(&self, format: &Format) -> String {
        let biased = if self.bias == 0.0 { "x".to_owned() } else { format!("(x - {})", self.bias) };
        let mut rule = match self.factor {
            Some(Factor::Scale(scale)) => format!("{biased} * {scale}"),
            Some(Factor::Divisor(divisor)) => format!("{biased} / {divisor}"),
            Some(Factor::DivisorOfFile(divisor)) => format!("{biased} / {}", format[divisor].name),
            None if self.integers => "integers, as stored".to_owned(),
            None if self.bias == 0.0 => "as stored".to_owned(),
            None => biased,
        };
        if let Some(w) = self.w {
            rule += &format!("; W is a whole {}", w.name());
        }
        if let Some(order) = &self.order {
            let letter = |stored| order.iter().position(|&at| at == stored).map(|lane| ["X", "Y", "Z", "W"][lane]);
            rule += &format!("; stored as {}", (0..self.lanes).filter_map(letter).collect::<Vec<_>>().join(", "));
        }
        rule
    }
}
