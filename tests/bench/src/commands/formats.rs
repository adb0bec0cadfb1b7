//! Each command on the smallest and the largest file of each format.

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context, Result, ensure};

use super::{Programs, best_of, measure, running, workspace};
use crate::{clock::race, table};

/// Each format, what the names of its files end in, and whether its schema is an example, which is loaded from YAML.
const FORMATS: [(&str, &str, bool); 12] = [
    ("flver2", ".flver", false),
    ("matbin", ".matbin", false),
    ("mtd", ".mtd", false),
    ("tpf", ".tpf", false),
    ("bnd3", "bnd", false),
    ("bnd4", "bnd.dcx", false),
    ("bhf3", "bhd", false),
    ("bhf4", "bhd", false),
    ("fmg", ".fmg", true),
    ("param", ".param", true),
    ("fxr", ".fxr", true),
    ("msb", ".msb.dcx", true),
];

/// The formats that are also dumped by Python from Kaitai Struct's compiler.
const EXPORTED: [&str; 4] = ["flver2", "matbin", "tpf", "fxr"];

/// The smallest and the largest file of a format.
struct Sample {
    format: &'static str,
    schema: Option<PathBuf>,
    files: Vec<PathBuf>,
}

impl Sample {
    fn command(&self, programs: &Programs, line: &str, paths: &[&Path]) -> Command {
        let mut command = programs.command(&format!("layoutc {line}"), paths);
        command.args(self.schema.iter().flat_map(|schema| [Path::new("--schema"), schema]));
        command
    }

    /// Whether a dump of the file is of this format.
    fn is_of_format(&self, programs: &Programs, file: &Path) -> bool {
        let dump = self.command(programs, "dump {}", &[file]).stdout(Stdio::piped()).output();
        dump.is_ok_and(|dump| String::from_utf8_lossy(&dump.stdout).contains(&format!("\nformat: '{}'\n", self.format)))
    }
}

/// Times the files in and below some `folders`, and the members of their binders of materials.
pub fn run(programs: &Programs, folders: &[&Path], top: &Path) -> Result<()> {
    let samples = samples(programs, folders, top)?;
    let [dump, out] = ["dump.yaml", "out"].map(|name| top.join(name));
    table(&[
        "Format",
        "kB",
        "`census`",
        "`roundtrip`",
        "`query`",
        "`inspect --json`",
        "`dump`",
        "`dump --json`",
        "`apply`",
    ]);
    for sample in &samples {
        for file in &sample.files {
            let command = |line: &str| running(sample.command(programs, line, &[file, &dump, &out]));
            measure(&mut sample.command(programs, "dump {} -o {}", &[file, &dump]));
            let times = race([
                command("census {}"),
                command("roundtrip {}"),
                command(&format!("query {} 1 {{}} --count", sample.format)),
                command("inspect {} --json"),
                command("dump {}"),
                command("dump {} --json"),
                command("apply {} {} -o {}"),
            ]);
            let schema = if sample.schema.is_some() { ", from YAML" } else { "" };
            let times = times.map(|seconds| format!("{:.1} ms", seconds * 1e3)).join(" | ");
            println!("| `{}`{schema} | {} | {times} |", sample.format, kilobytes(file)?);
        }
    }
    beside_kaitai(programs, &samples, top)
}

fn samples(programs: &Programs, folders: &[&Path], top: &Path) -> Result<Vec<Sample>> {
    let files_in = |folder: &Path| {
        let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
        Vec::from_iter(entries.map(walkdir::DirEntry::into_path).filter(|path| path.is_file()))
    };
    let ends_in = |path: &Path, ending: &str| path.to_string_lossy().ends_with(ending);
    let mut files = Vec::from_iter(folders.iter().flat_map(|folder| files_in(folder)));
    let members = top.join("members");
    let binders = files.iter().filter(|path| ends_in(path, "matbinbnd.dcx") || ends_in(path, "mtdbnd.dcx"));
    for (number, binder) in binders.enumerate() {
        measure(&mut programs.command("layoutc unpack {} -o {}", &[binder, &members.join(number.to_string())]));
    }
    // The binder of all materials has a table of its own.
    files.extend(files_in(&members));
    files.retain(|path| !ends_in(path, "matbinbnd.dcx"));
    files.sort_by_cached_key(|path| path.metadata().map_or(0, |file| file.len()));

    let sample = |(format, ending, is_example): (&'static str, &str, bool)| {
        let schema = is_example.then(|| workspace().join("schema/examples").join(format));
        let mut sample = Sample { format, schema, files: Vec::new() };
        let mut fitting = files.iter().filter(|path| ends_in(path, ending) && sample.is_of_format(programs, path));
        sample.files = [fitting.next(), fitting.next_back()].into_iter().flatten().cloned().collect();
        ensure!(!sample.files.is_empty(), "there is no file of `{format}` in {folders:?}");
        Ok(sample)
    };
    FORMATS.into_iter().map(sample).collect()
}

/// Both sides write every byte out, and both times include starting the program.
fn beside_kaitai(programs: &Programs, samples: &[Sample], top: &Path) -> Result<()> {
    let oracle = workspace().join("tools/convert/tests/kaitai/oracle");
    let runtime = oracle.join("node_modules/.python");
    ensure!(runtime.is_dir(), "run {} first", oracle.join("install").display());
    table(&["Format", "kB", "`dump --json --full`", "Kaitai Struct's Python, with `json`", "Our speed"]);
    for sample in samples.iter().filter(|sample| EXPORTED.contains(&sample.format)) {
        let folder = top.join(format!("kaitai-{}", sample.format));
        measure(&mut sample.command(programs, &format!("export {} --to kaitai -o {{}}", sample.format), &[&folder]));
        let ksy = folder.join(sample.format).with_extension("ksy");
        measure(Command::new("node").arg(oracle.join("compile.js")).args([&ksy, &folder, &folder]).arg("python"));
        for file in &sample.files {
            let mut python = Command::new("python3");
            python.arg(oracle.join("dump.py")).arg(&folder).arg(sample.format).arg(file);
            python.env("PYTHONPATH", &runtime).stdout(Stdio::null());
            let theirs = best_of(3, || measure(&mut python));
            let ours = best_of(3, || measure(&mut sample.command(programs, "dump {} --json --full", &[file])));
            let (format, size) = (sample.format, kilobytes(file)?);
            println!("| `{format}` | {size} | {:.1} ms | {:.0} ms | {:.1}× |", ours * 1e3, theirs * 1e3, theirs / ours);
        }
    }
    Ok(())
}

fn kilobytes(file: &Path) -> Result<String> {
    let len = fs::metadata(file).with_context(|| file.display().to_string())?.len();
    Ok(format!("{:.1}", len as f64 / 1e3))
}
