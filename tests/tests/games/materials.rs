//! MTD material definitions and TPF texture packages.

use crate::bytes::{stored, string, word};
use crate::schema::Schema;

/// Reads the items of a definition in order.
struct Cursor<'f> {
    file: &'f [u8],
    at: usize,
}

impl Cursor<'_> {
    fn word(&mut self) -> usize {
        self.at += 4;
        word(self.file, self.at - 4)
    }

    /// Some bytes, which a marker and its padding follow.
    fn marked(&mut self, size: usize) -> Vec<u8> {
        let bytes = self.file[self.at..][..size].to_vec();
        self.at = (self.at + size + 1).next_multiple_of(4);
        bytes
    }

    fn string(&mut self) -> Vec<u8> {
        let size = self.word();
        self.marked(size)
    }

    /// The kind and the version of the block that starts here.
    fn block(&mut self) -> (usize, usize) {
        let [zero, _length, kind, version, _marker] = [(); 5].map(|()| self.word());
        assert_eq!(zero, 0);
        (kind, version)
    }
}

/// Every string and value of a definition, from the path of its shader on.
fn read_definition(file: &[u8]) -> Vec<Vec<u8>> {
    let mut cursor = Cursor { file, at: 0x3C };
    assert_eq!(cursor.block(), (2, 4));
    let mut items = vec![cursor.string(), cursor.string()];
    cursor.word();
    assert_eq!(cursor.block(), (3, 4));
    cursor.at += 8;
    for _ in 0..cursor.word() {
        assert_eq!(cursor.block(), (4, 4));
        items.extend([cursor.string(), cursor.string()]);
        cursor.word();
        let size = if cursor.block().0 == 0x1000 { 1 } else { 4 } * cursor.word();
        items.push(cursor.marked(size));
        cursor.word();
    }
    cursor.word();
    for _ in 0..cursor.word() {
        let (_, version) = cursor.block();
        items.push(cursor.string());
        cursor.at += 12;
        if version == 5 {
            cursor.word();
            items.push(cursor.string());
            cursor.at += 4 * cursor.word();
        }
    }
    assert_eq!(cursor.at + 24, file.len());
    items
}

#[test]
#[ignore = "needs LAYOUTC_CORPUS"]
fn a_second_reader_finds_the_edit_of_every_expected_definition() {
    let count = Schema::load("mtd").check_real_files(|schema, name, file| {
        let edited = schema.edit(name, file, |definition| definition.set_text("shader_path", "other.spx"));
        let mut expected = read_definition(file);
        expected[0] = b"other.spx".into();
        assert!(read_definition(&edited) == expected, "{name}");
        edited
    });
    assert_eq!(count, 3170 + 581 + 306);
}

/// The bytes in a unit of a texture's name.
fn name_unit(file: &[u8]) -> usize {
    if file[14] == 1 { 2 } else { 1 }
}

/// The name and the data of each texture.
fn read_package(file: &[u8]) -> Vec<(Vec<u8>, &[u8])> {
    let (name, size) = if file[12] == 0 { (12, 20) } else { (24, 36) };
    let mut next = 16;
    let texture = |_| {
        let at = next;
        next += size + if word(file, at + name + 4) != 0 { 8 + word(file, at + size + 4) } else { 0 };
        (string(file, word(file, at + name), name_unit(file)), &file[word(file, at)..][..word(file, at + 4)])
    };
    (0..word(file, 8)).map(texture).collect()
}

#[test]
#[ignore = "needs LAYOUTC_CORPUS"]
fn a_second_reader_finds_the_edit_of_every_expected_package() {
    let count = Schema::load("tpf").check_real_files(|schema, name, file| {
        let edited = schema.edit(name, file, |package| {
            package.repeat_first("textures");
            package.set_text("textures.0.name", "another name");
        });
        let mut expected = read_package(file);
        expected.extend_from_within(..1);
        expected[0].0 = stored("another name", name_unit(file));
        assert!(read_package(&edited) == expected, "{name}");
        edited
    });
    assert_eq!(count, 24);
}
