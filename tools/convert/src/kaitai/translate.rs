//! From Kaitai Struct's expressions to those of a schema.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeSet, HashMap};

use super::Carried;
use super::enums::Enums;
use super::load::built_in;
use super::methods::binary;
use super::shape::{Layer, Member, ROOT, Record, RecordId, Shape, Site};
use super::spec::*;
use super::storage::{integer_class, is_char, widths};
use super::syntax::Ast;
use super::value::{Ty, Value, common, level};

/// How deep a translation may go, through the instances and arguments that it writes out.
const MAX_DEPTH: usize = 150;
/// How many parts one translation may have.
const MAX_STEPS: usize = 10_000;
const MAX_TEXT: usize = 20_000;

/// Where an expression stands.
#[derive(Clone)]
pub(super) struct Scope {
    /// The record, which may be a wrapper, as seen from where the result will be written.
    pub record: Value,
    /// The member whose row is about to be read, which gives `_io.pos` its meaning.
    pub row: Option<usize>,
    /// What `_` is.
    pub current: Option<Value>,
    /// What `_index` is, outside a wrapper.
    pub index: Option<Value>,
    /// The attribute to which [`Translator::reads`] credits what is read.
    pub reader: Option<AttributeId>,
}

impl Scope {
    pub fn of(record: Value) -> Self {
        Self { record, row: None, current: None, index: None, reader: None }
    }
}

pub(super) struct Translator<'s> {
    pub spec: &'s Spec,
    pub records: &'s [Record],
    pub enums: &'s Enums,
    /// What had to be known of a type and was not.
    pub needs: RefCell<BTreeSet<(TypeId, Need)>>,
    /// Pairs of an attribute and one that its condition, its value or its argument reads.
    pub reads: RefCell<BTreeSet<(AttributeId, AttributeId)>>,
    /// The type of each value instance of each record.
    instances: RefCell<HashMap<(RecordId, AttributeId), Carried<Ty>>>,
    depth: Cell<usize>,
    steps: Cell<usize>,
}

impl<'s> Translator<'s> {
    pub fn new(shape: &'s Shape, enums: &'s Enums) -> Self {
        Self {
            spec: shape.spec,
            records: &shape.records,
            enums,
            needs: shape.needs.clone().into(),
            reads: RefCell::default(),
            instances: RefCell::default(),
            depth: Cell::new(0),
            steps: Cell::new(0),
        }
    }

    /// The record that a value is, or whose stream it is.
    pub fn record(&self, value: &Value) -> (RecordId, &'s Record) {
        let (Ty::Record(id) | Ty::Stream(id)) = value.ty else { unreachable!("callers pass records") };
        (id, &self.records[id])
    }

    /// Asks that something be known of a record's type, and says whether it already is.
    pub fn need(&self, record: &Record, need: Need) -> bool {
        let is_known = self.spec.types[record.variant.ty].needs.contains(&need);
        self.needs.borrow_mut().extend((!is_known).then_some((record.variant.ty, need)));
        is_known
    }

    pub fn value(&self, ast: &Ast, scope: &Scope) -> Carried<Value> {
        let depth = self.depth.replace(self.depth.get() + 1);
        self.steps.set(if depth == 0 { 0 } else { self.steps.get() + 1 });
        let too_large = || Err("its expression is too large, or depends on itself".to_owned());
        let value = if depth > MAX_DEPTH || self.steps.get() > MAX_STEPS { too_large() } else { self.form(ast, scope) };
        self.depth.set(depth);
        value.and_then(|value| if value.text.len() > MAX_TEXT { too_large() } else { Ok(value) })
    }

