//! `fanjet run --requests`: the files are the set-up of a sealed engine. With it the fuzzer reaches all that serves those.

use fanjet::{Goal, Options, Script, SealedEngine, Value};
use fanjet_host::FileLoader;

use crate::run::{Failure, RunArgs, failure_to_load};
use crate::{output, stats};

/// Calls the scripts' function `request` with each number below `count`, and verifies each rewind.
pub fn serve(args: &RunArgs, count: u32) -> Result<u8, Failure> {
    let mut scripts: Vec<Script> = Vec::new();
    for path in &args.files {
        let script = FileLoader::default().compile(path, &path.to_string_lossy(), Goal::Script);
        scripts.push(script.map_err(failure_to_load)?);
    }
    let options = Options { verify_rewinds: true, ..args.engine.options() };
    let mut sealed = SealedEngine::new(&options, move |engine| {
        engine.set_console(output::write_line);
        scripts.iter().try_for_each(|script| engine.load(script))
    })?;
    let mut reports = Vec::new();
    for number in 0..count {
        sealed.call::<Value>("request", (number,))?;
        // One report for each engine, since a rebuilt one counts from nothing.
        reports.truncate(sealed.rebuilds() as usize);
        reports.push(stats::of_sealed(&sealed));
    }
    if args.stats {
        eprintln!("{}", reports.join("\n"));
    }
    Ok(0)
}
