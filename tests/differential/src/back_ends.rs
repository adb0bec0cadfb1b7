//! The promises about one file and about one edit. Each method panics if one is broken.

use layoutc_interpreter::{Interpreter, Model};
use layoutc_runtime::{Finding, Result};
use layoutc_spec::Format;
use serde_json::Value as Json;

use crate::hex::show;
use crate::json::{self, difference};

/// The ways to read and write one format.
pub struct BackEnds {
    /// The interpreter.
    pub interpreter: Interpreter,
    /// The generated code. Without it, the interpreter is only held to its own promises.
    pub generated: Option<Generated>,
}

/// The entry points of some generated code, as [`generated!`](crate::generated) gives them.
#[derive(Clone, Copy)]
pub struct Generated {
    /// Reads a file.
    pub read: fn(&[u8]) -> Result<Reading>,
    /// Writes a model that is given in its serde form.
    pub write: fn(Json) -> Result<Vec<u8>>,
}

/// What generated code makes of a file that it accepts.
pub struct Reading {
    /// The rules that the file breaks.
    pub findings: Vec<Finding>,
    /// The model in its serde form.
    pub model: Json,
    /// The model, written again.
    pub written: Result<Vec<u8>>,
}

/// The [`Generated`] of a module that was generated with serde.
#[macro_export]
macro_rules! generated {
    ($($module:ident)::+) => {
        $crate::Generated {
            read: |bytes| {
                let view = $($module)::+::View::parse(bytes)?;
                let model = view.to_model();
                // The `Debug` of a view calls each of its accessors.
                assert!(!format!("{view:?}").is_empty());
                assert_eq!($($module)::+::View::parse_strict(bytes).is_ok(), view.findings().is_empty());
                Ok($crate::Reading {
                    findings: view.findings(),
                    model: $crate::serde_json::to_value(&model).unwrap(),
                    written: model.to_bytes(),
                })
            },
            write: |json| $crate::serde_json::from_value::<$($module)::+::Model>(json).unwrap().to_bytes(),
        }
    };
}

impl BackEnds {
    /// The back ends of a format.
    pub fn new(format: Format, generated: Option<Generated>) -> Self {
        Self { interpreter: Interpreter::new(format), generated }
    }

    /// Whatever the bytes, both back ends refuse them alike, or read them alike and write them back the same.
    ///
    /// # Errors
    /// The one that both give.
    pub fn read(&self, bytes: &[u8]) -> Result<(Model, Vec<Finding>)> {
        let parsed = self.interpreter.parse(bytes);
        let inspection = self.interpreter.inspect(bytes);
        assert_eq!(parsed.as_ref().err(), inspection.error.as_ref(), "`parse` and `inspect` give other errors");
        let generated = self.generated.map(|generated| (generated.read)(bytes));
        if let Some(generated) = &generated {
            assert_eq!(generated.as_ref().err(), parsed.as_ref().err(), "generated code gives another error");
        }
        let model = parsed?;
        let written = self.interpreter.write(&model);
        let written = written.unwrap_or_else(|error| panic!("the file cannot be written back: {error}"));
        assert!(written == bytes, "the file is written back as {}", show(&written));
        if let Some(Ok(reading)) = generated {
            assert_eq!(reading.findings, inspection.findings, "generated code gives other findings");
            if let Some(place) = difference(&reading.model, &json::of_model(self.interpreter.plan(), &model)) {
                panic!("in generated code and in the interpreter, {place}");
            }
            assert_eq!(reading.written.as_deref().map(show), Ok(show(bytes)), "generated code writes other bytes");
            assert!(reading.written == Ok(written), "generated code writes other bytes far into the file");
        }
        Ok((model, inspection.findings))
    }

    /// Whatever the model, both back ends refuse it alike, or write one file that reads as that model.
    /// Its floats must be finite.
    ///
    /// # Errors
    /// The one that both give.
    pub fn write(&self, model: &Model) -> Result<Vec<u8>> {
        let plan = self.interpreter.plan();
        let written = self.interpreter.write(model);
        if let Some(generated) = self.generated {
            let other = (generated.write)(json::of_model(plan, model));
            let [shown, shown_other] = [&written, &other].map(|bytes| bytes.as_deref().map(show));
            assert!(other == written, "generated code writes {shown_other:?}, and the interpreter {shown:?}");
        }
        let bytes = written?;
        let again = self.interpreter.parse(&bytes);
        let again = again.unwrap_or_else(|error| panic!("an edit gives {}, which is refused: {error}", show(&bytes)));
        if let Some(place) = difference(&json::values(plan, model), &json::values(plan, &again)) {
            panic!("an edit gives {}, which reads as another model: {place}", show(&bytes));
        }
        Ok(bytes)
    }

    /// [`read`](Self::read), which shows the file if a promise is broken.
    pub fn agree(&self, file: &[u8]) {
        _ = crate::catch(|| self.read(file)).unwrap_or_else(|fault| panic!("{fault}\nfile: {}", show(file)));
    }

    /// [`agree`](Self::agree) on a valid file, on each truncation of it, and on the file with each byte changed.
    pub fn agree_around(&self, sample: &[u8]) {
        self.read(sample).unwrap();
        for (at, byte) in sample.iter().enumerate() {
            self.agree(&sample[..at]);
            for value in [0, 1, 2, 3, 0x80, 0xFF, byte.wrapping_add(1), byte.wrapping_sub(1)] {
                self.agree(&[&sample[..at], &[value], &sample[at + 1..]].concat());
            }
        }
        self.agree(&[sample, &[0]].concat());
        self.agree(&[sample, &[7, 7]].concat());
    }
}
