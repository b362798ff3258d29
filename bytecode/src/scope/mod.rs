//! Decides what each name refers to and where each variable lives.
//!
//! `collect` walks the tree for scopes, declarations and references. `resolve` then binds the references and gives
//! captured variables their context slots. The generator looks names up again as it goes.

mod collect;
mod collect_class;
mod collect_function;
mod declare;
mod deferred;
mod eval;
mod names;
mod resolve;

use std::ops::{Index, IndexMut};

use oxc_allocator::Allocator;
use oxc_ast::ast::Program;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub(crate) use declare::{COMMON_JS_PARAMETERS, declared_function};
pub(crate) use deferred::{CaptureCache, LeftOut, Summary, Surroundings, analyze_deferred};
pub use eval::EvalScope;
pub(crate) use eval::EvalScopeCache;
pub(crate) use names::{Name, Names};

use crate::compile::Unit;
use crate::error::Problem;
use crate::{Mutability, NotOptimizable};

/// The number that the parser gives a syntax node.
macro_rules! node {
    ($node:expr) => {
        $node.node_id().index() as u32
    };
}
pub(crate) use node;

pub(crate) fn analyze<'a>(
    allocator: &'a Allocator,
    program: &Program<'a>,
    unit: Unit<'_>,
    left_out: Option<LeftOut<'a>>,
) -> Result<Scopes<'a>, Problem> {
    let checker = left_out.map(|left_out| Box::new(deferred::Checker::new(allocator, left_out, program.source_type)));
    collect::Collector::collect(Scopes::new(allocator), program, unit, checker).resolve()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ScopeKind {
    Block,
    /// A `case` can be entered past a declaration, so position says nothing about initialization.
    Switch,
    /// All the top level of a function whose parameters have no expressions, of a module or of strict `eval` code.
    Function,
    /// The parameters of a function that has expressions among them.
    Parameters,
    /// The body of such a function, or a class's static block.
    Body,
    /// A script, whose declarations are global.
    Global,
    /// Sloppy `eval` code, whose variables go to its caller.
    SloppyEval,
}

impl ScopeKind {
    pub fn holds_variables(self) -> bool {
        !matches!(self, Self::Block | Self::Switch)
    }
}

pub(crate) struct Scope {
    pub kind: ScopeKind,
    pub parent: Option<ScopeId>,
    pub function: FunctionId,
    depth: u32,
    /// Its depth in the source, where a deferred function has all the scopes around it.
    level: u32,
    /// The scope whose context holds this one's captured variables.
    pub host: ScopeId,
    pub bindings: SmallVec<[BindingId; 4]>,
    /// The object of a `with`, or the one to which `eval` adds variables.
    pub dynamic: Option<BindingId>,
    /// How many slots its own context has; 0 if it has none.
    pub context_length: u32,
    /// How many contexts are in the chain inside this scope.
    pub context_depth: u32,
    node: u32,
    visible_to_eval: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BindingKind {
    Var,
    /// A function declared at the top level of a function.
    Function,
    Parameter,
    /// A `catch` parameter that is a plain name, which `var` may redeclare.
    CatchParameter,
    Arguments,
    /// A `let`, a class or a function in a block.
    Let,
    Const,
    /// The name of a function expression, inside it.
    Callee,
    Import,
    /// Made up by the compiler and written once. It gets no storage unless it is used.
    Internal,
    Private(PrivateKind),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PrivateKind {
    /// The binding holds the field's symbol.
    Field,
    /// The binding holds the method, and objects hold the class's brand.
    Method { is_static: bool },
    /// The binding holds the getter, and another the setter.
    Accessor { is_static: bool, getter: bool, setter: bool },
}

/// The `ready_at` of a binding whose every use must be checked.
const NEVER_READY: u32 = u32::MAX;

pub(crate) struct Binding {
    pub name: Name,
    pub kind: BindingKind,
    pub scope: ScopeId,
    /// Its context slot, if it is captured.
    pub slot: Option<u32>,
    pub mutability: Mutability,
    /// Whether it is imported or exported, so that the slot holds its box.
    pub boxed: bool,
    pub used: bool,
    /// Whether some use checks that it is initialized.
    pub needs_hole: bool,
    captured: bool,
    /// The most that is done with it. Only `arguments` cares.
    exposure: Exposure,
    /// Whether it may be assigned by other code than its own function's.
    is_assigned_elsewhere: bool,
    pub has_initializer: bool,
    /// Code in later nodes of the same function runs after the initialization.
    ready_at: u32,
    /// The assignments inside larger expressions, in order.
    nested_writes: Vec<NestedWrite>,
}

/// How much of an `arguments` object a use can reach.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Exposure {
    /// It reads `.length`.
    Length,
    /// It reads an element.
    Elements,
    /// It hands the object to code that may write to it.
    Object,
    /// It has the object written to, as `arguments[0] = x` does.
    Store,
}

/// What it takes for a sloppy function's `arguments` to alias its parameters.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Aliasing {
    /// Nothing: no code could tell.
    Unseen,
    /// A store to an element must reach the parameter, and an assignment of the parameter the element.
    Mirrored,
    /// An assignment may be out of the object's reach, so a read of an element must come from the parameter.
    Mapped,
}

