//! Split binders of both generations.

use bnd::{bhf3, bhf4};

use crate::bytes::{string, word};
use crate::schema::{Schema, real_files};

/// The name and the bytes of each member, in a little-endian binder with the usual flags and Shift-JIS names.
fn read(index: &[u8], data: &[u8]) -> Vec<(Vec<u8>, Vec<u8>)> {
    assert_eq!((&index[..3], &data[..3], data[3]), (&b"BHF"[..], &b"BDF"[..], index[3]));
    let (count, first, size, [stored, decoded, offset, name]) =
        if index[3] == b'3' { (16, 32, 24, [4, 20, 8, 16]) } else { (12, 64, 36, [8, 16, 24, 32]) };
    let member = |position: usize| {
        let field = |at| word(index, first + position * size + at);
        assert_eq!((field(offset) % 16, field(decoded)), (0, field(stored)));
        (string(index, field(name), 1), data[field(offset)..][..field(stored)].to_vec())
    };
    (0..word(index, count)).map(member).collect()
}

/// Renames the first member and gives it other bytes, through the generated `$module`.
macro_rules! takes_an_edit {
    ($module:ident, $index:expr, $data:expr) => {{
        let (index, mut data): (&[u8], Vec<u8>) = ($index, $data);
        assert!(Schema::load(stringify!($module)).edit("index", index, |_| {}) == index);
        let mut expected = read(index, &data);
        let view = $module::View::parse_strict(index).unwrap();
        let contents = view.members().iter().map(|member| member.data(&data).unwrap().stored().to_vec());
        assert!(contents.eq(expected.iter().map(|(_, bytes)| bytes.clone())));

        let mut binder = view.to_model();
        assert!(binder.to_bytes().unwrap() == index);
        let content = $module::Packed::new(layoutc_runtime::Codec::Stored, b"other bytes").unwrap();
        binder.members[0].name = "another name".into();
        binder.members[0].store_data(&mut data, content.as_ref()).unwrap();
        expected[0] = (b"another name".into(), b"other bytes".into());
        assert!(read(&binder.to_bytes().unwrap(), &data) == expected);
    }};
}

#[test]
fn new_split_binders_take_an_edit() {
    let index = bhf3::Model { members: vec![Default::default(); 2], ..Default::default() };
    takes_an_edit!(bhf3, &index.to_bytes().unwrap(), b"BDF3".into());
    let index = bhf4::Model { utf_16_names: false, members: vec![Default::default(); 2], ..Default::default() };
    takes_an_edit!(bhf4, &index.to_bytes().unwrap(), b"BDF4".into());
}

#[test]
#[ignore = "needs LAYOUTC_CORPUS"]
fn the_expected_split_binders_write_back_and_take_an_edit() {
    let file = |magic: &[u8]| real_files("split").find(|(_, file)| file.starts_with(magic)).unwrap().1;
    takes_an_edit!(bhf3, &file(b"BHF3"), file(b"BDF3"));
    takes_an_edit!(bhf4, &file(b"BHF4"), file(b"BDF4"));
}