    fn form(&self, ast: &Ast, scope: &Scope) -> Carried<Value> {
        let value = |ast: &Ast| self.value(ast, scope);
        let owner = self.record(&scope.record).1.variant.ty;
        Ok(match ast {
            Ast::Int(value, true) => Value::atom(format!("0x{value:X}"), Ty::Natural),
            Ast::Int(value, false) => Value::int(*value),
            Ast::Float(value) => Value::atom(format!("{value:?}"), Ty::Float),
            Ast::Bool(value) => Value::atom(value.to_string(), Ty::Bool),
            Ast::Text(text) => Value::string(text.chars(), Ty::Text),
            Ast::List(_) => {
                Value::string(ast.as_bytes().ok_or("a schema builds no lists")?.into_iter().map(char::from), Ty::Bytes)
            }
            Ast::Interpolated(parts) => self.interpolated(parts, scope)?,
            Ast::Name(name) if name == "_" => scope.current.clone().ok_or("`_` means nothing here")?,
            Ast::Name(name) if name == "_index" => scope.index.clone().map_or_else(|| self.index(&scope.record), Ok)?,
            Ast::Name(name) => self.member(&self.unwrapped(&scope.record), name, scope)?,
            Ast::Path(path) => self.enums.literal(self.spec, owner, path)?,
            Ast::Member(stream, name) if stream.is_name("_io") => self.own_stream(name, scope)?,
            Ast::Member(inner, name) if name == "_sizeof" => self.size_of(inner, scope)?,
            Ast::Member(inner, name) => self.member(&value(inner)?, name, scope)?,
            Ast::Call(callee, arguments) => match &**callee {
                Ast::Member(owner, name) => self.method(&value(owner)?, name, arguments, scope)?,
                _ => return Err("only a method can be called".into()),
            },
            Ast::Index(parts) => self.element(&value(&parts[0])?, &value(&parts[1])?)?,
            Ast::Cast(inner, name) => self.cast(value(inner)?, self.type_named(owner, name))?,
            Ast::SizeOf(name, in_bits) => {
                let built_in = built_in(name, false).map(|kind| Attribute { kind, ..Attribute::default() });
                let bits = built_in.and_then(|it| self.spec.bits(&it));
                let bits = bits.or_else(|| self.spec.types[self.type_named(owner, name)?].bits);
                if *in_bits { Value::int(bits.ok_or(VARIES)?.into()) } else { bytes(bits)? }
            }
            Ast::Unary(operator, operand) => {
                let operand = value(operand)?;
                match *operator {
                    "not" => operand.prefixed("!", Ty::Bool),
                    "-" => operand.prefixed("-", common(&operand.ty, &Ty::Int)),
                    _ => Value::int(-1).binary("-", &operand, Ty::Int),
                }
            }
            Ast::Binary(operator, parts) => binary(operator, &value(&parts[0])?, &value(&parts[1])?)?,
            Ast::If(parts) => value(&parts[0])?.choose(&value(&parts[1])?, &value(&parts[2])?),
        })
    }

    fn type_named(&self, from: TypeId, name: &str) -> Option<TypeId> {
        self.spec.find_type(from, &Vec::from_iter(name.split("::")))
    }

    /// The record that holds another, and where in it. With [`Need::Site`] there is only one such place.
    pub fn holder(&self, value: &Value, need: Need) -> Carried<(Value, Site)> {
        let (_, record) = self.record(value);
        let site = *record.sites.first().ok_or("the root has no parent")?;
        if record.sites.iter().any(|other| other.record != site.record || need == Need::Site && *other != site) {
            self.need(record, need);
            return Err("its type contains itself, so its parent has no one type".into());
        }
        let ty = Ty::Record(site.record);
        Ok((if site.record == ROOT { Value::atom("file", ty) } else { value.dot("parent", ty) }, site))
    }

    /// The record itself, or for a wrapper the nearest one around it that stands for a type.
    pub fn unwrapped(&self, value: &Value) -> Value {
        match self.record(value).1.wraps.and_then(|_| self.holder(value, Need::Site).ok()) {
            Some((holder, _)) => self.unwrapped(&holder),
            None => value.clone(),
        }
    }

    fn index(&self, value: &Value) -> Carried<Value> {
        match self.record(value).1.wraps {
            Some((_, Layer::Content)) => self.index(&self.holder(value, Need::Site)?.0),
            Some(_) => Ok(Value::atom(format!("position({})", value.text), Ty::Natural)),
            None => Err("the `until` of a schema cannot read the index".into()),
        }
    }

