//! Gibibytes of zeros, which cost nothing until they are touched. The allocator that counts for the other tests of
//! limits would touch them all, so these are a program of their own.

use flver2::{ErrorKind, VertexBuffer, VertexBufferView, View};
use layoutc_runtime::Record;

/// A sample at the start of `len` bytes.
fn padded(len: usize) -> Vec<u8> {
    let (sample, mut bytes) = (flver::samples::plain().to_bytes().unwrap(), vec![0; len]);
    bytes[..sample.len()].copy_from_slice(&sample);
    bytes
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs 4 GiB of address space"]
fn parse_does_not_touch_huge_vertex_buffers() {
    let page_faults = |work: &dyn Fn()| {
        let so_far = || -> u64 {
            let status = std::fs::read_to_string("/proc/thread-self/stat").unwrap();
            status.rsplit(") ").next().unwrap().split(' ').nth(7).unwrap().parse().unwrap()
        };
        let before = so_far();
        work();
        so_far() - before
    };
    let mut bytes = padded(1201 << 20);
    let buffer = View::parse(&bytes).unwrap().vertex_buffers().first().unwrap();
    let field = VertexBufferView::FIELDS.iter().find(|field| field.name == "vertex_count").unwrap();
    let (at, count) = (buffer.window().offset() + field.offset.unwrap(), (1200 << 20) / buffer.vertex_stride().get());
    bytes[at as usize..][..4].copy_from_slice(&count.to_le_bytes());

    let vertices = || View::parse(&bytes).unwrap().vertex_buffers().first().unwrap().data();
    let parsing = page_faults(&|| assert!(vertices().len() > 1 << 30));
    let touching = page_faults(&|| assert!(vertices().iter().skip(1 << 20).step_by(2 << 20).all(|&byte| byte == 0)));
    assert!(parsing < 100 && touching > 500, "{parsing} and {touching}");
}

#[test]
#[ignore = "needs 4 GiB of address space"]
fn a_huge_file_is_refused() {
    let error = View::parse(&padded(1 << 32)).unwrap_err();
    assert_eq!(error.to_string(), "a file of 4,294,967,296 bytes is not under the limit of 4 GiB");
}

#[test]
#[ignore = "needs 4 GiB of address space"]
fn a_huge_edit_that_would_overflow_an_offset_is_refused() {
    let large =
        || VertexBuffer { vertex_stride: 16, vertex_count: 1 << 27, data: vec![0; 1 << 31], ..Default::default() };
    let mut model = flver::samples::plain();
    model.meshes[0].vertex_buffers = vec![large(), large()];
    assert_eq!(model.to_bytes().unwrap_err().kind(), ErrorKind::Limit);
}
