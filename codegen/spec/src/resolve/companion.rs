//! Links into the file beside an index.

use super::{Item, Resolver, doc, given, optional};
use crate::{Code, CompanionLink, Field, RecordId, raw};

impl Resolver<'_> {
    /// `fields` are those of the link's record.
    pub(super) fn companion_link(
        &self,
        record: RecordId,
        name: &str,
        (at, raw): &Item<raw::Link>,
        fields: &[Field],
    ) -> Option<CompanionLink> {
        optional(at, "in", &raw.r#in, |word, at| self.word(&[("companion", ())], word, at))?;
        if !self.has_companion {
            let help = "add `companion: { replace: …, with: … }` to format.yaml";
            return self.fail(Code::MissingKey, &at.key("in"), "this format has no companion file", help);
        }
        let unless = "not for a link into the companion file";
        self.forbid(
            at,
            given!(raw; from, absent, after, first, pool, count, end, single, terminator, terminator_is, pad_with),
            unless,
        );
        self.forbid(at, given!(raw; byte_order, shared, until, in_pool, width, encoding, index, none, owns), unless);
        self.forbid(at, given!(raw; cases, on, rewrite, level, computed, when, section, pad, empty), unless);
        optional(at, "of", &raw.of, |word, at| self.word(&[("bytes", ())], word, at));
        let field =
            |key: &str, name: &Option<raw::Text>| self.integer_field(record, self.needed(at, key, name)?, &at.key(key));
        let offset = field("at", &raw.at)?;
        Some(CompanionLink {
            name: name.to_owned(),
            doc: doc(&raw.doc),
            offset,
            size: field("size", &raw.size)?,
            align: optional(at, "align", &raw.align, |text, at| self.extent(text, at)).unwrap_or(1).max(1) as usize,
            packing: self.packing(record, at, raw),
            holds_file: raw.holds.is_some(),
            held_format: self.held_format(at, raw),
            named_by: optional(at, "named_by", &raw.named_by, |name, at| self.link_named(record, name, at)),
            rating: self.own_rating(raw.rated(), at).unwrap_or_else(|| fields[offset.index].rating.clone()),
            origin: at.clone(),
        })
    }
}
