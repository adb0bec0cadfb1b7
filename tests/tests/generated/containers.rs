//! Envelopes and binders: reading, writing, and replacing a member.

use bnd::{bnd3, bnd4};
use layoutc_runtime::{Codec, ErrorKind};

use crate::readers::readers;

pub fn binder4() -> Vec<u8> {
    let mut members = [("a.txt", 0x40), ("b.txt", 0xC0)].map(|(name, stored_flags)| bnd4::Member {
        name: name.into(),
        stored_flags,
        ..Default::default()
    });
    members[0].set_data(b"plain").unwrap();
    members[1].data = bnd4::Packed::new(Codec::Zlib, b"packed").unwrap();
    bnd4::Model { members: members.into(), ..Default::default() }.to_bytes().unwrap()
}

pub fn binder3() -> Vec<u8> {
    let mut member = bnd3::Member { name: "a.txt".into(), ..Default::default() };
    member.set_data(b"plain").unwrap();
    bnd3::Model { members: vec![member], ..Default::default() }.to_bytes().unwrap()
}

pub fn envelope(codec: &[u8; 4], content: &[u8]) -> Vec<u8> {
    let mut envelope = dcx::Model { codec: *codec, ..Default::default() };
    envelope.set_payload(content).unwrap();
    envelope.to_bytes().unwrap()
}

pub fn definition() -> Vec<u8> {
    use matbin::{Parameter, ParameterValue, Sampler, ValueType};
    let parameter = |value_type, value| Parameter { name: "p".into(), value_type, value, ..Default::default() };
    let parameters = vec![
        parameter(ValueType::FLOAT3, ParameterValue::LongFloat3([1.0; 5])),
        parameter(ValueType::BOOLEAN, ParameterValue::Boolean(1)),
    ];
    let samplers = vec![Sampler { kind: "k".into(), ..Default::default() }];
    matbin::Model { parameters, samplers, tail: vec![1, 2], ..Default::default() }.to_bytes().unwrap()
}

#[test]
fn a_member_that_is_compressed_as_an_envelope_is_not_taken_for_zlib() {
    let (inner, mut member) = (envelope(b"DFLT", b"packed"), bnd4::Member { stored_flags: 0xC0, ..Default::default() });
    member.data = bnd4::Packed::new(Codec::Stored, &inner[..]).unwrap();
    let bytes = bnd4::Model { members: vec![member], ..Default::default() }.to_bytes().unwrap();
    let view = bnd4::View::parse(&bytes).unwrap();
    assert_eq!(view.members().first().unwrap().data().content().unwrap(), inner);
}

#[test]
fn both_readers_agree_around_each_container() {
    readers!(dcx, "schema/dcx").agree_around(&envelope(b"DFLT", b"content"));
    readers!(bnd3, "schema/bnd3").agree_around(&binder3());
    readers!(bnd4, "schema/bnd4").agree_around(&binder4());
    readers!(matbin, "schema/matbin").agree_around(&definition());
}

#[test]
fn each_codec_that_encodes_decodes_again() {
    for codec in [b"DFLT", b"ZSTD"] {
        let content = b"content ".repeat(20_000);
        assert_eq!(*dcx::View::parse_strict(&envelope(codec, &content)).unwrap().payload().content().unwrap(), content);
    }
}

#[test]
fn a_corrupt_payload_is_an_error_whatever_the_codec() {
    for codec in [Codec::Zlib, Codec::Zstd, Codec::Kraken] {
        for first in 0..=255 {
            let stored = [0x8C, first, 0, 1, 2, 0xFF, 0xFF, 0x80, 0, 0x10, 9, 9];
            let error = dcx::Packed::from_stored(codec, stored, Some(4096)).content().map(|content| content.len());
            assert!(
                error.as_ref().is_err_and(|error| error.kind() == ErrorKind::Invalid) || error == Ok(4096),
                "{error:?}"
            );
        }
    }
    let zlib = dcx::Packed::new(Codec::Zlib, b"content").unwrap();
    for stated in [0, 6, 8] {
        assert!(dcx::Packed::from_stored(Codec::Zlib, zlib.stored(), Some(stated)).content().is_err());
    }
    let cut = &zlib.stored()[..zlib.stored().len() - 7];
    assert!(dcx::Packed::from_stored(Codec::Zlib, cut, Some(7)).content().is_err());
}

