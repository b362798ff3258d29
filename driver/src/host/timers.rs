//! Timers, `queueMicrotask` and `performance`.

use std::collections::{BTreeMap, HashMap};
use std::time::{Duration, Instant, SystemTime};

use fanjet_runtime::{
    Args, Builtin, Definition, Function, Gc, Job, JsResult, List, Member, PropertyFlags, Realm, Standard, Trace,
    Tracer, Value, Vm,
};

/// As in Node, a delay outside this range becomes the shortest.
const DELAYS_IN_MILLISECONDS: std::ops::RangeInclusive<f64> = 1.0..=i32::MAX as f64;

/// About what a timer takes in both tables, with their spare room.
const BYTES_PER_TIMER: usize = 192;

pub const DEFINITIONS: &[Definition] = &[Definition::extend(
    Standard::Global,
    &[
        Member::method("setTimeout", 2, |vm, args| set_timer(vm, args, false)),
        Member::method("setInterval", 2, |vm, args| set_timer(vm, args, true)),
        Member::method("clearTimeout", 1, clear_timer),
        Member::method("clearInterval", 1, clear_timer),
        Member::method("queueMicrotask", 1, queue_microtask),
        Member::computed("performance", performance),
    ],
)];

#[derive(Clone, Copy)]
struct Timer {
    id: u64,
    callback: Function,
    arguments: List,
    interval: Option<Duration>,
}

/// When a timer is due, and its place among those that are due then.
type Turn = (Instant, u64);

struct Timers {
    origin: Instant,
    /// The time from which delays count. It stands still while a task runs, so that the order of the timers that the
    /// task sets depends only on their delays.
    task_time: Option<Instant>,
    queue: BTreeMap<Turn, Timer>,
    turns: HashMap<u64, Turn>,
    count: u64,
}

impl Trace for Timers {
    fn trace(&self, tracer: &mut Tracer) {
        self.queue.values().for_each(|timer| (timer.callback, timer.arguments).trace(tracer));
    }

    fn external_size(&self) -> usize {
        self.queue.len() * BYTES_PER_TIMER
    }
}

impl Timers {
    fn schedule(&mut self, timer: Timer, delay: Duration) {
        self.count += 1;
        let turn = (*self.task_time.get_or_insert_with(Instant::now) + delay, self.count);
        self.queue.insert(turn, timer);
        self.turns.insert(timer.id, turn);
    }
}

fn timers(vm: &mut Vm) -> Gc<Timers> {
    let new = |_: &mut Vm| Timers {
        origin: Instant::now(),
        task_time: None,
        queue: BTreeMap::new(),
        turns: HashMap::new(),
        count: 0,
    };
    vm.in_realm(Realm::FIRST, |vm| vm.realm_state(new))
}

fn set_timer(vm: &mut Vm, args: &Args<'_>, repeats: bool) -> JsResult<Value> {
    let callback = args.get(0).require_function(vm)?;
    let delay = Some(args.get(1).to_number(vm)?).filter(|delay| DELAYS_IN_MILLISECONDS.contains(delay));
    let delay = Duration::from_millis(delay.unwrap_or(*DELAYS_IN_MILLISECONDS.start()) as u64);
    vm.charge(BYTES_PER_TIMER)?;
    let arguments = vm.new_list(args.rest(2));
    let timers = timers(vm).data_mut(vm);
    let id = timers.count + 1;
    timers.schedule(Timer { id, callback, arguments, interval: repeats.then_some(delay) }, delay);
    Ok(id.into())
}

fn clear_timer(vm: &mut Vm, args: &Args<'_>) -> JsResult<Value> {
    let timers = timers(vm).plain_data_mut(vm);
    if let Some(turn) = args.get(0).as_number().and_then(|id| timers.turns.remove(&(id as u64))) {
        timers.queue.remove(&turn);
    }
    Ok(Value::UNDEFINED)
}

/// Waits for the next timer and runs it. Gives false if there is none.
pub fn run_next_timer(vm: &mut Vm) -> JsResult<bool> {
    let timers = timers(vm).data_mut(vm);
    let Some(((due, _), timer)) = timers.queue.pop_first() else { return Ok(false) };
    timers.turns.remove(&timer.id);
    std::thread::sleep(due.saturating_duration_since(Instant::now()));
    timers.task_time = None;
    timer.interval.into_iter().for_each(|interval| timers.schedule(timer, interval));
    timer.callback.call(vm, Value::UNDEFINED, timer.arguments.values()).map(|_| true)
}

fn queue_microtask(vm: &mut Vm, args: &Args<'_>) -> JsResult<Value> {
    let callback = args.get(0).require_function(vm)?.into();
    vm.charge(size_of::<Job>())?;
    vm.enqueue_job(Job {
        run: |vm, [callback, ..]| callback.call(vm, Value::UNDEFINED, &[]).map(drop),
        values: [callback; 3],
    });
    Ok(Value::UNDEFINED)
}

static NOW: Builtin = Builtin::new("now", 0, |vm, _| Ok(milliseconds(timers(vm).data(vm).origin.elapsed())));

fn milliseconds(duration: Duration) -> Value {
    (duration.as_secs_f64() * 1000.0).into()
}

fn performance(vm: &mut Vm) -> Value {
    let origin = SystemTime::now() - timers(vm).data(vm).origin.elapsed();
    let origin = milliseconds(origin.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default());
    let performance = vm.new_object();
    let now = vm.new_builtin(&NOW);
    performance.insert(vm, "now", now, PropertyFlags::DEFAULT);
    performance.insert(vm, "timeOrigin", origin, PropertyFlags::DEFAULT);
    performance.into()
}
