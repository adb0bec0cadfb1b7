//! From a row's size and type to those of the schema language.

use std::collections::HashMap;

use layoutc_spec::{FieldType, Scalar};

use super::quantity::{Fields, Sum, arithmetic, number};
use super::table::Row;
use super::types::{Element, Type};
use super::{names, order};
use crate::yaml::Yaml;

/// The records that a row may hold, each with its size if that is fixed. A record with unfinished rows is not among
/// them, because whatever follows it would be read from the wrong place.
pub type Records = HashMap<String, Option<u64>>;

/// How much room a row takes.
#[derive(Clone, Debug)]
pub enum Extent {
    Bytes(Sum),
    Bits(u64),
    Unknown,
}

/// A row's size and type in the schema language.
pub struct Storage {
    pub size: Yaml,
    pub ty: String,
    pub extent: Extent,
    /// Its type, if it is a plain field, which may have a value.
    pub field_type: Option<FieldType>,
    pub encoding: Option<&'static str>,
    pub byte_order: Option<&'static str>,
    /// It holds numbers of several bytes, so the byte order matters to it.
    pub is_ordered: bool,
    /// The page's type could not be carried over, so the row is raw bytes.
    pub lost_its_type: bool,
}

impl Storage {
    fn new(size: impl Into<Yaml>, ty: impl Into<String>, extent: Extent) -> Self {
        let size = size.into();
        let ty = ty.into();
        Self {
            size,
            ty,
            extent,
            field_type: None,
            encoding: None,
            byte_order: None,
            is_ordered: false,
            lost_its_type: false,
        }
    }

    fn fixed(size: u64, ty: impl Into<String>, field_type: Option<FieldType>) -> Self {
        Self { field_type, ..Self::new(size, ty, Extent::Bytes(Sum::of(size))) }
    }

    pub fn bytes(size: u64) -> Self {
        Self::fixed(size, "bytes", Some(FieldType::Bytes))
    }

    fn numbers(scalar: Scalar, lanes: Option<u64>) -> Self {
        let field_type = lanes.map_or(FieldType::Scalar(scalar), |lanes| FieldType::Array(scalar, lanes));
        Self::fixed(scalar.size() * lanes.unwrap_or(1), array_name(scalar, lanes), Some(field_type))
    }

    /// `None` if the row's size is prose.
    pub fn of(row: &Row, fields: &Fields, records: &Records) -> Option<Self> {
        let ty = Type::parse(&row.ty, |word| names::of_type(word, |name| records.contains_key(name)));
        let size = row.size.to_lowercase();
        let bits = size.strip_suffix("bits").or(size.strip_suffix("bit")).and_then(|bits| number(bits, 10));
        let storage = match (bits, Sum::parse(&row.size, fields)) {
            (Some(bits), _) => Self::of_bits(bits, &ty, records),
            (_, Some(sum)) if let Some(size) = sum.as_number() => Self::of_size(size, &ty, records),
            (_, Some(sum)) => Some(Self::filling(sum.expression(), Some(sum), &ty, records)),
            _ if let (Some(most), Element::Coded(_, None)) = (size.strip_prefix("up to "), &ty.element) => {
                Self::of_size(number(most, 10)?, &ty, records)
            }
            _ if !row.until.is_empty() => Some(Self::new("varies", element(&ty, records)?.0 + "[]", Extent::Unknown)),
            _ if !row.terminator.is_empty() && ty.element == Element::Bytes => {
                Some(Self::new("varies", "bytes", Extent::Unknown))
            }
            _ if ["", "varies", "variable", "var"].contains(&size.trim_end_matches('.')) => {
                Self::of_type(&ty, fields, records).filter(|_| !row.ty.is_empty())
            }
            _ if ["rest", "the rest", "to the end", "to eof"].contains(&&*size) => {
                Some(Self::filling("rest".into(), None, &ty, records))
            }
            _ => arithmetic(&row.size, fields)
                .or_else(|| row.size_is_code.then(|| row.size.clone()))
                .map(|size| Self::filling(size, None, &ty, records)),
        }?;
        let encoding = if let Element::Text(encoding) = ty.element { encoding } else { None };
        let is_typed = !storage.lost_its_type;
        let is_number = matches!(ty.element, Element::Number(_) | Element::Unsized(..) | Element::Coded(_, Some(_)));
        let noted_order = row.notes.iter().find_map(|note| order::of_row(note)).filter(|_| is_number);
        let is_wide = !["u8", "i8", "bytes"].contains(&storage.ty.split('[').next().unwrap_or_default());
        Some(Self {
            encoding: encoding.filter(|_| is_typed),
            byte_order: ty.byte_order.or(noted_order).filter(|_| is_wide),
            is_ordered: is_number && is_wide,
            ..storage
        })
    }

