//! Finds the line of a path such as `materials[4].name`. serde_yaml gives positions only with errors, so this reads
//! the document again and fails on purpose when it gets there.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

/// The line of as much of the path as the document has.
pub(super) fn of(yaml: &str, path: &str) -> usize {
    let steps: Vec<&str> = path.split(['.', '[', ']']).filter(|step| !step.is_empty()).collect();
    let error = (1..=steps.len())
        .rev()
        .find_map(|len| Seek(&steps[..len]).deserialize(serde_yaml::Deserializer::from_str(yaml)).err());
    error.and_then(|error| error.location()).map_or(1, |location| location.line())
}

struct Seek<'p>(&'p [&'p str]);

/// Accepts no value.
struct Arrived;

impl Visitor<'_> for Arrived {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("nothing")
    }
}

impl<'de> DeserializeSeed<'de> for Seek<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        if self.0.is_empty() { deserializer.deserialize_any(Arrived) } else { deserializer.deserialize_any(self) }
    }
}

impl<'de> Visitor<'de> for Seek<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list or a map")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        for position in 0usize.. {
            let item = match self.0[0].parse() == Ok(position) {
                true => items.next_element_seed(Seek(&self.0[1..]))?,
                false => items.next_element::<IgnoredAny>()?.map(drop),
            };
            if item.is_none() {
                break;
            }
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        while let Some(key) = entries.next_key::<String>()? {
            match key == self.0[0] {
                true => entries.next_value_seed(Seek(&self.0[1..]))?,
                false => drop(entries.next_value::<IgnoredAny>()?),
            }
        }
        Ok(())
    }
}
