//! Names that the checker accepts: none is taken twice, or by the language, or by generated code.

use std::collections::HashSet;

use layoutc_spec::names::{RESERVED_MEMBERS, RESERVED_TYPES, type_name};
use layoutc_spec::snake_case;

/// The words that mean something in an expression or in the `size` column.
const MEMBER_WORDS: &str = "file parent it if then else in true false rest varies to_next clone default";
const TYPE_WORDS: &str = "u8 u16 u24 u32 u64 i8 i16 i24 i32 i64 f16 f32 f64 uleb128 sleb128 zigzag vlq float2 float3 \
    float4 bool bytes char text padding union if then else in true false";

/// The names that are taken in one scope, as Rust spells them.
#[derive(Default)]
pub(super) struct Names(HashSet<String>);

impl Names {
    pub fn of_members() -> Self {
        Self::reserving(MEMBER_WORDS.split(' ').chain(RESERVED_MEMBERS.iter().copied()))
    }

    pub fn of_types() -> Self {
        Self::reserving(TYPE_WORDS.split(' ').chain(RESERVED_TYPES.iter().copied()))
    }

    pub fn reserving<'a>(words: impl IntoIterator<Item = &'a str>) -> Self {
        Self(words.into_iter().map(spelling).collect())
    }

    /// Takes `name`, or else `name_value`, or else a numbered name.
    pub fn take(&mut self, name: &str) -> String {
        self.take_with(&[name, &format!("{name}_value")], &[])
    }

    /// Takes the first free one of `wanted`, or else a numbered name, along with a name for each of its `suffixes`.
    pub fn take_with(&mut self, wanted: &[&str], suffixes: &[String]) -> String {
        let numbered = (2..).map(|number| format!("{}_{number}", wanted[0]));
        let family = |name: &str| {
            Vec::from_iter(suffixes.iter().map(|suffix| spelling(&format!("{name}_{suffix}"))).chain([spelling(name)]))
        };
        let mut candidates = wanted.iter().map(|name| (*name).to_owned()).chain(numbered);
        let name = candidates.find(|name| family(name).iter().all(|it| !self.0.contains(it))).expect("numbers go on");
        self.0.extend(family(&name));
        snake_case(&name)
    }
}

fn spelling(name: &str) -> String {
    type_name(&snake_case(name))
}