    fn of_bits(bits: u64, ty: &Type, records: &Records) -> Option<Self> {
        let smallest = |types: &[Scalar]| types.iter().copied().find(|scalar| 8 * scalar.size() >= bits);
        let field_type = match ty.element {
            Element::Number(scalar) if 8 * scalar.size() == bits => return Self::of_size(bits / 8, ty, records),
            Element::Number(scalar) => FieldType::Scalar(scalar),
            Element::Unsized(types, _) => FieldType::Scalar(smallest(types)?),
            Element::Bool => FieldType::Bool,
            _ if bits.is_multiple_of(8) => return Self::of_size(bits / 8, ty, records),
            _ => return None,
        };
        let name = if let FieldType::Scalar(scalar) = field_type { scalar.name() } else { "bool" };
        let size = format!("{bits} bit{}", if bits == 1 { "" } else { "s" });
        let storage = Self { field_type: Some(field_type), ..Self::new(size, name, Extent::Bits(bits)) };
        (bits <= 64 && ty.lanes.is_none() && ty.count.is_none()).then_some(storage)
    }

    /// A row of a fixed size. The size wins over a type that does not fit it.
    fn of_size(size: u64, ty: &Type, records: &Records) -> Option<Self> {
        // In `4 | u32[count]` the size may well be that of one element.
        if size == 0 || ty.count.as_ref().is_some_and(|count| !count.is_empty()) {
            return None;
        }
        let lanes_of = |each: u64| match ty.count {
            Some(_) => size.is_multiple_of(each).then(|| Some(size / each)),
            None => (each.checked_mul(ty.lanes.unwrap_or(1)) == Some(size)).then_some(ty.lanes),
        };
        let numbers = |scalar: Scalar| Some(Self::numbers(scalar, lanes_of(scalar.size())?));
        let fits = ty.count.is_some() || ty.lanes.is_none_or(|lanes| lanes == size);
        let typed =
            match &ty.element {
                Element::Number(Scalar::U8) if ty.lanes.is_none() && size > 1 => Some(Self::bytes(size)),
                Element::Number(scalar) => numbers(*scalar),
                Element::Unsized(_, usual) if ty.count.is_some() => usual.and_then(numbers),
                Element::Unsized(types, _) => types.iter().copied().find_map(numbers),
                Element::Coded(name, own) => (own.is_none_or(|own| own == size) && ty.lanes.is_none())
                    .then(|| Self::new(size, *name, own.map_or(Extent::Unknown, |own| Extent::Bytes(Sum::of(own))))),
                Element::Bool if size == 1 => Some(Self::fixed(1, "bool", Some(FieldType::Bool))),
                Element::Bool => [Scalar::U8, Scalar::U16, Scalar::U32].into_iter().find_map(numbers),
                Element::Char => fits.then(|| Self::fixed(size, "char", Some(FieldType::Char))),
                Element::Bytes => fits.then(|| Self::bytes(size)),
                Element::Text(_) => fits.then(|| Self::fixed(size, "text", None)),
                Element::Named(name) => records.get(name).copied().flatten().and_then(lanes_of).map(|lanes| {
                    Self::fixed(size, lanes.map_or(name.clone(), |lanes| format!("{name}[{lanes}]")), None)
                }),
            };
        Some(typed.unwrap_or_else(|| Self { lost_its_type: true, ..Self::bytes(size) }))
    }

