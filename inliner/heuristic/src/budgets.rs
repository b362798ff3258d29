//! The limits that the heuristic works within. Sizes are in bytecode bytes.

/// The limits for one class of calls.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Allowance {
    /// The largest callee.
    pub max_callee: u32,
    /// The most that the class may add to one graph.
    pub cumulative: u32,
    /// Colder calls stay calls. A call of unknown frequency is not held to this, but comes last.
    pub min_frequency: f32,
    /// How many copies of a function with one context may be around another.
    pub max_recursion: u32,
}

/// The limits of one policy.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Budgets {
    /// For calls where inlining saves only the call.
    pub plain: Allowance,
    /// For calls that are passed an object which may then go. With none, they count as plain.
    pub passing_objects: Option<Allowance>,
    /// For calls where inlining lets a closure go. With none, they count as plain.
    pub unlocking: Option<Allowance>,
    /// How full a graph can be for constant captures alone to put a call in that class.
    pub for_constant_captures: u32,
    /// For calls that their class has no room for, but that are worth a call's price many times over.
    pub small_and_hot: Option<Allowance>,
    /// Whether a callee is charged only for what folding leaves of it, and is recursive only with the same functions
    /// as arguments.
    pub looks_at_arguments: bool,
    /// A call that lets no closure go must run this often for each run of the hottest inlined call, if the graph is
    /// full. An emptier graph asks for less, in proportion.
    pub share_of_hottest: f32,
    /// Unrolling recursion only saves calls, which a larger function does not feel.
    pub max_recursive_callee: u32,
    /// A callee this small costs no more than calling it.
    pub always_inline: u32,
    /// The most that all calls together may add, which bounds compile time.
    pub absolute: u32,
    /// The most bodies at one call.
    pub max_targets: u32,
    /// The deepest nest, which bounds the size of every exit.
    pub max_depth: u32,
}

impl Budgets {
    /// V8's numbers. A pipeline of closures runs out of them before its last stage, and then nothing can be removed.
    pub const V8: Self = Self {
        plain: Allowance { max_callee: 460, cumulative: 920, min_frequency: 0.15, max_recursion: 0 },
        passing_objects: None,
        unlocking: None,
        for_constant_captures: 0,
        small_and_hot: None,
        looks_at_arguments: false,
        share_of_hottest: 0.0,
        max_recursive_callee: 120,
        always_inline: 27,
        absolute: 4600,
        max_targets: 4,
        max_depth: 50,
    };

    /// Fanjet's own. One call left in a pipeline makes all of its closures escape, so those calls get more room, and
    /// may be colder.
    pub const FANJET: Self = Self {
        plain: Allowance { max_recursion: 1, ..Self::V8.plain },
        passing_objects: Some(Allowance { cumulative: 1840, ..Self::V8.plain }),
        unlocking: Some(Allowance { max_callee: 920, cumulative: 4600, min_frequency: 0.01, max_recursion: 3 }),
        for_constant_captures: 920,
        small_and_hot: Some(Allowance { max_callee: 160, cumulative: 2300, min_frequency: 0.5, max_recursion: 0 }),
        looks_at_arguments: true,
        share_of_hottest: 0.1,
        absolute: 6000,
        max_depth: 40,
        ..Self::V8
    };

    /// These budgets, cut down for code that is warm but may never be hot.
    pub fn lean(self) -> Self {
        Self {
            plain: Allowance { max_callee: 100, cumulative: 200, ..self.plain },
            passing_objects: None,
            small_and_hot: None,
            absolute: 300,
            ..self
        }
    }
}

impl Default for Budgets {
    fn default() -> Self {
        Self::FANJET
    }
}
