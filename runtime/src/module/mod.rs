//! Modules (16.2): their records, and loading them through the host.
//!
//! An exported binding is a box, a context whose one slot holds the value. Linking hands the exporter's boxes to the
//! importers, so two names resolve to the same binding exactly when they have the same box.

mod abandon;
mod evaluate;
mod hosted;
mod link;

use std::sync::Arc;

use fanjet_bytecode::{Compiled, FunctionCode, FunctionKind, ModuleCode, Source, Span, SyntaxError};
use hashbrown::HashMap;
use rustc_hash::FxHashMap;

use crate::{
    Backup, Builtin, Context, ErrorType, Function, Gc, Job, JsResult, JsString, Object, Promise, PromiseSlots,
    PropertyFlags, Throw, Trace, Value, ValueList, Vm,
};

/// In an ES module's context this holds the module, which thus lives as long as any of its functions.
const PARENT_SLOT: usize = 0;

/// How a module was asked for. Packages may offer a different file for each way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImportKind {
    /// `import`
    Import,
    /// `require`
    Require,
}

/// What a loader found.
pub enum ModuleSource {
    /// An ES module, or the function of a module that the host runs.
    Code(Compiled),
    /// JSON text.
    Json(String),
}

/// Why a loader could not give a module.
#[derive(Debug)]
pub enum LoadError {
    /// It does not compile.
    Syntax(SyntaxError),
    /// Any other reason, as an error's message.
    Message(String),
    /// A reason that scripts test for.
    Coded {
        /// The error's property `code`, such as `MODULE_NOT_FOUND`.
        code: &'static str,
        /// The error's message.
        message: String,
    },
}

impl From<String> for LoadError {
    fn from(message: String) -> Self {
        Self::Message(message)
    }
}

impl From<&str> for LoadError {
    fn from(message: &str) -> Self {
        Self::Message(message.into())
    }
}

impl From<std::io::Error> for LoadError {
    fn from(error: std::io::Error) -> Self {
        Self::Message(error.to_string())
    }
}

impl From<Box<dyn std::error::Error + Send + Sync>> for LoadError {
    fn from(error: Box<dyn std::error::Error + Send + Sync>) -> Self {
        Self::Message(error.to_string())
    }
}

impl From<SyntaxError> for LoadError {
    fn from(error: SyntaxError) -> Self {
        Self::Syntax(error)
    }
}

/// The host's way to find modules. An engine with none cannot import anything.
pub trait ModuleLoader: Send {
    /// The name of the module that `specifier` means in the source called `referrer`. A name is loaded only once.
    fn resolve(&mut self, specifier: &str, referrer: &str, kind: ImportKind) -> Result<Arc<str>, LoadError>;

    /// The module called `name`. Its [`Source`] must have that name.
    fn load(&mut self, name: &Arc<str>) -> Result<ModuleSource, LoadError>;

    /// The properties of the module's `import.meta`.
    fn import_meta(&mut self, _name: &str) -> Vec<(&'static str, String)> {
        Vec::new()
    }
}

/// The steps of loading a module that only the crates above this one know.
#[derive(Clone, Copy)]
pub struct ModuleHooks {
    /// Makes the value of a JSON module.
    pub parse_json: fn(&mut Vm, JsString) -> JsResult<Value>,
    /// Runs a module that was compiled as a function, and [gives its exports](Module::set_export).
    pub run_hosted: fn(&mut Vm, Module) -> JsResult<()>,
    /// The exports of the host's own module of this name, if it has one.
    pub built_in: fn(&mut Vm, &str) -> JsResult<Option<Object>>,
    /// Adds to the `import.meta` of the module of this name.
    pub finish_meta: fn(&mut Vm, Object, &str) -> JsResult<()>,
}

/// An engine's ways to get modules. Those that it has loaded belong to a realm.
#[derive(Default)]
pub(crate) struct Modules {
    loader: Option<Box<dyn ModuleLoader>>,
    hooks: Option<ModuleHooks>,
}

#[derive(Clone)]
enum Body {
    Source(Arc<ModuleCode>),
    /// The host runs it, and then gives its exports.
    Hosted(Arc<FunctionCode>),
    Json,
    /// Its exports are the properties of an object that the host gave.
    Defined,
}

#[derive(Clone, Copy, PartialEq, Eq, Trace)]
enum Status {
    Unlinked,
    Linked,
    Evaluating,
    EvaluatingAsync,
    Evaluated,
}

