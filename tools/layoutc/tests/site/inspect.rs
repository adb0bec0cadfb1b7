use std::path::Path;

use crate::Project;

const MARKUP: &str = "</script><img src=x onerror=alert(1)>\u{1b}[2J";

/// A container of toy files.
const CRATE: &str = r#"layoutc: 1
name: crate
root: header
records:
  header:
    size: 4
    fields: [{ offset: 0, size: 4, type: char, field: magic, confidence: proven, value: "CRAT", required: true }]
    links: { members: { size: rest, of: member, confidence: observed } }
  member:
    links:
      name: { size: 8, of: text, confidence: observed }
      content: { size: 16, of: bytes, holds: file, named_by: name, confidence: observed }
"#;

#[test]
fn the_tree_has_offsets_values_and_levels() {
    let project = Project::toy();
    project.write("a", b"TOY1\xC8\0\0\0\x07\0\0\0hi\x1B\0\x09");
    let expected = r#"a: toy, 17 bytes
    offset      size  level     field
0x00000000         4  proven    magic = "TOY1"
0x00000004         4  observed  width = 200
0x00000008         4  unknown   mystery = 7
0x0000000C         4  observed  name -> "hi␛"

Uncovered
0x00000010         1  09

Findings
width at 0x4: found 200, expected `width < 100`"#;
    let tree = project.stdout("inspect a", 0);
    assert!(tree.starts_with(expected), "{tree}");
}

#[test]
fn a_bad_file_is_shown_up_to_its_fault() {
    let project = Project::toy();
    project.write("cut", b"TOY1\x05\0\0\0\x07\0\0\0no end");
    let printed = project.run("inspect cut", 1);
    assert!(printed.contains("width = 5") && printed.contains("error: cut: name at 0xC: "), "{printed}");
    let file = &project.json("inspect cut --json", 1)["files"][0];
    assert_eq!([&file["error"]["path"], &file["root"]["children"][1]["value"]], ["name", "5"]);
    assert_eq!(file["uncovered"][0]["offset"], 12);

    project.write("other", "something else");
    assert!(project.run("inspect other", 1).contains("--format"));
    assert!(project.run("inspect other --format toy", 1).contains(r#"expected "TOY1""#));
    project.run("inspect nowhere", 2);
    project.run("inspect corpus", 2);
}

#[cfg(feature = "derived")]
#[test]
fn it_looks_inside_containers() {
    let project = Project::empty();
    flver::samples::files().into_iter().for_each(|(name, bytes)| project.write(name, bytes));
    let formats = |arguments| {
        let files = project.json(arguments, 0)["files"].as_array().unwrap().clone();
        files.iter().map(|file| file["format"].as_str().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(formats("inspect banner.partsbnd.dcx --json"), ["dcx", "bnd4", "matbin", "flver2"]);
    assert_eq!(formats("inspect banner.partsbnd.dcx --json --member banner"), ["flver2"]);
    assert_eq!(formats("inspect banner.partsbnd.dcx --json --member BaNNer"), ["flver2"]);
    project.run("inspect banner.partsbnd.dcx --member nothing", 2);

    let mut damaged = std::fs::read(project.path("banner.partsbnd.dcx")).unwrap();
    damaged[100..200].fill(0xFF);
    project.write("damaged.dcx", damaged);
    let error = &project.json("inspect damaged.dcx --json", 1)["files"][0]["error"];
    assert_eq!((&error["path"], &error["offset"]), (&"payload".into(), &76.into()));
}

#[test]
fn text_from_a_file_cannot_end_the_script_that_holds_it() {
    let project = Project::toy();
    project.add_file("a", 1, MARKUP);
    let page = project.stdout("inspect corpus/a --html", 0);
    assert!(page.contains("onerror=alert(1)") && !page.contains("<img"));
}

#[test]
#[ignore = "needs Chromium, and `npm ci` in docs-site/tests/browser"]
fn the_hex_view_works_in_a_browser() {
    let project = Project::toy();
    project.add_file("a", 700, MARKUP);
    let large = [project.files("corpus").remove(Path::new("a")).unwrap(), vec![0; 8 << 20], b"stray".into()].concat();
    project.write("large", large);
    project.write("cut", b"TOY1\x05\0\0\0\x07\0\0\0no end");
    project.write("schema/crate/format.yaml", CRATE);
    let member = |number: u32| {
        let end = if number == 550 { b"!" } else { b"\0" };
        [format!("item{number:04}").as_bytes(), b"TOY1", &number.to_le_bytes(), b"\x07\0\0\0abc", end].concat()
    };
    project.write("many", [b"CRAT".to_vec(), (0..600).flat_map(member).collect()].concat());
    for (name, code) in [("large", 0), ("cut", 1), ("many", 1)] {
        project.write(&format!("out/{name}.html"), project.stdout(&format!("inspect {name} --html"), code));
    }
    crate::browser::run_tests(&project, &["inspect.test.js"]);
}
