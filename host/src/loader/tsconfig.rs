//! The options of a `tsconfig.json` that change what a program does.

use fanjet::{Decorators, Jsx, Translation};
use oxc_resolver::CompilerOptions;

pub(super) fn translation_of(options: &CompilerOptions) -> Translation {
    let mut translation = Translation::default();
    translation.jsx = match &options.jsx {
        Some(mode) if mode.eq_ignore_ascii_case("react") => {
            Jsx::Classic { factory: options.jsx_factory.clone(), fragment: options.jsx_fragment_factory.clone() }
        }
        _ => Jsx::Automatic { package: options.jsx_import_source.clone() },
    };
    translation.decorators = match (options.experimental_decorators, options.emit_decorator_metadata) {
        (Some(true), Some(true)) => Decorators::LegacyWithMetadata {
            strict_null_checks: options.strict_null_checks.or(options.strict).unwrap_or(false),
        },
        (Some(true), _) => Decorators::Legacy,
        _ => Decorators::Standard,
    };
    translation.assigns_fields = match options.use_define_for_class_fields {
        Some(defines) => !defines,
        None => options.target.as_deref().is_some_and(is_before_class_fields),
    };
    translation.keeps_imports = options.verbatim_module_syntax.or(options.preserve_value_imports).unwrap_or(false);
    translation
}

fn is_before_class_fields(target: &str) -> bool {
    target.get(2..).and_then(|edition| edition.parse::<u32>().ok()).is_some_and(|edition| edition < 2022)
}
