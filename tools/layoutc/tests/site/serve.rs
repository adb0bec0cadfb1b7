use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use crate::{Project, TOY};

const PAGE: &str = "/formats/toy/record-header.html";

struct Served {
    process: Child,
    host: String,
}

impl Served {
    fn start(project: &Project, arguments: &str) -> Self {
        let mut process = project.command(arguments).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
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
        let start = Instant::now();
        while !self.ask("GET", PAGE, &self.host).contains(text) {
            assert!(start.elapsed() < Duration::from_secs(30), "the page never had {text}");
            std::thread::sleep(Duration::from_millis(20));
        }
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
