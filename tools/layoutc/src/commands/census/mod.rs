mod summary;
mod table;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use layoutc_census::{Origin, Overrides, Report, counted};
use layoutc_spec::{LazyFormat, did_you_mean};

use crate::measure::{self, LimitArgs};
use crate::schemas::Schemas;
use crate::terminal::{self, Usage};

/// Test every claim and constraint of the schemas on real files
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  layoutc census corpus
  layoutc census ~/unpacked --game elden-ring --origin retail --complete
  layoutc census corpus --json > mine.json
  layoutc census --merge mine.json theirs.json

The nearest corpus.yaml gives each file its game and origin, and flags override it. Only retail files are evidence.
It exits with 1 when a claim is refuted or a retail file is unreadable.")]
pub struct Census {
    /// Files and folders; with --merge, reports
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The game that the files are from
    #[arg(long)]
    game: Option<String>,
    /// Where they come from [default: unverified]
    #[arg(long, value_parser = PossibleValuesParser::new(Origin::ALL.map(Origin::name)).try_map(|name| name.parse::<Origin>()))]
    origin: Option<Origin>,
    /// They are all the files of their game
    #[arg(long)]
    complete: bool,
    /// Count only this format, and the containers that may hold it. One with no magic then takes every other file
    #[arg(long, value_name = "NAME")]
    format: Option<String>,
    /// Merge reports that --json wrote, and read no other files
    #[arg(long, conflicts_with_all = ["game", "format", "origin", "complete", "max_decoded", "max_depth", "threads"])]
    merge: bool,
    /// Print the whole report as JSON
    #[arg(long)]
    json: bool,
    /// Show every check in every set, all counterexamples that were kept, and the leads of Unknown fields
    #[arg(long, short, conflicts_with = "json")]
    verbose: bool,
    /// How many threads to use [default: one for each core]
    #[arg(long, short = 'j', value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    #[command(flatten)]
    limits: LimitArgs,
}

impl Census {
    pub fn run(self, schemas: &Schemas) -> Result<ExitCode> {
        rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from)).build_global()?;
        let overrides = Overrides { game: self.game.clone(), origin: self.origin, complete: self.complete };
        let list = || (!self.merge).then(|| measure::corpus(&self.paths, &overrides));
        let (formats, corpus) = rayon::join(|| schemas.lazy(), list);
        let (formats, corpus) = (formats?, corpus.transpose()?);
        corpus.iter().try_for_each(|corpus| measure::check_games(corpus, &formats))?;
        let is_about_games = |format: &LazyFormat| {
            !format.signature().games.is_empty() && self.format.as_ref().is_none_or(|name| name == format.name())
        };
        let has_games = formats.iter().any(is_about_games);
        let formats = measure::only(formats, self.format.as_deref())?;
        if has_games {
            self.check_game(&formats)?;
        }
        let mut counter = measure::census(&formats).with_limits(self.limits.limits()).start();
        let report = match corpus {
            Some(corpus) => measure::count(&mut counter, &corpus),
            None => {
                Report::merged(self.paths.iter().map(|path| measure::read_report(path)).collect::<Result<Vec<_>>>()?)
            }
        };
        let assessed = counter.assess(&report);
        let refuted = assessed.iter().flat_map(|(_, assessment)| assessment.refuted()).count() as u64;
        let result = match (refuted, report.unreadable.retail) {
            (0, 0) => None,
            (_, 0) => Some(format!("{} refuted", counted(refuted, "claim"))),
            (0, unreadable) => Some(format!("{} unreadable", counted(unreadable, "retail file"))),
            (_, unreadable) => Some(format!(
                "{} refuted, {} unreadable",
                counted(refuted, "claim"),
                counted(unreadable, "retail file")
            )),
        };
        let written = if self.json {
            result.iter().chain(&summary::left_out(&report, &assessed)).for_each(|line| terminal::note(line));
            std::io::stdout().lock().write_all(report.to_json_with(&assessed).as_bytes())
        } else {
            let summary = summary::render(&report, &assessed, result.as_deref(), self.verbose);
            anstream::stdout().lock().write_all(summary.as_bytes())
        };
        terminal::unless_closed(written)?;
        Ok(ExitCode::from(u8::from(result.is_some())))
    }

    fn check_game(&self, formats: &[LazyFormat]) -> Result<()> {
        let games = measure::games(formats);
        if let Some(game) = self.game.as_deref().filter(|game| !games.contains(game)) {
            bail!(Usage(format!("no schema has the game `{game}`; {}", did_you_mean(game, games))));
        }
        Ok(())
    }
}
