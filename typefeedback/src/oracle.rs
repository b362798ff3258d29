//! A compiler's only way to feedback: an immutable snapshot, asked by AST id.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::{
    AstId, CallFrequency, CallTargets, FeedbackVector, IcState, KeyFeedback, MAX_POLYMORPHISM, Observed, OperandSlot,
    PropertySlot, ShapeId, Site, SiteTable, Slot, SlotFamily, Word,
};

/// What a site saw. A compiler turns `NeverRan` into an exit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer<T> {
    /// The site has not run, or there is no such site.
    NeverRan,
    /// It ran.
    Seen(T),
}

impl<T> Answer<T> {
    /// What was seen, if the site ran.
    pub fn seen(self) -> Option<T> {
        match self {
            Self::NeverRan => None,
            Self::Seen(value) => Some(value),
        }
    }
}

impl<T> From<Option<T>> for Answer<T> {
    fn from(seen: Option<T>) -> Self {
        seen.map_or(Self::NeverRan, Self::Seen)
    }
}

/// The receivers of a property site.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Receivers {
    /// Their shapes. For a megamorphic site these are hints: a miss must go generic, and never exit.
    pub shapes: SmallVec<[ShapeId; MAX_POLYMORPHISM]>,
    /// Where the site's cache stands.
    pub state: IcState,
    /// Primitive receivers, element kinds and the like.
    pub observed: Observed,
}

/// A primitive whose methods are on a prototype.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PrimitiveKind {
    /// A string.
    String,
    /// A number.
    Number,
    /// A boolean.
    Boolean,
}

/// The check on a receiver that makes a method call's target known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallCheck {
    /// It has this shape.
    Shape(ShapeId),
    /// It is this kind of primitive, whose methods are on `prototype`.
    Primitive {
        /// The receiver's type.
        kind: PrimitiveKind,
        /// Where the lookup starts.
        prototype: Word,
    },
}

/// A load that the runtime answers from the receiver's own fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuiltinLoad {
    /// An array's `length`.
    ArrayLength,
    /// A string's `length`.
    StringLength,
    /// A function's `prototype`.
    FunctionPrototype,
}

/// What only the runtime knows about the opaque names in feedback.
pub trait OracleHost {
    /// The runtime's name for a typed array's element type.
    type TypedArrayKind: PartialEq;

    /// The shapes for which the global stub cache holds `name`.
    fn stub_cache_shapes(&self, name: Word) -> Vec<ShapeId>;
    /// The prototype that holds the methods of `kind`.
    fn primitive_prototype(&self, kind: PrimitiveKind) -> Word;
    /// The element type, if `shape` is a typed array's.
    fn typed_array_kind(&self, shape: ShapeId) -> Option<Self::TypedArrayKind>;
    /// The built-in load that `name` is, for receivers that pass `check`.
    fn builtin_load(&self, check: CallCheck, name: Word) -> Option<BuiltinLoad>;
}

/// A snapshot of one function's sites and feedback.
#[derive(Clone, Debug)]
pub struct Oracle {
    sites: FxHashMap<AstId, Site>,
    ids: [Vec<AstId>; 4],
    vector: FeedbackVector,
}

impl Oracle {
    /// Takes the snapshot. `vector` was made for `table`.
    pub fn new(table: &SiteTable, vector: &FeedbackVector) -> Self {
        Self::of_copy(table, vector.clone())
    }

    /// Likewise, from a copy that the caller has made.
    pub fn of_copy(table: &SiteTable, vector: FeedbackVector) -> Self {
        let mut ids: [Vec<AstId>; 4] = Default::default();
        for site in table.sites() {
            ids[site.kind.family() as usize].push(site.id);
        }
        Self { sites: table.sites().iter().map(|site| (site.id, *site)).collect(), ids, vector }
    }

    /// The id of the site that an instruction's slot belongs to.
    pub fn id_of(&self, family: SlotFamily, slot: Slot) -> AstId {
        self.ids[family as usize][slot.index()]
    }

    /// How often the function was called.
    pub fn invocations(&self) -> u32 {
        self.vector.invocations
    }

    /// The one shape that a load or store saw, if it saw nothing else.
    pub fn monomorphic_shape(&self, id: AstId) -> Option<ShapeId> {
        let slot = self.property(id)?;
        let others = Observed::STRING | Observed::NUMBER | Observed::BOOLEAN | Observed::UNCACHEABLE;
        if slot.state() != IcState::Monomorphic || slot.observed.intersects(others) {
            return None;
        }
        slot.shapes().next()
    }

