//! Grows a schema by random edits, and keeps each one that the checker accepts. The edits know little of the rules,
//! so the result is as odd as the checker allows, and every refusal on the way is a test of the checker too.

use layoutc_spec::{Element, Format, RecordId, Type, load_str};
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::{Value, json};

const EDITS: usize = 200;
const TABLE: &str = "zone";
const RECORDS: [&str; 6] = ["top", "row", "item", "box", "3d part", "頂点"];
const NAMES: &str = "a b c d e f g h k m n p type self match 2nd default clone len iter size at out this walk place value \
                     start load name level new ok other get index item_index a_value b_span section rt file 名前";
const TYPES: [(&str, u64); 16] = [
    ("u8", 1),
    ("u8", 1),
    ("u16", 2),
    ("u32", 4),
    ("u32", 4),
    ("u64", 8),
    ("i8", 1),
    ("i32", 4),
    ("i64", 8),
    ("f32", 4),
    ("f64", 8),
    ("bool", 1),
    ("char", 2),
    ("bytes", 40),
    ("float3", 12),
    ("u16[33]", 66),
];

/// A schema's `format.yaml`, which is in the part of YAML that is JSON.
pub fn schema(seed: u64) -> String {
    let values =
        |key: &str| json!([1, 6].map(|n| json!({ key: n, "name": format!("{n} way"), "confidence": "unknown" })));
    let mut schema = json!({
        "layoutc": 1, "name": format!("seed-{seed}"), "root": "top",
        "records": RECORDS.iter().map(|name| (name.to_string(), json!({ "fields": [] }))).collect::<serde_json::Map<_, _>>(),
        "enums": { "kind": { "type": "u8", "values": values("value") } },
        "bits": { "flags": { "type": "u32", "values": values("mask") } },
        "layout": { "sections": { "one": {}, "two": {} } },
    });
    // Chance alone seldom makes a table that can be owned.
    let count = |name| json!({ "offset": "next", "size": 1, "type": "u8", "field": name, "confidence": "proven" });
    schema["records"]["row"] = json!({ "fields": [count("a")] });
    schema["records"]["top"] =
        json!({ "fields": [count("rows")], "links": { TABLE: { "count": "rows", "of": "row" } } });
    let rng = TestRng::from_seed(RngAlgorithm::ChaCha, &seed.to_le_bytes().repeat(4));
    let mut dice = Dice { rng, format: load_str(&schema.to_string()).unwrap(), record: RecordId(0) };
    for round in 0..EDITS {
        let mut edited = schema.clone();
        dice.edit(&mut edited, round);
        if let Ok(format) = load_str(&edited.to_string()) {
            (schema, dice.format) = (edited, format);
        }
    }
    serde_json::to_string_pretty(&schema).unwrap()
}

struct Dice {
    rng: TestRng,
    /// The schema so far, and the record that is being edited.
    format: Format,
    record: RecordId,
}

impl Dice {
    fn below(&mut self, end: usize) -> usize {
        self.rng.next_u32() as usize % end.max(1)
    }

    fn pick<T: Clone + Default>(&mut self, items: &[T]) -> T {
        items.get(self.below(items.len())).cloned().unwrap_or_default()
    }

    fn word(&mut self, words: &str) -> String {
        self.pick(&words.split_whitespace().collect::<Vec<_>>()).to_owned()
    }

    fn field(&mut self, record: RecordId) -> String {
        let fields = self.format[record].fields.iter().filter(|field| field.ty.integer().is_some());
        self.pick(&fields.map(|field| field.name.clone()).collect::<Vec<_>>())
    }

    fn link(&mut self, record: RecordId) -> String {
        self.pick(&self.format[record].links.iter().map(|link| link.name.clone()).collect::<Vec<_>>())
    }

    /// Adds some of the keys that `key` gives.
    fn decorate(&mut self, item: &mut Value, most: usize, key: impl Fn(&mut Self) -> Value) {
        for _ in 0..self.below(most + 1) {
            item.as_object_mut().unwrap().append(key(self).as_object_mut().unwrap());
        }
    }

