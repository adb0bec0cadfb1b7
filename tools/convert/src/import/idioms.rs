//! Rewrites the shorthands of hand-written tables, so that each cell of a row says one thing.

use std::collections::{HashMap, HashSet};

use layoutc_spec::{FieldType, snake_case};

use super::quantity::{self, Fields, number};
use super::storage::{Extent, Records, Storage};
use super::table::{Row, Table};
use super::{condition, value};
use crate::text::plain;

/// A row with no type is an unsigned integer if its name has one of these words.
const INTEGER_WORDS: [&str; 12] =
    ["count", "number", "num", "size", "length", "len", "offset", "pointer", "index", "version", "flags", "id"];

/// The words that may stand around a constant in a note, as in `Always "SAVE"`.
const CONSTANT_WORDS: [&str; 11] =
    ["always", "magic", "signature", "file", "number", "is", "must", "be", "ascii", "string", "the"];

/// Spells out every shorthand of a table, and sets its radix.
pub fn spell_out(table: &mut Table) {
    move_declarators(&mut table.rows);
    choose_radix(table);
    take_total(table);
    size_ranges(table);
    let names: HashSet<_> = table.rows.iter().map(|row| snake_case(&row.name)).collect();
    for row in &mut table.rows {
        row.size = per_as_product(&row.size, &names).unwrap_or_else(|| std::mem::take(&mut row.size));
        if row.value.is_empty() {
            row.value = constant_in_notes(row).unwrap_or_default();
        }
        if row.ty.is_empty() && is_integer(row) {
            row.ty = "uint".into();
        }
    }
    take_conditions(table);
}

/// Gives each row the `when` that its note states, such as "Only present if version >= 2".
fn take_conditions(table: &mut Table) {
    let last_fixed = table.rows.iter().rposition(|row| quantity::offset(&row.offset, table.radix).is_some());
    let mut earlier = condition::Fields::new();
    for (index, row) in table.rows.iter_mut().enumerate() {
        if row.when.is_empty() {
            // A fixed offset further down says that the bytes of this row are there in every file.
            let may_move_others = last_fixed.is_none_or(|last| last <= index);
            match condition::of_notes(&row.notes, &earlier) {
                Some(condition::Noted::When(when)) if may_move_others => row.when = when,
                noted => row.may_be_absent = noted.is_some(),
            }
        }
        let ty = storage(row).and_then(|storage| storage.field_type);
        earlier.extend(ty.map(|ty| (snake_case(&row.name), ty)));
    }
}

/// What a row stores, if that can be told without the other rows and tables.
fn storage(row: &Row) -> Option<Storage> {
    Storage::of(row, &Fields::new(), &Records::new())
}

fn fixed_size(row: &Row) -> Option<u64> {
    let Extent::Bytes(size) = storage(row)?.extent else { return None };
    size.as_number()
}

/// Moves the `[3]` of `position[3]` and the star of `*next` to the type. Rows `a[0]` and `a[1]` are two elements, and so
/// is a row whose size is that of its plain type.
fn move_declarators(rows: &mut [Row]) {
    let stem = |row: &Row| row.name.split('[').next().unwrap_or_default().trim().to_owned();
    let mut uses: HashMap<String, usize> = HashMap::new();
    rows.iter().for_each(|row| *uses.entry(stem(row)).or_default() += 1);
    for row in rows.iter_mut().filter(|row| !row.ty.is_empty() && !row.ty.contains('[')) {
        if let Some(name) = row.name.strip_prefix('*') {
            row.name = name.trim_start_matches(['*', ' ']).into();
            row.ty.push('*');
        }
        let Some(start) = row.name.find('[').filter(|&start| start > 0 && row.name.ends_with(']')) else { continue };
        let is_element =
            !row.size.is_empty() && fixed_size(&Row { ty: row.ty.clone(), ..Row::default() }) == number(&row.size, 10);
        if !is_element && uses.get(&stem(row)).is_none_or(|&uses| uses == 1) {
            row.ty += &row.name[start..];
            row.name = stem(row);
        }
    }
}

/// Bare offsets, and then also bare sizes, are hexadecimal if they have letters or if more rows then meet end to start.
fn choose_radix(table: &mut Table) {
    let start = |row: &Row, radix| quantity::offset(&row.offset, radix).map(|(start, _)| start);
    let end = |row: &Row, radix| start(row, radix)?.checked_add(fixed_size(row)?);
    let meets = |pair: &[Row], radix| end(&pair[0], radix).is_some_and(|end| Some(end) == start(&pair[1], radix));
    let fits = |rows: &[Row], radix| rows.windows(2).filter(|pair| meets(pair, radix)).count();
    let looks_like_a_number = |text: &str| text.len() == 1 || text.contains(|digit: char| digit.is_ascii_digit());
    let has_letters =
        |row: &Row| start(row, 10).is_none() && start(row, 16).is_some() && looks_like_a_number(&row.offset);

    let decimal = fits(&table.rows, 10);
    let hexadecimal = fits(&table.rows, 16);
    let is_hexadecimal = hexadecimal > decimal || hexadecimal == decimal && table.rows.iter().any(has_letters);
    table.radix = if is_hexadecimal { 16 } else { 10 };
    let mut rows = table.rows.clone();
    rows.iter_mut().for_each(|row| quantity::mark_hexadecimal(&mut row.size));
    let mistyped = |rows: &[Row]| rows.iter().filter_map(storage).filter(|storage| storage.lost_its_type).count();
    if fits(&rows, 16) > decimal.max(hexadecimal) && mistyped(&rows) <= mistyped(&table.rows) {
        table.rows = rows;
        table.radix = 16;
    }
}

