//! `query`.

use flver::samples::{bnd4, dcx};

use crate::Project;

fn project() -> Project {
    let project = Project::toy();
    project.add_file("retail/c", 4, "=1+\"1\"\n");
    let toy = std::fs::read(project.path("corpus/retail/c")).unwrap();
    project.write("all.dcx", dcx(bnd4(&[("@member", &toy)])));
    project
}

#[test]
fn it_counts_values_in_files_and_members() {
    let printed = project().run("query toy.header width corpus all.dcx --count", 0);
    let table = "   records    files  value\n         3        3  4\n         1        1  2\n";
    assert!(printed.starts_with(table) && printed.ends_with("4 records in 4 files of toy\n"), "{printed}");
}

#[test]
fn rows_have_their_place_and_text_stays_text() {
    let project = project();
    for (arguments, row) in [
        ("toy name", "all.dcx > @member: at 0xC: =1+\"1\"␊\n"),
        ("toy name --csv", "file,member,path,offset,value\n\"all.dcx\",\"'@member\",\"\",12,\"'=1+\"\"1\"\"\n\"\n"),
        ("toy 0-width --csv", "file,member,path,offset,value\n\"all.dcx\",\"'@member\",\"\",0,-4\n"),
        ("toy magic --where width>2", "all.dcx > @member: at 0x0: TOY1\n"),
        ("toy magic --where width>4", "Using"),
        ("bnd4.member id --json", r#"{"file":"all.dcx","members":[],"path":"members[0]","offset":92,"value":"#),
    ] {
        let printed = project.run(&format!("query {arguments} all.dcx"), 0);
        assert!(printed.starts_with(row), "{arguments}: {printed}");
    }
}

#[test]
fn a_slip_is_wrong_usage_and_a_failing_expression_names_its_file() {
    let project = project();
    assert!(project.run("query toy.heder width corpus", 2).contains("did you mean `header`?"));
    assert!(project.run("query toy widht corpus", 2).contains("did you mean `width`?"));
    assert!(project.run("query toy width corpus --where width", 2).contains("true or false"));
    let printed = project.run("query toy 8/(width-2) corpus", 1);
    assert!(printed.contains("warning: retail/a: ") && printed.contains("made/b: at 0x0: 4\n"), "{printed}");
}
