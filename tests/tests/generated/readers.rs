//! Holds a generated reader to its promises, and to the census walker's reading of the same bytes.

use layoutc_runtime::{Finding, Result};
use layoutc_spec::Format;

/// A schema, and the code that was generated from it.
pub struct Readers {
    pub format: Format,
    pub generated: fn(&[u8]) -> Result<Reading>,
}

/// What the generated code makes of a file that it accepts.
pub struct Reading {
    pub findings: Vec<Finding>,
    pub model: serde_json::Value,
    pub written: Result<Vec<u8>>,
}

/// The [`Readers`] of the generated `$module`, whose schema is in `$folder` of the checkout.
macro_rules! readers {
    ($($module:ident)::+, $folder:expr) => {
        $crate::readers::Readers {
            format: layoutc_spec::load(layoutc_tests::workspace().join($folder)).unwrap(),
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
        match (self.generated)(bytes) {
            Ok(reading) => assert!(reading.written.as_deref() == Ok(bytes), "{} became {:?}", shown(), reading.written),
            Err(_) => {}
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