/// What a [`Module`] holds.
#[derive(Clone, Trace)]
#[trace(backup = Backup::copy)]
pub struct Record {
    name: Arc<str>,
    #[trace(skip)]
    body: Body,
    status: Status,
    /// The closure of an ES module's body; its context holds the module's variables.
    function: Option<Function>,
    /// The modules that it requests, once all are loaded.
    requested: Vec<Module>,
    /// The boxes of the exports that have been resolved, by atom.
    exports: FxHashMap<JsString, Context>,
    namespace_box: Option<Context>,
    meta: Option<Object>,
    /// The value of JSON, or the object that defines it.
    value: Option<Value>,
    host_data: Option<Value>,
    /// Whether the host has filled its boxes.
    has_exported: bool,
    /// Whether the call that was to evaluate it was ended first.
    is_abandoned: bool,
    evaluation: evaluate::Progress,
}

/// A realm keeps its modules alive, and one that has been replaced lasts at least until the job queue is empty. So they
/// may sit in a `Vec`. Work that starts from one which may have been replaced earlier must keep it for as long.
pub type Module = Gc<Record>;

#[derive(Clone, Default, Trace)]
#[trace(backup = Backup::copy)]
struct Registry {
    modules: HashMap<Arc<str>, Module>,
    /// How many modules have started to evaluate asynchronously.
    async_count: u32,
}

fn registry(vm: &mut Vm) -> Gc<Registry> {
    vm.realm_state(|_| Registry::default())
}

fn registered(vm: &mut Vm, name: &str) -> Option<Module> {
    registry(vm).data(vm).modules.get(name).copied()
}

fn register(vm: &mut Vm, name: Arc<str>, source: ModuleSource) -> JsResult<Module> {
    let (body, function, value) = match source {
        ModuleSource::Code(Compiled::Module(code)) => {
            (Body::Source(code.clone()), Some(link::create_body(vm, &code)), None)
        }
        ModuleSource::Code(Compiled::Function(code)) if code.kind == FunctionKind::Script => {
            return Err(vm.type_error(format!("'{name}' was compiled as a classic script, so it cannot be imported")));
        }
        ModuleSource::Code(Compiled::Function(code)) => (Body::Hosted(code), None, None),
        ModuleSource::Json(text) => {
            let parse_json = vm.module_hooks()?.parse_json;
            let text = vm.new_string(&text);
            (Body::Json, None, Some(parse_json(vm, text)?))
        }
    };
    Ok(add_record(vm, name, body, function, value))
}

fn add_record(vm: &mut Vm, name: Arc<str>, body: Body, function: Option<Function>, value: Option<Value>) -> Module {
    let module = vm.new_gc(Record {
        name: name.clone(),
        body,
        status: Status::Unlinked,
        function,
        requested: Vec::new(),
        exports: FxHashMap::default(),
        namespace_box: None,
        meta: None,
        value,
        host_data: None,
        has_exported: false,
        is_abandoned: false,
        evaluation: evaluate::Progress::default(),
    });
    if let Some(replaced) = registry(vm).data_mut(vm).modules.insert(name, module) {
        vm.keep_during_job(replaced.into());
    }
    if let Some(context) = function.and_then(|body| Context::from_value(body.context())) {
        context.set(vm, PARENT_SLOT, module.into());
    }
    link::export_locals(vm, module);
    module
}

fn with_loader<T>(vm: &mut Vm, ask: impl FnOnce(&mut dyn ModuleLoader) -> Result<T, LoadError>) -> JsResult<T> {
    let Some(loader) = &mut vm.modules.loader else {
        return Err(vm.throw_error(ErrorType::Error, "This engine has no module loader"));
    };
    ask(&mut **loader).map_err(|error| match error {
        LoadError::Syntax(error) => vm.throw_syntax_error(&error),
        LoadError::Message(message) => vm.throw_error(ErrorType::Error, &message),
        LoadError::Coded { code, message } => {
            let error = vm.new_error(ErrorType::Error, &message);
            let code = vm.atom(code);
            error.insert(vm, "code", code, PropertyFlags::DEFAULT);
            vm.throw(error)
        }
    })
}

fn load(vm: &mut Vm, specifier: &str, referrer: &str, kind: ImportKind) -> JsResult<Module> {
    if let Some(module) = hosted::defined(vm, specifier)? {
        return Ok(module);
    }
    let name = vm.resolve_module(specifier, referrer, kind)?;
    load_named(vm, name)
}

fn load_named(vm: &mut Vm, name: Arc<str>) -> JsResult<Module> {
    if let Some(module) = registered(vm, &name) {
        return abandon::renewed(vm, module);
    }
    if let Some(module) = hosted::defined(vm, &name)? {
        return Ok(module);
    }
    let source = with_loader(vm, |loader| loader.load(&name))?;
    register(vm, name, source)
}

