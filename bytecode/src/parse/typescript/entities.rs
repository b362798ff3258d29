//! What each namespace and enum holds, over all the declarations that merge into it.

use hashbrown::{HashMap, HashSet};
use oxc_allocator::Allocator;
use oxc_ast::ast::*;
use oxc_semantic::{ReferenceId, ScopeId, Scoping, SymbolId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::constant::{Constant, Evaluator};

/// How many bytes of strings the enums of one source may compute.
const MAX_COMPUTED_TEXT: usize = 1 << 20;

#[derive(Clone, Copy)]
pub(super) struct EntityId(usize);

/// A namespace, an enum, or both.
#[derive(Default)]
pub(super) struct Entity<'a> {
    /// The values that the namespace exports.
    pub values: HashSet<&'a str>,
    /// The interfaces, type aliases and namespaces without values that it exports.
    pub types: HashSet<&'a str>,
    /// The namespaces and enums that it exports.
    pub inner: HashMap<&'a str, EntityId>,
    pub enum_members: HashSet<&'a str>,
    /// The members whose values are known before the program runs.
    pub constants: HashMap<&'a str, Constant<'a>>,
    /// Whether it is a `const enum`, whose constants take the place of their uses.
    pub is_const: bool,
    /// Whether it is a `declare const enum`, which has no object.
    pub is_only_constants: bool,
}

/// One declaration of a namespace or enum.
#[derive(Clone, Copy)]
pub(super) struct Body<'a> {
    pub entity: EntityId,
    pub is_enum: bool,
    pub scope: ScopeId,
    /// The parameter that holds the object. No identifier can spell it.
    pub object: &'a str,
}

pub(super) struct Entities<'a> {
    allocator: &'a Allocator,
    text_budget: usize,
    all: Vec<Entity<'a>>,
    by_symbol: FxHashMap<SymbolId, EntityId>,
    /// The exported variables and aliases, which exist only as properties.
    pub properties: FxHashSet<SymbolId>,
    /// The aliases that are not exported, each with the first name of its target.
    aliases: FxHashMap<SymbolId, ReferenceId>,
    /// The declarations around the node being visited, outermost first.
    pub open: Vec<Body<'a>>,
}

impl<'a> std::ops::Index<EntityId> for Entities<'a> {
    type Output = Entity<'a>;

    fn index(&self, id: EntityId) -> &Entity<'a> {
        &self.all[id.0]
    }
}

/// The declaration that a statement makes, and whether it says `export`.
pub(super) fn declaration_of<'s, 'a>(statement: &'s Statement<'a>) -> Option<(&'s Declaration<'a>, bool)> {
    match statement {
        Statement::ExportDeclaration(export) => Some((&export.declaration, true)),
        other => Some((other.as_declaration()?, false)),
    }
}

/// Whether a namespace has more than types in it.
pub(super) fn has_values(namespace: &TSNamespaceDeclaration<'_>) -> bool {
    match &namespace.body {
        TSNamespaceDeclarationBody::TSNamespaceDeclaration(inner) => has_values(inner),
        TSNamespaceDeclarationBody::TSModuleBlock(block) => {
            block.body.iter().any(|statement| match declaration_of(statement) {
                Some((Declaration::TSNamespaceDeclaration(inner), _)) => has_values(inner),
                Some((Declaration::TSImportEqualsDeclaration(_), is_exported)) => is_exported,
                Some((Declaration::TSInterfaceDeclaration(_) | Declaration::TSTypeAliasDeclaration(_), _)) => false,
                _ => true,
            })
        }
    }
}

/// The first name of `A.B.C`, and the others.
pub(super) fn path_of<'r, 'a>(
    target: &'r TSModuleReference<'a>,
) -> Option<(&'r IdentifierReference<'a>, Vec<&'a str>)> {
    let mut qualified = match target {
        TSModuleReference::IdentifierReference(first) => return Some((first, Vec::new())),
        TSModuleReference::QualifiedName(qualified) => qualified,
        TSModuleReference::ExternalModuleReference(_) => return None,
    };
    let mut names = Vec::new();
    loop {
        names.push(qualified.right.name.as_str());
        match &qualified.left {
            TSTypeName::QualifiedName(left) => qualified = left,
            TSTypeName::IdentifierReference(first) => {
                names.reverse();
                return Some((first, names));
            }
            TSTypeName::ThisExpression(_) => return None,
        }
    }
}

