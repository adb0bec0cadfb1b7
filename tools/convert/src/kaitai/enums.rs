//! Enums. That of a schema has the type of its field, so one of Kaitai Struct's becomes one for each type of field.

use std::collections::{BTreeMap, BTreeSet};

use layoutc_spec::names::constant;

use super::Carried;
use super::names::Names;
use super::spec::{Attribute, EnumId, EnumValue, Spec, TypeId};
use super::storage::scalar;
use super::value::{Ty, Value};

/// `u` or `i`, and a number of bits.
type Integer = (char, u64);

pub(super) struct Enums {
    /// The name of each enum of the schema.
    pub variants: BTreeMap<(EnumId, Integer), String>,
    /// The name of each value of each enum of the spec.
    pub values: Vec<Vec<String>>,
}

pub(super) fn fits(value: &EnumValue, (class, bits): Integer) -> bool {
    let least = if class == 'u' { 0 } else { -(1 << (bits - 1)) };
    (least..least + (1 << bits)).contains(&value.value)
}

impl Enums {
    pub fn new(spec: &Spec, names: &mut Names) -> Self {
        let uses = spec.attributes.iter().filter_map(|it| it.names.zip(scalar(&it.kind)));
        let of_enum = |id: EnumId| (id, ('a', 0))..(id, ('z', 0));
        let mut wanted = BTreeSet::from_iter(uses.filter(|(_, (class, _))| *class != 'f'));
        for (id, item) in spec.enums.iter().enumerate() {
            let has_all = |ty: &Integer| item.values.iter().all(|value| fits(value, *ty));
            let used = Vec::from_iter(wanted.range(of_enum(id)).map(|(_, ty)| *ty));
            // An enum that no field has is added only to keep values that would be lost otherwise.
            if used.is_empty() || !item.values.iter().all(|value| used.iter().any(|ty| fits(value, *ty))) {
                wanted.insert((id, [('u', 32), ('u', 64)].into_iter().find(has_all).unwrap_or(('i', 64))));
            }
        }
        let mut name = |(id, (class, bits)): (EnumId, Integer)| {
            let item = &spec.enums[id];
            let qualified = format!("{}_{}", spec.types[item.owner].name, item.name);
            let typed = format!("{}_{class}{bits}", item.name);
            match wanted.range(of_enum(id)).count() {
                1 => names.take_with(&[&item.name, &qualified, &typed], &[]),
                _ => names.take_with(&[&typed], &[]),
            }
        };
        let values = spec.enums.iter().map(|item| {
            let mut names = Names::reserving("if then else in true false".split(' '));
            // A value is named as its constant in Rust is.
            item.values.iter().map(|value| names.take(&constant(&value.name))).collect()
        });
        Self { variants: wanted.iter().map(|&key| (key, name(key))).collect(), values: values.collect() }
    }

    pub fn name(&self, id: EnumId, ty: Integer) -> &str {
        &self.variants[&(id, ty)]
    }

    /// The enum that a path names, and the position of the value in it.
    fn find(spec: &Spec, from: TypeId, path: &[String]) -> Option<(EnumId, usize)> {
        let (name, owner) = path.split_last()?;
        let id = spec.find_enum(from, &Vec::from_iter(owner.iter().map(String::as_str)))?;
        Some((id, spec.enums[id].values.iter().position(|value| value.name == *name)?))
    }

    /// A value in an expression.
    pub fn literal(&self, spec: &Spec, from: TypeId, path: &[String]) -> Carried<Value> {
        let (id, index) = Self::find(spec, from, path).ok_or_else(|| format!("there is no `{}`", path.join("::")))?;
        let value = &spec.enums[id].values[index];
        let variant = self.variants.iter().find(|((other, ty), _)| *other == id && fits(value, *ty));
        let ty = if value.value < 0 { Ty::Int } else { Ty::Natural };
        Ok(variant.map_or(Value::int(value.value), |(_, name)| {
            Value::atom(format!("{name}::{}", self.values[id][index]), ty)
        }))
    }

    /// The name of a value, if it is one of the enum of `field`.
    pub fn value_of(&self, spec: &Spec, from: TypeId, path: &[String], field: &Attribute) -> Option<&str> {
        let (id, index) = Self::find(spec, from, path)?;
        let is_own = field.names == Some(id) && fits(&spec.enums[id].values[index], scalar(&field.kind)?);
        is_own.then(|| self.values[id][index].as_str())
    }
}
