//! Expressions, from templates. In a template `$I`, `$N`, `$B`, `$T`, `$P`, `$L`, `$F` and `$A` stand for an expression of
//! one kind, `$V` for a numeric variable that can be assigned, `$Y` for a typed array, and `$G` for a call of an
//! earlier function.

use crate::generator::{Generator, Kind};
use crate::idioms;

const INT: &[&str] = &[
    "($I + $I)",
    "($I - $I)",
    "($I * $I)",
    "(($I + $I) | 0)",
    "(($I * $I) | 0)",
    "(($I + $I + $I) >> 1)",
    "($N | 0)",
    "($I & $I)",
    "($I ^ $I)",
    "($I << $I)",
    "($N >> $I)",
    "($I >>> $I)",
    "($I % 7)",
    "($I % $I)",
    "(($I >>> 0) % 1000)",
    "(($I / $I) | 0)",
    "(~$N)",
    "(-$I)",
    "($V++)",
    "(--$V)",
    "($B ? $I : $I)",
    "($B | 0)",
    "Math.imul($I, $I)",
    "Math.abs($I)",
    "Math.floor($N)",
    "Math.round($N)",
    "Math.ceil($N)",
    "Math.trunc($N)",
    "Math.sign($I)",
    "Math.max($I, $I)",
    "Math.min($I, $I)",
    "Math.clz32($N)",
    "$L.length",
    "$T.length",
    "$T.charCodeAt($I & 3)",
    "$P.y",
    "$L[$I & 1]",
    "$Y[$I & 7]",
    "$Y.length",
    "$L.indexOf($I)",
];
const NUMBER: &[&str] = &[
    "$I",
    "($N + $N)",
    "($N - $N)",
    "($N * $N)",
    "($N / $N)",
    "($N % $N)",
    "(-$N)",
    "(+$A)",
    "($V += $N)",
    "($V = $N)",
    "($B ? $N : $I)",
    "($N || $I)",
    "($N ?? $I)",
    "Math.sqrt($N)",
    "Math.abs($N)",
    "Math.min($N, $N)",
    "Math.max($N, $I)",
    "Math.fround($N)",
    "$P.x",
    "$P.x",
    "$P.sum",
    "$P.m($N)",
    "$P?.y",
    "($P.missing ?? $I)",
    "$P[$B ? \"x\" : \"y\"]",
    "($P.x += $I)",
    "$L[$I]",
    "$L[0]",
    "$L.at($I)",
    "$Y[$I]",
    "$F($N, $N)",
    "$F($I, $I)",
    "$F($N)",
    "$F.call($P, $N, $I)",
    "$F.apply(null, [$N, $I])",
    "$F(...$L)",
    "fold($L, $N, $F)",
    "$L.reduce($F, $I)",
    "helper($N, $I)",
    "$G",
    "$G",
];
const BOOL: &[&str] = &[
    "($I < $I)",
    "($N <= $N)",
    "($N > $I)",
    "($I >= $N)",
    "($I === $I)",
    "($N !== $N)",
    "($A == $A)",
    "($A === $A)",
    "($P === $P)",
    "($T < $T)",
    "($T === $T)",
    "(!$A)",
    "($B && $B)",
    "($B || $B)",
    "(!!($I & 1))",
    "rare",
    "(typeof $A === \"number\")",
    "(typeof $A === \"object\")",
    "($A == null)",
    "($P instanceof Q)",
    "($A instanceof P)",
    "(\"w\" in $P)",
    "($I in $L)",
    "Object.is($N, -0)",
    "Number.isInteger($N)",
    "Array.isArray($A)",
    "isNaN($N)",
    "$L.some((x) => x > $N)",
    "$L.every($F)",
];
const TEXT: &[&str] = &[
    "($T + $T).slice(0, 30)",
    "(\"\" + $I)",
    "`${$N}é`",
    "(typeof $A)",
    "$T.charAt($I & 3)",
    "($T[0] ?? \"\")",
    "String.fromCharCode($I & 511)",
    "($B ? $T : $T)",
];
const POINT: &[&str] = &[
    "new P($N, $I)",
    "new P($I, $I)",
    "new Q($I, $N)",
    "new Old($N, $I)",
    "($B ? $P : $P)",
    "$P.map((x) => $N)",
    "(rare ? $P : new P($I, 1))",
    "({ p: $P, q: $P }).p",
    "[$P, $P][$I & 1]",
    "(() => $P)()",
];
const LIST: &[&str] = &[
    "[$I, $I]",
    "[$N, $I, $I]",
    "$L.map($F)",
    "$L.filter((x) => x < $N)",
    "$L.slice(1)",
    "[...$L, $I].slice(-6)",
    "((...rest) => rest)($I, $N)",
    "($B ? $L : $L)",
    "Array.from($L, $F)",
    "[$I, $I, $I].sort((x, y) => (x | 0) - (y | 0))",
    "$L.slice(0, 3).flatMap((x) => [x, $I])",
];
const CALLBACK: &[&str] =
    &["compose($F, $F)", "($B ? $F : $F)", "$F.bind($P, $N)", "({ g: $F }).g", "((k) => (x) => x + k)($N)"];
