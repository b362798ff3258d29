//! Rewrites a class with standard decorators into one that tells `standard_decorators.js` of each decorated element.
//!
//! ```text
//! @a class C {          let C = (($d, C) => ({ C: class {
//!                           static { C = $d.apply(this, "C"); }
//!                           #start = $d.start(this);
//!     @b m() {}             [$d.add("method", false, [b], "m")]() {}
//!     @c x = 1;             [$d.add("field", false, [c], "x")] = $d.initialize(1, this, 1);
//!                           #after1 = $d.finishField(1, this);
//! }                     } }, $d.finish()))($decorations([a]));
//! ```
//!
//! Computed keys run in order and in the class's scope, just as the expressions of decorators must. A private element has
//! no such key, so it gets a public twin under a symbol, which `apply` takes away again.

use oxc_allocator::{Allocator, ArenaBox, ArenaVec, CloneIn, TakeIn};
use oxc_ast::ast::*;
use oxc_ast_visit::{VisitMut, walk_mut};
use oxc_span::GetSpan;
use oxc_syntax::scope::ScopeFlags;

use super::build::Build;
use super::template::Template;

/// The parameter that holds a class which has no name of its own, once its decorators have replaced it.
const UNNAMED: &str = "$class$";

fn has_decorators(element: &ClassElement<'_>) -> bool {
    match element {
        ClassElement::MethodDefinition(it) => !it.decorators.is_empty() && !it.kind.is_constructor(),
        ClassElement::PropertyDefinition(it) => !it.decorators.is_empty(),
        // A computed key serves both the getter and the setter, so it has to be kept somewhere.
        ClassElement::AccessorProperty(it) => !it.decorators.is_empty() || it.computed,
        _ => false,
    }
}

pub(super) fn is_decorated(class: &Class<'_>) -> bool {
    !class.decorators.is_empty() || class.body.body.iter().any(has_decorators)
}

/// Rewrites the elements of a class that is not [decorated](is_decorated), which changes only each `accessor`.
pub(super) fn lower_accessors<'a>(allocator: &'a Allocator, class: &mut Class<'a>) {
    if class.body.body.iter().any(|element| matches!(element, ClassElement::AccessorProperty(_))) {
        class.body.body = Elements::lower(allocator, class).output;
    }
}

/// `given_name` is for a class that has none of its own.
pub(super) fn lower_decorated<'a>(
    allocator: &'a Allocator,
    mut class: ArenaBox<'a, Class<'a>>,
    given_name: Option<&'a str>,
) -> Expression<'a> {
    let template = Template { allocator, span: class.span };
    let own_name = class.id.as_ref().map(|id| id.name.as_str());
    let name = own_name.or(given_name).unwrap_or_default();
    let is_replaceable = !class.decorators.is_empty();
    let binding = own_name.filter(|_| is_replaceable).unwrap_or(UNNAMED);
    if is_replaceable {
        class.id = None;
        for element in &mut class.body.body {
            StaticThis { build: Build::new(allocator, element.span()), binding }.visit_element(element);
        }
    }

    let elements = Elements::lower(allocator, &mut class);
    let start = if elements.has_instance_methods { "#$start$ = $d$.start(this);" } else { "" };
    let mut body =
        template.class_elements(&format!("static {{ {binding} = $d$.apply(this, '{name}'); }} {start}"), Vec::new());
    body.extend(elements.output);
    class.body.body = body;
    class.r#type = ClassType::ClassExpression;

    let decorators = list_of(template, &mut class.decorators);
    let text = format!("(($d$, {binding}) => ({{ '{name}': $0 }}, $d$.finish()))($decorations$($1))");
    template.expression(&text, vec![Expression::ClassExpression(class), decorators])
}

/// Takes the decorators, as an array.
fn list_of<'a>(template: Template<'a>, decorators: &mut ArenaVec<'a, Decorator<'a>>) -> Expression<'a> {
    let item = |(index, decorator): (usize, &Decorator<'a>)| match decorator.expression {
        // `@a.b` is called on `a`.
        Expression::StaticMemberExpression(_) => format!("(...$args$) => ${index}(...$args$)"),
        _ => format!("${index}"),
    };
    let items: Vec<_> = decorators.iter().enumerate().map(item).collect();
    template.expression(&format!("[{}]", items.join(", ")), decorators.drain(..).map(|it| it.expression).collect())
}

