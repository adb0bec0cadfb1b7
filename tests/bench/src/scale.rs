//! How time and memory grow when the job grows tenfold.

use std::{
    fmt::Write,
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use flver2::{Model, View};

use crate::{
    File,
    commands::{Programs, measure_memory},
    table,
};

/// As many files as the engine wiki's figures rest on, and an eighth of their vertices, which keeps them under 8 GB.
const FILES: usize = 36_628;
const VERTICES: usize = 491_000_000 / 8;

/// What a command may use beside a container and its largest member, in MB.
const SPARE_MEMORY: f64 = 200.0;

pub fn run(programs: &Programs, models: &[File]) -> Result<()> {
    table(&["Job", "Command", "Usual size", "Ten times", "Growth", "Peak memory"]);
    let largest = &models.iter().max_by_key(|file| file.bytes.len()).context("there are no models")?.bytes;
    let jobs = [many_files, large_model, large_binder, large_schema];
    // Each job has a folder of its own, which is removed before the next one starts.
    jobs.iter().try_for_each(|job| job(&Rows { programs, top: tempfile::tempdir()?.path() }, models, largest))?;
    huge_binder(&Rows { programs, top: tempfile::tempdir()?.path() }, largest)
}

/// Prints rows, and keeps the commands' output in a folder.
struct Rows<'r> {
    programs: &'r Programs,
    top: &'r Path,
}

impl Rows<'_> {
    /// The seconds and the peak memory of a command. `{in}` is the input, and any other `{NAME}` is a path of that name
    /// that belongs to the input. That of the last one is removed first.
    fn run(&self, line: &str, input: &Path) -> (f64, f64) {
        let names = line.split(' ').filter_map(|word| word.strip_prefix('{')?.strip_suffix('}'));
        let path = |name: &str| if name == "in" { input.to_owned() } else { input.with_extension(name) };
        let paths = Vec::from_iter(names.map(path));
        if let Some(output) = paths.last().filter(|path| *path != input) {
            _ = fs::remove_dir_all(output).or_else(|_| fs::remove_file(output));
        }
        let words = Vec::from_iter(line.split(' ').map(|word| if word.starts_with('{') { "{}" } else { word }));
        measure_memory(&self.programs.command(&words.join(" "), &Vec::from_iter(paths.iter().map(PathBuf::as_path))))
    }

    fn growth(&self, job: &str, line: &str, inputs: &[PathBuf; 2], runs: usize) {
        let best = |input: &PathBuf| {
            (0..runs).map(|_| self.run(line, input)).min_by(|left, right| left.0.total_cmp(&right.0)).unwrap()
        };
        let [(usual, _), (large, memory)] = inputs.each_ref().map(best);
        let command = command_of(line);
        println!("| {job} | `{command}` | {usual:.3} s | {large:.3} s | {:.1}× | {memory:.0} MB |", large / usual);
    }
}

fn command_of(line: &str) -> String {
    Vec::from_iter(line.split(' ').take(2)).join(" ")
}

fn megabytes(path: &Path) -> Result<u64> {
    Ok(fs::metadata(path)?.len() / 1_000_000)
}

/// Changes the first `old` of each input's dump, so that writing it back has work to do.
fn edit(inputs: &[PathBuf; 2], dump: impl Fn(&Path) -> PathBuf, old: &str, new: &str) -> Result<()> {
    for path in inputs.iter().map(|input| dump(input)) {
        let text = fs::read_to_string(&path)?;
        ensure!(text.contains(old), "{} has no {old}", path.display());
        fs::write(path, text.replacen(old, new, 1))?;
    }
    Ok(())
}

fn many_files(rows: &Rows, models: &[File], _: &[u8]) -> Result<()> {
    let (tenth, _) = corpus(rows.top, models, 10)?;
    let (whole, vertices) = corpus(rows.top, models, 1)?;
    let job = format!("{FILES} files with {} million vertices", vertices / 1_000_000);
    let inputs = [tenth, whole];
    rows.growth(&job, "layoutc census {in}", &inputs, 2);
    rows.growth(&job, "layoutc query flver2.material name {in} --count", &inputs, 2);
    Ok(())
}

fn large_model(rows: &Rows, _: &[File], largest: &[u8]) -> Result<()> {
    let largest = Model::parse(largest)?;
    let inputs = [model(rows.top, &largest, 1)?, model(rows.top, &largest, 10)?];
    let job = format!("A model of {} MB", megabytes(&inputs[1])?);
    let lines =
        ["layoutc census {in}", "layoutc roundtrip {in}", "layoutc inspect {in}", "layoutc dump {in} -o {yaml}"];
    lines.iter().for_each(|line| rows.growth(&job, line, &inputs, 3));
    edit(&inputs, |input| input.with_extension("yaml"), " name: '", " name: 'new ")?;
    rows.growth(&job, "layoutc apply {in} {yaml} -o {new}", &inputs, 3);
    rows.growth(&job, "flver export {in} -o {glb}", &inputs, 3);
    Ok(())
}

fn large_binder(rows: &Rows, models: &[File], _: &[u8]) -> Result<()> {
    const MEMBERS: usize = 20_000;
    let small = models.iter().map(|file| &file.bytes[..]).filter(|bytes| bytes.len() < 20_000);
    let small = small.max_by_key(|bytes| bytes.len()).context("there are no small models")?;
    let inputs = [binder(rows.top, small, MEMBERS / 10)?, binder(rows.top, small, MEMBERS)?];
    let job = format!("A binder of {MEMBERS} models, {} MB", megabytes(&inputs[1])?);
    rows.growth(&job, "layoutc dump {in} -o {yaml}", &inputs, 2);
    rows.growth(&job, "layoutc unpack {in} -o {folder}", &inputs, 2);
    edit(&inputs, |input| input.with_extension("folder").join("layoutc.yaml"), " name: '", " name: 'new ")?;
    rows.growth(&job, "layoutc pack {folder} -o {new}", &inputs, 2);
    Ok(())
}

