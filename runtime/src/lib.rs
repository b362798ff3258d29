//! Fanjet's values, objects, realms, inline caches and interpreter.
//!
//! Everything hangs off a [`Vm`]. Handles such as [`Object`] and [`JsString`] are plain pointers, which the collector
//! finds on the native stack. So a handle may sit in a local variable, a [`ValueList`], a [`Rooted`] or
//! [traced data](Trace), but never only in a `Vec` or `Box` while anything allocates.

// The macros name this crate as its users do.
extern crate self as fanjet_runtime;

pub mod abi;
mod bigint;
mod cell;
mod checkpoint;
mod collection;
mod coroutine;
mod error;
mod function;
mod gc;
mod generator;
mod hash;
pub mod ic;
pub mod interpreter;
mod key;
mod list;
mod module;
mod object;
pub mod ops;
pub mod profile;
mod promise;
mod realm;
pub mod regexp;
mod shape;
mod stack_trace;
mod string;
mod symbol;
mod value;
mod vm;
mod watch;
mod weak;

pub use abi::layout;
pub use bigint::BigInt;
pub use cell::CellKind;
pub use checkpoint::{Backup, Irreversible, PlainState, Premise};
pub use collection::{CollectionIterator, CollectionKind, Cursor, Key, KeyedCollection, Part, Table};
pub use coroutine::{AsyncFromSync, Coroutine};
pub use error::{ErrorType, JsResult, Throw};
pub use fanjet_heap::{Collection, HeapStats};
pub use fanjet_runtime_macros::Trace;
pub use fanjet_typefeedback::ShapeId;
pub use function::{
    Args, ArrayMethod, BoundList, Builtin, ClosureCount, CollectionMethod, CommonContext, Context, Entry, FeedbackCell,
    Function, Intrinsic, Linked, MAX_ARGUMENTS, NativeBody, OwnKeys, StringIntrinsic, Traversal,
};
pub use gc::{
    DataObject, FindOwnedRoots, Gc, NoCollection, Root, RootId, Rooted, RootedVec, Sweeper, Trace, Tracer, keep_alive,
};
pub use generator::{Generator, GeneratorState, GeneratorTemplate};
pub use hash::hash_word;
pub use key::{IntoKey, PropertyKey};
pub use list::{KeyList, List, ValueList};
pub use module::{ImportKind, LoadError, Module, ModuleHooks, ModuleLoader, ModuleSource};
pub use object::{
    Accessor, ArgumentsLayout, Array, ArrayBuffer, DataView, Date, DatePart, ElementType, IntegrityLevel, Namespace,
    Object, Property, PropertyDescriptor, PropertyFlags, Proxy, Search, TypedArray,
};
pub use ops::{Hint, IteratorRecord, MAX_SAFE_INTEGER};
pub use promise::{Capability, Listener, Outcome, Promise, PromiseSlots};
pub use realm::{Definition, LazyGlobal, Library, MakeGlobal, Member, Realm, RealmShapes, Standard};
pub use shape::{Place, Shape, SlotType};
pub use stack_trace::{Entrance, StackFrame, StackTraces};
pub use string::{Chars, JsString, StringBuilder, is_whitespace};
pub use symbol::Symbol;
pub use value::Value;
pub use vm::{
    Awaited, CallId, Embedder, Fault, FrameRecord, IDLE_BUDGET, InterruptHandle, Job, Names, Symbols, Termination,
    Tiering, TimeZoneSetting, TypeNames, Vm, panic_message,
};
pub use watch::{Assumption, Protector, Watchpoint};
pub use weak::{Ephemerons, Registrations, WeakValue};
