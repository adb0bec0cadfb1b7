use flver::{
    flver2::{GxItemPayload, Material},
    materials::{self, Definitions, Register, TextureName, TextureNumber, TextureSource},
    samples,
};

#[test]
fn gx_items_are_typed_and_end_before_the_terminator() {
    let model = crate::reread(&samples::skinned());
    let items = materials::gx_items(&model, &model.materials[0]);
    assert_eq!(Vec::from_iter(items.iter().map(|item| &item.identifier)), [b"GXMD", b"GX03", b"GX00"]);
    assert!(matches!(&items[1].payload, GxItemPayload::Emissive(emissive) if emissive.intensity == 1.0));
    assert_eq!([237, 12, 1].map(|id| materials::gxmd_value(items, id)), [Some(&[0.5][..]), Some(&[2.0, 4.0]), None]);
    assert_eq!([237, 12].map(|id| materials::gxmd_flag(items, id)), [Some(true), None]);
    assert_eq!(materials::gx_items(&model, &Material::default()), []);
}

#[test]
fn a_bindings_path_overrides_the_definitions_unless_it_is_empty() {
    let mut definitions = Definitions::default();
    let file = samples::matbin().to_bytes().unwrap();
    definitions.add(&samples::dcx(samples::bnd4(&[("N:\\x\\CLOTH.matbin", &file)]))).unwrap();
    let model = samples::skinned();
    let definition = definitions.of(&model.materials[0]).unwrap().unwrap();
    let textures =
        materials::effective_textures(&model.materials[0], definition.samplers.iter().map(|it| (&*it.kind, &*it.path)));
    let expected = [
        ("textures\\banner_a.tif", Some(TextureSource::Model)),
        ("textures\\weave_n.tif", Some(TextureSource::Definition)),
        ("", None),
    ];
    assert_eq!(Vec::from_iter(textures.iter().map(|it| (it.path, it.source))), expected);
    assert_eq!(definitions.of(&model.materials[1]), Ok(None));
}

#[test]
fn a_texture_number_is_not_its_register() {
    let name = TextureName::parse("M_Multiple__snp_Texture2D_7_GSBlendMap_AlbedoMap_0").unwrap();
    assert_eq!((name.family, name.number, name.role().unwrap().as_str()), ("M_Multiple_", TextureNumber(7), "albedo"));
    let program = [("M_Multiple__snp_0_Texture2D_2", Register(7)), ("M_Multiple__snp_0_Texture2D_7", Register(1))];
    assert_eq!(name.register(program), Some(Register(1)));
    assert_eq!(TextureName::parse("g_Diffuse"), None);
}

#[test]
fn an_empty_slot_gets_a_system_texture_only_where_that_is_established() {
    for (game, family, role, expected) in [
        ("sekiro", "Character_AMSN", "albedo", Some("SYSTEX_Dummy_a")),
        ("sekiro", "Character_AMSN_[DetailBlend]", "normal", Some("SYSTEX_Dummy_n")),
        ("sekiro", "Character_AMSN_SSS", "reflectance", Some("SYSTEX_BLACK")),
        ("sekiro", "Character_AMSN", "reflectance", None),
        ("sekiro", "M[Multiple]", "mask1", Some("white")),
        ("sekiro", "MetallicTex", "metallic", Some("opaque black")),
        ("elden-ring", "M[AMSN_V]_Grass2", "mask1", Some("white")),
        ("elden-ring", "M[AMSN]", "mask1", Some("SYSTEX_Dummy_1m")),
        ("elden-ring", "M[AMSN]", "mask3", None),
        ("elden-ring", "M[Multiple]", "albedo", None),
    ] {
        assert_eq!(materials::empty_slot(game, family, role).map(|texture| texture.name), expected, "{family} {role}");
    }
}
