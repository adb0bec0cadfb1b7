//! Input past a limit is refused at once, and what is below it costs no more than it must.

use flver2::{ErrorKind, Model, View};

use crate::{containers, sample};

fn sample() -> Vec<u8> {
    sample::model(0x2001A, false).to_bytes().unwrap()
}

fn offset_of(fields: &[layoutc_runtime::FieldInfo], name: &str) -> usize {
    fields.iter().find(|field| field.name == name).unwrap().offset.unwrap() as usize
}

fn set(bytes: &mut [u8], at: usize, value: usize) {
    bytes[at..at + 4].copy_from_slice(&(value as u32).to_le_bytes());
}

fn peak_memory(work: impl FnOnce()) -> u64 {
    allocation_counter::measure(work).bytes_max
}

/// The sample with its vertex buffer moved to `len` zero bytes at its end.
fn with_large_buffer(len: usize) -> Vec<u8> {
    use layoutc_runtime::Record;
    let small = sample();
    let view = View::parse(&small).unwrap();
    let field = |name| {
        view.vertex_buffers().first().unwrap().window().offset() as usize
            + offset_of(flver2::VertexBufferView::FIELDS, name)
    };
    let mut bytes = vec![0; small.len() + len];
    bytes[..small.len()].copy_from_slice(&small);
    set(&mut bytes, field("vertex_count"), len / 12);
    set(&mut bytes, field("buffer_offset"), view.data_length().get() as usize);
    bytes
}

#[test]
fn parse_allocates_no_more_for_more_vertices() {
    let (small, large) = (sample(), with_large_buffer(12 << 20));
    let allocated = |bytes: &[u8]| allocation_counter::measure(|| assert!(View::parse(bytes).is_ok())).bytes_total;
    assert_eq!(allocated(&large), allocated(&small));
}

#[test]
fn a_model_holds_no_copy_of_its_file() {
    let mut bytes = with_large_buffer(12 << 20);
    bytes.push(1);
    let mut model = None;
    let held = allocation_counter::measure(|| model = Model::parse(&bytes).ok()).bytes_current;
    assert!(!model.unwrap().departures.is_empty() && held < (12 << 20) + 20_000, "{held}");
}

#[test]
fn four_billion_records_are_refused_at_once() {
    for field in
        View::FIELDS.iter().filter(|field| field.name.ends_with("_count") && !field.name.ends_with("face_count"))
    {
        let mut bytes = sample();
        set(&mut bytes, field.offset.unwrap() as usize, u32::MAX as usize);
        assert!(peak_memory(|| assert_eq!(Model::parse(&bytes).unwrap_err().path(), field.name)) < 4096);
    }
}

#[test]
fn a_huge_decoded_size_is_refused_before_it_is_allocated() {
    for (size, kind) in [(u32::MAX, ErrorKind::Limit), (1 << 30, ErrorKind::Invalid)] {
        for codec in [b"DFLT", b"ZSTD", b"KRAK"] {
            let mut bytes = containers::envelope(b"DFLT", b"tiny");
            bytes[offset_of(dcx::View::FIELDS, "decoded_size")..][..4].copy_from_slice(&size.to_be_bytes());
            bytes[offset_of(dcx::View::FIELDS, "codec")..][..4].copy_from_slice(codec);
            let payload = dcx::View::parse(&bytes).unwrap().payload();
            assert!(peak_memory(|| assert_eq!(payload.content().unwrap_err().kind(), kind)) < 4096);
        }
    }
}

/// A model of `nodes` nodes whose names all lie in one string of `letters` letters, each `step` further in.
fn sharing_a_name(nodes: usize, letters: usize, step: usize) -> Vec<u8> {
    use layoutc_runtime::Record;
    let mut model = Model { nodes: vec![Default::default(); nodes], ..Default::default() };
    model.nodes[0].name = "x".repeat(letters).into();
    let original = model.to_bytes().unwrap();
    let (nodes, mut bytes) = (View::parse(&original).unwrap().nodes(), original.clone());
    for (index, node) in nodes.iter().enumerate() {
        let at = node.window().offset() as usize + offset_of(flver2::NodeView::FIELDS, "name_offset");
        set(&mut bytes, at, nodes.first().unwrap().name_offset().get() as usize + 2 * step * index);
    }
    bytes
}

#[test]
fn shared_and_overlapping_targets_cannot_make_the_work_quadratic() {
    for step in [0, 1] {
        let bytes = sharing_a_name(10_000, 500_000, step);
        assert!(peak_memory(|| assert_eq!(Model::parse(&bytes).unwrap_err().kind(), ErrorKind::Limit)) < 4096);
    }
    let bytes = sharing_a_name(500, 10_000, 0);
    assert!(
        peak_memory(|| assert_eq!(Model::parse(&bytes).unwrap().nodes[499].name.len(), 10_000))
            < 4 * bytes.len() as u64
    );
}

#[test]
fn a_pooled_list_counts_against_the_limit_for_each_record_that_shares_it() {
    /// With an observer, the interpreter visits a list again for each record.
    struct Watching;
    impl layoutc_interpreter::Observer<'_> for Watching {
        const WATCHES: bool = true;
    }
    let schema = "{ layoutc: 1, name: pooled, root: header, layout: { sections: { steps: {} } }, records: {
        header: { fields: [{ offset: 0, size: 4, type: u32, field: count, confidence: observed }],
                  links: { users: { count: count, of: user },
                           steps: { pool: true, of: step, until: it.length == 0, section: steps } } },
        user: { fields: [{ offset: 0, size: 4, type: u32, field: start, confidence: observed }],
                links: { steps: { at: start, in_pool: steps } } },
        step: { fields: [{ offset: 0, size: 4, type: u32, field: length, confidence: observed },
                         { offset: next, size: length, type: bytes, field: body, confidence: observed }] } } }";
    let interpreter = layoutc_interpreter::Interpreter::new(layoutc_spec::load_str(schema).unwrap());
    let outcomes = Vec::from_iter((1..40).map(|count: u32| {
        let words = [vec![count], vec![4 + 4 * count; count as usize], vec![1 << 20], vec![0; (1 << 18) + 1]].concat();
        let bytes = Vec::from_iter(words.into_iter().flat_map(u32::to_le_bytes));
        let open = || layoutc_interpreter::Reader::open(&interpreter, &bytes).unwrap();
        let outcome = open().validate(&mut ());
        assert_eq!(outcome, open().validate(&mut Watching));
        outcome.map_err(|error| error.kind())
    }));
    assert_eq!((outcomes[0], outcomes[38]), (Ok(()), Err(ErrorKind::Limit)));
}
