//! Drafts a schema until the checker accepts it.

use std::collections::{BTreeMap, BTreeSet};

use layoutc_spec::{Code, Diagnostic, MANIFEST};

use super::alignment::Alignment;
use super::emit::{Draft, Part, file_id};
use super::load::load;
use super::spec::*;
use super::storage::NO_LIST_OF_BITS;
use super::syntax::Ast;
use crate::{Converted, Error, File, Note};

/// How many drafts an import may take. Each one mends all that was wrong with the one before.
const MAX_DRAFTS: usize = 100;

/// Makes a schema that passes the checker from a `.ksy` file. Each part that is not carried over has a note.
///
/// `read` gives the text of an entry of `meta/imports`, with `.ksy` added. A relative entry is joined to the folder of
/// the file that has it, and an absolute one keeps its leading `/`.
///
/// # Errors
/// If a file is not valid Kaitai Struct or cannot be read, or if nothing of the format can be carried over.
pub fn import(ksy: &File, read: &dyn Fn(&str) -> Option<String>) -> Result<Converted, Error> {
    let mut importer = Importer { spec: load(ksy, read)?, is_plain: false };
    let spec = &importer.spec;
    if let Some(param) = spec.types[0].params.first() {
        let message = "a whole file has no parameters; import a file that uses this type";
        return Err(Error(spec.note(0, spec.attributes[*param].line, message)));
    }
    importer.give_up_straddling_bits();
    (0..importer.spec.types.len()).for_each(|ty| importer.give_up_lists_of_bits(ty));
    for _ in 0..MAX_DRAFTS {
        importer.give_up_holders_of_cut_types();
        if let Some(converted) = importer.attempt()? {
            return Ok(converted);
        }
    }
    Err(Error::new(&ksy.name, 1, "too much of this file cannot be carried over"))
}

struct Importer {
    spec: Spec,
    /// The notes have links that lead nowhere in a schema, so they are written as plain text.
    is_plain: bool,
}

impl Importer {
    /// A schema, or `None` if the spec was changed for another attempt.
    fn attempt(&mut self) -> Result<Option<Converted>, Error> {
        let draft = Draft::new(&self.spec, self.is_plain)?;
        if !draft.needs.is_empty() {
            draft.needs.iter().for_each(|(ty, need)| _ = self.spec.types[*ty].needs.insert(*need));
            return Ok(None);
        }
        let failures = draft.failures.iter().filter(|(part, _)| !matches!(part, Part::Alias(_)));
        let failures = BTreeMap::from_iter(failures.cloned());
        if !failures.is_empty() {
            return failures.into_iter().try_for_each(|(part, reason)| self.give_up(part, reason)).map(|()| None);
        }
        let files = vec![File::new(MANIFEST, &draft.text)];
        let converted = Converted { name: file_id(&self.spec, 0), files, notes: Vec::new() };
        let Err(errors) = converted.load() else {
            return Ok(Some(Converted { notes: self.notes(&draft)?, ..converted }));
        };
        if errors.iter().any(|error| error.code == Code::BadReference) && !self.is_plain {
            self.is_plain = true;
            return Ok(None);
        }
        let lines = draft.lines()?;
        let mut seen = BTreeSet::new();
        for error in errors.iter() {
            let part = lines.range(..=error.line).next_back().and_then(|(_, part)| *part).unwrap_or(Part::Type(0));
            let is_mended =
                |importer: &mut Self| matches!(part, Part::Attribute(id) if importer.mend(id, error, &draft));
            if seen.insert(part) && !is_mended(self) {
                self.give_up(part, format!("as a schema, {}", error.message))?;
            }
        }
        Ok(None)
    }

    /// Picks another spelling that may avoid an error, if one is left.
    fn mend(&mut self, id: AttributeId, error: &Diagnostic, draft: &Draft) -> bool {
        let attribute = &self.spec.attributes[id];
        let is_stored = !matches!(attribute.kind, Kind::Value(_));
        let is_switch = matches!(attribute.kind, Kind::Switch(..));
        let is_conditional = is_stored && attribute.condition.is_some();
        let is_numbers = attribute.kind.alternatives().iter().all(|kind| matches!(kind, Kind::Number { .. }));
        let has_count = !matches!(attribute.repeat, Some(Repeat::Until(_) | Repeat::ToEnd));
        let reads_link = error.message.contains("cannot read the link");
        let is_unreadable = matches!(error.code, Code::NotAtHand | Code::MayFail | Code::Limit);

        let is_single = attribute.repeat.is_none() && attribute.valid.is_none();
        let is_record = is_single && !attribute.is_bounded() && attribute.kind.user_type().is_some();
        let may_be_empty = is_record && !self.spec.has_bytes(attribute);
        let is_sized = matches!(attribute.size, Some(Size::Bytes(_))) && attribute.contents.is_none();
        let is_string = is_single && is_sized && matches!(attribute.kind, Kind::Bytes | Kind::Text(_));
        let remedies = [
            (Remedy::Unpadded, Alignment::of(attribute).is_some()),
            (Remedy::Union, is_switch && is_numbers),
            (Remedy::Wrapped, is_conditional && reads_link),
            (Remedy::Stored, error.message.contains("the model") || error.message.contains("already, so")),
            (Remedy::Emptied, is_conditional && is_unreadable && is_string),
            (Remedy::Optional, is_conditional && is_unreadable && may_be_empty),
            (Remedy::Counted, is_conditional && is_unreadable && has_count),
            (Remedy::Boxed, is_switch && attribute.size.is_some() && error.message.contains("leads out of")),
        ];
        remedies.into_iter().filter(|(_, may_help)| *may_help).any(|(remedy, _)| match remedy {
            Remedy::Stored => self.keep_stored(id, draft),
            _ => self.spec.attributes[id].apply(remedy),
        })
    }

