//! `dump` and `apply`, `unpack` and `pack`.

use std::fs;

use bnd::bnd4::Model;
use flver::samples::{self, bnd3, bnd4, dcx};
use layoutc_runtime::{Codec, Packed};

use crate::Project;

const SHELF: &str = r#"layoutc: 1
name: shelf
root: shelf
enums: { shape: { type: u8, values: [{ name: round, value: 1, confidence: proven }, { name: flat, value: 2, confidence: proven }] } }
records:
  shelf:
    fields:
      - { offset: 0, size: 4, type: char, field: magic, confidence: proven, value: SHLF, required: true }
      - { offset: 4, size: 1, type: u8, field: count, confidence: proven }
    links:
      items: { count: count, of: item }
      rest: { size: rest, of: bytes, confidence: proven }
  item:
    fields:
      - { offset: 0, size: 1, type: u8, field: shape, confidence: proven, enum: shape }
      - { offset: 1, size: 1, type: u8, field: reserved, confidence: observed, value: 0 }
      - { offset: 2, size: 4, type: f32, field: weight, confidence: proven }
    links:
      name: { of: text, confidence: proven }
"#;

/// A shelf whose second item has a reserved byte that is not zero and a NaN with a payload.
fn shelf(second_name: &[u8]) -> Vec<u8> {
    [&b"SHLF\x02\x01\0\0\0\x80\x3Fcup\0\x02\x07\x01\x02\xC3\x7F"[..], second_name, &[0], &[9; 300]].concat()
}

fn project() -> Project {
    let project = Project::empty();
    project.write("schema/format.yaml", SHELF);
    project.write("a.shelf", shelf(b"plate"));
    project
}

fn bytes(project: &Project, name: &str) -> Vec<u8> {
    fs::read(project.path(name)).unwrap()
}

fn edit(project: &Project, name: &str, from: &str, to: &str) {
    let text = project.read(name);
    assert!(text.contains(from), "{text}");
    project.write(name, text.replacen(from, to, 1));
}

#[test]
fn an_edit_goes_through_containers_and_changes_nothing_else() {
    let project = project();
    let nested = |name: &[u8]| {
        let inner = dcx(bnd3(&[("x\\b.shelf.dcx", &dcx(shelf(name)))]));
        dcx(bnd4(&[("a.shelf", &shelf(b"plate")), ("inner.bnd.dcx", &inner), ("note", b"text")]))
    };
    project.write("all.dcx", nested(b"plate"));
    for flags in ["", " --json", " --full"] {
        project.run(&format!("dump all.dcx --member B -o d.yaml{flags}"), 0);
        assert_eq!(project.read("d.yaml").contains("<300 bytes "), flags != " --full");
        assert!(project.run("apply all.dcx d.yaml -o same", 0).contains("nothing changed"));
        assert!(bytes(&project, "same") == nested(b"plate"));

        edit(&project, "d.yaml", "plate", "saucer");
        assert!(project.run("apply all.dcx d.yaml -o new", 0).starts_with("items[1].name: 'plate' -> 'saucer'\nUsing"));
        assert!(bytes(&project, "new") == nested(b"saucer"));
        assert!(project.run("apply new d.yaml -o again", 1).contains("dump of another file"));
    }
    assert!(project.run("dump all.dcx --member c", 2).contains("inner.bnd.dcx/x\\b.shelf.dcx"));
    assert!(project.run("dump all.dcx -o a.shelf", 2).contains("would replace"));
}

#[test]
fn items_are_added_and_removed_and_bulk_data_comes_from_a_file() {
    let project = project();
    project.run("dump a.shelf -o d.yaml", 0);
    edit(&project, "d.yaml", "    - shape: 'round'\n      weight: 1.0\n      name: 'cup'\n", "");
    edit(
        &project,
        "d.yaml",
        "  rest: '",
        "    - { name: 'jug', weight: 2 }\n    - { shape: 7 }\n  rest: { from file: 'rest.bin' } # '",
    );
    project.write("rest.bin", "end");
    project.run("apply a.shelf d.yaml -o new", 0);
    assert_eq!(
        bytes(&project, "new"),
        b"SHLF\x03\x02\x07\x01\x02\xC3\x7Fplate\0\0\0\0\0\0\x40jug\0\x07\0\0\0\0\0\0end"
    );
}

