use std::{
    fs,
    process::{Command, Stdio},
};

use flver::{container, flver2::Model, samples};
use serde_json::Value;

/// A folder with the samples in it, where the command runs.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        samples::files().into_iter().for_each(|(name, bytes)| folder.write(name, bytes));
        folder
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_flver"));
        command.args(line.split_whitespace()).current_dir(self.0.path());
        command
    }

    /// Standard output and then standard error of a run that must have this exit code and say these things.
    #[track_caller]
    fn run(&self, line: &str, code: i32, says: &[&str]) -> String {
        let output = self.command(line).output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(
            output.status.code() == Some(code) && says.iter().all(|part| text.contains(part)),
            "{}: {text}",
            output.status
        );
        text
    }
}

#[test]
fn info_resolves_materials_against_a_binder() {
    let folder = Folder::new();
    folder.run("info post.objbnd", 0, &["post.objbnd > obj\\post.flver", "8 vertices; triangles: 8 at level 0"]);
    let line = "info banner.flver --materials banner.partsbnd.dcx";
    folder.run(
        line,
        0,
        &["shader: shaders\\Cloth.spx", "weave_n.tif (from the definition)", "no binder defines materials\\Wood"],
    );
    let json: Value =
        serde_json::from_slice(&folder.command(&format!("{line} --json")).output().unwrap().stdout).unwrap();
    assert_eq!(
        (&json["materials"][0]["textures"][0]["source"], &json["meshes"][0]["vertices"]),
        (&"model".into(), &18.into())
    );
    folder.run("info banner.flver --materials post.objbnd", 1, &["no MATBIN"]);
}

#[test]
fn one_of_several_models_is_picked_and_only_it_changes() {
    let folder = Folder::new();
    let [post, banner] = ["post.flver", "banner.flver"].map(|name| folder.read(name));
    let inner = samples::dcx(samples::bnd3(&[("..\\..\\Banner.flver", &banner)]));
    folder.write(
        "many",
        samples::dcx(samples::bnd4(&[("a\\post.flver", &post), ("b\\post.flver", &post), ("inner", &inner)])),
    );
    folder.run("dump many", 1, &["3 models", "--member", "1  a\\post.flver", "3  inner/..\\..\\Banner.flver"]);
    folder.run("dump many --member post", 1, &["2 of its models"]);
    folder.run("info many --member 2", 0, &["b\\post.flver"]);
    folder.run("info many --member b/post.flver", 0, &["b\\post.flver"]);

    let yaml = folder.run("dump many --member banner", 0, &[]);
    folder.write("same.yaml", Vec::from_iter(format!("\u{FEFF}{yaml}").encode_utf16().flat_map(u16::to_le_bytes)));
    folder.run("apply many same.yaml --member banner -o same", 0, &[]);
    assert!(folder.read("same") == folder.read("many"));

    folder.write("new.yaml", yaml.replace("'cloth'", "'silk'"));
    folder.run("apply many new.yaml --member banner -o many", 0, &[]);
    let file = folder.read("many");
    let models = Vec::from_iter(container::models(&file).unwrap().into_iter().map(|member| member.bytes.unwrap()));
    assert!(models[0] == post && models[1] == post);
    assert_eq!(Model::parse(&models[2]).unwrap().materials[0].name, "silk");
}