/// HostLoadImportedModule, with the check of the import's attributes.
fn import(vm: &mut Vm, specifier: &str, referrer: &str, attributes: &[(String, String)]) -> JsResult<Module> {
    if let Some((key, _)) = attributes.iter().find(|(key, _)| key != "type") {
        return Err(vm.syntax_error(format!("The import attribute '{key}' is not supported")));
    }
    let module = load(vm, specifier, referrer, ImportKind::Import)?;
    match (attributes.first().map(|(_, value)| value.as_str()), &module.data(vm).body) {
        (Some("json"), Body::Json) | (None, Body::Source(_) | Body::Hosted(_) | Body::Defined) => Ok(module),
        (None, _) => Err(vm.type_error(format!("Importing '{specifier}' needs `with {{ type: \"json\" }}`"))),
        (Some(kind), _) => Err(vm.type_error(format!("'{specifier}' is not a module of type '{kind}'"))),
    }
}

/// Says where in a module the pending exception arose, unless it knows better.
fn blame(vm: &mut Vm, source: &Arc<Source>, span: Span) -> Throw {
    vm.locate_error(vm.exception, source, span);
    Throw
}

fn link_and_evaluate(vm: &mut Vm, module: Module) -> JsResult<Promise> {
    link::link(vm, module)?;
    evaluate::evaluate(vm, module)
}

/// What `import()` was given, until its job runs.
#[derive(Trace)]
struct DynamicImport {
    specifier: String,
    referrer: Arc<str>,
    attributes: Vec<(String, String)>,
}

static GIVE_NAMESPACE: Builtin = Builtin::new("", 0, |vm, args| match Module::from_value(args.captured()) {
    Some(module) => link::namespace(vm, module),
    None => Ok(Value::UNDEFINED),
});

fn resolve_with_namespace(vm: &mut Vm, module: Module, promise: Promise) -> JsResult<()> {
    let give_namespace = vm.new_native_closure(&GIVE_NAMESPACE, module).into();
    link_and_evaluate(vm, module)?.then(vm, give_namespace, Value::UNDEFINED, Some(promise.into()));
    Ok(())
}

/// ContinueDynamicImport (13.3.10.3)
fn finish_import(vm: &mut Vm, promise: Value, request: Value, _: Value) -> JsResult<()> {
    let Some(promise) = promise.as_data_object::<PromiseSlots>() else { return Ok(()) };
    let Some(request) = Gc::<DynamicImport>::from_value(request) else { return Ok(()) };
    let DynamicImport { specifier, referrer, attributes } = request.data(vm);
    let specifier = specifier.clone();
    let referrer = referrer.clone();
    let attributes = attributes.clone();
    let started = vm.attempt(|vm| {
        let module = import(vm, &specifier, &referrer, &attributes)?;
        resolve_with_namespace(vm, module, promise)
    });
    started?.or_else(|error| promise.settle(vm, Err(error)))
}

fn import_attributes(vm: &mut Vm, options: Value) -> JsResult<Vec<(String, String)>> {
    let Some(options) = options.defined() else { return Ok(Vec::new()) };
    let Some(with) = options.require_object(vm)?.get(vm, "with")?.defined() else { return Ok(Vec::new()) };
    let with = with.require_object(vm)?;
    let mut keys = Vec::new();
    let mut values = ValueList::new();
    for key in with.own_keys(vm)?.iter().filter(|key| !key.is_symbol()) {
        if with.get_own_property(vm, key)?.is_some_and(|property| property.is_enumerable()) {
            let value = with.get(vm, key)?;
            keys.push(key.to_string());
            values.push(vm, value);
        }
    }
    let text = |&value: &Value| value.as_string().map(|text| text.to_string());
    let values: Option<Vec<String>> = values.iter().map(text).collect();
    let values = values.ok_or_else(|| vm.type_error("The values of import attributes must be strings"))?;
    Ok(keys.into_iter().zip(values).collect())
}

/// EvaluateImportCall (13.3.10.2)
pub(crate) fn dynamic_import(vm: &mut Vm, referrer: Arc<str>, specifier: Value, options: Value) -> JsResult<Value> {
    let promise = vm.new_promise();
    let request = vm.attempt(|vm| {
        let specifier = specifier.to_string(vm)?.to_string();
        Ok(DynamicImport { specifier, referrer, attributes: import_attributes(vm, options)? })
    });
    match request? {
        Ok(request) => {
            let request = vm.new_gc(request).into();
            vm.enqueue_job(Job { run: finish_import, values: [promise.into(), request, Value::UNDEFINED] });
        }
        Err(error) => promise.settle(vm, Err(error))?,
    }
    Ok(promise.into())
}

