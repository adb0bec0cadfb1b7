//! What a `.ksy` file and its imports say, and what the importer has decided about each part.

use std::collections::{BTreeMap, BTreeSet};

use super::syntax::Ast;
use crate::Note;

/// A position in [`Spec::types`].
pub(super) type TypeId = usize;
/// A position in [`Spec::attributes`].
pub(super) type AttributeId = usize;
/// A position in [`Spec::enums`].
pub(super) type EnumId = usize;

/// The first file is the one that is imported, and the first type is its top level.
#[derive(Default)]
pub(super) struct Spec {
    pub files: Vec<Source>,
    pub types: Vec<Type>,
    pub attributes: Vec<Attribute>,
    pub enums: Vec<Enum>,
    pub notes: Vec<Note>,
}

pub(super) struct Source {
    pub path: String,
    pub top: TypeId,
    pub title: Option<String>,
    pub license: Option<String>,
    /// The endings of the names of the format's files, without their dots.
    pub extensions: Vec<String>,
    /// The other entries of `meta` that describe the format, such as `xref`, as sentences.
    pub details: Vec<String>,
}

#[derive(Default)]
pub(super) struct Type {
    pub name: String,
    pub file: usize,
    pub line: usize,
    pub doc: String,
    /// The type that it is written in.
    pub outer: Option<TypeId>,
    pub endian: Endian,
    pub is_low_bit_first: bool,
    pub encoding: Option<String>,
    pub types: BTreeMap<String, TypeId>,
    pub enums: BTreeMap<String, EnumId>,
    pub params: Vec<AttributeId>,
    pub seq: Vec<AttributeId>,
    pub instances: Vec<AttributeId>,
    /// The bits of its `seq`, if they are the same in every file.
    pub bits: Option<u64>,
    pub needs: BTreeSet<Need>,
}

#[derive(Clone, Default, PartialEq)]
pub(super) enum Endian {
    #[default]
    Unset,
    /// Big, or else little.
    Fixed(bool),
    /// A switch, whose cases say whether it is big. The default case has no label.
    Chosen(Ast, Vec<(Option<Ast>, bool)>),
    /// That which a type around it has chosen.
    Inherited,
}

/// What the expressions of a type turn out to ask about the place where it is used.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Need {
    /// Which record holds it.
    Holder,
    /// Which attribute holds it.
    Site,
    /// Whether its stream is the file, its own or another.
    Stream,
    StreamStart,
    StreamSize,
}

/// An entry of `params`, `seq` or `instances`.
#[derive(Clone, Default)]
pub(super) struct Attribute {
    pub id: String,
    pub owner: TypeId,
    pub line: usize,
    pub doc: String,
    pub is_instance: bool,
    pub kind: Kind,
    pub condition: Option<Ast>,
    pub repeat: Option<Repeat>,
    pub size: Option<Size>,
    pub pos: Option<Ast>,
    pub io: Option<Ast>,
    pub parent: Option<Ast>,
    pub names: Option<EnumId>,
    pub contents: Option<Vec<u8>>,
    pub valid: Option<Valid>,
    pub encoding: Option<String>,
    pub terminator: Option<Terminator>,
    pub pad_right: Option<u8>,
    pub process: Option<String>,
    pub remedies: BTreeSet<Remedy>,
    pub loss: Option<Loss>,
}

#[derive(Clone, Default, PartialEq)]
pub(super) enum Kind {
    #[default]
    Bytes,
    /// `str`, or `strz` if the flag is set.
    Text(bool),
    /// `class` is `u`, `i` or `f`.
    Number {
        class: char,
        bytes: u64,
        is_big: Option<bool>,
    },
    Bits {
        len: u64,
        is_low_first: bool,
    },
    User(TypeId, Vec<Ast>),
    /// The default case has no label, and is last.
    Switch(Ast, Vec<(Option<Ast>, Kind)>),
    Value(Ast),
    /// A parameter, with its type as written.
    Param(String),
    /// A type that no file describes.
    Opaque(String),
}

