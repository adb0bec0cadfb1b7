//! FMG message files.

use layoutc_interpreter::Value;

use crate::bytes::{number, stored, string, word};
use crate::schema::Schema;

mod generated {
    layoutc_macros::include_format!("../schema/examples/fmg", serde);
}

/// Each ID with its string.
fn read(file: &[u8]) -> Vec<(i32, Option<Vec<u8>>)> {
    let (header, group_size, slot_size) = if file[2] == 2 { (40, 16, 8) } else { (28, 12, 4) };
    let slots = number(file, header - 2 * slot_size, slot_size);
    assert_eq!((word(file, 4), slots), (file.len(), header + group_size * word(file, 12)));
    let mut messages = Vec::new();
    for group in (header..slots).step_by(group_size) {
        assert_eq!(word(file, group), messages.len());
        for id in word(file, group + 4) as i32..=word(file, group + 8) as i32 {
            let offset = number(file, slots + slot_size * messages.len(), slot_size);
            messages.push((id, (offset != 0).then(|| string(file, offset, 2))));
        }
    }
    assert_eq!(messages.len(), word(file, 16));
    messages
}

/// Gives the first group one more ID in front, and the ID after that another string.
fn takes_an_edit(schema: &Schema, name: &str, file: &[u8]) -> Vec<u8> {
    assert!(generated::Model::parse(file).expect(name).to_bytes().unwrap() == file, "{name}");
    let mut expected = read(file);
    let Some(&(first_id, _)) = expected.first() else {
        return schema.edit(name, file, |_| {});
    };
    let edited = schema.edit(name, file, |messages| {
        messages.set_text("groups.0.slots.0.text", "changed");
        let slot = messages.at("groups.0.slots.0").clone();
        messages.list("groups.0.slots").insert(0, slot);
        messages.set_text("groups.0.slots.0.text", "added");
        *messages.at("groups.0.first_id") = Value::Int((first_id - 1).into());
    });
    expected[0].1 = Some(stored("changed", 2));
    expected.insert(0, (first_id - 1, Some(stored("added", 2))));
    assert!(read(&edited) == expected, "{name}");
    edited
}

#[test]
fn new_messages_of_either_version_take_an_edit() {
    let schema = Schema::load("examples/fmg");
    for version in [1, 2] {
        let slot = |text: Option<&str>| generated::Slot { text: text.map(Into::into), ..Default::default() };
        let slots = vec![slot(Some("a")), slot(None)];
        let groups = vec![generated::Group { first_id: 7, last_id: 8, slots, ..Default::default() }];
        let file = generated::Model { version, groups, ..Default::default() }.to_bytes().unwrap();
        assert_eq!(read(&file), [(7, Some(stored("a", 2))), (8, None)]);
        takes_an_edit(&schema, "new", &file);
    }
}

#[test]
#[ignore = "needs LAYOUTC_CORPUS"]
fn every_expected_message_file_writes_back_and_takes_an_edit() {
    assert_eq!(Schema::load("examples/fmg").check_real_files(takes_an_edit), 113);
}
