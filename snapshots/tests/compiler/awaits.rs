//! Which `await`s go straight on.

use fanjet::Stage;
use fanjet_snapshots::Subject;
use insta::assert_snapshot;

#[test]
fn an_await_goes_on_unless_it_has_always_waited() {
    let source = "async function next(x) { return x + 1; }
        async function f(n, wait) {
            if (wait) await new Promise((resolve) => Promise.resolve().then(resolve));
            return await next(n);
        }
        (async () => { await 0; await f(1, false); await f(2, true); })();";
    assert_snapshot!(Subject::new(source).show(Stage::Decisions));
}
