//! How the bytes of a link are compressed, split and XORed.

use layoutc_runtime::{ChunkField, Chunks, Key};

use super::formula::Scope;
use super::{Resolver, optional, words};
use crate::raw::{self, Either, Text, Value};
use crate::{Chunking, Code, Coding, Expr, ExprKind, Formula, Literal, Origin, Packing, RecordId, Rewrite, Type};

impl raw::Link {
    /// Whether its content differs from its stored bytes.
    pub(super) fn is_packed(&self) -> bool {
        self.codec.is_some() || self.xor.is_some() || self.chunks.is_some()
    }
}

impl Resolver<'_> {
    pub(super) fn packing(&self, record: RecordId, at: &Origin, raw: &raw::Link) -> Packing {
        let rewrite = |raw: &raw::Rewrite, at: &Origin| {
            let set = |(name, value): (&String, _)| {
                let at = at.key("set").key(name);
                let field = self.field_named(record, name, &at)?;
                Some((field, self.literal(value, self.declared_row(field).stored?, &at)?))
            };
            let fields = raw.set.iter().filter_map(set).collect();
            Some(Rewrite { codec: self.word(&words::CODECS, &raw.r#use, &at.key("use"))?, fields })
        };
        // The decoded size tells how many records the table of chunks has.
        if raw.chunks.as_ref().is_some_and(|chunks| chunks.offset.is_some()) {
            self.needed(at, "decoded_size", &raw.decoded_size);
        }
        Packing {
            codec: self.choice(record, &at.key("codec"), &raw.codec, &words::CODECS),
            level: self.quantity(&Scope::of(record), at, "level", &raw.level),
            key: optional(at, "xor", &raw.xor, |key, at| self.key(record, key, at)),
            chunking: optional(at, "chunks", &raw.chunks, |chunks, at| self.chunking(record, chunks, at)),
            decoded_size: optional(at, "decoded_size", &raw.decoded_size, |name, at| {
                self.integer_field(record, name, at)
            }),
            rewrite: optional(at, "rewrite", &raw.rewrite, rewrite),
        }
    }

    fn key(&self, record: RecordId, value: &Value, at: &Origin) -> Option<Formula> {
        let key = match value {
            Value::Text(text) => self.checked(&Scope::of(record), at, text, None, 0)?.formula,
            _ => {
                let bytes = self.some_bytes(value, at)?;
                Formula {
                    text: format!("{bytes:?}"),
                    expr: Expr::new(ExprKind::Literal(Literal::Bytes(bytes)), Type::Bytes),
                }
            }
        };
        let len = match (&key.expr.kind, &key.expr.ty) {
            (_, Type::Int) => 1,
            (ExprKind::Literal(Literal::Bytes(bytes)), _) => bytes.len(),
            (ExprKind::Field(_, id), Type::Bytes) => self.declared_row(*id).stored?.size as usize,
            _ => usize::MAX,
        };
        if len > Key::LONGEST {
            let help = format!("give an integer, or a list or a field of up to {} bytes", Key::LONGEST);
            return self.fail(Code::TypeMismatch, at, "this value cannot be a key for `xor`", help);
        }
        Some(key)
    }

    fn chunking(&self, owner: RecordId, raw: &raw::Chunks, at: &Origin) -> Option<Chunking> {
        let record = self.record_named(&raw.of, &at.key("of"))?;
        let declared = &self.records[record.0];
        let sizes = self.plain_sizes(record, &at.key("of"))?;
        let Ok(stride) = u8::try_from(sizes.iter().sum::<usize>()) else {
            return self.fail(Code::Limit, &at.key("of"), "the record of a chunk has up to 255 bytes", "shorten it");
        };
        let big_endian = match declared.raw.byte_order.as_ref().or(self.byte_order) {
            None => false,
            Some(Either::Short(word)) => self.word(&words::BYTE_ORDERS, word, at)?,
            Some(Either::Long(_)) => {
                return self.fail(
                    Code::BadLink,
                    &at.key("of"),
                    "the record of a chunk needs a fixed byte order",
                    "give it a `byte_order`",
                );
            }
        };
        let field = |name: &Text, at: &Origin| {
            let index = self.integer_field(record, name, at)?.index;
            Some(ChunkField { offset: declared.rows[index].offset? as u8, size: sizes[index] as u8 })
        };
        let positive = |text: &Text, at: &Origin| match u32::try_from(self.count(text, at)?) {
            Ok(number @ 1..) => Some(number),
            _ => self.fail(Code::BadValue, at, "this number is out of range", "use 1 to 4294967295"),
        };
        let chunks = Chunks {
            size: positive(&raw.size, &at.key("size"))?,
            align: optional(at, "align", &raw.align, positive).unwrap_or(1),
            stride,
            big_endian,
            offset: optional(at, "offset", &raw.offset, field),
            stored_size: field(&raw.stored_size, &at.key("stored_size"))?,
            decoded_size: optional(at, "decoded_size", &raw.decoded_size, field),
            is_compressed: optional(at, "is_compressed", &raw.is_compressed, field),
        };
        Some(Chunking { when: self.condition(&Scope::of(owner), at, "when", &raw.when), record, chunks })
    }

    /// The size of each field of a record that the runtime can fill in by itself: one of whole integers, in order.
    pub(super) fn plain_sizes(&self, record: RecordId, at: &Origin) -> Option<Vec<usize>> {
        let declared = &self.records[record.0];
        let is_plain = |raw: &raw::Field| raw.when.is_none() && raw.width.is_none() && raw.byte_order.is_none();
        let mut end = 0;
        let size = |row: &super::declare::Row| {
            let stored = row.stored.filter(|stored| stored.ty.integer().is_some() && row.coding == Coding::Whole)?;
            end += stored.size;
            (row.offset? + stored.size == end).then_some(stored.size as usize)
        };
        let sizes = declared.rows.iter().map(size).collect::<Option<Vec<_>>>();
        let is_plain = declared.links.is_empty() && declared.raw.fields.iter().all(is_plain);
        sizes.filter(|sizes| is_plain && !sizes.is_empty()).or_else(|| {
            let help = "give it only integers, in order, with no `when`, `width` or `byte_order`, and no links";
            self.fail(Code::BadLink, at, "the writer cannot fill in the record of a chunk", help)
        })
    }
}
