//! Hashes of what a test means, so that a report lends no verdict to a test that has changed since.
//!
//! A test is spelled out with everything that it reads, and with the links that lead to its record. Items go by
//! name and not by position, so adding a field elsewhere changes nothing.

use std::collections::HashSet;
use std::fmt::{Debug, Write};

use layoutc_spec::{
    Base, Element, Expr, ExprKind, FieldId, Format, Formula, Function, LinkId, Position, RecordId, Role, Rule,
    SectionId, Shape, TableIndex, Test,
};

use crate::{Digest, Subject};

pub fn of_field(format: &Format, field: FieldId) -> Digest {
    let mut spelling = Spelling::new(format);
    spelling.record(field.record);
    spelling.field(field);
    Digest::of(spelling.text.as_bytes())
}

pub fn of_check(format: &Format, subject: Subject) -> Digest {
    Digest::of(Spelling::of(format, subject).text.as_bytes())
}

/// The fields on which the outcome of a check depends.
pub fn fields_read(format: &Format, subject: Subject) -> HashSet<FieldId> {
    Spelling::of(format, subject).fields
}

struct Spelling<'f> {
    format: &'f Format,
    text: String,
    fields: HashSet<FieldId>,
    /// What is spelled out already, and is only named from then on.
    spelled: HashSet<(RecordId, &'f str)>,
}

impl<'f> Spelling<'f> {
    fn new(format: &'f Format) -> Self {
        let mut this = Self { format, text: String::new(), fields: HashSet::new(), spelled: HashSet::new() };
        this.choice(&format.big_endian);
        this.choice(&format.encoding);
        this
    }

    fn of(format: &'f Format, subject: Subject) -> Self {
        let mut this = Self::new(format);
        this.record(subject.record(format));
        match subject {
            Subject::Claim(index) => {
                let claim = &format.claims[index];
                this.word(claim.rate);
                this.optional([&claim.over, &claim.when]);
                match &claim.test {
                    Test::Holds(test) => this.expr(&test.expr),
                    other => this.word(other),
                }
            }
            Subject::Rule(field, index) => this.rule(field, &format[field].rules[index]),
            Subject::Indices(link) => {
                this.link(link);
                this.index(format[link].index);
            }
            Subject::Layout => {
                this.optional([&format.layout.checked_when]);
                this.layout();
            }
        }
        this
    }

    fn word(&mut self, word: impl Debug) {
        _ = write!(self.text, "{word:?} ");
    }

    /// Names an item, and says whether it is still to be spelled out.
    fn name(&mut self, record: RecordId, name: &'f str) -> bool {
        self.text.extend([&self.format[record].name, ".", name, " "]);
        self.spelled.insert((record, name))
    }

    fn optional<const N: usize>(&mut self, formulas: [&Option<Formula>; N]) {
        for formula in formulas {
            formula.iter().for_each(|formula| self.expr(&formula.expr));
            self.text.push(';');
        }
    }

    fn choice(&mut self, choice: &layoutc_spec::Choice<impl Debug>) {
        for (when, value) in &choice.cases {
            self.expr(&when.expr);
            self.word(value);
        }
        self.word(&choice.otherwise);
    }

    fn rule(&mut self, id: FieldId, rule: &Rule) {
        let field = &self.format[id];
        self.field(id);
        self.optional([&field.checked_when]);
        match (rule, &field.role) {
            (Rule::Holds(formula), _) | (Rule::Computed, Role::Computed(formula)) => self.expr(&formula.expr),
            (Rule::Constant, Role::Constant(value)) => self.word(value),
            (Rule::Index(index), _) => self.index(Some(*index)),
            _ => self.word(rule),
        }
    }

    fn index(&mut self, index: Option<TableIndex>) {
        if let Some(index) = index {
            self.link(index.table);
            self.word(index.none);
        }
    }

    /// A record, and every way to it.
    fn record(&mut self, id: RecordId) {
        let format = self.format;
        if !self.name(id, "") {
            return;
        }
        self.optional([&format[id].size]);
        if format[id].size.is_none() {
            let leading = format[id].leading_fields();
            let last_certain = leading.iter().rposition(|field| field.when.is_none());
            id.fields(format)
                .take(leading.len())
                .skip(last_certain.unwrap_or(0))
                .for_each(|(field, _)| self.end(field));
        }
        id.inline_links(format).filter(|_| id != format.root).for_each(|(link, _)| self.link(link));
        for (link, _) in format.record_ids().flat_map(|record| record.links(format)) {
            let holds = |element: &Element| *element == Element::Record(id);
            match &format[link].element {
                Element::Union(cases) => {
                    for (case, _) in cases.iter().enumerate().filter(|(_, case)| holds(&case.element)) {
                        self.case(link, case);
                    }
                }
                element if holds(element) => self.link(link),
                _ => {}
            }
        }
    }

