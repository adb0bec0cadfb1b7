//! Lays the rows of a table out as the fields of a record.

use std::collections::HashMap;

use layoutc_spec::{FieldType, snake_case};

use super::quantity::{self, Fields, Sum, number};
use super::storage::{Extent, Records, Storage};
use super::table::{Row, Table};
use super::{names, value};
use crate::text::Taken;
use crate::yaml::Yaml;

/// The words of an offset cell that mean "where the row above ends".
const NEXT: [&str; 6] = ["", "next", "follows", "then", "after that", "after the above"];

/// A table, laid out.
#[derive(Default)]
pub struct Record {
    pub fields: Vec<Field>,
    /// The rows that are no fields, by position in the table, each with the reason.
    pub unfinished: Vec<(usize, String)>,
    /// Its size, if that is fixed and known.
    pub size: Option<u64>,
    /// Whether it ends where the table's structure ends.
    pub is_whole: bool,
}

/// A row that has its place.
pub struct Field {
    /// Its position in the table. Bytes that the table skips have none.
    pub row: Option<usize>,
    /// `None` stands for `next`.
    pub offset: Option<u64>,
    pub label: String,
    pub storage: Storage,
    pub value: Option<Yaml>,
}

impl Record {
    /// `rejected` has the checker's message for each row that it refused.
    pub fn lay_out(table: &Table, records: &Records, rejected: &HashMap<usize, String>) -> Self {
        let mut cursor = Cursor {
            radix: table.radix,
            has_contrary_bits: table.bit_order.is_some_and(|order| (order == "high_first") != table.is_big_endian),
            end: Some(Sum::default()),
            ..Cursor::default()
        };
        let mut rows: Vec<_> = table.rows.iter().enumerate().collect();
        let start = |row: &Row| quantity::offset(&row.offset, table.radix).map(|(start, _)| start);
        if table.rows.iter().all(|row| start(row).is_some() && row.when.is_empty()) {
            rows.sort_by_key(|(_, row)| start(row));
        }
        let mut unfinished = Vec::new();
        for (position, &(index, row)) in rows.iter().enumerate() {
            let next = rows.get(position + 1).map_or_else(|| number(&table.size, 10), |(_, next)| start(next));
            let room = next.zip(start(row)).and_then(|(next, start)| next.checked_sub(start));
            let placed = rejected.get(&index).cloned().map_or_else(|| cursor.place(index, row, room, records), Err);
            cursor.is_lost = placed.is_err();
            cursor.previous = snake_case(&row.name);
            unfinished.extend(placed.err().map(|why| (index, why)));
        }

        let is_fixed = !cursor.is_floating && !cursor.is_conditional;
        let stated = number(&table.size, 10).filter(|&size| is_fixed && size >= cursor.covered);
        cursor.fill_to(stated.filter(|&size| size <= LARGEST_RECORD).unwrap_or(0));
        let agrees = if is_fixed { table.size.is_empty() } else { number(&table.size, 10).is_none() };
        let is_whole = stated == Some(cursor.covered) || unfinished.is_empty() && agrees;
        let size = (is_whole && is_fixed).then_some(cursor.covered);
        name_apart(&mut cursor.fields);
        Self { fields: cursor.fields, unfinished, size, is_whole }
    }
}

/// No table is taken to have a fixed part larger than this. The checker has the last word on smaller ones.
const LARGEST_RECORD: u64 = 1 << 20;

/// Where the next row goes.
#[derive(Default)]
struct Cursor {
    fields: Vec<Field>,
    /// The radix of offsets that have no prefix.
    radix: u32,
    /// Bit fields run against the byte order, so one of 16 bits is not a `u16`.
    has_contrary_bits: bool,
    /// The bytes of the last field, if that is only for some games.
    shared: Option<Shared>,
    /// The integers so far, which later sizes may name.
    integers: Fields,
    /// Where the last field ends, if a sum can say that.
    end: Option<Sum>,
    /// The bits of the next byte that bit fields have taken.
    open_bits: u64,
    /// How many bytes the fields with fixed offsets cover.
    covered: u64,
    /// The name of the row above.
    previous: String,
    /// The row above is unfinished, so nothing can follow it.
    is_lost: bool,
    /// The size of some field varies, so no later one has a fixed offset.
    is_floating: bool,
    /// Some field has a condition, so later ones may share its bytes.
    is_conditional: bool,
}

