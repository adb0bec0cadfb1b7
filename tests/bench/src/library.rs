//! The libraries, on bytes in memory and one thread.

use anyhow::{Result, ensure};
use flver::vertices::Vertices;
use flver2::{Model, Text, View};
use fromsoft_formats::flver as peer;

use crate::{
    File,
    clock::{each, race, work},
    peers::{with_binrw, with_zerocopy},
    table,
};

/// A file of fewer bytes than this is called small.
pub const SMALL: usize = 20_000;

/// Those of each face set.
type Indices = Vec<Vec<u32>>;

pub fn run(files: &[File]) -> Result<()> {
    let (small, large): (Vec<_>, Vec<_>) =
        files.iter().map(|file| &file.bytes[..]).partition(|bytes| bytes.len() < SMALL);
    table(&["Work", "Files", "Ours", "Against", "Theirs", "Our speed"]);
    for (size, files) in [("small", small), ("large", large)] {
        let row = |work: &str, files: &[&[u8]], against: &str, [ours, theirs]: [f64; 2]| {
            let megabytes = files.iter().map(|bytes| bytes.len()).sum::<usize>() as f64 / 1e6;
            // `parse` does not touch most bytes, so a rate would flatter it.
            let show = |seconds: f64| match work {
                "`parse`" => format!("{:.2} µs a file", seconds * 1e6 / files.len() as f64),
                _ => format!("{:.0} MB/s", megabytes / seconds),
            };
            println!(
                "| {work} | {} {size} | {} | {against} | {} | {:.2}× |",
                files.len(),
                show(ours),
                show(theirs),
                theirs / ours
            );
        };
        let shared: Vec<_> = files.iter().copied().filter(|bytes| both_handle(bytes)).collect();
        ensure!(!shared.is_empty(), "the corpus has no {size} model that the peer reads and writes");
        let [viewed, owned, theirs] = race([
            each(&shared, |bytes| decode_view(bytes)),
            each(&shared, |bytes| decode(bytes)),
            each(&shared, |bytes| peer::Model::read(bytes)),
        ]);
        row("Read and decode, from a `View`", &shared, "`fromsoft-formats`", [viewed, theirs]);
        row("Read and decode, with a `Model` too", &shared, "`fromsoft-formats`", [owned, theirs]);
        row("Encode and write", &shared, "`fromsoft-formats`", encode(&shared));

        assert!(files.iter().all(|bytes| with_binrw::parse(bytes).is_ok() && with_zerocopy::parse(bytes).is_some()));
        let [ours, binrw, zerocopy] = race([
            each(&files, |bytes| View::parse(bytes)),
            each(&files, |bytes| with_binrw::parse(bytes)),
            each(&files, |bytes| with_zerocopy::parse(bytes)),
        ]);
        row("`parse`", &files, "`binrw`", [ours, binrw]);
        row("`parse`", &files, "`zerocopy`, by hand", [ours, zerocopy]);

        let models: Vec<_> = files.iter().map(|bytes| Model::parse(bytes).unwrap()).collect();
        row(
            "Write a model",
            &files,
            "a plain copy",
            race([each(&models, Model::to_bytes), each(&files, |bytes| bytes.to_vec())]),
        );
    }
    Ok(())
}

pub fn both_handle(bytes: &[u8]) -> bool {
    let rewrite = || peer::Model::read(bytes).ok()?.write(&peer::Layout::read(bytes).ok()?).ok();
    rewrite().is_some() && decode(bytes).is_ok()
}

/// Every string, index and vertex attribute of a file, in owned arrays. Its tables stay in the view.
fn decode_view(bytes: &[u8]) -> flver::Result<(Vec<Text>, Indices, Vec<Vertices>)> {
    let view = View::parse(bytes)?;
    let of_materials = view.materials().iter().flat_map(|material| [material.name(), material.definition()]);
    let of_textures = view.textures().iter().flat_map(|texture| [texture.path(), texture.kind()]);
    let texts = of_materials.chain(of_textures).chain(view.nodes().iter().map(|node| node.name()));
    let indices = view.face_sets().iter().map(|set| set.indices().unwrap_or_default().to_vec());
    let vertices = view.meshes().iter().map(|mesh| Vertices::of_view(&view, &mesh));
    Ok((texts.map(|text| text.to_text()).collect(), indices.collect(), vertices.collect::<Result<_, _>>()?))
}

/// Those, and all else that writing the file again takes, which includes a copy of the stored vertices.
fn decode(bytes: &[u8]) -> flver::Result<(Model, Vec<Vertices>)> {
    let model = Model::parse(bytes)?;
    let vertices = model.meshes.iter().map(|mesh| Vertices::of(&model, mesh)).collect::<Result<_, _>>()?;
    Ok((model, vertices))
}

fn encode(files: &[&[u8]]) -> [f64; 2] {
    let mut ours: Vec<_> = files.iter().map(|bytes| decode(bytes).unwrap()).collect();
    let write = |(model, vertices): &mut (Model, Vec<Vertices>)| {
        vertices.iter().enumerate().for_each(|(mesh, vertices)| vertices.store(model, mesh).unwrap());
        model.to_bytes().unwrap()
    };
    assert!(ours.iter_mut().map(write).eq(files.iter().copied()));
    let theirs: Vec<_> =
        files.iter().map(|bytes| (peer::Model::read(bytes).unwrap(), peer::Layout::read(bytes).unwrap())).collect();
    race([
        work(|| ours.iter_mut().for_each(|decoded| drop(std::hint::black_box(write(decoded))))),
        each(&theirs, |(model, layout)| model.write(layout)),
    ])
}