#[derive(Clone)]
pub(super) enum Repeat {
    Count(Ast),
    Until(Ast),
    ToEnd,
}

#[derive(Clone)]
pub(super) enum Size {
    Bytes(Ast),
    ToEnd,
}

#[derive(Clone, Copy)]
pub(super) struct Terminator {
    pub byte: u8,
    pub is_consumed: bool,
    pub is_included: bool,
    pub is_optional: bool,
}

#[derive(Clone)]
pub(super) enum Valid {
    OneOf(Vec<Ast>),
    /// A condition on `_`.
    Holds(Ast),
}

/// Another spelling of an attribute, for when the checker refuses the plain one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Remedy {
    /// A switch over integers is a union, and not a `width`.
    Union,
    /// The model holds this length or offset, since a condition reads it.
    Stored,
    /// It is in a record of its own, whose `when` may read more than that of a field.
    Wrapped,
    /// It is a list of none or one, whose count may read anything.
    Counted,
    /// It is bytes or text, whose size is zero where its condition fails.
    Emptied,
    /// It is a union of itself and nothing, which unlike a list may hold a record with no bytes.
    Optional,
    /// A switch with a size is in a record with that size, so that its cases may have offsets.
    Boxed,
    /// It is an alignment whose size the writer cannot work out, so its bytes are in the model.
    Unpadded,
    /// It is an instance or a parameter that no `let` can name, so it is only written out where it is read.
    Unnamed,
}

/// How much of an attribute is given up.
#[derive(Clone)]
pub(super) struct Loss {
    /// Its bytes are still there, though not taken apart.
    pub is_raw: bool,
    pub reason: String,
}

pub(super) struct Enum {
    pub name: String,
    pub owner: TypeId,
    pub values: Vec<EnumValue>,
}

pub(super) struct EnumValue {
    pub value: i128,
    pub name: String,
    pub doc: String,
}

impl Endian {
    /// That of a type within one that has this.
    pub fn inherited(&self) -> Self {
        if let Self::Chosen(..) = self { Self::Inherited } else { self.clone() }
    }
}

impl Kind {
    /// The kinds of its cases, or else itself.
    pub fn alternatives(&self) -> Vec<&Self> {
        if let Self::Switch(_, cases) = self { cases.iter().map(|(_, kind)| kind).collect() } else { vec![self] }
    }

    pub fn user_type(&self) -> Option<TypeId> {
        if let Self::User(ty, _) = self { Some(*ty) } else { None }
    }
}

impl Attribute {
    pub fn is_left_out(&self) -> bool {
        self.loss.as_ref().is_some_and(|loss| !loss.is_raw)
    }

    /// Takes another spelling, and says whether that is new.
    pub fn apply(&mut self, remedy: Remedy) -> bool {
        match (remedy, self.condition.clone(), self.size.clone()) {
            (Remedy::Emptied, Some(condition), Some(Size::Bytes(size))) => {
                self.size = Some(Size::Bytes(Ast::If(Box::new([condition, size, Ast::Int(0, false)]))));
            }
            (Remedy::Optional, Some(condition), _) => {
                self.kind = Kind::Switch(condition, vec![(Some(Ast::Bool(true)), self.kind.clone())]);
            }
            _ => return self.remedies.insert(remedy),
        }
        self.condition = None;
        self.remedies.clear();
        true
    }

    pub fn has(&self, remedy: Remedy) -> bool {
        self.remedies.contains(&remedy)
    }

    /// Whether a terminator or padding follows what it holds.
    pub fn has_tail(&self) -> bool {
        self.terminator.is_some() || self.pad_right.is_some()
    }

    /// Whether the end of an element can be found without knowing what it holds. It then has a stream of its own.
    pub fn is_bounded(&self) -> bool {
        self.size.is_some() || self.terminator.is_some()
    }

    /// Its size, if that is a number.
    pub fn fixed_size(&self) -> Option<u64> {
        if let Some(Size::Bytes(size)) = &self.size { size.as_int()?.try_into().ok() } else { None }
    }

