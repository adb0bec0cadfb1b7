//! Writing a link, and checking that a reader will find it as it was written.

use layoutc_runtime::{Context, PieceRule, Result, Span, Writer};
use layoutc_spec::plan::{CasePlan, Content, Extent, Held, Item, Mobility, Piece, Start, Table, TextEnd};
use layoutc_spec::{Formula, LinkId, names};

use super::Value;
use super::eval::{Env, Operand};
use super::fields::array;
use super::numbers::wrong_kind;
use super::write::Writing;
use crate::scalar::with_int;

impl Writing<'_> {
    /// Writes a link, and gives its span.
    pub fn write_link(&self, id: LinkId, out: &mut Writer) -> Result<Span> {
        let (format, plan) = (self.interpreter.format(), &self.interpreter.plan()[id]);
        let mut span = self.write_if_present(id, out);
        if let Start::After(earlier) = plan.start {
            span = span.and_then(|span| out.expect_after(span, self.span(earlier)));
        }
        span.or_else(|error| match plan.content {
            Content::Table(..) => Err(error).within(&names::model_link(format, id)),
            _ => Err(error).within(&format[id].name),
        })
    }

    fn write_if_present(&self, id: LinkId, out: &mut Writer) -> Result<Span> {
        let plan = &self.interpreter.plan()[id];
        let value = &self.record.links[id.index];
        match (&plan.when, value) {
            (Some(when), _) if !self.env(out).test(&when.expr)? => {
                Writer::expect_absent(*value == self.interpreter.default_link(id), &when.text)?;
            }
            (_, Value::None) if plan.absent.is_some() && !matches!(plan.content, Content::Padding(_)) => {}
            (Some(when), Value::None) if plan.is_option && plan.absent.is_none() => {
                _ = Writer::expect_present::<()>(None, &when.text)?
            }
            _ => return self.place(id, value, out),
        }
        match plan.start {
            Start::Inline { .. } => out.nothing(plan.section.map(|section| section.0)),
            Start::Field(field) => out.at(self.file_offset(field), |_| Ok(0)),
            Start::After(_) | Start::At(..) | Start::Part => Span::none(),
        }
    }

    /// Writes a link's value where it belongs.
    fn place(&self, id: LinkId, value: &Value, out: &mut Writer) -> Result<Span> {
        let plan = &self.interpreter.plan()[id];
        let content = match &plan.content {
            Content::Table(table, _) => {
                return out.table(table.section.0, self.stride(table, out)?, list(value)?, self.each(&table.held));
            }
            Content::Range { table, .. } => {
                let kept = (&self.record.kept, &*self.interpreter.format()[id].name);
                return out.range(
                    table.section.0,
                    self.stride(table, out)?,
                    list(value)?,
                    kept,
                    self.each(&table.held),
                );
            }
            Content::Pool(pool) => return out.pool(pool.section.0, list(value)?, self.each(&pool.held)),
            Content::Pooled(pool) => {
                let Value::Int(first @ 0..) = *value else {
                    return Err(wrong_kind("the index of a record of the pool"));
                };
                let first = usize::try_from(first).unwrap_or(usize::MAX);
                let env = Env::alone(self.interpreter, self.file());
                return out.pooled(list(&self.file().links[pool.link.index])?, first, |record| {
                    is_last(&env, &pool.is_last, Operand::of(record))
                });
            }
            content => content,
        };
        let untrimmed = |out: &mut Writer| match &plan.computed {
            Some(computed) => self.write_computed(id, computed, out),
            None => self.content(id, content, value, out),
        };
        let write = |out: &mut Writer| {
            out.in_order(plan.big_endian.unwrap_or(out.is_big_endian()), |out| {
                let Some(trim) = &plan.trim else { return untrimmed(out) };
                let size = trim.stated_size().map(|size| self.env(out).int(size)).transpose()?;
                out.trimmed(&trim.trim, size, (&self.record.kept, &self.interpreter.format()[id].name), untrimmed)
            })
        };
        match (plan.piece.as_ref().zip(plan.section), &plan.start) {
            (Some((piece, section)), _) if piece.is_shared => {
                out.shared_piece(section.0, rule(piece, &self.env(out))?, write)
            }
            (Some((piece, section)), _) => out.piece(section.0, rule(piece, &self.env(out))?, write),
            (None, Start::Field(field)) => out.at(self.file_offset(*field), write),
            (None, _) => out.inline(write),
        }
    }

    /// The size of a record of a table, which depends only on the root.
    fn stride(&self, table: &Table, out: &Writer) -> Result<usize> {
        let stride =
            self.interpreter.plan()[table.held.record].stride.as_ref().expect("the records of a table have one size");
        Ok(self.env(out).int(stride)? as usize)
    }

    /// What writes one record of a list.
    fn each(&self, held: &Held) -> impl FnMut(&Value, usize, &mut Writer) -> Result<()> {
        let mut carried = None;
        move |record, position, out| {
            carried = self.write_held(held, record, position, carried.take(), out)?;
            Ok(())
        }
    }

    /// Writes a value at the cursor, and gives the number of its elements.
    pub fn content(&self, id: LinkId, content: &Content, value: &Value, out: &mut Writer) -> Result<usize> {
        let name = &self.interpreter.format()[id].name;
        let kept = &self.record.kept;
        match (content, value) {
            (Content::Bytes(_) | Content::Union(Some(_), _), Value::Bytes(bytes)) => out.bytes(bytes),

            (Content::Bytes(_), _) => Err(wrong_kind("bytes")),
            (Content::Packed(..), Value::Packed(packed)) => out.bytes(packed.stored()),
            (Content::Packed(..), _) => Err(wrong_kind("compressed bytes")),
            (Content::Padding(len), _) => out.padding(self.env(out).int(len)?, kept.bytes(name)),
            (Content::Text(end, own), Value::Text(text)) => out.text(text, *own, matches!(end, TextEnd::Zero)),
            (Content::Text(..), _) => Err(wrong_kind("text")),
            (Content::One(Item::Record(held)) | Content::Within(_, held), _) => {
                self.write_held(held, value, 0, None, out).map(|_| 1)
            }
            (Content::One(item @ Item::Array(..)), _) => self.items(item, &Value::List(vec![value.clone()]), out),
            (Content::One(item @ (Item::Number(ty) | Item::Narrow(ty, _))), _) => {
                let mut one = super::Numbers::new(*ty);
                one.push(value)?;
                self.items(item, &Value::Numbers(one), out)
            }
            (Content::List(item, _), _) => self.items(item, value, out),
            (Content::Owned { index, table, .. }, _) => {
                let (ty, bits) = match index {
                    Item::Narrow(ty, bits) => (*ty, self.env(out).int(bits)?),
                    Item::Number(ty) => (*ty, 8 * ty.size() as i64),
                    Item::Array(..) | Item::Record(_) => unreachable!("an index is an integer"),
                };
                with_int!(ty, |T| out.owned::<T, _>(
                    table.section.0,
                    bits,
                    list(value)?,
                    kept.dangling(name),
                    self.each(&table.held)
                ))
            }
            (Content::Union(_, cases), Value::Case(case, inner)) if let Some(case) = cases.get(*case) => {
                self.content(id, &case.content, inner, out).within(&case.name)
            }
            (Content::Union(..), _) => Err(wrong_kind("one of its cases")),
            (Content::Table(..) | Content::Range { .. } | Content::Pool(_) | Content::Pooled(_), _) => {
                unreachable!("these place their own records")
            }
        }
    }

    fn items(&self, item: &Item, values: &Value, out: &mut Writer) -> Result<usize> {
        match (item, values) {
            (Item::Number(ty), Value::Numbers(numbers)) if numbers.ty() == *ty => {
                out.bytes(&numbers.stored(out.is_big_endian())).map(|_| numbers.len())
            }
            (Item::Narrow(ty, bits), Value::Numbers(numbers)) if numbers.ty() == *ty => {
                let bits = self.env(out).int(bits)?;
                with_int!(*ty, |T| out.ints::<T>(&numbers.to_vec(), bits))
            }
            (Item::Number(ty) | Item::Narrow(ty, _), _) => Err(wrong_kind(&format!("numbers of type {}", ty.name()))),
            (Item::Array(ty, lanes), _) => out.each(list(values)?, |value, _, out| {
                out.bytes(&array(value, *ty, *lanes)?.stored(out.is_big_endian())).map(drop)
            }),
            (Item::Record(held), _) if self.interpreter.plan()[held.record].may_be_empty && held.sparse.is_none() => {
                out.each_filled(list(values)?, self.each(held))
            }
            (Item::Record(held), _) => out.each(list(values)?, self.each(held)),
        }
    }

    /// Checks, once the fields are worked out, what they say about a link.
    pub fn check_link(&self, id: LinkId, out: &mut Writer) -> Result<()> {
        let plan = &self.interpreter.plan()[id];
        let env = self.env(out);
        if !env.has(id)? {
            return Ok(());
        }
        let value = &self.record.links[id.index];
        self.check_value(id, value, &env).within(&self.interpreter.format()[id].name)?;
        if plan.is_confirmed {
            out.intend(
                self.start,
                plan.number,
                self.span(id),
                if let Value::Case(case, _) = value { Some(*case) } else { None },
            );
        }
        Ok(())
    }

    fn check_value<'e>(&self, id: LinkId, value: &'e Value, env: &Env<'e>) -> Result<()> {
        let plan = &env.interpreter.plan()[id];
        for length in &plan.lengths {
            let Formula { expr, text } = &length.expected;
            Writer::expect_length(length.unit.name(), self.length(id, length.unit), env.int(expr), text)?;
        }
        // An offset that is not stored reads as zero, so where that means none the link cannot be there.
        if let Some((field, 0)) = plan.absent
            && let Some(when) = &env.interpreter.format()[field].when
        {
            Writer::expect_absent(env.holds(&env.interpreter.plan()[field].present)?, &when.text)?;
        }
        match (&plan.content, value) {
            (Content::List(_, Extent::Until(formula)), _) => {
                let elements = Vec::from_iter(Operand::of(value).elements());
                Writer::expect_until(&elements, &formula.text, |element| is_last(env, formula, element.clone()))
            }
            (Content::Packed(_, packing), Value::Packed(packed)) => {
                Writer::expect_method(packed.method(), env.method(packing)?)
            }
            (Content::Union(size, cases), Value::Case(case, _)) if plan.checks_case => {
                // In a union with a size an earlier case may apply and still not fit.
                let is_picked = if size.is_some() {
                    env.holds(&cases[*case].when)?
                } else {
                    first_applicable(cases, env)? == Some(*case)
                };
                Writer::expect_case(is_picked, &cases[*case].name)
            }
            _ => Ok(()),
        }
    }
}

fn list(value: &Value) -> Result<&[Value]> {
    if let Value::List(items) = value { Ok(items) } else { Err(wrong_kind("a list")) }
}

fn is_last<'e>(env: &Env<'e>, formula: &'e Formula, element: Operand<'e>) -> Result<bool> {
    Ok(env.with(element, &formula.expr)? != 0)
}

fn first_applicable<'e>(cases: &'e [CasePlan], env: &Env<'e>) -> Result<Option<usize>> {
    for (index, case) in cases.iter().enumerate() {
        if env.holds(&case.when)? {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

fn rule<'e>(piece: &'e Piece, env: &Env<'e>) -> Result<PieceRule> {
    let (align, pad) = (env.int(&piece.align)?, env.int(&piece.pad)?);
    let start = match &piece.mobility {
        Mobility::Adjacent => layoutc_runtime::Start::Adjacent,
        Mobility::Free => layoutc_runtime::Start::Free,
        Mobility::Pinned(offset) => {
            layoutc_runtime::Start::Pinned(offset.as_ref().map(|offset| env.int(offset)).transpose()?)
        }
    };
    Ok(PieceRule { align, pad, empty_at_start: piece.empty_at_start, start })
}
