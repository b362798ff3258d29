//! The built-ins that are written in JavaScript. An engine compiles one only at its first use, too late for a mistake.

use fanjet_builtins::LIBRARY;
use fanjet_bytecode::{Constant, FunctionCode, Op};
use fanjet_runtime::{Standard, Vm};

fn check_free_names(vm: &mut Vm, builtin: &str, code: &FunctionCode) {
    for constant in &code.constants {
        if let Constant::Helper(name) = constant {
            let helper = vm.standard(Standard::Helpers).peek(vm, name.to_string().as_str());
            assert!(helper.is_some(), "{builtin} uses ${name}, which is no helper, and no switch that its table sets");
        }
    }
    // This is also how one function of a file would reach another.
    let uses_global = code.ops.iter().any(|op| matches!(op, Op::LoadGlobal { .. } | Op::StoreGlobal { .. }));
    assert!(!uses_global, "{builtin} uses a global, which a script can change:\n{code}");
    for child in &code.children {
        check_free_names(vm, builtin, child);
    }
}

#[test]
fn each_compiles_and_uses_only_helpers_that_exist() {
    // SAFETY: there is one engine, and it stays in its box.
    let mut vm = unsafe { Vm::new(LIBRARY) };
    let mut count = 0;
    for builtin in LIBRARY.iter().copied().flatten().flat_map(|definition| definition.builtins()) {
        if let Some(code) = builtin.compile() {
            check_free_names(&mut vm, builtin.name, &code);
            count += 1;
        }
    }
    assert!(count > 0);
}