#[derive(Clone, Copy)]
struct NestedWrite {
    node: u32,
    /// The outermost expression around it.
    root: u32,
}

impl Binding {
    /// Whether the variable may be assigned between its use at `node` and the end of that expression.
    pub fn is_overwritten_after(&self, node: u32) -> bool {
        let next = self.nested_writes.partition_point(|write| write.node <= node);
        self.nested_writes.get(next).is_some_and(|write| write.root <= node)
    }

    fn is_assignable(&self) -> bool {
        use BindingKind::{Arguments, CatchParameter, Function, Let, Parameter, Var};
        matches!(self.kind, Var | Function | Parameter | CatchParameter | Arguments | Let)
    }

    fn note_assignment(&mut self) {
        if self.is_assignable() {
            self.mutability = Mutability::Mutable;
        }
    }
}

/// What `this`, `super`, `new.target` and `arguments` mean. Arrows and direct `eval` code inherit it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Receiver<N = Name> {
    /// The binding of the home object.
    pub home: Option<N>,
    /// In a constructor, the binding of the function that initializes the fields.
    pub fields: Option<N>,
    pub in_function: bool,
    pub in_derived_constructor: bool,
    pub in_initializer: bool,
}

impl Receiver {
    const TOP_LEVEL: Self =
        Self { home: None, fields: None, in_function: false, in_derived_constructor: false, in_initializer: false };
    const FUNCTION: Self = Self { in_function: true, ..Self::TOP_LEVEL };
}

pub(crate) struct FunctionInfo {
    pub receiver: Receiver,
    pub not_optimizable: Option<NotOptimizable>,
    pub aliasing: Aliasing,
    /// Whether it has `await` outside any inner function.
    pub awaits: bool,
    pub parent: Option<FunctionId>,
    /// A place in the source that stands for this function alone.
    pub offset: u32,
    pub deferred: Option<Summary>,
    scope: ScopeId,
    /// The function that binds `this`; none if it is outside the code that is being compiled.
    this_owner: Option<FunctionId>,
    /// The node before which the closure cannot exist.
    created_at: u32,
    own_name: Option<Name>,
    mentions_arguments: bool,
    /// How many parameters it has, if it is sloppy and they are all plain.
    mappable_parameters: usize,
}

/// Where a `var` of a script or of sloppy `eval` code goes.
#[derive(Clone, Copy)]
pub(crate) enum VarHome {
    Global,
    /// A binding that is there.
    Binding(BindingId),
    /// The object in this binding.
    Object(BindingId),
}

/// The made-up bindings and functions of a class.
#[derive(Clone, Copy)]
pub(crate) struct ClassInfo {
    pub home: Name,
    pub static_home: Name,
    /// The binding and the scope of the function that adds an instance's fields and brand.
    pub fields: Option<(Name, ScopeId)>,
    pub static_fields: Option<ScopeId>,
}

/// The declarations of a script or of sloppy `eval` code that make no binding of its own.
#[derive(Default)]
pub(crate) struct OuterDeclarations {
    pub variables: Vec<Name>,
    pub functions: Vec<Name>,
    pub hoisted: Vec<Name>,
    pub lets: Vec<Name>,
    pub constants: Vec<Name>,
}

