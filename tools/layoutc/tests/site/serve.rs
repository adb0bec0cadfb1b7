use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::{Project, TOY};

const PAGE: &str = "/formats/toy/record-header.html";

struct Served {
    process: Child,
    host: String,
}

impl Served {
    fn start(project: &Project, arguments: &str) -> Self {
        Self::spawn(project, &mut project.command(arguments))
    }

    fn spawn(project: &Project, command: &mut Command) -> Self {
        let log = std::fs::File::create(project.path("terminal.log")).unwrap();
        let mut process = command.stdout(Stdio::piped()).stderr(log).spawn().unwrap();
        let line = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { host: line.split('/').nth(2).unwrap().to_owned(), process }
    }

    fn ask(&self, method: &str, path: &str, host: &str) -> String {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        write!(stream, "{method} {path} HTTP/1.0\r\nHost: {host}\r\n\r\n").unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        response
    }

    fn wait_for(&self, text: &str) {
        wait_until(text, || self.ask("GET", PAGE, &self.host).contains(text));
    }
}

fn wait_until(what: &str, is_so: impl Fn() -> bool) {
    let start = Instant::now();
    while !is_so() {
        assert!(start.elapsed() < Duration::from_secs(30), "never saw {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

#[test]
fn it_gives_out_the_site_and_nothing_else() {
    let project = Project::toy();
    let served = Served::start(&project, "serve --port 0");
    let port = served.host.strip_prefix("127.0.0.1:").unwrap();
    let status = |method, path, host: &str| served.ask(method, path, host)[9..12].to_owned();
    for path in ["/", PAGE, "/formats/toy/?a=b", "/assets/frame.css"] {
        assert_eq!(status("GET", path, &format!("localhost:{port}")), "200", "{path}");
    }
    let on_disk = project.path("corpus/corpus.yaml");
    for path in ["/corpus/corpus.yaml", "/assets/../schema/toy/format.yaml", "/%2e%2e/", on_disk.to_str().unwrap()] {
        assert_eq!(status("GET", path, &served.host), "404", "{path}");
    }
    assert_eq!(status("GET", "/", "localhost.example"), "403");
    assert_eq!(status("PUT", "/", &served.host), "405");
    assert!(project.run(&format!("serve --port {port}"), 1).contains("choose another with --port"));
}

#[test]
fn it_starts_on_a_bad_schema_and_follows_each_save() {
    let project = Project::toy();
    project.write("schema/toy/format.yaml", TOY.replace("type: char", "type: <chr>"));
    let served = Served::start(&project, "serve --port 0 --corpus corpus");
    served.wait_for("&lt;chr&gt;");
    project.write("schema/toy/format.yaml", TOY);
    served.wait_for("verdict agrees");

    // Many editors save by renaming a new file over the old one.
    project.write("saved", TOY.replace("width < 100", "width < 1"));
    std::fs::rename(project.path("saved"), project.path("schema/toy/format.yaml")).unwrap();
    served.wait_for("verdict refuted");

    std::fs::remove_dir_all(project.path("schema/toy")).unwrap();
    served.wait_for("there is no format.yaml");
    project.write("schema/toy/format.yaml", TOY.replace("pages: [intro.md]\n", "").replace("How wide.", "Back again."));
    served.wait_for("Back again.");
}

#[cfg(unix)]
#[test]
fn it_keeps_watching_when_the_schema_folder_or_one_above_it_is_replaced() {
    let project = Project::empty();
    let save = |note: &str| {
        let yaml = TOY.replace("pages: [intro.md]\n", "").replace("How wide.", note);
        project.write("top/work/schema/toy/format.yaml", yaml);
    };
    save("First.");
    let mut command = project.command("serve --port 0");
    let served = Served::spawn(&project, command.current_dir(project.path("top/work")));
    for (round, folder) in ["top/work/schema", "top/work/schema", "top/work", "top"].into_iter().enumerate() {
        if round == 0 {
            std::fs::remove_dir_all(project.path(folder)).unwrap();
            served.wait_for("The schema has errors");
        } else {
            std::fs::rename(project.path(folder), project.path(&format!("old-{round}"))).unwrap();
        }
        for note in [format!("Replaced {round}."), format!("Edited {round}.")] {
            save(&note);
            served.wait_for(&note);
        }
    }
}

#[test]
fn an_edit_that_makes_retail_files_unreadable_shows_on_the_page_and_in_the_terminal() {
    let project = Project::toy();
    let served = Served::start(&project, "serve --port 0 --corpus corpus");
    served.wait_for("verdict agrees");
    project.write("schema/toy/format.yaml", TOY.replace("of: text,", "of: u32, count: 99,"));
    for text in ["could not read 1 retail file of this format", "retail/a: toy: name"] {
        served.wait_for(text);
        wait_until(text, || project.read("terminal.log").contains(text));
    }
    project.write("schema/toy/format.yaml", TOY);
    wait_until("the notice go", || !served.ask("GET", PAGE, &served.host).contains("could not read"));
}

#[test]
fn it_follows_the_pages_of_no_format_and_their_images() {
    let project = Project::toy();
    project.write("wiki/a.md", "# A");
    let served = Served::start(&project, "serve --port 0 --pages wiki");
    project.write("wiki/a.md", "# Renamed\n\n![A dot](dot.png)");
    served.wait_for("cannot read the image");
    project.write("wiki/dot.png", "pixels");
    served.wait_for(">Renamed</a>");
    let image = served.ask("GET", &format!("/images/{}.png", layoutc_census::Digest::of(b"pixels")), &served.host);
    assert!(image.contains("image/png") && image.ends_with("pixels"), "{image}");
}