const ANY: &[&str] = &["$I", "$N", "$B", "$T", "$P", "($B ? null : $I)", "($B ? undefined : $P)", "(rare ? $T : $I)"];

impl Generator {
    pub fn expression(&mut self, kind: Kind, depth: u32) -> String {
        if depth == 0 || self.one_in(5) {
            return self.leaf(kind);
        }
        let templates = match kind {
            Kind::Number if self.one_in(5) => idioms::NUMBERS,
            Kind::Callback if !self.one_in(3) => return self.closure(depth - 1),
            Kind::Int => INT,
            Kind::Number => NUMBER,
            Kind::Bool => BOOL,
            Kind::Text => TEXT,
            Kind::Point => POINT,
            Kind::List => LIST,
            Kind::Callback => CALLBACK,
            Kind::Any => ANY,
        };
        let template = self.pick(templates);
        self.fill(template, depth - 1)
    }

    pub fn fill(&mut self, template: &str, depth: u32) -> String {
        let mut text = String::new();
        let mut characters = template.chars().peekable();
        while let Some(character) = characters.next() {
            match characters.next_if(|next| character == '$' && next.is_ascii_uppercase()) {
                Some(hole) => text += &self.hole(hole, depth),
                None => text.push(character),
            }
        }
        text
    }

    fn hole(&mut self, hole: char, depth: u32) -> String {
        let kind = match hole {
            'I' => Kind::Int,
            'N' => Kind::Number,
            'B' => Kind::Bool,
            'T' => Kind::Text,
            'P' => Kind::Point,
            'L' => Kind::List,
            'F' => Kind::Callback,
            'V' => {
                return self
                    .variable(|kind| matches!(kind, Kind::Int | Kind::Number), true)
                    .unwrap_or_else(|| "gi".into());
            }
            'Y' => return self.pick(&["i32", "i32", "u8", "f64", "clamped", "u32"]).into(),
            'G' if self.functions > 0 && self.loop_depth < 2 => {
                let template = format!("f{}($I, $N, $P, $L, $F)", self.rng.usize(1..=self.functions));
                return self.fill(&template, depth.min(1));
            }
            'G' => Kind::Number,
            _ => Kind::Any,
        };
        self.expression(kind, depth)
    }

    pub fn variable(&mut self, fits: impl Fn(Kind) -> bool, to_assign: bool) -> Option<String> {
        let fitting: Vec<&str> =
            self.scope.iter().filter(|v| fits(v.kind) && (v.assignable || !to_assign)).map(|v| &*v.name).collect();
        self.rng.choice(fitting).map(String::from)
    }

    fn leaf(&mut self, kind: Kind) -> String {
        let fits = |own: Kind| {
            own == kind || (own == Kind::Int && kind == Kind::Number) || (kind == Kind::Any && own != Kind::Callback)
        };
        if let Some(name) = self.variable(fits, false).filter(|_| !self.one_in(4)) {
            return name;
        }
        self.pick::<&str>(match kind {
            Kind::Int => &["0", "1", "2", "3", "(-1)", "31", "255", "1000003", "2147483647", "gi", "li"],
            Kind::Number | Kind::Any => &["0.5", "(-0)", "2", "1e10", "(-2.5)", "gd", "gi"],
            Kind::Bool => &["true", "false", "rare", "(!rare)"],
            Kind::Text => &["\"\"", "\"abcd\"", "\"x\"", "\"λx→y\""],
            Kind::Point => &["shared", "new P(1, 2)"],
            Kind::List => &["[1, 2, 3]", "[0.5, 2]"],
            Kind::Callback => &["helper", "Math.min", "((x) => x)"],
        })
        .into()
    }

    /// It sees no callback variable, so that no closure can come to call itself.
    fn closure(&mut self, depth: u32) -> String {
        let outer = self.scope.clone();
        self.scope.retain(|variable| variable.kind != Kind::Callback);
        let [x, y] = [(); 2].map(|()| self.fresh_name());
        self.declare(&x, Kind::Number, true);
        self.declare(&y, Kind::Int, true);
        self.loop_depth += 1;
        let shape = self.pick(&[
            "((@) => $N)",
            "((@) => $I)",
            "((@) => { $V = $N; return $N; })",
            "((@) => { if ($B) return $I; if (rare) throw $N; return $N; })",
            "(function (@) { return arguments.length + $N; })",
        ]);
        let text = self.fill(&shape.replace('@', &format!("{x}, {y}")), depth);
        self.loop_depth -= 1;
        self.scope = outer;
        text
    }
}
