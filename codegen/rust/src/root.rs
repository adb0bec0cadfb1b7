//! What only the root has: the entry points, and the layout of the file.

use layoutc_spec::SectionId;
use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};

use crate::expr::{Scope, Side, guarded};
use crate::item::Record;
use crate::tokens::{encoding, hex, int, level, size};

pub fn emit(root: Record<'_>) -> TokenStream {
    let numbers = 0..root.format().layout.sections.len();
    let names = numbers.clone().map(|index| root.to(SectionId(index)).ident());
    let numbers = numbers.map(size);
    let parts = [is_match(root), Some(entry_points(root)), Some(walks(root)), Some(writing(root))];
    quote! {
        #(#parts)*

        /// The number of each section of a file.
        #[allow(dead_code, reason = "a section may hold nothing")]
        mod section {
            #(pub const #names: usize = #numbers;)*
        }
    }
}

fn is_match(root: Record<'_>) -> Option<TokenStream> {
    let magic = root.emitter.plan.magic.as_ref()?;
    let (offset, bytes) = (hex(magic.offset as u64), Literal::byte_string(&magic.bytes));
    Some(quote! {
        /// Whether `bytes` have this format's magic. [`View::parse`] may still refuse them.
        pub fn is_match(bytes: &[u8]) -> bool {
            bytes.get(#offset..).is_some_and(|bytes| bytes.starts_with(#bytes))
        }
    })
}

/// The statements that bind `sections` to the rule of each, `pad_to` and `optional_tail`.
fn layout(scope: &Scope<'_>) -> TokenStream {
    let layout = &scope.record.emitter.plan.layout;
    let rules = layout.sections.iter().map(|section| match (section.align.as_int(), section.pad_to.as_int()) {
        (Some(1), Some(1)) => quote!(rt::SectionRule::NEXT),
        _ => {
            let (align, pad_to) = (scope.expr(&section.align), scope.expr(&section.pad_to));
            quote!(rt::SectionRule { align: #align, pad_to: #pad_to })
        }
    });
    let (pad_to, optional_tail) = (scope.expr(&layout.pad_to), int(layout.optional_tail));
    quote! {
        let sections = [#(#rules),*];
        let pad_to = #pad_to;
        let optional_tail = #optional_tail;
    }
}

fn entry_points(root: Record<'_>) -> TokenStream {
    let name = &root.format().name;
    let module = root.module();
    let undescribed_is_movable = root.emitter.plan.layout.undescribed_is_movable;
    quote! {
        impl<'a> View<'a> {
            /// The format's name.
            pub const FORMAT: &'static str = #name;

            /// Validates a file, and copies nothing. After this no method of any view panics.
            ///
            /// ```text
            /// let bytes = std::fs::read(path)?;
            /// let view = View::parse(&bytes)?;
            /// println!("{view:?} breaks {} rules", view.findings().len());
            /// ```
            ///
            /// # Errors
            /// If the file cannot be read safely or would be misread: a range lies outside it, a required value
            /// differs, or the schema refuses it by name. Whatever else is wrong is one of the
            /// [`findings`](Self::findings).
            pub fn parse(bytes: &'a [u8]) -> rt::Result<Self> {
                validate(bytes, None)
            }

            /// Like [`parse`](Self::parse), but accepts only a file that breaks no rule.
            ///
            /// # Errors
            /// Those of `parse`, or else the first finding.
            pub fn parse_strict(bytes: &'a [u8]) -> rt::Result<Self> {
                let this = Self::parse(bytes)?;
                findings_of(this).strict()?;
                Ok(this)
            }

            /// The rules that the file breaks, each with its level.
            pub fn findings(self) -> Vec<rt::Finding> {
                findings_of(self).into_findings()
            }

            /// An owned copy of everything, which writes back as the same bytes.
            pub fn to_model(self) -> Model {
                let undescribed_is_movable = #undescribed_is_movable;
                #module::load(self, &mut rt::Load::new(placement_of(self), undescribed_is_movable))
            }
        }
    }
}

/// The functions that walk a whole file.
fn walks(root: Record<'_>) -> TokenStream {
    let plan = &root.emitter.plan;
    let scope = Scope::new(root, Side::View);
    let module = root.module();
    let anchors = (root.anchors > 0).then(|| quote!(anchors: Default::default()));
    let magic = plan.magic.as_ref().map(|magic| {
        let field = root.to(magic.field);
        let (spot, found, bytes) = (scope.spot(field), scope.raw(field), Literal::byte_string(&magic.bytes));
        quote!(#spot.magic(#found, #bytes)?;)
    });
    let big_endian = scope.choice(&plan.big_endian, bool::into_token_stream);
    let encoding = scope.choice(&plan.encoding, encoding);
    let guards = crate::read::guards(&plan.early_guards, &scope);
    let fallible =
        plan.layout.multiples().filter(|multiple| multiple.can_fail(&plan.format)).map(|multiple| scope.expr(multiple));
    let layout = layout(&scope);
    let level = level(plan.format.layout.rating.level);
    let names = plan.format.layout.sections.iter().map(|section| &section.name);
    let placement = guarded(
        scope.condition(&plan.layout.checked_when),
        quote!(let seek = |sought| self::survey(this, false, None, Some(sought)).unwrap_or_default();
 survey.check_placement(#level, &[#(#names),*], seek);),
    );
    quote! {
        /// Validates a file. One that has just been `written` must also read back as the writer meant it.
        fn validate<'a>(bytes: &'a [u8], written: Option<&'a rt::Written>) -> rt::Result<View<'a>> {
            let mut this = View { window: rt::Window::file(bytes)?, #anchors };
            #magic
            this.window = this.window.with_file_order(#big_endian);
            this = #module::measure_fields(this)?;
            this.window = this.window.with_encoding(#encoding);
            #guards
            this = #module::measure_links(this)?;
            #module::visit(this, &mut rt::Walk::validate(this.window, written))?;
            #(let _: i64 = #fallible;)*
            Ok(this)
        }

        /// Notes where each piece of a valid file is and, if it `reports`, which rules the file breaks.
        fn survey<'a>(this: View<'a>, reports: bool, written: Option<&'a rt::Written>, sought: Option<(usize, u64)>) -> rt::Result<rt::Survey<'a>> {
            #layout
            let mut walk = rt::Walk::survey(this.window, &sections).quiet(!reports).seeking(sought).confirming(written);
            #module::visit(this, &mut walk)?;
            Ok(walk.finish(pad_to, optional_tail))
        }

        fn placement_of(this: View<'_>) -> rt::Survey<'_> {
            survey(this, false, None, None).unwrap_or_default()
        }

        fn findings_of(this: View<'_>) -> rt::Survey<'_> {
            let mut survey = survey(this, true, None, None).unwrap_or_default();
            #placement
            survey
        }
    }
}

fn writing(root: Record<'_>) -> TokenStream {
    let plan = &root.emitter.plan;
    let scope = Scope::of(root, Side::Model, quote!(self));
    let module = root.module();
    let big_endian = scope.choice(&plan.big_endian, bool::into_token_stream);
    let encoding = scope.choice(&plan.encoding, encoding);
    let layout = layout(&scope);
    quote! {
        impl Model {
            /// Reads a file. This is [`View::parse`] and then [`View::to_model`].
            ///
            /// ```text
            /// let model = Model::parse(&std::fs::read(path)?)?;
            /// ```
            ///
            /// # Errors
            /// Those of [`View::parse`].
            pub fn parse(bytes: &[u8]) -> rt::Result<Self> {
                Ok(View::parse(bytes)?.to_model())
            }

            /// Writes the file, computing every offset, count and length. With no edit it gives the bytes that
            /// were read.
            ///
            /// ```text
            /// let model = Model::parse(&bytes)?;
            /// assert_eq!(model.to_bytes()?, bytes);
            /// ```
            ///
            /// # Errors
            /// If the file would not read back as this model: a value does not fit or contradicts another, or an
            /// edit would move bytes that the schema does not describe. Nothing is clamped or cut.
            pub fn to_bytes(&self) -> rt::Result<Vec<u8>> {
                #layout
                let big_endian = #big_endian;
                let writer = rt::Writer::new(big_endian, #encoding, &sections);
                let written = writer.finish(&self.departures, pad_to, optional_tail, &|out| #module::write(self, out))?;
                let view = validate(&written.bytes, Some(&written)).map_err(|error| written.explain(error))?;
                if written.needs_survey() {
                    survey(view, false, Some(&written), None)?;
                }
                Ok(written.bytes)
            }

            /// Has the writer place everything as the schema says, and drops bytes that nothing points to. It
            /// touches no value.
            pub fn normalize(&mut self) {
                self.departures.clear();
            }
        }
    }
}
