//! Tables that follow from another list, such as an index that is sorted by hash.

use crate::{BitRange, Error, ErrorKind, Grouped, Result};

/// How many groups a table may have.
const GROUP_LIMIT: i64 = 1 << 24;

/// One field of a computed table.
#[derive(Clone, Copy, Debug)]
pub struct Column {
    /// What it holds.
    pub cell: Cell,
    /// How many bytes it has.
    pub size: usize,
    /// Whether it has a sign.
    pub is_signed: bool,
}

/// What a field of a computed table holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Cell {
    /// One of the values that were worked out for the element.
    Value(usize),
    /// A number.
    Constant(i64),
    /// The position of the element in its list, or the number of the group.
    Position,
    /// How many elements the group has.
    Count,
    /// How many elements the groups before it have.
    First,
}

/// The values that `of` works out for each element of a list.
pub fn rows<T>(list: impl IntoIterator<Item = T>, of: impl FnMut(T) -> Result<Vec<i64>>) -> Result<Vec<Vec<i64>>> {
    list.into_iter().map(of).collect()
}

/// A table with a record for each row, in the order of the rows' first `keys` values.
pub fn sorted(rows: &[Vec<i64>], keys: usize, columns: &[Column], big_endian: bool) -> Result<Vec<u8>> {
    let mut order = Vec::from_iter(rows.iter().zip(0..));
    order.sort_by_key(|(row, _)| &row[..keys]);
    let mut table = Vec::new();
    for (row, position) in order {
        push(
            &mut table,
            columns,
            big_endian,
            |cell| if let Cell::Value(index) = cell { row[index] } else { position },
        )?;
    }
    Ok(table)
}

/// A table with a record for each of some groups. The first value of a row is the number of its group.
pub fn grouped(rows: &[Vec<i64>], groups: i64, columns: &[Column], big_endian: bool) -> Result<Vec<u8>> {
    if !(0..=GROUP_LIMIT).contains(&groups) {
        let message = format_args!("found {groups} groups, expected 0 to {}", Grouped(GROUP_LIMIT as u64));
        return Err(Error::new(ErrorKind::Limit, message));
    }
    let mut counts = vec![0; groups as usize];
    for group in rows.iter().map(|row| row[0]) {
        let outside = || Error::new(ErrorKind::DoesNotFit, format_args!("there is no group {group} among {groups}"));
        *usize::try_from(group).ok().and_then(|group| counts.get_mut(group)).ok_or_else(outside)? += 1;
    }
    let mut table = Vec::new();
    let mut first = 0;
    for (count, position) in counts.into_iter().zip(0..) {
        push(&mut table, columns, big_endian, |cell| match cell {
            Cell::Count => count,
            Cell::First => first,
            _ => position,
        })?;
        first += count;
    }
    Ok(table)
}

/// Adds one record to a table.
fn push(table: &mut Vec<u8>, columns: &[Column], big_endian: bool, value: impl Fn(Cell) -> i64) -> Result<()> {
    for &Column { cell, size, is_signed } in columns {
        let value = if let Cell::Constant(value) = cell { value } else { value(cell) };
        let range = BitRange::of_bytes(size, big_endian);
        if range.extend(value, is_signed) != value {
            return Err(Error::new(
                ErrorKind::DoesNotFit,
                format_args!("{value} does not fit in a field of {size} bytes"),
            ));
        }
        let start = table.len();
        table.resize(start + size, 0);
        range.write(&mut table[start..], value);
    }
    Ok(())
}