impl<'a> Entities<'a> {
    pub fn new(allocator: &'a Allocator) -> Self {
        Self {
            allocator,
            text_budget: MAX_COMPUTED_TEXT,
            all: Vec::new(),
            by_symbol: FxHashMap::default(),
            properties: FxHashSet::default(),
            aliases: FxHashMap::default(),
            open: Vec::new(),
        }
    }

    pub fn of_symbol(&self, symbol: SymbolId) -> Option<EntityId> {
        self.by_symbol.get(&symbol).copied()
    }

    /// Opens a declaration of `entity`, and gives the name of the parameter that holds its object.
    pub fn enter(&mut self, entity: EntityId, name: &str, is_enum: bool, scope: ScopeId) -> &'a str {
        let object = self.allocator.alloc_str(&format!("<{name} {}>", self.open.len()));
        self.open.push(Body { entity, is_enum, scope, object });
        object
    }

    /// The namespace or enum that an identifier means as a value.
    pub fn of_value(&self, scoping: &Scoping, it: &IdentifierReference<'a>) -> Option<EntityId> {
        let name = it.name.as_str();
        let symbol = scoping.get_reference(it.reference_id.get()?).symbol_id();
        let scope = symbol.map(|symbol| scoping.symbol_scope_id(symbol));
        // What another declaration has put into one of the bodies on the way hides the symbol.
        for body in self.open.iter().rev().take_while(|body| scope < Some(body.scope)) {
            let entity = &self[body.entity];
            if body.is_enum && entity.enum_members.contains(name) {
                return None;
            }
            if !body.is_enum && entity.values.contains(name) {
                return entity.inner.get(name).copied();
            }
        }
        self.of_symbol(symbol?)
    }

    /// The aliases that code needs, itself or through other aliases.
    pub fn used_aliases(&self, scoping: &Scoping) -> FxHashSet<SymbolId> {
        let targets: FxHashSet<_> = self.aliases.values().collect();
        let is_use = |id: &ReferenceId| !targets.contains(id) && scoping.get_reference(*id).is_value();
        let mut used = FxHashSet::default();
        for &alias in self.aliases.keys() {
            let mut next = scoping.get_resolved_reference_ids(alias).iter().any(is_use).then_some(alias);
            while let Some(alias) = next
                && used.insert(alias)
            {
                next = self.aliases.get(&alias).and_then(|&target| scoping.get_reference(target).symbol_id());
            }
        }
        used
    }

    /// Adds the namespaces and enums of a list of statements that is no namespace's body.
    pub fn collect(&mut self, scoping: &Scoping, statements: &[Statement<'a>]) {
        self.collect_list(scoping, statements, None, false);
    }

    fn collect_list(&mut self, scoping: &Scoping, list: &[Statement<'a>], owner: Option<EntityId>, is_ambient: bool) {
        for (declaration, says_export) in list.iter().filter_map(declaration_of) {
            let exporter = if says_export || is_ambient { owner } else { None };
            match declaration {
                Declaration::TSNamespaceDeclaration(it) => self.collect_namespace(scoping, it, exporter, is_ambient),
                Declaration::TSEnumDeclaration(it) => self.collect_enum(scoping, it, exporter, is_ambient),
                other if let Some(exporter) = exporter => self.export(other, exporter),
                Declaration::TSImportEqualsDeclaration(it) if !says_export => {
                    if let Some((first, _)) = path_of(&it.module_reference) {
                        self.aliases.insert(it.id.symbol_id(), first.reference_id());
                    }
                }
                _ => {}
            }
        }
    }

    fn export(&mut self, declaration: &Declaration<'a>, exporter: EntityId) {
        let exporter = &mut self.all[exporter.0];
        let mut add_property = |id: &BindingIdentifier<'a>| {
            exporter.values.insert(id.name.as_str());
            self.properties.extend(id.symbol_id.get());
        };
        match declaration {
            Declaration::VariableDeclaration(it) => {
                for id in it.declarations.iter().flat_map(|it| it.id.get_binding_identifiers()) {
                    add_property(id);
                }
            }
            Declaration::TSImportEqualsDeclaration(it) => add_property(&it.id),
            Declaration::TSInterfaceDeclaration(it) => _ = exporter.types.insert(it.id.name.as_str()),
            Declaration::TSTypeAliasDeclaration(it) => _ = exporter.types.insert(it.id.name.as_str()),
            other => exporter.values.extend(other.id().map(|id| id.name.as_str())),
        }
    }

    fn collect_namespace(
        &mut self,
        scoping: &Scoping,
        it: &TSNamespaceDeclaration<'a>,
        exporter: Option<EntityId>,
        is_ambient: bool,
    ) {
        let entity = self.declare(&it.id, exporter);
        let is_ambient = is_ambient || it.declare;
        self.enter(entity, it.id.name.as_str(), false, it.scope_id());
        match &it.body {
            TSNamespaceDeclarationBody::TSNamespaceDeclaration(inner) => {
                self.collect_namespace(scoping, inner, Some(entity), is_ambient);
            }
            TSNamespaceDeclarationBody::TSModuleBlock(block) => {
                self.collect_list(scoping, &block.body, Some(entity), is_ambient);
            }
        }
        self.open.pop();
        if let Some(exporter) = exporter {
            let exporter = &mut self.all[exporter.0];
            let names = if has_values(it) { &mut exporter.values } else { &mut exporter.types };
            names.insert(it.id.name.as_str());
        }
    }

    fn collect_enum(
        &mut self,
        scoping: &Scoping,
        it: &TSEnumDeclaration<'a>,
        exporter: Option<EntityId>,
        is_ambient: bool,
    ) {
        if let Some(exporter) = exporter {
            self.all[exporter.0].values.insert(it.id.name.as_str());
        }
        let entity = self.declare(&it.id, exporter);
        let is_ambient = is_ambient || it.declare;
        self.all[entity.0].is_const = it.r#const;
        self.all[entity.0].is_only_constants = it.r#const && is_ambient;
        // The object of a `declare enum` is made elsewhere, and may number its members in any way.
        let counts = it.r#const || !is_ambient;
        self.enter(entity, it.id.name.as_str(), true, it.body.scope_id());
        let mut budget = self.text_budget;
        let mut next = counts.then_some(Constant::Number(0.0));
        for member in &it.body.members {
            let name = member.id.static_name().as_str();
            self.all[entity.0].enum_members.insert(name);
            let look_up = &|name: &Expression<'a>| self.constant_named(scoping, name, entity);
            let mut evaluator = Evaluator { allocator: self.allocator, budget: &mut budget, look_up };
            let value = member.initializer.as_ref().map_or(next, |initializer| evaluator.evaluate(initializer));
            self.all[entity.0].constants.extend(value.map(|value| (name, value)));
            next = match value {
                Some(Constant::Number(number)) if counts => Some(Constant::Number(number + 1.0)),
                _ => None,
            };
        }
        self.open.pop();
        self.text_budget = budget;
    }

    /// The value of `A` or `N.E.A` in an initializer of the enum `within`, if that is an earlier constant.
    fn constant_named(&self, scoping: &Scoping, name: &Expression<'a>, within: EntityId) -> Option<Constant<'a>> {
        let mut path = Vec::new();
        let mut start = name;
        while let Some(member) = start.as_member_expression() {
            path.push(member.static_property_name()?);
            start = member.object();
        }
        let Expression::Identifier(start) = start else { return None };
        let Some((last, between)) = path.split_first() else {
            return self[within].constants.get(start.name.as_str()).copied();
        };
        let mut holder = self.of_value(scoping, start)?;
        for inner in between.iter().rev() {
            holder = *self[holder].inner.get(inner)?;
        }
        self[holder].constants.get(last).copied()
    }

    /// Exported declarations merge by name within their exporter, and others only within their own scope.
    fn declare(&mut self, id: &BindingIdentifier<'a>, exporter: Option<EntityId>) -> EntityId {
        let fresh = EntityId(self.all.len());
        let entity = match exporter {
            Some(exporter) => *self.all[exporter.0].inner.entry(id.name.as_str()).or_insert(fresh),
            None => self.of_symbol(id.symbol_id()).unwrap_or(fresh),
        };
        if entity.0 == fresh.0 {
            self.all.push(Entity::default());
        }
        self.by_symbol.insert(id.symbol_id(), entity);
        entity
    }
}