/// Bytes to which each game may give a meaning of its own.
struct Shared {
    offset: u64,
    size: u64,
    /// The games that have a field there already.
    games: Vec<String>,
}

/// The games that a row names, by itself or in its confidence.
fn games(row: &Row) -> Vec<String> {
    row.games.iter().chain(row.marks.iter().flat_map(|mark| &mark.games)).cloned().collect()
}

impl Cursor {
    /// `room` is the distance to the next row. It is the size of a row that gives none, and whose type leaves it open.
    fn place(&mut self, index: usize, row: &Row, room: Option<u64>, records: &Records) -> Result<(), String> {
        let offset = self.offset(row)?;
        let stored = |row: &Row| Storage::of(row, &self.integers, records);
        let filled = || stored(&Row { size: room.filter(|_| row.size.is_empty())?.to_string(), ..row.clone() });
        let storage = stored(row).or_else(filled).ok_or_else(|| match &*row.size.to_lowercase() {
            "" | "varies" | "variable" | "var" => format!("its size does not follow from its type `{}`", row.ty),
            _ => format!("its size `{}` is not understood", row.size),
        })?;
        let storage = self
            .as_whole_bytes(row, &storage)
            .and_then(|row| stored(&row))
            .filter(|whole| !whole.lost_its_type)
            .unwrap_or(storage);
        let size = match &storage.extent {
            Extent::Bytes(sum) => sum.as_number(),
            Extent::Bits(bits) => Some((self.open_bits + bits) / 8),
            Extent::Unknown => None,
        };
        let fixed_end = offset.map(|offset| offset.saturating_add(size.unwrap_or(0)));
        if fixed_end.max(size).is_some_and(|end| end > LARGEST_RECORD) {
            return Err(format!("it ends past the {LARGEST_RECORD} bytes that a record may have"));
        }
        self.share(row, offset, size.filter(|_| storage.field_type.is_some()))?;
        self.fill_to(offset.unwrap_or(0));
        let is_within_byte = self.open_bits > 0;
        let start = offset.map(Sum::of).or(self.end.take());
        let extent = if let Extent::Bytes(sum) = &storage.extent { Some(sum.clone()) } else { size.map(Sum::of) };
        let is_conditional = !row.when.is_empty() || !row.width.is_empty();
        self.end = start.zip(extent).and_then(|(start, extent)| start.plus(&extent)).filter(|_| !is_conditional);
        self.open_bits = if let Extent::Bits(bits) = storage.extent { (self.open_bits + bits) % 8 } else { 0 };
        self.covered = self.covered.max(fixed_end.unwrap_or(0));
        self.is_floating |= offset.is_none() || size.is_none();
        self.is_conditional |= is_conditional;

        let label = names::label(&row.name);
        let value = storage.field_type.and_then(|ty| value::parse(&row.value, ty, size?));
        if storage.field_type.is_none_or(|ty| FieldType::integer(ty).is_some()) {
            self.declare(&label);
        }
        let offset = offset.filter(|_| !is_within_byte);
        self.fields.push(Field { row: Some(index), offset, label, storage, value });
        Ok(())
    }

    /// A row of bits with its size in bytes, if it starts and ends on a byte.
    fn as_whole_bytes(&self, row: &Row, storage: &Storage) -> Option<Row> {
        let Extent::Bits(bits) = storage.extent else { return None };
        let is_whole = self.open_bits == 0 && bits.is_multiple_of(8) && (bits == 8 || !self.has_contrary_bits);
        let ty = if bits == 24 && row.value.is_empty() { format!("{}24", &storage.ty[..1]) } else { row.ty.clone() };
        is_whole.then(|| Row { size: (bits / 8).to_string(), ty, ..row.clone() })
    }

