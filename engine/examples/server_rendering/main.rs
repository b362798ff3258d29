//! Renders pages with React from npm, for requests that overlap and must not see each other.
//!
//! Run `npm install` in this folder first.

use std::time::Duration;

use fanjet::{Engine, Export, Options, Result, SealedPool};
use fanjet_host::{FileLoader, Node};

const RENDER: Export = Export(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/server_rendering/page.jsx"), "render");

/// Stands for a query to a database.
async fn basket_of(user: String) -> Result<Vec<String>> {
    tokio::time::sleep(Duration::from_millis(5)).await;
    Ok(vec!["Tea".into(), format!("A cake for {user}")])
}

async fn set_up(engine: &mut Engine) -> Result<()> {
    // With no grant, Node's modules only compute.
    Node::default().install(engine)?;
    engine.set_module_loader(FileLoader::default().for_node());
    engine.eval::<()>("process.env.NODE_ENV = 'production'")?;
    engine.register_async("basketOf", basket_of)?;
    engine.warm_up_async(RENDER, ("Nobody",)).await?;
    engine.set_processor_time_limit(Some(Duration::from_millis(500)));
    Ok(())
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let pool = SealedPool::new_async(4, &Options::default(), set_up).await.map_err(|error| error.to_string())?;
    let pages = ["Ada", "<script>", "Grace"].map(|user| {
        let pool = pool.clone();
        tokio::spawn(async move { pool.call_async::<String>(RENDER, (user,)).await })
    });
    for page in pages {
        println!("{}", page.await??);
    }
    Ok(())
}
