//! What LLVM must be told of this processor. These are plain facts, so the crate does not link LLVM.

/// The length of a patch point's `movz`, two `movk` and `blr x16`, which reach any address of 48 bits.
pub const PATCH_POINT_BYTES: u32 = 16;
/// Whether a patch point can call a symbol. Here LLVM takes only a number, and makes a wrong one of anything else.
pub const PATCH_POINT_TAKES_SYMBOL: bool = false;

/// The intrinsic that rounds a float toward zero to a word, and is defined for every float.
pub const TRUNCATE_FLOAT: &str = "llvm.fptosi.sat.i64.f64";
/// If it takes the float as the first lane of a vector, the length of that.
pub const TRUNCATE_FLOAT_LANES: Option<u32> = None;
/// What it can give for a float that does not fit. NaN gives 0, which is also what it wraps to.
pub const TRUNCATE_FLOAT_OVERFLOWS: &[i64] = &[i64::MIN, i64::MAX];

/// What starts a comment in its assembly text.
pub const ASSEMBLY_COMMENT: &str = "//";

/// The features of the `host`, without those that add registers which an exit does not save.
///
/// Scalable vectors would also give a frame a size that no stack map can express. Turning a feature off turns off
/// all that build on it.
pub fn usable_features(host: &str, _vectorize: bool) -> String {
    host.split_terminator(',').chain(["-sve", "-sme"]).collect::<Vec<_>>().join(",")
}
