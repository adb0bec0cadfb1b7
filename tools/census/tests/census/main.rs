//! The census of two small formats: drawings, and boxes that hold files.

mod counting;
mod expressions;
mod files;
mod fingerprints;
mod inspection;
mod merging;
mod steps;
mod vacuity;
mod verdicts;

use layoutc_census::{Census, Report, Set, SetReport};
use layoutc_runtime::{Codec, Packed};
use layoutc_spec::Format;

const DRAWING: &str = "
layoutc: 1
name: drawing
root: header
version: version
games: { old: Old, new: New, other: Other }
subject: [old, new]
sources: { notes: { name: Notes } }
published_by: notes
records:
  header:
    population: { new: 3 }
    fields:
      - { offset: 0, size: 4, type: char, field: magic,       confidence: proven, value: DRAW, required: true }
      - { offset: 4, size: 1, type: u8,   field: version,     confidence: proven, allowed: [1, 2], required: true }
      - { offset: 5, size: 1, type: u8,   field: mood,        confidence: proven }
      - { offset: 6, size: 2, type: u16,  field: shape count, confidence: proven }
    links:
      shapes: { count: shape_count, of: shape }
  shape:
    fields:
      - { offset: 0, size: 2, type: i16, field: width,    confidence: observed, holds: width >= 0 }
      - { offset: 2, size: 2, type: u16, field: reserved, confidence: sourced, source: notes, value: 0 }
      - { offset: 4, size: 4, type: u32, field: mystery,  confidence: unknown }
";

const BOX: &str = "
layoutc: 1
name: box
root: header
records:
  header:
    fields:
      - { offset: 0, size: 4, type: char, field: magic, confidence: proven, value: BOXX, required: true }
      - { offset: 4, size: 4, type: u32,  field: count, confidence: proven }
    links:
      members: { count: count, of: member }
  member:
    fields:
      - { offset: 0, size: 4, type: u32, field: offset,  confidence: proven }
      - { offset: 4, size: 4, type: u32, field: stored,  confidence: proven }
      - { offset: 8, size: 4, type: u32, field: decoded, confidence: proven }
    links:
      data: { at: offset, size: stored, of: bytes, codec: zlib, decoded_size: decoded, holds: file, section: data }
layout:
  confidence: inferred
  sections: { data: {} }
";

fn load(yaml: &str) -> Format {
    layoutc_spec::load_str(yaml).unwrap_or_else(|errors| panic!("{}", errors.render(false)))
}

/// The format of drawings, with these claims, one to a line.
fn with_claims(claims: &[&str]) -> Format {
    load(&claims.iter().fold(format!("{DRAWING}claims:\n"), |yaml, claim| format!("{yaml}  {claim}\n")))
}

/// A drawing of shapes, each a width and a mystery.
fn drawing(version: u8, mood: u8, shapes: &[(i16, u32)]) -> Vec<u8> {
    let mut bytes = [&b"DRAW"[..], &[version, mood], &(shapes.len() as u16).to_le_bytes()].concat();
    for (width, mystery) in shapes {
        bytes.extend([&width.to_le_bytes()[..], &[0, 0], &mystery.to_le_bytes()].concat());
    }
    bytes
}

fn widths(widths: &[i16]) -> Vec<u8> {
    drawing(1, 0, &widths.iter().map(|width| (*width, 0)).collect::<Vec<_>>())
}

/// Distinct drawings with the same shapes.
fn moods(moods: std::ops::Range<u8>, widths: &[i16]) -> Vec<Vec<u8>> {
    moods.map(|mood| drawing(1, mood, &Vec::from_iter(widths.iter().map(|width| (*width, 0))))).collect()
}

/// A box in which `copies` members point at one compressed file.
fn boxed(content: &[u8], copies: u32) -> Vec<u8> {
    let packed = Packed::new(Codec::Zlib, content).unwrap();
    let member = [8 + 12 * copies, packed.stored().len() as u32, content.len() as u32].map(u32::to_le_bytes).concat();
    [&b"BOXX"[..], &copies.to_le_bytes(), &member.repeat(copies as usize), packed.stored()].concat()
}

fn named(files: &[Vec<u8>]) -> Vec<(String, &Vec<u8>)> {
    files.iter().enumerate().map(|(index, bytes)| (format!("{index:03}"), bytes)).collect()
}

fn take(format: &Format, set: &Set, files: &[Vec<u8>]) -> Report {
    Census::new(std::slice::from_ref(format)).of_bytes(set, &named(files))
}

/// What some retail files of the game `new` come to.
fn count(format: &Format, files: &[Vec<u8>]) -> SetReport {
    let report = take(format, &Set::retail("new"), files);
    assert_eq!(report.unreadable.listed.iter().next(), None);
    report.sets(format)[0].clone()
}
