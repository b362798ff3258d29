//! A service that runs each customer's pricing rules within limits, and lets no request see another's state.

use std::collections::HashMap;
use std::time::Duration;

use fanjet::{Error, Options, Result, Scope, Script, SealedPool, Termination};
use serde::{Deserialize, Serialize};

#[derive(Serialize)]
struct Order {
    prices: Vec<f64>,
}

#[derive(Debug, Deserialize)]
struct Quote {
    total: f64,
}

/// What one request's script has asked to record.
#[derive(Default)]
struct Audit(Vec<String>);

const TENANTS: [(&str, &str); 3] = [
    (
        "fair",
        "let orders = 0;
         async function quote({ prices }) {
           audit(`order number ${++orders}`);
           return { total: prices.reduce((sum, price) => sum + price) * await discount() };
         }",
    ),
    ("slow", "function quote() { for (;;); }"),
    ("greedy", "function quote() { return new ArrayBuffer(1e9) }"),
];
const ENGINES_PER_TENANT: usize = 8;

fn pool_for(script: Script) -> Result<SealedPool> {
    let options = Options {
        heap_limit: 16 << 20,
        processor_time_limit: Some(Duration::from_millis(50)),
        time_limit: Some(Duration::from_secs(5)),
        max_pending_calls: 100,
        ..Options::default()
    };
    SealedPool::new(ENGINES_PER_TENANT, &options, move |engine| {
        engine.register("audit", |scope: &mut Scope, note: String| {
            scope.state::<Audit>()?.0.push(note);
            Ok(())
        })?;
        engine.register_async("discount", || async {
            tokio::time::sleep(Duration::from_millis(2)).await;
            Ok(0.9)
        })?;
        engine.load(&script)
    })
}

async fn serve(tenant: &'static str, pool: SealedPool, order: Order) -> Result<String> {
    let mut engine = pool.engine().await?;
    let mut request = engine.request()?;
    request.set_state(Audit::default());
    request.set_console(move |_, line| println!("[{tenant}] {line}"));
    let outcome = match request.call_async::<Quote>("quote", (&order,)).await {
        Ok(quote) => format!("{} {:?}", quote.total, request.state::<Audit>()?.0),
        Err(Error::Terminated(Termination::TimeLimit)) => "out of time".into(),
        Err(Error::Terminated(Termination::HeapLimit)) => "out of memory".into(),
        Err(error) => return Err(error),
    };
    Ok(format!("{tenant}: {outcome}, for {:.1?} of processor time", request.processor_time()))
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut pools = HashMap::new();
    for (tenant, source) in TENANTS {
        pools.insert(tenant, pool_for(Script::new(tenant, source)?)?);
    }
    let start = |tenant| tokio::spawn(serve(tenant, pools[tenant].clone(), Order { prices: vec![40.0, 60.0] }));
    for answer in ["slow", "fair", "greedy", "fair"].map(start) {
        println!("{}", answer.await??);
    }
    Ok(())
}
