//! The rare operations that [`Op::Runtime`](crate::Op::Runtime) asks of the runtime.

/// A runtime operation. Each takes values and gives a value, and any may throw or run JavaScript.
///
/// Where the arguments start with `callee, index`, they name an entry of that function's constant table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RuntimeFn {
    /// `(callee, index)`: a new regular expression from a [`Constant::RegExp`](crate::Constant::RegExp).
    CreateRegExp,
    /// `(callee, index)`: the site's one object for a [`Constant::Template`](crate::Constant::Template).
    TemplateObject,
    /// `(arguments, context, slot...)`: aliases each element to a context slot, unless the slot is 0.
    MapArguments,
    /// `(arguments, context, count, are fixed)`: gives a mirroring object its `count` parameters, from slot 1 on.
    /// They are fixed if their slots are [`Mutability::Mirrored`](crate::Mutability::Mirrored).
    MirrorArguments,
    /// `(arguments, index, value)`: follows the assignment of a parameter, if a mirroring object still aliases that.
    MirrorAssignment,
    /// `(object, key, strict)`: the `delete` operator.
    DeleteProperty,
    /// `(target, source, excluded key...)`: CopyDataProperties.
    CopyDataProperties,
    /// `(object, prototype)`: `__proto__:` in an object literal.
    SetLiteralPrototype,
    /// `(object, key, function, kind, enumerable)`: defines a method or accessor of the given [`MethodKind`].
    DefineMethod,
    /// `(function, key, kind)`: names a function after a computed key.
    SetFunctionName,
    /// `(constructor, heritage)`: links a class, and gives its prototype. `heritage` is absent without `extends`.
    CreateClass,
    /// `(description)`: a new private symbol.
    CreatePrivateName,
    /// `(object, key)`: `#key in object`.
    HasPrivate,
    /// `(object, key, receiver)`: `super[key]`.
    LoadSuperKeyed,
    /// `(object, key, receiver, value, strict)`: `super[key] = value`.
    StoreSuper,

    /// `(object)`: the enumeration of the keys that `for-in` visits.
    ForInKeys,
    /// `(enumeration, index)`: one of those keys, or `undefined` after the last.
    ForInKey,
    /// `(object, enumeration, key)`: whether the object still has that key.
    ForInHas,
    /// `(iterable)`: the object that its `Symbol.asyncIterator` method gives, or a wrapped synchronous iterator.
    GetAsyncIterator,
    /// `(array, index)`: the iterator that a fast loop over `array` stands for.
    CreateArrayIterator,
    /// `(array, iterable)`: appends all that `iterable` gives to an array that a literal is building. For a
    /// generator or an iterator helper it may instead do nothing, and give `true`.
    AppendSpread,

    /// `(callee, index)`: GlobalDeclarationInstantiation, for a [`Constant::Declarations`](crate::Constant).
    DeclareGlobals,
    /// `(name, function, deletable)`: CreateGlobalFunctionBinding.
    DeclareGlobalFunction,
    /// `(name, value)`: initializes a global `let`, `const` or `class`.
    InitializeGlobal,
    /// `(name, function)`: copies a function out of its block, unless a lexical global has the name (B.3.2.2).
    StoreHoistedGlobal,
    /// `(name)`: `delete` of a global variable.
    DeleteGlobal,
    /// `(object, name)`: whether a `with` object has a binding for `name`.
    WithHas,
    /// `(object, name, strict)`: GetBindingValue of an object environment.
    WithLoad,
    /// `(object, name, value, strict)`: SetMutableBinding of an object environment.
    WithStore,
    /// `()`: an object with no prototype, for the variables that `eval` adds to a function.
    CreateEvalVariables,
    /// `(variables, name)`: adds a variable to that object, unless it is there.
    DeclareEvalVariable,
    /// `(value)`: whether it is this realm's `eval`.
    IsEval,
    /// `(callee, index, context, arguments array)`: a direct `eval` in a [`Constant::EvalScope`](crate::Constant).
    DirectEval,

    /// `(callee, generator, new.target, context, value, mode)`: what a body does for a generator that is at no resume
    /// point, because it is running or deep in `yield*`.
    ResumeIndirectly,
    /// `(callee)`: an async generator object.
    CreateGenerator,
    /// `(callee)`: how far a call of an async function has come. That is `undefined`, or an int32 if the call was
    /// announced, until [`Op::Await`](crate::Op::Await) makes it a coroutine.
    BeginAsyncCall,
    /// `(call)`: the promise of an async call that is a coroutine.
    PromiseOfCall,
    /// `(call, value)`: resolves an async function's promise, and gives it. An announced call may give `value` instead.
    ResolveAsyncCall,
    /// `(call, error)`: rejects an async function's promise, and gives it.
    RejectAsyncCall,

    /// `(resources, value, asynchronous)`: AddDisposableResource. Appends value, method and a flag to an array.
    AddResource,
    /// `(error, suppressed)`: a SuppressedError.
    SuppressError,

    /// `(callee, specifier, options)`: `import()`.
    DynamicImport,
    /// `(callee)`: `import.meta`.
    ImportMeta,
}

/// What a function is to the object that it is defined on. Passed to runtime operations as an int32.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MethodKind {
    Method = 0,
    Getter = 1,
    Setter = 2,
}

/// How a suspended function goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ResumeMode {
    Next = 0,
    Throw = 1,
    Return = 2,
}
