//! Which records stand for the types of a spec.
//!
//! Most types are one record. A type becomes several where its uses differ in a way that matters to it: it is given a
//! size that it may not fill, or it reads its parent or its stream. A *wrapper* is a record that holds one element of
//! an attribute, for what a single row cannot say, such as a list of unions.

use std::collections::{BTreeSet, HashMap};

use super::names::Names;
use super::rewrite::Running;
use super::spec::*;
use super::syntax::Ast;
use crate::Error;

const MAX_RECORDS: usize = 4000;

/// A position in [`Shape::records`].
pub(super) type RecordId = usize;
pub(super) const ROOT: RecordId = 0;

pub(super) struct Shape<'s> {
    pub spec: &'s Spec,
    pub records: Vec<Record>,
    pub names: Names,
    /// What had to be known of a type and was not. The shape is good only if there is none.
    pub needs: BTreeSet<(TypeId, Need)>,
    known: HashMap<(Variant, Option<Site>), RecordId>,
}

pub(super) struct Record {
    pub name: String,
    pub variant: Variant,
    /// What it holds, if it is a wrapper.
    pub wraps: Option<(AttributeId, Layer)>,
    /// Where it is used.
    pub sites: Vec<Site>,
    pub members: Vec<Member>,
    /// The names that the importer adds to it.
    pub extra: Extra,
}

/// What sets apart the records of one type.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Variant {
    pub ty: TypeId,
    /// `None` if the type does not care.
    pub stream: Option<Stream>,
    /// It has a size that it may not fill.
    pub has_slack: bool,
    /// The parameters that are its position in its list.
    pub positions: Vec<AttributeId>,
    /// The list that it is in, if that passes it a [`Running`] argument.
    pub running: Option<AttributeId>,
}

/// What the `_io` of a record is.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Stream {
    File,
    /// The bytes of the record, which has a size.
    Own,
    /// The bytes of some other record.
    Outer,
}

/// A case of a member of a record.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Site {
    pub record: RecordId,
    pub member: usize,
    pub case: usize,
}

#[derive(Default)]
pub(super) struct Extra {
    pub slack: String,
    pub stream_start: String,
    pub stream_size: String,
}

pub(super) struct Member {
    pub attribute: AttributeId,
    pub name: String,
    pub layer: Layer,
    pub wrapper: Option<RecordId>,
    /// For each case, or for the member itself, the record that it holds.
    pub targets: Vec<Option<RecordId>>,
}

/// How much of its attribute a member stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Layer {
    Whole,
    /// One element, without the condition, the position and the repetition.
    Element,
    /// What one element holds, without its size.
    Content,
}

impl<'s> Shape<'s> {
    pub fn new(spec: &'s Spec) -> Result<Self, Error> {
        let mut shape =
            Self { spec, records: Vec::new(), names: Names::of_types(), needs: BTreeSet::new(), known: HashMap::new() };
        shape.add(
            Variant { ty: 0, stream: Some(Stream::File), has_slack: false, positions: Vec::new(), running: None },
            None,
        );
        let mut next = 0;
        while let Some(record) = shape.records.get(next) {
            if shape.records.len() > MAX_RECORDS {
                let ty = record.variant.ty;
                return Err(Error(spec.note(
                    ty,
                    spec.types[ty].line,
                    format!("this needs over {MAX_RECORDS} records"),
                )));
            }
            (0..record.members.len()).for_each(|member| shape.follow(next, member));
            next += 1;
        }
        Ok(shape)
    }

    /// Adds a record whose members lead nowhere yet.
    fn add(&mut self, variant: Variant, wraps: Option<(AttributeId, Layer, String)>) -> RecordId {
        let spec = self.spec;
        let ty = &spec.types[variant.ty];
        let mut names = Names::of_members();
        let member = |attribute, name, layer| Member { attribute, name, layer, wrapper: None, targets: Vec::new() };
        let members = match &wraps {
            Some((attribute, layer, _)) => vec![member(*attribute, "value".into(), *layer)],
            None => {
                let stored = ty.seq.iter().take_while(|id| !spec.attributes[**id].is_left_out());
                let others = ty.params.iter().chain(&ty.instances).filter(|id| !spec.attributes[**id].is_left_out());
                stored.chain(others).map(|id| member(*id, names.take(&spec.attributes[*id].id), Layer::Whole)).collect()
            }
        };
        // Generated code has a view of each record, and two types for each union.
        let unions = members.iter().filter(|it| matches!(spec.attributes[it.attribute].kind, Kind::Switch(..)));
        let suffixes = unions.flat_map(|it| [it.name.clone(), format!("{}_view", it.name)]).chain(["view".into()]);
        let wanted = match (&wraps, ty.outer) {
            (Some((.., name)), _) => vec![name.clone()],
            (None, Some(outer)) => vec![ty.name.clone(), format!("{}_{}", spec.types[outer].name, ty.name)],
            (None, None) => vec![ty.name.clone()],
        };
        let name = self.names.take_with(&Vec::from_iter(wanted.iter().map(String::as_str)), &Vec::from_iter(suffixes));
        let extra = Extra {
            slack: names.take("unparsed"),
            stream_start: names.take("stream_start"),
            stream_size: names.take("stream_size"),
        };
        let wraps = wraps.map(|(attribute, layer, _)| (attribute, layer));
        self.records.push(Record { name, variant, wraps, sites: Vec::new(), members, extra });
        self.records.len() - 1
    }

