//! Expands the rules of `grammar.txt`, whose head explains them.

use std::collections::HashMap;
use std::sync::LazyLock;

use fastrand::Rng;
use layoutc_spec::{Element, Format, RecordId, Type};

/// Below this depth a rule takes its first alternative, which ends the recursion.
const DEEPEST: usize = 7;

/// Each rule's alternatives, as often as their weights say. The file is read at run time, so an edit needs no build.
static RULES: LazyLock<HashMap<String, Vec<String>>> = LazyLock::new(|| {
    let text = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/grammar.txt")).unwrap();
    let mut rules: Vec<(String, Vec<String>)> = Vec::new();
    for line in text.lines().filter(|line| !line.is_empty() && !line.trim_start().starts_with('#')) {
        let alternatives = match line.split_once(" =").filter(|_| !line.starts_with(' ')) {
            Some((name, alternatives)) => {
                rules.push((name.into(), Vec::new()));
                alternatives
            }
            None => line,
        };
        for alternative in alternatives.split(" ¦ ").map(str::trim).filter(|text| !text.is_empty()) {
            let (weight, text) = alternative.split_once("× ").unwrap_or(("1", alternative));
            rules.last_mut().unwrap().1.extend(vec![text.to_owned(); weight.parse().unwrap()]);
        }
    }
    rules.into_iter().collect()
});

/// One step's view of the schema so far.
pub struct Expander<'a> {
    pub rng: &'a mut Rng,
    pub format: &'a Format,
    /// The record that the step is about.
    pub record: RecordId,
    /// The number of the step, which makes its new names unique.
    pub step: usize,
    /// The new names that it has used so far.
    pub names: HashMap<String, String>,
}

impl Expander<'_> {
    /// Replaces each `$symbol`. It gives nothing if the schema has no item of a kind that is asked for.
    pub fn expand(&mut self, text: &str, depth: usize) -> Option<String> {
        let mut parts = text.split('$');
        let mut expanded = parts.next()?.to_owned();
        for part in parts {
            let end = part.find(|letter: char| !letter.is_ascii_lowercase() && !"_/".contains(letter));
            let (symbol, rest) = part.split_at(end.unwrap_or(part.len()));
            expanded += &self.symbol(symbol, depth)?;
            expanded += rest;
        }
        Some(expanded)
    }

    fn symbol(&mut self, symbol: &str, depth: usize) -> Option<String> {
        let (name, argument) = symbol.split_once('/').unwrap_or((symbol, ""));
        if let Some(alternatives) = RULES.get(name) {
            // An alternative fails if it asks for what the schema lacks, and another may not.
            return (0..6).find_map(|_| {
                let chosen = if depth > DEEPEST { &alternatives[0] } else { self.rng.choice(alternatives)? };
                self.expand(&chosen.replace("$_", &format!("${argument}")), depth + 1)
            });
        }
        if name.len() > 1 {
            let known = self.known(name);
            return self.rng.choice(known);
        }
        if !self.names.contains_key(name) {
            let odd = self.symbol("odd_name", 0)?;
            let is_odd = self.rng.u8(..12) == 0 && !self.names.values().any(|taken| *taken == odd);
            let new = if is_odd { odd } else { format!("{name}_{}", self.step) };
            self.names.insert(name.into(), new);
        }
        Some(self.names[name].clone())
    }

    /// The names in the schema that a built-in symbol stands for.
    fn known(&self, symbol: &str) -> Vec<String> {
        let format = self.format;
        let own = &format[self.record];
        let plain_records = format.records.iter().filter(|record| record.parameters.is_empty());
        match symbol {
            "this" => vec![own.name.clone()],
            "in_root" => Vec::from_iter((self.record == format.root).then(String::new)),
            "in_child" => Vec::from_iter((self.record != format.root).then(String::new)),
            "old_record" => plain_records.skip(1).map(|record| record.name.clone()).collect(),
            "own_link" => own.links.iter().map(|link| link.name.clone()).collect(),
            "own_field" => own.fields.iter().map(|field| field.name.clone()).collect(),
            _ => {
                let kind = symbol.strip_suffix("_name").unwrap_or_else(|| panic!("the grammar has no `{symbol}`"));
                self.scopes().iter().flat_map(|(prefix, record)| self.members(prefix, *record, kind)).collect()
            }
        }
    }

    /// The records that an expression can reach in one step, each with the way there.
    fn scopes(&self) -> Vec<(String, RecordId)> {
        let format = self.format;
        let mut scopes = vec![(String::new(), self.record); 2];
        scopes.extend((self.record != format.root).then(|| ("file.".into(), format.root)));
        let holder = format.links().find(|(_, link)| link.records(format).contains(&self.record));
        scopes.extend(holder.map(|(link, _)| ("parent.".into(), link.record)));
        for link in &format[self.record].links {
            let step = if link.is_list() { "[0]." } else { "." };
            scopes.extend(link.record(format).map(|record| (format!("{}{step}", link.name), record)));
        }
        scopes
    }

    fn members(&self, prefix: &str, record: RecordId, kind: &str) -> Vec<String> {
        let kinds = |ty: &Type| match ty {
            Type::Int => "int",
            Type::Bool => "bool",
            Type::Float => "float",
            Type::List(lane) if **lane == Type::Int => "list numbers",
            Type::List(_) => "list",
            _ => "bytes",
        };
        let record = &self.format[record];
        let fields = record.fields.iter().map(|field| (&field.name, format!("part {}", kinds(&field.ty.value_type()))));
        let lets = record.lets.iter().map(|named| (&named.name, kinds(&named.value.expr.ty).into()));
        let parameters = record.parameters.iter().map(|parameter| (&parameter.name, kinds(&parameter.ty).into()));
        let links = record.links.iter().map(|link| {
            let kinds = match (&link.element, link.is_list()) {
                (Element::Scalar(ty) | Element::Narrow(ty, _), true) if !ty.is_float() => "list numbers",
                (Element::Scalar(ty) | Element::Narrow(ty, _), false) if !ty.is_float() => "int",
                (Element::Bytes, _) => "bytes",
                (Element::Text(_), _) => "text",
                (Element::Record(_), true) => "list records",
                (Element::Array(..), _) | (_, true) => "list",
                _ => "",
            };
            (&link.name, format!("part {kinds}"))
        });
        let all = fields.chain(lets).chain(parameters).chain(links);
        let fitting = all.filter(|(_, kinds)| kinds.split(' ').any(|it| it == kind));
        fitting.map(|(name, _)| format!("{prefix}{name}")).collect()
    }
}