    fn edit(&mut self, schema: &mut Value, round: usize) {
        let label = if self.below(4) == 0 { "top" } else { self.pick(&RECORDS) };
        let name = layoutc_spec::snake_case(label);
        self.record = self.format.record_ids().find(|id| self.format[*id].name == name).unwrap();
        let record = &mut schema["records"][label];
        match self.below(if round < 30 { 1 } else { 20 }) {
            0..3 => {
                let (ty, size) = self.pick(&TYPES);
                let level = self.word("proven observed unknown");
                let mut field = json!({ "offset": "next", "size": size, "type": ty, "field": self.word(NAMES), "confidence": level });
                self.decorate(&mut field, if round < 30 { 0 } else { 3 }, Self::field_key);
                record["fields"].as_array_mut().unwrap().push(field);
            }
            3..15 if label != "row" || self.below(8) == 0 => {
                // JSON keeps the links sorted by name, and a pool must be the last.
                let link = self.new_link();
                let name = if link["pool"] == true { "溜まり".into() } else { self.word(NAMES) };
                record["links"][name] = link;
            }
            3..17 => record["let"][self.word(NAMES)] = self.template("B|I|F", 3).into(),
            17 => record["refuse"] = json!([{ "when": self.template("B && I == 77", 1), "says": "no {} \"way\"" }]),
            18 => {
                record["order"] =
                    json!({ "when": self.template("B", 1), "links": [self.link(self.record), self.link(self.record)] })
            }
            _ => {
                self.record = self.format.root;
                let section = self.word("one two");
                match self.below(6) {
                    0 => {
                        schema["byte_order"] =
                            json!([{ "when": self.template("B", 1), "use": "big" }, { "use": "little" }])
                    }
                    1 => {
                        schema["text"] =
                            json!([{ "when": self.template("B", 1), "use": "utf16" }, { "use": "shift_jis" }])
                    }
                    2 => schema["layout"]["pad_to"] = self.template("W|I", 1).into(),
                    3 => {
                        schema["layout"]["sections"][section][self.word("align pad_to")] =
                            self.template("W|I", 1).into()
                    }
                    _ => {
                        schema["layout"]["sections"][section][self.word("start size end")] =
                            self.field(self.record).into()
                    }
                }
            }
        }
    }

    fn field_key(&mut self) -> Value {
        let value = self.pick(&[json!(0), json!(1), json!(-1), json!(200), json!(u64::MAX), json!(1.5), json!("a\0")]);
        match self.below(11) {
            0 | 1 => json!({ "when": self.template("B", 2) }),
            2 => json!({ "width": self.template("W", 1) }),
            3 => json!({ "value": value }),
            4 => json!({ "allowed": [value, 0], "required": self.below(2) == 0 }),
            5 => json!({ "default": value }),
            6 => json!({ "enum": self.word("kind flags") }),
            7 => json!({ "index": self.link(self.format.root), "none": value }),
            8 => json!({ "computed": self.template("I", 2) }),
            9 => json!({ "holds": self.template("B", 3) }),
            _ => json!({ "checked_when": self.template("B", 1) }),
        }
    }

    fn element(&mut self) -> String {
        if self.below(2) == 0 {
            self.pick(&RECORDS).into()
        } else {
            self.word("u8 u32 u64 i16 f32 float2 u8[40] bytes bytes text padding")
        }
    }

    fn new_link(&mut self) -> Value {
        let (own, root, section) = (self.record, self.format.root, self.word("one two"));
        let extent = if self.below(3) == 0 { self.template("I", 1) } else { self.field(own) };
        let mut link = match self.below(16) {
            0 | 1 => return json!({ "first": self.field(own), "count": extent, "owns": TABLE }),
            2 => {
                return json!({ "at": self.field(own), "absent": 0, "in_pool": self.format[root].links.last().map(|link| &link.name) });
            }
            3 => return self.ended(json!({ "pool": true, "section": section })),
            4..8 => json!({ "at": self.field(own), "from": self.word("file file record one"), "section": section }),
            8 => json!({ "after": self.link(own), "section": section }),
            _ => json!({}),
        };
        let element = self.element();
        match self.below(8) {
            0..3 => link["count"] = extent.into(),
            3 => link["size"] = extent.into(),
            4 => link["size"] = self.word("rest 4").into(),
            5 => return self.ended(link),
            _ => {}
        }
        if self.below(6) == 0 {
            let first = json!({ "of": element, "when": self.template("B", 2) });
            link["cases"] = json!({ self.word(NAMES): first, "終": { "of": self.element() } });
        } else {
            link["of"] = element.into();
        }
        if link["of"] == "bytes" && self.below(2) == 0 {
            link["codec"] = self.word("stored zlib").into();
        }
        self.decorate(&mut link, 2, Self::link_key);
        link
    }

    /// Makes the link a list of records with a last one.
    fn ended(&mut self, mut link: Value) -> Value {
        let record = RecordId(self.below(RECORDS.len()));
        link["until"] = format!("it.{} == 0 || {}", self.field(record), self.template("false|B", 1)).into();
        link["of"] = self.format[record].name.clone().into();
        link
    }

