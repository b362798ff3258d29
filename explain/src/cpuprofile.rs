//! The record as a `.cpuprofile`: the type `Profiler.Profile` of the Chrome DevTools Protocol.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;

use crate::{Function, Record, Site, SiteKind};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Profile<'a> {
    nodes: Vec<Node<'a>>,
    /// Times are in microseconds.
    start_time: u64,
    end_time: u64,
    samples: Vec<usize>,
    /// From the sample before to each one, which lasts until the next.
    time_deltas: Vec<u64>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Node<'a> {
    /// One more than its index.
    id: usize,
    call_frame: CallFrame<'a>,
    hit_count: u32,
    children: Vec<usize>,
    position_ticks: Vec<LineTicks>,
}

/// Its line and column count from 0, and are -1 where there is no source.
#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
struct CallFrame<'a> {
    function_name: &'a str,
    script_id: String,
    url: &'a str,
    line_number: i64,
    column_number: i64,
}

/// Its line counts from 1.
#[derive(Serialize)]
struct LineTicks {
    line: u32,
    ticks: u32,
}

impl<'a> CallFrame<'a> {
    fn without_source(function_name: &'a str) -> Self {
        Self { function_name, script_id: "0".into(), url: "", line_number: -1, column_number: -1 }
    }

    fn of(site: &'a Site, function: Option<&'a Function>, scripts: &mut HashMap<&'a str, usize>) -> Self {
        let Some(Function { name, place, .. }) = function else {
            // Chrome's tools know the collector by this name.
            return Self::without_source(if site.kind == SiteKind::Collector {
                "(garbage collector)"
            } else {
                &site.name
            });
        };
        let next_id = scripts.len() + 1;
        Self {
            function_name: name,
            script_id: scripts.entry(&place.file).or_insert(next_id).to_string(),
            url: &place.file,
            line_number: i64::from(place.line) - 1,
            column_number: i64::from(place.column) - 1,
        }
    }
}

impl<'a> Node<'a> {
    fn new(id: usize, call_frame: CallFrame<'a>) -> Self {
        Self { id, call_frame, hit_count: 0, children: Vec::new(), position_ticks: Vec::new() }
    }
}

impl Record {
    /// The profile that Chrome's tools and speedscope open. Its clock is the processor time of the script's thread.
    pub fn cpuprofile(&self) -> String {
        let (mut nodes, node_of_stack) = self.nodes_by_function();
        let in_any_order = (0..).zip(&self.stacks).map(|(index, stack)| (index, stack.time_ms));
        let sequence: Vec<(u32, f64)> = match self.sequence.is_empty() {
            true => in_any_order.filter(|&(_, time_ms)| time_ms > 0.0).collect(),
            false => self.sequence.clone(),
        };
        let mut samples = Vec::new();
        let mut time_deltas = Vec::new();
        let mut ticks: BTreeMap<(usize, u32), u32> = BTreeMap::new();
        let mut previous_start = 0;
        let mut elapsed_ms = 0.0;
        let microseconds = |ms: f64| (ms * 1e3).round() as u64;
        for (stack, time_ms) in sequence {
            let node = node_of_stack[stack as usize];
            nodes[node].hit_count += 1;
            if let Some(place) = &self.site_of(stack as usize).place {
                *ticks.entry((node, place.line)).or_default() += 1;
            }
            samples.push(nodes[node].id);
            let start = microseconds(elapsed_ms);
            time_deltas.push(start - std::mem::replace(&mut previous_start, start));
            elapsed_ms += time_ms;
        }
        for ((node, line), ticks) in ticks {
            nodes[node].position_ticks.push(LineTicks { line, ticks });
        }
        let profile = Profile { nodes, start_time: 0, end_time: microseconds(elapsed_ms), samples, time_deltas };
        serde_json::to_string(&profile).expect("its parts cannot fail to serialize")
    }

    /// The tree in which the places of one function are one node, and the index there of each stack.
    fn nodes_by_function(&self) -> (Vec<Node<'_>>, Vec<usize>) {
        let functions: HashMap<u32, &Function> =
            self.functions.iter().map(|function| (function.id, function)).collect();
        let mut scripts = HashMap::new();
        let mut nodes = vec![Node::new(1, CallFrame::without_source("(root)"))];
        let mut known = HashMap::new();
        let mut node_of_stack: Vec<usize> = Vec::new();
        for (index, stack) in self.stacks.iter().enumerate() {
            let site = self.site_of(index);
            let frame = CallFrame::of(site, site.function_id.and_then(|id| functions.get(&id).copied()), &mut scripts);
            let parent = stack.parent.map_or(0, |parent| node_of_stack[parent as usize]);
            node_of_stack.push(*known.entry((parent, frame.clone())).or_insert_with(|| {
                let id = nodes.len() + 1;
                nodes[parent].children.push(id);
                nodes.push(Node::new(id, frame));
                id - 1
            }));
        }
        (nodes, node_of_stack)
    }
}
