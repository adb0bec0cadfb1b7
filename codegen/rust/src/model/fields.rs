//! Working out a record's derived and computed fields, and writing them all.

use layoutc_spec::plan::{Derivation, Source, Storage, Unit, Use};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use crate::expr::{Code, Scope, bit_range, guarded, if_else, measured, varint_kind, widened};
use crate::item::{Field, Link};
use crate::tokens::{attempted, binding, int, size};

/// Declares the variable of each derived and computed field but the checksums.
pub fn values(scope: &Scope<'_>) -> TokenStream {
    let declare = |&id| {
        let field = scope.record.to::<layoutc_spec::FieldId>(id);
        let name = field.name();
        let value = match &field.source {
            Source::Derived(uses) => derived(field, uses, scope),
            Source::Computed(value) => {
                let computed = attempted(scope.expr(value));
                quote!(this.kept.number(#name, #computed).within(#name)?)
            }
            Source::Stored(_) | Source::Constant(_) | Source::Checksum(_) | Source::Link(_) | Source::Overlay => {
                unreachable!("these are not worked out")
            }
        };
        let (variable, value) =
            (field.variable(), if_else(scope.condition(&field.present), Code::atom(value), quote!(0)));
        quote!(let #variable: i64 = #value;)
    };
    scope.record.worked_out.iter().map(declare).collect()
}

fn derived(field: Field<'_>, uses: &[Use], scope: &Scope<'_>) -> TokenStream {
    if let [Use { when: None, value }] = uses {
        return derivation(value, scope);
    }
    let name = field.name();
    let sets = uses.iter().map(|used| {
        let value = derivation(&used.value, scope);
        guarded(scope.condition(&used.when), quote!(value.set(#value).within(#name)?;))
    });
    quote!({
        let mut value = rt::Derived::default();
        #(#sets)*
        value.or_kept(&this.kept, #name)
    })
}

fn derivation(derivation: &Derivation, scope: &Scope<'_>) -> TokenStream {
    let link = |id: &layoutc_spec::LinkId| scope.record.to(*id);
    match derivation {
        Derivation::Offset { link: id, base, scale } => {
            let (link, span) = (link(id), link(id).span());
            let bias =
                Some(base).filter(|base| base.as_int() != Some(0)).map(|base| scope.expr(base).into_token_stream());
            let offset = solved(link, quote!(#span.start), *scale, bias);
            let Some((_, absent)) = link.absent else { return offset };
            let (name, member, absent) = (link.name(), link.ident(), int(absent));
            quote!(if this.#member.is_some() { rt::Derived::unless_absent(#offset, #absent).within(#name)? } else { #absent })
        }
        Derivation::First(id) => measured(link(id).span(), layoutc_spec::Measure::Start),
        Derivation::Length { link: id, unit, scale, bias } => {
            solved(link(id), length(link(id), *unit), *scale, Some(*bias).filter(|bias| *bias != 0).map(int))
        }
        Derivation::DecodedSize(id) => {
            let packed = scope.content(link(id));
            quote!(#packed.stated_len())
        }
        Derivation::Section(section, measure, scale) => {
            let section = scope.record.to(*section).path();
            let value = measured(quote!(out.section(#section)), *measure);
            let scale = Some(*scale).filter(|scale| *scale != 1).map(int);
            scale.map_or(value.clone(), |scale| quote!(rt::Derived::unscaled(#value, #scale)?))
        }
    }
}

/// The value of a field for which `field * scale + bias` is `wanted`.
fn solved(link: Link<'_>, wanted: TokenStream, scale: i64, bias: Option<TokenStream>) -> TokenStream {
    let scaled = bias.map_or(wanted.clone(), |bias| quote!(#wanted.wrapping_sub(#bias)));
    let (name, factor) = (link.name(), int(scale));
    if scale == 1 { scaled } else { quote!(rt::Derived::unscaled(#scaled, #factor).within(#name)?) }
}

/// A link's length as it was written.
pub fn length(link: Link<'_>, unit: Unit) -> TokenStream {
    let span = link.span();
    match unit {
        Unit::Bytes => quote!(#span.size),
        Unit::Elements => quote!(#span.count),
    }
}

/// The value of an integer or a boolean field that is present and has no whole bytes, as an `i64`.
pub fn integer(field: Field<'_>, scope: &Scope<'_>) -> TokenStream {
    match (&field.source, field.storage.integer()) {
        (Source::Stored(_), Some(ty)) => widened(ty, stored(field)).into_token_stream(),
        (Source::Constant(value), _) => scope.constant(field, value),
        _ => field.variable().into_token_stream(),
    }
}

/// The value of a field that the model has, without its newtype.
fn stored(field: Field<'_>) -> TokenStream {
    let member = field.ident();
    if field.newtype().is_some() { quote!(this.#member.0) } else { quote!(this.#member) }
}

/// The statement that corrects the size of a varint.
pub fn fit(field: Field<'_>, scope: &Scope<'_>) -> Option<TokenStream> {
    let Storage::Varint { kind, .. } = field.storage else { return None };
    let (number, kind, value, name) = (field.varint_variable(), varint_kind(kind), integer(field, scope), field.name());
    let fit =
        guarded(scope.condition(&field.present), quote!(out.fit_varint(#number, #kind, #value, &this.kept, #name);));
    matches!(field.source, Source::Derived(_) | Source::Computed(_)).then_some(fit)
}

pub fn write(field: Field<'_>, scope: &Scope<'_>) -> TokenStream {
    let name = field.name();
    let mut put = put(field, scope);
    if let Some(big_endian) = field.big_endian {
        put = quote!(out.in_order(#big_endian, |out| -> rt::Result<()> { #put Ok(()) })?;);
    }
    match (&field.declared().when, &field.source) {
        (Some(when), Source::Stored(default)) => {
            let (present, text) = (scope.condition(&field.present), &when.text);
            let (member, default) = (field.ident(), field.literal(default));
            quote!(if #present { #put } else { rt::Writer::expect_absent(this.#member == #default, #text).within(#name)?; })
        }
        _ => guarded(scope.condition(&field.present), put),
    }
}

fn put(field: Field<'_>, scope: &Scope<'_>) -> TokenStream {
    let (name, ty, offset) = (field.name(), field.stored_type(), scope.file_offset(field));
    let integer = integer(field, scope);
    let put = match (&field.storage, &field.source) {
        (_, Source::Overlay) => return quote!(),
        (_, Source::Checksum(value)) => {
            let value = scope.expr(value).into_token_stream();
            let out = binding("out", &value);
            let value = crate::tokens::ok(value);
            quote!(out.checksum::<#ty>(#offset, &this.kept, #name, |#out| #value))
        }
        (Storage::Narrow(_, bits), _) => {
            let bits = scope.expr(bits);
            quote!(out.put_narrow::<#ty>(#offset, #bits, #integer))
        }
        (Storage::Bits { skip, len, high_first, .. }, _) => {
            let range = bit_range(*skip, *len, *high_first, quote!(out));
            quote!(out.put_bits::<#ty>(#offset, #range, #integer))
        }
        (Storage::Varint { kind, longest, .. }, _) => {
            let (number, kind, longest) = (field.varint_variable(), varint_kind(*kind), size(*longest));
            quote!(out.put_varint(#offset, #number, #kind, #longest, #integer))
        }
        (_, Source::Stored(_)) if field.is_bool() => {
            quote!(out.put_int::<u8>(#offset, this.kept.number(#name, Ok(#integer))?))
        }
        (_, Source::Stored(_)) => {
            let value = stored(field);
            return quote!(out.put(#offset, #value););
        }
        (_, Source::Constant(value)) => {
            let value = scope.constant(field, value);
            return quote!(out.put(#offset, #value););
        }
        (_, Source::Derived(_) | Source::Computed(_) | Source::Link(_)) => {
            quote!(out.put_int::<#ty>(#offset, #integer))
        }
    };
    quote!(#put.within(#name)?;)
}
