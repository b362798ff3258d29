//! Hashes, their HMACs, and random bytes.

use std::hint::black_box;

use digest::common::BlockSizeUser;
use digest::{Digest, FixedOutput, KeyInit, Update};
use fanjet::{Bytes, Invocation, Opaque, Result, Scope, Value};
use hmac::SimpleHmac;

use super::buffer::bytes_of;
use crate::library::Exports;

/// A hash or an HMAC that is under way.
trait Hasher: Send {
    fn absorb(&mut self, bytes: &[u8]);
    /// The digest of all so far, followed by `last`.
    fn digest_with(&self, last: &[u8]) -> Vec<u8>;
    fn duplicate(&self) -> State;
}

type State = Box<dyn Hasher>;

impl<T: Update + FixedOutput + Clone + Send + 'static> Hasher for T {
    fn absorb(&mut self, bytes: &[u8]) {
        self.update(bytes);
    }

    fn digest_with(&self, last: &[u8]) -> Vec<u8> {
        self.clone().chain(last).finalize_fixed().to_vec()
    }

    fn duplicate(&self) -> State {
        Box::new(self.clone())
    }
}

/// Starts a hash, or with a key its HMAC.
type Start = fn(Option<&[u8]>) -> Option<State>;

const ALGORITHMS: [(&str, Start); 12] = [
    ("md5", start::<md5::Md5>),
    ("sha1", start::<sha1::Sha1>),
    ("sha224", start::<sha2::Sha224>),
    ("sha256", start::<sha2::Sha256>),
    ("sha3-224", start::<sha3::Sha3_224>),
    ("sha3-256", start::<sha3::Sha3_256>),
    ("sha3-384", start::<sha3::Sha3_384>),
    ("sha3-512", start::<sha3::Sha3_512>),
    ("sha384", start::<sha2::Sha384>),
    ("sha512", start::<sha2::Sha512>),
    ("sha512-224", start::<sha2::Sha512_224>),
    ("sha512-256", start::<sha2::Sha512_256>),
];

fn start<D: Digest + BlockSizeUser + Hasher + Clone + 'static>(key: Option<&[u8]>) -> Option<State> {
    Some(match key {
        Some(key) => Box::new(SimpleHmac::<D>::new_from_slice(key).ok()?),
        None => Box::new(D::new()),
    })
}

pub(super) fn define(exports: &mut Exports<'_>) -> Result<()> {
    exports.value("algorithms", ALGORITHMS.map(|(name, _)| name))?;
    // `start(indexOfAlgorithm, key)`. Only an HMAC has a key.
    exports.variadic("start", |call| {
        let algorithm = ALGORITHMS.get(call.argument::<usize>(0)?);
        let state = algorithm.and_then(|(_, start)| start(call.argument_bytes(1).as_deref()));
        Ok(Opaque(state.ok_or("The hash could not be started")?))
    })?;
    exports.function("absorb", |scope: &mut Scope, state: Value, Bytes(bytes): Bytes| {
        scope.instance::<State>(&state).map(|state| state.absorb(&bytes))
    })?;
    exports.function("digest", |scope: &mut Scope, state: Value| {
        Ok(Bytes(scope.instance::<State>(&state)?.digest_with(&[])))
    })?;
    exports.function("duplicate", |scope: &mut Scope, state: Value| {
        Ok(Opaque(scope.instance::<State>(&state)?.duplicate()))
    })?;
    exports.variadic("stretch", stretch)?;

    exports
        .variadic("fillRandomly", |call| Ok(getrandom::fill(bytes_of(call, 0)).map_err(|error| error.to_string())?))?;
    // The time depends only on the length, which the caller has compared.
    exports.function("areEqual", |Bytes(first): Bytes, Bytes(second): Bytes| {
        Ok(first.iter().zip(second).fold(0, |difference, (a, b)| black_box(difference | (a ^ b))) == 0)
    })
}

/// `stretch(hmac, link, sum, count)` runs some rounds of PBKDF2 (RFC 8018, 5.2) into `sum`, and gives the last link.
fn stretch(call: &mut Invocation<'_>) -> Result<Bytes> {
    let hmac: Value = call.argument(0)?;
    let hmac = call.instance::<State>(&hmac)?.duplicate();
    let Bytes(mut link) = call.argument(1)?;
    let count: u32 = call.argument(3)?;
    let sum = bytes_of(call, 2);
    for _ in 0..count {
        link = hmac.digest_with(&link);
        for (total, byte) in sum.iter_mut().zip(&link) {
            *total ^= byte;
        }
    }
    Ok(Bytes(link))
}
