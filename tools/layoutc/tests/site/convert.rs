//! `import` and `export`.

use serde_json::{Value, json};

use crate::Project;

const PAGE: &str = "\
# Header

| Offset | Size | Type | Field |
|---|---|---|---|
| 0 | 4 | char = SAVE | magic |
| 4 | 2 | uint16_t | slots |
| somewhere | 2 | u16 | lost |
";

#[test]
fn an_imported_page_reads_files_and_names_what_it_left() {
    let project = Project::empty();
    project.write("save.md", PAGE);
    project.write("files/a", b"SAVE\x03\0");
    let printed = project.run("import save.md -o schema/save", 0);
    assert!(printed.contains("save.md:7: `lost` is kept as a note of `header`"), "{printed}");
    assert!(project.run("check", 0).contains("save: ok"));
    assert!(project.run("inspect files/a", 0).contains("slots"));
}

#[test]
fn an_import_that_fails_writes_nothing_and_none_replaces_a_file() {
    let project = Project::empty();
    project.write("save.md", PAGE);
    project.write("wiki/a.md", PAGE);
    project.write("wiki/b.md", "# B\n\n```layout\ntitle: B\n fields: x\n```\n");
    project.write("latin.md", b"# A\n\ncaf\xE9\n");
    assert!(project.run("import wiki -o out", 1).contains("wiki/b.md:5: this `layout` block is not YAML"));
    assert!(project.run("import latin.md -o out", 1).contains("latin.md:3: this is not UTF-8"));
    project.run("import absent.md -o out", 2);
    assert!(!project.path("out").exists());

    std::fs::create_dir(project.path("out")).unwrap();
    project.run("import save.md -o out", 0);
    project.write("out/format.yaml", "edited");
    assert!(project.run("import save.md -o out", 1).contains("out exists already"));
    assert_eq!(project.read("out/format.yaml"), "edited");
    assert_eq!(std::fs::read_dir(project.path("out")).unwrap().count(), 2);
}

#[test]
fn an_imported_folder_builds_as_a_site_with_its_links() {
    let project = Project::empty();
    project.write("wiki/files/save.md", format!("{PAGE}\nSee [the start](/wiki/#games).\n"));
    project.write("wiki/index.md", "# Start\n\n## Games\n\nThey have [saves](/wiki/files/save/#header). :observed\n");
    assert!(project.run("import wiki -o schema", 0).contains("Wrote 1 format to schema, with 1 warning"));
    assert!(project.read("schema/pages/wiki.md").contains("[saves](format:save/overview.md#header). *(Observed)*"));
    assert!(project.read("schema/save/overview.md").contains("[the start](site:wiki.md#games)"));
    project.run("build --pages schema/pages", 0);
}

#[test]
fn an_import_copies_only_the_pictures_in_its_folder() {
    let project = Project::empty();
    project.write("wiki/save.md", format!("{PAGE}\n![A map](art/the%20map.png) ![Private](../private.png)\n"));
    project.write("wiki/art/the map.png", "pixels");
    project.write("private.png", "private");
    assert!(project.run("import wiki -o schema", 0).contains("the image `../private.png` is not part of this import"));
    assert_eq!(project.read("schema/save/images/the-map.png"), "pixels");
    project.run("build", 0);
    project.run("import wiki/save.md -o alone", 0);
    assert_eq!(std::fs::read_dir(project.path("alone/images")).unwrap().count(), 1);
}

#[test]
fn exports_have_verdicts_only_with_a_report() {
    let project = Project::toy();
    project.run("export toy --to json -o out", 0);
    let read = || serde_json::from_str::<Value>(&project.read("out/toy.json")).unwrap();
    assert_eq!(read()["verdicts"], Value::Null);

    project.run("build --corpus corpus --out site", 0);
    project.run("export toy --to json --report site/census.json -o out", 0);
    let verdicts = read()["verdicts"].take();
    let width = verdicts.as_array().unwrap().iter().find(|verdict| verdict["check"] == "header.width:holds").unwrap();
    assert_eq!((&width["verdict"], &width["measured"]), (&json!("agrees"), &json!({ "holds": 1, "of": 1 })));

    project.run("export toy --to markdown --report site/census.json -o out", 0);
    assert!(project.read("out/toy/records/header.md").contains("| `header.width:holds` | Game One | agrees | 1 of 1"));
}

#[test]
fn a_markdown_export_keeps_the_pages_that_it_did_not_write() {
    let project = Project::toy();
    project.write("docs/toy/mine.md", "mine");
    project.run("export toy --to markdown -o docs", 0);
    project.run("export toy --to markdown -o docs", 0);
    project.write("docs/toy/overview.md", "edited");
    assert!(project.run("export toy --to markdown -o docs", 1).contains("overview.md is in the way"));
    assert_eq!([project.read("docs/toy/mine.md"), project.read("docs/toy/overview.md")], ["mine", "edited"]);
}

#[test]
fn a_kaitai_file_finds_its_relative_and_absolute_imports() {
    let project = Project::empty();
    let part = |id: &str| format!("meta: {{ id: {id} }}\nseq: [{{ id: {id}_value, type: u1 }}]\n");
    let seq = "[{ id: magic, contents: KSY }, { id: a, type: near }, { id: b, type: above }, { id: c, type: far }]";
    project
        .write("all/game/top.ksy", format!("meta:\n  id: top\n  imports: [near, /common/above, /far]\nseq: {seq}\n"));
    project.write("all/game/near.ksy", part("near"));
    project.write("all/common/above.ksy", part("above"));
    project.write("other/far.ksy", part("far"));
    project.write("file", "KSY123");
    assert!(
        project
            .run("import all/game/top.ksy -o schema/top", 1)
            .contains("top.ksy:3: cannot read the import `/far.ksy`")
    );
    project.run("import all/game/top.ksy -I other -o schema/top", 0);
    let tree = project.run("inspect file", 0);
    assert!(["near_value", "above_value", "far_value"].iter().all(|field| tree.contains(field)), "{tree}");
}

#[test]
fn an_exported_kaitai_file_imports_again() {
    let project = Project::toy();
    project.run("export toy --to kaitai --report census.json -o out", 2);
    project.run("export toy --to kaitai -o out", 0);
    project.run("import out/toy.ksy -o again", 0);
    assert!(project.read("again/format.yaml").contains("field: mystery"));
}