#[test]
#[ignore = "needs LAYOUTC_CORPUS"]
fn replacing_a_member_of_a_corpus_container_changes_no_other() {
    for (path, bytes) in layoutc_tests::corpus_files("containers") {
        let mut envelope = dcx::Model::parse(&bytes).ok();
        let inner = envelope.as_ref().map_or(bytes.clone(), |envelope| envelope.payload.content().unwrap().into());
        macro_rules! replaced {
            ($binder:ident) => {
                $binder::Model::parse(&inner).ok().map(|mut binder| {
                    binder.members[0].set_data(b"another size").unwrap();
                    let written = binder.to_bytes().unwrap();
                    let again = $binder::Model::parse(&written).unwrap();
                    assert!(
                        again == binder && *again.members[0].data.content().unwrap() == *b"another size",
                        "{path:?}"
                    );
                    written
                })
            };
        }
        let changed = replaced!(bnd3).or(replaced!(bnd4)).unwrap_or(b"no binder".into());
        if let Some(envelope) = envelope.as_mut().filter(|_| changed.len() < 4 << 20) {
            let was_kraken = envelope.payload.codec() == Codec::Kraken;
            assert_eq!(envelope.set_payload(changed.clone()).unwrap().is_some(), was_kraken);
            let written = envelope.to_bytes().unwrap();
            assert!(*dcx::View::parse_strict(&written).unwrap().payload().content().unwrap() == changed, "{path:?}");
        }
    }
}

fn hashed(names: &[&str]) -> bnd4::Model {
    let members = names.iter().map(|&name| bnd4::Member { name: name.into(), ..Default::default() }).collect();
    bnd4::Model { members, extended: 4, hash_table: Some(Default::default()), ..Default::default() }
}

/// The hash and the member of each entry of a hash table, and the length of each bucket.
fn hash_table(binder: &[u8]) -> (Vec<(u32, u32)>, Vec<u32>) {
    let table = bnd4::View::parse(binder).unwrap().hash_table().unwrap();
    let hashes = table.hashes().iter().map(|entry| (entry.hash().get(), entry.member_index().get()));
    (hashes.collect(), table.buckets().iter().map(|bucket| bucket.length().get()).collect())
}

#[test]
fn a_hash_table_follows_the_names() {
    // The hash of `/a` is 47 × 37 + 97, and even hashes are in the first of two buckets.
    let mut binder = bnd4::Model::parse(&hashed(&["B", "a"]).to_bytes().unwrap()).unwrap();
    assert_eq!(hash_table(&binder.to_bytes().unwrap()), (vec![(1836, 1), (1837, 0)], vec![1, 1]));
    binder.members[0].name = "\\c".into();
    assert_eq!(hash_table(&binder.to_bytes().unwrap()), (vec![(1836, 1), (1838, 0)], vec![2, 0]));
    binder.members.pop();
    assert_eq!(hash_table(&binder.to_bytes().unwrap()), (vec![(1838, 0)], vec![1, 0]));
}

#[test]
fn a_stale_hash_table_is_a_finding_and_no_edit_writes_one() {
    let mut stale = hashed(&["a", "b"]).to_bytes().unwrap();
    let name = stale.windows(4).position(|bytes| bytes == b"b\0\0\0").unwrap();
    stale[name] = b'd';
    readers!(bnd4, "schema/bnd4").agree(&stale);
    let findings = bnd4::View::parse(&stale).unwrap().findings();
    assert!(findings.iter().any(|finding| finding.path == "hash_table.hashes"), "{findings:?}");

    let mut binder = bnd4::Model::parse(&stale).unwrap();
    binder.members[0].name = "e".into();
    assert_eq!(binder.to_bytes(), hashed(&["e", "d"]).to_bytes());

    let mut binder = bnd4::Model::parse(&stale).unwrap();
    binder.members[0].set_data(b"new").unwrap();
    assert_eq!(bnd4::View::parse(&binder.to_bytes().unwrap()).unwrap().findings(), []);
}