    /// Keeps in the model the lengths and offsets that an attribute's conditions or offset read, and says whether any is new.
    fn keep_stored(&mut self, reader: AttributeId, draft: &Draft) -> bool {
        let mut read = BTreeSet::new();
        let mut waiting = vec![reader];
        while let Some(reader) = waiting.pop() {
            let direct = draft.reads.range((reader, 0)..(reader + 1, 0)).map(|(_, id)| *id);
            waiting.extend(direct.filter(|id| read.insert(*id)));
        }
        read.into_iter().filter(|id| self.spec.attributes[*id].remedies.insert(Remedy::Stored)).count() > 0
    }

    fn give_up(&mut self, part: Part, reason: String) -> Result<(), Error> {
        match part {
            Part::Attribute(id) => self.lose(id, reason),
            Part::Alias(id) => _ = self.spec.attributes[id].apply(Remedy::Unnamed),
            Part::Check(id) => {
                let attribute = &mut self.spec.attributes[id];
                attribute.valid = None;
                let message = format!("the `valid` of `{}` is left out: {reason}", attribute.id);
                let (owner, line) = (attribute.owner, attribute.line);
                self.spec.notes.push(self.spec.note(owner, line, message));
            }
            Part::Type(0) => {
                return Err(Error(self.spec.note(
                    0,
                    self.spec.types[0].line,
                    format!("this cannot be imported: {reason}"),
                )));
            }
            Part::Type(ty) => {
                let reason = format!("`{}` cannot be carried over: {reason}", self.spec.types[ty].name);
                let uses =
                    |attribute: &Attribute| attribute.kind.alternatives().iter().any(|it| it.user_type() == Some(ty));
                self.lose_all(|_, attribute| uses(attribute).then(|| reason.clone()));
            }
        }
        Ok(())
    }

    /// Makes an attribute raw bytes if its end can be found without reading it, and else leaves it out.
    fn lose(&mut self, id: AttributeId, reason: String) {
        let attribute = &mut self.spec.attributes[id];
        let is_raw = attribute.loss.is_none() && attribute.is_bounded();
        let terminator = attribute.terminator.filter(|_| attribute.size.is_none());
        *attribute = Attribute {
            kind: Kind::Bytes,
            terminator,
            names: None,
            contents: None,
            valid: None,
            pad_right: None,
            process: None,
            remedies: attribute.remedies.iter().copied().filter(|remedy| *remedy != Remedy::Boxed).collect(),
            loss: Some(Loss { is_raw, reason }),
            ..attribute.clone()
        };
    }

    /// Loses each attribute for which there is a reason, and says whether there was any.
    fn lose_all(&mut self, reason: impl Fn(&Spec, &Attribute) -> Option<String>) -> bool {
        let kept = self.spec.attributes.iter().enumerate().filter(|(_, attribute)| !attribute.is_left_out());
        let lost = Vec::from_iter(kept.filter_map(|(id, attribute)| Some((id, reason(&self.spec, attribute)?))));
        lost.into_iter().map(|(id, reason)| self.lose(id, reason)).count() > 0
    }

    /// A type whose `seq` is cut short has no known end, so it can only be read within a size.
    fn give_up_holders_of_cut_types(&mut self) {
        let reason = |spec: &Spec, attribute: &Attribute| {
            let rows = attribute.unsized_types().into_iter().flat_map(|ty| &spec.types[ty].seq);
            let cut = rows.map(|id| &spec.attributes[*id]).find(|row| row.is_left_out())?;
            let reason = &cut.loss.as_ref()?.reason;
            let place = spec.note(cut.owner, cut.line, reason);
            Some(if reason.starts_with(INNER) { reason.clone() } else { format!("{INNER} `{}` at {place}", cut.id) })
        };
        while self.lose_all(reason) {}
    }

