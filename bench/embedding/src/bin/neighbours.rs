//! What one tenant can cost the others: their requests while it spins, and memory for its dead instances.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use fanjet::{Callable, Class, Engine, Options, SealedPool};
use fanjet_embedding_bench::{median, resident_kb};

const WORKERS: usize = 2;
const CLIENTS: usize = 50;
const REQUESTS: usize = 5000;
const TIME_LIMIT: Duration = Duration::from_millis(200);

fn pool(size: usize, options: &Options, source: &'static str) -> SealedPool {
    let look_up = |key: u32| async move {
        tokio::time::sleep(Duration::from_millis(1)).await;
        Ok(key)
    };
    let set_up = move |engine: &mut Engine| {
        engine.register_async("lookUp", look_up)?;
        engine.eval(source)
    };
    SealedPool::new(size, options, set_up).unwrap()
}

/// The latency of each request that has succeeded, in milliseconds.
async fn client(pool: SealedPool) -> Vec<f64> {
    let mut latencies = Vec::new();
    for key in 0..REQUESTS / CLIENTS {
        let start = Instant::now();
        if pool.call_async::<usize>("handle", (key,)).await.is_ok_and(|answer| answer == key + 1) {
            latencies.push(start.elapsed().as_secs_f64() * 1e3);
        }
    }
    latencies
}

async fn beside_spinners(name: &str, spinners: usize, options: &Options) {
    let is_over = Arc::new(AtomicBool::new(false));
    let spin = |_| {
        let pool = pool(1, options, "function handle() { for (;;); }");
        let is_over = Arc::clone(&is_over);
        tokio::spawn(async move {
            while !is_over.load(Ordering::Relaxed) {
                pool.call_async::<()>("handle", ()).await.unwrap_err();
                tokio::task::yield_now().await;
            }
        })
    };
    let spinners = Vec::from_iter((0..spinners).map(spin));
    let innocent = pool(CLIENTS, options, "async function handle(key) { return await lookUp(key) + 1 }");
    let start = Instant::now();
    let mut latencies = Vec::new();
    for client in Vec::from_iter((0..CLIENTS).map(|_| tokio::spawn(client(innocent.clone())))) {
        latencies.extend(client.await.unwrap());
    }
    let rate = REQUESTS as f64 / start.elapsed().as_secs_f64();
    is_over.store(true, Ordering::Relaxed);
    for spinner in spinners {
        spinner.await.unwrap();
    }
    let failed = REQUESTS - latencies.len();
    let longest = latencies.iter().copied().fold(0.0, f64::max);
    println!("{name:28} {failed:6} {:9.1} {longest:10.1} {rate:10.0}", median(latencies));
}

/// A long computation, which is stopped after each slice.
async fn cost_of_slices() {
    let source = "function work() {
        let s = 0; for (let i = 0; i < 3000; i++) s += Array.from({ length: 5000 }, (_, j) => i ^ j).reduce((a, b) => a + b);
        return s }";
    let mut engines = [None, Options::default().time_slice]
        .map(|time_slice| Engine::new(&Options { time_slice, ..Options::default() }));
    let mut times = [Vec::new(), Vec::new()];
    for round in 0..21 {
        for (engine, times) in engines.iter_mut().zip(&mut times) {
            if round == 0 {
                engine.eval::<()>(source).unwrap();
            }
            let start = Instant::now();
            engine.call_async::<f64>("work", ()).await.unwrap();
            times.push(start.elapsed().as_secs_f64() * 1e3);
        }
    }
    let [whole, sliced] = times.map(median);
    println!("A long async call takes {whole:.0} ms in one piece and {sliced:.0} ms in slices: {:.2}", sliced / whole);
}

fn dead_instances() {
    struct Document {
        text: Vec<u8>,
        listeners: Vec<Callable>,
    }
    let class = Class::new("Document")
        .constructor(|| Ok(Document { text: vec![1; 1 << 20], listeners: Vec::new() }))
        .method("onChange", |document: &mut Document, listener: Callable| {
            document.listeners.push(listener);
            Ok(())
        })
        .handles(|document, handles| document.listeners.iter().for_each(|listener| handles.add(listener)))
        .outside_size(|document| document.text.len());
    for (name, body) in [("alone", "new Document"), ("each in a cycle", "const d = new Document; d.onChange(() => d)")]
    {
        let mut engine = Engine::default();
        engine.register_class(&class).unwrap();
        engine.register("residentKb", || Ok(resident_kb())).unwrap();
        let source = format!("Math.max(...Array.from({{ length: 1500 }}, () => {{ {body}; return residentKb() }}))");
        let most: usize = engine.eval(&source).unwrap();
        println!("With 1,500 dead instances of 1 MB, {name}, the process has at most {} MB", most >> 10);
    }
}

fn main() {
    dead_instances();
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(WORKERS).enable_time().build().unwrap();
    let options = Options { time_limit: Some(TIME_LIMIT), ..Options::default() };
    runtime.block_on(async {
        cost_of_slices().await;
        println!(
            "\n{:28} {:>6} {:>9} {:>10} {:>10}",
            "5,000 requests beside", "failed", "median ms", "longest ms", "a second"
        );
        beside_spinners("no other tenant", 0, &options).await;
        beside_spinners("two that spin", WORKERS, &options).await;
        beside_spinners("eight that spin", 8, &options).await;
    });
}
