//! Markup, kept apart from text by its type. Text is escaped wherever it meets markup.

use std::borrow::Cow;

use tera::Value;

/// Markup from a literal, whose `{}` are filled with markup, numbers or escaped text.
macro_rules! html {
    ($markup:literal $(, $part:expr)* $(,)?) => {
        // `concat!` keeps `format!` from capturing variables, which would not be escaped.
        $crate::html::Html::trusted(format!(concat!($markup) $(, $crate::html::Part::markup(&$part))*))
    };
}

/// What a template is given, written like a struct.
macro_rules! object {
    (@value $key:ident) => { $key };
    (@value $key:ident $value:expr) => { $value };
    ($($key:ident $(: $value:expr)?),* $(,)?) => {
        tera::Value::from(tera::value::Map::from_iter([
            $((stringify!($key).into(), $crate::html::Shown::shown(object!(@value $key $($value)?)))),*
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

    pub fn join(parts: impl IntoIterator<Item = impl Part>, between: &str) -> Self {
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

/// What can stand in markup.
pub trait Part {
    fn markup(&self) -> Cow<'_, str>;
}

impl Part for Html {
    fn markup(&self) -> Cow<'_, str> {
        self.as_str().into()
    }
}

impl Part for str {
    fn markup(&self) -> Cow<'_, str> {
        let mut escaped = Vec::with_capacity(self.len());
        tera::escape_html(self, &mut escaped).expect("a vector takes any write");
        String::from_utf8(escaped).expect("escaping keeps characters whole").into()
    }
}

impl Part for String {
    fn markup(&self) -> Cow<'_, str> {
        self.as_str().markup()
    }
}

impl<T: Part + ?Sized> Part for &T {
    fn markup(&self) -> Cow<'_, str> {
        T::markup(self)
    }
}

impl<T: Part> Part for Option<T> {
    fn markup(&self) -> Cow<'_, str> {
        self.as_ref().map(T::markup).unwrap_or_default()
    }
}

/// What can be given to a template, which escapes all but [`Html`].
pub trait Shown {
    fn shown(self) -> Value;
}

impl Shown for Html {
    fn shown(self) -> Value {
        Value::safe_string(&self.0)
    }
}

impl Shown for &String {
    fn shown(self) -> Value {
        self.as_str().into()
    }
}

impl<T: Shown> Shown for Option<T> {
    fn shown(self) -> Value {
        self.map_or_else(Value::none, T::shown)
    }
}

impl<T: Shown> Shown for Vec<T> {
    fn shown(self) -> Value {
        self.into_iter().map(T::shown).collect::<Vec<_>>().into()
    }
}

macro_rules! plain {
    (numbers $($number:ty),*; others $($other:ty),*) => {
        $(impl Part for $number {
            fn markup(&self) -> Cow<'_, str> {
                self.to_string().into()
            }
        })*
        plain!($($number,)* $($other),*);
    };
    ($($type:ty),*) => {
        $(impl Shown for $type {
            fn shown(self) -> Value {
                self.into()
            }
        })*
    };
}
plain!(numbers u64, i64, usize; others bool, &str, String, Value);

/// A list for a template.
pub fn list<T: Shown>(items: impl IntoIterator<Item = T>) -> Value {
    items.into_iter().collect::<Vec<_>>().shown()
}

#[cfg(test)]
mod tests {
    #[test]
    fn text_is_escaped_once() {
        let inner = html!("<b title=\"{}\">{}</b>", "\"><", 3_u64);
        assert_eq!(html!("{}{}", inner, "&").as_str(), "<b title=\"&quot;&gt;&lt;\">3</b>&amp;");
    }
}
