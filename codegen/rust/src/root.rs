//! What only the root has: the entry points, and the layout of the file.

use layoutc_spec::SectionId;
use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};

use crate::{
    expr::{Scope, Side, guarded},
    item::{Item, Record},
    tokens::{encoding, hex, int, level},
};

pub fn emit(root: Record<'_>) -> TokenStream {
    let (constants, numbers): (Vec<_>, Vec<_>) =
        sections(root).map(|section| (section.ident(), int(section.id.0 as u64))).unzip();
    let (reading, writing, is_match) = (reading(root), writing(root), is_match(root));
    quote! {
        #is_match
        #reading
        #writing

        mod section {
            #(pub const #constants: usize = #numbers;)*
        }
    }
}

fn sections(root: Record<'_>) -> impl Iterator<Item = Item<'_, SectionId>> {
    (0..root.format.layout.sections.len()).map(move |index| root.to(SectionId(index)))
}

fn is_match(root: Record<'_>) -> Option<TokenStream> {
    let (offset, magic) = root.format.magic()?;
    let (offset, magic) = (hex(offset), Literal::byte_string(magic));
    Some(quote! {
        /// Whether `bytes` have this format's magic. [`View::parse`] may still refuse them.
        pub fn is_match(bytes: &[u8]) -> bool {
            bytes.get(#offset..).is_some_and(|bytes| bytes.starts_with(#magic))
        }
    })
}

/// The rule of every section, and what the file's size is a multiple of.
fn layout(root: Record<'_>, scope: &Scope<'_>) -> (TokenStream, TokenStream, TokenStream) {
    let rules = sections(root).map(|section| match (&section.align, &section.pad_to) {
        (None, None) => quote!(rt::SectionRule::NEXT),
        (align, pad_to) => {
            let (align, pad_to) = (scope.int_or(align, 1), scope.int_or(pad_to, 1));
            quote!(rt::SectionRule { align: #align, pad_to: #pad_to })
        }
    });
    let layout = &root.format.layout;
    (quote!([#(#rules),*]), scope.int_or(&layout.pad_to, 1), int(layout.optional_tail.unwrap_or(1)))
}

fn reading(root: Record<'_>) -> TokenStream {
    let (format, module, scope) = (root.format, root.module(), Scope::new(root, Side::View));
    let name = &format.name;
    let magic = format.magic_field().zip(format.magic()).map(|(field, (_, magic))| {
        let (spot, found, magic) = (scope.spot(root.to(field)), scope.raw(root.to(field)), Literal::byte_string(magic));
        quote!(#spot.magic(#found, #magic)?;)
    });
    let (big_endian, encoding) =
        (scope.choice(&format.big_endian, bool::into_token_stream), scope.choice(&format.encoding, encoding));
    let (rules, pad_to, tail) = layout(root, &scope);
    let formulas = format
        .layout
        .sections
        .iter()
        .flat_map(|section| [&section.align, &section.pad_to])
        .chain([&format.layout.pad_to]);
    let layout_can_fail = formulas.flatten().any(|formula| formula.expr.can_fail(format));
    let check_layout = layout_can_fail.then(|| quote!(let _ = (#rules, #pad_to);));
    let (level, names) =
        (level(format.layout.rating.level), format.layout.sections.iter().map(|section| &section.name));
    let placement =
        guarded(scope.condition(&format.layout.checked_when), quote!(survey.check_placement(#level, &[#(#names),*]);));
    quote! {
        impl<'a> View<'a> {
            /// The format's name.
            pub const FORMAT: &'static str = #name;

            /// Validates a file, and copies nothing. After this no method of any view panics.
            ///
            /// It refuses only what cannot be read safely or would be misread. Whatever else is wrong is one of
            /// the [`findings`](Self::findings).
            pub fn parse(bytes: &'a [u8]) -> rt::Result<Self> {
                let this = Self(rt::Place::file(bytes)?);
                #magic
                let this = Self(this.0.with_big_endian(#big_endian));
                let this = Self(this.0.with_encoding(#encoding));
                this.0.take(#module::size(this.0) as i64)?;
                #module::visit(this, &mut rt::Walk::validate(this.0))?;
                #check_layout
                Ok(this)
            }

            /// Like [`parse`](Self::parse), but the first finding is an error.
            pub fn parse_strict(bytes: &'a [u8]) -> rt::Result<Self> {
                let this = Self::parse(bytes)?;
                checked(this).strict()?;
                Ok(this)
            }

            /// The rules that the file breaks, each with its level.
            pub fn findings(self) -> Vec<rt::Finding> {
                checked(self).into_findings()
            }

            /// An owned copy of everything, which writes back as the same bytes.
            pub fn to_model(self) -> Model {
                #module::load(self, &mut rt::Load::new(survey(self, true)))
            }
        }

        fn survey(this: View<'_>, is_quiet: bool) -> rt::Survey<'_> {
            let walk = rt::math::attempt(|| {
                let mut walk = rt::Walk::survey(this.0, &#rules).quiet(is_quiet);
                #module::visit(this, &mut walk)?;
                Ok(walk.finish(#pad_to, #tail))
            });
            // `parse` has made the same walk.
            walk.unwrap_or_default()
        }

        fn checked(this: View<'_>) -> rt::Survey<'_> {
            let mut survey = survey(this, false);
            #placement
            survey
        }
    }
}

fn writing(root: Record<'_>) -> TokenStream {
    let (format, module, scope) = (root.format, root.module(), Scope::of(root, Side::Model, quote!(self)));
    let (big_endian, encoding) =
        (scope.choice(&format.big_endian, bool::into_token_stream), scope.choice(&format.encoding, encoding));
    let (rules, pad_to, tail) = layout(root, &scope);
    quote! {
        impl Model {
            /// Reads a file. This is [`View::parse`] and then [`View::to_model`].
            pub fn parse(bytes: &[u8]) -> rt::Result<Self> {
                Ok(View::parse(bytes)?.to_model())
            }

            /// Writes the file, computing every offset, count and length. With no edit it gives the bytes that
            /// were read. A value that does not fit is an error, and nothing is clamped or cut.
            pub fn to_bytes(&self) -> rt::Result<Vec<u8>> {
                let writer = rt::Writer::new(#big_endian, #encoding, &#rules);
                let bytes = writer.finish(&self.departures, #pad_to, #tail, |out| #module::write(self, self, out))?;
                View::parse(&bytes)?;
                Ok(bytes)
            }

            /// Has the writer place everything as the schema says, and drops bytes that nothing points to. It
            /// touches no value.
            pub fn normalize(&mut self) {
                self.departures.clear();
            }
        }
    }
}

/// The start of the root's visit: its own fields, the edges that they state, and the owned tables.
pub fn note_sections(root: Record<'_>, scope: &Scope<'_>) -> TokenStream {
    let edges = sections(root).flat_map(|section| {
        let start = section.start.map_or(int(0), |start| scope.own(root.to(start)).0);
        [(section.start, false, int(0)), (section.size, true, start), (section.end, true, int(0))].map(
            |(field, is_end, base)| {
                let field = root.to(field?);
                let (section, value, spot, level) =
                    (section.path(), scope.own(field), scope.spot(field), level(field.rating.level));
                let edge = quote!(walk.edge(#section, #is_end, i64::wrapping_add(#base, #value), #spot, #level););
                Some(guarded(scope.condition(&field.when), edge))
            },
        )
    });
    let tables = root.links().filter(|link| link.is_table()).map(|link| {
        let (section, locate, module) = (link.section(), link.locator(), link.target().map(Record::module));
        quote!(walk.table(#section, #locate(this)?, #module::size(this.0));)
    });
    let first = root.to(SectionId(0)).path();
    quote! {
        walk.piece(#first, this.0.take(size(this.0) as i64)?, rt::Placing::NEXT)?;
        #(#edges)*
        #(#tables)*
    }
}
