//! Exports with their textures.

use flver::{
    flver2::{Model, TextureBinding},
    gltf::Assets,
    materials::{Alpha, Definitions, Role, Surface},
    samples,
    textures::Textures,
    tpf,
};
use serde_json::{Value, json};

use crate::{assert_says, export::Glb};

/// An uncompressed DDS file of one row.
pub fn dds(pixels: &[[u8; 4]]) -> Vec<u8> {
    let mut file = Vec::new();
    dds::header::Header::new_image(pixels.len() as u32, 1, dds::Format::R8G8B8A8_UNORM).write(&mut file).unwrap();
    [&file, pixels.as_flattened()].concat()
}

fn textures(files: &[(&str, &[u8])]) -> Textures {
    let mut textures = Textures::default();
    assert_eq!(textures.add(&samples::dcx(samples::tpf(files)), |_| true), Ok(1));
    textures
}

/// The post, with these slots and paths.
fn post(definition: &str, slots: &[(&str, &str)]) -> Model {
    let mut model = samples::plain();
    let binding =
        |&(kind, path): &(&str, &str)| TextureBinding { kind: kind.into(), path: path.into(), ..Default::default() };
    model.materials[0].textures = slots.iter().map(binding).collect();
    model.materials[0].definition = definition.into();
    model
}

fn export(model: &Model, textures: &Textures) -> Glb {
    Glb::with(model, 0, Assets { name: "Post", definitions: None, textures: &[textures] })
}

/// The channels of the image that a material refers to.
fn pixels(glb: &Glb, reference: &Value) -> Vec<u8> {
    let image = glb.json["textures"][reference["index"].as_u64().unwrap() as usize]["source"].as_u64().unwrap();
    let file = glb.view(&glb.json["images"][image as usize]["bufferView"]);
    let mut reader = png::Decoder::new(std::io::Cursor::new(file)).read_info().unwrap();
    let mut channels = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut channels).unwrap();
    channels
}

/// A model with a map of every kind, and its textures. The validator is also given it.
pub fn with_every_map() -> (Model, Textures) {
    let mut model = post(
        "M[AMSN]_al.matxml",
        &[
            ("M_snp_Texture2D_5_NormalMap", "mud_n.tif"),
            ("M_snp_Texture2D_8_AlbedoMap", "RockColor_a.tif"),
            ("M_snp_Texture2D_7_AlbedoMap_0", "N:\\tex\\Rock_A.tif"),
            ("M_snp_Texture2D_0_NormalMap_4", "rock_n.tga"),
            ("M_snp_Texture2D_1_MetallicMap", "rock_m"),
            ("M_snp_Texture2D_2_ReflectanceMap", "rock_r.tif"),
            ("M_snp_Texture2D_3_EmissiveMap", "rock_r.tif"),
        ],
    );
    model.materials[0].textures[2].scale = [2.0, 4.0];
    let files = [
        ("ROCK_a", &dds(&[[10, 20, 30, 40]])[..]),
        ("rock_n.dds", &dds(&[[128, 128, 255, 0], [255, 128, 0, 0], [128, 0, 64, 0]])),
        ("rock_m", &dds(&[[200, 0, 0, 0]])),
        ("rock_r", &dds(&[[1, 2, 3, 4]])),
    ];
    (model, textures(&files))
}

#[test]
fn each_map_is_embedded_as_gltf_packs_it() {
    let (model, textures) = with_every_map();
    let glb = export(&model, &textures);
    let material = &glb.json["materials"][0];
    let pbr = &material["pbrMetallicRoughness"];
    assert_eq!(pixels(&glb, &pbr["baseColorTexture"]), [10, 20, 30, 40]);
    assert_eq!(pbr["baseColorTexture"]["extensions"]["KHR_texture_transform"]["scale"], json!([2.0, 4.0]));
    assert_eq!(pixels(&glb, &material["normalTexture"]), [128, 127, 255, 255, 127, 128, 128, 255, 128]);
    assert_eq!(pixels(&glb, &pbr["metallicRoughnessTexture"]), [255, 13, 200, 255, 255, 200, 255, 134, 200]);
    assert_eq!(pixels(&glb, &material["emissiveTexture"]), [1, 2, 3]);
    assert_eq!(material["extensions"]["KHR_materials_specular"]["specularColorTexture"], material["emissiveTexture"]);
    assert_eq!((&material["alphaMode"], &pbr["metallicFactor"], glb.warnings.len()), (&json!("BLEND"), &json!(1), 0));
}

#[test]
fn an_older_normal_map_has_no_gloss_and_may_keep_x_in_alpha() {
    let model =
        post("M[DB].mtd", &[("g_DetailBumpmapTexture", "fine"), ("g_BumpmapTexture", "n"), ("g_Specular", "s")]);
    let glb = export(&model, &textures(&[("n", &dds(&[[255, 128, 255, 0]]))]));
    assert_eq!(pixels(&glb, &glb.json["materials"][0]["normalTexture"]), [0, 127, 128]);
    assert_eq!((glb.json["images"].as_array().unwrap().len(), glb.warnings.len()), (1, 0));
}

