//! Serde support for arrays of any length; its own stops at 32.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

/// Writes the array as a sequence.
pub fn serialize<S: Serializer, T: Serialize, const N: usize>(array: &[T; N], to: S) -> Result<S::Ok, S::Error> {
    array[..].serialize(to)
}

/// Reads a sequence of exactly the array's length.
pub fn deserialize<'de, D: Deserializer<'de>, T: Deserialize<'de>, const N: usize>(
    from: D,
) -> Result<[T; N], D::Error> {
    let wrong_length = |items: Vec<T>| D::Error::invalid_length(items.len(), &format!("{N} elements").as_str());
    Vec::deserialize(from)?.try_into().map_err(wrong_length)
}
