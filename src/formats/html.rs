//! Web pages in one file, which need no network: their frame, their style and their board.
//!
//! Users' text enters a page only as JSON, and its script shows that only as text.

use serde::Serialize;
use serde_json::{Value, json};

use crate::chess::Position;

const BEGINNING: &str = "<!doctype html>\n<!-- Made by Derakht -->\n";

/// All that comes before the data.
pub fn start(title: &'static str, style: &'static str, body: &'static str) -> String {
    let (shared_style, pieces) =
        (include_str!("../../web/pages/style.css"), include_str!("../../web/pages/pieces.svg"));
    let icon = include_str!("../../web/site/public/icon.svg").trim_end();
    let body = body
        .replace("<!-- steps.html -->", include_str!("../../web/pages/steps.html"))
        .replace("<!-- icon.svg -->", icon);
    let icon = icon.replace('#', "%23").replace('"', "'");
    format!(
        "{BEGINNING}<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{title}</title>\n<link rel=\"icon\" href=\"data:image/svg+xml,{icon}\">\n\
         <style>\n{shared_style}{style}</style>\n</head>\n<body>\n{pieces}{body}"
    )
}

pub fn data(value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("all keys are strings");
    // Nothing else can end the element, and JSON has this character only inside strings.
    let text = json.replace('<', "\\u003c");
    format!("<script type=\"application/json\">{text}</script>\n")
}

/// Joins the modules, each after those that it imports, so that the page is one file. They then
/// share one scope, and need their imports no more.
pub fn end(modules: &[&'static str]) -> String {
    let shared =
        [include_str!("../../web/pages/page.js"), include_str!("../../web/pages/board.js")];
    let body = |module: &&'static str| module.rsplit(".js\";\n").next();
    let script: String = shared.iter().chain(modules).filter_map(body).collect();
    format!("<script type=\"module\">\n{script}</script>\n</body>\n</html>\n")
}

/// The last line of a page or a picture. It shows that Derakht wrote the file, and that nobody has
/// added to it.
pub fn seal(checksum: u32) -> String {
    format!("<!-- CRC-32 of what Derakht wrote: {checksum:08x} -->\n")
}

pub fn sealed(text: String) -> String {
    let seal = seal(crc32fast::hash(text.as_bytes()));
    text + &seal
}

/// A position as `board.js` draws it.
pub fn board(position: &Position) -> Value {
    let check = position.in_check().then(|| position.king(position.turn()).to_string());
    json!({ "men": position.board().to_string(), "check": check })
}
