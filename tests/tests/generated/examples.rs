//! The example schemas: on small files that are laid out here, and on those of Debian's packages.
//!
//! The `debian` tests need fonts-dejavu-core, fonts-liberation, alsa-utils and adwaita-icon-theme for their files, and
//! pngcheck, opentype-sanitizer and python3-fonttools as independent readers.

use layoutc_census::{Census, Origin, Set, Verdict, assess};
use layoutc_differential::BackEnds;
use layoutc_tests::hex;
use layoutc_tests::programs::checked_by;

use crate::readers::readers;

mod elf {
    layoutc_macros::include_format!("../schema/examples/elf", serde);
}
mod gif {
    layoutc_macros::include_format!("../schema/examples/gif", serde);
}
mod midi {
    layoutc_macros::include_format!("../schema/examples/midi", serde);
}
mod png {
    layoutc_macros::include_format!("../schema/examples/png", serde);
}
mod protobuf {
    layoutc_macros::include_format!("../schema/examples/protobuf", serde);
}
mod ttf {
    layoutc_macros::include_format!("../schema/examples/ttf", serde);
}
mod wav {
    layoutc_macros::include_format!("../schema/examples/wav", serde);
}
mod zip {
    layoutc_macros::include_format!("../schema/examples/zip", serde);
}

/// One grey pixel.
const PIXEL: &str = "89 'PNG' 0D0A1A0A  0000000D 'IHDR' 00000001 00000001 08 00 00 00 00 3A7E9B55
    0000000A 'IDAT' 789C636000000002 0001 48AFA471  00000000 'IEND' AE426082";

/// Three 8-bit samples, and so a pad.
const BEEP: &str = "'RIFF' 28000000 'WAVE'  'fmt ' 10000000 0100 0100 401F0000 401F0000 0100 0800
    'data' 03000000 80FF00 00";

/// A `head` and a table of one byte.
const FONT: &str = "00010000 0002 0020 0001 0000  'head' 5F1040DD 0000002C 00000036  'zzzz' 07000000 00000064 00000001
    00010000 00000000 02AC513B 5F0F3CF5 0000 03E8 0000000000000000 0000000000000000 0000000000000000
    0000 0000 0000 0000 0000  0000  07 000000";

/// One black pixel, shown for a tenth of a second.
const FRAME: &str = "'GIF89a' 0100 0100 80 00 00  000000 FFFFFF  21 F9 04 04 0A00 00 00
    2C 0000 0000 0100 0100 00  02 02 4401 00  3B";

/// A tempo, and one note that ends under the running status.
const TUNE: &str =
    "'MThd' 00000006 0000 0001 0060  'MTrk' 00000013  00 FF51 03 07A120  00 90 3C 40  8100 3C 00  00 FF2F 00";

/// The number 150, a message that holds a string, and a group.
const MESSAGE: &str = "08 9601  12 04 0A 02 'go'  1B 0D 01000000 1C";

/// A big-endian object file of 32 bits, with one section for the names of sections.
const OBJECT: &str = "7F 'ELF' 01 02 01 00 00 00000000000000  0001 0014 00000001 00000000 00000000 00000038 00000000
    0034 0000 0000 0028 0002 0001  00 '.s' 00
    00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000
    00000001 00000003 00000000 00000000 00000034 00000004 00000000 00000000 00000001 00000000";

fn add_note(image: &mut png::Model) {
    let note = png::Note { keyword: "Title".into(), text: "Café".into(), ..Default::default() };
    image.chunks.insert(1, png::Chunk { tag: *b"tEXt", body: png::ChunkBody::Note(note), ..Default::default() });
}

fn add_title(sound: &mut wav::Model) {
    let title = wav::Chunk { tag: *b"INAM", body: wav::ChunkBody::Other(b"Beep\0".into()), ..Default::default() };
    let list = wav::List { items: vec![title], ..Default::default() }.into();
    sound.chunks.insert(1, wav::Chunk { tag: *b"LIST", body: wav::ChunkBody::List(list), ..Default::default() });
}

#[test]
fn a_new_chunk_of_an_image_gets_its_crc() {
    readers!(png, "schema/examples/png").agree_around(&hex(PIXEL));
    let mut image = png::View::parse_strict(&hex(PIXEL)).unwrap().to_model();
    assert!(matches!(image.chunks[0].body, png::ChunkBody::Header(png::Header { width: 1, bit_depth: 8, .. })));
    add_note(&mut image);
    let with_note = PIXEL.replace("3A7E9B55", "3A7E9B55  0000000A 'tEXt' 'Title' 00 'Caf' E9 A0999C44");
    assert_eq!(image.to_bytes().unwrap(), hex(&with_note));
}