#[test]
#[ignore = "needs LAYOUTC_CORPUS"]
fn the_hash_tables_of_real_binders_are_the_computed_ones() {
    let mut tables = 0;
    for (path, bytes) in layoutc_tests::corpus_files("") {
        let inner = dcx::View::parse(&bytes).ok().map(|envelope| envelope.payload().content().unwrap().into_owned());
        if let Some(table) = bnd4::Model::parse(&inner.unwrap_or(bytes)).ok().and_then(|binder| binder.hash_table) {
            assert!(table.kept.is_empty(), "{path:?}");
            tables += 1;
        }
    }
    assert!(tables > 0);
}

#[test]
fn a_member_that_is_compressed_as_an_envelope_states_the_inner_size() {
    let mut binder = bnd4::Model::parse(&binder4()).unwrap();
    binder.members[1].data = bnd4::Packed::new(Codec::Stored, envelope(b"DFLT", &[7; 1000])).unwrap();
    let bytes = binder.to_bytes().unwrap();
    let member = bnd4::View::parse_strict(&bytes).unwrap().members().get(1).unwrap();
    assert_eq!(member.decoded_size().unwrap().get(), 1000);
}

#[test]
fn a_zlib_trailer_that_is_missing_or_little_endian_is_a_finding_and_a_wrong_one_an_error() {
    let with_trailer = |change: fn(&mut Vec<u8>)| {
        let mut stream = dcx::Packed::new(Codec::Zlib, b"content").unwrap().stored().to_vec();
        let mut trailer = stream.split_off(stream.len() - 4);
        change(&mut trailer);
        let payload = dcx::Packed::from_stored(Codec::Zlib, [stream, trailer].concat(), Some(7));
        dcx::Model { payload, ..Default::default() }.to_bytes().unwrap()
    };
    let missing = with_trailer(Vec::clear);
    let whole = with_trailer(|_| ());
    let outside = [&missing, &whole[missing.len()..]].concat();
    for file in [missing, outside, with_trailer(|trailer| trailer.reverse())] {
        let view = dcx::View::parse(&file).unwrap();
        assert_eq!(*view.payload().content().unwrap(), *b"content");
        assert!(view.findings().iter().any(|finding| finding.message.contains("Adler-32")));
        readers!(dcx, "schema/dcx").agree(&file);
    }
    assert!(dcx::View::parse(&with_trailer(|trailer| trailer[0] ^= 1)).unwrap().payload().content().is_err());
}

#[test]
fn changed_content_is_compressed_at_the_level_that_the_header_states() {
    let content: String = (0..20_000u64).map(|number| format!("{} ", number * number % 9973)).collect();
    let stored = |codec: &[u8; 4], level| {
        let mut envelope = dcx::Model { codec: *codec, level, ..Default::default() };
        envelope.set_payload(content.as_bytes()).unwrap();
        envelope.payload.stored().to_vec()
    };
    for level in [1, 5, 9] {
        // A higher level need not give fewer bytes, so each stream is compared with the library's own at that level.
        let mut zstd = zstd::bulk::Compressor::new(level.into()).unwrap();
        zstd.set_parameter(zstd::zstd_safe::CParameter::WindowLog(16)).unwrap();
        zstd.set_parameter(zstd::zstd_safe::CParameter::ContentSizeFlag(false)).unwrap();
        assert!(stored(b"ZSTD", level) == zstd.compress(content.as_bytes()).unwrap(), "{level}");
        assert!(stored(b"ZSTD", level) != stored(b"ZSTD", 3), "{level} gives what the usual level does");
    }
    // The top two bits of a zlib header's second byte tell the fastest level, fast ones and the slowest.
    assert_eq!([1, 5, 9].map(|level| stored(b"DFLT", level)[1] >> 6), [0, 1, 3]);
}
