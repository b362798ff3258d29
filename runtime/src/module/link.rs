//! Loads a module's graph, resolves its imports to boxes, and makes namespace objects (16.2.1.6).

use std::sync::Arc;

use fanjet_bytecode::{ImportName, ModuleCode, Span};
use hashbrown::HashSet;

use super::{Body, Module, Status, abandon, blame, hosted, import};
use crate::{Context, Function, JsResult, JsString, Namespace, Rooted, RootedVec, Value, ValueList, Vm};

const BOX_SLOT: usize = ModuleCode::BOX_SLOT as usize;

#[derive(Clone, Copy, PartialEq)]
enum Resolution {
    Found(Context),
    Missing,
    Ambiguous,
}

pub(super) fn new_box(vm: &mut Vm) -> Context {
    vm.new_context(Value::UNDEFINED, BOX_SLOT + 1)
}

pub(super) fn fill_box(vm: &mut Vm, export: Context, value: Value) {
    export.set(vm, BOX_SLOT, value);
}

pub(super) fn is_empty_box(export: Context) -> bool {
    export.get(BOX_SLOT).is_hole()
}

/// The box of the export `name`, which is made if the module has none.
pub(super) fn export_box(vm: &mut Vm, module: Module, name: JsString) -> Context {
    if let Some(&export) = module.data(vm).exports.get(&name) {
        return export;
    }
    let export = new_box(vm);
    module.data_mut(vm).exports.insert(name, export);
    export
}

/// The closure of a module's body, over a new context.
pub(super) fn create_body(vm: &mut Vm, code: &ModuleCode) -> Function {
    let context = vm.new_context(Value::UNDEFINED, code.context_length as usize);
    vm.instantiate_code(code.body.clone(), context.into())
}

/// The code and context of an ES module.
fn source_of(vm: &Vm, module: Module) -> Option<(Arc<ModuleCode>, Context)> {
    let record = module.data(vm);
    let Body::Source(code) = &record.body else { return None };
    Some((code.clone(), Context::from_value(record.function?.context())?))
}

/// Makes the boxes of what the module itself exports.
pub(super) fn export_locals(vm: &mut Vm, module: Module) {
    let Some((code, context)) = source_of(vm, module) else {
        let name = vm.atom("default");
        let export = new_box(vm);
        fill_box(vm, export, module.data(vm).value.unwrap_or(Value::HOLE));
        module.data_mut(vm).exports.insert(name, export);
        return;
    };
    for local in &code.local_exports {
        let export = Context::from_value(context.get(local.slot as usize)).unwrap_or_else(|| new_box(vm));
        context.set(vm, local.slot as usize, export.into());
        let name = vm.atom_from_text(&local.name);
        module.data_mut(vm).exports.insert(name, export);
    }
}

/// LoadRequestedModules and Link. If an import fails, no module of the graph has changed its status.
pub(super) fn link(vm: &mut Vm, root: Module) -> JsResult<()> {
    let mut graph = RootedVec::empty(vm);
    let mut seen = Rooted::new(vm, HashSet::new());
    load_graph(vm, root, &mut graph, &mut seen)?;
    let mut linker = Linker::new(vm);
    for &module in graph.iter() {
        linker.bind_imports(vm, module)?;
    }
    linker.create_namespaces(vm)?;
    for &module in graph.iter() {
        // A hosted module that had to run early may have required it.
        if module.data(vm).status == Status::Unlinked {
            module.plain_data_mut(vm).status = Status::Linked;
            if let Some(body) = module.data(vm).function {
                let declared = body.call(vm, Value::UNDEFINED, &[Value::TRUE]);
                declared.inspect_err(|_| abandon::with_unstarted_imports(vm, graph.to_vec()))?;
            }
        }
    }
    Ok(())
}

