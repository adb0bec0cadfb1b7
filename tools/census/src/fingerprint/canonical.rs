//! The canonical form of a test.

use std::borrow::Cow;

use foldhash::HashSet;
use layoutc_spec::{
    Base, Choice, Chunking, Coding, Computed, Element, Expr, ExprKind, FieldId, Format, Formula, Function, LinkId,
    Packing, Position, RecordId, Role, Rule, SectionId, Shape, TableIndex, Test, Type,
};

use super::Fingerprints;
use super::words::{Joined, Tagged, Word};
use crate::{Digest, Subject};

/// Text, or something that stands for further parts.
#[derive(Clone)]
pub enum Part<'f> {
    Text(Cow<'f, str>),
    /// A test, without its record.
    Subject(Subject),
    Rule(FieldId, &'f Rule),
    /// A record, and every way to it.
    Record(RecordId),
    Field(FieldId),
    /// Where a field ends, whatever it holds.
    End(FieldId),
    Link(LinkId),
    Base(&'f Base),
    /// How a link's bytes are compressed.
    Packing(&'f Packing),
    Case(LinkId, usize),
    /// The conditions of a union's cases up to this one, which is picked only if none before it is.
    Conditions(LinkId, usize),
    Layout,
    Expr(&'f Expr),
}

/// Writes parts out. A chain of them may be as long as a schema, so they wait on a stack and not in recursive calls.
#[derive(Clone)]
pub struct Canonical<'s, 'f> {
    format: &'f Format,
    shared: &'s Fingerprints<'f>,
    pub text: String,
    /// The parts that the current one stands for, in order.
    parts: Vec<Part<'f>>,
    /// What is written out already, and is only named from then on.
    written: HashSet<(RecordId, &'f str)>,
}

impl<'s, 'f> Canonical<'s, 'f> {
    /// The parts that every test depends on come with the first that is written.
    pub fn new(shared: &'s Fingerprints<'f>) -> Self {
        let format = shared.format;
        let mut this = Self { format, shared, text: String::new(), parts: Vec::new(), written: HashSet::default() };
        this.choice(&format.big_endian);
        this.choice(&format.encoding);
        this
    }

    pub fn digest(&self) -> Digest {
        Digest::of(self.text.as_bytes())
    }

    pub fn write(&mut self, parts: impl IntoIterator<Item = Part<'f>>) {
        self.write_filtered(parts, |_| true);
    }

    /// The fields that are among these parts, or among those that they stand for.
    pub fn fields_of(mut self, parts: impl IntoIterator<Item = Part<'f>>) -> HashSet<FieldId> {
        let mut fields = HashSet::default();
        let mut ends = HashSet::default();
        let mut conditions = HashSet::default();
        self.write_filtered(parts, |part| match *part {
            Part::Text(_) => false,
            Part::Field(field) => fields.insert(field),
            Part::End(field) => ends.insert(field),
            Part::Conditions(link, case) => conditions.insert((link, case)),
            _ => true,
        });
        fields
    }

    fn write_filtered(&mut self, parts: impl IntoIterator<Item = Part<'f>>, mut keep: impl FnMut(&Part) -> bool) {
        self.parts.extend(parts);
        let mut stack = Vec::from_iter(self.parts.drain(..).rev());
        while let Some(part) = stack.pop() {
            if keep(&part) {
                self.expand(part);
                stack.extend(self.parts.drain(..).rev());
            }
        }
    }

    fn expand(&mut self, part: Part<'f>) {
        match part {
            Part::Text(text) => self.text += &text,
            Part::Subject(subject) => self.subject(subject),
            Part::Rule(field, rule) => self.rule(field, rule),
            Part::Record(record) => self.record(record),
            Part::Field(field) => self.field(field),
            Part::End(field) => self.end(field),
            Part::Link(link) => self.link(link),
            Part::Base(base) => self.base(base),
            Part::Packing(packing) => self.packing(packing),
            Part::Case(link, case) => self.case(link, case),
            Part::Conditions(link, case) => self.conditions(link, case),
            Part::Layout => self.layout(),
            Part::Expr(expr) => self.expr(expr),
        }
    }

    fn push(&mut self, part: Part<'f>) {
        self.parts.push(part);
    }

    fn word(&mut self, word: impl Word) {
        self.text(Joined(word, " "));
    }

    /// Adds text, at once if no part waits before it.
    fn text(&mut self, word: impl Word) {
        if self.parts.is_empty() {
            return word.spell(&mut self.text);
        }
        let mut text = String::with_capacity(32);
        word.spell(&mut text);
        self.push(Part::Text(text.into()));
    }

    /// Names an item, and says whether it is still to be written out.
    fn name(&mut self, record: RecordId, name: &'f str) -> bool {
        self.word(Joined(self.format[record].name.as_str(), Joined(".", name)));
        self.written.insert((record, name))
    }

    fn formulas(&mut self, formulas: impl IntoIterator<Item = &'f Formula>) {
        self.parts.extend(formulas.into_iter().map(|formula| Part::Expr(&formula.expr)));
    }

    fn optional<const N: usize>(&mut self, formulas: [&'f Option<Formula>; N]) {
        for formula in formulas {
            self.formulas(formula);
            self.push(Part::Text(";".into()));
        }
    }

    fn choice(&mut self, choice: &'f Choice<impl Word>) {
        for (when, value) in &choice.cases {
            self.formulas([when]);
            self.word(value);
        }
        self.word(&choice.otherwise);
    }

    fn subject(&mut self, subject: Subject) {
        let format = self.format;
        match subject {
            Subject::Claim(index) => {
                let claim = &format.claims[index];
                self.word(claim.rate);
                self.optional([&claim.over, &claim.when]);
                match &claim.test {
                    Test::Holds(test) => self.formulas([test]),
                    Test::Probe(name) => self.word(Tagged("Probe", name)),
                    Test::Uncheckable(why) => self.word(Tagged("Uncheckable", why)),
                }
            }
            Subject::Rule(field, index) => self.push(Part::Rule(field, &format[field].rules[index])),
            Subject::Indices(link) => {
                self.push(Part::Link(link));
                format[link].index.iter().for_each(|index| self.index(index));
            }
            Subject::Computed(link) => self.push(Part::Link(link)),
            Subject::Trailer(link) => {
                self.push(Part::Link(link));
                self.parts.extend(format[link].packing.iter().map(Part::Packing));
            }
            Subject::Layout => {
                self.optional([&format.layout.checked_when]);
                self.push(Part::Layout);
            }
        }
    }

    fn rule(&mut self, id: FieldId, rule: &'f Rule) {
        let field = &self.format[id];
        self.push(Part::Field(id));
        self.optional([&field.checked_when]);
        match (rule, &field.role) {
            (Rule::Holds(formula), _) | (Rule::Computed, Role::Computed(formula)) => self.formulas([formula]),
            (Rule::Constant, Role::Constant(value)) => self.word(value),
            (Rule::Index(index), _) => self.index(index),
            (Rule::Allowed(values), _) => self.word(Tagged("Allowed", values)),
            (Rule::Boolean, _) => self.word("Boolean"),
            (Rule::Constant | Rule::Computed, _) => unreachable!("these rules come from the field's role"),
        }
    }

    fn index(&mut self, index: &'f TableIndex) {
        self.push(Part::Link(index.table));
        self.word(index.none);
        if index.owner.kind != ExprKind::File {
            self.push(Part::Expr(&index.owner));
        }
    }

    fn record(&mut self, id: RecordId) {
        let record = &self.format[id];
        if self.name(id, "") {
            self.optional([&record.size]);
            record.big_endian.iter().for_each(|order| self.choice(order));
            if record.passes_on() {
                record.parameters.iter().for_each(|parameter| self.optional([&parameter.next]));
            }
            self.parts.extend_from_slice(&self.shared.outlines[id.0]);
        }
    }

    fn field(&mut self, id: FieldId) {
        let field = &self.format[id];
        if self.name(id.record, &field.name) {
            self.word((field.size, field.ty));
            if field.coding != Coding::Whole || field.big_endian.is_some() {
                self.word((field.coding, field.big_endian));
            }
            self.push(Part::End(id));
        }
    }

    fn end(&mut self, id: FieldId) {
        let field = &self.format[id];
        if let Some(digest) = self.shared.field_ends.get(&id) {
            return self.word(digest);
        }
        self.word(field.offset.unwrap_or(0) + field.size);
        self.optional([&field.when, &field.width]);
        if let Coding::Varint(kind) = field.coding {
            self.word(kind);
        }
        self.parts.extend(id.follows(self.format).map(Part::End).or(field.after.map(Part::Link)));
    }

    fn link(&mut self, id: LinkId) {
        let link = &self.format[id];
        if !self.name(id.record, &link.name) {
            return;
        }
        if let Some(digest) = self.shared.root_links.get(&id) {
            return self.word(digest);
        }
        self.push(Part::Record(id.record));
        self.optional([&link.when]);
        self.position(id);
        self.shape(&link.shape);
        link.tail.iter().for_each(|tail| self.word(tail));
        self.element(&link.element);
        self.formulas(&link.arguments);
        link.computed.iter().for_each(|computed| self.computed(computed));
        link.big_endian.iter().for_each(|order| self.word(order));
        self.parts.extend(link.owns.map(Part::Link));
        self.parts.extend(id.trailer(self.format).next_back().map(Part::End));
    }

    fn position(&mut self, id: LinkId) {
        let link = &self.format[id];
        match &link.position {
            Position::Inline => {
                self.optional([&link.align, &link.pad]);
                self.parts.extend(id.inline_before(self.format).map(Part::Link));
            }
            Position::After(before) => self.push(Part::Link(*before)),
            Position::Field(field) | Position::Range(field) => self.push(Part::Field(*field)),
            Position::Pinned(offset) => self.formulas([offset]),
            Position::At { field, base, scale, absent } => {
                self.push(Part::Field(*field));
                self.word(absent);
                if *scale != 1 {
                    self.word(scale);
                }
                self.push(Part::Base(base));
            }
            Position::Pool => {
                let links = self.shared.records.iter().flat_map(|record| record.links(self.format));
                let lists = links.filter(|(_, link)| link.shape == Shape::Pooled(id));
                self.parts.extend(lists.map(|(list, _)| Part::Link(list)));
            }
        }
    }

    fn base(&mut self, base: &'f Base) {
        match base {
            Base::File => self.word("File"),
            Base::Record => self.word("Record"),
            Base::Section(section) => self.section(*section),
            Base::Other(offset) => self.formulas([offset]),
        }
    }

    fn shape(&mut self, shape: &'f Shape) {
        self.word(matches!(shape, Shape::Size(_)));
        match shape {
            Shape::One => self.word("One"),
            Shape::Rest => self.word("Rest"),
            Shape::Count(formula) | Shape::Size(formula) | Shape::Until(formula) => self.formulas([formula]),
            Shape::Within(size) => {
                self.word("Within");
                self.optional([size]);
            }
            Shape::Terminated => self.word("Terminated"),
            Shape::Pooled(pool) => self.push(Part::Link(*pool)),
        }
    }

    fn element(&mut self, element: &'f Element) {
        match element {
            Element::Scalar(ty) => self.word(Tagged("Scalar", ty)),
            Element::Array(ty, lanes) => self.word(Joined("Array", (ty, lanes))),
            Element::Narrow(ty, width) => {
                if !ty.is_unsigned() {
                    self.word("Signed");
                }
                self.formulas([width]);
            }
            Element::Bytes => self.word("Bytes"),
            Element::Padding => self.word("Padding"),
            Element::Text(encoding) => self.word(Tagged("Text", encoding)),
            Element::Record(record) => self.push(Part::Record(*record)),
            // Stored fingerprints have this word in quotes, as they have "element" and "if".
            Element::Union(_) => self.word(r#""union""#),
        }
    }

    fn packing(&mut self, packing: &'f Packing) {
        self.choice(&packing.codec);
        self.optional([&packing.key]);
        self.parts.extend(packing.decoded_size.map(Part::Field));
        if let Some(Chunking { when, chunks, .. }) = &packing.chunking {
            self.optional([when]);
            self.word(((chunks.size, chunks.align), (chunks.stride, chunks.big_endian)));
            self.word(vec![chunks.offset, Some(chunks.stored_size), chunks.decoded_size, chunks.is_compressed]);
        }
    }

    fn computed(&mut self, computed: &'f Computed) {
        self.word("Computed");
        self.formulas(computed.formulas());
        if let Computed::Table(table) = computed {
            self.word((table.keys, &table.cells));
        }
    }

    fn case(&mut self, link: LinkId, index: usize) {
        let case = &self.format[link].element.cases()[index];
        self.parts.extend([Part::Link(link), Part::Conditions(link, index)]);
        self.element(&case.element);
        if case.shape != Shape::One {
            self.shape(&case.shape);
        }
        self.formulas(&case.arguments);
    }

    fn conditions(&mut self, link: LinkId, case: usize) {
        if let Some(digest) = self.shared.conditions.get(&(link, case)) {
            return self.word(digest);
        }
        self.parts.extend(case.checked_sub(1).map(|before| Part::Conditions(link, before)));
        self.optional([&self.format[link].element.cases()[case].when]);
    }

    fn section(&mut self, id: SectionId) {
        let section = &self.format[id];
        self.word(&section.name);
        self.optional([&section.align, &section.pad_to]);
        self.parts.extend([section.start, section.size, section.end].into_iter().flatten().map(Part::Field));
    }

    fn layout(&mut self) {
        let format = self.format;
        self.optional([&format.layout.pad_to]);
        self.word(format.layout.optional_tail);
        (0..format.layout.sections.len()).for_each(|section| self.section(SectionId(section)));
        for &record in &self.shared.records {
            for (id, link) in record.links(format) {
                self.push(Part::Link(id));
                self.optional([&link.align, &link.pad]);
                self.word((link.section, link.empty_at_section_start));
                if link.is_shared {
                    self.word("Shared");
                }
            }
            if let Some(reorder) = &format[record].reorder {
                self.formulas([&reorder.when]);
                self.parts.extend(reorder.links.iter().copied().map(Part::Link));
            }
        }
    }

    fn expr(&mut self, expr: &'f Expr) {
        self.text("(");
        match &expr.kind {
            ExprKind::Field(_, field) => self.push(Part::Field(*field)),
            ExprKind::Link(_, link) => self.push(Part::Link(*link)),
            ExprKind::Let(_, id) => {
                let named = &self.format[*id];
                if self.name(id.record, &named.name) {
                    self.formulas([&named.value]);
                }
            }
            ExprKind::Case(union, index) => {
                if let Type::Union(link) = union.ty {
                    self.push(Part::Case(link, *index));
                }
            }
            ExprKind::Measure(measure, _, link) => {
                self.word(measure);
                self.push(Part::Link(*link));
            }
            ExprKind::MeasureField(measure, _, field) => {
                self.word(measure);
                self.push(Part::Field(*field));
            }
            ExprKind::SectionStart(section) => {
                self.section(*section);
                self.push(Part::Layout);
            }
            ExprKind::Call(function, arguments) => {
                self.word(function);
                match (function, arguments.first().map(|argument| &argument.kind)) {
                    (Function::Placed | Function::Uncovered, _) => self.push(Part::Layout),
                    (Function::DecodedSize | Function::ContentCrc, Some(ExprKind::Link(_, link))) => {
                        self.parts.extend(self.format[*link].packing.iter().map(Part::Packing));
                    }
                    _ => {}
                }
            }
            ExprKind::Binary(operator, ..) => self.word(operator),
            ExprKind::Fold(fold, ..) => self.word(fold),
            ExprKind::In(_, values) => self.word(values),
            ExprKind::Parent(_) => self.word("Parent"),
            ExprKind::Parameter(_, id) => self.word(Tagged("Parameter", id.index)),
            ExprKind::Element(..) => self.word(r#""element""#),
            ExprKind::If(..) => self.word(r#""if""#),
            ExprKind::Literal(value) => self.word(Tagged("Literal", value)),
            ExprKind::This => self.word("This"),
            ExprKind::File => self.word("File"),
            ExprKind::Bound(depth) => self.word(Tagged("Bound", depth)),
        }
        self.parts.extend(expr.operands().into_iter().map(Part::Expr));
        self.push(Part::Text(")".into()));
    }
}
