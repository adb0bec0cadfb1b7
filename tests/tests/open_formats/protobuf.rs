use crate::*;

/// The descriptors of the types that come with protobuf, and messages with every wire type.
const MAKE: &str = r#"for proto in /usr/include/google/protobuf/*.proto; do
        name=$(basename $proto .proto)
        protoc -I/usr/include $proto -o $name.pb
        protoc -I/usr/include $proto --include_source_info --include_imports -o $name-sources.pb
    done
    echo 'syntax = "proto2"; message All {
        optional int64 a = 2; optional sint32 b = 3; optional double c = 4; optional fixed32 d = 5; optional string e = 6;
        repeated uint32 f = 7 [packed = true]; optional All g = 8; optional group H = 9000 { optional bool i = 1; } }' >all.proto
    for n in $(seq 1 130); do
        echo "a: $(( (-3) ** (n % 40) )) b: -$n c: $n.5 d: $n g { g { e: '$(printf "%${n}s")' } f: [1, $n, 70000] } H { i: true }" |
            protoc --encode All all.proto >all-$n.pb
    done"#;

#[test]
#[ignore = "needs Debian's packages"]
fn debian_messages_round_trip_and_protoc_reads_them_after_an_edit() {
    let protobuf = Example::new("protobuf");
    let messages = made_by(MAKE, "pb");
    protobuf.check(&messages, 150);

    // The first inner message gets a string that is long enough to lengthen most of the varints around it.
    let text = "o".repeat(200);
    let edited = protobuf.edited(&messages, |message| {
        let string = protobuf.record("delimited", [("content", Value::Bytes(text.clone().into()))]);
        let added =
            protobuf.record("field", [("tag", Value::Int(999 << 3 | 2)), ("value", Value::Case(2, string.into()))]);
        let mut fields = list(protobuf.at(message, "fields")).iter_mut().map(inner);
        let holder = fields.find_map(|field| matches!(protobuf.at(field, "value"), Value::Case(2, _)).then_some(field));
        list(protobuf.at(holder.unwrap(), "value.content")).push(added);
    });
    let decode = "protoc --decode_raw <$file";
    for (after, before) in printed_by(decode, &edited).iter().zip(printed_by(decode, &bytes_of(&messages))) {
        assert!(*after == before.replacen("\n}\n", &format!("\n  999: \"{text}\"\n}}\n"), 1), "{after}");
    }
}