struct Elements<'a> {
    allocator: &'a Allocator,
    output: ArenaVec<'a, ClassElement<'a>>,
    /// How many have been added to `$d$`, which knows each by its place among those.
    count: usize,
    has_instance_methods: bool,
}

/// What the kinds of element have in common.
struct Head<'a, 'e> {
    kind: &'static str,
    is_static: bool,
    key: &'e mut PropertyKey<'a>,
    decorators: &'e mut ArenaVec<'a, Decorator<'a>>,
}

fn prefix(is_static: bool) -> &'static str {
    if is_static { "static" } else { "" }
}

impl<'a> Elements<'a> {
    fn lower(allocator: &'a Allocator, class: &mut Class<'a>) -> Self {
        let mut elements =
            Self { allocator, output: ArenaVec::new_in(&allocator), count: 0, has_instance_methods: false };
        for element in class.body.body.drain(..) {
            let template = Template { allocator, span: element.span() };
            let is_decorated = has_decorators(&element);
            match element {
                ClassElement::MethodDefinition(it) if is_decorated => elements.method(template, it),
                ClassElement::PropertyDefinition(it) if is_decorated => elements.field(template, it),
                ClassElement::AccessorProperty(it) if is_decorated => elements.accessor(template, it.unbox()),
                ClassElement::AccessorProperty(it) => elements.plain_accessor(template, it.unbox()),
                other => elements.output.push(other),
            }
        }
        elements
    }

    fn push(&mut self, template: Template<'a>, text: &str, holes: Vec<Expression<'a>>) {
        self.output.extend(template.class_elements(text, holes));
    }