    /// The receivers of a load or store. For a megamorphic one with a `name`, the stub cache supplies the shapes.
    pub fn receivers(&self, id: AstId, name: Option<Word>, host: &impl OracleHost) -> Answer<Receivers> {
        let receivers = |slot: &PropertySlot| {
            let state = slot.state();
            let shapes = match name {
                Some(name) if state == IcState::Megamorphic => host.stub_cache_shapes(name).into(),
                _ => slot.shapes().collect(),
            };
            Receivers { shapes, state, observed: slot.observed }
        };
        self.property(id).map(receivers).into()
    }

    /// The keys of a keyed access.
    pub fn keys(&self, id: AstId) -> Answer<KeyFeedback> {
        self.property(id).map(PropertySlot::keys).into()
    }

    /// The one check that covers every receiver of the load `id`, which fetches a method or a property.
    pub fn call_check(&self, id: AstId, host: &impl OracleHost) -> Option<CallCheck> {
        if let Some(shape) = self.monomorphic_shape(id) {
            return Some(CallCheck::Shape(shape));
        }
        let slot = self.property(id).filter(|slot| slot.state() == IcState::Shapeless)?;
        let receivers = Observed::STRING | Observed::NUMBER | Observed::BOOLEAN | Observed::UNCACHEABLE;
        let kind = match slot.observed & receivers {
            Observed::STRING => PrimitiveKind::String,
            Observed::NUMBER => PrimitiveKind::Number,
            Observed::BOOLEAN => PrimitiveKind::Boolean,
            _ => return None,
        };
        Some(CallCheck::Primitive { kind, prototype: host.primitive_prototype(kind) })
    }

    /// The element type, if a keyed access saw only typed arrays of one type.
    pub fn typed_array_kind<H: OracleHost>(&self, id: AstId, host: &H) -> Option<H::TypedArrayKind> {
        let slot = self.property(id).filter(|slot| slot.state() != IcState::Megamorphic)?;
        let mut kinds = slot.shapes().map(|shape| host.typed_array_kind(shape));
        let first = kinds.next()??;
        kinds.all(|kind| kind.as_ref() == Some(&first)).then_some(first)
    }

    /// The built-in load that the load of `name` at `id` has always been.
    pub fn builtin_load(&self, id: AstId, name: Word, host: &impl OracleHost) -> Option<BuiltinLoad> {
        host.builtin_load(self.call_check(id, host)?, name)
    }

    /// What a call or construct site called.
    pub fn call_targets(&self, id: AstId) -> Answer<CallTargets> {
        let slot = self.slot(id, SlotFamily::Call).map(|index| &self.vector.calls[index]);
        slot.filter(|slot| slot.count() > 0).map(|slot| slot.targets()).into()
    }

    /// Whether a call site only ever called one function.
    pub fn call_is_monomorphic(&self, id: AstId) -> bool {
        matches!(self.call_targets(id), Answer::Seen(CallTargets::Closures(closures)) if closures.len() == 1)
    }

    /// The one length of the lists from which a call site has taken its arguments.
    pub fn call_list_length(&self, id: AstId) -> Option<usize> {
        self.vector.calls[self.slot(id, SlotFamily::Call)?].list_length()
    }

    /// The word that the runtime keeps beside a call site.
    pub fn call_companion(&self, id: AstId) -> Option<Word> {
        self.slot(id, SlotFamily::Call).map(|index| self.vector.calls[index].companion).filter(|word| !word.is_none())
    }

    /// The frequency of a call site, when its function is called with frequency `outer`. With no counter it is unknown.
    pub fn call_frequency(&self, id: AstId, outer: CallFrequency) -> CallFrequency {
        self.slot(id, SlotFamily::Call).map_or(CallFrequency::UNKNOWN, |index| {
            CallFrequency::from_counts(self.vector.calls[index].count(), self.vector.invocations) * outer
        })
    }

    /// The operand and result types of a binary operation, comparison, switch clause or test.
    pub fn operand_types(&self, id: AstId) -> Answer<OperandSlot> {
        let slot = self.slot(id, SlotFamily::Operand).map(|index| self.vector.operands[index]);
        slot.filter(|slot| *slot != OperandSlot::default()).into()
    }

    /// The word of a closure or cache site.
    pub fn word(&self, id: AstId) -> Answer<Word> {
        self.slot(id, SlotFamily::Word).map(|index| self.vector.words[index]).filter(|word| !word.is_none()).into()
    }

    fn slot(&self, id: AstId, family: SlotFamily) -> Option<usize> {
        self.sites.get(&id).filter(|site| site.kind.family() == family).map(|site| site.slot.index())
    }

    fn property(&self, id: AstId) -> Option<&PropertySlot> {
        let slot = &self.vector.properties[self.slot(id, SlotFamily::Property)?];
        (slot.state() != IcState::NeverRan).then_some(slot)
    }
}