    /// The types that it reads from the stream that it is in.
    pub fn unsized_types(&self) -> Vec<TypeId> {
        self.kind.alternatives().into_iter().filter_map(Kind::user_type).filter(|_| !self.is_bounded()).collect()
    }
}

impl Spec {
    pub fn note(&self, ty: TypeId, line: usize, message: impl Into<String>) -> Note {
        Note::new(&self.files[self.types[ty].file].path, line, message)
    }

    /// A type and those that it is written in, innermost first.
    fn scopes(&self, ty: TypeId) -> impl Iterator<Item = TypeId> {
        std::iter::successors(Some(ty), |ty| self.types[*ty].outer)
    }

    /// The type that a path names within `from`.
    pub fn find_type(&self, from: TypeId, path: &[&str]) -> Option<TypeId> {
        let (first, rest) = path.split_first()?;
        let itself = |scope: TypeId| Some(scope).filter(|scope| self.types[*scope].name == *first);
        let local = self.scopes(from).flat_map(|scope| [self.types[scope].types.get(*first).copied(), itself(scope)]);
        let mut starts = local.chain(self.files.iter().map(|file| itself(file.top))).flatten();
        starts.find_map(|start| rest.iter().try_fold(start, |ty, name| self.types[ty].types.get(*name).copied()))
    }

    /// The enum that a path names within `from`.
    pub fn find_enum(&self, from: TypeId, path: &[&str]) -> Option<EnumId> {
        let within = |ty: TypeId, name: &str| self.types[ty].enums.get(name).copied();
        match path.split_last()? {
            (name, []) => self.scopes(from).find_map(|scope| within(scope, name)),
            (name, owner) => within(self.find_type(from, owner)?, name),
        }
    }

    /// The bits of one element of an attribute, if they are the same in every file.
    pub fn element_bits(&self, attribute: &Attribute) -> Option<u64> {
        match attribute.kind {
            _ if attribute.size.is_some() => attribute.fixed_size()?.checked_mul(8),
            _ if attribute.terminator.is_some() => None,
            Kind::Number { bytes, .. } => Some(8 * bytes),
            Kind::Bits { len, .. } => Some(len),
            Kind::User(ty, _) => self.types[ty].bits?.checked_next_multiple_of(8),
            _ => None,
        }
    }

    /// The bits of all its elements, if they are the same in every file.
    pub fn bits(&self, attribute: &Attribute) -> Option<u64> {
        let count = match &attribute.repeat {
            _ if attribute.condition.is_some() => return None,
            None => 1,
            Some(Repeat::Count(count)) => count.as_int()?.try_into().ok()?,
            Some(Repeat::Until(_) | Repeat::ToEnd) => return None,
        };
        self.element_bits(attribute)?.checked_mul(count)
    }

    /// Whether an attribute is a record that is sure to have bytes, going by the rows of its own type.
    pub fn has_bytes(&self, attribute: &Attribute) -> bool {
        let mut rows = attribute.kind.user_type().into_iter().flat_map(|ty| &self.types[ty].seq);
        rows.any(|id| self.bits(&self.attributes[*id]) > Some(0))
    }

    /// Whether `test` holds for an attribute, or for one that `pick` chooses from the `seq` of a type that it reads
    /// from the same stream, and so on.
    pub fn reaches(
        &self,
        attribute: &Attribute,
        pick: impl Fn(&[AttributeId]) -> &[AttributeId],
        test: impl Fn(&Attribute) -> bool,
    ) -> bool {
        let mut seen = BTreeSet::new();
        let mut waiting = vec![attribute];
        while let Some(attribute) = waiting.pop() {
            if test(attribute) {
                return true;
            }
            for ty in attribute.unsized_types().into_iter().filter(|ty| seen.insert(*ty)) {
                waiting.extend(pick(&self.types[ty].seq).iter().map(|id| &self.attributes[*id]));
            }
        }
        false
    }
}
