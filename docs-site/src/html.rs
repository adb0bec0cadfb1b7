//! Markup, kept apart from text by its type. Text is escaped wherever it meets markup.

use std::borrow::Cow;

use tera::Value;

/// Markup from a literal, whose `{}` are filled with markup, numbers or escaped text.
macro_rules! html {
    ($markup:literal $(, $part:expr)* $(,)?) => {
        // `concat!` keeps `format!` from capturing variables, which would not be escaped.
        $crate::html::Html::trusted(format!(concat!($markup) $(, $crate::html::ToMarkup::markup(&$part))*))
    };
}

/// The variables of a template, written like a struct.
macro_rules! object {
    (@value $key:ident) => { $key };
    (@value $key:ident $value:expr) => { $value };
    ($($key:ident $(: $value:expr)?),* $(,)?) => {
        tera::Value::from(tera::value::Map::from_iter([
            $((stringify!($key).into(), $crate::html::IntoValue::into_value(object!(@value $key $($value)?)))),*
        ]))
    };
}

/// Well-formed markup.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Html(String);

impl Html {
    /// Markup whose text is already escaped.
    pub fn trusted(markup: String) -> Self {
        Self(markup)
    }

    pub fn join(parts: impl IntoIterator<Item = impl ToMarkup>, between: &str) -> Self {
        Self(parts.into_iter().map(|part| part.markup().into_owned()).collect::<Vec<_>>().join(&between.markup()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn into_string(self) -> String {
        self.0
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.0.into_bytes()
    }
}

impl FromIterator<Html> for Html {
    fn from_iter<I: IntoIterator<Item = Html>>(parts: I) -> Self {
        Self(parts.into_iter().map(|part| part.0).collect())
    }
}

/// A value that `html!` can insert. Text is escaped, and [`Html`] is not.
pub trait ToMarkup {
    fn markup(&self) -> Cow<'_, str>;
}

impl ToMarkup for Html {
    fn markup(&self) -> Cow<'_, str> {
        self.as_str().into()
    }
}

impl ToMarkup for str {
    fn markup(&self) -> Cow<'_, str> {
        let mut escaped = Vec::with_capacity(self.len());
        tera::escape_html(self, &mut escaped).expect("a vector takes any write");
        String::from_utf8(escaped).expect("escaping keeps characters whole").into()
    }
}

impl ToMarkup for String {
    fn markup(&self) -> Cow<'_, str> {
        self.as_str().markup()
    }
}

impl<T: ToMarkup + ?Sized> ToMarkup for &T {
    fn markup(&self) -> Cow<'_, str> {
        T::markup(self)
    }
}

impl<T: ToMarkup> ToMarkup for Option<T> {
    fn markup(&self) -> Cow<'_, str> {
        self.as_ref().map(T::markup).unwrap_or_default()
    }
}

/// A value that `object!` can pass to a template, which escapes everything but [`Html`].
pub trait IntoValue {
    fn into_value(self) -> Value;
}

impl IntoValue for Html {
    fn into_value(self) -> Value {
        Value::safe_string(&self.0)
    }
}

impl IntoValue for &String {
    fn into_value(self) -> Value {
        self.as_str().into()
    }
}

impl<T: IntoValue> IntoValue for Option<T> {
    fn into_value(self) -> Value {
        self.map_or_else(Value::none, T::into_value)
    }
}

impl<T: IntoValue> IntoValue for Vec<T> {
    fn into_value(self) -> Value {
        self.into_iter().map(T::into_value).collect::<Vec<_>>().into()
    }
}

macro_rules! plain {
    (numbers $($number:ty),*; others $($other:ty),*) => {
        $(impl ToMarkup for $number {
            fn markup(&self) -> Cow<'_, str> {
                self.to_string().into()
            }
        })*
        plain!($($number,)* $($other),*);
    };
    ($($type:ty),*) => {
        $(impl IntoValue for $type {
            fn into_value(self) -> Value {
                self.into()
            }
        })*
    };
}
plain!(numbers u64, i64, usize; others bool, &str, String, Value);

/// A list for a template.
pub fn list<T: IntoValue>(items: impl IntoIterator<Item = T>) -> Value {
    items.into_iter().collect::<Vec<_>>().into_value()
}

#[cfg(test)]
mod tests {
    #[test]
    fn text_is_escaped_once() {
        let inner = html!("<b title=\"{}\">{}</b>", "\"><", 3_u64);
        assert_eq!(html!("{}{}", inner, "&").as_str(), "<b title=\"&quot;&gt;&lt;\">3</b>&amp;");
    }
}