    fn field(&mut self, id: FieldId) {
        let field = &self.format[id];
        self.fields.insert(id);
        if self.name(id.record, &field.name) {
            self.word((field.size, field.ty));
            self.end(id);
        }
    }

    /// Where a field ends, whatever it holds.
    fn end(&mut self, id: FieldId) {
        let format = self.format;
        for field in std::iter::successors(Some(id), |id| id.follows(format)).map(|id| &format[id]) {
            self.word(field.offset.unwrap_or(0) + field.size);
            self.optional([&field.when, &field.width]);
        }
        format[id].after.into_iter().for_each(|link| self.link(link));
    }

    fn link(&mut self, id: LinkId) {
        let (format, link) = (self.format, &self.format[id]);
        if !self.name(id.record, &link.name) {
            return;
        }
        self.record(id.record);
        self.optional([&link.when]);
        match link.position {
            Position::Inline => {
                self.optional([&link.align, &link.pad]);
                let before = id.record.inline_links(format).rfind(|(other, _)| other.index < id.index);
                before.into_iter().for_each(|(before, _)| self.link(before));
            }
            Position::After(before) => self.link(before),
            Position::At { field, base, absent } => {
                self.field(field);
                self.word(absent);
                match base {
                    Base::Section(section) => self.section(section),
                    base => self.word(base),
                }
            }
            Position::Range(field) => self.field(field),
            Position::Pool => {
                let links = format.record_ids().flat_map(|record| record.links(format));
                links.filter(|(_, link)| link.shape == Shape::Pooled(id)).for_each(|(user, _)| self.link(user));
            }
        }
        self.word(matches!(link.shape, Shape::Size(_)));
        match &link.shape {
            Shape::Count(formula) | Shape::Size(formula) | Shape::Until(formula) => self.expr(&formula.expr),
            Shape::Pooled(pool) => self.link(*pool),
            shape => self.word(shape),
        }
        self.element(&link.element);
        link.owns.into_iter().for_each(|table| self.link(table));
        id.trailer(format).next_back().into_iter().for_each(|last| self.end(last));
    }

    fn element(&mut self, element: &Element) {
        match element {
            Element::Narrow(_, width) => self.expr(&width.expr),
            Element::Record(record) => self.record(*record),
            Element::Union(_) => self.word("union"),
            element => self.word(element),
        }
    }

    fn case(&mut self, link: LinkId, index: usize) {
        self.link(link);
        if let Element::Union(cases) = &self.format[link].element {
            self.optional([&cases[index].when]);
            self.element(&cases[index].element);
        }
    }

    fn section(&mut self, id: SectionId) {
        let section = &self.format[id];
        self.word(&section.name);
        self.optional([&section.align, &section.pad_to]);
        [section.start, section.size, section.end].into_iter().flatten().for_each(|field| self.field(field));
    }

    fn layout(&mut self) {
        let format = self.format;
        self.optional([&format.layout.pad_to]);
        self.word(format.layout.optional_tail);
        (0..format.layout.sections.len()).for_each(|section| self.section(SectionId(section)));
        for record in format.record_ids() {
            for (id, link) in record.links(format) {
                self.link(id);
                self.optional([&link.align, &link.pad]);
                self.word((link.section, link.empty_at_section_start));
            }
            if let Some(reorder) = &format[record].reorder {
                self.expr(&reorder.when.expr);
                reorder.links.iter().for_each(|link| self.link(*link));
            }
        }
    }

    fn expr(&mut self, expr: &Expr) {
        self.text.push('(');
        match &expr.kind {
            ExprKind::Field(_, field) => self.field(*field),
            ExprKind::Link(_, link) => self.link(*link),
            ExprKind::Let(_, id) => {
                if self.name(id.record, &self.format[*id].name) {
                    self.expr(&self.format[*id].value.expr);
                }
            }
            ExprKind::Case(union, index) => {
                if let layoutc_spec::Type::Union(link) = union.ty {
                    self.case(link, *index);
                }
            }
            ExprKind::Measure(measure, _, link) => {
                self.word(measure);
                self.link(*link);
            }
            ExprKind::MeasureField(measure, _, field) => {
                self.word(measure);
                self.field(*field);
            }
            ExprKind::SectionStart(section) => {
                self.section(*section);
                self.layout();
            }
            ExprKind::Call(function, _) => {
                self.word(function);
                if matches!(function, Function::Placed | Function::Uncovered) {
                    self.layout();
                }
            }
            ExprKind::Binary(operator, ..) => self.word(operator),
            ExprKind::Fold(fold, ..) => self.word(fold),
            ExprKind::In(_, values) => self.word(values),
            ExprKind::Element(..) => self.word("element"),
            ExprKind::If(..) => self.word("if"),
            leaf @ (ExprKind::Literal(_) | ExprKind::This | ExprKind::File | ExprKind::Bound(_)) => self.word(leaf),
        }
        expr.operands().into_iter().for_each(|operand| self.expr(operand));
        self.text.push(')');
    }
}
