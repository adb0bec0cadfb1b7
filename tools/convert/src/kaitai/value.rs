//! Typed expressions of a schema, as text.

use super::load::built_in;
use super::shape::RecordId;
use super::spec::{Attribute, Kind};

/// The operators of a schema, loosest first.
const LEVELS: [&str; 12] = ["if", "||", "&&", "== != < <= > >=", "|", "^", "&", "<< >>", "+ -", "* / %", "!", "."];

/// An expression of the schema.
#[derive(Clone, PartialEq)]
pub(super) struct Value {
    /// It is empty for the record that the expression is in.
    pub text: String,
    /// The position of its outermost operator in [`LEVELS`].
    level: usize,
    pub ty: Ty,
}

#[derive(Clone, PartialEq)]
pub(super) enum Ty {
    /// An integer that cannot be negative.
    Natural,
    Int,
    Float,
    Bool,
    Text,
    Bytes,
    /// Bytes that Kaitai Struct has as text, with one character for each.
    Chars,
    Record(RecordId),
    List(Box<Ty>),
    /// This member of this record.
    Union(RecordId, usize),
    /// The `_io` of the record that the text names.
    Stream(RecordId),
    /// A condition and two values that no `if` of a schema can pick. Only their members can be read.
    Either(Box<[Value; 3]>),
}

pub(super) fn level(operator: &str) -> usize {
    LEVELS.iter().position(|level| level.split(' ').any(|known| known == operator)).expect("it is an operator")
}

impl Value {
    pub fn atom(text: impl Into<String>, ty: Ty) -> Self {
        Self { text: text.into(), level: level("."), ty }
    }

    pub fn int(value: i128) -> Self {
        let (level, ty) = if value < 0 { (level("!"), Ty::Int) } else { (level("."), Ty::Natural) };
        Self { text: value.to_string(), level, ty }
    }

    pub fn this(record: RecordId) -> Self {
        Self::atom("", Ty::Record(record))
    }

    pub fn with_type(&self, ty: Ty) -> Self {
        Self { ty, ..self.clone() }
    }

    /// The member of a record.
    pub fn dot(&self, name: &str, ty: Ty) -> Self {
        Self::atom(if self.text.is_empty() { name.into() } else { format!("{}.{name}", self.at(level("."))) }, ty)
    }

    /// Its text, as an operand of this level.
    pub fn at(&self, level: usize) -> String {
        if self.level < level { format!("({})", self.text) } else { self.text.clone() }
    }

    pub fn binary(&self, operator: &str, right: &Self, ty: Ty) -> Self {
        match (self.text.as_str(), operator, right.text.as_str()) {
            (_, "+" | "-", "0") => self.clone(),
            ("0", "+", _) => right.clone(),
            _ => {
                let own = level(operator);
                // Few readers know how tightly the operators on bits bind, so their operands get brackets.
                let is_on_bits = (level("|")..=level("<<")).contains(&own);
                let tighter = if is_on_bits { level("!") } else { own + 1 };
                let left = self.at(if self.level == own && own != level("==") { own } else { tighter });
                Self { text: format!("{left} {operator} {}", right.at(tighter)), level: own, ty }
            }
        }
    }

    pub fn prefixed(&self, operator: &str, ty: Ty) -> Self {
        Self { text: format!("{operator}{}", self.at(level("."))), level: level("!"), ty }
    }

    pub fn choose(&self, then: &Self, otherwise: &Self) -> Self {
        let [then, otherwise] = [then, otherwise].map(Self::explicit);
        let text = format!("if {} then {} else {}", self.at(1), then.at(1), otherwise.text);
        let either = || Ty::Either(Box::new([self.clone(), then.clone(), otherwise.clone()]));
        Self {
            text,
            level: 0,
            ty: Some(common(&then.ty, &otherwise.ty))
                .filter(|ty| ty.is_scalar() || ty.is_string())
                .unwrap_or_else(either),
        }
    }

    /// Whether it equals one of some values.
    pub fn among(&self, values: &[Self]) -> Self {
        let is_literal =
            |value: &Self| value.text.contains("::") && value.level == level(".") || value.as_int().is_some();
        if values.len() > 1 && values.iter().all(is_literal) {
            let list = Vec::from_iter(values.iter().map(|value| value.text.as_str())).join(", ");
            return Self { text: format!("{} in [{list}]", self.at(level("|"))), level: level("=="), ty: Ty::Bool };
        }
        let tests = values.iter().map(|value| self.equals("==", value));
        tests.reduce(|left, right| left.binary("||", &right, Ty::Bool)).unwrap_or(Self::atom("false", Ty::Bool))
    }

    pub fn as_int(&self) -> Option<i128> {
        self.text.strip_prefix("0x").map_or(self.text.parse().ok(), |digits| i128::from_str_radix(digits, 16).ok())
    }