#[test]
fn a_failure_leaves_the_old_output_whole() {
    let folder = Folder::new();
    let (old, yaml) = (folder.read("post.flver"), folder.run("dump post.flver", 0, &[]));
    folder.write("bad.yaml", yaml.replace("name: 'wood'", "name: [wood]"));
    folder.run("apply post.flver bad.yaml -o post.flver", 1, &["bad.yaml:4:"]);
    folder.write("old.glb", "old");
    for output in ["./post.flver", "banner.flver", "banner.partsbnd.dcx", "Cloth.matbin"] {
        folder.run(&format!("export post.flver -o {output}"), 1, &["would replace"]);
        folder.run(&format!("dump post.flver -o {output}"), 1, &["would replace"]);
    }
    folder.run("export Cloth.matbin -o post.flver", 1, &["not a FLVER2 model"]);
    folder.run("export banner.flver -o missing/banner.glb", 1, &["cannot write missing"]);
    if cfg!(unix) {
        // A limit on the size of files fails the write half way, as a full disk does. Without the trap it kills.
        for trap in ["trap '' XFSZ;", ""] {
            let script = format!("{trap} ulimit -f 1; exec \"$0\" export banner.flver -o old.glb");
            let mut shell = Command::new("sh");
            let output =
                shell.args(["-c", &script, env!("CARGO_BIN_EXE_flver")]).current_dir(folder.0.path()).output().unwrap();
            assert_eq!(output.status.code(), (!trap.is_empty()).then_some(1));
            let leaves_nothing = cfg!(target_os = "linux") || !trap.is_empty();
            assert!(!leaves_nothing || folder.list("").len() == samples::files().len() + 2);
        }
    }
    assert!(folder.read("post.flver") == old && folder.read("old.glb") == b"old");
}

#[test]
fn validate_tells_findings_from_errors_and_goes_on_after_either() {
    let folder = Folder::new();
    folder.run("validate . --strict", 0, &["5 valid, 0 with findings, 0 invalid"]);
    let mut odd = folder.read("post.flver");
    odd[0x60] = 1;
    folder.write("odd.flver", &odd);
    folder.run("validate .", 0, &["odd.flver: finding: reserved", " 1  reserved_5e\n5 valid, 1 with findings"]);
    folder.run("validate odd.flver --strict", 1, &["1 invalid"]);
    folder.write("cut.bnd", samples::bnd4(&[("a.flver", &odd[..200]), ("b.dcx", b"DCX\0"), ("c.flver", &odd)]));
    folder.run(
        "validate cut.bnd Cloth.matbin gone tree.flver",
        1,
        &["a.flver: error", "b.dcx: error", "could not be checked: 3\n1 valid, 1 with findings, 1 invalid"],
    );
    let report = folder.json("validate odd.flver odd.flver gone --json");
    assert_eq!((&report["findings"]["reserved_5e"], &report["files"][2]["verdict"]), (&2.into(), &"unchecked".into()));
    folder.run("info cut.bnd --member c", 0, &["findings   1"]);
}

#[test]
fn what_is_not_described_is_refused_by_name() {
    let folder = Folder::new();
    let patched = |name: &str, offset: usize, bytes: &[u8]| {
        let mut file = folder.read(name);
        file[offset..][..bytes.len()].copy_from_slice(bytes);
        file
    };
    let nested = (0..9).fold(folder.read("post.flver"), |file, _| samples::dcx(file));
    for (file, says) in [
        (patched("post.flver", 8, &0x20022u32.to_le_bytes()), "newer"),
        (patched("post.flver", 8, &0x15u32.to_le_bytes()), "FLVER0"),
        (patched("banner.partsbnd.dcx", 0x28, b"EDGE"), "EgdT"),
        (nested, "more than 8 deep"),
        (Vec::new(), "not a FLVER2 model"),
    ] {
        folder.write("file", file);
        for command in ["info file", "validate file", "dump file", "export file -o out.glb"] {
            folder.run(command, 1, &[says]);
        }
    }
}

#[test]
fn names_from_a_file_stay_text() {
    let (folder, mut model) = (Folder::new(), samples::plain());
    model.materials[0].name = "\u{1B}[2J\u{9B}\u{7F}\r".into();
    let model = model.to_bytes().unwrap();
    folder.write("file", samples::bnd4(&[("\u{1B}]0;x\u{7}", &model), ("b", &model[..130])]));
    for (line, code) in
        [("info file --member 1", 0), ("info file --member 1 --json", 0), ("dump file --member 1", 0), ("info file", 1)]
    {
        assert!(!folder.run(line, code, &[]).contains(|character: char| character.is_control() && character != '\n'));
    }
}

