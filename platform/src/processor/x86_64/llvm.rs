//! What LLVM must be told of this processor. These are plain facts, so the crate does not link LLVM.

/// The length of a patch point's `movabs r11, target; call r11`.
pub const PATCH_POINT_BYTES: u32 = 13;
/// Whether a patch point can call a symbol, and not only a number.
pub const PATCH_POINT_TAKES_SYMBOL: bool = true;

/// The intrinsic that rounds a float toward zero to a word, and is defined for every float.
pub const TRUNCATE_FLOAT: &str = "llvm.x86.sse2.cvttsd2si64";
/// If it takes the float as the first lane of a vector, the length of that.
pub const TRUNCATE_FLOAT_LANES: Option<u32> = Some(2);
/// What it can give for a float that does not fit.
pub const TRUNCATE_FLOAT_OVERFLOWS: &[i64] = &[i64::MIN];

/// What starts a comment in its assembly text.
pub const ASSEMBLY_COMMENT: &str = "#";

/// The features of the `host`, without those that add registers which an exit does not save.
///
/// With AVX-512, a choice between two floats goes through a mask register, where a branch would be predicted.
pub fn usable_features(host: &str, vectorize: bool) -> String {
    let features = host.replace("+egpr", "-egpr");
    if vectorize { features } else { features + ",-avx512f" }
}
