//! Files laid out here from the format's published rules, with no generated code, so that the reader and the
//! writer cannot share a mistake.

use std::collections::HashMap;

use flver2::View;

use crate::sample;

/// Bytes with named positions, and 32-bit fields that are filled in from them at the end.
#[derive(Default)]
struct Sheet {
    bytes: Vec<u8>,
    marks: HashMap<&'static str, usize>,
    distances: Vec<(usize, &'static str, &'static str)>,
}

impl Sheet {
    fn raw(&mut self, bytes: &[u8]) -> &mut Self {
        self.bytes.extend(bytes);
        self
    }

    fn zeros(&mut self, len: usize) -> &mut Self {
        self.raw(&vec![0; len])
    }

    fn words(&mut self, words: &[u32]) -> &mut Self {
        words.iter().fold(self, |sheet, word| sheet.raw(&word.to_le_bytes()))
    }

    fn shorts(&mut self, shorts: &[i16]) -> &mut Self {
        shorts.iter().fold(self, |sheet, short| sheet.raw(&short.to_le_bytes()))
    }

    fn floats(&mut self, floats: &[f32]) -> &mut Self {
        floats.iter().fold(self, |sheet, float| sheet.raw(&float.to_le_bytes()))
    }

    fn letter(&mut self, name: &'static str, letter: u8) -> &mut Self {
        self.mark(name).raw(&[letter, 0, 0, 0])
    }

    fn align(&mut self, multiple: usize) -> &mut Self {
        self.zeros(self.bytes.len().next_multiple_of(multiple) - self.bytes.len())
    }

    fn mark(&mut self, name: &'static str) -> &mut Self {
        self.marks.insert(name, self.bytes.len());
        self
    }

    fn distance(&mut self, from: &'static str, to: &'static str) -> &mut Self {
        self.distances.push((self.bytes.len(), from, to));
        self.zeros(4)
    }

    fn offset(&mut self, to: &'static str) -> &mut Self {
        self.distance("file", to)
    }

    fn finish(mut self) -> Vec<u8> {
        for (at, from, to) in self.distances {
            self.bytes[at..at + 4].copy_from_slice(&((self.marks[to] - self.marks[from]) as u32).to_le_bytes());
        }
        self.bytes
    }
}

/// The sample as a version 0x2001A file, or as a SpeedTree file of version 0x20014.
fn lay_out(tree: bool) -> Vec<u8> {
    let mut s = Sheet::default();
    s.mark("file")
        .raw(b"FLVER\0L\0")
        .words(&[if tree { 0x20014 } else { 0x2001A }])
        .offset("data")
        .distance("data", "end");
    s.words(&[1; 5]).zeros(24 + 8).raw(&[if tree { 16 } else { 0 }, 1, 0, 0]).zeros(4).words(&[1; 3]).zeros(12);
    s.shorts(&if tree { [5, i16::MIN] } else { [0, 0] }).zeros(20);
    // The dummy, the material, the node and the mesh.
    s.zeros(12).raw(&[255; 4]).zeros(12).shorts(&[7, -1]).zeros(12).shorts(&[-1]).raw(&[0, 1]).zeros(16);
    s.offset("name").offset("definition").words(&[1, 0, if tree { 18 } else { 16 }]).offset("gx").zeros(8);
    s.zeros(12).offset("node").zeros(12).shorts(&[-1, -1]).floats(&[1.0; 3]).shorts(&[-1, -1]).zeros(28 + 52);
    s.zeros(20).words(&[1]).offset("bounds").offset("palette").words(&[1]).offset("sets").words(&[1]).offset("buffers");
    // The face set, the vertex buffer, the layout and the texture.
    s.words(&[0]).raw(&[0, 1, 0, 0]).words(&[3]).distance("data", "indices").words(&[6, 0, 16, 0]);
    s.words(&[0, 0, 12, 3, 0, 0, 36]).distance("data", "vertices");
    s.words(&[1, 0, 0]).offset("members");
    s.offset("path").offset("kind").floats(&[1.0; 2]).zeros(16);
    if !tree {
        s.shorts(&[1, 1]).offset("base").offset("all").zeros(20);
        s.mark("base").shorts(&[-1; 4]).zeros(8).mark("all").shorts(&[-1; 4]).zeros(8);
    }
    s.align(16).mark("members").words(&[0, 0, 2, 0, 0]);
    s.align(16).mark("bounds").floats(&[1.0; 3]).zeros(if tree { 0 } else { 12 }).floats(&[2.0; 3]);
    for list in ["palette", "sets", "buffers"] {
        s.align(16).mark(list).words(&[0]);
    }
    s.align(16).mark("gx").raw(b"GX03").words(&[100, 28]).floats(&[2.0, 0.0, 0.0, 0.0]);
    s.words(&[0x7FFF_FFFF, 100, if tree { 0 } else { 12 }]);
    s.align(16).letter("name", b'm').letter("definition", b'd').letter("path", b'p');
    s.zeros(if tree { 2 } else { 0 }).letter("kind", b'k').align(16).letter("node", b'n');

    let block = if tree { 2048 } else { 16 };
    let indices = |s: &mut Sheet| _ = s.align(16).mark("indices").shorts(&[0, 1, 2]);
    let vertices = |s: &mut Sheet| _ = s.align(16).mark("vertices").raw(&(1..=36).collect::<Vec<_>>());
    s.align(block).mark("data");
    if tree {
        vertices(&mut s);
        indices(&mut s);
    } else {
        indices(&mut s);
        vertices(&mut s);
    }
    s.align(16).mark("end").align(block);
    s.finish()
}

#[test]
fn an_ordinary_file_is_as_the_rules_say() {
    assert_eq!(sample::model(0x2001A, false).to_bytes().unwrap(), lay_out(false));
    assert_eq!(View::parse_strict(&lay_out(false)).unwrap().to_model(), sample::model(0x2001A, false));
}

#[test]
fn a_speedtree_file_is_as_the_rules_say() {
    assert_eq!(sample::model(0x20014, true).to_bytes().unwrap(), lay_out(true));
    assert_eq!(View::parse_strict(&lay_out(true)).unwrap().to_model(), sample::model(0x20014, true));
}