    /// A row whose size is an expression or `rest`. `sum` is that expression, if it is so simple.
    fn filling(size: String, sum: Option<Sum>, ty: &Type, records: &Records) -> Self {
        let extent = sum.clone().map_or(Extent::Unknown, Extent::Bytes);
        let multiple = sum.as_ref().and_then(Sum::as_multiple);
        let element = element(ty, records).or_else(|| record_by_word(ty, multiple?.1, records));
        let name = match (&ty.element, element) {
            (Element::Char, _) => "char".into(),
            (Element::Bytes, _) => "bytes".into(),
            (Element::Number(Scalar::U8), _) if ty.lanes.is_none() => "bytes".into(),
            (Element::Text(_), _) if ty.count.is_none() => "text".into(),
            (_, Some((name, Some(each)))) if let Some((count, _)) = multiple.filter(|(_, scale)| *scale == each) => {
                return Self::new("varies", format!("{name}[{count}]"), extent);
            }
            (_, Some((name, _))) if ty.count.is_some() => format!("{name}[]"),
            (Element::Named(_), Some((name, None))) => name,
            _ => return Self { lost_its_type: true, ..Self::new(size, "bytes", extent) },
        };
        Self::new(size, name, extent)
    }

    /// A row that only its type gives a size.
    fn of_type(ty: &Type, fields: &Fields, records: &Records) -> Option<Self> {
        let element = element(ty, records);
        let Some(count) = &ty.count else {
            let size = match (&ty.element, element) {
                (Element::Text(_), _) if ty.lanes.is_none() => {
                    return Some(Self::new("varies", "text", Extent::Unknown));
                }
                (Element::Char | Element::Bytes | Element::Text(_), _) => ty.lanes?,
                (Element::Bool, _) => ty.lanes.unwrap_or(1),
                (Element::Coded(name, None), _) => return Some(Self::new("varies", *name, Extent::Unknown)),
                (Element::Coded(_, Some(size)), _) => *size,
                (Element::Named(name), _) => match (records.get(name)?, ty.lanes) {
                    (Some(size), lanes) => size.checked_mul(lanes.unwrap_or(1))?,
                    (None, Some(lanes)) => {
                        return Some(Self::new("varies", format!("{name}[{lanes}]"), Extent::Unknown));
                    }
                    (None, None) => return Some(Self::new("varies", name, Extent::Unknown)),
                },
                (_, element) => element?.1?,
            };
            return Self::of_size(size, ty, records);
        };
        let sum = Sum::parse(count, fields);
        let count =
            sum.as_ref().map(Sum::expression).or_else(|| arithmetic(count, fields)).unwrap_or_else(|| count.clone());
        if count.is_empty() {
            return None;
        }
        if matches!(ty.element, Element::Char | Element::Bytes) && ty.lanes.is_none() {
            return Some(Self::filling(count, sum, ty, records));
        }
        let (name, each) = element?;
        let extent = sum.zip(each).and_then(|(sum, each)| sum.times(each)).map_or(Extent::Unknown, Extent::Bytes);
        Some(Self::new("varies", format!("{name}[{count}]"), extent))
    }
}

/// The type of one element of a list, and its size if that is fixed.
fn element(ty: &Type, records: &Records) -> Option<(String, Option<u64>)> {
    match &ty.element {
        Element::Number(scalar) | Element::Unsized(_, Some(scalar)) => {
            Some((array_name(*scalar, ty.lanes), Some(scalar.size().checked_mul(ty.lanes.unwrap_or(1))?)))
        }
        Element::Named(name) if ty.lanes.is_none() => Some((name.clone(), *records.get(name)?)),
        _ => None,
    }
}

/// The one record of this size whose name has the type's word in it, as "FMG group" is for `group[]`.
fn record_by_word(ty: &Type, size: u64, records: &Records) -> Option<(String, Option<u64>)> {
    let Element::Named(word) = &ty.element else { return None };
    let mut found =
        records.iter().filter(|(name, own)| **own == Some(size) && name.split('_').any(|part| part == word));
    let (name, _) = found.next()?;
    found.next().is_none().then(|| (name.clone(), Some(size)))
}

fn array_name(scalar: Scalar, lanes: Option<u64>) -> String {
    match (scalar, lanes) {
        (_, None) => scalar.name().into(),
        (Scalar::F32, Some(lanes @ 2..=4)) => format!("float{lanes}"),
        (_, Some(lanes)) => format!("{}[{lanes}]", scalar.name()),
    }
}
