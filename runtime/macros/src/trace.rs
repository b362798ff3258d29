//! `#[derive(Trace)]`

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Attribute, Data, DeriveInput, Error, Expr, Fields, Ident, Result, Type, parse_quote};

/// What `#[trace(...)]` says about the whole type.
#[derive(Default)]
struct Options {
    backup: Option<Expr>,
    external_size: Option<Expr>,
}

/// A struct, or one variant of an enum.
struct Variant<'a> {
    /// Names every field, and binds those that are traced.
    pattern: TokenStream,
    bindings: Vec<Ident>,
    traced: Vec<&'a Type>,
    skipped: Vec<&'a Type>,
}

fn trace_attributes(attributes: &[Attribute]) -> impl Iterator<Item = &Attribute> {
    attributes.iter().filter(|attribute| attribute.path().is_ident("trace"))
}

impl Options {
    fn parse(attributes: &[Attribute]) -> Result<Self> {
        let mut options = Self::default();
        for attribute in trace_attributes(attributes) {
            attribute.parse_nested_meta(|meta| {
                if meta.path.is_ident("backup") {
                    options.backup = Some(meta.value()?.parse()?);
                } else if meta.path.is_ident("external_size") {
                    options.external_size = Some(meta.value()?.parse()?);
                } else {
                    return Err(meta.error("expected `backup` or `external_size`"));
                }
                Ok(())
            })?;
        }
        Ok(options)
    }
}

fn is_skipped(attributes: &[Attribute]) -> Result<bool> {
    let mut is_skipped = false;
    for attribute in trace_attributes(attributes) {
        attribute.parse_nested_meta(|meta| {
            is_skipped = meta.path.is_ident("skip");
            if is_skipped { Ok(()) } else { Err(meta.error("expected `skip`")) }
        })?;
    }
    Ok(is_skipped)
}

impl<'a> Variant<'a> {
    fn parse(path: TokenStream, fields: &'a Fields) -> Result<Self> {
        let mut parts = Vec::new();
        let mut bindings = Vec::new();
        let mut traced = Vec::new();
        let mut skipped = Vec::new();
        for (field, member) in fields.iter().zip(fields.members()) {
            if is_skipped(&field.attrs)? {
                parts.push(quote!(#member: _));
                skipped.push(&field.ty);
            } else {
                let binding = format_ident!("field_{}", bindings.len());
                parts.push(quote!(#member: #binding));
                bindings.push(binding);
                traced.push(&field.ty);
            }
        }
        Ok(Self { pattern: quote!(#path { #(#parts),* }), bindings, traced, skipped })
    }
}

fn variants(input: &DeriveInput) -> Result<Vec<Variant<'_>>> {
    match &input.data {
        Data::Struct(data) => Ok(vec![Variant::parse(quote!(Self), &data.fields)?]),
        Data::Enum(data) => {
            let mut variants = Vec::new();
            for syn::Variant { ident, fields, .. } in &data.variants {
                variants.push(Variant::parse(quote!(Self::#ident), fields)?);
            }
            Ok(variants)
        }
        Data::Union(_) => Err(Error::new_spanned(&input.ident, "a union does not say which field to trace")),
    }
}

/// A `match` on `self` that runs a statement for each traced field.
fn for_each_field(variants: &[Variant<'_>], statement: impl Fn(&Ident) -> TokenStream) -> TokenStream {
    let arms = variants.iter().map(|Variant { pattern, bindings, .. }| {
        let statements = bindings.iter().map(&statement);
        quote!(#pattern => { #(#statements)* })
    });
    quote!(match self { #(#arms)* })
}

pub fn derive(input: &DeriveInput) -> Result<TokenStream> {
    let runtime = quote!(::fanjet_runtime);
    let options = Options::parse(&input.attrs)?;
    let variants = variants(input)?;
    let traced = variants.iter().flat_map(|variant| &variant.traced);
    let skipped = variants.iter().flat_map(|variant| &variant.skipped);

    let trace = for_each_field(&variants, |field| quote!(#runtime::Trace::trace(#field, tracer);));
    let sweep = for_each_field(&variants, |field| quote!(#runtime::Trace::sweep(#field, sweeper);));
    let external_size = match options.external_size {
        Some(measure) => quote! {
            let measure: fn(&Self) -> usize = #measure;
            measure(self)
        },
        None => {
            let add = for_each_field(&variants, |field| quote!(size += #runtime::Trace::external_size(#field);));
            quote!(let mut size = 0; #add size)
        }
    };
    let backup = options.backup.map(|make| {
        quote! {
            fn backup(&self) -> #runtime::Backup<Self> {
                let make: fn(&Self) -> #runtime::Backup<Self> = #make;
                make(self)
            }
        }
    });

    let mut generics = input.generics.clone();
    for parameter in generics.type_params_mut() {
        parameter.bounds.push(parse_quote!(#runtime::Trace));
    }
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
    let name = &input.ident;
    Ok(quote! {
        #[automatically_derived]
        unsafe impl #impl_generics #runtime::Trace for #name #type_generics #where_clause {
            #[inline]
            fn trace(&self, tracer: &mut #runtime::Tracer) {
                fn a_skipped_field_is_sync<T: ::core::marker::Sync + ?::core::marker::Sized>() {}
                #(let _ = a_skipped_field_is_sync::<#skipped>;)*
                #trace
            }

            #[inline]
            fn sweep(&mut self, sweeper: &mut #runtime::Sweeper<'_>) {
                #sweep
            }

            #[inline]
            fn may_hold_handles() -> bool {
                false #(|| <#traced as #runtime::Trace>::may_hold_handles())*
            }

            #[inline]
            fn external_size(&self) -> usize {
                #external_size
            }

            #backup
        }
    })
}
