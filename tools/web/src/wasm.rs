//! The one export, and the imports that `page/worker.js` supplies.

#![allow(unsafe_code, reason = "WebAssembly has no other way to name an export or an import")]

use std::cell::RefCell;
use std::hint::black_box;

use crate::{Host, Reply, Session};

// The worker touches only the `len` bytes at each address.
#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn request(address: *mut u8, len: usize);
    safe fn answer(address: *const u8, len: usize);
    safe fn refuse(address: *const u8, len: usize);
    safe fn attach(address: *const u8, len: usize);
    safe fn panicked(address: *const u8, len: usize);
    safe fn read_file(name: *const u8, name_len: usize, address: *mut u8, len: usize) -> bool;
    safe fn step(step: usize);
}

struct Worker;

impl Host for Worker {
    fn read(&self, name: &str, buffer: &mut [u8]) -> bool {
        read_file(name.as_ptr(), name.len(), buffer.as_mut_ptr(), buffer.len())
    }

    fn step(&self, number: usize) {
        step(number);
    }
}

/// Growing the memory is slow in browsers, and the allocator grows it in small steps. It is given this much at once,
/// which costs nothing until it is used.
const RESERVE: usize = 256 << 20;

thread_local!(static SESSION: RefCell<Session> = {
    let mut reserve = Vec::<u8>::new();
    _ = reserve.try_reserve(RESERVE);
    black_box(reserve);
    RefCell::default()
});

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
        match parsed.and_then(|request| session.answer(request, &Worker)) {
            Ok(Reply { json, bytes }) => {
                attach(bytes.as_ptr(), bytes.len());
                answer(json.as_ptr(), json.len());
            }
            Err(error) => {
                let why = error.to_string();
                refuse(why.as_ptr(), why.len());
            }
        }
    });
}
