//! The commands on binders in envelopes, beside the work that no tool could avoid.

use std::{fs, path::Path, time::Instant};

use anyhow::{Context, Result};

use super::{Programs, best_of, measure};
use crate::{File, table};

const RUNS: usize = 5;

pub fn run(programs: &Programs, corpus: &Path, files: &[File], top: &Path) -> Result<()> {
    let content = |file: &File| Some(dcx::View::parse(&file.bytes).ok()?.payload().content().ok()?.into_owned());
    let is_binder = |file: &&File| content(file).is_some_and(|content| bnd::bnd4::is_match(&content));
    let is_of_materials = |file: &&File| file.path.to_string_lossy().contains("matbin");
    let binders = Vec::from_iter(files.iter().filter(is_binder));
    let materials = binders.iter().copied().find(is_of_materials).context("the corpus has no binder of materials")?;
    let of_models = binders.iter().copied().filter(|file| file.path.to_string_lossy().ends_with("partsbnd.dcx"));
    let models = of_models.max_by_key(|file| file.bytes.len()).context("the corpus has no binder of a model")?;

    table(&["Command", "On", "Two threads", "One thread", "Against", "Theirs", "Ours ÷ theirs"]);
    let time = |line: &str, paths: &[&Path], prepare: &dyn Fn()| {
        ["2", "1"].map(|threads| {
            best_of(RUNS, || {
                prepare();
                measure(programs.command(line, paths).env("RAYON_NUM_THREADS", threads))
            })
        })
    };
    let row = |command: &str, on: &str, [two, one]: [f64; 2], against: Option<(&str, f64)>| {
        let against =
            against.map_or("| |".into(), |(name, time)| format!("{name} | {:.1} ms | {:.2}", time * 1e3, two / time));
        println!("| `{command}` | {on} | {:.1} ms | {:.1} ms | {against} |", two * 1e3, one * 1e3);
    };
    for (command, flags) in [("dump", ""), ("dump", " --json"), ("inspect", " --json")] {
        let times = time(&format!("layoutc {command} {{}}{flags}"), &[&materials.path], &|| ());
        row(&format!("{command}{flags}"), "the binder of materials", times, None);
    }
    // A query fails on the files that must be refused.
    let folders = Vec::from_iter(fs::read_dir(corpus)?.flatten().map(|entry| entry.path()));
    let folders = folders.iter().filter(|path| path.is_dir() && !path.ends_with("broken"));
    let folders = Vec::from_iter(folders.map(|path| path.as_path()));
    let each = " {}".repeat(folders.len());
    let [census, _] = time(&format!("layoutc census{each}"), &folders, &|| ());
    for query in ["flver2.material name", "matbin.parameter name"] {
        let times = time(&format!("layoutc query {query}{each} --count"), &folders, &|| ());
        row(&format!("query {query} --count"), "the corpus", times, Some(("its census", census)));
    }

    let [folder, out] = ["unpacked", "packed"].map(|name| top.join(name));
    let clear = || drop(fs::remove_dir_all(&folder));
    for (on, file) in [("the binder of materials", materials), ("the largest binder of a model", models)] {
        let decompress =
            || dcx::View::parse(&fs::read(&file.path).unwrap()).unwrap().payload().content().unwrap().into_owned();
        let decompressing = best_of(RUNS, || seconds(decompress));
        let writing = best_of(RUNS, || {
            clear();
            seconds(|| write_members(&decompress(), &folder).unwrap())
        });
        let times = time("layoutc unpack {} -o {}", &[&file.path, &folder], &clear);
        row("unpack", on, times, Some(("decompressing it", decompressing)));
        row("unpack", on, times, Some(("that, and writing its members", writing)));

        // With no change, `pack` would compress nothing.
        let manifest = folder.join("layoutc.yaml");
        fs::write(&manifest, fs::read_to_string(&manifest)?.replacen("unknown_04: false", "unknown_04: true", 1))?;
        let times = time("layoutc pack {} -o {}", &[&folder, &out], &|| ());
        let packed = fs::read(&out)?;
        anyhow::ensure!(packed != file.bytes, "the edit of {on} changed nothing");
        let envelope = dcx::Model::parse(&packed)?;
        let binder = envelope.payload.content()?.into_owned();
        let compress =
            || dcx::Model { payload: Default::default(), ..envelope.clone() }.set_payload(&binder[..]).unwrap();
        row("pack", on, times, Some(("compressing it", best_of(RUNS, || seconds(compress)))));
    }
    Ok(())
}

/// Writes each member of a binder to a file of one folder, on one thread.
fn write_members(binder: &[u8], folder: &Path) -> Result<()> {
    fs::create_dir(folder)?;
    for (number, member) in bnd::bnd4::View::parse(binder)?.members().iter().enumerate() {
        fs::write(folder.join(number.to_string()), member.data().content()?)?;
    }
    Ok(())
}

fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    std::hint::black_box(work());
    start.elapsed().as_secs_f64()
}
