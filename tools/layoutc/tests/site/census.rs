use serde_json::Value;

use crate::{Project, TOY};

impl Project {
    /// The standard output of a command that must exit with `code`.
    pub fn stdout(&self, arguments: &str, code: i32) -> String {
        let output = self.command(arguments).output().unwrap();
        assert_eq!(output.status.code(), Some(code), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    pub fn json(&self, arguments: &str, code: i32) -> Value {
        serde_json::from_str(&self.stdout(arguments, code)).unwrap()
    }
}

#[test]
fn a_counterexample_fails_only_in_a_retail_file() {
    let project = Project::toy();
    project.add_file("made/wide", 700, "");
    let example = "made/wide: width at 0x4: found 700, expected `width < 100`";
    let passed = project.stdout("census corpus", 0);
    assert!(passed.contains("not evidence: synthetic files") && passed.contains(example), "{passed}");
    assert!(passed.contains("Read 3 files, 1 retail.") && passed.contains("Nothing is refuted."), "{passed}");

    let failed = project.stdout("census corpus/made --origin retail --game one", 1);
    assert!(failed.contains("refuted: toy header.width:holds (observed, one)") && failed.contains(example), "{failed}");
    assert!(failed.ends_with("Failed: 1 claim refuted.\n"), "{failed}");
    assert!(project.stdout("census corpus/made --origin retail", 0).contains("no file was evidence"));
}

#[test]
fn an_unreadable_file_fails_only_if_it_is_retail() {
    let project = Project::toy();
    project.write("corpus/made/cut", "TOY1");
    assert!(project.stdout("census corpus", 0).contains("made/cut (synthetic): toy: "));
    project.write("corpus/retail/cut", "TOY1");
    assert!(project.stdout("census corpus", 1).ends_with("Failed: 1 retail file unreadable.\n"));
}

#[test]
fn wrong_usage_exits_with_2() {
    let project = Project::toy();
    assert!(project.run("census corpus --game onne", 2).contains("did you mean `one`?"));
    for arguments in ["census", "census nowhere", "census corpus --origin shop", "census --merge a --complete"] {
        project.run(arguments, 2);
    }
    assert!(project.run("census --merge corpus/made/b", 1).contains("not a census report"));
}

#[test]
fn reports_merge_into_the_report_of_the_whole() {
    let project = Project::toy();
    project.write("a.json", project.stdout("census corpus/retail --json --threads 1", 0));
    let wide = format!("\u{FEFF}{}", project.stdout("census corpus/made --json", 0));
    project.write("b.json", wide.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let whole = project.stdout("census corpus --json --threads 3", 0);
    assert_eq!(project.stdout("census --merge b.json a.json --json", 0), whole);
    assert!(!whole.contains("secret") && !whole.contains(project.path("").to_str().unwrap()));

    project.write("schema/toy/format.yaml", TOY.replace("width < 100", "width < 1"));
    assert!(project.stdout("census --merge a.json", 0).contains("Not run: the report was taken before"));
}

#[test]
fn a_report_merged_with_itself_is_the_same_report() {
    let project = Project::toy();
    project.write("a.json", project.stdout("census corpus --json", 0));
    assert_eq!(project.stdout("census --merge a.json a.json --json", 0), project.read("a.json"));
}

#[test]
fn a_refutation_under_an_earlier_test_is_named_in_the_last_line_and_on_the_site() {
    let project = Project::toy();
    project.add_file("made/wide", 700, "");
    project.write("theirs.json", project.stdout("census corpus/made --origin retail --game one --json", 1));
    project.write("schema/toy/format.yaml", TOY.replace("width < 100", "width <= 99"));
    project.write("mine.json", project.stdout("census corpus/retail --json", 0));
    let summary = project.stdout("census --merge theirs.json mine.json", 0);
    let last = summary.lines().last().unwrap();
    assert!(last.starts_with("Incomplete. Left out: of toy, header.width:holds (with counterexamples)."), "{summary}");

    project.write("both.json", project.stdout("census --merge theirs.json mine.json --json", 0));
    project.run("build --report both.json", 0);
    let claims = project.read("out/formats/toy/claims.html");
    assert!(claims.contains("What was left out") && claims.contains("the earlier test failed in 1 of 2 cases"));
}

#[test]
fn a_slip_in_corpus_yaml_is_an_error_in_every_command() {
    let project = Project::toy();
    for (set, help) in [("path: retail, game: One", "did you mean `one`?"), ("path: Retail", "did you mean `retail`?")]
    {
        project.write("corpus/corpus.yaml", format!("sets:\n- {{ {set} }}"));
        for command in ["census corpus", "census corpus --format toy", "build --corpus corpus"] {
            let error = project.run(command, 1);
            assert!(error.contains("corpus.yaml: line 2: ") && error.contains(help), "{error}");
        }
    }
    // A corpus may serve the built-in schemas too.
    project.write("corpus/corpus.yaml", "sets: [{ path: made, game: sekiro }]");
    project.run("census corpus", 0);
}

#[test]
fn pages_count_the_retail_files_of_the_games_that_levels_are_about() {
    let project = Project::toy();
    project.add_file("other/c", 6, "");
    project.add_file("other/d", 8, "");
    let sets = project.read("corpus/corpus.yaml") + "- { path: other, game: two, origin: retail }";
    project.write("corpus/corpus.yaml", sets);
    project.run("build --corpus corpus", 0);
    let page = project.read("out/formats/toy/claims.html");
    assert!(page.contains("Measured on 1 retail file of Game One."), "{page}");
    assert!(page.contains("Also counted: 2 retail files of other games, 1 synthetic file."));
}

#[test]
fn verbose_gives_the_leads() {
    let verbose = Project::toy().stdout("census corpus -v", 0);
    assert!(verbose.lines().any(|line| line.contains("header.mystery") && line.ends_with("always 7")), "{verbose}");
}

#[cfg(unix)]
#[test]
fn control_characters_in_names_do_not_reach_the_terminal() {
    let project = Project::toy();
    project.add_file("retail/\u{1b}]0;title\u{7}\nFake", 700, "");
    let output = project.command("census corpus").env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR").output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    assert!(printed.contains("␛]0;title␇␊Fake") && printed.contains("\u{1b}[1m"), "{printed}");
}

#[cfg(feature = "derived")]
#[test]
fn probes_run_inside_containers_and_only_with_their_own_layout() {
    let project = Project::empty();
    flver::samples::files().into_iter().for_each(|(name, bytes)| project.write(&format!("files/{name}"), bytes));
    let set = &project.json("census files --json", 0)["formats"]["flver2"][0];
    assert_eq!([&set["files"], &set["checks"]["rebuild"]["holds"]], [5, 5]);

    let built_in = layoutc_spec::Schema::read(std::path::Path::new(layoutc_schemas::DIR).join("flver2")).unwrap();
    built_in.files().iter().for_each(|file| project.write(&format!("schema/flver2/{}", file.name), &file.text));
    assert_eq!(project.json("census files --json", 0)["formats"]["flver2"][0]["checks"]["rebuild"]["holds"], 5);
    project.write("schema/flver2/format.yaml", project.read("schema/flver2/format.yaml") + "# A comment.\n");
    assert_eq!(project.json("census files --json", 0)["formats"]["flver2"][0]["checks"]["rebuild"]["holds"], 5);

    let constants = project.read("schema/flver2/constants.yaml");
    project.write("schema/flver2/constants.yaml", constants.replace("value: 0.001", "value: 0.002"));
    let summary = project.stdout("census files --origin retail --game elden-ring", 0);
    assert!(summary.contains("Not run: its probe was compiled for another layout"), "{summary}");
    assert!(summary.lines().last().unwrap().contains("rebuild"), "{summary}");
}

#[cfg(feature = "derived")]
#[test]
fn probes_run_after_records_are_reordered_and_fields_are_renamed_or_lose_an_index() {
    let project = Project::empty();
    project.write("a.flver", flver::samples::plain().to_bytes().unwrap());
    let built_in = layoutc_schemas::schema("flver2").unwrap();
    let runs_after = |name: &str, edit: &dyn Fn(&str) -> String| {
        built_in.files().iter().for_each(|file| project.write(&format!("schema/{}", file.name), &file.text));
        let text = &built_in.file(name).unwrap().text;
        assert_ne!(edit(text), *text);
        project.write(&format!("schema/{name}"), edit(text));
        project.json("census a.flver --json", 0)["formats"]["flver2"][0]["checks"]["rebuild"]["holds"] == 1
    };
    let swap = |text: &str, a: &str, b: &str| text.replace(a, "\0").replace(b, a).replace('\0', b);
    assert!(runs_after("format.yaml", &|text| swap(text, "- meshes.yaml", "- gx.yaml")));
    assert!(runs_after("format.yaml", &|text| swap(text, "- header.yaml", "- vertices.yaml")));
    assert!(runs_after("nodes.yaml", &|text| text.replace("field: reference id", "field: label")));
    assert!(runs_after("nodes.yaml", &|text| text.replace("source: sfn, index: nodes, none: -1", "source: sfn")));
    assert!(runs_after("meshes.yaml", &|text| text.replace(", index: nodes, none: -1", "")));
    assert!(runs_after("vertices.yaml", &|text| text.replace(", index: buffer_layouts", "")));
    assert!(!runs_after("nodes.yaml", &|text| swap(text, "field: first child", "field: next sibling")));
}

#[cfg(feature = "derived")]
#[test]
fn stale_tables_and_odd_trailers_are_counterexamples() {
    let project = Project::empty();
    let mut binder = bnd::bnd4::Model::parse(&flver::samples::bnd4(&[("a", b"one")])).unwrap();
    binder.hash_table = Some(Default::default());
    binder.extended = 4;
    let sound = binder.to_bytes().unwrap();
    let table = u64::from_le_bytes(sound[0x38..0x40].try_into().unwrap()) as usize;
    let mut stale = sound.clone();
    // The first position of the first bucket.
    stale[table + 20] ^= 1;
    let mut swapped = flver::samples::dcx(stale);
    let end = 0x4C + u32::from_be_bytes(swapped[0x20..0x24].try_into().unwrap()) as usize;
    swapped[end - 4..end].reverse();
    project.write("files/odd.dcx", swapped);
    project.write("files/sound.dcx", flver::samples::dcx(sound));

    let report = project.json("census files --json", 0);
    for (format, check, says) in
        [("bnd4", "hash_table.buckets:computed", "stale"), ("dcx", "header.payload:trailer", "little-endian")]
    {
        let tally = &report["formats"][format][0]["checks"][check];
        assert_eq!([&tally["holds"], &tally["of"]], [1, 2], "{check}");
        assert!(tally["counterexamples"].to_string().contains(says), "{tally}");
    }
}

#[test]
fn a_set_that_two_schemas_counted_is_listed_once() {
    let project = Project::toy();
    project.add_file("made/wide", 700, "");
    project.write("old.json", project.stdout("census corpus --json", 0));
    project.write("schema/toy/format.yaml", TOY.replace("width % 2", "width % 4"));
    project.write("new.json", project.stdout("census corpus --json", 0));
    assert_eq!(project.stdout("census --merge old.json new.json -v", 0), project.stdout("census corpus -v", 0));
}

#[test]
fn examples_and_hidden_folders_are_searched_only_when_they_are_named() {
    let project = Project::empty();
    project.write("schema/examples/toy/format.yaml", TOY.replace("pages: [intro.md]", ""));
    assert!(project.run("check", 2).contains("where the search does not go: schema/examples"));
    assert!(project.run("check --schema schema/examples", 0).contains("toy: ok"));
}