/// A last row such as `Total | 12`, or `0x0C | End of header`, gives the size of the table.
fn take_total(table: &mut Table) {
    let Some(row) = table.rows.last().filter(|row| row.ty.is_empty() && table.size.is_empty()) else { return };
    let name = snake_case(if row.name.is_empty() { &row.offset } else { &row.name });
    let size = match &*name {
        "total" | "total_size" if number(&row.offset, table.radix).is_none() => number(&row.size, 10),
        _ if row.size.is_empty() && (name == "end" || name.starts_with("end_of_")) => number(&row.offset, table.radix),
        _ => None,
    };
    if let Some(size) = size.filter(|_| table.rows.len() > 1 && row.notes.is_empty()) {
        table.size = size.to_string();
        table.rows.pop();
    }
}

/// Gives a row such as `0x04–0x07` its size. Some tables write that as `0x04–0x08`: their ranges end where the next row
/// starts, or are as long as their types.
fn size_ranges(table: &mut Table) {
    let radix = table.radix;
    let range = |row: &Row| quantity::offset(&row.offset, radix).and_then(|(first, last)| Some((first, last?)));
    let start = |row: &Row| quantity::offset(&row.offset, radix).map(|(start, _)| start);
    let meets_next = |pair: &[Row]| range(&pair[0]).is_some_and(|(_, last)| Some(last) == start(&pair[1]));
    let fits_type = |row: &Row| range(row).is_some_and(|(first, last)| Some(last - first) == fixed_size(row));
    let is_last_included = !table.rows.windows(2).any(meets_next) && !table.rows.iter().any(fits_type);
    for row in table.rows.iter_mut().filter(|row| row.size.is_empty()) {
        if let Some((first, last)) = range(row) {
            row.size = (last - first).saturating_add(is_last_included.into()).to_string();
        }
    }
}

/// `12 per slice` as `12 × slice count`, if a row has that name.
fn per_as_product(size: &str, names: &HashSet<String>) -> Option<String> {
    let (each, units) = size.split_once(" per ")?;
    let count = |unit: &str| Some(format!("{unit} count")).filter(|count| names.contains(&snake_case(count)));
    let counts = units.split(" per ").map(count).collect::<Option<Vec<_>>>()?;
    Some(format!("{} × {}", number(each, 10)?, counts.join(" × ")))
}

/// The bytes that a note gives for a magic, or that it says a row always has.
fn constant_in_notes(row: &Row) -> Option<String> {
    let ty = storage(row)?.field_type.filter(|ty| matches!(ty, FieldType::Char | FieldType::Bytes))?;
    let size = fixed_size(row)?;
    let has_word = |text: &str, wanted: &[&str]| snake_case(text).split('_').any(|word| wanted.contains(&word));
    let is_magic = has_word(&row.name, &["magic", "signature"]);
    let constant = |sentence: &str| {
        let is_bare = sentence.chars().all(|letter| letter.is_ascii_uppercase() || letter.is_ascii_digit());
        let (before, constant, after) = match sentence.find(['"', '`']).zip(sentence.rfind(['"', '`'])) {
            Some((open, close)) if open < close => (&sentence[..open], &sentence[open..=close], &sentence[close + 1..]),
            _ if is_bare => ("", sentence, ""),
            _ => return None,
        };
        let words = snake_case(&format!("{before} {after}"));
        let says_no_more = words.split_terminator('_').all(|word| CONSTANT_WORDS.contains(&word));
        let constant = if constant.starts_with('`') { plain(constant) } else { constant.into() };
        let is_stated = says_no_more && (is_magic || has_word(before, &["always"]));
        value::parse(&constant, ty, size).filter(|_| is_stated).map(|_| constant)
    };
    row.notes.iter().flat_map(|note| note.split(". ")).find_map(constant)
}

/// Whether a row with no type has the size of an integer, and the name or the value of one.
fn is_integer(row: &Row) -> bool {
    let is_named_so = snake_case(&row.name).split('_').any(|word| INTEGER_WORDS.contains(&word));
    let Some(size @ (1 | 2 | 4 | 8)) = fixed_size(row) else { return false };
    let is_number = number(&row.value, 10).is_some() && value::parse(&row.value, FieldType::Char, size).is_none();
    is_number || is_named_so && row.value.is_empty()
}