fn large_schema(rows: &Rows, _: &[File], _: &[u8]) -> Result<()> {
    let inputs = [schema(rows.top, 40)?, schema(rows.top, 400)?];
    for line in [
        "layoutc check --schema {in}",
        "layoutc build --schema {in} --out {site}",
        "layoutc export large --schema {in} --to markdown -o {pages}",
        "layoutc import {pages} -o {imported}",
    ] {
        rows.growth("A schema of 400 records", line, &inputs, 3);
    }
    Ok(())
}

fn huge_binder(rows: &Rows, member: &[u8]) -> Result<()> {
    let input = binder(rows.top, member, (2 << 30) / member.len())?;
    let bound = megabytes(&input)? as f64 + member.len() as f64 / 1e6 + SPARE_MEMORY;
    table(&["On a binder of 2 GiB", "Time", "Peak memory", "The binder, its largest member and 200 MB"]);
    for line in
        ["layoutc census {in}", "layoutc query flver2.material name {in} --count", "layoutc unpack {in} -o {folder}"]
    {
        let (seconds, memory) = rows.run(line, &input);
        println!("| `{}` | {seconds:.1} s | {memory:.0} MB | {bound:.0} MB |", command_of(line));
    }
    Ok(())
}

/// A binder with `count` copies of a file.
fn binder(top: &Path, member: &[u8], count: usize) -> Result<PathBuf> {
    let names = Vec::from_iter((0..count).map(|number| format!("{}\\{number}.flver", number % 100)));
    let path = top.join(format!("binder-{count}"));
    fs::write(&path, flver::samples::bnd4(&Vec::from_iter(names.iter().map(|name| (name.as_str(), member)))))?;
    Ok(path)
}

fn vertex_count(bytes: &[u8]) -> usize {
    let meshes = View::parse(bytes).unwrap().meshes();
    meshes
        .iter()
        .filter_map(|mesh| mesh.vertex_buffers().first())
        .map(|buffer| buffer.vertex_count().get() as usize)
        .sum()
}

/// Copies of the models, a heavy or a light one in turn so as to keep to [`VERTICES`].
fn corpus(top: &Path, models: &[File], divisor: usize) -> Result<(PathBuf, usize)> {
    let (folder, originals) = (top.join(format!("corpus-{divisor}")), top.join(format!("originals-{divisor}")));
    [&folder, &originals].into_iter().try_for_each(fs::create_dir)?;
    let mut piles = [Vec::new(), Vec::new()];
    for (index, file) in models.iter().enumerate() {
        let (path, vertices) = (originals.join(index.to_string()), vertex_count(&file.bytes));
        fs::write(&path, &file.bytes)?;
        piles[usize::from(vertices > VERTICES / FILES)].push((path, vertices));
    }
    ensure!(piles.iter().all(|pile| !pile.is_empty()), "the corpus needs both light and heavy models");
    let (mut piles, mut total) = (piles.each_ref().map(|pile| pile.iter().cycle()), 0);
    for index in 0..FILES / divisor {
        let (path, vertices) =
            piles[usize::from(total < index * VERTICES / FILES)].next().expect("there are light and heavy models");
        fs::copy(path, folder.join(index.to_string()))?;
        total += vertices;
    }
    Ok((folder, total))
}

/// A model with `times` copies of every mesh, material and dummy.
fn model(top: &Path, original: &Model, times: usize) -> Result<PathBuf> {
    let mut model = original.clone();
    for _ in 1..times {
        model.meshes.extend_from_slice(&original.meshes);
        model.materials.extend_from_slice(&original.materials);
        model.dummies.extend_from_slice(&original.dummies);
    }
    let path = top.join(format!("model-{times}"));
    fs::write(&path, model.to_bytes()?)?;
    Ok(path)
}

/// A schema whose root leads to `records` kinds of record, by offset or inline, each with a dozen fields, a string and a claim.
fn schema(top: &Path, records: usize) -> Result<PathBuf> {
    let field = |name: &str| {
        format!("      - {{ offset: next, size: 4, type: u32, field: {name}, confidence: observed, doc: A number. }}\n")
    };
    let (mut fields, mut links, mut others, mut claims) = (String::new(), String::new(), String::new(), String::new());
    for index in 0..records {
        fields += &field(&format!("at{index}"));
        let place = if index % 2 == 0 { "section: parts, at" } else { "count" };
        writeln!(links, "      link{index}: {{ {place}: at{index}, of: part{index} }}")?;
        let own: String = (0..12).map(|nth| field(&format!("word{nth}"))).collect();
        writeln!(
            others,
            "  part{index}:\n    fields:\n{own}    links:\n      name: {{ at: word0, of: text, section: parts }}"
        )?;
        writeln!(
            claims,
            "  claim{index}: {{ says: It is so., each: part{index}, holds: word1 < word2, confidence: observed }}"
        )?;
    }
    let folder = top.join(format!("schema-{records}"));
    fs::create_dir(&folder)?;
    let head = "layoutc: 1\nname: large\nroot: head\nlayout: { confidence: observed, sections: { parts: {} } }";
    let yaml = format!("{head}\nrecords:\n  head:\n    fields:\n{fields}    links:\n{links}{others}claims:\n{claims}");
    fs::write(folder.join("format.yaml"), yaml)?;
    Ok(folder)
}
