//! Functions that build text, or take text and bytes apart.

use std::borrow::Cow;
use std::rc::Rc;

use layoutc_runtime::{Text, strings};
use layoutc_spec::{Expr, StringFunction};

use super::{Compiler, ViewCode};
use crate::View;

impl Compiler {
    pub(super) fn string_call(&self, function: StringFunction, arguments: &[Expr], depth: usize) -> ViewCode {
        if function == StringFunction::Decimal {
            let number = self.exact(&arguments[0], depth);
            return ViewCode::new(move |scope| Ok(built(strings::decimal(number.run(scope)?))));
        }
        let codes = Vec::from_iter(arguments.iter().map(|argument| self.value(argument, depth)));
        ViewCode::new(move |scope| {
            let values = codes.iter().map(|code| code.run(scope)).collect::<Result<Vec<_>, _>>()?;
            let int = |index: usize| values[index].as_int();
            Ok(match (function, &values[..]) {
                (StringFunction::Join, [a, b]) => built(strings::join(&text(a), &text(b))),
                (StringFunction::Compare, [View::Bytes(a), View::Bytes(b)]) => View::Int(strings::compare(a, b)),
                (StringFunction::Compare, [a, b]) => View::Int(strings::compare(&*text(a), &*text(b))),
                (StringFunction::Decode(own), [View::Bytes(bytes)]) => {
                    View::Text(strings::decode(bytes, own, scope.this.window))
                }
                (StringFunction::Parse, [digits, _]) => View::Int(strings::parse(&text(digits), int(1))?),
                (StringFunction::Slice, [View::Bytes(bytes), ..]) => {
                    View::Bytes(strings::slice_bytes(bytes, int(1), int(2)))
                }
                (StringFunction::Slice, [whole, ..]) => built(strings::slice_text(&text(whole), int(1), int(2))),
                (StringFunction::Reverse, [whole]) => built(strings::reverse(&text(whole))),
                _ => unreachable!("the checker gives a function the arguments that it takes"),
            })
        })
    }
}

fn built<'a>(text: Text) -> View<'a> {
    View::BuiltText(Rc::new(text))
}

pub(super) fn text<'v>(view: &'v View) -> Cow<'v, str> {
    view.as_text().expect("the checker asks for text")
}
