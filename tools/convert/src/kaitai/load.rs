//! From the text of `.ksy` files to a [`Spec`].

use std::collections::HashSet;

use layoutc_spec::did_you_mean;

use super::rewrite::rewrite;
use super::spec::*;
use super::syntax::Ast;
use super::tree::{Content, Node};
use crate::{Error, File};

const MAX_FILES: usize = 256;
const MAX_TYPES: usize = 4000;

const TYPE_KEYS: &str = "meta doc doc-ref params seq instances types enums to-string";
const META_KEYS: &str = "id imports endian bit-endian encoding title license application file-extension xref tags \
    ks-version ks-debug ks-opaque-types ks-zero-copy-substream";
const ATTRIBUTE_KEYS: &str = "id doc doc-ref type value contents valid if repeat repeat-expr repeat-until size size-eos \
    pos io parent enum encoding terminator consume include eos-error pad-right process";

/// Reads a file and all that it imports.
pub(super) fn load(ksy: &File, read: &dyn Fn(&str) -> Option<String>) -> Result<Spec, Error> {
    let mut loader = Loader::default();
    loader.file(&ksy.name, &ksy.text, read)?;
    for (ty, node) in std::mem::take(&mut loader.nodes).iter().enumerate() {
        loader.file = loader.spec.types[ty].file;
        loader.members(ty, node)?;
    }
    let mut spec = loader.spec;
    rewrite(&mut spec);
    while measure_more(&mut spec) {}
    Ok(spec)
}

/// Gives their size to the types whose parts all have one, and says whether there were any.
fn measure_more(spec: &mut Spec) -> bool {
    let mut found = false;
    for ty in (0..spec.types.len()).rev() {
        let add = |sum: u64, id: &AttributeId| {
            let attribute = &spec.attributes[*id];
            let start =
                sum.checked_next_multiple_of(if matches!(attribute.kind, Kind::Bits { .. }) { 1 } else { 8 })?;
            start.checked_add(spec.bits(attribute)?)
        };
        let bits = spec.types[ty].seq.iter().try_fold(0, add);
        found |= std::mem::replace(&mut spec.types[ty].bits, bits) != bits;
    }
    found
}

#[derive(Default)]
struct Loader {
    spec: Spec,
    /// Where each type is written.
    nodes: Vec<Node>,
    /// The file that is being read.
    file: usize,
}

/// The entries of `file-extension`, but for those that a pattern of file names would misread.
fn extensions(node: &Node) -> Vec<String> {
    let all = node.items().iter().filter_map(Node::text);
    let is_plain =
        |text: &&str| !text.is_empty() && text.chars().all(|it| it.is_alphanumeric() || "._-+~$".contains(it));
    all.map(|text| text.trim_start_matches(['*', '.'])).filter(is_plain).map(String::from).collect()
}

impl Loader {
    fn error(&self, node: &Node, message: impl Into<String>) -> Error {
        Error::new(&self.spec.files[self.file].path, node.line, message)
    }

    fn file(&mut self, path: &str, text: &str, read: &dyn Fn(&str) -> Option<String>) -> Result<(), Error> {
        let top = Node::parse(path, text)?;
        let missing = || Error::new(path, top.line, "this is not a Kaitai Struct file: it has no `meta` with an `id`");
        let meta = top.get("meta").ok_or_else(missing)?;
        let id = meta.get("id").ok_or_else(missing)?;
        // Files may import each other, and by several paths.
        if self.spec.files.iter().any(|file| Some(&*self.spec.types[file.top].name) == id.text()) {
            return Ok(());
        }
        let detail = |key: &str| Some(format!("{key}: {}.", flatten(meta.get(key)?)));
        self.file = self.spec.files.len();
        self.spec.files.push(Source {
            path: path.into(),
            top: self.spec.types.len(),
            title: meta.text_of("title").map(String::from),
            license: meta.text_of("license").map(String::from),
            extensions: meta.get("file-extension").map(extensions).unwrap_or_default(),
            details: ["application", "file-extension", "xref", "tags"].into_iter().filter_map(detail).collect(),
        });
        self.declare(id, &top, None)?;
        for import in list(meta, "imports") {
            let name = import.text().unwrap_or_default();
            let folder = path.rfind(['/', '\\']).filter(|_| !name.starts_with('/')).map_or("", |end| &path[..=end]);
            let imported = format!("{folder}{name}.ksy");
            let fail = |message| Error::new(path, import.line, message);
            if self.spec.files.len() >= MAX_FILES {
                return Err(fail(format!("this imports over {MAX_FILES} files")));
            }
            let text = read(&imported).ok_or_else(|| fail(format!("cannot read the import `{imported}`")))?;
            self.file(&imported, &text, read)?;
        }
        Ok(())
    }

