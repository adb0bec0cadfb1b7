//! A record's bytes, sixteen to a line.

use std::collections::BTreeMap;
use std::ops::Range;

use layoutc_spec::{Field, Format, RecordId, Role};
use tera::Value;

use crate::html::{Html, list};
use crate::{rating, templates, url};

const WIDTH: u64 = 16;

/// Fields that do not overlap. A line has more than one track where fields are alternatives.
type Track<'f> = Vec<(Range<u64>, &'f Field)>;

pub fn render(format: &Format, id: RecordId) -> Html {
    let fields = &format[id].fields;
    let cell = |field: &Field, columns: Option<&Range<u64>>| -> Value {
        object! {
            id: url::member_anchor(format, id, &field.name), name: &field.name, size: field.size,
            level: field.rating.level.name(), filter: rating::filter(&field.rating),
            conditional: field.when.is_some(), constant: matches!(field.role, Role::Constant(_)),
            column: columns.map(|columns| columns.start + 2), span: columns.map(|columns| columns.end - columns.start),
        }
    };
    let mut shown = Vec::new();
    let mut next = 0;
    for (line, tracks) in lines(fields) {
        shown.extend((line > next).then(|| object! { offset: "⋮", cells: list::<Value>([]) }));
        for (index, track) in tracks.iter().enumerate() {
            let offset = if index == 0 { format!("{:#04X}", line * WIDTH) } else { "or".into() };
            shown
                .push(object! { offset, cells: list(track.iter().map(|(columns, field)| cell(field, Some(columns)))) });
        }
        next = line + 1;
    }
    let flowing = fields.iter().filter(|field| field.offset.is_none()).map(|field| cell(field, None));
    let grid = object! { name: &format[id].name, lines: shown, flowing: list(flowing) };
    if fields.is_empty() { Html::default() } else { templates::render("grid.html", grid) }
}

/// The lines in which a field starts or ends. Those in between, which only long fields cross, are left out.
fn lines(fields: &[Field]) -> BTreeMap<u64, Vec<Track<'_>>> {
    let sized = fields.iter().filter(|field| field.size > 0);
    let placed = sized.filter_map(|field| Some((field.offset?..field.offset?.saturating_add(field.size), field)));
    let edges = |bytes: &Range<u64>| [bytes.start / WIDTH, (bytes.end - 1) / WIDTH];
    let mut lines: BTreeMap<_, Vec<Track>> =
        placed.clone().flat_map(|(bytes, _)| edges(&bytes)).map(|line| (line, Vec::new())).collect();
    for (bytes, field) in placed {
        let [first, last] = edges(&bytes);
        for (line, tracks) in lines.range_mut(first..=last) {
            let columns = bytes.start.saturating_sub(line * WIDTH)..WIDTH.min(bytes.end - line * WIDTH);
            let is_free = |track: &&mut Track| {
                track.iter().all(|(taken, _)| taken.end <= columns.start || columns.end <= taken.start)
            };
            match tracks.iter_mut().find(is_free) {
                Some(track) => track.push((columns, field)),
                None => tracks.push(vec![(columns, field)]),
            }
        }
    }
    lines
}
