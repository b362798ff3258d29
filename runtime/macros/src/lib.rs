//! The macros that `fanjet-runtime` exports, and documents.

mod trace;

/// Implements `fanjet_runtime::Trace`, which describes the attributes.
#[proc_macro_derive(Trace, attributes(trace))]
pub fn derive_trace(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let input = syn::parse_macro_input!(input as syn::DeriveInput);
    trace::derive(&input).unwrap_or_else(syn::Error::into_compile_error).into()
}