    fn attribute_at(&self, site: Site) -> &'s Attribute {
        &self.spec.attributes[self.records[site.record].members[site.member].attribute]
    }

    fn parent(&self, value: &Value) -> Carried<Value> {
        let is_overridden = self.record(value).1.sites.iter().any(|site| self.attribute_at(*site).parent.is_some());
        let (holder, site) = self.holder(value, if is_overridden { Need::Site } else { Need::Holder })?;
        match &self.attribute_at(site).parent {
            Some(Ast::Bool(false)) => Err("it reads a parent that it is not given".into()),
            Some(parent) => self.value(parent, &Scope::of(holder)),
            None => Ok(self.unwrapped(&holder)),
        }
    }

    /// `_root`, which in an imported file is that file's top level.
    fn root(&self, value: &Value) -> Carried<Value> {
        let file = self.spec.types[self.record(value).1.variant.ty].file;
        if file == 0 {
            let is_this = value.text.is_empty() && value.ty == Ty::Record(ROOT);
            return Ok(if is_this { value.clone() } else { Value::atom("file", Ty::Record(ROOT)) });
        }
        let mut value = value.clone();
        while self.record(&value).1.variant.ty != self.spec.files[file].top {
            value = self.unwrapped(&self.holder(&value, Need::Holder)?.0);
        }
        Ok(value)
    }

    fn member(&self, owner: &Value, name: &str, scope: &Scope) -> Carried<Value> {
        match (&owner.ty, name) {
            (Ty::Either(parts), _) => {
                Ok(parts[0].choose(&self.member(&parts[1], name, scope)?, &self.member(&parts[2], name, scope)?))
            }
            (Ty::Record(_), "_parent") => self.parent(owner),
            (Ty::Record(_), "_root") => self.root(owner),
            (Ty::Record(id), "_io") => Ok(owner.with_type(Ty::Stream(*id))),
            (Ty::Record(id), "_sizeof") => bytes(self.spec.types[self.records[*id].variant.ty].bits),
            (Ty::Record(_), _) => self.read(owner, self.find(owner, name)?, scope),
            (Ty::Stream(_), "size") => self.stream_size(owner),
            (Ty::Union(..), _) => self.member(&self.only_case(owner, |_| true)?, name, scope),
            _ => self.property(owner, name),
        }
    }

    /// The position of the member that stands for an attribute of a record.
    fn find(&self, owner: &Value, name: &str) -> Carried<usize> {
        let members = &self.record(owner).1.members;
        let found = members.iter().position(|member| self.spec.attributes[member.attribute].id == name);
        found.ok_or_else(|| format!("it reads `{name}`, which is not there"))
    }

    fn size_of(&self, ast: &Ast, scope: &Scope) -> Carried<Value> {
        let (owner, name) = match ast {
            Ast::Name(name) => (self.unwrapped(&scope.record), name),
            Ast::Member(owner, name) => (self.value(owner, scope)?, name),
            _ => return self.member(&self.value(ast, scope)?, "_sizeof", scope),
        };
        if name.starts_with('_') || !matches!(owner.ty, Ty::Record(_)) {
            return self.member(&self.value(ast, scope)?, "_sizeof", scope);
        }
        let member = &self.record(&owner).1.members[self.find(&owner, name)?];
        bytes(self.spec.bits(&self.spec.attributes[member.attribute]))
    }

    /// The value of a member of a record.
    pub fn read(&self, owner: &Value, index: usize, scope: &Scope) -> Carried<Value> {
        let (id, record) = self.record(owner);
        let member = &record.members[index];
        let attribute = &self.spec.attributes[member.attribute];
        self.reads.borrow_mut().extend(scope.reader.map(|reader| (reader, member.attribute)));
        let elsewhere = |record: Value| Scope { reader: scope.reader, ..Scope::of(record) };
        match &attribute.kind {
            _ if attribute.loss.is_some() || attribute.process.is_some() => {
                Err(format!("it reads `{}`, which is raw bytes", attribute.id))
            }
            Kind::Value(value) => match self.instance_type(id, member.attribute, value)? {
                ty if ty.is_scalar() => Ok(owner.dot(&member.name, ty)),
                _ => self.value(value, &elsewhere(owner.clone())),
            },
            Kind::Param(_) => match Ty::of_param(attribute) {
                Some(ty) => Ok(owner.dot(&member.name, ty)),
                None => {
                    let (holder, site) = self.holder(owner, Need::Site)?;
                    let kind = self.attribute_at(site).kind.alternatives()[site.case];
                    self.value(self.argument(kind, member.attribute)?, &elsewhere(holder))
                }
            },
            _ => {
                let ty = self.element_type(id, index);
                let list = || owner.dot(&member.name, Ty::List(ty.clone().into()));
                match member.layer {
                    Layer::Whole if attribute.repeat.is_some() => Ok(list()),
                    Layer::Whole if attribute.has(Remedy::Counted) => self.element(&list(), &Value::int(0)),
                    _ => self.content(owner.dot(&member.name, ty)),
                }
            }
        }
    }

    /// What a use of a type passes for one of its parameters.
    pub fn argument<'k>(&self, kind: &'k Kind, param: AttributeId) -> Carried<&'k Ast> {
        let Kind::User(ty, arguments) = kind else { unreachable!("only a type has parameters") };
        let found = self.spec.types[*ty].params.iter().zip(arguments).find(|(id, _)| **id == param);
        found
            .map(|(_, argument)| argument)
            .ok_or_else(|| format!("nothing is passed for `{}`", self.spec.attributes[param].id))
    }

    fn instance_type(&self, record: RecordId, attribute: AttributeId, value: &Ast) -> Carried<Ty> {
        let key = (record, attribute);
        if let Some(known) = self.instances.borrow().get(&key) {
            return known.clone();
        }
        let lost = format!("it reads `{}`, which is not there", self.spec.attributes[attribute].id);
        self.instances.borrow_mut().insert(key, Err(lost.clone()));
        let ty = self.value(value, &Scope::of(Value::this(record))).map(|value| value.ty).map_err(|_| lost);
        self.instances.borrow_mut().insert(key, ty.clone());
        ty
    }

    pub fn element_type(&self, record: RecordId, index: usize) -> Ty {
        let member: &Member = &self.records[record].members[index];
        let attribute = &self.spec.attributes[member.attribute];
        match (member.wrapper, &attribute.kind) {
            (Some(wrapper), _) => Ty::Record(wrapper),
            (_, Kind::Switch(..)) if widths(attribute, member).is_some() => {
                if integer_class(&attribute.kind) == 'i' {
                    Ty::Int
                } else {
                    Ty::Natural
                }
            }
            (_, Kind::Switch(..)) => Ty::Union(record, index),
            (_, Kind::Bits { len: 1, .. }) if attribute.names.is_none() => Ty::Bool,
            (_, Kind::Text(_)) if is_char(attribute, member) => Ty::Chars,
            (_, Kind::Text(_)) => Ty::Text,
            (_, kind) => member.targets[0].map(Ty::Record).or(Ty::of_number(kind)).unwrap_or(Ty::Bytes),
        }
    }

    /// The value itself, or what it holds if it is a wrapper.
    pub fn content(&self, value: Value) -> Carried<Value> {
        match value.ty {
            Ty::Record(id) if self.records[id].wraps.is_some() => self.read(&value, 0, &Scope::of(value.clone())),
            _ => Ok(value),
        }
    }

    pub fn element(&self, list: &Value, index: &Value) -> Carried<Value> {
        let ty = match &list.ty {
            Ty::Either(parts) => {
                return Ok(parts[0].choose(&self.element(&parts[1], index)?, &self.element(&parts[2], index)?));
            }
            Ty::List(element) => (**element).clone(),
            _ => Ty::Natural,
        };
        self.content(Value::atom(format!("{}[{}]", list.explicit().at(level(".")), index.text), ty))
    }

    /// The one case of a union that holds a record which `is_wanted`.
    fn only_case(&self, union: &Value, is_wanted: impl Fn(RecordId) -> bool) -> Carried<Value> {
        let Ty::Union(record, member) = union.ty else { unreachable!("callers pass unions") };
        let member = &self.records[record].members[member];
        let groups = self.cases(member).into_iter();
        let mut cases = groups.filter_map(|case| Some((member.targets[case.first].filter(|id| is_wanted(*id))?, case)));
        match (cases.next(), cases.next()) {
            (Some((target, case)), None) => Ok(union.dot(&case.name, Ty::Record(target))),
            _ => Err("it takes a switch for a type that is not exactly one of its cases".into()),
        }
    }

    fn cast(&self, value: Value, to: Option<TypeId>) -> Carried<Value> {
        let is_wanted = |id: RecordId| Some(self.records[id].variant.ty) == to;
        match value.ty {
            Ty::Union(..) => self.only_case(&value, is_wanted),
            Ty::Record(id) if to.is_some() && !is_wanted(id) => Err("it casts a record to another type".into()),
            _ => Ok(value),
        }
    }
}

const VARIES: &str = "it asks for the size of something whose size varies";

fn bytes(bits: Option<u64>) -> Carried<Value> {
    Ok(Value::int(bits.ok_or(VARIES)?.div_ceil(8).into()))
}