#[test]
fn the_chunks_of_a_sound_are_padded_to_even_sizes() {
    readers!(wav, "schema/examples/wav").agree_around(&hex(BEEP));
    let mut sound = wav::View::parse_strict(&hex(BEEP)).unwrap().to_model();
    add_title(&mut sound);
    let titled = BEEP
        .replace("28000000", "42000000")
        .replace("'data'", "'LIST' 12000000 'INFO' 'INAM' 05000000 'Beep' 00 00 'data'");
    assert_eq!(sound.to_bytes().unwrap(), hex(&titled));
}

#[test]
fn a_sound_may_lack_its_last_pad() {
    let unpadded = &hex(&BEEP.replace("28000000", "27000000"))[..47];
    let mut sound = wav::Model::parse(unpadded).unwrap();
    assert_eq!(sound.to_bytes().unwrap(), unpadded);
    sound.normalize();
    assert_eq!(sound.to_bytes().unwrap(), hex(BEEP));
}

#[test]
fn a_font_made_from_nothing_has_both_kinds_of_checksum() {
    readers!(ttf, "schema/examples/ttf").agree_around(&hex(FONT));
    let head = ttf::TableBody::Head(ttf::Head { units_per_em: 1000, ..Default::default() });
    let tables = [(*b"head", head), (*b"zzzz", ttf::TableBody::Other(vec![7]))];
    let tables = tables.map(|(tag, body)| ttf::Table { tag, body, ..Default::default() }).into();
    assert_eq!(ttf::Model { tables, ..Default::default() }.to_bytes().unwrap(), hex(FONT));
}

#[test]
fn the_bit_fields_of_a_frame_start_at_the_highest_bit() {
    readers!(gif, "schema/examples/gif").agree_around(&hex(FRAME));
    let mut image = gif::View::parse_strict(&hex(FRAME)).unwrap().to_model();
    image.table_size = 1;
    assert!(image.to_bytes().is_err(), "the table has two colours, not four");
    image.colours.extend([gif::Colour::default(), gif::Colour::default()]);
    assert_eq!(
        image.to_bytes().unwrap(),
        hex(&FRAME.replace("80 00 00  000000 FFFFFF", "81 00 00 000000 FFFFFF 000000 000000"))
    );
}

#[test]
fn an_event_takes_over_the_status_before_it() {
    readers!(midi, "schema/examples/midi").agree_around(&hex(TUNE));
    let mut song = midi::View::parse_strict(&hex(TUNE)).unwrap().to_model();
    let midi::ChunkBody::Track(track) = &mut song.chunks[0].body else { panic!("the track is raw") };
    assert_eq!((track.events[2].delta, track.events[2].lead, &track.events[2].data[..]), (128, 0x3C, &[0][..]));
    track.events[2].delta = 5;
    assert_eq!(song.to_bytes().unwrap(), hex(&TUNE.replace("8100", "05").replace("00000013", "00000012")));
}

#[test]
fn a_longer_string_lengthens_the_varints_around_it() {
    use protobuf::{Delimited, DelimitedContent, FieldValue};

    readers!(protobuf, "schema/examples/protobuf").agree_around(&hex(MESSAGE));
    let mut message = protobuf::View::parse_strict(&hex(MESSAGE)).unwrap().to_model();
    let FieldValue::Delimited(outer) = &mut message.fields[1].value else { panic!("it has no length") };
    let DelimitedContent::Message(inner) = &mut outer.content else { panic!("it is raw") };
    let content = DelimitedContent::Other(vec![b'o'; 200]);
    inner[0].value = FieldValue::Delimited(Delimited { content, ..Default::default() }.into());
    let longer = MESSAGE.replace("04 0A 02 'go'", &format!("CB01 0A C801 '{}'", "o".repeat(200)));
    assert_eq!(message.to_bytes().unwrap(), hex(&longer));
}

#[test]
fn the_class_of_an_object_file_sets_the_width_of_its_fields() {
    readers!(elf, "schema/examples/elf").agree_around(&hex(OBJECT));
    let mut object = elf::View::parse_strict(&hex(OBJECT)).unwrap().to_model();
    object.class = elf::Class::ELF64;
    object.section_size = 64;
    let wide = object.to_bytes().unwrap();
    assert_eq!(wide.len(), 64 + 8 + 2 * 64);
    assert_eq!(elf::Model::parse(&wide).unwrap().sections, object.sections);
}

