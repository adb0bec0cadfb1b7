//! The one export, and the imports that `page/worker.js` supplies.

#![allow(unsafe_code, reason = "WebAssembly has no other way to name an export or an import")]

use std::cell::RefCell;

use serde_json::json;

use crate::{Host, Reply, Session};

// The worker touches only the `len` bytes at each address.
#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn request(address: *mut u8, len: usize);
    safe fn answer(address: *const u8, len: usize);
    safe fn attach(address: *const u8, len: usize);
    safe fn panicked(address: *const u8, len: usize);
    safe fn read_file(file: usize, address: *mut u8, len: usize) -> bool;
    safe fn step(step: usize);
}

struct Worker;

impl Host for Worker {
    fn read(&self, file: usize, buffer: &mut [u8]) -> bool {
        read_file(file, buffer.as_mut_ptr(), buffer.len())
    }

    fn step(&self, number: usize) {
        step(number);
    }
}

thread_local!(static SESSION: RefCell<Session> = RefCell::default());

/// Fetches a request of `len` bytes, and answers it.
#[unsafe(no_mangle)]
extern "C" fn call(len: usize) {
    std::panic::set_hook(Box::new(|panic| {
        let why = match layoutc_runtime::is_panic_of_decoder() {
            true => "cannot decode the kraken data: the decoder gave up".into(),
            false => format!("reading it caused a panic: {}", panic.payload_as_str().unwrap_or("no message")),
        };
        panicked(why.as_ptr(), why.len());
    }));
    let mut text = vec![0; len];
    request(text.as_mut_ptr(), len);
    SESSION.with_borrow_mut(|session| {
        let parsed = serde_json::from_slice(&text).map_err(Into::into);
        let text = match parsed.and_then(|request| session.answer(request, &Worker)) {
            Ok(Reply { json, bytes }) => {
                attach(bytes.as_ptr(), bytes.len());
                format!(r#"{{"answer":{json}}}"#)
            }
            Err(error) => json!({ "error": error.to_string() }).to_string(),
        };
        answer(text.as_ptr(), text.len());
    });
}
