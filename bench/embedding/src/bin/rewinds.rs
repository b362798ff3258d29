//! Checks rewinds with real libraries as set-ups. The arguments are workloads' scripts, each followed by its checksum.
//!
//! Each request is one round, and the census then checks that the engine is as the set-up left it.

use std::process::ExitCode;

use fanjet::jit::{Backend, JitMode, JitOptions};
use fanjet::{Coerced, Engine, Error, Options, Script, SealedEngine};
use fanjet_embedding_bench::{bundle, load_bundle};

const REQUESTS: usize = 4;

/// A warm-up makes the library's caches a part of the checkpoint, and has native code made before that.
async fn check(script: &Script, checksum: &str, jit: JitOptions, is_warmed: bool) -> fanjet::Result<usize> {
    let script = script.clone();
    let set_up = async move |engine: &mut Engine| {
        load_bundle(engine, &script)?;
        if is_warmed {
            engine.call_async::<()>("oneRound", ()).await?;
        }
        engine.run_until_idle().await
    };
    let options = Options { jit, verify_rewinds: true, heap_limit: 1 << 30, ..Options::default() };
    let mut sealed = SealedEngine::new_async(&options, set_up).await?;
    for _ in 0..REQUESTS {
        let Coerced::<String>(result) = sealed.call_async("oneRound", ()).await?;
        if result != checksum {
            return Err(Error::new(format!("the checksum is {result}, and not {checksum}")));
        }
        if let Some(reason) = sealed.rebuild_reason() {
            return Err(Error::new(reason));
        }
    }
    Ok(sealed.usage().changed)
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    let stress = JitOptions { backend: Some(Backend::Cranelift), ..JitOptions::new(JitMode::Stress) };
    let modes = [("usual", JitOptions::default(), false), ("stress", stress, false), ("warmed", stress, true)];
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let mut status = ExitCode::SUCCESS;
    for [path, checksum] in arguments.as_chunks().0 {
        let (name, script) = bundle(path);
        for (mode, jit, is_warmed) in modes {
            match check(&script, checksum, jit, is_warmed).await {
                Ok(changed) => println!("ok    {name:24} {mode:8} {changed} objects changed"),
                Err(error) => {
                    println!("FAIL  {name:24} {mode:8} {error}");
                    status = ExitCode::FAILURE;
                }
            }
        }
    }
    status
}
