//! Scripts that await the host, each in a task of a multi-threaded runtime.

use std::time::Duration;

use fanjet::{Engine, Error, Result, Script};
use tokio::time::{sleep, timeout};

const SOURCE: &str = "
async function total(items) {
  const prices = await Promise.all(items.map(item => priceOf(item).catch(error => (console.warn(error.message), 0))));
  return prices.reduce((sum, price) => sum + price, 0);
}";

/// Stands for a query to a database.
async fn price_of(item: String) -> Result<u32> {
    sleep(Duration::from_millis(if item == "unicorn" { 60_000 } else { 5 })).await;
    match &*item {
        "tea" => Ok(3),
        "cake" => Ok(5),
        _ => Err(Error::new(format!("{item} is not for sale"))),
    }
}

async fn serve(script: Script, items: &[&str]) -> Result<()> {
    let mut engine = Engine::default();
    engine.set_console(|level, message| println!("[{level:?}] {message}"));
    engine.register_async("priceOf", price_of)?;
    engine.load::<()>(&script)?;
    // The timeout drops the call's future, which drops the queries that it started.
    match timeout(Duration::from_millis(500), engine.call_async::<u32>("total", (items,))).await {
        Ok(total) => println!("{items:?}: {}", total?),
        Err(_) => println!("{items:?}: cancelled"),
    }
    Ok(())
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let script = Script::new("total.js", SOURCE)?;
    let orders: [&[&str]; 3] = [&["tea", "cake"], &["tea", "gravel"], &["unicorn"]];
    for task in orders.map(|items| tokio::spawn(serve(script.clone(), items))) {
        task.await??;
    }
    Ok(())
}