    /// Finds the records that a member leads to.
    fn follow(&mut self, record: RecordId, member: usize) {
        let site = Site { record, member, case: 0 };
        let holder = &self.records[record];
        let Member { attribute: id, layer, ref name, .. } = holder.members[member];
        let attribute = &self.spec.attributes[id];
        let inner = match layer {
            Layer::Whole if needs_wrapper(attribute) => Some(Layer::Element),
            Layer::Whole | Layer::Element if attribute.has(Remedy::Boxed) => Some(Layer::Content),
            _ => None,
        };
        if let Some(layer) = inner {
            let name = format!("{}_{name}_item", holder.name);
            let variant = Variant { has_slack: false, positions: Vec::new(), running: None, ..holder.variant.clone() };
            let wrapper = self.add(variant, Some((id, layer, name)));
            self.records[wrapper].sites.push(site);
            self.records[record].members[member].wrapper = Some(wrapper);
            return;
        }
        for (case, kind) in attribute.kind.alternatives().into_iter().enumerate() {
            let site = Site { case, ..site };
            let target = self.variant(site, attribute, kind).map(|variant| self.record_for(variant, site));
            self.records[record].members[member].targets.push(target);
        }
    }

    fn variant(&mut self, site: Site, attribute: &Attribute, kind: &Kind) -> Option<Variant> {
        let spec = self.spec;
        let Kind::User(id, arguments) = kind else { return None };
        let ty = &spec.types[*id];
        let holder = &self.records[site.record];
        let stream = match (&attribute.io, holder.variant.stream) {
            _ if !ty.needs.contains(&Need::Stream) => None,
            _ if attribute.is_bounded() => Some(Stream::Own),
            (Some(io), _) if io.is_member("_root", "_io") && spec.types[attribute.owner].file == 0 => {
                Some(Stream::File)
            }
            (None, Some(Stream::File)) => Some(Stream::File),
            (Some(_), _) | (None, Some(_)) => Some(Stream::Outer),
            (None, None) => {
                self.needs.insert((holder.variant.ty, Need::Stream));
                None
            }
        };
        let last = ty.seq.last().map(|id| &spec.attributes[*id]);
        let takes_rest = last.is_some_and(|last| last.condition.is_none() && runs_to_end(last));
        let fills =
            !attribute.has_tail() && ty.bits.is_some_and(|bits| Some(bits.div_ceil(8)) == attribute.fixed_size());
        let is_cut = ty.seq.iter().any(|id| spec.attributes[*id].is_left_out());
        let is_listed = holder.wraps.is_none() && attribute.repeat.is_some();
        let positions = ty.params.iter().zip(arguments).filter(|(_, argument)| is_listed && argument.is_name("_index"));
        let is_running = is_listed && arguments.iter().any(|argument| Running::of(argument, attribute).is_some());
        Some(Variant {
            running: is_running.then_some(holder.members[site.member].attribute),
            ty: *id,
            stream,
            has_slack: attribute.is_bounded() && (is_cut || !takes_rest && !fills),
            positions: positions.map(|(param, _)| *param).collect(),
        })
    }

    fn record_for(&mut self, variant: Variant, site: Site) -> RecordId {
        let needs = &self.spec.types[variant.ty].needs;
        let place = match (needs.contains(&Need::Site), needs.contains(&Need::Holder)) {
            (true, _) => Some(site),
            (false, true) => Some(Site { member: 0, case: 0, ..site }),
            (false, false) => None,
        };
        // A type that contains itself would get a new record at each level, so it stops at two.
        let is_same = |id: &RecordId| self.records[*id].wraps.is_none() && self.records[*id].variant == variant;
        let around = std::iter::successors(Some(site.record), |id| Some(self.records[*id].sites.first()?.record));
        let same = Vec::from_iter(around.take_while(|id| *id != ROOT).filter(is_same));
        let key = (variant, place);
        let known = self.known.get(&key).or(same.first().filter(|_| same.len() > 1)).copied();
        let record = known.unwrap_or_else(|| self.add(key.0.clone(), None));
        self.known.insert(key, record);
        self.records[record].sites.push(site);
        record
    }
}

pub(super) fn runs_to_end(attribute: &Attribute) -> bool {
    matches!(attribute.size, Some(Size::ToEnd)) || matches!(attribute.repeat, Some(Repeat::ToEnd))
}

/// Whether an element has more to it than a list or a link can say of what it holds.
fn needs_wrapper(attribute: &Attribute) -> bool {
    let is_field =
        attribute.names.is_some() || attribute.contents.is_some() || matches!(attribute.kind, Kind::Bits { .. });
    let is_plain = match &attribute.kind {
        Kind::Value(_) | Kind::Param(_) => return false,
        Kind::Number { .. } => true,
        Kind::User(_, arguments) => {
            let is_shared = |argument: &Ast| !argument.mentions("_index") && !argument.mentions("_io");
            arguments.iter().all(|it| is_shared(it) || it.is_name("_index") || Running::of(it, attribute).is_some())
        }
        _ => false,
    };
    if attribute.repeat.is_some() || attribute.has(Remedy::Counted) {
        is_field || !is_plain || attribute.is_bounded() || attribute.valid.is_some()
    } else {
        attribute.has(Remedy::Wrapped) || is_field && attribute.is_instance
    }
}
