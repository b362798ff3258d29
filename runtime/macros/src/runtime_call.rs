//! Derives a runtime call's declaration and its entries from an ordinary function.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::parse::{Parse, ParseStream};
use syn::{Expr, FnArg, Ident, ItemFn, ReturnType, Token, Type, parse_quote};

syn::custom_keyword!(gives);

/// `EFFECTS` or `EFFECTS, gives = TYPES`
pub struct Options {
    effects: Expr,
    result_types: Option<Expr>,
}

impl Parse for Options {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let effects = input.parse()?;
        if input.is_empty() {
            return Ok(Self { effects, result_types: None });
        }
        input.parse::<Token![,]>()?;
        input.parse::<gives>()?;
        input.parse::<Token![=]>()?;
        Ok(Self { effects, result_types: Some(input.parse()?) })
    }
}

/// The parameters as native code passes them, and the way from those to the function's own.
#[derive(Default)]
struct Signature {
    takes_engine: bool,
    names: Vec<Ident>,
    machine_types: Vec<TokenStream>,
    operands: Vec<TokenStream>,
    arguments: Vec<TokenStream>,
}

impl Signature {
    fn of(function: &ItemFn) -> Self {
        let mut signature = Self::default();
        for input in &function.sig.inputs {
            if let FnArg::Typed(parameter) = input {
                signature.add(&parameter.ty);
            }
        }
        signature
    }

    fn add(&mut self, parameter: &Type) {
        let abi = quote!(::fanjet_runtime::abi);
        let argument = match parameter {
            Type::Reference(slice) if matches!(*slice.elem, Type::Slice(_)) => {
                let count = self.add_machine(quote!(usize), quote!(#abi::Operand::Count));
                let first = self.add_machine(quote!(*const ::fanjet_runtime::Value), quote!(#abi::Operand::Values));
                quote!(#abi::spilled(#count, #first))
            }
            // Any other reference than `&mut Vm` fails to compile.
            Type::Reference(_) if self.names.is_empty() => {
                self.takes_engine = true;
                self.add_machine(quote!(*mut ::fanjet_runtime::Vm), quote!(#abi::Operand::Word));
                quote!(vm)
            }
            _ => {
                let parameter = quote!(<#parameter as #abi::Parameter>);
                let name = self.add_machine(quote!(#parameter::Machine), quote!(#parameter::OPERAND));
                quote!(#parameter::from_machine(#name))
            }
        };
        self.arguments.push(argument);
    }

    fn add_machine(&mut self, machine_type: TokenStream, operand: TokenStream) -> Ident {
        let name = format_ident!("operand{}", self.names.len());
        self.names.push(name.clone());
        self.machine_types.push(machine_type);
        self.operands.push(operand);
        name
    }
}

pub fn expand(options: &Options, function: &ItemFn) -> TokenStream {
    let abi = quote!(::fanjet_runtime::abi);
    let Options { effects, result_types } = options;
    let Signature { takes_engine, names, machine_types, operands, arguments } = Signature::of(function);
    let body = &function.sig.ident;
    let name = body.to_string().to_uppercase();
    let declaration = Ident::new(&name, body.span());
    let docs = function.attrs.iter().filter(|attribute| attribute.path().is_ident("doc"));
    let output: Type = match &function.sig.output {
        ReturnType::Default => parse_quote!(()),
        ReturnType::Type(_, output) => (**output).clone(),
    };
    let returned = quote!(<#output as #abi::Returned>);
    let result = match result_types {
        Some(types) => quote!(#returned::OPERAND.narrowed_to(#types)),
        None => quote!(#returned::OPERAND),
    };

    let call = quote!(#body(#(#arguments),*));
    let repeat = quote!(plain(#(#names),*));
    let (plain, audited) = if takes_engine {
        let bits = quote!(&[#(#abi::Machine::bits(#names)),*]);
        (
            quote!(#returned::contain(&mut *operand0, |vm| #call)),
            quote!(#declaration.audit(operand0, #bits, || #repeat)),
        )
    } else {
        // With no engine, it has no means of doing anything.
        (quote!(#returned::into_machine(#call)), repeat)
    };
    let entry = |name: TokenStream, body: TokenStream| {
        quote! {
            unsafe extern "C" fn #name(#(#names: #machine_types),*) -> #returned::Machine {
                unsafe { #body }
            }
        }
    };
    let plain = entry(quote!(plain), plain);
    let audited = entry(quote!(audited), audited);

    quote! {
        #function

        #(#docs)*
        pub static #declaration: #abi::RuntimeCall = {
            #plain
            #audited
            let effects: #abi::Effects = #effects;
            assert!(
                effects.can(#abi::Can::THROW) == #returned::CAN_THROW,
                "a runtime call gives a `JsResult` exactly if its effects say that it can throw",
            );
            let entries = [plain as *const (), audited as *const ()];
            unsafe { #abi::RuntimeCall::new(#name, &[#(#operands),*], #result, effects, entries) }
        };
    }
}
