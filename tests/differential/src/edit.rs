//! Random edits. They keep each value of the type that the schema gives it, and know nothing else of its rules.

use fastrand::Rng;
use layoutc_interpreter::{Interpreter, Model, Numbers, Record, Value};
use layoutc_spec::plan::{Content, Item, Source, Storage};
use layoutc_spec::{LinkId, Scalar};

const TEXTS: [&str; 9] = ["", "a", "a", "ab", "abcde", "a b ", "é", "名前", "a\0;\r\n"];

/// Changes a few values of a model, and leaves all its floats finite.
pub fn edit(interpreter: &Interpreter, model: &mut Model, seed: u64) {
    let rng = &mut Rng::with_seed(seed);
    let mut editor = Editor { interpreter, rng, met: 0, chosen: usize::MAX };
    for _ in 0..editor.rng.usize(1..3) {
        // The first walk counts the places, and the second changes one.
        (editor.met, editor.chosen) = (0, usize::MAX);
        editor.record(&mut model.root);
        (editor.met, editor.chosen) = (0, editor.rng.usize(..editor.met.max(1)));
        editor.record(&mut model.root);
    }
    if rng.u8(..3) == 0 {
        model.normalize();
    }
}

/// Mostly the small numbers that counts and offsets are made of.
pub fn random_byte(rng: &mut Rng) -> u8 {
    match rng.u8(..20) {
        0..7 => 0,
        7..13 => rng.u8(1..4),
        13..17 => rng.u8(4..24),
        17 => rng.choice([0x7F, 0x80, 0x81, 0xFF, b'a', b';']).unwrap(),
        _ => rng.u8(..),
    }
}

struct Editor<'a> {
    interpreter: &'a Interpreter,
    rng: &'a mut Rng,
    /// How many places the walk has met, and the one that it changes.
    met: usize,
    chosen: usize,
}

impl Editor<'_> {
    fn is_chosen(&mut self) -> bool {
        self.met += 1;
        self.met - 1 == self.chosen
    }

    fn record(&mut self, record: &mut Record) {
        let interpreter = self.interpreter;
        let plan = &interpreter.plan()[record.kind];
        for (field, value) in plan.fields.iter().zip(&mut record.fields) {
            match field.storage {
                _ if !matches!(field.source, Source::Stored(_)) => {}
                Storage::Bytes(_) => self.lanes(Scalar::U8, value),
                Storage::Array(ty, _) => self.lanes(ty, value),
                Storage::Number(ty)
                | Storage::Narrow(ty, _)
                | Storage::Bits { ty, .. }
                | Storage::Varint { ty, .. } => {
                    self.number(ty, value);
                }
            }
        }
        for (index, link) in plan.links.iter().enumerate().filter(|(_, link)| link.is_in_model()) {
            let id = LinkId { record: record.kind, index };
            let value = &mut record.links[index];
            if link.is_option && self.is_chosen() {
                *value =
                    if *value == Value::None { interpreter.default_content(id, &link.content) } else { Value::None };
            }
            match (&link.content, value) {
                (_, Value::None) => {}
                (Content::Packed(..), _) if self.is_chosen() => _ = interpreter.set_content(record, id, self.bytes()),
                (content, value) => self.content(id, content, value),
            }
        }
    }

    fn content(&mut self, link: LinkId, content: &Content, value: &mut Value) {
        match (content, value) {
            (Content::Union(size, cases), value) => {
                if self.is_chosen() {
                    let case = self.rng.usize(..cases.len() + usize::from(size.is_some()));
                    *value = match cases.get(case) {
                        Some(plan) => Value::Case(case, self.interpreter.default_content(link, &plan.content).into()),
                        None => Value::Bytes(self.bytes()),
                    };
                }
                if let Value::Case(case, value) = value {
                    self.content(link, &cases[*case].content, value);
                }
            }
            (Content::One(item), value) => self.item(item, value),
            (Content::Pooled(_), value) => self.number(Scalar::U8, value),
            (_, Value::Record(record)) => self.record(record),
            (_, Value::Bytes(bytes)) if self.is_chosen() => *bytes = self.bytes(),
            (_, Value::Text(text)) if self.is_chosen() => *text = self.rng.choice(TEXTS).unwrap().into(),
            (Content::List(item, _), Value::Numbers(numbers)) => {
                let mut items = Vec::from_iter(numbers.iter());
                self.list(item, &mut items);
                *numbers = collect(numbers.ty(), &items);
            }
            (Content::List(item, _), Value::List(items)) => self.list(item, items),
            (_, Value::List(records)) => self.list(&Item::Record(content.held().unwrap().clone()), records),
            _ => {}
        }
    }

    fn list(&mut self, item: &Item, items: &mut Vec<Value>) {
        if self.is_chosen() {
            let at = self.rng.usize(..=items.len());
            match (self.rng.u8(..5), items.get(at)) {
                (0, Some(_)) => _ = items.remove(at),
                (1, Some(_)) => items.swap(0, at),
                (2 | 3, Some(other)) => items.insert(at, other.clone()),
                _ => items.insert(at, self.interpreter.default_item(item)),
            }
        }
        items.iter_mut().for_each(|value| self.item(item, value));
    }

    fn item(&mut self, item: &Item, value: &mut Value) {
        match (item, value) {
            (Item::Number(ty) | Item::Narrow(ty, _), value) => self.number(*ty, value),
            (Item::Array(ty, _), value) => self.lanes(*ty, value),
            (Item::Record(_), Value::Record(record)) => self.record(record),
            (Item::Record(_), other) => unreachable!("{other:?} is in the place of a record"),
        }
    }

    /// An array, whose length stays.
    fn lanes(&mut self, ty: Scalar, value: &mut Value) {
        match value {
            Value::Bytes(bytes) if self.is_chosen() => bytes.fill_with(|| random_byte(self.rng)),
            Value::Numbers(numbers) => {
                let mut lanes = Vec::from_iter(numbers.iter());
                lanes.iter_mut().for_each(|lane| self.number(ty, lane));
                *numbers = collect(ty, &lanes);
            }
            _ => {}
        }
    }

    fn number(&mut self, ty: Scalar, value: &mut Value) {
        let is_finite = match *value {
            Value::F16(number) => number.to_f32().is_finite(),
            Value::F32(number) => number.is_finite(),
            Value::F64(number) => number.is_finite(),
            _ => true,
        };
        if !self.is_chosen() && is_finite {
            return;
        }
        *value = match value {
            Value::Bool(flag) => Value::Bool(!*flag),
            _ if ty.is_float() => Value::float(ty, self.rng.choice([0.0, -0.0, 0.1, 1.5, -2.0]).unwrap()),
            _ => {
                let (least, greatest) = ty.range().into_inner();
                let number = match self.rng.u8(..8) {
                    0 => self.rng.choice([least, greatest, -1, 128, 300]).unwrap(),
                    _ => random_byte(self.rng).into(),
                };
                Value::Int(number.clamp(least, greatest))
            }
        };
    }

    fn bytes(&mut self) -> Vec<u8> {
        // Past 127 bytes, a varint that holds the length grows.
        let len = if self.rng.u8(..10) == 0 { 130 } else { self.rng.usize(..6) };
        (0..len).map(|_| random_byte(self.rng)).collect()
    }
}

fn collect(ty: Scalar, items: &[Value]) -> Numbers {
    let mut numbers = Numbers::new(ty);
    items.iter().for_each(|item| numbers.push(item).unwrap());
    numbers
}