    /// Takes a public key, as an expression.
    fn key_expression(&self, key: &mut PropertyKey<'a>) -> Expression<'a> {
        match key.take_in(&self.allocator) {
            PropertyKey::StaticIdentifier(name) => Build::new(self.allocator, name.span).string(name.name.as_str()),
            other => other.into_expression(),
        }
    }

    /// The element's index, and the expression that adds it and gives its key, or that of its twin.
    fn add(&mut self, template: Template<'a>, head: Head<'a, '_>) -> (usize, Expression<'a>) {
        let Head { kind, is_static, key, decorators } = head;
        let mut holes = vec![list_of(template, decorators)];
        let rest = match key.private_name() {
            Some(name) => {
                format!(
                    "'#{name}', {{ has: (o) => #{name} in o, get: (o) => o.#{name}, set: (o, v) => {{ o.#{name} = v; }} }}"
                )
            }
            None => {
                holes.push(self.key_expression(key));
                "$1".into()
            }
        };
        self.count += 1;
        (self.count - 1, template.expression(&format!("$d$.add('{kind}', {is_static}, $0, {rest})"), holes))
    }

    fn method(&mut self, template: Template<'a>, mut method: ArenaBox<'a, MethodDefinition<'a>>) {
        let it = &mut *method;
        let private = it.key.private_name();
        let kind = match it.kind {
            MethodDefinitionKind::Get => "getter",
            MethodDefinitionKind::Set => "setter",
            _ => "method",
        };
        let is_static = it.r#static;
        self.has_instance_methods |= !is_static;
        let (index, key) =
            self.add(template, Head { kind, is_static, key: &mut it.key, decorators: &mut it.decorators });
        it.key = key.into();
        it.computed = true;
        self.output.push(ClassElement::MethodDefinition(method));
        if let Some(name) = private {
            self.forward_private(template, is_static, &name, index, kind == "setter");
        }
    }

    fn forward_private(&mut self, template: Template<'a>, is_static: bool, name: &str, index: usize, is_setter: bool) {
        let side = prefix(is_static);
        let text = if is_setter {
            format!("{side} set #{name}(value) {{ $d$.set({index}, this, value); }}")
        } else {
            format!("{side} get #{name}() {{ return $d$.get({index}, this); }}")
        };
        self.push(template, &text, Vec::new());
    }

    fn field(&mut self, template: Template<'a>, mut field: ArenaBox<'a, PropertyDefinition<'a>>) {
        let it = &mut *field;
        let private = it.key.private_name();
        let is_static = it.r#static;
        let head = Head { kind: "field", is_static, key: &mut it.key, decorators: &mut it.decorators };
        let (index, key) = self.add(template, head);
        let side = prefix(is_static);
        let declaration = match private {
            Some(name) => format!("{side} [$0]() {{}} {side} #{name}"),
            None => format!("{side} [$0]"),
        };
        self.initialized(template, &declaration, is_static, index, [key, value_of(template, it.value.take())]);
    }

    /// Adds a field that starts as `declaration`. The holes are for that, and for the value.
    fn initialized(
        &mut self,
        template: Template<'a>,
        declaration: &str,
        is_static: bool,
        index: usize,
        holes: [Expression<'a>; 2],
    ) {
        let finish = format!("$d$.finishField({index}, this)");
        let after = if is_static { format!("static {{ {finish}; }}") } else { format!("#$after{index}$ = {finish};") };
        self.push(template, &format!("{declaration} = $d$.initialize({index}, this, $1); {after}"), holes.into());
    }

    /// The getter and the setter under these keys, and the start of the field that they use.
    fn accessor_text(&self, is_static: bool, getter_key: &str, setter_key: &str) -> String {
        let side = prefix(is_static);
        let storage = format!("#$storage{}$", self.output.len());
        format!(
            "{side} get {getter_key}() {{ return this.{storage}; }}
            {side} set {setter_key}(value) {{ this.{storage} = value; }}
            {side} {storage}"
        )
    }

    fn accessor(&mut self, template: Template<'a>, mut it: AccessorProperty<'a>) {
        let private = it.key.private_name();
        let is_static = it.r#static;
        let head = Head { kind: "accessor", is_static, key: &mut it.key, decorators: &mut it.decorators };
        let (index, key) = self.add(template, head);
        let declaration = self.accessor_text(is_static, "[$0]", &format!("[$d$.keyOf({index})]"));
        self.initialized(template, &declaration, is_static, index, [key, value_of(template, it.value)]);
        if let Some(name) = private {
            self.forward_private(template, is_static, &name, index, false);
            self.forward_private(template, is_static, &name, index, true);
        }
    }

    fn plain_accessor(&mut self, template: Template<'a>, mut it: AccessorProperty<'a>) {
        let mut holes = vec![value_of(template, it.value)];
        let declaration = match it.key.private_name() {
            Some(name) => self.accessor_text(it.r#static, &format!("#{name}"), &format!("#{name}")),
            None => {
                let key = self.key_expression(&mut it.key);
                holes.extend([key.clone_in(self.allocator), key]);
                self.accessor_text(it.r#static, "[$1]", "[$2]")
            }
        };
        self.push(template, &format!("{declaration} = $0;"), holes);
    }
}

fn value_of<'a>(template: Template<'a>, value: Option<Expression<'a>>) -> Expression<'a> {
    value.unwrap_or_else(|| template.expression("void 0", Vec::new()))
}

/// Has `this` in static initializers mean the class that the decorators gave.
struct StaticThis<'a> {
    build: Build<'a>,
    binding: &'a str,
}

impl<'a> StaticThis<'a> {
    fn visit_element(&mut self, element: &mut ClassElement<'a>) {
        let value = match element {
            ClassElement::StaticBlock(block) => return self.visit_static_block(block),
            ClassElement::PropertyDefinition(it) if it.r#static => &mut it.value,
            ClassElement::AccessorProperty(it) if it.r#static => &mut it.value,
            _ => return,
        };
        if let Some(value) = value {
            self.visit_expression(value);
        }
    }
}

impl<'a> VisitMut<'a> for StaticThis<'a> {
    fn visit_expression(&mut self, it: &mut Expression<'a>) {
        match it {
            Expression::ThisExpression(_) => *it = self.build.variable(self.binding),
            // Private members stay on the class that declares them.
            Expression::PrivateFieldExpression(field) if matches!(field.object, Expression::ThisExpression(_)) => {}
            _ => walk_mut::walk_expression(self, it),
        }
    }

    fn visit_function(&mut self, _: &mut Function<'a>, _: ScopeFlags) {}

    fn visit_class_body(&mut self, _: &mut ClassBody<'a>) {}
}