fn meta_properties(vm: &mut Vm, name: &str) -> Vec<(&'static str, String)> {
    vm.modules.loader.as_mut().map(|loader| loader.import_meta(name)).unwrap_or_default()
}

/// The `import.meta` of the module that `function` is written in.
pub(crate) fn import_meta(vm: &mut Vm, function: Function) -> JsResult<Value> {
    let mut outermost = function.context();
    while let Some(context) = Context::from_value(outermost) {
        outermost = context.parent();
    }
    let Some(module) = Module::from_value(outermost) else { return Ok(Value::UNDEFINED) };
    if let Some(meta) = module.data(vm).meta {
        return Ok(meta.into());
    }
    let meta = vm.new_object_with_prototype(None);
    let name = module.data(vm).name.clone();
    for (key, text) in meta_properties(vm, &name) {
        let text = vm.new_string(&text);
        meta.insert(vm, key, text, PropertyFlags::DEFAULT);
    }
    module.data_mut(vm).meta = Some(meta);
    if let Some(hooks) = vm.modules.hooks {
        (hooks.finish_meta)(vm, meta, &name)?;
    }
    Ok(meta.into())
}

impl Vm {
    /// Lets scripts and modules import through `loader`.
    pub fn set_module_loader(&mut self, loader: impl ModuleLoader + 'static) {
        self.modules.loader = Some(Box::new(loader));
    }

    /// Lets the engine load JSON modules, and those that the host runs.
    pub fn set_module_hooks(&mut self, hooks: ModuleHooks) {
        self.modules.hooks = Some(hooks);
    }

    fn module_hooks(&mut self) -> JsResult<ModuleHooks> {
        self.modules.hooks.ok_or_else(|| self.type_error("This engine can load only ES modules"))
    }

    /// Links and evaluates a module under the name of its source, and gives a promise that is settled when the
    /// evaluation ends. It replaces any module of that name, unless that one is the same and has not failed.
    pub fn run_module(&mut self, code: Compiled) -> JsResult<Promise> {
        let module = self.module_of(code)?;
        link_and_evaluate(self, module)
    }

    /// Like [`Self::run_module`], but the promise is for the module's namespace.
    pub fn import_code(&mut self, code: Compiled) -> JsResult<Promise> {
        let module = self.module_of(code)?;
        let promise = self.new_promise();
        resolve_with_namespace(self, module, promise)?;
        Ok(promise)
    }

    /// A promise for the namespace of the module that `specifier` means to the host, whose own name is empty.
    pub fn import_module(&mut self, specifier: &str) -> JsResult<Promise> {
        let module = load(self, specifier, "", ImportKind::Import)?;
        let promise = self.new_promise();
        resolve_with_namespace(self, module, promise)?;
        Ok(promise)
    }

    /// Makes `name` mean a module that exports the enumerable properties of `exports`, and that object as `default`
    /// unless it has such a property.
    pub fn define_module(&mut self, name: &str, exports: Object) -> JsResult<()> {
        hosted::define(self, name, exports).map(drop)
    }

    fn module_of(&mut self, code: Compiled) -> JsResult<Module> {
        let name = match &code {
            Compiled::Module(module) => module.body.source.name().clone(),
            Compiled::Function(function) => function.source.name().clone(),
        };
        match registered(self, &name) {
            Some(module) if is_up_to_date(self, module, &code) => Ok(module),
            _ => register(self, name, ModuleSource::Code(code)),
        }
    }
}

/// Whether `module` can stand for `code`: it has that text, has not failed, and imports nothing that was replaced.
fn is_up_to_date(vm: &mut Vm, module: Module, code: &Compiled) -> bool {
    let registry = registry(vm).data(vm);
    let record = module.data(vm);
    let has_same_text = match (&record.body, code) {
        (Body::Source(old), Compiled::Module(new)) => old.body.source.text() == new.body.source.text(),
        (Body::Hosted(old), Compiled::Function(new)) => old.source.text() == new.source.text(),
        _ => false,
    };
    let has_failed = record.evaluation.has_failed() || module.is_abandoned(vm);
    let is_registered = |import: &Module| registry.modules.get(&import.data(vm).name) == Some(import);
    has_same_text && !has_failed && record.requested.iter().all(is_registered)
}
