//! MSB map layouts.

use crate::bytes::{long, stored, string, word};
use crate::schema::Schema;

mod generated {
    layoutc_macros::include_format!("../schema/examples/msb", serde);
}

/// A record of a section: its name, its fixed fields with the offsets cleared, and what each other offset leads to.
#[derive(Clone, Debug, PartialEq)]
struct Entry {
    name: Vec<u8>,
    fields: Vec<u8>,
    blocks: Vec<Option<Vec<u8>>>,
}

/// The size of the fixed fields in each of Elden Ring's six sections, and the positions of the offsets among them.
/// The records of routes and layers, and all those of other games, are compared whole.
fn shape(section: usize, sections: usize) -> Option<(usize, Vec<usize>)> {
    match (section, sections) {
        (0, 6) => Some((40, vec![16])),
        (1, 6) => Some((48, vec![24, 32, 40])),
        (2, 6) => Some((104, vec![48, 56, 72, 80, 88, 96])),
        (5, 6) => Some((192, [24].into_iter().chain((80..192).step_by(8)).collect())),
        _ => None,
    }
}

fn entry(record: &[u8], shape: Option<(usize, Vec<usize>)>) -> Entry {
    let Some((size, pointers)) = shape else { return Entry { name: vec![], fields: record.into(), blocks: vec![] } };
    let offsets = Vec::from_iter(pointers.iter().map(|pointer| long(record, *pointer)));
    // A block runs up to the next one, without the zeros that align that.
    let block = |start: &usize| {
        let end = offsets.iter().copied().filter(|offset| offset > start).min().unwrap_or(record.len());
        let block = &record[*start..end];
        (*start != 0).then(|| block[..block.iter().rposition(|byte| *byte != 0).map_or(0, |last| last + 1)].to_vec())
    };
    let mut fields = record[..size].to_vec();
    pointers.iter().for_each(|pointer| fields[*pointer..][..8].fill(0));
    Entry { name: string(record, long(record, 0), 2), fields, blocks: offsets.iter().map(block).collect() }
}

/// The name and the entries of each section.
fn read(file: &[u8]) -> Vec<(Vec<u8>, Vec<Entry>)> {
    let pointers =
        |section: usize| Vec::from_iter((0..word(file, section + 4)).map(|it| long(file, section + 16 + 8 * it)));
    let chain = Vec::from_iter(std::iter::successors(Some(16), |at| pointers(*at).pop().filter(|next| *next != 0)));
    let section = |(position, start): (usize, &usize)| {
        let pointers = pointers(*start);
        assert!(pointers.iter().all(|pointer| pointer % 8 == 0));
        let records = pointers.windows(2).map(|it| &file[it[0]..if it[1] == 0 { file.len() } else { it[1] }]);
        let entries = records.map(|record| entry(record, shape(position, chain.len()))).collect();
        (string(file, long(file, start + 8), 2), entries)
    };
    chain.iter().enumerate().map(section).collect()
}

/// Adds a record to each section that has one, and renames all that the schema describes.
fn takes_an_edit(schema: &Schema, name: &str, file: &[u8]) -> Vec<u8> {
    assert!(generated::Model::parse(file).expect(name).to_bytes().unwrap() == file, "{name}");
    let mut expected = read(file);
    let sections = expected.len();
    let edited = schema.edit(name, file, |map| {
        for (section, (_, entries)) in expected.iter_mut().enumerate().filter(|(_, it)| !it.1.is_empty()) {
            let path = format!("models{}.entries", ".next".repeat(section));
            map.repeat_first(&path);
            entries.extend_from_within(..1);
            for (position, entry) in entries.iter_mut().enumerate().filter(|_| shape(section, sections).is_some()) {
                let name = "n".repeat(position % 5 + 1);
                map.set_text(&format!("{path}.{position}.record.name"), &name);
                entry.name = stored(&name, 2);
            }
        }
    });
    let found = read(&edited);
    let entries = |sections: &[(_, Vec<Entry>)]| Vec::from_iter(sections.iter().flat_map(|it| it.1.clone()));
    entries(&found).iter().zip(entries(&expected)).for_each(|(found, expected)| assert_eq!(*found, expected, "{name}"));
    assert!(found == expected, "{name}");
    edited
}

#[test]
fn a_new_map_takes_an_edit() {
    use generated::{EntryRecord, Model, ModelEntry, Region, RegionShape, Section, ShapeKind};
    let model = EntryRecord::Model(ModelEntry { name: "m".into(), path: "folder".into(), ..Default::default() });
    let shape = Some(RegionShape::Radius(2.0));
    let region = Region { shape_kind: ShapeKind::SPHERE, shape, entity: vec![1; 20], ..Default::default() };
    let sections = [
        ("MODEL", Some(model)),
        ("EVENT", None),
        ("POINT", Some(EntryRecord::Region(region))),
        ("ROUTE", None),
        ("LAYER", None),
        ("PARTS", None),
    ];
    let chain = sections.into_iter().rev().fold(None, |next, (name, record)| {
        let entries = Vec::from_iter(record.map(|record| generated::Entry { record, ..Default::default() }));
        Some(Box::new(Section { name: format!("{name}_PARAM_ST").into(), entries, next, ..Default::default() }))
    });
    let file = Model { models: *chain.unwrap(), ..Default::default() }.to_bytes().unwrap();
    assert_eq!(read(&file)[0].1[0].name, stored("m", 2));
    takes_an_edit(&Schema::load("examples/msb"), "new", &file);
}

#[test]
#[ignore = "needs LAYOUTC_CORPUS"]
fn every_expected_map_writes_back_and_takes_an_edit() {
    assert_eq!(Schema::load("examples/msb").check_real_files(takes_an_edit), 24);
}
