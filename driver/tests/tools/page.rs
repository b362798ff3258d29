//! What the web page holds, and that the program's text stays text in every form.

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

#[test]
fn markup_stays_text_in_the_page() {
    let (mut command, folder) = fanjet(PROGRAM);
    output(command.args(["explain", "--jit-stress", "--function", "work", "--html", "page.html", "main.js"]));
    let html = std::fs::read_to_string(folder.path().join("page.html")).unwrap();
    assert!(html.matches("</script>").count() == 2 && !html.contains("<img") && !html.contains("<!--"));
}

#[test]
fn each_compilation_lists_the_code_of_its_own_back_end() {
    let arguments = ["explain", "--jit-stress", "--json", "--function", "work", "--html", "page.html", "main.js"];
    let record: serde_json::Value = serde_json::from_str(&output(fanjet(PROGRAM).0.args(arguments)).0).unwrap();
    let listed: Vec<_> = crate::list(&record, "compilations").filter(|it| it["function"] == "work").collect();
    assert!(!listed.is_empty());
    for compilation in listed {
        let (own, other) = if compilation["backend"] == "LLVM" { ("llvm", "cranelift") } else { ("cranelift", "llvm") };
        let lengths = [own, "assembly", other].map(|part| crate::list(&compilation["listings"], part).count());
        assert!(lengths[0] > 9 && lengths[1] > 9 && lengths[2] == 0, "{lengths:?}");
    }
}