#[test]
fn json_may_spell_a_character_as_two_escapes() {
    let project = project();
    project.write("a.shelf", shelf("𝄞\\ud834".as_bytes()));
    project.run("dump a.shelf --json -o d.json", 0);
    edit(&project, "d.json", "cup", r"\ud834\udd1e");
    assert!(project.run("apply a.shelf d.json -o new", 0).starts_with("items[0].name: 'cup' -> '𝄞'\nUsing"));
}

#[test]
fn a_mistake_has_its_line_and_nothing_is_written() {
    let project = project();
    project.write("secret", "secret");
    fs::create_dir(project.path("work")).unwrap();
    for (from, to, says) in [
        ("weight: 1.0", "wieght: 1.0", "d.yaml:7: items[0].wieght: there is no such key; did you mean `weight`?"),
        ("weight: 1.0", "weight: 1e39", "d.yaml:7: items[0].weight: 1e39 does not fit"),
        ("'round'", "'rund'", "d.yaml:6: items[0].shape: no value is called `rund`"),
        ("'round'", "256", "d.yaml:6: items[0].shape: 256 does not fit"),
        ("'cup'", "12", "d.yaml:8: items[0].name: expected text"),
        ("'cup'", r#""a\u0000b""#, "d.yaml:8: items[0].name: "),
        ("'cup'", r#""N:\tex""#, "d.yaml:8: `\\t` would be stored"),
        ("      name: 'cup'\n", "", "d.yaml:6: items[0]: `name` is missing"),
        ("<300", "<301", "d.yaml:12: rest: expected bytes"),
        ("rest: '", "rest: { from file: '../secret' } # ", "d.yaml:12: rest: cannot read '../secret'"),
        ("end_of_dump: true\n", "", "cut short"),
        ("layoutc_dump: 1", "layoutc_dump: 2", "d.yaml:1: this dump is of version 2"),
    ] {
        project.run("dump a.shelf -o work/d.yaml", 0);
        edit(&project, "work/d.yaml", from, to);
        let printed = project.run("apply a.shelf work/d.yaml -o new", 1);
        assert!(printed.contains(says) && !project.path("new").exists(), "{printed}");
    }
}

#[test]
fn every_sample_applies_and_packs_unchanged() {
    let project = Project::empty();
    for (name, file) in samples::files() {
        project.write(name, &file);
        project.run(&format!("dump {name} -o d.yaml"), 0);
        project.run(&format!("apply {name} d.yaml -o same"), 0);
        assert!(bytes(&project, "same") == file, "{name}");
        if name.ends_with(".dcx") {
            project.run(&format!("unpack {name} -o out/{name}"), 0);
            project.run(&format!("pack out/{name} -o packed"), 0);
            assert!(bytes(&project, "packed") == file, "{name}");
        }
    }
}

#[test]
fn members_are_replaced_added_removed_and_renamed() {
    let project = Project::empty();
    project.write("all.bnd", bnd4(&[("N:\\top\\a", b"one"), ("N:\\top\\b", b"two"), ("N:\\top\\c", b"three")]));
    project.run("unpack all.bnd -o all", 0);
    assert!(project.run("unpack all.bnd -o all", 1).contains("in the way"));
    project.write("all/a", "first");
    project.write("all/d", "four");
    assert!(project.run("pack all -o new", 0).contains("d is not packed"));
    fs::remove_file(project.path("all/b")).unwrap();
    assert!(project.run("pack all -o new", 1).contains("members[1].data: cannot read 'b'"));

    let manifest = project.read("all/layoutc.yaml");
    let entries = Vec::from_iter(manifest.split("    - ").filter(|entry| !entry.contains("top\\b")));
    project.write("all/layoutc.yaml", entries.join("    - "));
    edit(&project, "all/layoutc.yaml", "top\\c", "top\\renamed");
    edit(&project, "all/layoutc.yaml", "  members:\n", "  members:\n    - { name: 'd', data: { from file: 'd' } }\n");
    let changes = project.run("pack all -o new", 0);
    assert!(changes.contains("(name 'd'): added"), "{changes}");
    let members = Model::parse(&bytes(&project, "new")).unwrap().members;
    let members = members.iter().map(|it| format!("{} {}", &*it.name, str::from_utf8(it.data.stored()).unwrap()));
    assert_eq!(Vec::from_iter(members), ["d four", "N:\\top\\a first", "N:\\top\\renamed three"]);
}

#[test]
fn any_name_stays_in_the_folder_and_survives() {
    let project = Project::empty();
    let long = "é".repeat(300);
    let paths = [
        ("../../up", ".._/.._/up"),
        ("/root", "root"),
        ("C:\\drive", "C_/drive"),
        ("same.txt", "same.txt"),
        ("SAME.txt", "SAME (2).txt"),
        ("same.txt/inner", "same (3).txt/inner"),
        ("aux.tpf", "_aux.tpf"),
        ("what?\n.", "what__._"),
        ("layoutc.yaml", "layoutc (2).yaml"),
        ("folder/", "folder/_"),
        (&long, &long[500..]),
    ];
    let file = bnd4(&paths.map(|(name, path)| (name, path.as_bytes())));
    project.write("in/all.bnd", &file);
    project.run("unpack in/all.bnd -o out/a/b", 0);
    assert_eq!(project.files("").len(), paths.len() + 3);
    paths.iter().for_each(|(_, path)| assert_eq!(project.read(&format!("out/a/b/{path}")), *path));
    project.run("pack out/a/b -o packed", 0);
    assert!(bytes(&project, "packed") == file);
}

const INDEX: &str = r#"layoutc: 1
name: index
root: index
companion: { replace: idx, with: dat }
records:
  index:
    fields: [{ offset: 0, size: 4, type: char, field: magic, confidence: proven, value: INDX, required: true }]
    links: { entries: { count: 2, of: entry } }
  entry:
    fields:
      - { offset: 0, size: 2, type: u16, field: start, confidence: proven }
      - { offset: 2, size: 2, type: u16, field: length, confidence: proven }
    links:
      name: { of: text, confidence: proven }
      data: { in: companion, at: start, size: length, of: bytes, holds: file, named_by: name }
"#;

/// An index of two shelves, and its companion.
fn pair(name: &[u8]) -> (Vec<u8>, Vec<u8>) {
    // Undescribed bytes stay where they are. Data that no longer fits before them goes behind them.
    let (first, second) = (shelf(name), shelf(b"other"));
    let room = second.len();
    let (data, starts) = if first.len() <= room {
        let filled = [&first[..], &vec![0; room - first.len()]].concat();
        ([&b"DD"[..], &filled, b"GAP", &second, b"TAIL"].concat(), [2, 5 + room])
    } else {
        let end = 9 + 2 * room;
        (
            [&b"DD"[..], &vec![0; room], b"GAP", &vec![0; room], b"TAIL", &first, &second].concat(),
            [end, end + first.len()],
        )
    };
    let [start, first_len, next, second_len] =
        [starts[0], first.len(), starts[1], second.len()].map(|number| (number as u16).to_le_bytes());
    ([&b"INDX"[..], &start, &first_len, b"a\0", &next, &second_len, b"b\0"].concat(), data)
}

#[test]
fn an_index_finds_its_companion_on_disk_or_in_its_binder() {
    let project = Project::empty();
    project.write("schema/shelf/format.yaml", SHELF);
    project.write("schema/index/format.yaml", INDEX);
    let files = |name: &[u8]| {
        let (index, data) = pair(name);
        [
            vec![("x.idx", index.clone()), ("x.dat", data.clone())],
            vec![("x.bnd", bnd4(&[("N:\\x.idx", &index)])), ("x.dat", data.clone())],
            vec![("x.bnd", bnd4(&[("N:\\X.DAT", &data), ("N:\\x.idx.dcx", &dcx(index))]))],
        ]
    };
    let edits = ["saucer", "spoon", "pan"]
        .map(|name| files(b"plate").into_iter().zip(files(name.as_bytes())).map(move |it| (name, it)));
    for (number, (name, (old, new))) in edits.into_iter().flatten().enumerate() {
        old.iter().for_each(|(name, file)| project.write(&format!("{number}/{name}"), file));
        assert!(project.run(&format!("query shelf.item name {number} --count"), 0).contains("2        2  cup"));
        let input = format!("{number}/{}", old[0].0);
        project.run(&format!("dump {input} --member a -o d.yaml"), 0);
        edit(&project, "d.yaml", "plate", name);
        project.run(&format!("apply {input} d.yaml -o {input}"), 0);
        new.iter()
            .for_each(|(name, file)| assert!(bytes(&project, &format!("{number}/{name}")) == *file, "{number} {name}"));
    }
}

/// A split binder of these members, with a hash table. The data of those whose names start with `z` is compressed.
fn split_binder(members: &[(&str, &str)]) -> [Vec<u8>; 2] {
    let mut data = b"BDF4 and more".to_vec();
    let member = |&(name, content): &(&str, &str)| {
        let (stored_flags, codec) = if name.starts_with('z') { (0xC0, Codec::Zlib) } else { (0x40, Codec::Stored) };
        let mut member = bnd::bhf4::Member { name: name.into(), stored_flags, ..Default::default() };
        member.store_data(&mut data, Packed::new(codec, content).unwrap().as_ref()).unwrap();
        member
    };
    let members = members.iter().map(member).collect();
    let index = bnd::bhf4::Model { members, extended: 4, hash_table: Some(Default::default()), ..Default::default() };
    [index.to_bytes().unwrap(), data]
}

#[test]
fn a_split_binder_is_unpacked_edited_and_packed() {
    let project = Project::empty();
    let old = split_binder(&[("a", "one"), ("b", "a long one that is removed"), ("c", "three"), ("z", "four")]);
    project.write("old.xbhd", &old[0]);
    assert!(project.run("unpack old.xbhd -o all", 1).contains("old.xbdt, which is not beside it"));
    project.write("old.xbdt", &old[1]);
    project.run("unpack old.xbhd -o all", 0);
    assert_eq!(project.read("all/z"), "four");
    let pair = |stem: &str| ["xbhd", "xbdt"].map(|extension| bytes(&project, &format!("{stem}.{extension}")));
    assert!(project.run("pack all -o same.xbhd", 0).contains("nothing changed"));
    assert!(pair("same") == old);

    let manifest = project.read("all/layoutc.yaml");
    let entries = Vec::from_iter(manifest.split("    - ").filter(|entry| !entry.contains("name: 'b'")));
    project.write("all/layoutc.yaml", entries.join("    - "));
    edit(&project, "all/layoutc.yaml", "name: 'c'", "name: 'renamed'");
    let added = "    - { stored_flags: 192, name: 'z2', data: { from file: 'z2' } }\n  hash_table:";
    edit(&project, "all/layoutc.yaml", "  hash_table:", added);
    project.write("all/z2", "five");
    project.write("all/a", "longer than sixteen bytes");
    project.run("pack all -o new.xbhd", 0);
    let members = [("a", "longer than sixteen bytes"), ("renamed", "three"), ("z", "four"), ("z2", "five")];
    assert!(pair("new") == split_binder(&members));

    assert!(project.run("pack all -o new.bin", 2).contains("must end in `.xbhd`"));
    for (blocked, other) in [("x.xbhd", "x.xbdt"), ("y.xbdt", "y.xbhd")] {
        fs::create_dir(project.path(blocked)).unwrap();
        project.run(&format!("pack all -o {}.xbhd", &blocked[..1]), 1);
        assert!(!project.path(other).exists());
    }
}

#[test]
fn an_edit_that_makes_another_value_wrong_is_a_mistake() {
    let project = Project::empty();
    let binder = Model::parse(&bnd4(&[("a", b"one")])).unwrap();
    let hashed = Model { extended: 4, hash_table: Some(Default::default()), ..binder.clone() };
    project.write("all.bnd", hashed.to_bytes().unwrap());
    project.run("unpack all.bnd -o all", 0);
    edit(&project, "all/layoutc.yaml", "  hash_table: {}\n", "");
    let printed = project.run("pack all -o new", 1);
    assert!(printed.contains("layoutc.yaml:12: extended: another edit makes this value wrong"), "{printed}");
    edit(&project, "all/layoutc.yaml", "extended: 4", "extended: 0");
    project.run("pack all -o new", 0);
    assert!(bytes(&project, "new") == binder.to_bytes().unwrap());
    // A value that is edited itself may break its rule.
    edit(&project, "all/layoutc.yaml", "extended: 0", "extended: 0\n  hash_table: {}");
    project.run("pack all -o new", 0);
}

/// A project with a format `x` of these records, whose root is `head`, and a file `a` of it with its dump `d.yaml`.
fn dumped(records: &str, file: &[u8]) -> Project {
    let project = Project::empty();
    let records = records.replace(" }", ", confidence: observed }");
    project.write("schema/format.yaml", format!("layoutc: 1\nname: x\nroot: head\nrecords:\n{records}"));
    project.write("a", file);
    project.run("dump a -o d.yaml", 0);
    project
}

#[test]
fn a_dump_has_the_rows_that_a_file_has_in_their_order_and_readable_text() {
    let records = "
  head:
    fields:
      - { offset: 0, size: 1, type: u8, field: kind }
      - { offset: next, size: varies, type: text, field: name }
      - { offset: next, size: 1, type: u8, field: extra, when: kind == 1 }
      - { offset: next, size: varies, type: text, field: note, when: kind == 1 }
      - { offset: next, size: 1, type: u8, field: last }
";
    let project = dumped(records, "\0火炎壺\0\x07".as_bytes());
    assert!(project.read("d.yaml").contains("content:\n  kind: 0\n  name: '火炎壺'\n  last: 7\nend"));
    assert!(project.run("dump a --json", 0).contains("\"火炎壺\""));
    edit(&project, "d.yaml", "kind: 0", "kind: 1\n  extra: 2");
    project.run("apply a d.yaml -o new", 0);
    assert_eq!(bytes(&project, "new"), "\x01火炎壺\0\x02\0\x07".as_bytes());

    project.write("a", "\0火\u{202E}\x1B\0\x07");
    project.run("dump a -o d.yaml", 0);
    edit(&project, "d.yaml", r#""火\u202E\u001B""#, r#""炎\u001B""#);
    project.run("apply a d.yaml -o new", 0);
    assert_eq!(bytes(&project, "new"), "\0炎\x1B\0\x07".as_bytes());
}

#[test]
fn the_deepest_tree_that_is_read_takes_an_edit() {
    let records = "
  head:
    fields: [{ offset: 0, size: varies, type: node, field: top }]
  node:
    fields:
      - { offset: 0, size: 1, type: u8, field: value }
      - { offset: 1, size: 1, type: u8, field: count }
      - { offset: 2, size: varies, type: 'node[count]', field: children }
";
    let tree = |depth: usize, leaf: u8| [[0, 1].repeat(depth), vec![leaf, 0]].concat();
    let depth = usize::from(layoutc_runtime::DEPTH_LIMIT) - 1;
    let project = dumped(records, &tree(depth, 7));
    edit(&project, "d.yaml", "value: 7", "value: 8");
    project.run("apply a d.yaml -o new", 0);
    assert_eq!(bytes(&project, "new"), tree(depth, 8));
    project.write("deeper", tree(depth + 1, 7));
    project.run("dump deeper", 1);
}

#[test]
fn a_payload_is_stored_again_when_its_key_changes() {
    let records = "
  head:
    fields:
      - { offset: 0, size: 1, type: u8, field: key }
      - { offset: 1, size: varies, type: 'part[1]', field: parts }
    links:
      own: { size: rest, of: bytes, codec: zlib, xor: key }
  part:
    fields: [{ offset: 0, size: 1, type: u8, field: length }]
    links:
      data: { size: length, of: bytes, codec: zlib, xor: file.key }
";
    let file = |key: u8| {
        let stored = Vec::from_iter(Packed::new(Codec::Zlib, "text").unwrap().stored().iter().map(|byte| byte ^ key));
        [&[key, stored.len() as u8][..], &stored, &stored].concat()
    };
    let project = dumped(records, &file(5));
    edit(&project, "d.yaml", "key: 5", "key: 6");
    project.run("apply a d.yaml -o new", 0);
    assert_eq!(bytes(&project, "new"), file(6));
}

#[test]
fn text_that_is_not_valid_is_dumped_as_bytes_and_can_be_copied() {
    let project = project();
    project.write("a.shelf", shelf(b"a\xC0\x80"));
    project.run("dump a.shelf -o d.yaml", 0);
    assert!(project.read("d.yaml").contains("invalid_utf8: '61 C0 80'"));
    edit(&project, "d.yaml", "'cup'", "{ invalid_utf8: '61 C0 80' }");
    project.run("apply a.shelf d.yaml -o new", 0);
    assert!(bytes(&project, "new").starts_with(b"SHLF\x02\x01\0\0\0\x80\x3Fa\xC0\x80\0\x02"));
}

#[test]
fn a_renumbered_record_never_gets_the_hidden_bytes_of_another() {
    let project = Project::empty();
    let rows = "[{ offset: 0, size: 1, type: u8, field: id, confidence: proven }, \
        { offset: 1, size: 1, type: u8, field: size, confidence: proven }, \
        { offset: 2, size: 1, type: u8, field: reserved, confidence: proven, value: 0 }]";
    let records = format!("{{ list: {{ links: {{ rows: {{ size: rest, of: row }} }} }}, row: {{ fields: {rows} }} }}");
    project.write("schema/format.yaml", format!("{{ layoutc: 1, name: list, root: list, records: {records} }}"));
    let apply = |file: &[u8], rows: &str, code| {
        project.write("in", file);
        project.run("dump in -o d.yaml", 0);
        let head = project.read("d.yaml").split("content:").next().unwrap().to_owned();
        project.write("d.yaml", format!("{head}content:\n  rows: {rows}\nend_of_dump: true\n"));
        project.run("apply in d.yaml -o out", code)
    };
    let renumbered = "[{ id: 0, size: 11 }, { id: 1, size: 12 }]";
    assert!(apply(&[0, 10, 7, 1, 11, 8, 2, 12, 9], renumbered, 1).contains("an edit of item 0 or of item 1"));
    apply(&[0, 10, 7, 1, 11, 7, 2, 12, 7], renumbered, 0);
    assert_eq!(bytes(&project, "out"), [0, 11, 7, 1, 12, 7]);
    apply(&[0, 10, 7, 1, 11, 8], "[{ id: 5, size: 11 }]", 0);
    assert_eq!(bytes(&project, "out"), [5, 11, 8]);
}

#[test]
fn a_census_names_an_index_whose_companion_is_missing() {
    let project = Project::empty();
    project.write("schema/index/format.yaml", INDEX);
    project.write("files/x.idx", pair(b"plate").0);
    let printed = project.run("census files --origin retail", 0);
    assert!(printed.contains("companion file is not beside it") && printed.contains("2 members"), "{printed}");
    assert!(project.run("census files --origin retail --complete", 1).contains("1 retail file unreadable"));
}

#[test]
fn a_length_that_the_writer_cannot_work_out_is_blamed() {
    let project = Project::empty();
    let rows = "[{ offset: 0, size: 1, type: text, field: length, confidence: proven }, \
        { offset: 1, size: 'int(length, 10)', type: bytes, field: data, confidence: proven }]";
    let records = format!("{{ list: {{ links: {{ rows: {{ size: rest, of: row }} }} }}, row: {{ fields: {rows} }} }}");
    project.write("schema/format.yaml", format!("{{ layoutc: 1, name: list, root: list, records: {records} }}"));
    project.write("in", "1a1b");
    project.run("dump in -o d.yaml", 0);
    edit(&project, "d.yaml", "'61'", "'61 39'");
    assert!(project.run("apply in d.yaml -o out", 1).contains("that the writer cannot work out"));
}
