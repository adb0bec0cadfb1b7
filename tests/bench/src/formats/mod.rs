//! Other formats than FLVER2: generated code beside `binrw`, and the interpreter beside generated code.

mod values;

use std::io::Cursor;
use std::path::Path;

use anyhow::{Result, ensure};
use binrw::BinWrite;
use layoutc_interpreter::Interpreter;

use crate::clock::{each, race};
use crate::library::SMALL;
use crate::{peers, table};

mod fxr {
    layoutc_macros::include_format!("../../schema/examples/fxr");
}

mod gif {
    layoutc_macros::include_format!("../../schema/examples/gif");
}

mod midi {
    layoutc_macros::include_format!("../../schema/examples/midi");
}

/// Where Debian's packages `openttd-openmsx` and `apache2-data` put songs and images.
const DEBIAN: [&str; 2] = ["/usr/share/games/openttd/baseset/openmsx", "/usr/share/apache2/icons"];

/// The most files of one format and size that are timed.
const SAMPLE: usize = 200;

/// Some files, with the word for their size.
type Sample<'a> = (&'static str, Vec<&'a [u8]>);

/// Times the files of the corpus, of the folder `formats` beside it and of [`DEBIAN`], and the files inside them.
pub fn run(corpus: &Path) -> Result<()> {
    let mut files = Vec::new();
    for folder in [corpus, &corpus.with_file_name("formats")].into_iter().chain(DEBIAN.map(Path::new)) {
        crate::read(folder)?.into_iter().for_each(|file| open(file.bytes, &mut files));
    }

    macro_rules! beside_binrw {
        ($name:literal, $format:ident, $values:path) => {
            for (size, files) in sizes($name, &files, |bytes| $format::View::parse(bytes).is_ok())? {
                let models = Vec::from_iter(files.iter().map(|bytes| $format::Model::parse(bytes).unwrap()));
                let theirs = Vec::from_iter(files.iter().map(|bytes| peers::$format::read(bytes).unwrap()));
                for (model, peer) in models.iter().zip(&theirs) {
                    ensure!($format::Model::parse(&written(peer))? == *model, "`binrw` wrote something else");
                }
                let [view, model, read, write, their_write] = race([
                    each(&files, |bytes| $format::View::parse(bytes).map($values)),
                    each(&files, |bytes| $format::Model::parse(bytes)),
                    each(&files, |bytes| peers::$format::read(bytes)),
                    each(&models, $format::Model::to_bytes),
                    each(&theirs, written),
                ]);
                let ratios = [(view, read), (model, read), (write, their_write)]
                    .map(|(ours, theirs)| format!("{}, {:.2}×", rate(&files, ours), theirs / ours));
                println!("| {} | {} {size} | {} |", $name, files.len(), ratios.join(" | "));
            }
        };
    }
    table(&["Format", "Files", "Every value of a `View`", "`Model::parse`", "`to_bytes`"]);
    beside_binrw!("FXR", fxr, values::of_fxr);
    beside_binrw!("MIDI", midi, values::of_midi);
    beside_binrw!("GIF", gif, values::of_gif);

    macro_rules! interpreted {
        ($($name:literal: $($format:ident)::+ in $folder:literal,)*) => {$({
            use $($format)::+::{Model, View};
            let schema = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../schema").join($folder);
            let interpreter = Interpreter::new(layoutc_spec::load(schema).map_err(anyhow::Error::msg)?);
            for (size, files) in sizes($name, &files, |bytes| View::parse(bytes).is_ok())? {
                let [read, parse, rewrite, generated_rewrite] = race([
                    each(&files, |bytes| interpreter.read(bytes).is_ok()),
                    each(&files, |bytes| View::parse(bytes)),
                    each(&files, |bytes| interpreter.write(&interpreter.parse(bytes)?)),
                    each(&files, |bytes| Model::parse(bytes)?.to_bytes()),
                ]);
                let each = |seconds: f64| seconds * 1e6 / files.len() as f64;
                let ratios = [(read, parse), (rewrite, generated_rewrite)]
                    .map(|(ours, generated)| format!("{:.1} µs, {:.1}×", each(ours), ours / generated));
                println!("| {} | {} {size} | {} |", $name, files.len(), ratios.join(" | "));
            }
        })*};
    }
    table(&["Format", "Files", "Read and validate", "Read, build a model and write"]);
    interpreted! {
        "FLVER2": flver2 in "flver2",
        "MATBIN": matbin in "matbin",
        "MTD": flver::mtd in "mtd",
        "TPF": flver::tpf in "tpf",
        "BND4": bnd::bnd4 in "bnd4",
        "FXR": fxr in "examples/fxr",
        "MIDI": midi in "examples/midi",
        "GIF": gif in "examples/gif",
    }
    Ok(())
}

/// Adds a file, and those in it if it is a container that can be opened.
fn open(bytes: Vec<u8>, files: &mut Vec<Vec<u8>>) {
    let packed: Vec<dcx::Packed<&[u8]>> = if let Ok(envelope) = dcx::View::parse(&bytes) {
        vec![envelope.payload()]
    } else if let Ok(binder) = bnd::bnd4::View::parse(&bytes) {
        binder.members().iter().map(|member| member.data()).collect()
    } else if let Ok(binder) = bnd::bnd3::View::parse(&bytes) {
        binder.members().iter().map(|member| member.data()).collect()
    } else {
        Vec::new()
    };
    packed.iter().flat_map(dcx::Packed::content).for_each(|content| open(content.into_owned(), files));
    files.push(bytes);
}

/// An even sample of the small files of a format, and one of the large ones, where it has any.
fn sizes<'a>(name: &str, files: &'a [Vec<u8>], is_of_format: fn(&[u8]) -> bool) -> Result<Vec<Sample<'a>>> {
    let own = files.iter().map(Vec::as_slice).filter(|bytes| is_of_format(bytes));
    let (small, large): (Vec<_>, Vec<_>) = own.partition(|bytes| bytes.len() < SMALL);
    ensure!(small.len() + large.len() > 0, "there is no file of {name}");
    let sample = |files: Vec<&'a [u8]>| files.iter().copied().step_by(files.len().div_ceil(SAMPLE)).collect();
    let sizes = [("small", small), ("large", large)].into_iter().filter(|(_, files)| !files.is_empty());
    Ok(sizes.map(|(size, files)| (size, sample(files))).collect())
}

fn written<T: for<'a> BinWrite<Args<'a> = ()>>(peer: &T) -> Vec<u8> {
    let mut out = Cursor::new(Vec::new());
    peer.write_le(&mut out).unwrap();
    out.into_inner()
}

fn rate(files: &[&[u8]], seconds: f64) -> String {
    format!("{:.0} MB/s", files.iter().map(|bytes| bytes.len()).sum::<usize>() as f64 / 1e6 / seconds)
}