    /// A string, which is text or bytes as its use requires.
    pub fn string(characters: impl Iterator<Item = char>, ty: Ty) -> Self {
        let escape = |character: char| match character {
            '\'' | '\\' | '\0'..' ' | '\x7F'..='\u{FF}' => format!("\\x{:02X}", u32::from(character)),
            _ => character.into(),
        };
        Self::atom(format!("'{}'", String::from_iter(characters.map(escape))), ty)
    }

    fn is_string_literal(&self) -> bool {
        self.text.starts_with('\'')
            && self.level == level(".")
            && self.text.matches('\'').count() == 2
            && self.text.ends_with('\'')
    }

    /// A function of some arguments.
    pub fn call(function: &str, arguments: &[&Self], ty: Ty) -> Self {
        Self::atom(format!("{function}({})", Vec::from_iter(arguments.iter().map(|it| &*it.text)).join(", ")), ty)
    }

    /// It in the type that Kaitai Struct gives it, where nothing around it tells a schema that type.
    pub fn explicit(&self) -> Self {
        match self.ty {
            Ty::Chars => Self::call("text", &[self], Ty::Text),
            Ty::Bytes if self.is_string_literal() => Self::call("bytes", &[self], Ty::Bytes),
            _ => self.clone(),
        }
    }

    /// Whether it equals another. Bytes compare with a string as they are, which the writer can do too.
    pub fn equals(&self, operator: &str, other: &Self) -> Self {
        match self.ty == other.ty || self.is_string_literal() || other.is_string_literal() {
            true => self.binary(operator, other, Ty::Bool),
            false => self.explicit().binary(operator, &other.explicit(), Ty::Bool),
        }
    }

    /// It as the value of a `let`, if it can be one.
    pub fn standing_alone(self) -> Option<Self> {
        match &self.ty {
            Ty::Stream(_) => None,
            Ty::Either(parts) => Some(self.clone())
                .filter(|_| parts[1].ty == parts[2].ty && parts[1..].iter().all(|it| !it.text.is_empty())),
            _ => Some(self.explicit()).filter(|value| !value.text.is_empty()),
        }
    }

    /// What a value of its type reads as when it is absent, if that can be written out.
    pub fn absent(&self) -> Option<Self> {
        Some(match self.ty {
            Ty::Bool => Self::atom("false", Ty::Bool),
            Ty::Natural | Ty::Int | Ty::Float => Self::int(0),
            Ty::Text | Ty::Chars => Self::atom("''", Ty::Text),
            Ty::Bytes => Self::atom("''", Ty::Bytes),
            _ => return None,
        })
    }

    /// The quotient or the remainder of a division that rounds down, as that of Kaitai Struct does. A schema's rounds
    /// toward zero.
    pub fn floored(&self, operator: &str, by: &Self) -> Self {
        let power_of_two = by.as_int().filter(|by| by.count_ones() == 1);
        let remainder = || self.binary("%", by, Ty::Int).binary("+", by, Ty::Int).binary("%", by, by.ty.clone());
        match (operator, power_of_two) {
            _ if self.ty == Ty::Natural && by.ty == Ty::Natural => self.binary(operator, by, Ty::Natural),
            ("/", Some(by)) => self.binary(">>", &Self::int(by.trailing_zeros().into()), Ty::Int),
            (_, Some(by)) => self.binary("&", &Self::int(by - 1), Ty::Natural),
            ("/", None) => self.binary("-", &remainder(), Ty::Int).binary("/", by, Ty::Int),
            (_, None) => remainder(),
        }
    }
}

impl Ty {
    /// Whether it is text or bytes.
    pub fn is_string(&self) -> bool {
        matches!(self, Self::Text | Self::Bytes | Self::Chars)
    }

    /// Whether it is a number or a boolean.
    pub fn is_scalar(&self) -> bool {
        matches!(self, Self::Natural | Self::Int | Self::Float | Self::Bool)
    }

    pub fn of_number(kind: &Kind) -> Option<Self> {
        match kind {
            Kind::Number { class: 'u', .. } | Kind::Bits { .. } => Some(Self::Natural),
            Kind::Number { class: 'i', .. } => Some(Self::Int),
            Kind::Number { .. } => Some(Self::Float),
            _ => None,
        }
    }

    /// That of a parameter which a schema can pass.
    pub fn of_param(attribute: &Attribute) -> Option<Self> {
        match &attribute.kind {
            Kind::Param(name) if name == "bool" || name == "b1" => Some(Self::Bool),
            Kind::Param(name) => Self::of_number(&built_in(name, false)?).filter(|ty| *ty != Self::Float),
            _ => None,
        }
    }
}

pub(super) fn common(left: &Ty, right: &Ty) -> Ty {
    [Ty::Float, Ty::Int].into_iter().find(|ty| [left, right].contains(&ty)).unwrap_or(left.clone())
}
