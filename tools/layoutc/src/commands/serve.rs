use std::process::ExitCode;
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{env, iter, thread};

use anyhow::Result;
use layoutc_census::Report;
use layoutc_spec::{Diagnostics, Format, SchemaFile};

use crate::schemas::Schemas;
use crate::site::{self, EvidenceArgs, Server, Summary, WikiArgs};
use crate::terminal;

/// How long the folder must be quiet before it is read. Editors save in several steps.
const SETTLE: Duration = Duration::from_millis(15);

/// Serve the site on this machine, and reload it when a schema file is saved
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  layoutc serve
  layoutc serve --schema wav/schema --corpus ~/sounds --port 0")]
pub struct Serve {
    #[command(flatten)]
    evidence: EvidenceArgs,
    #[command(flatten)]
    wiki: WikiArgs,
    /// The port on 127.0.0.1; 0 picks a free one
    #[arg(long, default_value_t = 8000)]
    port: u16,
}

/// A reason to build the site again.
enum Change {
    Saved,
    CensusDone(Box<Report>),
}

impl Serve {
    pub fn run(self, schemas: &Schemas) -> Result<ExitCode> {
        let evidence = self.evidence.open()?;
        let server = Server::start(self.port)?;
        let (sender, changes) = mpsc::channel();
        let working_dir = env::current_dir()?;
        let dirs: Vec<_> = schemas.dirs().iter().chain(&self.wiki.pages).map(|dir| working_dir.join(dir)).collect();
        let watch = || {
            let sender = sender.clone();
            site::watch(&dirs, move || _ = sender.send(Change::Saved))
        };

        // A census of real files may be slow. It has its own thread, and pages keep the last report until it is done.
        let (census, requests) = mpsc::channel::<Vec<Format>>();
        thread::spawn({
            let evidence = evidence.clone();
            let sender = sender.clone();
            move || {
                while let Ok(formats) = requests.recv() {
                    let formats = requests.try_iter().last().unwrap_or(formats);
                    let report = evidence.report(&formats);
                    terminal::note(&Summary::new(&formats, &report).text);
                    _ = sender.send(Change::CensusDone(report.into()));
                }
            }
        });

        let mut report = Report::default();
        let mut measured_yaml = Vec::new();
        let mut address = Some(format!("Serving http://127.0.0.1:{}/", server.port));
        let mut _watcher = watch()?;
        loop {
            let start = Instant::now();
            let loaded = schemas.load().and_then(|formats| {
                evidence.check_games(&formats)?;
                Ok((self.wiki.read(schemas, &formats)?, formats))
            });
            match loaded {
                Ok((wiki, formats)) => {
                    let yaml: Vec<SchemaFile> = formats.iter().flat_map(|format| format.files.clone()).collect();
                    if yaml != measured_yaml {
                        measured_yaml = yaml;
                        if evidence.is_corpus() {
                            census.send(formats.clone())?;
                        } else {
                            report = evidence.report(&formats);
                            terminal::note(&Summary::new(&formats, &report).text);
                        }
                    }
                    let samples = evidence.samples(&formats);
                    server.show(Ok(layoutc_site::generate_wiki(&formats, &report, &samples, &wiki)));
                    terminal::note(&format!("Built the site in {} ms", start.elapsed().as_millis()));
                }
                Err(error) if address.is_some() && error.is::<terminal::Usage>() => return Err(error),
                Err(error) => {
                    terminal::report(&error);
                    let diagnostics = error.downcast_ref::<Diagnostics>().map(|diagnostics| diagnostics.render(false));
                    server.show(Err(diagnostics.unwrap_or_else(|| format!("{error:#}"))));
                }
            }
            address.take().map_or(Ok(()), |address| terminal::print(&address))?;
            for change in iter::once(changes.recv()?).chain(iter::from_fn(|| changes.recv_timeout(SETTLE).ok())) {
                if let Change::CensusDone(new) = change {
                    report = *new;
                }
            }
            // Any folder may have been replaced, the working one too. While that is missing, loading says so.
            match watch() {
                Ok(watcher) => _watcher = watcher,
                Err(error) => _ = terminal::report(&error),
            }
            _ = env::set_current_dir(&working_dir);
        }
    }
}
