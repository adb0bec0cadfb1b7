//! Hashes of what a test means, so that a report lends no verdict to a test that has changed since.
//!
//! A test is spelled out with everything that it reads, and with the links that lead to its record. Items go by
//! name and not by position, so adding a field elsewhere changes nothing.

use std::fmt::{Debug, Write};

use foldhash::{HashMap, HashSet};
use layoutc_spec::{
    Base, Coding, Element, Expr, ExprKind, FieldId, Format, Formula, Function, LinkId, Position, RecordId, Role, Rule,
    SectionId, Shape, TableIndex, Test,
};

use crate::{Digest, Subject};

/// Hashes the tests of one format. It works out once what they share, so that each costs only its own size.
pub struct Fingerprints<'f> {
    pub(crate) format: &'f Format,
    /// For each record, the links that hold it, with the case where that is a union.
    holders: Vec<Vec<(LinkId, Option<usize>)>>,
    /// For each inline link of the root, the hash of it and of those before it.
    reaches: HashMap<LinkId, Digest>,
}

impl<'f> Fingerprints<'f> {
    /// Prepares to hash the tests of `format`.
    pub fn new(format: &'f Format) -> Self {
        let mut this = Self::spelling_everything(format);
        let (mut spelling, mut reaches) = (Spelling::new(&this), HashMap::default());
        for (link, _) in format.root.inline_links(format) {
            spelling.link(link);
            let digest = spelling.digest();
            spelling.text = digest.to_string();
            reaches.insert(link, digest);
        }
        this.reaches = reaches;
        this
    }

    fn spelling_everything(format: &'f Format) -> Self {
        let mut holders = vec![Vec::new(); format.records.len()];
        for (id, link) in format.record_ids().flat_map(|record| record.links(format)) {
            let cases = link.element.cases().iter().enumerate().map(|(index, case)| (&case.element, Some(index)));
            for (element, case) in cases.chain([(&link.element, None)]) {
                if let Element::Record(record) = element {
                    holders[record.0].push((id, case));
                }
            }
        }
        Self { format, holders, reaches: HashMap::default() }
    }

    pub(crate) fn of_field(&self, field: FieldId) -> Digest {
        let mut spelling = Spelling::new(self);
        spelling.record(field.record);
        spelling.field(field);
        spelling.digest()
    }

    pub(crate) fn of_check(&self, subject: Subject) -> Digest {
        let mut spelling = Spelling::new(self);
        spelling.subject(subject);
        spelling.digest()
    }

    /// All that generated code reads and writes by, without levels, prose, claims or rules that are only findings.
    /// Each `let`, constant, enum value and table has a digest of its own, since adding one changes no other code.
    pub(crate) fn of_layout(&self) -> HashSet<Digest> {
        let format = self.format;
        let mut all = Spelling::new(self);
        all.layout();
        let mut parts = Vec::new();
        for record in format.record_ids() {
            all.record(record);
            for (id, field) in record.fields(format) {
                all.field(id);
                all.word((field.offset, &field.default, field.names.map(|names| &format[names].name)));
                match &field.role {
                    Role::Computed(formula) => all.expr(&formula.expr),
                    role => all.word(role),
                }
                field.rules.iter().filter(|_| field.required).for_each(|rule| all.rule(id, rule));
            }
            for (id, link) in record.links(format) {
                (0..link.element.cases().len()).for_each(|case| all.case(id, case));
                if let Some(packing) = &link.packing {
                    all.choice(&packing.codec);
                    all.word((packing.decoded_size, &packing.rewrite));
                }
            }
            format[record].refusals.iter().for_each(|refusal| all.expr(&refusal.when.expr));
            for named in &format[record].lets {
                let mut own = Spelling::new(self);
                own.name(record, &named.name);
                own.expr(&named.value.expr);
                parts.push(own.text);
            }
        }
        for (set, row) in format.encodings.iter().flat_map(|set| set.rows.iter().map(move |row| (set, row))) {
            all.word(Vec::from_iter(set.values(format, row).iter().flatten().map(|key| &key.name)));
            all.word((&set.name, row.stored_type(), row.rule(format), row.integers));
        }
        parts.extend(format.constants.iter().map(|it| format!("{} {:?}", it.name, it.value)));
        for names in &format.enums {
            parts.extend(
                names.values.iter().map(|it| format!("{:?}", (&names.name, &it.name, it.value, &it.attributes))),
            );
        }
        let cells = |table: &'f layoutc_spec::Table| Vec::from_iter(table.rows.iter().map(|row| &row.cells));
        parts.extend(format.tables.iter().map(|it| format!("{:?}", (&it.name, &it.columns, cells(it)))));
        parts.iter().chain([&all.text]).map(|text| Digest::of(text.as_bytes())).collect()
    }
}

