//! What differs between operating systems.

cfg_select! {
    target_os = "linux" => {
        mod linux;
        pub use linux::*;
    }
    _ => {
        compile_error!("Fanjet runs only on Linux");
    }
}
