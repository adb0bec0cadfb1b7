//! Small pieces of Rust: names, literals and the runtime's enums.

use layoutc_runtime::Trim;
use layoutc_spec::{Codec, Encoding, Level, Literal, Scalar};
use proc_macro2::{Ident, Literal as Token, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};

pub fn ident(name: &str) -> Ident {
    Ident::new(name, Span::call_site())
}

pub fn scalar(ty: Scalar) -> Ident {
    ident(if ty == Scalar::F16 { "F16" } else { ty.name() })
}

/// An integer with no suffix, in hexadecimal where it looks like a code or a mask.
pub fn int(value: impl Into<i128>) -> TokenStream {
    let value = value.into();
    let digits = if value >= 0x1_0000 {
        hex(value as u64)
    } else {
        Token::u128_unsuffixed(value.unsigned_abs()).into_token_stream()
    };
    if value < 0 { quote!(-#digits) } else { digits }
}

/// A size or an index.
pub fn size(value: usize) -> TokenStream {
    int(value as u64)
}

pub fn hex(value: u64) -> TokenStream {
    format!("{value:#04X}").parse().expect("a hexadecimal number is a token")
}

/// A float of type `ty`.
pub fn float(value: f64, ty: Scalar) -> TokenStream {
    let name = scalar(ty);
    let magnitude = match (ty, value.abs()) {
        (Scalar::F16, _) => {
            let value = float(value, Scalar::F32);
            return quote!(rt::F16::from_f32(#value));
        }
        (_, nan) if nan.is_nan() => return quote!(#name::NAN),
        (Scalar::F32, size) if (size as f32).is_finite() => Token::f32_suffixed(size as f32).into_token_stream(),
        (Scalar::F64, size) if size.is_finite() => Token::f64_suffixed(size).into_token_stream(),
        _ => quote!(#name::INFINITY),
    };
    if value.is_sign_negative() { quote!(-#magnitude) } else { magnitude }
}

/// A literal as a number of type `ty`, or as an array of them.
pub fn number(value: &Literal, ty: Scalar) -> TokenStream {
    match *value {
        Literal::List(ref lanes) if lanes.len() > 4 && lanes.iter().all(|lane| *lane == lanes[0]) => {
            let (lane, len) = (number(&lanes[0], ty), size(lanes.len()));
            quote!([#lane; #len])
        }
        Literal::List(ref lanes) => {
            let lanes = lanes.iter().map(|lane| number(lane, ty));
            quote!([#(#lanes),*])
        }
        Literal::Float(value) => float(value, ty),
        Literal::Int(value) if ty.is_float() => float(value as f64, ty),
        Literal::Int(value) if ty == Scalar::U64 => int(value as u64),
        Literal::Int(value) => int(value),
        Literal::Bool(value) => int(value),
        Literal::Bytes(_) | Literal::Text(_) => unreachable!("the loader gives a number a numeric literal"),
    }
}

/// Bytes as an array.
pub fn byte_array(bytes: &[u8]) -> TokenStream {
    if bytes.iter().all(|&byte| byte == 0) {
        let len = int(bytes.len() as u64);
        quote!([0u8; #len])
    } else {
        let string = Token::byte_string(bytes);
        quote!(*#string)
    }
}

pub fn variant(value: impl std::fmt::Debug) -> Ident {
    ident(&format!("{value:?}"))
}

pub fn level(level: Level) -> TokenStream {
    let name = variant(level);
    quote!(rt::Level::#name)
}

pub fn level_type(level: Level) -> TokenStream {
    let name = variant(level);
    quote!(rt::#name)
}

pub fn encoding(encoding: Encoding) -> TokenStream {
    let name = variant(encoding);
    quote!(rt::Encoding::#name)
}

pub fn codec(codec: Codec) -> TokenStream {
    let name = variant(codec);
    quote!(rt::Codec::#name)
}

/// An `rt::Trim`, in parentheses so that it may stand in a condition.
pub fn trim(trim: &Trim) -> TokenStream {
    let terminator = Token::byte_string(&trim.terminator);
    let belongs_to = variant(trim.belongs_to);
    let is_optional = trim.is_optional;
    let filler = option(trim.filler.map(int));
    let unit = option(trim.unit.map(size));
    let room = variant(trim.room);
    quote!((rt::Trim { terminator: #terminator, belongs_to: rt::BelongsTo::#belongs_to, is_optional: #is_optional, filler: #filler, unit: #unit, room: rt::Room::#room }))
}

pub fn option(value: Option<impl ToTokens>) -> TokenStream {
    value.map_or(quote!(None), |value| quote!(Some(#value)))
}

/// `body`, a `Result`, in a closure if it leaves early with `?`, so that its error can be given a place.
pub fn caught(body: TokenStream) -> TokenStream {
    if has_question_mark(&body) { quote!(rt::math::attempt(|| #body)) } else { body }
}

fn has_question_mark(tokens: &TokenStream) -> bool {
    contains(tokens, &|token| matches!(token, TokenTree::Punct(punct) if punct.as_char() == '?'))
}

/// `value`, which may leave early with `?`, as a `Result`.
pub fn attempted(value: impl ToTokens) -> TokenStream {
    caught(ok(value))
}

/// `Ok(value)`, or the call itself if `value` is only a call with a `?`.
pub fn ok(value: impl ToTokens) -> TokenStream {
    let tokens = Vec::from_iter(value.to_token_stream());
    let is_part_of_call = |token: &TokenTree| match token {
        // The first dot of a range is joint.
        TokenTree::Punct(dot) if dot.as_char() == '.' => dot.spacing() == proc_macro2::Spacing::Alone,
        TokenTree::Punct(punct) => [':', '?'].contains(&punct.as_char()),
        TokenTree::Ident(word) => word != "if" && word != "match" && word != "as",
        TokenTree::Group(_) | TokenTree::Literal(_) => true,
    };
    match tokens.split_last() {
        Some((TokenTree::Punct(last), call)) if last.as_char() == '?' && call.iter().all(is_part_of_call) => {
            quote!(#(#call)*)
        }
        _ => quote!(Ok(#value)),
    }
}

/// `value`, which `parse` has evaluated without an error, where no error can be reported.
pub fn validated(value: TokenStream) -> TokenStream {
    let outcome = attempted(&value);
    if has_question_mark(&value) { quote!(#outcome.unwrap_or_default()) } else { value }
}

/// The name of a variable or a parameter, with an underscore before it if `body` does not use it.
pub fn binding(name: impl ToString, body: &TokenStream) -> Ident {
    let name = name.to_string();
    let is_used = contains(body, &|token| matches!(token, TokenTree::Ident(used) if *used == name));
    if is_used { ident(&name) } else { ident(&format!("_{name}")) }
}

fn contains(tokens: &TokenStream, test: &impl Fn(&TokenTree) -> bool) -> bool {
    tokens.clone().into_iter().any(|token| match &token {
        TokenTree::Group(group) => contains(&group.stream(), test),
        _ => test(&token),
    })
}
