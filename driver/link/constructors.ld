/* Takes the constructors of LLVM's globals out of the process's start. The back end runs them before its first use,
   through fanjet_platform::system::run_deferred_constructors. LLVM's static libraries are bundled in llvm-sys's. */
SECTIONS {
  fanjet_deferred_constructors : {
    KEEP(*(fanjet_deferred_constructors))
    KEEP(*libllvm_sys-*.rlib:*(SORT_BY_INIT_PRIORITY(.init_array.*)))
    KEEP(*libllvm_sys-*.rlib:*(.init_array))
  }
} INSERT AFTER .data;
