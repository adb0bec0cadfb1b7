//! The leaves of a schema. They take any scalar, so that the resolver, which knows more, says what is wrong with it.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{EnumAccess, Error, MapAccess, SeqAccess, Unexpected, VariantAccess, Visitor};
use serde::{Deserialize, Deserializer};

/// A scalar as text: a name, a number, a note or an expression.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Text(pub String);

/// One value, or its long form.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "json-schema", schemars(untagged, inline))]
pub enum Either<T, S = Text> {
    Short(S),
    Long(T),
}

/// A number, a boolean, a string or a list of them.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "json-schema", schemars(untagged))]
pub enum Value {
    Bool(bool),
    Int(i128),
    Float(f64),
    Text(String),
    List(Vec<Value>),
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// What can be built from any scalar, and perhaps from more. `#[serde(untagged)]` would lose the path of an error.
trait Leaf<'de>: Sized {
    const EXPECTED: &'static str;

    fn scalar(value: Value) -> Self;

    fn number(spelling: String, _: Value) -> Self {
        Self::scalar(Value::Text(spelling))
    }

    fn nested<D: Deserializer<'de>>(_: D, found: Unexpected) -> Result<Self, D::Error> {
        Err(D::Error::invalid_type(found, &Self::EXPECTED))
    }
}

impl Leaf<'_> for Text {
    const EXPECTED: &'static str = "a single value";

    fn scalar(value: Value) -> Self {
        Self(match value {
            Value::Bool(value) => value.to_string(),
            Value::Int(value) => value.to_string(),
            Value::Float(value) => format!("{value:?}"),
            Value::Text(text) => text,
            Value::List(_) => String::new(),
        })
    }
}

impl<'de, T: Deserialize<'de>> Leaf<'de> for Either<T> {
    const EXPECTED: &'static str = "a value";

    fn scalar(value: Value) -> Self {
        Self::Short(Text::scalar(value))
    }

    fn nested<D: Deserializer<'de>>(nested: D, _: Unexpected) -> Result<Self, D::Error> {
        T::deserialize(nested).map(Self::Long)
    }
}

impl<'de> Leaf<'de> for Value {
    const EXPECTED: &'static str = "a value or a list";

    fn scalar(value: Value) -> Self {
        value
    }

    fn number(_: String, value: Value) -> Self {
        value
    }

    fn nested<D: Deserializer<'de>>(nested: D, _: Unexpected) -> Result<Self, D::Error> {
        Vec::deserialize(nested).map(Self::List)
    }
}

struct LeafVisitor<T>(PhantomData<T>);

macro_rules! visit_scalars {
    ($($method:ident($ty:ty) => $variant:ident,)*) => {$(
        fn $method<E: Error>(self, value: $ty) -> Result<T, E> {
            Ok(T::scalar(Value::$variant(value.into())))
        }
    )*};
}

impl<'de, T: Leaf<'de>> Visitor<'de> for LeafVisitor<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(T::EXPECTED)
    }

    visit_scalars! {
        visit_bool(bool) => Bool,
        visit_i64(i64) => Int,
        visit_u64(u64) => Int,
        visit_f64(f64) => Float,
        visit_str(&str) => Text,
    }

    fn visit_unit<E: Error>(self) -> Result<T, E> {
        self.visit_str("")
    }

    fn visit_enum<A: EnumAccess<'de>>(self, tagged: A) -> Result<T, A::Error> {
        let (spelling, number) = tagged.variant()?;
        Ok(T::number(spelling, number.newtype_variant()?))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<T, A::Error> {
        T::nested(SeqAccessDeserializer::new(items), Unexpected::Seq)
    }

    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<T, A::Error> {
        T::nested(MapAccessDeserializer::new(entries), Unexpected::Map)
    }
}

macro_rules! deserialize_leaves {
    ($($ty:ident $(<$long:ident>)?),*) => {$(
        impl<'de $(, $long: Deserialize<'de>)?> Deserialize<'de> for $ty $(<$long>)? {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_any(LeafVisitor(PhantomData))
            }
        }
    )*};
}

deserialize_leaves!(Text, Value, Either<T>);
