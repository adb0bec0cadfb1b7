//! The data behind the pages of one format.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};

use layoutc_census::{Assessment, Check, Fingerprints, Judgement, Report, assess};
use layoutc_spec::prose::{Block, Piece, Reader};
use layoutc_spec::{ExprKind, FieldId, Format, Question, RecordId, Test};

use crate::chapter::Chapter;
use crate::html::Html;
use crate::provenance::provenance;
use crate::resolver::Resolver;
use crate::samples::{Example, Sample, examples};
use crate::url;

/// Everything that the pages of one format are rendered from: its schema, its evidence and its chapters.
pub struct Book<'a> {
    pub format: &'a Format,
    pub report: &'a Report,
    pub resolver: &'a Resolver<'a>,
    pub assessment: Assessment,
    pub fingerprints: Fingerprints<'a>,
    pub examples: Vec<Example<'a>>,
    pub chapters: Vec<Chapter<'a>>,
    /// For each check, by name, the positions of its judgements in the assessment.
    judgements_by_check: HashMap<String, Vec<usize>>,
    /// The claims whose tests read each field.
    pub tested_by: HashMap<FieldId, BTreeSet<usize>>,
    /// The open questions about each field and link, by its record and its name.
    pub questions: HashMap<(RecordId, &'a str), Vec<&'a Question>>,
    reader: Reader<'a>,
    cards: RefCell<HashMap<Block, Html>>,
}

impl<'a> Book<'a> {
    pub fn new(format: &'a Format, report: &'a Report, samples: &'a [Sample], resolver: &'a Resolver<'a>) -> Self {
        let reader = Reader::new(format);
        let chapters = format.pages.iter().map(|page| {
            let pieces = reader.parse(&page.text, Some(&page.name)).pieces;
            Chapter::new(url::page(&page.name), &page.name, &page.text, pieces)
        });
        let assessment = assess(format, report);
        let mut judgements_by_check = HashMap::<_, Vec<_>>::new();
        for (index, judgement) in assessment.judgements.iter().enumerate() {
            judgements_by_check.entry(judgement.check.clone()).or_default().push(index);
        }
        Self {
            format,
            report,
            resolver,
            assessment,
            fingerprints: Fingerprints::new(format),
            examples: examples(format, samples),
            chapters: chapters.collect(),
            judgements_by_check,
            tested_by: tested_by(format),
            questions: questions(format),
            reader,
            cards: RefCell::default(),
        }
    }

    /// The verdicts on a check, one for each game.
    pub fn judgements(&self, check: &Check) -> impl Iterator<Item = &Judgement> {
        self.judgements_by_check.get(&check.name).into_iter().flatten().map(|index| &self.assessment.judgements[*index])
    }

    /// Parses a `doc` or a `says`.
    pub fn parse_note<'t>(&self, text: &'t str) -> Vec<Piece<'t>> {
        self.reader.parse(text, None).pieces
    }

    /// The card of an item. Several pages show the same card, so `render` runs only for the first of them.
    pub fn cached_card(&self, block: Block, render: impl FnOnce() -> Html) -> Html {
        self.cards.borrow_mut().entry(block).or_insert_with(render).clone()
    }

    /// A game's title. A report may name games that the schema does not.
    pub fn game<'g>(&'g self, game: &'g str) -> &'g str {
        self.format.games.get(game).map_or(game, String::as_str)
    }

    pub fn record_link(&self, id: RecordId) -> Html {
        self.item_link(Block::Record(id), &self.format[id].name)
    }

    pub fn item_link(&self, block: Block, name: &str) -> Html {
        code_link(&url::item(self.format, block), name)
    }

    /// A link to a field, link or `let`, with its record's name unless that is `from`.
    pub fn member_link(&self, id: RecordId, name: &str, from: Option<RecordId>) -> Html {
        let shown = if from == Some(id) { name.to_owned() } else { format!("{}.{name}", self.format[id].name) };
        code_link(&url::member(self.format, id, name), &shown)
    }

    /// Whether the site has layoutc's guide, so that pages may link to it.
    pub fn has_guide(&self) -> bool {
        self.resolver.wiki.title.is_none()
    }

    pub fn provenance(&self) -> String {
        let sentence = provenance(self.format, self.report);
        match self.assessment.left_out.is_empty() {
            true => sentence,
            false => sentence + " Some evidence was left out, and the page of claims names it.",
        }
    }
}

fn tested_by(format: &Format) -> HashMap<FieldId, BTreeSet<usize>> {
    let mut tested = HashMap::<_, BTreeSet<_>>::new();
    for (index, claim) in format.claims.iter().enumerate() {
        let Test::Holds(formula) = &claim.test else { continue };
        for part in formula.expr.descendants() {
            if let ExprKind::Field(_, field) = part.kind {
                tested.entry(field).or_default().insert(index);
            }
        }
    }
    tested
}

fn questions(format: &Format) -> HashMap<(RecordId, &str), Vec<&Question>> {
    let mut questions = HashMap::<_, Vec<_>>::new();
    for question in &format.questions {
        for (record, name) in &question.about {
            questions.entry((*record, name.as_str())).or_default().push(question);
        }
    }
    questions
}

fn code_link(href: &str, name: &str) -> Html {
    html!(r#"<a href="{}"><code>{}</code></a>"#, href, name)
}
