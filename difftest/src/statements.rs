//! Statements.

use crate::generator::{Generator, Kind};
use crate::program::Piece;

const SIMPLE: &[&str] = &[
    "$V = $N;",
    "$V += $I;",
    "$V = ($V + $I) | 0;",
    "$P.x = $N;",
    "$P.y = $I;",
    "$P.sum = $N;",
    "$P.w = $I;",
    "$L[$I & 3] = $N;",
    "$L[0] = $I;",
    "if (list.length < 8) list.push($N);",
    "$L.pop();",
    "$Y[$I & 7] = $N;",
    "$Y[$I] = $I;",
    "gi = $I;",
    "gd = $N;",
    "li = $I;",
    "see($A);",
    "see($N);",
    "if (rare) see($L);",
    "if (rare) kept.push($P);",
    "if (rare && $B) throw $N;",
    "if ($B && $B) return $N;",
    "each($L, $F);",
    "$L.forEach($F);",
    "$F($N, $I);",
    "shared.link = new P($N, $I);",
    "if (rare) delete $P.y;",
];

impl Generator {
    pub fn statement(&mut self, depth: u32) -> Piece {
        match self.rng.u32(..if depth == 0 { 7 } else { 14 }) {
            0..=2 => self.declaration(),
            3 => self.reassignment(),
            4..=6 => {
                let template = if self.one_in(6) { self.pick(crate::idioms::LATE_EDGES) } else { self.pick(SIMPLE) };
                Piece::line(self.fill(template, 2))
            }
            7 | 8 => self.compound(depth, "if ($B) {", &["}", "} else $V = $N;"]),
            9 => self.compound(
                depth,
                "try {",
                &["} catch (e) { see(e); }", "} catch { $V = $I; }", "} finally { $V += 1; }"],
            ),
            10 => self.compound(
                depth,
                "switch ($I & 3) { case 0: $V++; case 1: break; case 2: {",
                &["} }", "} default: $V = $N; }"],
            ),
            _ => self.repetition(depth),
        }
    }

    fn declaration(&mut self) -> Piece {
        let kind = self.pick(&[
            Kind::Int,
            Kind::Int,
            Kind::Number,
            Kind::Number,
            Kind::Bool,
            Kind::Text,
            Kind::Point,
            Kind::List,
            Kind::Callback,
        ]);
        let (keyword, name, value) =
            (self.pick(&["let", "let", "const", "var"]), self.fresh_name(), self.expression(kind, 2));
        self.declare(&name, kind, keyword != "const");
        Piece::line(format!("{keyword} {name} = {value};"))
    }

    fn reassignment(&mut self) -> Piece {
        let kind = self.pick(&[Kind::Point, Kind::Point, Kind::List, Kind::Callback]);
        let name = self.variable(|own| own == kind, true).unwrap_or_else(|| "shared.link".into());
        Piece::line(format!("{name} = {};", self.expression(kind, 2)))
    }

    fn body(&mut self, depth: u32) -> Vec<Piece> {
        self.scoped(|generator| (0..generator.rng.usize(1..=2)).map(|_| generator.statement(depth - 1)).collect())
    }

    fn compound(&mut self, depth: u32, open: &str, closes: &[&str]) -> Piece {
        let (open, body, close) = (self.fill(open, 2), self.body(depth), self.pick(closes));
        Piece::block(open, body, self.fill(close, 1))
    }

    /// Nothing assigns the counter, and each head has a constant bound.
    fn repetition(&mut self, depth: u32) -> Piece {
        let head = self.pick(&[
            "for (let @ = 0; @ < 5; @++) {",
            "for (let @ = 0, @n = Math.min($I | 0, 9); @ < @n; @++) { $Y[@ + 1] += $Y[@];",
            "for (var @ = 7; @ >= 0; @ -= 2) { $V += $Y[@ - 1];",
            "for (let @ = 0; @ < list.length && @ < 6; @++) { $V += list[@];",
            "for (let @ = 2147483642; @ <= 2147483647; @++) {",
            "for (const @ of $L.slice(0, 4)) {",
            "for (const @ of counter(3)) {",
        ]);
        let name = self.fresh_name();
        let open = self.fill(&head.replace('@', &name), 1);
        self.loop_depth += 1;
        let mut body = self.scoped(|generator| {
            generator.declare(&name, Kind::Int, false);
            generator.body(depth)
        });
        self.loop_depth -= 1;
        if self.one_in(3) {
            let jump = self.pick(&["if ($B) break;", "if ($B) continue;", "if (rare) break;"]);
            body.insert(self.rng.usize(..=body.len()), Piece::line(self.fill(jump, 1)));
        }
        Piece::block(open, body, "}")
    }
}
