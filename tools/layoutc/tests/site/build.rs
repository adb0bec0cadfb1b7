use std::fs;

use crate::{Project, TOY};

#[test]
fn a_site_without_the_workbench_says_how_to_add_it() {
    let project = Project::toy();
    project.run("build", 0);
    assert!(project.read("out/index.html").contains("guide/workbench.html#adding-it-to-a-site"));
    assert!(!project.read("out/formats/toy/record-header.html").contains("uiTry"));
    assert!(project.run("build --workbench corpus", 2).contains("it has no layoutc.wasm.xz"));
}

#[test]
fn the_same_input_gives_the_same_bytes_and_so_does_its_stored_report() {
    let project = Project::toy();
    fs::remove_dir_all(project.path("corpus/made")).unwrap();
    project.write("corpus/corpus.yaml", "sets: [{ path: retail, game: one, origin: retail }]");
    project.run("build --corpus corpus", 0);
    project.run("build --corpus corpus --out again", 0);
    project.run("build --report out/census.json --out stored", 0);
    assert!(project.read("out/rust/toy.rs").contains("pub struct Model"));
    assert!(project.files("out") == project.files("again"));
    assert!(project.files("out") == project.files("stored"));

    project.write("schema/toy/format.yaml", TOY.replace("width < 100", "width < 1"));
    assert!(project.run("build --report out/census.json", 0).contains("not run: header.width:holds"));
}

#[test]
fn it_removes_its_own_stale_files_and_no_others() {
    let project = Project::toy();
    project.write("out/CNAME", "mine");
    project.write("out/formats/toy/notes.html", "mine");
    project.run("build", 0);
    project.write("out/formats/toy/page-intro.html", "edited");
    project.write("schema/toy/format.yaml", TOY.replace("name: toy", "name: renamed"));
    project.run("build", 0);
    assert_eq!(project.files("out/formats/toy").into_values().collect::<Vec<_>>(), [&b"mine"[..], b"edited"]);
    assert_eq!(project.read("out/CNAME"), "mine");
    assert!(project.path("out/formats/renamed/index.html").exists());
}

#[test]
fn a_file_in_the_way_stops_it_before_any_change() {
    for was_built in [false, true] {
        let project = Project::toy();
        if was_built {
            project.run("build", 0);
        }
        project.write("out/index.html", "mine");
        let before = project.files("out");
        assert!(project.run("build --corpus corpus", 1).contains("index.html is in the way"));
        assert!(project.files("out") == before);
    }
}

#[test]
fn a_list_that_names_a_file_outside_the_folder_is_refused() {
    let project = Project::toy();
    project.write("precious", "mine");
    let hash = layoutc_census::Digest::of(b"mine");
    project.write("out/.layoutc-files", format!("layoutc files 1\n{hash} ../precious\n"));
    assert!(project.run("build", 1).contains("names no file in the folder"));
    assert_eq!(project.read("precious"), "mine");
}

#[cfg(unix)]
#[test]
fn a_full_disk_or_a_kill_leaves_the_old_site() {
    let project = Project::toy();
    project.run("build", 0);
    let before = project.files("out");
    // Past a limit on the size of files, a write fails if its signal is ignored, and otherwise kills the process.
    for (trap, code) in [("trap '' XFSZ;", Some(1)), ("", None)] {
        let script = format!("{trap} ulimit -c 0; ulimit -f 16; exec \"$0\" build --corpus corpus");
        let mut shell = std::process::Command::new("sh");
        let output = shell.args(["-c", &script, crate::LAYOUTC]).current_dir(project.path("")).output().unwrap();
        assert_eq!(output.status.code(), code);
        let after = project.files("out");
        assert!(before.iter().all(|(name, content)| after[name] == *content));
    }
    project.run("build --corpus corpus", 0);
}

#[test]
fn bad_input_writes_nothing() {
    let project = Project::toy();
    project.write("report.json", "{}");
    assert!(project.run("build --report report.json", 1).contains("report.json: not a census report"));
    assert!(project.run("build --report missing.json", 2).contains("missing.json"));
    assert!(project.run("build --corpus missing", 2).contains("missing"));
    project.write("schema/toy/intro.md", "# Intro\n\n{{claim odd}}");
    assert!(project.run("build", 1).contains("intro.md:3:1"));
    assert!(!project.path("out").exists());
}
