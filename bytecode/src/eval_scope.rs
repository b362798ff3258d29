//! What a direct `eval` needs to know of the code around it.

/// The scopes that are visible at a direct `eval`.
#[derive(Debug)]
pub struct EvalScope {}
