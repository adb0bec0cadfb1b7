//! Enums, bit fields, constants and tables.

use indexmap::IndexMap;

use super::words::{self, snake_case};
use super::{Documents, Item, Resolver, doc};
use crate::diagnostic::Focus;
use crate::raw::{self, Text, Value};
use crate::{
    Code, ColumnType, Constant, Enum, EnumValue, FieldType, Literal, Origin, Row, Scalar, Table, did_you_mean,
};

/// The keys of a row that cannot be columns.
const ROW_KEYS: [&str; 4] = ["doc", "confidence", "games", "source"];

impl<'a> Resolver<'a> {
    pub(super) fn declare_vocabulary(&mut self, documents: &'a Documents) {
        for (name, item) in self.gather(documents, "enums", |document| &document.enums) {
            let enumeration = self.enumeration(&name, item, false, |raw, ty, at| {
                let value = self.integer(&raw.value, ty, &at.key("value"));
                let attribute = |(name, (at, value))| Some((name, self.integer(value, Scalar::I64, &at)?));
                let with = self.by_name([(at.key("with"), &raw.with)]).into_iter().filter_map(attribute).collect();
                EnumValue { attributes: with, ..self.enum_value(&raw.name, value, &raw.doc, raw.rated(), at) }
            });
            self.enums.insert(name, enumeration);
        }
        for (name, item) in self.gather(documents, "bits", |document| &document.bits) {
            let bits = self.enumeration(&name, item, true, |raw, ty, at| {
                self.enum_value(&raw.name, self.mask(&raw.mask, ty, &at.key("mask")), &raw.doc, raw.rated(), at)
            });
            match self.enums.get(&name) {
                Some(first) => self.duplicate(&name, &bits.origin, &first.origin),
                None => drop(self.enums.insert(name, bits)),
            }
        }
        for (name, (origin, raw)) in self.gather(documents, "constants", |document| &document.constants) {
            let value = self.plain(&raw.value, &origin.key("value")).unwrap_or(Literal::Int(0));
            let rating = self.rating(raw.rated(), &origin);
            self.constants.insert(name.clone(), Constant { name, doc: doc(&raw.doc), value, rating, origin });
        }
    }

    fn enumeration<V>(
        &self,
        name: &str,
        (origin, raw): Item<raw::Enum<V>>,
        bits: bool,
        value: impl Fn(&V, Scalar, Origin) -> EnumValue,
    ) -> Enum {
        let ty = match self.field_type(&raw.r#type, &origin.key("type")) {
            Some(FieldType::Scalar(ty)) if !ty.is_float() => Some(ty),
            Some(_) => self.fail(
                Code::TypeMismatch,
                &origin.key("type"),
                "the type of an enum or a set of bits must be an integer",
                "use an integer type, such as `u32`",
            ),
            None => None,
        };
        let ty = ty.unwrap_or(Scalar::I64);
        let mut values = IndexMap::<String, EnumValue>::new();
        for (index, raw) in raw.values.iter().enumerate() {
            let value = value(raw, ty, self.report.locate(&origin.key("values").key(index)));
            match values.get(&value.name) {
                Some(first) => self.duplicate(&value.name, &value.origin, &first.origin),
                None => drop(values.insert(value.name.clone(), value)),
            }
        }
        Enum { name: name.to_owned(), doc: doc(&raw.doc), ty, bits, values: values.into_values().collect(), origin }
    }

    fn enum_value(
        &self,
        label: &str,
        value: Option<i64>,
        note: &Option<Text>,
        rated: raw::Rated,
        at: Origin,
    ) -> EnumValue {
        EnumValue {
            name: words::value_name(label),
            label: label.to_owned(),
            doc: doc(note),
            value: value.unwrap_or(1),
            attributes: IndexMap::new(),
            rating: self.rating(rated, &at),
            origin: at,
        }
    }

    fn mask(&self, value: &Value, ty: Scalar, at: &Origin) -> Option<i64> {
        match self.integer(value, ty, at)? {
            0 => self.fail(Code::BadValue, at, "this mask has no bits", "set at least one"),
            ..0 if !ty.is_unsigned() => self.fail(Code::BadValue, at, "a mask has no sign", "use an unsigned type"),
            mask => Some(mask),
        }
    }

