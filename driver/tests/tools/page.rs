//! The web page, and that the program's text stays text in every form.

use crate::{fanjet, output};

const NAME: &str = "</script><img src=x>\"";
const PROGRAM: &str = r#"// <!-- <script>
const named = { '</script><img src=x>"'(x) { return x + "</script>\"]; }\\"; } };
function work(x) { return named['</script><img src=x>"'](x).length; }
for (let i = 0; i < 20; i++) work("a" + i);"#;

#[test]
fn markup_stays_text_in_json() {
    let (json, _) = output(fanjet(PROGRAM).0.args(["explain", "--jit-stress", "--json", "main.js"]));
    let record: serde_json::Value = serde_json::from_str(&json).unwrap();
    assert!(record["functions"].as_array().unwrap().iter().any(|function| function["name"] == NAME));
}

#[test]
fn markup_stays_text_in_dot() {
    let (dot, _) = output(fanjet(PROGRAM).0.args(["dump", "--stage", "dot", "--function", "work", "main.js"]));
    let labels: Vec<&str> = dot.lines().filter(|line| line.contains("</script>")).collect();
    assert!(!labels.is_empty(), "{dot}");
    for label in labels {
        let unescaped = label.replace("\\\\", "").replace("\\\"", "");
        assert_eq!(unescaped.matches('"').count(), 2, "{label}");
    }
}

#[cfg(feature = "llvm")]
#[test]
fn the_page_shows_every_stage_and_markup_stays_text() {
    use std::os::unix::fs::MetadataExt;
    use std::process::Command;

    let (mut command, folder) = fanjet(PROGRAM);
    output(command.args(["explain", "--jit-stress", "--function", "work", "--html", "page.html", "main.js"]));
    let page = folder.path().join("page.html");
    let html = std::fs::read_to_string(&page).unwrap();
    assert!(html.matches("</script>").count() == 2 && !html.contains("<img") && !html.contains("<!--"));

    if Command::new("chromium").arg("--version").output().is_err() {
        return eprintln!("skipped the browser: chromium is not on the PATH");
    }
    let is_root = page.metadata().unwrap().uid() == 0;
    let mut browser = Command::new("chromium");
    browser.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
    ]);
    browser
        .args(["--disable-component-update", "--disable-sync", "--dump-dom"])
        .args(is_root.then_some("--no-sandbox"));
    let (document, _) =
        output(browser.arg(format!("--user-data-dir={}", folder.path().join("profile").display())).arg(&page));
    let shown = document.split("<script id=\"data\"").next().unwrap();
    assert!(shown.contains("<b class=\"good\">&lt;/script&gt;&lt;img src=x&gt;\" inlined</b>"), "{shown}");
    for (pane, text) in [("source", "function work(x)"), ("graph", "Return"), ("llvm", "ret i64"), ("assembly", "retq")]
    {
        let pane = shown.split(&format!("id=\"{pane}\"")).nth(1).unwrap().split("</section>").next().unwrap();
        assert!(pane.contains(text) && pane.contains("data-line=\"3 main.js\""), "{pane}");
    }
}

#[cfg(not(feature = "llvm"))]
#[test]
fn without_llvm_the_page_says_why_it_has_no_ir() {
    let (mut command, folder) = fanjet(PROGRAM);
    output(command.args(["explain", "--jit-stress", "--function", "work", "--html", "page.html", "main.js"]));
    let html = std::fs::read_to_string(folder.path().join("page.html")).unwrap();
    assert!(html.contains("This build has no back end `llvm`") && html.contains("retq"), "{html}");
}