    /// Lets a row overlap earlier ones only under a condition, or as the same bytes for other games. `size` is `None`
    /// unless the row is a plain field.
    fn share(&mut self, row: &Row, offset: Option<u64>, size: Option<u64>) -> Result<(), String> {
        let games = games(row);
        let place = offset.zip(size).filter(|_| !games.is_empty());
        let may_overlap = self.is_conditional || !row.when.is_empty();
        match &mut self.shared {
            _ if may_overlap || offset.is_none_or(|offset| offset >= self.covered) => {
                self.shared = place.map(|(offset, size)| Shared { offset, size, games });
            }
            Some(shared)
                if place == Some((shared.offset, shared.size)) && !games.iter().any(|it| shared.games.contains(it)) =>
            {
                shared.games.extend(games);
            }
            _ => return Err("it overlaps an earlier row".into()),
        }
        Ok(())
    }

    /// A row's offset, or `None` if it follows a field whose end varies.
    fn offset(&self, row: &Row) -> Result<Option<u64>, String> {
        if let Some((offset, _)) = quantity::offset(&row.offset, self.radix) {
            return match self.is_floating {
                true => Err("it has a fixed offset, after a row whose size varies".into()),
                false => Ok(Some(offset)),
            };
        }
        let words = row.offset.to_lowercase();
        let is_next = NEXT.contains(&&*words)
            || words.strip_prefix("after ").is_some_and(|name| self.is_previous(name.trim_start_matches("the ")))
            || self.end.is_some() && Sum::parse(&row.offset, &self.integers) == self.end;
        match (is_next, self.is_lost) {
            (true, false) => Ok(self.end.as_ref().and_then(Sum::as_number)),
            (_, true) => Err("it follows an unfinished row".into()),
            (false, false) => Err(format!("its offset `{}` is not understood", row.offset)),
        }
    }

    /// Whether a name, which may be shortened, is that of the row above and of no other.
    fn is_previous(&self, name: &str) -> bool {
        let name = snake_case(name);
        let is_part = format!("_{}_", self.previous).contains(&format!("_{name}_"));
        // "After header" is not after the row `header size`.
        let measures = ["size", "length", "count", "offset"].iter().any(|word| self.previous.ends_with(word));
        name == self.previous || is_part && !measures && !self.integers.contains_key(&name)
    }

    /// Lets later sizes name a field: by its label, and `chunk count n` also by `n`.
    fn declare(&mut self, label: &str) {
        let name = snake_case(label);
        if let Some((_, letter)) = name.rsplit_once('_').filter(|(_, letter)| letter.len() == 1) {
            self.integers.insert(letter.into(), name.clone());
        }
        self.integers.insert(name.clone(), name);
    }

    /// Adds a field for any bytes before `offset` that no row has.
    fn fill_to(&mut self, offset: u64) {
        if offset > self.covered {
            let storage = Storage::bytes(offset - self.covered);
            let label = format!("unknown {:02X}", self.covered);
            self.fields.push(Field { row: None, offset: Some(self.covered), label, storage, value: None });
            self.covered = offset;
        }
    }
}

/// Puts the offset after each label that several fields share, such as `unknown`. Constants may share theirs.
fn name_apart(fields: &mut [Field]) {
    let mut groups: HashMap<String, (usize, bool)> = HashMap::new();
    for field in fields.iter() {
        let (count, are_constants) = groups.entry(snake_case(&field.label)).or_insert((0, true));
        *count += 1;
        *are_constants &= field.value.is_some();
    }
    let mut taken = Taken::default();
    groups.keys().for_each(|name| drop(taken.take(name, "_")));
    for field in fields {
        let (count, are_constants) = groups[&snake_case(&field.label)];
        if count > 1 && !are_constants || names::is_reserved(&field.label) {
            let suffix = field.offset.map(|offset| format!(" {offset:02X}")).unwrap_or_default();
            field.label = taken.take(&format!("{}{suffix}", field.label), " ");
        }
    }
}