#[test]
fn missing_textures_are_one_warning_and_a_damaged_one_costs_only_itself() {
    let slots =
        [("g_Diffuse", "A.tif"), ("g_Bumpmap", "b.tif"), ("g_EmissiveTexture", "c.tif"), ("g_ShininessTexture", "d")];
    let glb = export(&post("M.mtd", &slots), &textures(&[("b", &dds(&[[0; 4]; 9])[..160]), ("d", &dds(&[[255; 4]]))]));
    let expected =
        ["the texture b is left out: its pixels are missing or cut short", "these textures were not found: a, c"];
    assert_eq!(glb.warnings, expected);
    assert_eq!(
        pixels(&glb, &glb.json["materials"][0]["pbrMetallicRoughness"]["metallicRoughnessTexture"]),
        [255, 13, 0]
    );

    let mut huge = dds(&[[0; 4]]);
    huge[12..16].copy_from_slice(&20_000u32.to_le_bytes());
    assert_says(textures(&[("huge", &huge)]).image("huge").unwrap(), &["more than 16,384 pixels"]);
}

#[test]
fn a_definition_in_either_format_gives_paths_and_alpha() {
    let mut definitions = Definitions::default();
    definitions.add(&samples::bnd3(&[("mtd\\WOOD.mtd", &samples::mtd().to_bytes().unwrap())])).unwrap();
    let textures = textures(&[("post_a", &dds(&[[1; 4]])), ("grain_n", &dds(&[[128; 4]]))]);
    let glb =
        Glb::with(&samples::plain(), 0, Assets { name: "", definitions: Some(&definitions), textures: &[&textures] });
    let material = &glb.json["materials"][0];
    assert_eq!((&material["alphaMode"], &material["alphaCutoff"]), (&json!("MASK"), &json!(0.2f32)));
    assert_eq!(pixels(&glb, &material["pbrMetallicRoughness"]["baseColorTexture"]), [1; 4]);
    assert_eq!(pixels(&glb, &material["normalTexture"]), [128, 127, 255]);

    let mut cloth = samples::matbin();
    cloth.parameters[0].name = "g_BlendMode".into();
    cloth.parameters[0].value = flver::matbin::ParameterValue::Int(2);
    let (banner, definition) = (samples::skinned(), cloth.into());
    let surface = Surface::of(&banner.materials[0], Some(&definition));
    assert_eq!((surface.alpha, surface.map(Role::Normal).unwrap().path), (Alpha::Blend, "textures\\weave_n.tif"));
}

#[test]
fn with_no_definition_alpha_follows_its_name_and_textures_the_models() {
    for (name, alpha) in
        [("M[D]_Edge.mtd", Alpha::Mask(0.5)), ("S[A]_al_Soft.mtd", Alpha::Blend), ("E_metal.mtd", Alpha::Opaque)]
    {
        assert_eq!(Surface::of(&post(name, &[]).materials[0], None).alpha, alpha, "{name}");
    }
    let glb =
        export(&post("P.matxml", &[("P_snp_Texture2D_7_AlbedoMap", "")]), &textures(&[("post_a", &dds(&[[7; 4]]))]));
    assert_eq!(pixels(&glb, &glb.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]), [7; 3]);
    assert!(glb.warnings[0].ends_with("definitions were not found: P") && glb.warnings[1].contains("guessed"));
}

#[test]
fn the_blocks_of_a_playstation_4_texture_are_put_in_order() {
    // Two tiles of BC1 blocks, each block of one colour: a blue that counts the blocks as they are stored.
    let data = (0..128u16).flat_map(|block| [(block % 32).to_le_bytes(), [0; 2], [0; 2], [0; 2]].concat()).collect();
    let texture = tpf::Texture { name: "t".into(), width: 36, height: 8, dxgi_format: 71, data, ..Default::default() };
    let package = tpf::Model { platform: tpf::Platform::PS4, textures: vec![texture], ..Default::default() };
    let mut textures = Textures::default();
    textures.add(&package.to_bytes().unwrap(), |_| true).unwrap();
    let image = textures.image("t").unwrap().unwrap();
    let blocks =
        |row: usize| Vec::from_iter(image.pixels[row * 36..][..36].iter().step_by(4).map(|pixel| pixel[2] >> 3));
    assert_eq!([blocks(0), blocks(4)], [[0, 1, 4, 5, 16, 17, 20, 21, 0], [2, 3, 6, 7, 18, 19, 22, 23, 2]]);
}

#[test]
fn a_split_binder_has_its_index_in_the_model_binder_and_its_data_beside_that() {
    let package = samples::tpf(&[("skin", &dds(&[[1, 2, 3, 4]]))]);
    let mut member = bnd::bhf3::Member { name: "skin.tpf".into(), ..Default::default() };
    let mut data = Vec::new();
    member
        .store_data(&mut data, layoutc_runtime::Packed::new(layoutc_runtime::Codec::Stored, package).unwrap().as_ref())
        .unwrap();
    let index = bnd::bhf3::Model { members: vec![member], ..Default::default() }.to_bytes().unwrap();
    let binder = samples::dcx(samples::bnd3(&[("N:\\c1\\c1.chrtpfbhd", &index)]));

    let mut textures = Textures::default();
    assert_eq!(textures.add(&binder, |_| true), Ok(0));
    let beside = |name: &str| Ok((name == "c1.chrtpfbdt").then(|| data.clone()));
    assert_eq!(textures.add_beside("c1.chrbnd.dcx", &binder, &beside, |_| true), Ok(1));
    assert!(textures.contains("skin"));
}