#[test]
fn it_has_the_manners_of_a_command() {
    let folder = Folder::new();
    for command in ["", "info", "validate", "export", "dump", "apply", "completions"] {
        folder.run(&format!("{command} --help"), 0, &["Example", "\n  flver "]);
    }
    folder.run("--version", 0, &[env!("CARGO_PKG_VERSION")]);
    folder.run("completions bash", 0, &["--member"]);
    folder.run("export post.flver", 2, &["--output"]);
    let is_coloured = |no_color| {
        folder
            .command("info gone")
            .envs([("CLICOLOR_FORCE", "1"), ("NO_COLOR", no_color)])
            .output()
            .unwrap()
            .stderr
            .contains(&0x1B)
    };
    assert_eq!(["", "1"].map(is_coloured), [true, false]);

    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = folder.command("dump banner.flver").stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

impl Folder {
    /// The files below a folder, in order.
    fn list(&self, name: &str) -> Vec<String> {
        let top = self.0.path().join(name);
        let entries = walkdir::WalkDir::new(&top).sort_by_file_name().into_iter().map(Result::unwrap);
        let files = entries.filter(|entry| entry.file_type().is_file());
        files.map(|entry| entry.path().strip_prefix(&top).unwrap().to_str().unwrap().replace('\\', "/")).collect()
    }

    fn json(&self, line: &str) -> Value {
        serde_json::from_slice(&self.command(line).output().unwrap().stdout).unwrap()
    }
}

#[test]
fn every_model_of_files_and_folders_is_exported_under_a_name_of_its_own() {
    let folder = Folder::new();
    let post = folder.read("post.flver");
    fs::create_dir_all(folder.0.path().join("in/deep")).unwrap();
    folder.write(
        "in/deep/two.bnd",
        samples::bnd4(&[("..\\..\\a.flver", &post), ("b\\A.flver", &post), ("c.flver", &post[..200])]),
    );
    folder.write("in/Post.flver.dcx", samples::dcx(post.clone()));
    folder.write("in/notes.txt", "no model");
    folder.run("export in post.flver -o out", 1, &["c.flver: ", "1 failed, and 4 did not"]);
    assert_eq!(folder.list("out"), ["Post.glb", "deep/two+A-2.glb", "deep/two+a.glb", "post-2.glb"]);
    folder.run("export in/deep/two.bnd --member 2 -o one/", 0, &[]);
    assert_eq!(folder.list("one"), ["two.glb"]);
    folder.run("export in/deep/two.bnd -o two.glb", 1, &["3 models", "name a folder"]);
    folder.run("export in -o all.glb", 2, &["need a folder"]);
    folder.run("export in -o in/notes.txt", 2, &["need a folder"]);
    folder.run("export post.flver -o post.gltf", 2, &["name a .glb"]);
    folder.write(".flver", &post);
    folder.write("..flver", &post);
    folder.write("P.FLVER.DCX", samples::dcx(post.clone()));
    folder.run("export .flver ..flver P.FLVER.DCX -o odd", 0, &[]);
    assert_eq!(folder.list("odd"), ["..glb", ".glb", "P.glb"]);

    let summaries = folder.json("info in tree.flver --member a --json");
    assert_eq!((summaries.as_array().unwrap().len(), &summaries[1]["member"]), (2, &"b\\A.flver".into()));
    folder.run("info post.flver gone tree.flver", 1, &["post.flver\nversion", "\n\ntree.flver\nversion", "gone: "]);
}

#[test]
fn textures_come_from_the_models_binder_and_then_from_the_options() {
    let folder = Folder::new();
    let package = |names: &[&str], red| {
        let dds = crate::textures::dds(&[[red, 0, 0, 255]]);
        samples::tpf(&Vec::from_iter(names.iter().map(|&name| (name, &dds[..]))))
    };
    folder.write(
        "own.bnd",
        samples::bnd4(&[("post.flver", &folder.read("post.flver")), ("post.tpf", &package(&["post_a"], 1))]),
    );
    fs::create_dir(folder.0.path().join("more")).unwrap();
    folder.write("more/a.texbnd.dcx", samples::dcx(samples::bnd4(&[("a.tpf", &package(&["POST_A", "grain_n"], 2))])));
    folder.write("more/Wood.mtd", samples::mtd().to_bytes().unwrap());
    assert_eq!(folder.run("export own.bnd -o own.glb", 0, &[]), "");
    folder.run("export own.bnd -o own.glb --materials more", 0, &["these textures were not found: grain_n\n"]);
    assert_eq!(folder.run("export own.bnd -o all.glb --materials more/Wood.mtd --textures more", 0, &[]), "");
    folder.write("same.tpf", package(&["post_a"], 1));
    folder.run("export post.flver -o loose.glb --materials more --textures more same.tpf", 0, &[]);
    assert!(folder.read("all.glb") == folder.read("loose.glb") && folder.read("all.glb") != folder.read("own.glb"));
    folder.run("export post.flver -o x.glb --textures tree.flver", 1, &["no TPF"]);
    folder.run(
        "info post.flver --materials more",
        0,
        &["shader: shaders\\Wood.spx", "grain_n.tif (from the definition)"],
    );
}

#[test]
fn no_other_member_stands_in_for_a_damaged_model() {
    let folder = Folder::new();
    let post = folder.read("post.flver");
    let cut = &samples::dcx(post.clone())[..100];
    for (name, damaged) in [("c1.flver.dcx", cut), ("c1.flver", &post[1..])] {
        folder.write("binder", samples::bnd4(&[(name, damaged), ("c1_1.flver", &post)]));
        folder.run("export binder -o out.glb", 1, &["2 models", name]);
        folder.run("dump binder", 1, &["2 models"]);
        folder.run("validate binder", 1, &["1 valid, 0 with findings, 1 invalid"]);
    }
    folder.write("binder", samples::bnd4(&[("c1.hkx.dcx", cut), ("c1.flver", &post)]));
    folder.run("export binder -o out.glb", 0, &["warning: binder > c1.hkx.dcx"]);
}

#[test]
fn apply_says_what_changed_and_writes_the_kind_of_file_that_is_named() {
    let folder = Folder::new();
    assert_eq!(folder.run("dump banner.partsbnd.dcx -o a.yaml", 0, &[]), "");
    folder.run("apply banner.partsbnd.dcx a.yaml -o loose.flver", 0, &["nothing changed"]);
    assert!(folder.read("loose.flver") == folder.read("banner.flver"));
    folder.write("a.yaml", String::from_utf8(folder.read("a.yaml")).unwrap().replace("'cloth'", "'silk'"));
    folder.run("apply banner.partsbnd.dcx a.yaml -o b.partsbnd.dcx", 0, &["materials[0].name: 'cloth' -> 'silk'\n"]);
    for line in [
        "banner.partsbnd.dcx a.yaml -o c.flver.dcx",
        "banner.partsbnd.dcx a.yaml -o c.partsbnd",
        "banner.flver a.yaml -o c.dcx",
    ] {
        folder.run(&format!("apply {line}"), 2, &["another kind of file"]);
    }
}

#[test]
fn validate_reports_the_findings_of_a_container() {
    let folder = Folder::new();
    let mut envelope = samples::dcx(samples::plain().to_bytes().unwrap());
    folder.write("sound.dcx", &envelope);
    folder.run("validate sound.dcx --strict", 0, &["1 valid"]);
    let end = 0x4C + u32::from_be_bytes(envelope[0x20..0x24].try_into().unwrap()) as usize;
    envelope[end - 4..end].reverse();
    folder.write("odd.dcx", envelope);
    folder.run("validate odd.dcx", 0, &["in the dcx around it: payload", "little-endian", "1 with findings"]);
    folder.run("validate odd.dcx --strict", 1, &["1 invalid"]);
}