    /// Refuses anything but a mapping with these keys. Those that start with a dash are for other tools.
    fn check_keys(&self, node: &Node, known: &str) -> Result<(), Error> {
        for (key, _) in self.mapping(Some(node))? {
            let name = self.text(key)?;
            if !name.starts_with('-') && !known.split(' ').any(|known| known == name) {
                let help = did_you_mean(name, known.split(' '));
                return Err(self.error(key, format!("Kaitai Struct has no key `{name}` here; {help}")));
            }
        }
        Ok(())
    }

    fn mapping<'n>(&self, node: Option<&'n Node>) -> Result<&'n [(Node, Node)], Error> {
        match node {
            Some(node) if !node.is_null() && !matches!(*node.content, Content::Map(_)) => {
                Err(self.error(node, "expected keys with values"))
            }
            _ => Ok(node.map_or(&[], Node::entries)),
        }
    }

    fn text<'n>(&self, node: &'n Node) -> Result<&'n str, Error> {
        node.text().ok_or_else(|| self.error(node, "expected a single value"))
    }

    fn identifier(&self, node: &Node) -> Result<String, Error> {
        let text = self.text(node)?;
        let is_allowed = |letter: char| letter.is_ascii_lowercase() || letter.is_ascii_digit() || letter == '_';
        if text.starts_with(|first: char| first.is_ascii_lowercase()) && text.chars().all(is_allowed) {
            Ok(text.into())
        } else {
            Err(self.error(node, format!("`{text}` is not a name: use small letters, digits and `_`")))
        }
    }

    fn expression(&self, node: &Node) -> Result<Ast, Error> {
        match &*node.content {
            Content::List(items) if items.iter().all(|item| item.text().is_some()) => {
                items.iter().map(|item| self.expression(item)).collect::<Result<_, _>>().map(Ast::List)
            }
            _ => Ast::parse(self.text(node)?).map_err(|why| self.error(node, why)),
        }
    }

    fn integer<T: TryFrom<i128>>(&self, node: &Node) -> Result<T, Error> {
        let value = self.expression(node)?.as_int().ok_or_else(|| self.error(node, "expected an integer"))?;
        value.try_into().map_err(|_| self.error(node, format!("{value} is out of range")))
    }

    /// Whether a value is the first of two words.
    fn either(&self, node: &Node, [yes, no]: [&str; 2]) -> Result<bool, Error> {
        let text = self.text(node)?;
        if [yes, no].contains(&text) {
            Ok(text == yes)
        } else {
            Err(self.error(node, format!("expected `{yes}` or `{no}`")))
        }
    }

    fn flag(&self, node: &Node, key: &str, default: bool) -> Result<bool, Error> {
        node.get(key).map_or(Ok(default), |value| self.either(value, ["true", "false"]))
    }

    fn needed<'n>(&self, node: &'n Node, key: &str) -> Result<&'n Node, Error> {
        node.get(key).ok_or_else(|| self.error(node, format!("this needs `{key}`")))
    }

    /// Adds a type, its enums and the types in it.
    fn declare(&mut self, name: &Node, node: &Node, outer: Option<TypeId>) -> Result<TypeId, Error> {
        self.check_keys(node, TYPE_KEYS)?;
        let id = self.spec.types.len();
        if id >= MAX_TYPES {
            return Err(self.error(name, format!("there are over {MAX_TYPES} types")));
        }
        let mut ty = Type {
            name: self.identifier(name)?,
            file: self.file,
            line: name.line,
            doc: doc(node),
            outer,
            ..Type::default()
        };
        if let Some(outer) = outer.map(|outer| &self.spec.types[outer]) {
            ty.endian = outer.endian.inherited();
            ty.is_low_bit_first = outer.is_low_bit_first;
            ty.encoding = outer.encoding.clone();
        }
        if let Some(meta) = node.get("meta") {
            self.meta(meta, &mut ty)?;
        }
        for (name, values) in self.mapping(node.get("enums"))? {
            let values = self.mapping(Some(values))?.iter().map(|(key, value)| self.enum_value(key, value));
            let item = Enum { name: self.identifier(name)?, owner: id, values: values.collect::<Result<_, _>>()? };
            ty.enums.insert(item.name.clone(), self.spec.enums.len());
            self.spec.enums.push(item);
        }
        self.spec.types.push(ty);
        self.nodes.push(node.clone());
        for (name, inner) in self.mapping(node.get("types"))? {
            let inner = self.declare(name, inner, Some(id))?;
            let name = self.spec.types[inner].name.clone();
            self.spec.types[id].types.insert(name, inner);
        }
        if let Some(shown) = node.get("to-string") {
            self.spec.notes.push(self.spec.note(id, shown.line, "`to-string` is left out: a record shows its fields"));
        }
        Ok(id)
    }

    fn meta(&self, meta: &Node, ty: &mut Type) -> Result<(), Error> {
        self.check_keys(meta, META_KEYS)?;
        let is_big = |node: &Node| self.either(node, ["be", "le"]);
        match meta.get("endian") {
            Some(word) if word.text().is_some() => ty.endian = Endian::Fixed(is_big(word)?),
            Some(switch) => ty.endian = self.switch(switch, is_big, Endian::Chosen)?,
            None => {}
        }
        if let Some(word) = meta.get("bit-endian") {
            ty.is_low_bit_first = !is_big(word)?;
        }
        ty.encoding = meta.text_of("encoding").map(String::from).or(ty.encoding.take());
        Ok(())
    }

    /// Gives `build` the subject of a switch and its cases, with the default one last.
    fn switch<T, S>(
        &self,
        node: &Node,
        value: impl Fn(&Node) -> Result<T, Error>,
        build: impl Fn(Ast, Vec<(Option<Ast>, T)>) -> S,
    ) -> Result<S, Error> {
        self.check_keys(node, "switch-on cases")?;
        let mut cases = Vec::new();
        for (label, case) in self.mapping(Some(self.needed(node, "cases")?))? {
            cases.push((Some(self.expression(label)?).filter(|label| !label.is_name("_")), value(case)?));
        }
        cases.sort_by_key(|(label, _)| label.is_none());
        Ok(build(self.expression(self.needed(node, "switch-on")?)?, cases))
    }

    fn enum_value(&self, key: &Node, value: &Node) -> Result<EnumValue, Error> {
        Ok(EnumValue {
            value: self.integer(key)?,
            name: self.identifier(value.get("id").unwrap_or(value))?,
            doc: doc(value),
        })
    }

    fn members(&mut self, ty: TypeId, node: &Node) -> Result<(), Error> {
        let mut names = HashSet::new();
        let mut add = |loader: &mut Self, node: &Node, attribute: Attribute| {
            if !names.insert(attribute.id.clone()) {
                return Err(loader.error(node, format!("`{}` is declared twice", attribute.id)));
            }
            loader.spec.attributes.push(attribute);
            Ok(loader.spec.attributes.len() - 1)
        };
        for param in list(node, "params") {
            self.check_keys(param, "id type enum doc doc-ref")?;
            let attribute = Attribute {
                id: self.identifier(self.needed(param, "id")?)?,
                owner: ty,
                line: param.line,
                kind: Kind::Param(param.text_of("type").unwrap_or("bytes").into()),
                doc: doc(param),
                ..Attribute::default()
            };
            let id = add(self, param, attribute)?;
            self.spec.types[ty].params.push(id);
        }
        for (index, entry) in list(node, "seq").iter().enumerate() {
            let id = entry.get("id").map_or(Ok(format!("unnamed{index}")), |id| self.identifier(id))?;
            let attribute = Attribute { id, ..self.attribute(ty, entry)? };
            if let Some(key) = ["pos", "io", "value"].into_iter().find(|key| entry.get(key).is_some()) {
                return Err(self.error(entry, format!("only an instance has `{key}`")));
            }
            let id = add(self, entry, attribute)?;
            self.spec.types[ty].seq.push(id);
        }
        for (name, entry) in self.mapping(node.get("instances"))? {
            let attribute = Attribute {
                id: self.identifier(name)?,
                line: name.line,
                is_instance: true,
                ..self.attribute(ty, entry)?
            };
            let id = add(self, entry, attribute)?;
            self.spec.types[ty].instances.push(id);
        }
        Ok(())
    }

    fn attribute(&self, owner: TypeId, node: &Node) -> Result<Attribute, Error> {
        self.check_keys(node, ATTRIBUTE_KEYS)?;
        let expression = |key: &str| node.get(key).map(|value| self.expression(value)).transpose();
        let byte = |key: &str| node.get(key).map(|value| self.integer::<u8>(value)).transpose();
        let kind = match (expression("value")?, node.get("type")) {
            (Some(value), _) => Kind::Value(value),
            (None, Some(name)) if name.text().is_some() => self.kind(owner, name)?,
            (None, Some(switch)) => self.switch(switch, |case| self.kind(owner, case), Kind::Switch)?,
            (None, None) => Kind::Bytes,
        };
        let contents = node.get("contents").map(|contents| self.contents(contents)).transpose()?;
        let size = match (&contents, expression("size")?) {
            (Some(bytes), _) => Some(Size::Bytes(Ast::Int(bytes.len() as i128, false))),
            (None, Some(size)) => Some(Size::Bytes(size)),
            (None, None) => self.flag(node, "size-eos", false)?.then_some(Size::ToEnd),
        };
        let is_consumed = self.flag(node, "consume", true)?;
        let is_included = self.flag(node, "include", false)?;
        let is_optional = !self.flag(node, "eos-error", true)?;
        let terminator = byte("terminator")?.or((kind == Kind::Text(true)).then_some(0));
        if matches!(kind, Kind::Bytes | Kind::Text(_)) && size.is_none() && terminator.is_none() {
            return Err(self.error(node, "this needs `size`, `size-eos` or `terminator`"));
        }
        let find_enum = |name: &Node| {
            let path = Vec::from_iter(self.text(name)?.split("::"));
            self.spec.find_enum(owner, &path).ok_or_else(|| self.error(name, "there is no such enum"))
        };
        let names = node.get("enum").map(find_enum).transpose()?;
        Ok(Attribute {
            owner,
            line: node.line,
            doc: doc(node),
            kind,
            condition: expression("if")?,
            repeat: self.repeat(node)?,
            size,
            pos: expression("pos")?,
            io: expression("io")?,
            parent: expression("parent")?,
            names,
            contents,
            valid: node.get("valid").map(|valid| self.valid(valid, names)).transpose()?,
            encoding: node.text_of("encoding").map(String::from).or(self.spec.types[owner].encoding.clone()),
            terminator: terminator.map(|byte| Terminator { byte, is_consumed, is_included, is_optional }),
            pad_right: byte("pad-right")?,
            process: node.get("process").map(|process| self.text(process).map(String::from)).transpose()?,
            ..Attribute::default()
        })
    }

    fn repeat(&self, node: &Node) -> Result<Option<Repeat>, Error> {
        let Some(word) = node.get("repeat") else { return Ok(None) };
        Ok(Some(match self.text(word)? {
            "eos" => Repeat::ToEnd,
            "expr" => Repeat::Count(self.expression(self.needed(node, "repeat-expr")?)?),
            "until" => match self.expression(self.needed(node, "repeat-until")?)? {
                condition if condition.is_member("_io", "eof") => Repeat::ToEnd,
                condition => Repeat::Until(condition),
            },
            _ => return Err(self.error(word, "expected `eos`, `expr` or `until`")),
        }))
    }

    fn kind(&self, owner: TypeId, node: &Node) -> Result<Kind, Error> {
        let text = self.text(node)?.trim();
        if let Some(kind) = built_in(text, self.spec.types[owner].is_low_bit_first) {
            let needs_order = matches!(kind, Kind::Number { bytes: 2.., is_big: None, .. });
            if needs_order && self.spec.types[owner].endian == Endian::Unset {
                return Err(self.error(node, format!("`{text}` has no byte order: add `endian` to `meta`")));
            }
            return Ok(kind);
        }
        let arguments = if let Ast::Call(_, arguments) = self.expression(node)? { arguments } else { Vec::new() };
        let name = text.split('(').next().unwrap_or_default().trim();
        let Some(ty) = self.spec.find_type(owner, &Vec::from_iter(name.split("::"))) else {
            return Ok(Kind::Opaque(name.into()));
        };
        Ok(Kind::User(ty, arguments))
    }

    fn contents(&self, node: &Node) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        for item in node.items() {
            let text = self.text(item)?;
            let is_plain = matches!(*item.content, Content::Scalar { is_quoted: false, .. });
            let is_listed = matches!(*node.content, Content::List(_));
            match Ast::parse(text) {
                Ok(Ast::Int(..)) if is_plain || is_listed => bytes.push(self.integer(item)?),
                _ => bytes.extend(text.bytes()),
            }
        }
        Ok(bytes)
    }

    fn valid(&self, node: &Node, names: Option<EnumId>) -> Result<Valid, Error> {
        if node.entries().is_empty() {
            return Ok(Valid::OneOf(vec![self.expression(node)?]));
        }
        self.check_keys(node, "eq any-of min max in-enum expr")?;
        if let Some(values) = node.get("any-of").map(Node::items).or(node.get("eq").map(std::slice::from_ref)) {
            return values.iter().map(|value| self.expression(value)).collect::<Result<_, _>>().map(Valid::OneOf);
        }
        if let (true, Some(names)) = (self.flag(node, "in-enum", false)?, names) {
            return Ok(Valid::OneOf(
                self.spec.enums[names].values.iter().map(|it| Ast::Int(it.value, false)).collect(),
            ));
        }
        let mut conditions = Vec::from_iter(node.get("expr").map(|test| self.expression(test)).transpose()?);
        for (key, operator) in [("min", ">="), ("max", "<=")] {
            let bound = node.get(key).map(|bound| self.expression(bound)).transpose()?;
            conditions.extend(bound.map(|bound| Ast::binary(operator, Ast::Name("_".into()), bound)));
        }
        let all = conditions.into_iter().reduce(|left, right| Ast::binary("and", left, right));
        all.map(Valid::Holds).ok_or_else(|| self.error(node, "this checks nothing"))
    }
}

