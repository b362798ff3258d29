//! A service that runs each customer's pricing rules within limits, and lets no request see another's state.

use std::collections::HashMap;
use std::time::Duration;

use fanjet::{Options, Scope, Script, SealedEngine, Termination};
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
         function quote({ prices }) {
           audit(`order number ${++orders}`);
           return { total: prices.reduce((sum, price) => sum + price) * 0.9 };
         }",
    ),
    ("slow", "function quote() { for (;;); }"),
    ("greedy", "function quote() { return new ArrayBuffer(1e9) }"),
];

fn main() -> fanjet::Result<()> {
    let options = Options { heap_limit: 16 << 20, time_limit: Some(Duration::from_millis(250)), ..Options::default() };
    let mut engines = HashMap::new();
    for (tenant, source) in TENANTS {
        let script = Script::new(tenant, source)?;
        let engine = SealedEngine::new(&options, move |engine| {
            engine.register("audit", |scope: &mut Scope, note: String| {
                scope.state::<Audit>()?.0.push(note);
                Ok(())
            })?;
            engine.load(&script)
        })?;
        engines.insert(tenant, engine);
    }

    for tenant in ["fair", "slow", "greedy", "fair"] {
        let order = Order { prices: vec![40.0, 60.0] };
        let mut audit = Audit::default();
        let mut request = engines.get_mut(tenant).ok_or("no such tenant")?.request()?;
        match request.lend(&mut audit, |scope| scope.call::<Quote>("quote", (&order,))) {
            Ok(quote) => println!("{tenant}: {} {:?}", quote.total, audit.0),
            Err(fanjet::Error::Terminated(Termination::TimeLimit)) => println!("{tenant}: out of time"),
            Err(fanjet::Error::Terminated(Termination::HeapLimit)) => println!("{tenant}: out of memory"),
            Err(error) => return Err(error),
        }
    }
    Ok(())
}