pub(crate) struct Scopes<'a> {
    pub names: Names<'a>,
    pub outer_declarations: OuterDeclarations,
    /// The functions in blocks that are also copied to a variable (B.3.2), by node.
    pub hoisted_functions: FxHashMap<u32, VarHome>,
    pub classes: FxHashMap<u32, ClassInfo>,
    scopes: Vec<Scope>,
    bindings: Vec<Binding>,
    functions: Vec<FunctionInfo>,
    /// By node: the scope that it opens.
    by_node: Vec<Option<ScopeId>>,
    declared: FxHashMap<(ScopeId, Name), BindingId>,
    visible: Visible,
    /// Those of each deferred function, one after another.
    free_names: Vec<Name>,
}

/// The bindings in view from one scope.
#[derive(Default)]
struct Visible {
    path: Vec<ScopeId>,
    /// By name.
    innermost: Vec<Option<BindingId>>,
    shadowed: Vec<Option<BindingId>>,
    dynamic: Vec<BindingId>,
}

macro_rules! ids {
    ($($id:ident => $field:ident: $type:ty),*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) struct $id(pub u32);

        impl Index<$id> for Scopes<'_> {
            type Output = $type;

            fn index(&self, id: $id) -> &$type {
                &self.$field[id.0 as usize]
            }
        }

        impl IndexMut<$id> for Scopes<'_> {
            fn index_mut(&mut self, id: $id) -> &mut $type {
                &mut self.$field[id.0 as usize]
            }
        }
    )*};
}

ids!(ScopeId => scopes: Scope, BindingId => bindings: Binding, FunctionId => functions: FunctionInfo);

impl BindingId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl<'a> Scopes<'a> {
    fn new(allocator: &'a Allocator) -> Self {
        Self {
            names: Names::new(allocator),
            outer_declarations: OuterDeclarations::default(),
            hoisted_functions: FxHashMap::default(),
            classes: FxHashMap::default(),
            scopes: Vec::new(),
            bindings: Vec::new(),
            functions: Vec::new(),
            by_node: Vec::new(),
            declared: FxHashMap::default(),
            visible: Visible::default(),
            free_names: Vec::new(),
        }
    }

    /// Forgets a function that was analyzed alone, but not its names.
    fn clear(&mut self) {
        for binding in &self.bindings {
            if let Some(innermost) = self.visible.innermost.get_mut(binding.name.index()) {
                *innermost = None;
            }
        }
        self.visible.path.clear();
        self.visible.shadowed.clear();
        self.visible.dynamic.clear();
        self.hoisted_functions.clear();
        self.classes.clear();
        self.scopes.clear();
        self.bindings.clear();
        self.functions.clear();
        self.by_node.clear();
        self.declared.clear();
    }

    pub fn binding_count(&self) -> usize {
        self.bindings.len()
    }

    /// The scope that a node opens. A block that declares nothing has none.
    pub fn opened_by(&self, node: u32) -> Option<ScopeId> {
        self.by_node.get(node as usize).copied().flatten()
    }

    fn note_opened_by(&mut self, node: u32, scope: ScopeId) {
        let node = node as usize;
        self.by_node.resize(self.by_node.len().max(node + 1), None);
        self.by_node[node] = Some(scope);
    }

    pub fn declared_in(&self, scope: ScopeId, name: Name) -> Option<BindingId> {
        self.declared.get(&(scope, name)).copied()
    }