/// One of Kaitai Struct's own types.
pub(super) fn built_in(name: &str, is_low_bit_first: bool) -> Option<Kind> {
    let (stem, is_big) = match (name.strip_suffix("be"), name.strip_suffix("le")) {
        (Some(stem), _) => (stem, Some(true)),
        (_, Some(stem)) => (stem, Some(false)),
        _ => (name, None),
    };
    let (class, digits) = stem.split_at_checked(1)?;
    Some(match (class, digits.parse().ok()) {
        _ if name == "str" || name == "strz" => Kind::Text(name == "strz"),
        ("u", Some(bytes @ (1 | 2 | 4 | 8))) => Kind::Number { class: 'u', bytes, is_big },
        ("s", Some(bytes @ (1 | 2 | 4 | 8))) => Kind::Number { class: 'i', bytes, is_big },
        ("f", Some(bytes @ (4 | 8))) => Kind::Number { class: 'f', bytes, is_big },
        ("b", Some(len @ 1..=64)) => {
            Kind::Bits { len, is_low_first: is_big.map_or(is_low_bit_first, |is_big| !is_big) }
        }
        _ => return None,
    })
}

fn list<'n>(node: &'n Node, key: &str) -> &'n [Node] {
    node.get(key).map_or(&[], Node::items)
}

/// The `doc` of a node, with its `doc-ref` and its `-orig-id`.
fn doc(node: &Node) -> String {
    let references = list(node, "doc-ref").iter().filter_map(Node::text).map(|text| format!("See {}", text.trim()));
    let original = node.get("-orig-id").map(|id| format!("Originally `{}`.", flatten(id)));
    let parts = node.text_of("doc").map(|text| text.trim().to_owned()).into_iter().chain(references).chain(original);
    Vec::from_iter(parts).join("\n\n")
}

/// The values in a node and one level below it, on one line.
fn flatten(node: &Node) -> String {
    let values = |node: &Node| Vec::from_iter(node.items().iter().filter_map(Node::text)).join(", ");
    let entries =
        Vec::from_iter(node.entries().iter().map(|(key, value)| format!("{} {}", values(key), values(value))));
    if entries.is_empty() { values(node) } else { entries.join("; ") }
}
