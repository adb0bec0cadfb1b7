//! Holds a generated reader to its promises, and to the census walker's reading of the same bytes.

use layoutc_interpreter::{Interpreter, Item, Node};
use layoutc_runtime::{Finding, Result};
use layoutc_spec::{Element, Shape, names, printable};
use serde_json::Value;

/// A schema, and the code that was generated from it.
pub struct Readers {
    pub interpreter: Interpreter,
    pub generated: fn(&[u8]) -> Result<Reading>,
}

/// What the generated code makes of a file that it accepts.
pub struct Reading {
    pub findings: Vec<Finding>,
    pub model: Value,
    pub written: Result<Vec<u8>>,
}

/// The [`Readers`] of the generated `$module`, whose schema is in `$folder` of the checkout.
macro_rules! readers {
    ($($module:ident)::+, $folder:expr) => {
        $crate::readers::Readers {
            interpreter: layoutc_interpreter::Interpreter::new(layoutc_spec::load(layoutc_tests::workspace().join($folder)).unwrap()),
            generated: |bytes| {
                let view = $($module)::+::View::parse(bytes)?;
                let model = view.to_model();
                assert!(!format!("{view:?}").is_empty());
                Ok($crate::readers::Reading {
                    findings: view.findings(),
                    model: serde_json::to_value(&model).unwrap(),
                    written: model.to_bytes(),
                })
            },
        }
    };
}

pub(crate) use readers;

impl Readers {
    /// Whatever the bytes, both readers refuse them alike, or read them alike and they write back the same.
    pub fn agree(&self, bytes: &[u8]) {
        let shown = || layoutc_runtime::Found::Chars(&bytes[..bytes.len().min(256)]);
        let (generated, walked) = ((self.generated)(bytes), self.interpreter.inspect(bytes));
        assert_eq!(generated.as_ref().err(), walked.error.as_ref(), "{}", shown());
        if let Ok(Reading { findings, model, written }) = generated {
            assert!(written.as_deref() == Ok(bytes), "{} became {written:?}", shown());
            let interpreted = self.interpreter.parse(bytes).and_then(|model| self.interpreter.write(&model));
            assert_eq!(interpreted, written, "{}", shown());
            assert_eq!(findings, walked.findings, "{}", shown());
            self.same_values(&walked.root, &model);
        }
    }

    /// The numbers, text and records that the walker shows are those of the model.
    fn same_values(&self, record: &Node, model: &Value) {
        for node in &record.children {
            let (value, shown) = match node.item {
                Item::Field(_) => (&model[names::member(&node.name)], node.value.split([' ', ',']).next().unwrap()),
                Item::Link(id) if self.interpreter.format()[id].is_owned_table => {
                    (&model[names::model_link(self.interpreter.format(), id)], "")
                }
                Item::Link(id) if matches!(self.interpreter.format()[id].shape, Shape::Pooled(_)) => continue,
                _ => (&model[names::member(&node.name)], &node.value[..]),
            };
            let is_same = match (value, &node.children[..]) {
                (Value::Array(items), records) if items.iter().any(Value::is_object) || !records.is_empty() => {
                    records.iter().zip(items).for_each(|(record, item)| self.same_values(record, item));
                    records.len() == items.len()
                }
                (Value::Object(case), [record]) => {
                    let is_union = matches!(node.item, Item::Link(id) if matches!(self.interpreter.format()[id].element, Element::Union(_)));
                    self.same_values(record, if is_union { case.values().next().unwrap() } else { value });
                    true
                }
                (Value::Number(number), _) if number.is_f64() => {
                    shown.parse().ok() == number.as_f64().map(|float| float as f32)
                }
                (Value::Number(number), _) => shown.split(' ').next() == Some(&number.to_string()),
                (Value::Bool(flag), _) => *flag == (shown != "false"),
                (Value::String(text), _) if text.len() < 300 => shown == format!("\"{}\"", printable(text)),
                _ => true,
            };
            assert!(is_same, "{} is {} to the walker and {value} in the model", node.path, node.value);
        }
    }

    /// [`agree`](Self::agree) on a sample, on each truncation of it, and with each byte changed.
    pub fn agree_around(&self, sample: &[u8]) {
        (self.generated)(sample).unwrap();
        for at in 0..sample.len() {
            self.agree(&sample[..at]);
            for value in [0, 1, 2, 3, 0x80, 0xFF, sample[at].wrapping_add(1), sample[at].wrapping_sub(1)] {
                let mut changed = sample.to_vec();
                changed[at] = value;
                self.agree(&changed);
            }
        }
        self.agree(&[sample, &[0]].concat());
        self.agree(&[sample, &[7, 7]].concat());
    }
}
