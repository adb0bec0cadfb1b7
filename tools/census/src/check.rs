//! Everything that a census tests: a schema's claims, and the constraints on its fields, links and layout.

use layoutc_spec::{
    Claim, Codec, ExprKind, FieldId, Figure, Format, Formula, Level, Link, LinkId, Literal, Origin as Written,
    Position, Rating, RecordId, Role, Rule, Test,
};

use crate::{Digest, Fingerprints, show_literal};

/// One thing that files can bear out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Check {
    /// Its key in a report: a claim's name, `record.field:rule`, `record.link:rule` or `layout:placement`.
    pub name: String,
    /// What it is about.
    pub subject: Subject,
    /// The statement, in Markdown.
    pub says: String,
    /// Stands for its test and for how everything that the test reads is found. Levels and prose are no part of it.
    pub fingerprint: Digest,
}

/// What a [`Check`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// One of [`Format::claims`].
    Claim(usize),
    /// One of a field's [`rules`](layoutc_spec::Field::rules).
    Rule(FieldId, usize),
    /// The indices that a link holds, each of which names a record.
    Indices(LinkId),
    /// What a `computed` link holds, which follows from the rest of the file.
    Computed(LinkId),
    /// The trailer of the zlib stream that a link holds.
    Trailer(LinkId),
    /// The order and alignment of the file.
    Layout,
}

/// A field's key in a report: `record.field`.
pub fn field_name(format: &Format, field: FieldId) -> String {
    format!("{}.{}", format[field.record].name, format[field].name)
}

/// A format's checks: its claims, and then its constraints. The magic is none, since it decides what is counted,
/// and neither is a constraint whose `checked_when` is `false`.
pub fn checks(format: &Format) -> Vec<Check> {
    Check::all(&Fingerprints::new(format))
}

/// The name, the subject and the statement of each of a format's [`checks`].
pub(crate) fn subjects(format: &Format) -> Vec<(String, Subject, String)> {
    let mut checks = Vec::new();
    let mut push = |name, subject, says| checks.push((name, subject, says));
    for (index, claim) in format.claims.iter().enumerate().filter(|(_, claim)| !claim.name.is_empty()) {
        push(claim.name.clone(), Subject::Claim(index), claim.says.clone());
    }
    for record in format.record_ids() {
        for (id, field) in record.fields(format).filter(|(id, _)| Some(*id) != format.magic_field()) {
            if is_never(&field.checked_when) {
                continue;
            }
            for (index, rule) in field.rules.iter().enumerate() {
                let (kind, says) = describe(format, id, rule);
                let when = field.checked_when.iter().map(|when| format!(", when `{}`", when.text)).collect::<String>();
                let says = format!("`{}` {says}{when}.", field.name);
                push(format!("{}:{kind}", field_name(format, id)), Subject::Rule(id, index), says);
            }
        }
        for (id, link) in record.links(format) {
            let name = |kind: &str| format!("{}.{}:{kind}", format[record].name, link.name);
            if let Some(index) = table_index(link) {
                let says = format!("Each of `{}` {}.", link.name, names(format, index));
                push(name("index"), Subject::Indices(id), says);
            }
            if link.computed.is_some() {
                let says = format!("`{}` is what follows from the rest of the file.", link.name);
                push(name("computed"), Subject::Computed(id), says);
            }
            if may_be_zlib_stream(link) {
                let says = format!("Where `{}` is a zlib stream, it ends with its big-endian Adler-32.", link.name);
                push(name("trailer"), Subject::Trailer(id), says);
            }
        }
    }
    if !is_never(&format.layout.checked_when) {
        let says = "The file is in the order and alignment of the layout.";
        push("layout:placement".into(), Subject::Layout, says.into());
    }
    checks
}

fn may_be_zlib_stream(link: &Link) -> bool {
    link.packing.as_ref().is_some_and(|packing| {
        let mut codecs = packing.codec.cases.iter().map(|(_, codec)| codec).chain([&packing.codec.otherwise]);
        codecs.any(|codec| *codec == Codec::Zlib) && packing.chunking.as_ref().is_none_or(|it| it.when.is_some())
    })
}

/// Whether a `checked_when` turns its checks off.
pub fn is_never(when: &Option<Formula>) -> bool {
    when.as_ref().is_some_and(|when| when.expr.kind == ExprKind::Literal(Literal::Bool(false)))
}

/// The list that the integers of a link are indices into, and the value that means none.
pub(crate) fn table_index(link: &Link) -> Option<(LinkId, Option<i64>)> {
    let owned = link.owns.filter(|_| !matches!(link.position, Position::Range(_)));
    link.index.as_ref().map(|index| (index.table, index.none)).or(owned.map(|table| (table, None)))
}