    pub(super) fn field_type(&self, text: &str, at: &Origin) -> Option<FieldType> {
        words::field_type(text).or_else(|| {
            let help = if text.contains('[') {
                "an array is a number type and a count of one or more, as in \"u16[4]\"".into()
            } else {
                did_you_mean(
                    text,
                    words::type_names()
                        .collect::<Vec<&str>>()
                        .into_iter()
                        .chain(self.record_names.iter().map(String::as_str)),
                )
            };
            self.fail(Code::UnknownName, at, format!("there is no type `{text}`"), help)
        })
    }

    pub(super) fn table(&self, name: String, (origin, raw): Item<raw::Table>) -> Table {
        let mut columns = IndexMap::new();
        for (name, (at, ty)) in self.by_name([(origin.key("columns"), &raw.columns)]) {
            if ROW_KEYS.contains(&name.as_str()) {
                let message = format!("`{name}` is a key of every row");
                self.report.error_on(Focus::Key, Code::DuplicateName, &at, message, "rename the column");
            }
            columns.insert(name, self.word(&words::COLUMNS, ty, &at).unwrap_or(ColumnType::Text));
        }
        let rows = raw.rows.iter().enumerate().filter(|_| self.report.is_sound(&origin.key("columns")));
        let rows =
            rows.filter_map(|(index, row)| self.table_row(&columns, row, origin.key("rows").key(index))).collect();
        Table { name, doc: doc(&raw.doc), columns, rows, origin }
    }

    fn table_row(
        &self,
        columns: &IndexMap<String, ColumnType>,
        raw: &raw::Map<serde_yaml::Value>,
        at: Origin,
    ) -> Option<Row> {
        let mut cells = vec![None; columns.len()];
        let mut note = serde_yaml::Mapping::new();
        for (key, value) in raw {
            if ROW_KEYS.contains(&key.as_str()) {
                note.insert(key.as_str().into(), value.clone());
            } else if let Some((index, _, ty)) = columns.get_full(&snake_case(key)) {
                cells[index] = Some(self.cell(*ty, value, &at.key(key)));
            } else {
                let help = did_you_mean(key, columns.keys().map(String::as_str).chain(ROW_KEYS));
                self.report.error_on(
                    Focus::Key,
                    Code::UnknownKey,
                    &at.key(key),
                    format!("there is no column `{key}`"),
                    help,
                );
                return None;
            }
        }
        let note: raw::RowNote = self.typed(&note.into(), &at)?;
        let rating = self.rating(note.rated(), &at);
        let cells = columns.keys().zip(&cells).map(|(name, cell)| self.needed(&at, name, cell)?.clone());
        Some(Row { cells: cells.collect::<Option<_>>()?, doc: doc(&note.doc), rating, origin: self.report.locate(&at) })
    }

    fn cell(&self, ty: ColumnType, value: &serde_yaml::Value, at: &Origin) -> Option<Literal> {
        match ty {
            ColumnType::Int => self.number(&self.typed(value, at)?, Scalar::I64, at),
            ColumnType::Float => self.number(&self.typed(value, at)?, Scalar::F64, at),
            ColumnType::Bool => self.typed(value, at).map(Literal::Bool),
            ColumnType::Text => self.typed(value, at).map(|Text(text)| Literal::Text(text)),
            ColumnType::Texts => {
                let texts = super::each(&self.typed(value, at)?, at)
                    .into_iter()
                    .map(|(_, text)| Literal::Text(text.to_string()))
                    .collect();
                Some(Literal::List(texts))
            }
        }
    }

    fn typed<T: serde::de::DeserializeOwned>(&self, value: &serde_yaml::Value, at: &Origin) -> Option<T> {
        let help = "write a value of the type that is expected";
        T::deserialize(value).map_or_else(|error| self.fail(Code::BadValue, at, error.to_string(), help), Some)
    }
}