    /// `scope`, and then each scope around it.
    pub fn chain(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self[scope].parent)
    }

    /// Makes `lookup` answer as from inside `target`.
    pub fn look_from(&mut self, target: ScopeId) {
        if self.visible.path.last() == Some(&target) {
            return;
        }
        let is_entered = |scope: ScopeId| self.visible.path.get(self[scope].depth as usize) == Some(&scope);
        let missing: SmallVec<[ScopeId; 8]> = self.chain(target).take_while(|&scope| !is_entered(scope)).collect();
        let kept = self[target].depth as usize + 1 - missing.len();
        let visible = &mut self.visible;
        for left in visible.path.drain(kept..).rev() {
            let scope = &self.scopes[left.0 as usize];
            for binding in scope.bindings.iter().rev() {
                visible.innermost[self.bindings[binding.index()].name.index()] = visible.shadowed.pop().flatten();
            }
            visible.dynamic.pop_if(|dynamic| Some(*dynamic) == scope.dynamic);
        }
        for &entered in missing.iter().rev() {
            let scope = &self.scopes[entered.0 as usize];
            for &binding in &scope.bindings {
                let name = self.bindings[binding.index()].name.index();
                visible.innermost.resize(visible.innermost.len().max(name + 1), None);
                visible.shadowed.push(visible.innermost[name].replace(binding));
            }
            visible.dynamic.extend(scope.dynamic);
            visible.path.push(entered);
        }
    }

    /// The binding that `name` refers to unless an object intervenes; none if it is global.
    pub fn lookup(&self, name: Name) -> Option<BindingId> {
        self.visible.innermost.get(name.index()).copied().flatten()
    }

    /// The bindings of the objects to search, innermost first, before `binding` is used.
    pub fn objects_before(&self, binding: Option<BindingId>) -> impl Iterator<Item = BindingId> {
        // A function expression's name is outside the variables that `eval` adds to it.
        let floor = binding.map_or(0, |b| self[self[b].scope].depth + u32::from(self[b].kind != BindingKind::Callee));
        self.visible.dynamic.iter().rev().copied().take_while(move |&object| self[self[object].scope].depth >= floor)
    }

    /// Whether the use of `binding` at `node` of function `from` may run before its initialization.
    pub fn may_be_uninitialized(&self, binding: BindingId, from: FunctionId, node: u32) -> bool {
        let Binding { ready_at, scope, .. } = self[binding];
        if ready_at == 0 || ready_at == NEVER_READY {
            return ready_at != 0;
        }
        let mut function = Some(from);
        let mut earliest = node;
        while let Some(inner) = function.filter(|&inner| inner != self[scope].function) {
            function = self[inner].parent;
            earliest = self[inner].created_at;
        }
        earliest <= ready_at
    }

    /// Where a `var` called `name` goes when it is declared in `scope`.
    pub fn var_home(&self, scope: ScopeId, name: Name) -> VarHome {
        let Some(home) = self.variable_scope(scope) else { return VarHome::Global };
        let existing = self.declared_in(home, name).filter(|&binding| self[binding].kind != BindingKind::Callee);
        existing.map(VarHome::Binding).or(self[home].dynamic.map(VarHome::Object)).unwrap_or(VarHome::Global)
    }

    /// The nearest scope that can hold variables as bindings; none if they are global.
    pub fn variable_scope(&self, from: ScopeId) -> Option<ScopeId> {
        use ScopeKind::{Body, Function, Parameters};
        self.chain(from).find(|&scope| matches!(self[scope].kind, Function | Parameters | Body))
    }

    fn add_function(
        &mut self,
        parent: Option<FunctionId>,
        receiver: Receiver,
        created_at: u32,
        offset: u32,
    ) -> FunctionId {
        let id = FunctionId(self.functions.len() as u32);
        self.functions.push(FunctionInfo {
            receiver,
            not_optimizable: None,
            aliasing: Aliasing::Unseen,
            awaits: false,
            parent,
            offset,
            deferred: None,
            scope: ScopeId(self.scopes.len() as u32),
            this_owner: Some(id),
            created_at,
            own_name: None,
            mentions_arguments: false,
            mappable_parameters: 0,
        });
        id
    }

    fn add_scope(&mut self, kind: ScopeKind, parent: Option<ScopeId>, function: FunctionId, node: u32) -> ScopeId {
        let id = ScopeId(self.scopes.len() as u32);
        self.scopes.push(Scope {
            kind,
            parent,
            function,
            depth: parent.map_or(0, |parent| self[parent].depth + 1),
            level: parent.map_or(0, |parent| self[parent].level + 1),
            host: id,
            bindings: SmallVec::new(),
            dynamic: None,
            context_length: 0,
            context_depth: 0,
            node,
            visible_to_eval: false,
        });
        id
    }

    /// The binding of `name` in `scope`, which is made with `kind` if it is not there.
    fn ensure_binding(&mut self, scope: ScopeId, name: Name, kind: BindingKind) -> BindingId {
        *self.declared.entry((scope, name)).or_insert_with(|| {
            let id = BindingId(self.bindings.len() as u32);
            self.scopes[scope.0 as usize].bindings.push(id);
            self.bindings.push(Binding {
                name,
                kind,
                scope,
                slot: None,
                mutability: if kind == BindingKind::Var { Mutability::ImmutableVar } else { Mutability::Immutable },
                boxed: false,
                used: false,
                needs_hole: false,
                captured: false,
                exposure: Exposure::Length,
                is_assigned_elsewhere: false,
                has_initializer: false,
                ready_at: 0,
                nested_writes: Vec::new(),
            });
            id
        })
    }
}
