use super::formula::Scope;
use super::{Documents, Item, Resolver, doc, given, optional};
use crate::diagnostic::Focus;
use crate::{Code, FieldId, Layout, Linear, MANIFEST, Origin, Record, Section, Type, raw};

impl<'a> Resolver<'a> {
    /// Finds the layout, and declares its sections.
    pub(super) fn declare_layout(&mut self, documents: &'a Documents) -> Option<Item<'a, raw::Layout>> {
        let mut layouts = documents.iter().filter_map(|(file, document)| {
            Some((self.report.locate(&Origin::top(&file.name).key("layout")), document.layout.as_ref()?))
        });
        let (at, raw) = layouts.next()?;
        layouts.for_each(|(second, _)| {
            let help = format!("the first `layout` is in {}; join the two", at.file);
            self.report.error_on(Focus::Key, Code::DuplicateKey, &second, "a format can have only one `layout`", help);
        });
        self.sections = self.by_name([(at.key("sections"), &raw.sections)]);
        Some((at, raw))
    }

    pub(super) fn layout(&self, layout: Option<Item<raw::Layout>>, root: &Record) -> Layout {
        let none = raw::Layout::default();
        let (at, raw) = layout.unwrap_or((Origin::top(MANIFEST).key("layout"), &none));
        let scope = Scope::of(self.root);
        let implicit = |name: &str, doc: &str, origin: &Origin| Section {
            name: name.to_owned(),
            doc: doc.to_owned(),
            align: None,
            pad_to: None,
            start: None,
            size: None,
            size_scale: 1,
            end: None,
            origin: origin.clone(),
        };
        let inline = self.inline_root_links.iter().map(|&index| &root.links[index]);
        let sections = [implicit(&root.name, &root.doc, &root.origin)].into_iter();
        let sections = sections.chain(inline.map(|link| implicit(&link.name, &link.doc, &link.origin)));
        let tail = |text: &raw::Text, at: &Origin| match self.extent(text, at)? {
            0 => {
                self.fail(Code::BadValue, at, "a size cannot be a multiple of zero", "use 1 or more, or remove the key")
            }
            multiple => Some(multiple),
        };
        Layout {
            doc: doc(&raw.doc),
            sections: sections.chain(self.sections.iter().map(|(name, item)| self.section(name, item))).collect(),
            pad_to: self.quantity(&scope, &at, "pad_to", &raw.pad_to),
            optional_tail: optional(&at, "optional_tail", &raw.optional_tail, tail),
            undescribed_is_movable: optional(&at, "undescribed", &raw.undescribed, |word, at| {
                self.word(&[("movable", ())], word, at)
            })
            .is_some(),
            checked_when: self.condition(&scope, &at, "checked_when", &raw.checked_when),
            rating: self.own_rating(raw.rated(), &at).unwrap_or_else(|| self.unrated()),
            origin: at,
        }
    }

    /// A field of the root, and the number that it is multiplied by.
    fn scaled_field(&self, text: &str, at: &Origin) -> Option<(FieldId, i64)> {
        if !text.contains('*') {
            return Some((self.integer_field(self.root, text, at)?, 1));
        }
        let size = self.checked(&Scope::of(self.root), at, text, Some(&Type::Int), 0)?.formula.expr;
        match size.linear(self.root) {
            Some(Linear { field, scale: scale @ 1.., bias: None }) => Some((field, scale)),
            _ => self.fail(
                Code::BadValue,
                at,
                "the writer cannot derive a field from this size",
                "write a field times a number",
            ),
        }
    }

    fn section(&self, name: &str, (at, raw): &Item<raw::Section>) -> Section {
        let scope = Scope::of(self.root);
        let field = |key, name| optional(at, key, name, |name: &raw::Text, at| self.integer_field(self.root, name, at));
        if raw.start.is_none() {
            self.forbid(at, given!(raw; size), "only for a section with a `start`");
        }
        let size = optional(at, "size", &raw.size, |text, at| self.scaled_field(text, at));
        Section {
            name: name.to_owned(),
            doc: doc(&raw.doc),
            align: self.quantity(&scope, at, "align", &raw.align),
            pad_to: self.quantity(&scope, at, "pad_to", &raw.pad_to),
            start: field("start", &raw.start),
            size: size.map(|(field, _)| field),
            size_scale: size.map_or(1, |(_, scale)| scale),
            end: field("end", &raw.end),
            origin: at.clone(),
        }
    }
}
