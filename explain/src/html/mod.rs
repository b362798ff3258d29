//! The record as one web page that needs no other file.

use crate::Record;

/// They share one scope, and each uses only earlier ones while it loads.
const SCRIPTS: [&str; 8] = [
    include_str!("elements.js"),
    include_str!("measures.js"),
    include_str!("overview.js"),
    include_str!("flame.js"),
    include_str!("compiler.js"),
    include_str!("listings.js"),
    include_str!("source.js"),
    include_str!("page.js"),
];

impl Record {
    /// The page. The record is in it as data, and the page's script only ever shows that as text.
    pub fn html(&self) -> String {
        let data = serde_json::to_string(&(self, &self.sources)).expect("a record's parts cannot fail to serialize");
        // In JSON a `<` can only be inside a string, and without one nothing can end the script element.
        let data = data.replace('<', "\\u003c");
        let style = include_str!("page.css");
        let body = include_str!("body.html");
        let script = SCRIPTS.concat();
        format!(
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width\">\n<title>fanjet explain</title>\n\
             <style>\n{style}</style>\n{body}<script id=\"data\" type=\"application/json\">{data}</script>\n\
             <script type=\"module\">\n{script}</script>\n</html>\n"
        )
    }
}
