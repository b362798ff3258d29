//! Templates for the kinds of fault that optimizing compilers have shipped with.

/// Expressions that give a number.
pub(crate) const NUMBERS: &[&str] = &[
    // A captured variable that is assigned only by destructuring or by a loop's head.
    "((k, n) => { const get = () => k; if (rare) [k] = [n]; return get(); })($I, $N)",
    "((k, n) => { const get = () => k; for (k of rare ? [n] : []); return get(); })($I, $N)",
    // A check whose only use was folded.
    "((x, y) => (x + y <= 2147483647 ? 1 : 2))($I, $I)",
    "((x, y) => { const s = x + y; return rare ? s : s | 0; })($I, $I)",
    "((x, y) => { const s = x * y; return (s | 0) + (rare ? s : 0); })($I, $I)",
    // Negative zero.
    "(1 / ($I % 2))",
    "(1 / ($I * 0))",
    "(1 / (0 / $I))",
    "(1 / new P(rare ? -0 : 0, 0).x)",
    "(1 / Math.round($N))",
    // The right handler, in rebuilt frames.
    "((g, n) => { try { return g(n, 1); } catch (e) { return -1; } finally { gi++; } })($F, $N)",
    "((n) => { try { return (() => { try { if (rare) throw n; } finally { n++; } return n; })(); } catch (e) { return e + n; } })($N)",
    // `arguments` and omitted parameters.
    "(function (x, y) { x = x + 1; return arguments[0] + (rare ? arguments[1] : 0); })($I, $N)",
    "(function (x) { \"use strict\"; x++; const all = arguments; if (rare) kept.push(all); return all[0] + x; })($I, $N)",
    "(function (x, y) { for (let i = 0; i < 9; i++) y = (y | 0) + x; return y; })($N)",
    "(function () { return helper.apply(this, arguments); })($N, $I)",
    // A primitive at a site that has seen shapes.
    "((rare ? $T : $P).x ?? 0)",
    "(rare ? $T : $L).length",
    // Identity of objects that escape late, or only at an exit.
    "((n) => { const o = { n }, q = { o, self: null }; q.self = q; if (rare) kept.push(q, o); o.n++; return q.self.o.n; })($N)",
    "((n) => { let o = { n }, q = o; for (let i = 0; i < 2; i++) { q = o; o = { n }; } return +(o === q); })($N)",
    "((n, c) => { const o = { n }, q = c ? o : { n: 1 }; q.n++; return o.n + (o === q); })($N, $B)",
    "((n) => { let o = { n }, first = o; for (let i = 0; i < 3; i++) o = { n: o.n + n }; return rare ? first.n : o.n; })($N)",
    "((n) => { let o = { n }, q = { n: 1 }; for (let i = 0; i < 3; i++) { [o, q] = [q, o]; o.n += q.n; } return o.n; })($N)",
    "((n) => { function self(k) { return k > 0 ? self(k - 1) + n : n; } if (rare) kept.push(self); return self(2); })($N)",
    "((n) => { const gs = []; for (let i = 0; i < 3; i++) gs.push(() => i + n); return gs[0]() + gs[2](); })($N)",
    // Bindings that are read too early.
    "((n) => { const get = () => late; if (rare) return get(); const late = n; return get(); })($N)",
    "((n) => { const get = () => late, early = get(); var late = n; return (early ?? 1) + get(); })($N)",
    // Iteration and suspension.
    "((n) => { let s = n; for (const x of counter(3)) s += x; return s; })($N)",
    "((n) => { let s = 0; for (const x of (function* () { for (let i = 0; i < 4; i++) try { yield i * n; } finally { s++; } })()) s += x; return s; })($N)",
    "(([x, y = 5], { x: z }) => x + y + z)($L, $P)",
    "((o) => { let s = 0; for (const k in o) s += k.length; return s; })($P)",
    "((n) => new Map([[n, 2], [1, n]]).get(1) + new Set([n, 1]).size)($N)",
    // A table of handlers, a function fresh from `bind`, and built-ins that are called without clobbering.
    "((n, c) => ({ a: () => n + 1, b: () => n * 2 })[rare ? \"valueOf\" : c ? \"a\" : \"b\"]() | 0)($N, $B)",
    "((g, n) => g.bind(null, n)(2))($F, $N)",
    "((x) => Number.isInteger(x) + 2 * Number.isFinite(x) + 4 * Number.isNaN(x))(rare ? $T : $N)",
    "((o, m) => o.x + m.set(1, o).get(1).x + m.size)($P, new Map())",
    // Views of one buffer.
    "(i32[1] = $I, u8[0] = $I, i32[1])",
    "(f32[2] = $N, f32[2])",
];

/// Small integers that reach an edge case only after they have been compiled.
pub(crate) const LATE_EDGES: &[&str] = &[
    "see((late[0] - 1) * -3);",
    "see((late[0] - 1) * (late[0] - 2));",
    "see(2147483647 + late[0]);",
    "see(-2147483648 - late[0]);",
    "see(65535 * (32767 + late[0] * 2));",
    "see((4 - 8 * late[0]) % 2);",
    "see((4 + late[0]) / 2);",
    "see(-(1 - late[0]));",
    "see((1 - 2 * late[0]) >>> 0);",
    "see(Math.abs(-2147483647 - late[0]));",
    "see(Math.round(0.75 - late[0]));",
    "see([1, 2][1 + late[0]]);",
];
