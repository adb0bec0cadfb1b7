//! `dump` and `apply`, `unpack` and `pack`.

use std::fs;

use bnd::bnd4::Model;
use flver::samples::{self, bnd3, bnd4, dcx};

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
    project.run("pack all -o new", 0);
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
    // Data of another size goes to the end, and every other byte stays.
    let (first, second) = (shelf(name), shelf(b"other"));
    let is_moved = name.len() != b"plate".len();
    let in_place = if is_moved { shelf(b"plate") } else { first.clone() };
    let mut data = [&b"DD"[..], &in_place, b"GAP", &second, b"TAIL"].concat();
    let start = if is_moved { data.len() } else { 2 };
    data.extend(first.iter().filter(|_| is_moved));
    let [start, first_len, next, second_len] =
        [start, first.len(), 5 + in_place.len(), second.len()].map(|number| (number as u16).to_le_bytes());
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
    let edits = ["saucer", "spoon"]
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