    fn link_key(&mut self) -> Value {
        match self.below(11) {
            0 | 1 => json!({ "when": self.template("B", 2) }),
            2 => json!({ "absent": self.pick(&[0, -1, 255]) }),
            3 => json!({ "width": self.template("W|I", 1) }),
            4 => json!({ "index": self.link(self.format.root) }),
            5 => json!({ "owns": TABLE }),
            6 => json!({ self.word("align pad"): self.template("W|I", 1) }),
            7 => json!({ "empty": "section_start" }),
            8 => json!({ "encoding": "utf16" }),
            9 => {
                json!({ "codec": [{ "when": self.template("B", 1), "use": "zlib" }, { "use": "stored" }], "decoded_size": self.field(self.record) })
            }
            _ => json!({ "holds": "file", "named_by": self.link(self.record) }),
        }
    }

    /// One of the `|`-separated forms, with an expression in place of each capital that names a kind of them.
    fn template(&mut self, forms: &str, depth: usize) -> String {
        let form = self.pick(&forms.split('|').collect::<Vec<_>>());
        form.chars()
            .map(|letter| if letter.is_ascii_uppercase() { self.expression(letter, depth) } else { letter.into() })
            .collect()
    }

    fn expression(&mut self, kind: char, depth: usize) -> String {
        let (leaves, forms) = match kind {
            'I' => (
                "0|1|3|-2|0xffffffffff|position|file_size()|size(K)|end(K)|len(L)|len(Y)|len(T)",
                "I + I|I * I|I / 4|I % I|I & I|I >> 1|I << I|-I|min(I, I)|abs(I)|align(I, 4)|reverse_bits(I)|if B then I else I|Y[I]|N[I]|sum(N, it)|count(N, x => x > I)|count(L, B)",
            ),
            'B' => (
                "true|present(K)",
                "I == I|I < I|I != 0|I in [1, 2]|!B|B && B|B == B|F > F|F in [1.5]|Y == Y|T == T|T in ['a']|starts_with(Y, 'a')|starts_with(T, T)|all(L, B)|any(N, it == I)|if B then B else B",
            ),
            'F' => ("1.5|-2.0", "F * I|F - F|-F|max(F, 1)|abs(F)|if B then F else I"),
            'W' => ("8|16", "if B then 8 else 32"),
            _ => ("'ab'", ""),
        };
        let names = self.names(kind);
        match self.below(4) {
            _ if depth > 0 && !forms.is_empty() && self.below(3) > 0 => {
                format!("({})", self.template(forms, depth - 1))
            }
            1.. if !names.is_empty() => self.pick(&names),
            _ => self.template(leaves, 0),
        }
    }

    /// What the record can name: `I`ntegers, `B`ooleans, `F`loats, b`Y`tes, `T`ext, `L`ists, lists of `N`umbers or lin`K`s.
    fn names(&self, kind: char) -> Vec<String> {
        let letter = |ty: &Type| match ty {
            Type::Int => "I",
            Type::Bool => "B",
            Type::Float => "F",
            Type::List(lane) if **lane == Type::Int => "LN",
            Type::List(_) => "L",
            _ => "Y",
        };
        let mut owners = vec![(String::new(), self.record), ("file.".into(), self.format.root)];
        for link in &self.format[self.record].links {
            let step = if link.is_list() { "[0]." } else { "." };
            owners.extend(link.record(&self.format).map(|record| (format!("{}{step}", link.name), record)));
        }
        let mut names = Vec::new();
        for (prefix, record) in owners {
            let record = &self.format[record];
            let fields = record.fields.iter().map(|field| (&field.name, letter(&field.ty.value_type())));
            let lets = record.lets.iter().map(|named| (&named.name, letter(&named.value.expr.ty)));
            let links = record.links.iter().map(|link| match (&link.element, link.is_list()) {
                (Element::Scalar(_) | Element::Narrow(..), true) => (&link.name, "KLN"),
                (Element::Scalar(_) | Element::Narrow(..), false) => (&link.name, "KI"),
                (Element::Bytes | Element::Padding, _) => (&link.name, "KY"),
                (Element::Text(_), _) => (&link.name, "KT"),
                (Element::Array(..), _) | (_, true) => (&link.name, "KL"),
                _ => (&link.name, "K"),
            });
            let fitting = fields.chain(lets).chain(links).filter(|(_, kinds)| kinds.contains(kind));
            names.extend(fitting.map(|(name, _)| format!("{prefix}{name}")));
        }
        names
    }
}
