//! Serves a site from memory, on loopback. No request reaches the disk.

use std::net::Ipv4Addr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;

use anyhow::{Result, anyhow};
use layoutc_census::Digest;
use layoutc_site::Site;
use tiny_http::{Header, Method, Request, Response};

/// Where an open page asks which edition is current.
const EDITION: &str = "/.edition";

/// What is being served.
#[derive(Default)]
struct Edition {
    site: Site,
    /// Whether the site is one page of errors, which is served in place of every page.
    is_fault: bool,
    hash: Digest,
}

/// A running server.
pub struct Server {
    pub port: u16,
    edition: Arc<Mutex<Edition>>,
}

impl Server {
    pub fn start(port: u16) -> Result<Self> {
        let http = tiny_http::Server::http((Ipv4Addr::LOCALHOST, port))
            .map_err(|error| anyhow!("cannot listen on port {port}: {error}; choose another with --port"))?;
        let port = http.server_addr().to_ip().map_or(port, |address| address.port());
        let edition = Arc::<Mutex<Edition>>::default();
        let served = Arc::clone(&edition);
        thread::spawn(move || {
            for request in http.incoming_requests() {
                let response = answer(&request, &lock(&served));
                // A client that stops reading holds up only itself, and one that has gone is owed nothing.
                thread::spawn(move || request.respond(response));
            }
        });
        Ok(Self { port, edition })
    }

    /// Serves a site, or else a page that says why there is none. Open pages reload if it is new.
    pub fn show(&self, site: Result<Site, String>) {
        let is_fault = site.is_err();
        let site = site.unwrap_or_else(|message| layoutc_site::fault(&message));
        let hashes: Vec<_> = site.values().flat_map(|content| Digest::of(content).0.to_le_bytes()).collect();
        *lock(&self.edition) = Edition { site, is_fault, hash: Digest::of(&hashes) };
    }
}

fn lock(edition: &Mutex<Edition>) -> MutexGuard<'_, Edition> {
    edition.lock().unwrap_or_else(PoisonError::into_inner)
}

fn answer(request: &Request, edition: &Edition) -> Response<std::io::Cursor<Vec<u8>>> {
    let path = request.url().split('?').next().unwrap_or_default();
    let index = if path.ends_with('/') { "index.html" } else { "" };
    let name = format!("{}{index}", path.strip_prefix('/').unwrap_or(path));
    let name = if edition.is_fault && name.ends_with(".html") { "index.html" } else { &name };
    let (status, name, mut body) = match edition.site.get(name) {
        _ if !is_for_loopback(request) => (403, "", b"Use 127.0.0.1 or localhost as the host.".into()),
        _ if !matches!(request.method(), Method::Get | Method::Head) => {
            (405, "", b"Only GET and HEAD are served.".into())
        }
        _ if path == EDITION => (200, "", edition.hash.to_string().into()),
        Some(content) => (200, name, content.clone()),
        None => (
            404,
            ".html",
            b"<!doctype html><title>Not found</title><p>There is no such page. <a href=/>Home</a>".into(),
        ),
    };
    // The workbench allows no inline script, and a reload would close the file that it has open.
    if name.ends_with(".html") && !name.starts_with("workbench/") {
        let is_stand_in = edition.is_fault || status == 404;
        let data = format!(r#"data-poll="{EDITION}" data-edition="{}" data-stand-in="{is_stand_in}""#, edition.hash);
        body.extend(format!("<script {data}>{}</script>", include_str!("reload.js")).bytes());
    }
    let headers =
        [("Content-Type", media_type(name)), ("Cache-Control", "no-store"), ("X-Content-Type-Options", "nosniff")];
    let headers = headers.into_iter().flat_map(|(name, value)| Header::from_bytes(name, value));
    headers.fold(Response::from_data(body).with_status_code(status), Response::with_header)
}

/// Guards against DNS rebinding: a page on the web can point its own name at 127.0.0.1, but cannot hide that name.
fn is_for_loopback(request: &Request) -> bool {
    let host = request.headers().iter().find(|header| header.field.equiv("Host")).map(|header| header.value.as_str());
    let name = host.and_then(|host| host.split(':').next()).unwrap_or_default();
    name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost")
}

fn media_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("svg") => "image/svg+xml",
        Some("avif") => "image/avif",
        Some("gif") => "image/gif",
        Some("jpg" | "jpeg") => "image/jpeg",
        Some("png") => "image/png",
        Some("webp") => "image/webp",
        Some("woff2") => "font/woff2",
        _ => "text/plain; charset=utf-8",
    }
}
