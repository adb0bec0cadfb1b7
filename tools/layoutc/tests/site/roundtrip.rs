//! `roundtrip`, and how a user's schemas join the built-in ones.

use flver::samples::bnd4;

use crate::{Project, TOY};

const NOTE: &str = r#"{ layoutc: 1, name: note, root: note, layout: { sections: { body: {} } }, records: { note: { fields: [
  { offset: 0, size: 4, type: char, field: magic, confidence: proven, value: NOTE, required: true },
  { offset: 4, size: 1, type: u8, field: body offset, confidence: proven } ],
  links: { body: { at: body_offset, of: text, section: body } } } } }"#;

#[test]
fn schemas_of_several_nested_folders_are_found_inside_built_in_containers() {
    let project = Project::toy();
    project.write("more/deep/down/format.yaml", NOTE);
    let toy = std::fs::read(project.path("corpus/made/b")).unwrap();
    project.write("all.bnd", bnd4(&[("a", &toy), ("b", b"NOTE\x05hi\0")]));
    let printed = project.run("roundtrip all.bnd --schema schema --schema more", 0);
    assert!(printed.contains("bnd4: 1 identical\nnote: 1 identical\ntoy: 1 identical\n"), "{printed}");
    assert!(!project.run("check --schema schema --schema more", 0).contains("bnd4"));
}

#[test]
fn a_users_format_replaces_the_built_in_one_of_its_name() {
    let project = Project::empty();
    project.write("schema/format.yaml", NOTE.replace("name: note", "name: bnd4"));
    project.write("all.bnd", bnd4(&[]));
    assert!(project.run("roundtrip all.bnd", 1).contains("0 identical, 0 differ, 0 refused"));
}

#[test]
fn a_difference_names_its_field_and_link_and_a_member_name_stays_on_its_line() {
    let project = Project::empty();
    project.write("schema/format.yaml", NOTE);
    project.write("all.bnd", bnd4(&[("a\n9 identical", b"NOTE\x06\0hi\0")]));
    let printed = project.run("roundtrip all.bnd --normalize --format note", 1);
    let line =
        "differs: all.bnd > a␊9 identical: first at 0x4, in `body_offset`, the offset of `body`; 9 bytes became 8\n";
    assert!(printed.starts_with(line), "{printed}");
}

#[test]
fn two_formats_with_one_magic_need_a_refusal() {
    let project = Project::empty();
    project.write("schema/a/format.yaml", NOTE);
    project.write("schema/b/format.yaml", NOTE.replace("name: note", "name: memo"));
    assert!(project.run("check", 1).contains("`note` has the same magic as `memo`"));
    let with_names =
        |name: &str, names: &str| NOTE.replace("name: note", &format!("name: {name}, file_names: {names}"));
    for (first, code) in [("['*.B', '*.c']", 1), ("['*']", 1), ("['*.c']", 0)] {
        project.write("schema/a/format.yaml", with_names("note", first));
        project.write("schema/b/format.yaml", with_names("memo", "['*.b']"));
        project.run("check", code);
    }
    project.write("schema/b/format.yaml", NOTE.replace("name: note", "name: memo"));
    let refusal = "refuse: [{ when: body_offset > 9, says: a memo, other_format: true }], links:";
    project.write("schema/a/format.yaml", NOTE.replace("links:", refusal));
    project.run("check", 0);
}

#[test]
fn check_says_that_a_required_number_is_no_magic() {
    let project = Project::empty();
    project
        .write("schema/format.yaml", NOTE.replace("type: char", "type: u32").replace("value: NOTE", "value: 0x4E4F"));
    assert!(project.run("check", 0).contains("`note` has no magic, since `magic` is no `char` or `bytes` field"));
    project
        .write("schema/format.yaml", NOTE.replace("type: char", "type: bytes").replace("value: NOTE", "value: 0x4E4F"));
    assert!(project.run("check", 1).contains("as in [0x4E, 0x4F]"));
}

#[test]
fn check_finds_a_missing_image() {
    let project = Project::empty();
    project.write("schema/format.yaml", TOY);
    project.write("schema/intro.md", "# Intro\n\n![A toy](toy.png)\n");
    assert!(project.run("check", 1).contains("cannot read the image `toy.png`"));
}

#[test]
fn a_format_with_no_magic_is_told_by_its_name_or_by_its_container() {
    let project = Project::empty();
    let bare = |name: &str, more: &str| {
        NOTE.replace("name: note,", &format!("name: {name}, {more}")).replace(", value: NOTE, required: true", "")
    };
    project.write("schema/memo/format.yaml", bare("memo", "file_names: ['*.memo'],"));
    project.write("schema/card/format.yaml", bare("card", ""));
    project.write("schema/note/format.yaml", NOTE.replace("of: text", "size: rest, of: bytes, holds: card"));
    let text = b"TEXT\x05hi\0";
    let note = [&b"NOTE\x05"[..], text].concat();
    let members: [(&str, &[u8]); 3] =
        [("x\\A.MEMO.dcx", &flver::samples::dcx(text.into())), ("b.txt", text), ("c.memo", &note)];
    project.write("files/all.bnd", bnd4(&members));
    project.write("files/d.memo", text);
    let printed = project.run("roundtrip files", 0);
    assert!(
        printed.starts_with("bnd4: 1 identical\ncard: 1 identical\ndcx: 1 identical\nmemo: 2 identical\nnote: 1"),
        "{printed}"
    );

    project.write("other", text);
    project.run("dump other", 1);
    project.run("dump other --format memo -o d.yaml", 0);
    project.run("apply other d.yaml -o same", 0);
}