/// The files of one kind below a folder, once they have round-tripped and a census has borne out the schema.
fn installed(readers: &BackEnds, folder: &str) -> Vec<Vec<u8>> {
    let format = readers.interpreter.format();
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().map(Result::unwrap);
    let files: Vec<_> = entries
        .filter(|entry| entry.file_type().is_file() && entry.path().extension() == Some(format.name.as_ref()))
        .map(|entry| (entry.path().display().to_string(), std::fs::read(entry.path()).unwrap()))
        .collect();
    assert!(!files.is_empty(), "there is no {} file in {folder}", format.name);
    for (name, bytes) in &files {
        let (_, findings) = readers.read(bytes).unwrap_or_else(|error| panic!("{name}: {error}"));
        assert_eq!(findings, [], "{name}");
    }
    let set = Set { origin: Origin::Retail, ..Default::default() };
    let report = Census::new(std::slice::from_ref(format)).of_bytes(&set, &files);
    let assessment = assess(format, &report);
    assert_eq!((report.unreadable.count, report.skipped.files, assessment.refuted().count()), (0, 0, 0));
    assert!(assessment.judgements.iter().any(|judgement| judgement.verdict == Verdict::Agrees));
    println!("{} {} files", files.len(), format.name);
    files.into_iter().map(|(_, bytes)| bytes).collect()
}

fn python(script: &str, files: &[Vec<u8>]) -> String {
    checked_by(&["/usr/bin/python3", "-c", script], files)
}

#[test]
#[ignore = "needs Debian's packages"]
fn debian_images_round_trip_and_pass_pngcheck_after_an_edit() {
    let edit = |bytes: Vec<u8>| {
        let mut image = png::Model::parse(&bytes).unwrap();
        add_note(&mut image);
        image.to_bytes().unwrap()
    };
    let images = installed(&readers!(png, "schema/examples/png"), "/usr/share/icons/Adwaita");
    let edited: Vec<_> = images.into_iter().map(edit).collect();
    assert_eq!(checked_by(&["pngcheck", "-7"], &edited).matches("Title:\n    Caf\\E9").count(), edited.len());
}

#[test]
#[ignore = "needs Debian's packages"]
fn debian_sounds_round_trip_and_python_reads_them_after_an_edit() {
    let edit = |bytes: Vec<u8>| {
        let mut sound = wav::Model::parse(&bytes).unwrap();
        let data = sound.chunks.iter_mut().find(|chunk| chunk.tag == *b"data").unwrap();
        data.body = wav::ChunkBody::Other(b"abcdef".into());
        add_title(&mut sound);
        sound.to_bytes().unwrap()
    };
    let sounds = installed(&readers!(wav, "schema/examples/wav"), "/usr/share/sounds/alsa");
    let edited: Vec<_> = sounds.into_iter().map(edit).collect();
    let script = "import sys, wave\nfor name in sys.argv[1:]: print(wave.open(name).readframes(99).decode())";
    assert_eq!(python(script, &edited), "abcdef\n".repeat(edited.len()));
}

#[test]
#[ignore = "needs Debian's packages"]
fn debian_fonts_round_trip_and_pass_fonttools_and_the_sanitizer_after_an_edit() {
    let edit = |bytes: Vec<u8>| {
        let mut font = ttf::Model::parse(&bytes).unwrap();
        for table in &mut font.tables {
            match &mut table.body {
                ttf::TableBody::Head(head) => head.revision = 7 << 16,
                ttf::TableBody::Name(ttf::Naming { names, storage, .. }) => {
                    let renamed: Vec<_> = "Renamed".encode_utf16().flat_map(u16::to_be_bytes).collect();
                    for name in names.iter_mut().filter(|name| name.platform == 3 && name.kind == ttf::NameKind::FAMILY)
                    {
                        (name.offset, name.length) = (storage.len() as u16, renamed.len() as u16);
                    }
                    storage.extend(renamed);
                }
                _ => {}
            }
        }
        font.to_bytes().unwrap()
    };
    let readers = readers!(ttf, "schema/examples/ttf");
    let fonts =
        ["dejavu", "liberation"].map(|family| installed(&readers, &format!("/usr/share/fonts/truetype/{family}")));
    let edited: Vec<_> = fonts.into_iter().flatten().map(edit).collect();
    let script = "
import sys
from fontTools.ttLib import TTFont, sfnt
for name in sys.argv[1:]:
    font = TTFont(name, checkChecksums=2)
    for tag in font.reader.keys(): font.reader[tag]
    print(font['name'].getName(1, 3, 1), font['head'].fontRevision, hex(sfnt.calcChecksum(open(name, 'rb').read())))";
    assert_eq!(python(script, &edited), "Renamed 7.0 0xb1b0afba\n".repeat(edited.len()));
    for font in edited {
        checked_by(&["ots-sanitize"], &[font]);
    }
}

/// One stored member, `a`.
const ARCHIVE: &str =
    "504B0304 14000000 00000000 2100AC2A 93D80200 00000200 00000100 00006168 69504B01 02140314 00000000 00000021
    00AC2A93 D8020000 00020000 00010000 00000000 00000000 00800100 00000061 504B0506 00000000 01000100 2F000000
    21000000 0000";

#[test]
fn an_archive_is_read_from_its_end() {
    readers!(zip, "schema/examples/zip").agree_around(&hex(ARCHIVE));
}
