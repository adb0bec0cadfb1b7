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
