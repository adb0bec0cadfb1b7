//! All that is known about one format.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};

use layoutc_census::{Assessment, Check, Fingerprints, Judgement, Origin, Report, assess};
use layoutc_spec::prose::{self, Block, Piece, Reader};
use layoutc_spec::{ExprKind, FieldId, Format, RecordId, Test};

use crate::html::Html;
use crate::markdown::{self, Links};
use crate::samples::{Example, Sample, examples};
use crate::{address, items};

pub struct Book<'a> {
    pub format: &'a Format,
    pub report: &'a Report,
    pub assessment: Assessment,
    pub fingerprints: Fingerprints<'a>,
    pub examples: Vec<Example<'a>>,
    pub chapters: Vec<Chapter<'a>>,
    /// The positions among the judgements of those of each check.
    judged: HashMap<String, Vec<usize>>,
    /// The claims whose tests read each field.
    pub tested_by: HashMap<FieldId, BTreeSet<usize>>,
    reader: Reader<'a>,
    cards: RefCell<HashMap<Block, Html>>,
}

/// One of the format's Markdown pages.
pub struct Chapter<'a> {
    pub file: String,
    pub title: String,
    pub headings: Vec<prose::Heading>,
    pub pieces: Vec<Piece<'a>>,
    pub placed: Vec<Block>,
}

impl<'a> Chapter<'a> {
    pub fn new(file: String, name: &str, text: &str, pieces: Vec<Piece<'a>>) -> Self {
        let headings = prose::headings(text);
        let title = headings.first().map_or(name, |heading| &heading.text).to_owned();
        let placed =
            pieces.iter().filter_map(|piece| if let Piece::Block(block) = piece { Some(*block) } else { None });
        Self { file, title, headings, placed: placed.collect(), pieces }
    }
}

impl<'a> Book<'a> {
    pub fn new(format: &'a Format, report: &'a Report, samples: &'a [Sample]) -> Self {
        let reader = Reader::new(format);
        let chapters = format.pages.iter().map(|page| {
            let pieces = reader.parse(&page.text, Some(&page.name)).pieces;
            Chapter::new(address::page(&page.name), &page.name, &page.text, pieces)
        });
        let (assessment, examples) = (assess(format, report), examples(format, samples));
        let mut judged = HashMap::<_, Vec<_>>::new();
        for (index, judgement) in assessment.judgements.iter().enumerate() {
            judged.entry(judgement.check.clone()).or_default().push(index);
        }
        let (chapters, tested_by, cards) = (chapters.collect(), tested_by(format), RefCell::default());
        Self {
            format,
            report,
            assessment,
            fingerprints: Fingerprints::new(format),
            examples,
            chapters,
            judged,
            tested_by,
            reader,
            cards,
        }
    }

    /// The verdicts on a check, one for each game.
    pub fn judgements(&self, check: &Check) -> impl Iterator<Item = &Judgement> {
        self.judged.get(&check.name).into_iter().flatten().map(|index| &self.assessment.judgements[*index])
    }

    /// A `doc` or a `says`, as paragraphs.
    pub fn note(&self, text: &str) -> Html {
        markdown::note(&self.reader.parse(text, None).pieces, Links::Schema(self))
    }

    /// An item as any page shows it.
    pub fn card(&self, block: Block) -> Html {
        self.cards.borrow_mut().entry(block).or_insert_with(|| items::card(self, block)).clone()
    }

    /// A game's title. A report may name games that the schema does not.
    pub fn game<'g>(&'g self, game: &'g str) -> &'g str {
        self.format.games.get(game).map_or(game, String::as_str)
    }

    pub fn record_link(&self, id: RecordId) -> Html {
        self.item_link(Block::Record(id), &self.format[id].name)
    }

    pub fn item_link(&self, block: Block, name: &str) -> Html {
        code_link(&address::item(self.format, block), name)
    }

    /// A link to a field, link or `let`, with its record's name unless that is `from`.
    pub fn member_link(&self, id: RecordId, name: &str, from: Option<RecordId>) -> Html {
        let shown = if from == Some(id) { name.to_owned() } else { format!("{}.{name}", self.format[id].name) };
        code_link(&address::member(self.format, id, name), &shown)
    }

    pub fn provenance(&self) -> String {
        provenance(self.format, self.report)
    }
}

/// What a report's measurements of a format rest on, in a sentence.
pub fn provenance(format: &Format, report: &Report) -> String {
    let files = |origin| {
        let sets = report.sets(format).iter().filter(|set| set.set.origin == origin);
        sets.fold(0, |total: u64, set| total.saturating_add(set.files))
    };
    let measured = Origin::ALL.into_iter().filter(|origin| files(*origin) > 0);
    let counts = measured.map(|origin| layoutc_census::counted(files(origin), &format!("{} file", origin.name())));
    match counts.collect::<Vec<_>>().join(", ") {
        counts if counts.is_empty() => "No file of this format was measured.".into(),
        counts if files(Origin::Retail) == 0 => {
            format!("Measured on {counts}, and no retail file: nothing measured here is evidence.")
        }
        counts => format!("Measured on {counts}. Only the retail files are evidence."),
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

fn code_link(href: &str, name: &str) -> Html {
    html!(r#"<a href="{}"><code>{}</code></a>"#, href, name)
}