/// The fields on which the outcome of any of these checks depends.
pub fn fields_read(format: &Format, subjects: impl Iterator<Item = Subject>) -> HashSet<FieldId> {
    let shared = Fingerprints::spelling_everything(format);
    let mut spelling = Spelling::new(&shared);
    subjects.for_each(|subject| spelling.subject(subject));
    spelling.fields
}

struct Spelling<'f> {
    format: &'f Format,
    shared: &'f Fingerprints<'f>,
    text: String,
    fields: HashSet<FieldId>,
    /// What is spelled out already, and is only named from then on.
    spelled: HashSet<(RecordId, &'f str)>,
}

impl<'f> Spelling<'f> {
    fn new(shared: &'f Fingerprints<'f>) -> Self {
        let format = shared.format;
        let mut this =
            Self { format, shared, text: String::new(), fields: HashSet::default(), spelled: HashSet::default() };
        this.choice(&format.big_endian);
        this.choice(&format.encoding);
        this
    }

    fn digest(&self) -> Digest {
        Digest::of(self.text.as_bytes())
    }

    fn subject(&mut self, subject: Subject) {
        let format = self.format;
        self.record(subject.record(format));
        match subject {
            Subject::Claim(index) => {
                let claim = &format.claims[index];
                self.word(claim.rate);
                self.optional([&claim.over, &claim.when]);
                match &claim.test {
                    Test::Holds(test) => self.expr(&test.expr),
                    other => self.word(other),
                }
            }
            Subject::Rule(field, index) => self.rule(field, &format[field].rules[index]),
            Subject::Indices(link) => {
                self.link(link);
                self.index(format[link].index.as_ref());
            }
            Subject::Layout => {
                self.optional([&format.layout.checked_when]);
                self.layout();
            }
        }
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
            (Rule::Index(index), _) => self.index(Some(index)),
            _ => self.word(rule),
        }
    }

    fn index(&mut self, index: Option<&TableIndex>) {
        if let Some(index) = index {
            self.link(index.table);
            self.word(index.none);
            if index.owner.kind != ExprKind::File {
                self.expr(&index.owner);
            }
        }
    }

    /// A record, and every way to it.
    fn record(&mut self, id: RecordId) {
        let format = self.format;
        if !self.name(id, "") {
            return;
        }
        self.optional([&format[id].size]);
        format[id].big_endian.iter().for_each(|order| self.choice(order));
        if format[id].size.is_none() {
            let leading = format[id].leading_fields();
            let last_certain = leading.iter().rposition(|field| field.when.is_none());
            id.fields(format)
                .take(leading.len())
                .skip(last_certain.unwrap_or(0))
                .for_each(|(field, _)| self.end(field));
        }
        if id != format.root {
            id.inline_links(format).for_each(|(link, _)| self.link(link));
        }
        for &(link, case) in &self.shared.holders[id.0] {
            match case {
                Some(case) => self.case(link, case),
                None => self.link(link),
            }
        }
    }

    fn field(&mut self, id: FieldId) {
        let field = &self.format[id];
        self.fields.insert(id);
        if self.name(id.record, &field.name) {
            self.word((field.size, field.ty));
            if field.coding != Coding::Whole || field.big_endian.is_some() {
                self.word((field.coding, field.big_endian));
            }
            self.end(id);
        }
    }

    /// Where a field ends, whatever it holds.
    fn end(&mut self, id: FieldId) {
        let format = self.format;
        for field in std::iter::successors(Some(id), |id| id.follows(format)).map(|id| &format[id]) {
            self.word(field.offset.unwrap_or(0) + field.size);
            self.optional([&field.when, &field.width]);
            if let Coding::Varint(kind) = field.coding {
                self.word(kind);
            }
        }
        format[id].after.into_iter().for_each(|link| self.link(link));
    }

    fn link(&mut self, id: LinkId) {
        let (format, link) = (self.format, &self.format[id]);
        if !self.name(id.record, &link.name) {
            return;
        }
        if let Some(reach) = self.shared.reaches.get(&id) {
            return self.word(reach);
        }
        self.record(id.record);
        self.optional([&link.when]);
        match &link.position {
            Position::Inline => {
                self.optional([&link.align, &link.pad]);
                let before = id.record.inline_links(format).rfind(|(other, _)| other.index < id.index);
                before.into_iter().for_each(|(before, _)| self.link(before));
            }
            Position::After(before) => self.link(*before),
            Position::Field(field) => self.field(*field),
            Position::Pinned(offset) => self.expr(&offset.expr),
            Position::At { field, base, scale, absent } => {
                self.field(*field);
                self.word(absent);
                if *scale != 1 {
                    self.word(scale);
                }
                match base {
                    Base::Section(section) => self.section(*section),
                    Base::Other(base) => self.expr(&base.expr),
                    base => self.word(base),
                }
            }
            Position::Range(field) => self.field(*field),
            Position::Pool => {
                let links = format.record_ids().flat_map(|record| record.links(format));
                links.filter(|(_, link)| link.shape == Shape::Pooled(id)).for_each(|(user, _)| self.link(user));
            }
        }
        self.word(matches!(link.shape, Shape::Size(_)));
        self.shape(&link.shape);
        self.element(&link.element);
        link.arguments.iter().for_each(|argument| self.expr(&argument.expr));
        link.big_endian.iter().for_each(|order| self.word(order));
        link.owns.into_iter().for_each(|table| self.link(table));
        id.trailer(format).next_back().into_iter().for_each(|last| self.end(last));
    }

    fn shape(&mut self, shape: &Shape) {
        match shape {
            Shape::Count(formula) | Shape::Size(formula) | Shape::Until(formula) => self.expr(&formula.expr),
            Shape::Within(Some(size)) => {
                self.word("within");
                self.expr(&size.expr);
            }
            Shape::Padded(size, filler) => {
                self.word(("padded", filler));
                self.expr(&size.expr);
            }
            Shape::Pooled(pool) => self.link(*pool),
            shape => self.word(shape),
        }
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
            // A case is picked only if none before it is.
            cases[..=index].iter().for_each(|case| self.optional([&case.when]));
            let case = &cases[index];
            self.element(&case.element);
            if case.shape != Shape::One {
                self.word(matches!(case.shape, Shape::Size(_)));
                self.shape(&case.shape);
            }
            case.arguments.iter().for_each(|argument| self.expr(&argument.expr));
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
            ExprKind::Parent(_) => self.word("parent"),
            ExprKind::Parameter(_, id) => self.word(("parameter", id.index)),
            ExprKind::Element(..) => self.word("element"),
            ExprKind::If(..) => self.word("if"),
            leaf @ (ExprKind::Literal(_) | ExprKind::This | ExprKind::File | ExprKind::Bound(_)) => self.word(leaf),
        }
        expr.operands().into_iter().for_each(|operand| self.expr(operand));
        self.text.push(')');
    }
}
