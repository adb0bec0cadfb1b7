//! Encodings of vectors.

use std::collections::HashMap;

use super::words::value_name;
use super::{Item, Resolver, doc, each, given, optional};
use crate::diagnostic::Focus;
use crate::raw::{self, Either, Text, Value};
use crate::{Code, EncodingRow, EncodingSet, Enum, EnumId, Factor, LaneType, LetId, Literal, Origin, Scalar};

/// The most combinations of values that a set may list. Each is an arm of a generated `match`.
const MAX_COMBINATIONS: usize = 4096;

impl Resolver<'_> {
    pub(super) fn encoding_set(&self, name: String, (origin, raw): Item<raw::EncodingSet>) -> Option<EncodingSet> {
        let keys: Vec<_> =
            each(&raw.keys, &origin.key("keys")).iter().map(|(at, name)| self.key_enum(name, at)).collect();
        let keys: Vec<EnumId> = keys.into_iter().collect::<Option<_>>()?;
        if keys.is_empty() {
            return self.fail(Code::BadValue, &origin.key("keys"), "`keys` is empty", "name at least one enum");
        }
        let row = |(index, raw)| self.encoding_row(&keys, raw, self.report.locate(&origin.key("rows").key(index)));
        let rows = raw.rows.iter().enumerate().filter_map(row).collect();
        let set = EncodingSet { name, doc: doc(&raw.doc), keys, rows, origin };
        self.check_combinations(&set, raw.size.as_deref());
        Some(set)
    }

    fn key_enum(&self, name: &str, at: &Origin) -> Option<EnumId> {
        let index = self.position(&self.enums, "enum", name, at)?;
        if self.enums[index].bits {
            return self.fail(Code::TypeMismatch, at, "bits cannot pick a row", "name an entry of `enums`");
        }
        Some(EnumId(index))
    }

    fn encoding_row(&self, keys: &[EnumId], raw: &raw::EncodingRow, at: Origin) -> Option<EncodingRow> {
        let rating = self.rating(raw.rated(), &at);
        let values = self.key_values(keys, &raw.r#for, &at.key("for"));
        let (stored, lanes) = self.lanes(&raw.stored, &at.key("stored"))?;
        let integers = raw.integers == Some(true);
        if stored.is_float() || integers {
            self.forbid(&at, given!(raw; bias, scale, divisor, w), "for integers that stand for floats");
        }
        if integers && !matches!(stored, LaneType::U8 | LaneType::U16) {
            self.forbid(&at, given!(raw; integers), "for lanes of u8 or u16");
        }
        self.at_most_one(&at, given!(raw; scale, divisor));
        let range = Scalar::ALL.into_iter().find(|scalar| scalar.name() == stored.name() && !stored.is_float());
        let scale = optional(&at, "scale", &raw.scale, |value, at| self.factor(value, at).map(Factor::Scale));
        Some(EncodingRow {
            stored,
            lanes,
            order: optional(&at, "order", &raw.order, |order, at| self.lane_order(order, lanes, at)),
            bias: optional(&at, "bias", &raw.bias, |bias, at| self.integer(bias, range?, at)).unwrap_or(0) as f64,
            factor: scale.or(optional(&at, "divisor", &raw.divisor, |value, at| self.divisor(value, at))),
            w: optional(&at, "w", &raw.w, |w, at| self.whole_lane(w, stored, at)),
            integers,
            doc: doc(&raw.doc),
            rating,
            keys: values?,
            origin: at,
        })
    }

    fn key_values(&self, keys: &[EnumId], written: &[Either<Vec<Text>>], at: &Origin) -> Option<Vec<Vec<usize>>> {
        if written.len() != keys.len() || written.iter().any(|names| each(names, at).is_empty()) {
            let message = format!("this needs a value, or a list of them, for each of the {} keys", keys.len());
            return self.fail(Code::BadValue, at, message, "write them in the order of `keys`");
        }
        let of_key = |(index, (key, names)): (usize, (&EnumId, _))| {
            each(names, &at.key(index))
                .iter()
                .map(|(at, name)| self.enum_position(&self.enums[key.0], name, at))
                .collect()
        };
        let values: Vec<Vec<Option<usize>>> = keys.iter().zip(written).enumerate().map(of_key).collect();
        values.into_iter().map(|positions| positions.into_iter().collect()).collect()
    }

    fn enum_position(&self, key: &Enum, label: &str, at: &Origin) -> Option<usize> {
        let name = value_name(label);
        key.values.iter().position(|value| value.name == name).or_else(|| {
            let known = key.values.iter().map(|value| value.label.as_str());
            self.report.unknown(Focus::Value, at, &format!("`{}` value", key.name), label, known);
            None
        })
    }

    fn lane_type(&self, text: &str, at: &Origin) -> Option<LaneType> {
        self.word(&LaneType::ALL.map(|ty| (ty.name(), ty)), text, at)
    }

    fn lanes(&self, text: &str, at: &Origin) -> Option<(LaneType, usize)> {
        let (ty, count) = text.trim().strip_suffix(']').and_then(|array| array.split_once('[')).unwrap_or((text, "1"));
        match count.trim().parse() {
            Ok(lanes @ 1..=4) => Some((self.lane_type(ty, at)?, lanes)),
            _ => self.fail(Code::BadValue, at, "a vector has one to four lanes", "write it as \"i16[2]\""),
        }
    }

    fn whole_lane(&self, text: &str, stored: LaneType, at: &Origin) -> Option<LaneType> {
        Some(self.lane_type(text, at)?).filter(|w| !w.is_float() && w.size() == stored.size()).or_else(|| {
            let help = "use the stored type, with or without its sign";
            self.fail(Code::SizeMismatch, at, "`w` must be an integer as wide as the other lanes", help)
        })
    }

    fn lane_order(&self, order: &[Value], lanes: usize, at: &Origin) -> Option<Vec<usize>> {
        let position = |(index, value)| self.integer(value, Scalar::U8, &at.key(index)).map(|lane| lane as usize);
        let order: Vec<usize> = order.iter().enumerate().map(position).collect::<Option<_>>()?;
        if order.len() != lanes || (0..lanes).any(|lane| !order.contains(&lane)) {
            let help = format!("list each number from 0 to {} once", lanes - 1);
            return self.fail(Code::BadValue, at, "this is not an order of the lanes", help);
        }
        Some(order)
    }

    fn factor(&self, value: &Value, at: &Origin) -> Option<f64> {
        match self.number(value, Scalar::F32, at)? {
            // Beyond these a 16-bit lane would overflow a float, or lose bits in it.
            Literal::Float(factor) if (1e-30..=1e30).contains(&factor.abs()) => Some(factor),
            _ => self.fail(
                Code::BadValue,
                at,
                "with this factor, decoded values could not be encoded again",
                "use a magnitude from 1e-30 to 1e30",
            ),
        }
    }

    fn divisor(&self, value: &Value, at: &Origin) -> Option<Factor> {
        let Value::Text(name) = value else { return self.factor(value, at).map(Factor::Divisor) };
        let lets = self.records[self.root.0].lets.iter().map(|declared| (declared.name.clone(), ())).collect();
        Some(Factor::DivisorOfFile(LetId {
            record: self.root,
            index: self.position(&lets, "`let` of the root", name, at)?,
        }))
    }

    /// No two rows are for the same values, and each row is as large as its values say.
    fn check_combinations(&self, set: &EncodingSet, size: Option<&str>) -> Option<()> {
        let size = size.map(super::snake_case);
        let mut rows_by_values = HashMap::new();
        for row in &set.rows {
            let at = row.origin.key("for");
            let count = row.keys.iter().fold(1usize, |count, values| count.saturating_mul(values.len()));
            if count.saturating_add(rows_by_values.len()) > MAX_COMBINATIONS {
                let message = format!("a set has at most {MAX_COMBINATIONS} combinations of values");
                return self.fail(Code::Limit, &at, message, "split it into several");
            }
            for combination in row.combinations() {
                let values =
                    Vec::from_iter(set.keys.iter().zip(combination).map(|(key, at)| &self.enums[key.0].values[at]));
                let labels = Vec::from_iter(values.iter().map(|value| value.label.as_str())).join(" and ");
                let bytes = (row.lanes * row.stored.size()) as i64;
                if let Some(line) =
                    rows_by_values.insert(Vec::from_iter(values.iter().map(|value| value.value)), row.origin.line)
                {
                    let help = format!("the other is on line {line}; remove one");
                    self.report.error(Code::Overlap, &at, format!("there are two rows for {labels}"), help);
                }
                if let Some(size) = &size
                    && values.iter().find_map(|value| value.attributes.get(size)) != Some(&bytes)
                {
                    let message = format!("this takes {bytes} bytes, which is not the `{size}` of {labels}");
                    self.report.error(Code::SizeMismatch, &row.origin.key("stored"), message, "change one of the two");
                }
            }
        }
        Some(())
    }
}
