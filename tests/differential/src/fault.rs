//! Failed assertions as values, so that one run reports all the faults that it meets.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

/// A panic of a back end, or a broken promise.
#[derive(Clone, Debug, Default)]
pub struct Fault {
    /// The line of source that noticed it. Faults with one location are likely to have one cause.
    pub location: String,
    /// What went wrong, and on which input.
    pub message: String,
}

thread_local! {
    /// Inside [`catch`], the place for the next panic.
    static CAUGHT: RefCell<Option<Fault>> = const { RefCell::new(None) };
}

/// Runs `test`, and turns its panic into a fault without printing it.
///
/// # Errors
/// If it panics.
pub fn catch<T>(test: impl FnOnce() -> T) -> Result<T, Fault> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let print = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            let location = info.location().map(ToString::to_string).unwrap_or_default();
            let fault = Fault { location, message: info.payload_as_str().unwrap_or_default().into() };
            CAUGHT.with_borrow_mut(|caught| caught.as_mut().map_or_else(|| print(info), |caught| *caught = fault));
        }));
    });
    let outer = CAUGHT.replace(Some(Fault::default()));
    let outcome = panic::catch_unwind(AssertUnwindSafe(test));
    let caught = CAUGHT.replace(outer);
    outcome.map_err(|_| caught.unwrap_or_default())
}

impl Fault {
    /// Adds a line about the input.
    pub fn on(mut self, input: impl std::fmt::Display) -> Self {
        self.message += &format!("\n{input}");
        self
    }
}

impl std::fmt::Display for Fault {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}: {}", self.location, self.message)
    }
}