/// Lists the modules that are not linked yet, each after those that it requests.
fn load_graph(
    vm: &mut Vm,
    module: Module,
    graph: &mut RootedVec<Module>,
    seen: &mut Rooted<HashSet<Value>>,
) -> JsResult<()> {
    vm.check_stack()?;
    if module.data(vm).status != Status::Unlinked || !seen.get_mut(vm).insert(module.into()) {
        return Ok(());
    }
    if let Some((code, _)) = source_of(vm, module) {
        let source = &code.body.source;
        let mut requested = RootedVec::empty(vm);
        for request in &code.requests {
            let dependency = import(vm, &request.specifier, source.name(), &request.attributes)
                .map_err(|_| blame(vm, source, request.span))?;
            requested.push(vm, dependency);
        }
        module.data_mut(vm).requested.clone_from(&requested);
        for &dependency in requested.iter() {
            load_graph(vm, dependency, graph, seen)?;
        }
    }
    graph.push(vm, module);
    Ok(())
}

/// GetModuleNamespace, of a module that is linked.
pub(super) fn namespace(vm: &mut Vm, module: Module) -> JsResult<Value> {
    vm.keep_during_job(module.into());
    let mut linker = Linker::new(vm);
    let namespace = linker.namespace_box(vm, module);
    linker.create_namespaces(vm)?;
    Ok(namespace.get(BOX_SLOT).or_undefined())
}

/// A new namespace of a module that is linked, which also exports `value` as `name`.
pub(super) fn namespace_with(vm: &mut Vm, module: Module, name: &str, value: Value) -> JsResult<Value> {
    let mut linker = Linker::new(vm);
    let namespace = linker.new_namespace(vm, module)?;
    linker.create_namespaces(vm)?;
    let export = new_box(vm);
    fill_box(vm, export, value);
    let name = vm.atom(name);
    namespace.add_export(vm, name, export, BOX_SLOT);
    Ok(namespace.into())
}

struct Linker {
    /// The modules whose namespace boxes are wanted and empty.
    wanted_namespaces: RootedVec<Module>,
}

impl Linker {
    fn new(vm: &mut Vm) -> Self {
        Self { wanted_namespaces: RootedVec::empty(vm) }
    }

    /// InitializeEnvironment, up to the declarations.
    fn bind_imports(&mut self, vm: &mut Vm, module: Module) -> JsResult<()> {
        let Some((code, context)) = source_of(vm, module) else { return Ok(()) };
        let mut find = |vm: &mut Vm, request: usize, name: &ImportName, span: Span| {
            let exporter = module.data(vm).requested[request];
            let specifier = &code.requests[request].specifier;
            let mut visited = RootedVec::empty(vm);
            let fault = match self.resolve_import(vm, exporter, name, &mut visited)? {
                Resolution::Found(export) => return Ok(export),
                Resolution::Missing => "does not provide an export",
                Resolution::Ambiguous => "has conflicting star exports",
            };
            let name = if let ImportName::Named(name) = name { name.to_string() } else { String::new() };
            _ = vm.syntax_error(format!("The module '{specifier}' {fault} named '{name}'"));
            Err(blame(vm, &code.body.source, span))
        };
        for export in &code.indirect_exports {
            find(vm, export.request, &export.import, export.span)?;
        }
        for import in &code.imports {
            let export = find(vm, import.request, &import.name, import.span)?;
            context.set(vm, import.slot as usize, export.into());
        }
        Ok(())
    }

    fn resolve_import(
        &mut self,
        vm: &mut Vm,
        exporter: Module,
        name: &ImportName,
        visited: &mut RootedVec<(Module, JsString)>,
    ) -> JsResult<Resolution> {
        let ImportName::Named(name) = name else { return Ok(Resolution::Found(self.namespace_box(vm, exporter))) };
        let name = vm.atom_from_text(name);
        if hosted::has_not_run(vm, exporter) {
            export_box(vm, exporter, name);
        }
        self.resolve_export(vm, exporter, name, visited)
    }

