//! MTD material definitions and TPF texture packages.

use flver::{container, samples};
use layoutc_tests::{corpus_files, hex};

use crate::readers::readers;

#[test]
fn a_definition_is_laid_out_in_marked_blocks() {
    let value = mtd::Value { booleans: vec![1], ..Default::default() };
    let parameter = mtd::Parameter { name: "on".into(), type_name: "bool".into(), value, ..Default::default() };
    let textures = vec![mtd::Texture { kind: "g_Diffuse".into(), ..Default::default() }];
    let bytes = mtd::Model { parameters: vec![parameter], textures, ..Default::default() }.to_bytes().unwrap();
    let block = "00000000 44000000 04000000 04000000 A3000000  02000000 'on' A300  04000000 'bool' 04000000  01000000
        00000000 11000000 00100000 01000000 C0000000 01000000 01 040000  00000000";
    assert_eq!(bytes[0x84..][..0x4C], hex(block));
    let view = mtd::View::parse_strict(&bytes).unwrap();
    assert_eq!(view.file_length().get() as usize, bytes.len() - 8);
    assert_eq!(view.textures().first().unwrap().length().get(), 0x28);
}

#[test]
fn an_overstated_length_and_dirty_padding_are_written_back() {
    let mut bytes = samples::mtd().to_bytes().unwrap();
    let after_description = bytes.windows(3).position(|it| it == hex("96D8 03")).unwrap() + 3;
    bytes[4] += 4;
    bytes[after_description] = 0x77;
    assert_eq!(mtd::View::parse(&bytes).unwrap().findings().len(), 1);
    assert_eq!(mtd::Model::parse(&bytes).unwrap().to_bytes().unwrap(), bytes);
}

#[test]
fn a_package_has_names_in_either_encoding_and_metadata_between_its_records() {
    let bytes = hex("'TPF' 00 08000000 02000000 00030200
        48000000 04000000 00000100 44000000 01000000  07000000 04000000 09000000
        4C000000 04000000 00000100 46000000 00000000  'a' 00 'b' 00 'DDS ' 'DDS '");
    let mut package = tpf::View::parse_strict(&bytes).unwrap().to_model();
    assert_eq!((&package.textures[0].metadata.words[..], &*package.textures[1].name), (&[9][..], "b"));
    package.name_encoding = 1;
    assert!(package.to_bytes().unwrap().ends_with(&hex("'a' 000000 'b' 000000 'DDS DDS '")));
    readers!(tpf, "schema/tpf").agree_around(&bytes);
}

#[test]
fn both_readers_agree_around_a_definition() {
    let mut definition = samples::mtd();
    definition.parameters.drain(..2);
    definition.textures.truncate(1);
    readers!(mtd, "schema/mtd").agree_around(&definition.to_bytes().unwrap());
}

/// Every file of a format in some folders of real files.
fn real_files(folders: &[&str], is_match: fn(&[u8]) -> bool) -> Vec<(String, Vec<u8>)> {
    let mut files = Vec::new();
    for (path, bytes) in folders.iter().flat_map(|folder| corpus_files(folder)) {
        for member in container::members(&bytes, is_match).unwrap() {
            files.push((format!("{} {}", path.display(), member.name), member.bytes.unwrap().into_owned()));
        }
    }
    files
}

#[test]
#[ignore = "needs LAYOUTC_CORPUS"]
fn every_expected_definition_writes_back_the_same_and_takes_an_edit() {
    let files = real_files(&["../formats/mtd"], mtd::is_match);
    assert_eq!(files.len(), 3170 + 581 + 306);
    for (nth, (name, bytes)) in files.into_iter().enumerate() {
        let mut definition = mtd::Model::parse(&bytes).expect(&name);
        assert!(definition.to_bytes().unwrap() == bytes, "{name}");
        if nth % 20 != 0 {
            continue;
        }
        definition.shader_path = "other.spx".into();
        let again = mtd::Model::parse(&definition.to_bytes().unwrap()).expect(&name);
        assert_eq!((&*again.shader_path, again.textures), ("other.spx", definition.textures), "{name}");
    }
}

#[test]
#[ignore = "needs LAYOUTC_CORPUS"]
fn every_expected_package_writes_back_the_same_and_takes_an_edit() {
    let files = real_files(&["../formats/tpf", "containers"], tpf::is_match);
    assert_eq!(files.len(), 24 + 20);
    for (name, bytes) in files {
        let mut package = tpf::View::parse_strict(&bytes).expect(&name).to_model();
        assert!(package.to_bytes().unwrap() == bytes, "{name}");
        package.textures[0].name = "a name of another length".into();
        assert!(tpf::Model::parse(&package.to_bytes().unwrap()).unwrap().textures == package.textures, "{name}");
    }
}
