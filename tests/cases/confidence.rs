fn read(mesh: flver2::MeshView, set: flver2::FaceSetView) {
    let _ = mesh.material_index().proven();
    let _ = set.cull_backfaces().at_least::<flver2::Observed>();
    let _ = set.unknown_06().get();

    let _ = set.cull_backfaces().proven();
    let _ = set.unknown_06().at_least::<flver2::Inferred>();
}

fn main() {
    let _ = read;
}