    /// Kaitai Struct lets a record start within the byte in which the bits before it end. A schema does not.
    fn give_up_straddling_bits(&mut self) {
        let spec = &self.spec;
        let is_bits = |attribute: &Attribute| matches!(attribute.kind, Kind::Bits { .. });
        let starts_with_bits = |it: &Attribute| spec.reaches(it, |seq| &seq[..seq.len().min(1)], is_bits);
        let mut open = BTreeSet::new();
        for ty in &spec.types {
            let mut taken = 0;
            for attribute in ty.seq.iter().map(|id| &spec.attributes[*id]) {
                taken = match attribute.kind {
                    Kind::Bits { len, .. } => (taken + spec.bits(attribute).unwrap_or(len) % 8) % 8,
                    _ => 0,
                };
                open.extend((taken > 0).then_some((attribute.owner, &attribute.id)));
            }
        }
        let is_open = |attribute: &Attribute| open.contains(&(attribute.owner, &attribute.id));
        let ends_open = |it: &Attribute| spec.reaches(it, |seq| &seq[seq.len().saturating_sub(1)..], is_open);
        let neighbours = spec.types.iter().flat_map(|ty| ty.seq.windows(2)).map(|pair| (pair[0], pair[1]));
        let repeated = (0..spec.attributes.len()).filter(|id| spec.attributes[*id].repeat.is_some()).map(|id| (id, id));
        let straddles = |(before, after): &(AttributeId, AttributeId)| {
            let [before, after] = [before, after].map(|id| &spec.attributes[*id]);
            !(is_bits(before) && is_bits(after)) && ends_open(before) && starts_with_bits(after)
        };
        for (_, id) in Vec::from_iter(neighbours.chain(repeated).filter(straddles)) {
            self.lose(id, "it starts within a byte, which only a field of a schema can".into());
        }
    }

    /// Makes raw bytes of each run of bit fields that has a list in it and a known size, so that what follows is kept.
    fn give_up_lists_of_bits(&mut self, ty: TypeId) {
        let seq = self.spec.types[ty].seq.clone();
        let mut run = Vec::new();
        let mut bits = Some(0_u64);
        for (index, &id) in seq.iter().enumerate() {
            let attributes = &self.spec.attributes;
            if !matches!(attributes[id].kind, Kind::Bits { .. }) {
                run.clear();
                bits = Some(0);
                continue;
            }
            run.push(id);
            bits = bits.zip(self.spec.bits(&attributes[id])).and_then(|(before, own)| before.checked_add(own));
            // Whatever is not made of bit fields starts on a byte, and nothing follows the top level.
            let is_last = seq.get(index + 1).map_or(ty == 0, |next| {
                let next = &attributes[*next];
                next.condition.is_none() && (next.is_bounded() || matches!(next.kind, Kind::Number { .. }))
            });
            let Some(total) = bits.filter(|bits| bits.is_multiple_of(8) || is_last) else { continue };
            let is_list =
                |it: &Attribute| it.repeat.is_some() && matches!(it.kind, Kind::Bits { len, .. } if len % 8 != 0);
            if run.iter().any(|id| is_list(&attributes[*id])) {
                let others = run[1..].iter().map(|id| format!("; those bytes also hold `{}`", attributes[*id].id));
                let reason = format!("{NO_LIST_OF_BITS}{}", String::from_iter(others));
                let first = &mut self.spec.attributes[run[0]];
                first.size = Some(Size::Bytes(Ast::Int(total.div_ceil(8).into(), false)));
                first.repeat = None;
                self.lose(run[0], reason);
                self.spec.types[ty].seq.retain(|id| !run[1..].contains(id));
            }
            run.clear();
            bits = Some(0);
        }
    }

    /// What the final draft lacks.
    fn notes(&self, draft: &Draft) -> Result<Vec<Note>, Error> {
        let spec = &self.spec;
        let mut notes = BTreeSet::from_iter(spec.notes.iter().cloned());
        for (id, attribute) in spec.attributes.iter().enumerate().filter(|(_, it)| draft.types.contains(&it.owner)) {
            let name = &attribute.id;
            let message = match &attribute.loss {
                Some(Loss { is_raw: true, reason }) => format!("`{name}` is raw bytes: {reason}"),
                Some(Loss { reason, .. }) if attribute.is_instance => format!("`{name}` is left out: {reason}"),
                Some(Loss { reason, .. }) if spec.types[0].seq.first() == Some(&id) => {
                    return Err(Error(spec.note(
                        0,
                        attribute.line,
                        format!("layoutc cannot import the first attribute, `{name}`, or find its end: {reason}"),
                    )));
                }
                Some(Loss { reason, .. }) => format!("`{name}` and what follows it are raw bytes: {reason}"),

                None if draft.failures.iter().any(|(part, _)| *part == Part::Alias(id)) => {
                    format!("`{name}` has no `let` of its own, and is written out where it is read")
                }
                None => continue,
            };
            notes.insert(spec.note(attribute.owner, attribute.line, message));
        }
        for (id, ty) in spec.types.iter().enumerate() {
            if ty.file == 0 && !draft.types.contains(&id) && !(ty.seq.is_empty() && ty.instances.is_empty()) {
                notes.insert(spec.note(
                    id,
                    ty.line,
                    format!("the type `{}` is left out: nothing leads to it", ty.name),
                ));
            }
        }
        Ok(notes.into_iter().collect())
    }
}

/// How the reason starts when the fault is in an attribute of an inner type.
const INNER: &str = "its end depends on";
