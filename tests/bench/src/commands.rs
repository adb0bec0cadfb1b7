//! The commands, as users run them: start-up, files and output included.

mod binders;
mod formats;

use std::{
    ffi::OsStr,
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::Instant,
};

use anyhow::{Result, ensure};
use fromsoft_formats::flver as peer;

use crate::{
    File,
    clock::{Work, each, race, work},
    table,
};

/// The release builds of both commands.
pub struct Programs(PathBuf);

fn workspace() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

impl Programs {
    pub fn build() -> Result<Self> {
        let target = std::env::var_os("CARGO_TARGET_DIR").map_or(workspace().join("target"), PathBuf::from);
        let mut cargo = Command::new(env!("CARGO"));
        ensure!(
            cargo
                .args(["build", "--release", "-p", "layoutc", "-p", "flver"])
                .current_dir(workspace())
                .status()?
                .success()
        );
        Ok(Self(std::path::absolute(target)?.join("release")))
    }

    /// A command line, in which each `{}` stands for the next of `paths`. It runs where there is no `schema` folder.
    pub fn command(&self, line: &str, paths: &[&Path]) -> Command {
        let (mut words, mut paths) = (line.split(' '), paths.iter());
        let mut command = Command::new(self.0.join(words.next().unwrap()));
        command.args(words.map(|word| if word == "{}" { paths.next().unwrap().as_os_str() } else { OsStr::new(word) }));
        command.current_dir(&self.0).stdout(Stdio::null()).stderr(Stdio::null());
        command
    }
}

/// Runs a command, and gives its seconds.
pub fn measure(command: &mut Command) -> f64 {
    let start = Instant::now();
    assert!(command.status().unwrap().success(), "{command:?} failed");
    start.elapsed().as_secs_f64()
}

/// The same, with its peak memory in MB. A child inherits its parent's peak, so GNU `time` has to start it.
pub fn measure_memory(command: &Command) -> (f64, f64) {
    let mut time = Command::new("/usr/bin/time");
    time.args(["-f", "%M"])
        .arg(command.get_program())
        .args(command.get_args())
        .current_dir(command.get_current_dir().unwrap());
    let start = Instant::now();
    let output = time.stdout(Stdio::null()).output().expect("GNU time is installed");
    assert!(output.status.success(), "{command:?} failed");
    let kibibytes: f64 = String::from_utf8_lossy(&output.stderr).lines().last().unwrap().parse().unwrap();
    (start.elapsed().as_secs_f64(), kibibytes * 1024.0 / 1e6)
}

/// The least of some measurements.
pub fn best_of(runs: usize, measure: impl FnMut() -> f64) -> f64 {
    std::iter::repeat_with(measure).take(runs).fold(f64::INFINITY, f64::min)
}

pub fn running(mut command: Command) -> Work<'static> {
    work(move || measure(&mut command))
}

/// A folder with `copies` of each file, so that start-up is not most of the work. A census would read links only once.
fn folder(top: &Path, name: &str, files: &[&File], copies: usize) -> Result<(PathBuf, Vec<PathBuf>)> {
    ensure!(!files.is_empty(), "the corpus has no files for the row `{name}`");
    let (folder, mut paths) = (top.join(name), Vec::new());
    fs::create_dir(&folder)?;
    for (index, file) in files.iter().enumerate() {
        let path = |copy| folder.join(format!("{index}-{copy}"));
        (0..copies).try_for_each(|copy| fs::write(path(copy), &file.bytes))?;
        paths.extend((0..copies).map(path));
    }
    Ok((folder, paths))
}

/// Further formats come from the folder `formats` beside the corpus.
pub fn run(programs: &Programs, corpus: &Path, models: &[File], others: &[File]) -> Result<()> {
    let temporary = tempfile::tempdir()?;
    let corpus = &std::path::absolute(corpus)?;
    formats::run(programs, &[corpus, &corpus.join("../formats")], temporary.path())?;
    binders::run(programs, corpus, others, temporary.path())?;
    one_file(programs, models, temporary.path())?;

    table(&["Schemas", "Time"]);
    let out = temporary.path().join("site");
    let schemas = workspace().join("schema");
    let [start, check, site] = race([
        running(programs.command("layoutc --version", &[])),
        running(programs.command("layoutc check --schema {}", &[&schemas])),
        running(programs.command("layoutc build --schema {} --out {}", &[&schemas, &out])),
    ]);
    println!("| `layoutc --version` | {:.1} ms |", start * 1e3);
    println!("| `layoutc check`, all formats | {:.0} ms |", check * 1e3);
    println!("| `layoutc build`: check, Rust, a census of the samples, and the site | {:.0} ms |", site * 1e3);
    println!("| `cargo check` of the FLVER2 crate after a YAML edit | {:.2} s |", recheck(temporary.path())?);
    Ok(())
}

