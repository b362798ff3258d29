//! The macros that `fanjet-runtime` exports, and documents.

mod runtime_call;
mod trace;

use proc_macro::TokenStream;
use syn::parse_macro_input;

/// Declares a function that native code can call.
#[proc_macro_attribute]
pub fn runtime_call(options: TokenStream, function: TokenStream) -> TokenStream {
    let options = parse_macro_input!(options as runtime_call::Options);
    let function = parse_macro_input!(function as syn::ItemFn);
    runtime_call::expand(&options, &function).into()
}

/// Implements `fanjet_runtime::Trace`, which describes the attributes.
#[proc_macro_derive(Trace, attributes(trace))]
pub fn derive_trace(input: TokenStream) -> TokenStream {
    let input = parse_macro_input!(input as syn::DeriveInput);
    trace::derive(&input).unwrap_or_else(syn::Error::into_compile_error).into()
}
