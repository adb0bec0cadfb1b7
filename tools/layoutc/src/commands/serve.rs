use std::path::Path;
use std::process::ExitCode;
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{iter, thread};

use anyhow::{Context, Result};
use layoutc_census::Report;
use layoutc_spec::{Diagnostics, Format, SchemaFile};
use notify::{Event, RecursiveMode, Watcher};

use crate::schemas::Schemas;
use crate::site::{EvidenceArgs, Server};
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
    /// The port on 127.0.0.1; 0 picks a free one
    #[arg(long, default_value_t = 8000)]
    port: u16,
}

enum News {
    Saved,
    Counted(Box<Report>),
}

impl Serve {
    pub fn run(self, schemas: &Schemas) -> Result<ExitCode> {
        let evidence = self.evidence.open()?;
        let server = Server::start(self.port)?;
        let (tell, news) = mpsc::channel();
        let _watcher = schemas.dir().map(|dir| watch(dir, tell.clone())).transpose()?;

        // A census of real files may be slow. It runs aside, and the pages keep the last report until it is done.
        let (ask, asked) = mpsc::channel::<Vec<Format>>();
        let is_slow = evidence.is_corpus();
        let aside = evidence.clone();
        thread::spawn(move || {
            while let Ok(formats) = asked.recv() {
                let formats = asked.try_iter().last().unwrap_or(formats);
                _ = tell.send(News::Counted(aside.report(&formats).into()));
            }
        });

        let (mut report, mut counted) = (Report::default(), Vec::new());
        let mut address = Some(format!("Serving http://127.0.0.1:{}/", server.port));
        loop {
            let start = Instant::now();
            match schemas.load().and_then(|formats| evidence.check_games(&formats).map(|()| formats)) {
                Ok(formats) => {
                    let yaml: Vec<SchemaFile> = formats.iter().flat_map(|format| format.files.clone()).collect();
                    if yaml != std::mem::replace(&mut counted, yaml.clone()) {
                        if is_slow { ask.send(formats.clone())? } else { report = evidence.report(&formats) }
                    }
                    server.show(Ok(layoutc_site::generate(&formats, &report, &evidence.samples(&formats))));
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
            for news in iter::once(news.recv()?).chain(iter::from_fn(|| news.recv_timeout(SETTLE).ok())) {
                if let News::Counted(new) = news {
                    report = *new;
                }
            }
        }
    }
}

fn watch(dir: &Path, tell: mpsc::Sender<News>) -> Result<impl Watcher + use<>> {
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
        // Loading the schemas reads them, which must not count as a change.
        if !event.is_ok_and(|event| event.kind.is_access()) {
            _ = tell.send(News::Saved);
        }
    })?;
    watcher.watch(dir, RecursiveMode::Recursive).with_context(|| format!("cannot watch {}", dir.display()))?;
    Ok(watcher)
}
