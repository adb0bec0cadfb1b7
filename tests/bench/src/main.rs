//! Measures layoutc beside its peers, and prints the tables of the guide's page on speed.

mod clock;
mod commands;
mod formats;
mod library;
mod peers;
mod scale;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

const USAGE: &str = "usage: layoutc-bench CORPUS [library] [formats] [census] [commands] [scale]";

/// A file of the corpus.
pub struct File {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
}

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    let corpus = PathBuf::from(arguments.next().context(USAGE)?);
    let parts: Vec<_> = arguments.collect();
    let wants = |part: &str| parts.is_empty() || parts.iter().any(|wanted| wanted == part);

    let (models, others): (Vec<_>, Vec<_>) =
        read(&corpus)?.into_iter().partition(|file| flver2::View::parse(&file.bytes).is_ok());
    ensure!(!models.is_empty(), "{} has no loose models", corpus.display());
    if wants("library") {
        library::run(&models)?;
    }
    if wants("formats") {
        formats::run(&corpus)?;
    }
    if wants("census") {
        commands::census(&commands::Programs::build()?, &models, &others)?;
    }
    if wants("commands") {
        commands::run(&commands::Programs::build()?, &corpus, &models, &others)?;
    }
    if wants("scale") {
        scale::run(&commands::Programs::build()?, &models)?;
    }
    Ok(())
}

fn read(corpus: &Path) -> Result<Vec<File>> {
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(corpus).sort_by_file_name() {
        let path = std::path::absolute(entry?.path())?;
        if path.is_file() {
            files.push(File { bytes: std::fs::read(&path)?, path });
        }
    }
    Ok(files)
}

/// Starts a Markdown table.
pub fn table(columns: &[&str]) {
    println!("\n| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}
