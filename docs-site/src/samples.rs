//! The synthetic files that example bytes are taken from.

use layoutc_interpreter::{Interpreter, Item, Node};
use layoutc_spec::{Format, RecordId};

/// A synthetic file. Its bytes are published on the site, so it must never be a real one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sample {
    /// The name shown to readers.
    pub name: String,
    /// The file. It is shown with the format whose magic it has.
    pub bytes: Vec<u8>,
}

impl Sample {
    /// Whether the sample has the format's magic.
    pub fn is_of(&self, format: &Format) -> bool {
        let has = |(at, magic): (u64, &[u8])| self.bytes.get(at as usize..).is_some_and(|rest| rest.starts_with(magic));
        format.magic().is_some_and(has)
    }
}

/// A sample, read by its format.
pub struct Example<'a> {
    pub sample: &'a Sample,
    pub root: Node,
}

/// The readable samples of one format: the first, and each later one that has a record which none before it has.
pub fn examples<'a>(format: &Format, samples: &'a [Sample]) -> Vec<Example<'a>> {
    let mut shown = vec![false; format.records.len()];
    let mut examples = Vec::new();
    let interpreter = std::cell::LazyCell::new(|| Interpreter::new(format.clone()));
    for sample in samples.iter().filter(|sample| sample.is_of(format)) {
        let inspection = interpreter.inspect(&sample.bytes);
        let mut adds = false;
        for node in inspection.root.descendants().filter(|_| inspection.error.is_none()) {
            if let Item::Record(RecordId(index)) = node.item {
                adds |= !std::mem::replace(&mut shown[index], true);
            }
        }
        examples.extend(adds.then_some(Example { sample, root: inspection.root }));
    }
    examples
}
