//! Working out a record's derived and computed fields, and writing them all.

use layoutc_spec::plan::{Derivation, Source, Storage, Unit, Use};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use crate::expr::{Code, Scope, bit_range, guarded, if_else, measured, varint_kind, widened};
use crate::item::{Field, Link, Record};
use crate::tokens::{attempted, binding, int, size};

/// The largest record whose fields are gathered on the stack.
const MOST_GATHERED: usize = 256;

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

/// The statements that write all fields of the record in scope, whose leading ones end at `end`.
pub fn write_all(scope: &Scope<'_>, end: &TokenStream) -> TokenStream {
    let in_file = |field| write(field, scope, &quote!(out), scope.file_offset(field));
    let Some(room) = gathered_size(scope.record).map(size) else { return scope.record.fields().map(in_file).collect() };
    let (leading, later): (Vec<_>, Vec<_>) =
        scope.record.fields().partition(|it| scope.record.leading.fields.contains(&it.id.index));
    let gathered = leading.into_iter().map(|it| write(it, scope, &quote!(fields), scope.offset(it.offset)));
    let later = later.into_iter().map(in_file);
    quote! {
        let mut fields = rt::Fields::<#room>::new(out);
        #(#gathered)*
        fields.write(out, start, #end);
        #(#later)*
    }
}

/// The most bytes that a record's leading fields have, if they can be gathered in `rt::Fields`.
fn gathered_size(record: Record<'_>) -> Option<usize> {
    let end = |field: Field<'_>| {
        let is_own = field.big_endian.is_none() && !matches!(field.source, Source::Link(_) | Source::Checksum(_));
        let size = match field.storage {
            Storage::Number(_) | Storage::Array(..) | Storage::Bytes(_) => field.declared().size as usize,
            Storage::Bits { skip, len, .. } => (skip + len).div_ceil(8) as usize,
            Storage::Narrow(..) | Storage::Varint { .. } => return None,
        };
        Some(field.offset.constant().filter(|_| is_own)? + size)
    };
    let ends: Option<Vec<_>> = record.leading.fields.clone().map(|index| end(record.field(index))).collect();
    ends.filter(|ends| ends.len() > 1)?.into_iter().max().filter(|size| *size <= MOST_GATHERED)
}

/// The statement that writes a field at an `offset` of `out`, or checks that an absent one has its default.
fn write(field: Field<'_>, scope: &Scope<'_>, out: &TokenStream, offset: TokenStream) -> TokenStream {
    let name = field.name();
    let mut put = put(field, scope, out, offset);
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

fn put(field: Field<'_>, scope: &Scope<'_>, out: &TokenStream, offset: TokenStream) -> TokenStream {
    let (name, ty) = (field.name(), field.stored_type());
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
            let range = bit_range(*skip, *len, *high_first, out.clone());
            quote!(#out.put_bits::<#ty>(#offset, #range, #integer))
        }
        (Storage::Varint { kind, longest, .. }, _) => {
            let (number, kind, longest) = (field.varint_variable(), varint_kind(*kind), size(*longest));
            quote!(out.put_varint(#offset, #number, #kind, #longest, #integer))
        }
        (_, Source::Stored(_)) if field.is_bool() => {
            quote!(#out.put_int::<u8>(#offset, this.kept.number(#name, Ok(#integer))?))
        }
        (_, Source::Stored(_)) => {
            let value = stored(field);
            return quote!(#out.put(#offset, #value););
        }
        (_, Source::Constant(value)) => {
            let value = scope.constant(field, value);
            return quote!(#out.put(#offset, #value););
        }
        (_, Source::Derived(_) | Source::Computed(_) | Source::Link(_)) => {
            quote!(#out.put_int::<#ty>(#offset, #integer))
        }
    };
    quote!(#put.within(#name)?;)
}
