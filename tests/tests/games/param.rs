//! PARAM tables.

use crate::bytes::{long, number, stored, string, word};
use crate::schema::Schema;

mod generated {
    layoutc_macros::include_format!("../schema/examples/param", serde);
}

#[derive(Clone, Debug, PartialEq)]
struct Row {
    id: usize,
    data: Vec<u8>,
    name: Option<Vec<u8>>,
}

/// The bytes in a unit of a row's name.
fn name_unit(file: &[u8]) -> usize {
    1 + usize::from(file[46] & 1)
}

/// The name of the row type, and the rows.
fn read(file: &[u8]) -> (Vec<u8>, Vec<Row>) {
    let is_long = file[45] & 0x04 != 0;
    let (header, width, data_start) = if is_long { (64, 8, long(file, 48)) } else { (48, 4, number(file, 4, 2)) };
    let count = number(file, 10, 2);
    let column = |row: usize, column: usize| number(file, header + (3 * row + column) * width, width);
    assert_eq!(data_start, header + 3 * count * width);
    let size = if count > 1 { column(1, 1) } else { word(file, 0) } - data_start;
    let row = |row: usize| {
        assert_eq!(column(row, 1), data_start + row * size);
        let name = (column(row, 2) != 0).then(|| string(file, column(row, 2), name_unit(file)));
        Row { id: column(row, 0), data: file[column(row, 1)..][..size].to_vec(), name }
    };
    (string(file, if file[45] & 0x80 != 0 { long(file, 16) } else { 12 }, 1), (0..count).map(row).collect())
}

/// Adds a row, and renames another.
fn takes_an_edit(schema: &Schema, name: &str, file: &[u8]) -> Vec<u8> {
    assert!(generated::Model::parse(file).expect(name).to_bytes().unwrap() == file, "{name}");
    let (kind, mut rows) = read(file);
    let edited = schema.edit(name, file, |table| {
        table.repeat_first("rows");
        table.set_text("rows.0.name", "another name");
    });
    rows.extend_from_within(..1);
    rows[0].name = Some(stored("another name", name_unit(file)));
    assert!(read(&edited) == (kind, rows), "{name}");
    edited
}

fn table(sizes: &[usize]) -> generated::Model {
    let row =
        |size: &usize| generated::Row { id: 7, data: vec![9; *size], name: Some("a".into()), ..Default::default() };
    generated::Model { type_: "KIND".into(), rows: sizes.iter().map(row).collect(), ..Default::default() }
}

#[test]
fn a_new_table_takes_an_edit() {
    let file = table(&[3]).to_bytes().unwrap();
    assert_eq!(read(&file), (b"KIND".into(), vec![Row { id: 7, data: vec![9; 3], name: Some(stored("a", 2)) }]));
    takes_an_edit(&Schema::load("examples/param"), "new", &file);
}

#[test]
fn rows_of_different_sizes_are_refused() {
    table(&[4, 4, 4]).to_bytes().unwrap();
    for sizes in [[4, 4, 5], [4, 4, 3], [5, 4, 4]] {
        table(&sizes).to_bytes().unwrap_err();
    }
}

#[test]
#[ignore = "needs LAYOUTC_CORPUS"]
fn every_expected_table_writes_back_and_takes_an_edit() {
    assert_eq!(Schema::load("examples/param").check_real_files(takes_an_edit), 80);
}
