//! How time and memory grow when the job grows tenfold.

use std::{
    fmt::Write,
    fs,
    path::{Path, PathBuf},
};

use anyhow::Result;
use flver2::{Model, View};

use crate::{
    File,
    commands::{Programs, measure_memory},
    table,
};

/// The size of the census that the engine wiki's figures rest on.
const FILES: usize = 36_628;
const VERTICES: usize = 491_000_000;

pub fn run(programs: &Programs, models: &[File]) -> Result<()> {
    let temporary = tempfile::tempdir()?;
    let top = temporary.path();
    table(&["Job", "Command", "Usual size", "Ten times", "Growth", "Peak memory"]);
    let row = |job: &str, line: &str, inputs: &[PathBuf; 2], runs: usize| {
        let best = |input: &PathBuf| {
            let run = |_| measure_memory(&programs.command(line, &[input, &top.join(line.split(' ').nth(1).unwrap())]));
            (0..runs).map(run).min_by(|left, right| left.0.total_cmp(&right.0)).unwrap()
        };
        let [(usual, _), (large, memory)] = inputs.each_ref().map(best);
        let command = line.split(' ').take(2).collect::<Vec<_>>().join(" ");
        println!("| {job} | `{command}` | {usual:.3} s | {large:.3} s | {:.1}× | {memory:.0} MB |", large / usual);
    };

    let (tenth, _) = corpus(top, models, 10)?;
    let (whole, vertices) = corpus(top, models, 1)?;
    row(
        &format!("{FILES} files with {} million vertices", vertices / 1_000_000),
        "layoutc census {}",
        &[tenth, whole],
        2,
    );

    let largest = Model::parse(&models.iter().max_by_key(|file| file.bytes.len()).unwrap().bytes)?;
    let inputs = [model(top, &largest, 1)?, model(top, &largest, 10)?];
    let job = format!("A model of {} MB", fs::metadata(&inputs[1])?.len() / 1_000_000);
    for line in ["layoutc census {}", "layoutc roundtrip {}", "layoutc inspect {}", "flver export {} -o {}"] {
        row(&job, line, &inputs, 5);
    }

    let inputs = [schema(top, 40)?, schema(top, 400)?];
    for line in ["layoutc check --schema {}", "layoutc build --schema {} --out {}"] {
        row("A schema of 400 records", line, &inputs, 5);
    }
    Ok(())
}

fn vertex_count(bytes: &[u8]) -> usize {
    let meshes = View::parse(bytes).unwrap().meshes();
    meshes
        .iter()
        .filter_map(|mesh| mesh.vertex_buffers().first())
        .map(|buffer| buffer.vertex_count().get() as usize)
        .sum()
}

/// Copies of the models, a heavy or a light one in turn so as to keep to the wiki's vertices for each file.
fn corpus(top: &Path, models: &[File], divisor: usize) -> Result<(PathBuf, usize)> {
    let (folder, originals) = (top.join(format!("corpus-{divisor}")), top.join(format!("originals-{divisor}")));
    [&folder, &originals].into_iter().try_for_each(fs::create_dir)?;
    let mut piles = [Vec::new(), Vec::new()];
    for (index, file) in models.iter().enumerate() {
        let (path, vertices) = (originals.join(index.to_string()), vertex_count(&file.bytes));
        fs::write(&path, &file.bytes)?;
        piles[usize::from(vertices > VERTICES / FILES)].push((path, vertices));
    }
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
