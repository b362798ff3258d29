//! The languages that are translated to JavaScript, and the choices that a `tsconfig.json` makes in that.

/// The language that a source is written in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    #[default]
    JavaScript,
    TypeScript,
    /// JavaScript with JSX.
    Jsx,
    /// TypeScript with JSX.
    Tsx,
}

impl Language {
    pub(crate) fn has_types(self) -> bool {
        matches!(self, Self::TypeScript | Self::Tsx)
    }

    /// Whether it has JSX.
    pub fn has_jsx(self) -> bool {
        matches!(self, Self::Jsx | Self::Tsx)
    }
}

/// How TypeScript and JSX are translated. The default is that of a project whose target is ES2022 or later.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Translation {
    pub jsx: Jsx,
    pub decorators: Decorators,
    /// Assigns fields in the constructor, and drops those with no value: `useDefineForClassFields: false`.
    pub assigns_fields: bool,
    /// Removes only the imports that say `type`: `verbatimModuleSyntax`.
    pub keeps_imports: bool,
}

/// What an element of JSX becomes. A comment such as `@jsx h` or `@jsxImportSource preact` overrides it in its file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Jsx {
    /// A call of what the module `PACKAGE/jsx-runtime` exports. The package is `react` unless it is given.
    Automatic { package: Option<String> },
    /// A call of a function that is in scope: `React.createElement`, with `React.Fragment`, unless they are given.
    Classic { factory: Option<String>, fragment: Option<String> },
}

impl Default for Jsx {
    fn default() -> Self {
        Self::Automatic { package: None }
    }
}

/// What a decorator means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Decorators {
    /// Those of TypeScript 5, and of the proposal for JavaScript.
    #[default]
    Standard,
    /// `experimentalDecorators`
    Legacy,
    /// The same with `emitDecoratorMetadata`, whose types depend on `strictNullChecks`.
    LegacyWithMetadata { strict_null_checks: bool },
}