    /// ResolveExport (16.2.1.7.2.2)
    fn resolve_export(
        &mut self,
        vm: &mut Vm,
        module: Module,
        name: JsString,
        visited: &mut RootedVec<(Module, JsString)>,
    ) -> JsResult<Resolution> {
        vm.check_stack()?;
        if let Some(&export) = module.data(vm).exports.get(&name) {
            return Ok(Resolution::Found(export));
        }
        let Some((code, _)) = source_of(vm, module) else { return Ok(Resolution::Missing) };
        if visited.contains(&(module, name)) {
            return Ok(Resolution::Missing);
        }
        visited.push(vm, (module, name));
        let chars = name.chars(vm);
        if let Some(export) = code.indirect_exports.iter().find(|export| chars == crate::Chars::from(&export.name)) {
            return self.resolve_import(vm, module.data(vm).requested[export.request], &export.import, visited);
        }
        if Some(name) == vm.names.default.as_atom() {
            return Ok(Resolution::Missing);
        }
        let mut found = Resolution::Missing;
        for &request in &code.star_exports {
            let exporter = star_exporter(vm, module, request)?;
            found = match (found, self.resolve_export(vm, exporter, name, visited)?) {
                (one, Resolution::Missing) | (Resolution::Missing, one) => one,
                (one, other) if one == other => one,
                _ => Resolution::Ambiguous,
            };
        }
        Ok(found)
    }

    fn namespace_box(&mut self, vm: &mut Vm, module: Module) -> Context {
        let namespace = module.data(vm).namespace_box.unwrap_or_else(|| {
            let namespace = new_box(vm);
            *module.data_mut(vm).namespace_box.insert(namespace)
        });
        if is_empty_box(namespace) && !hosted::has_not_run(vm, module) {
            self.wanted_namespaces.push(vm, module);
        }
        namespace
    }

    fn create_namespaces(&mut self, vm: &mut Vm) -> JsResult<()> {
        while let Some(module) = self.wanted_namespaces.pop(vm) {
            let Some(namespace) = module.data(vm).namespace_box.filter(|&it| is_empty_box(it)) else {
                continue;
            };
            let object = self.new_namespace(vm, module)?;
            fill_box(vm, namespace, object.into());
        }
        Ok(())
    }

    fn new_namespace(&mut self, vm: &mut Vm, module: Module) -> JsResult<Namespace> {
        let object = vm.new_namespace();
        let mut names = ValueList::new();
        let mut visited = RootedVec::empty(vm);
        exported_names(vm, module, &mut names, &mut visited)?;
        for name in names.iter().filter_map(|name| name.as_string()) {
            let mut visited = RootedVec::empty(vm);
            if let Resolution::Found(export) = self.resolve_export(vm, module, name, &mut visited)? {
                object.add_export(vm, name, export, BOX_SLOT);
            }
        }
        Ok(object)
    }
}

/// The module of an `export *`. One that the host runs has to run now, to tell its names.
fn star_exporter(vm: &mut Vm, module: Module, request: usize) -> JsResult<Module> {
    let exporter = module.data(vm).requested[request];
    hosted::evaluate(vm, exporter)?;
    Ok(exporter)
}

/// GetExportedNames, with repeats, and with any `default` of a star export, which then does not resolve.
fn exported_names(vm: &mut Vm, module: Module, names: &mut ValueList, visited: &mut RootedVec<Module>) -> JsResult<()> {
    vm.check_stack()?;
    if visited.contains(&module) {
        return Ok(());
    }
    visited.push(vm, module);
    let own: Vec<Value> = module.data(vm).exports.keys().map(|&name| name.into()).collect();
    vm.with_root(&own, |vm| names.extend(vm, &own));
    let Some((code, _)) = source_of(vm, module) else { return Ok(()) };
    for export in &code.indirect_exports {
        let name = vm.atom_from_text(&export.name);
        names.push(vm, name);
    }
    for &request in &code.star_exports {
        let exporter = star_exporter(vm, module, request)?;
        exported_names(vm, exporter, names, visited)?;
    }
    Ok(())
}