fn describe(format: &Format, field: FieldId, rule: &Rule) -> (&'static str, String) {
    match (rule, &format[field].role) {
        (Rule::Constant, Role::Constant(value)) => ("constant", format!("is `{}`", show_literal(value))),
        (Rule::Computed, Role::Computed(formula)) => ("computed", format!("equals `{}`", formula.text)),
        (Rule::Constant | Rule::Computed, _) => unreachable!("these rules come from the field's role"),
        (Rule::Boolean, _) => ("boolean", "is 0 or 1".into()),
        (Rule::Allowed(values), _) => {
            ("allowed", format!("is one of `{}`", values.iter().map(show_literal).collect::<Vec<_>>().join(", ")))
        }
        (Rule::Index(index), _) => ("index", names(format, (index.table, index.none))),
        (Rule::Holds(formula), _) => ("holds", format!("meets `{}`", formula.text)),
    }
}

fn names(format: &Format, (table, none): (LinkId, Option<i64>)) -> String {
    let none = none.map(|none| format!(", or is {none}")).unwrap_or_default();
    format!("names one of `{}`{none}", format[table].name)
}

impl Check {
    /// The [`checks`] of a format.
    pub(crate) fn all(fingerprints: &Fingerprints) -> Vec<Self> {
        let subjects = subjects(fingerprints.format);
        let digests = fingerprints.of_checks(subjects.iter().map(|(_, subject, _)| *subject));
        let check = |((name, subject, says), fingerprint)| Self { name, subject, says, fingerprint };
        subjects.into_iter().zip(digests).map(check).collect()
    }

    /// The claim, if it is one.
    pub fn claim<'f>(&self, format: &'f Format) -> Option<&'f Claim> {
        match self.subject {
            Subject::Claim(index) => Some(&format.claims[index]),
            _ => None,
        }
    }

    /// The record whose instances give its cases.
    pub fn record(&self, format: &Format) -> RecordId {
        self.subject.record(format)
    }

    /// How well it is known.
    pub fn rating<'f>(&self, format: &'f Format) -> &'f Rating {
        self.item(format).0
    }

    /// Where it is written.
    pub fn written<'f>(&self, format: &'f Format) -> &'f Written {
        self.item(format).1
    }

    fn item<'f>(&self, format: &'f Format) -> (&'f Rating, &'f Written) {
        match self.subject {
            Subject::Claim(index) => (&format.claims[index].rating, &format.claims[index].origin),
            Subject::Rule(field, _) => (&format[field].rating, &format[field].origin),
            Subject::Indices(link) | Subject::Computed(link) | Subject::Trailer(link) => {
                (&format[link].rating, &format[link].origin)
            }
            Subject::Layout => (&format.layout.rating, &format.layout.origin),
        }
    }

    /// Each game that it has a level for. In a format that declares no games, that is one `None`.
    pub fn levels<'f>(&self, format: &'f Format) -> Vec<(Option<&'f str>, Level)> {
        match self.rating(format) {
            rating if rating.games.is_empty() => vec![(None, rating.level)],
            rating => rating.games.iter().map(|(game, level)| (Some(game.as_str()), *level)).collect(),
        }
    }

    /// Whether it says how often its test holds, and not that it always does.
    pub fn is_rate(&self, format: &Format) -> bool {
        self.claim(format).is_some_and(|claim| claim.rate)
    }

    /// What it rests on, if files cannot decide it.
    pub fn uncheckable<'f>(&self, format: &'f Format) -> Option<&'f str> {
        match &self.claim(format)?.test {
            Test::Uncheckable(rests_on) => Some(rests_on),
            _ => None,
        }
    }

    /// Its published figure for a game.
    pub fn published(&self, format: &Format, game: Option<&str>) -> Option<Figure> {
        self.claim(format)?.published.get(game?).copied()
    }
}

impl Subject {
    /// The link, if it is about one.
    pub fn link(self) -> Option<LinkId> {
        match self {
            Self::Indices(link) | Self::Computed(link) | Self::Trailer(link) => Some(link),
            Self::Claim(_) | Self::Rule(..) | Self::Layout => None,
        }
    }

    pub(crate) fn record(self, format: &Format) -> RecordId {
        match self {
            Self::Claim(index) => format.claims[index].each,
            Self::Rule(field, _) => field.record,
            Self::Indices(link) | Self::Computed(link) | Self::Trailer(link) => link.record,
            Self::Layout => format.root,
        }
    }
}