pub fn census(programs: &Programs, models: &[File], others: &[File]) -> Result<()> {
    let temporary = tempfile::tempdir()?;
    let top = temporary.path();
    let on_threads = |threads: &str, folder: &Path| {
        let mut command = programs.command("layoutc census {}", &[folder]);
        command.env("RAYON_NUM_THREADS", threads);
        running(command)
    };
    table(&["Census", "Ours", "Against", "Theirs", "Our speed"]);
    let row = |what: &str, against: &str, ours: f64, theirs: f64| {
        println!("| {what} | {:.0} ms | {against} | {:.0} ms | {:.2}× |", ours * 1e3, theirs * 1e3, theirs / ours);
    };

    let shared: Vec<_> = models.iter().filter(|file| peer::Model::read(&file.bytes).is_ok()).collect();
    let (loose, paths) = folder(top, "loose", &shared, 8)?;
    let read = each(&paths, |path| peer::Model::read(&fs::read(path).unwrap()).is_ok());
    let [two, one, theirs] = race([on_threads("2", &loose), on_threads("1", &loose), read]);
    let what = format!("{} loose models, with probes, two threads", paths.len());
    row(&what, "`fromsoft-formats` reading them", two, theirs);
    row(&what, "itself on one thread", two, one);

    let envelopes: Vec<_> = others.iter().filter(|file| dcx::View::parse(&file.bytes).is_ok()).collect();
    let (of_materials, of_models): (Vec<_>, Vec<_>) =
        envelopes.into_iter().partition(|file| file.path.to_string_lossy().contains("matbin"));
    let decompressed =
        |path: &PathBuf| dcx::View::parse(&fs::read(path).unwrap()).unwrap().payload().content().unwrap().into_owned();
    let (packed, paths) = folder(top, "containers", &of_models, 4)?;
    let [ours, theirs] = race([on_threads("1", &packed), each(&paths, decompressed)]);
    row(&format!("{} containers of models, one thread", paths.len()), "decompressing them", ours, theirs);

    let (packed, paths) = folder(top, "materials", &of_materials, 1)?;
    let generated = each(&paths, |path| {
        let binder = decompressed(path);
        let members = bnd::bnd4::View::parse(&binder).unwrap().members();
        let findings = |bytes: &[u8]| matbin::View::parse(bytes).map_or(0, |view| view.findings().len());
        members.iter().map(|member| findings(&member.data().content().unwrap())).sum::<usize>()
    });
    let [ours, theirs, generated] = race([on_threads("1", &packed), each(&paths, decompressed), generated]);
    let what = format!("{} binder of materials, one thread", paths.len());
    row(&what, "decompressing it", ours, theirs);
    row(&what, "that, and the generated reader's `findings`", ours, generated);
    Ok(())
}

fn one_file(programs: &Programs, models: &[File], top: &Path) -> Result<()> {
    let mut by_size: Vec<_> = models.iter().collect();
    by_size.sort_by_key(|file| file.bytes.len());
    let small = by_size.iter().rfind(|file| file.bytes.len() < 20_000).unwrap_or(&by_size[0]);
    let files = [*small, by_size[by_size.len() - 1]];
    let sizes = files.map(|file| format!("{} kB", file.bytes.len() / 1000));
    table(&["Command", &sizes[0], &sizes[1]]);
    let dumps = [top.join("small.yaml"), top.join("large.yaml")];
    for (file, dump) in files.iter().zip(&dumps) {
        measure(programs.command("flver dump {}", &[&file.path]).stdout(fs::File::create(dump)?));
    }
    let lines = ["layoutc inspect {}", "layoutc inspect {} --html", "flver info {}"];
    for line in lines.into_iter().chain(["flver export {} -o {}", "flver apply {} {} -o {}"]) {
        let out = top.join(if line.contains("export") { "model.glb" } else { "model.flver" });
        let command = |index: usize| {
            let paths: [&Path; 3] =
                [&files[index].path, if line.contains("apply") { &dumps[index] } else { &out }, &out];
            running(programs.command(line, &paths))
        };
        let [small, large] = race([command(0), command(1)]);
        println!(
            "| `{}` | {:.0} ms | {:.0} ms |",
            line.replace(" -o", "").replace(" {}", ""),
            small * 1e3,
            large * 1e3
        );
    }
    Ok(())
}

/// Times `cargo check` of a copy of the FLVER2 crate, with one level of its schema changed before each run.
fn recheck(top: &Path) -> Result<f64> {
    let (copy, source) = (top.join("recheck"), std::path::absolute(workspace())?);
    let schema = source.join("schema/flver2");
    for entry in walkdir::WalkDir::new(&schema) {
        let from = entry?.into_path();
        let to = copy.join("schema").join(from.strip_prefix(&schema)?);
        if from.is_dir() { fs::create_dir_all(to)? } else { _ = fs::copy(from, to)? }
    }
    let dependency = |name| format!("layoutc-{name} = {{ path = {:?} }}\n", source.join("codegen").join(name));
    let package = "[package]\nname = \"copy\"\nedition = \"2024\"\n[lib]\npath = \"lib.rs\"\n[dependencies]\n";
    fs::write(copy.join("Cargo.toml"), [package, &dependency("macros"), &dependency("runtime")].concat())?;
    fs::write(copy.join("lib.rs"), "layoutc_macros::include_format!(\"schema\");")?;
    fs::copy(source.join("Cargo.lock"), copy.join("Cargo.lock"))?;

    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["check", "--quiet"]).current_dir(&copy);
    measure(&mut cargo);
    let (header, mut levels) = (copy.join("schema/header.yaml"), ["confidence: observed", "confidence: inferred"]);
    let [seconds] = race([work(|| {
        let (old, [from, to]) = (fs::read_to_string(&header).unwrap(), levels);
        assert!(old.contains(from));
        fs::write(&header, old.replacen(from, to, 1)).unwrap();
        levels.reverse();
        measure(&mut cargo)
    })]);
    Ok(seconds)
}
