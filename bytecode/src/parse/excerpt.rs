//! Texts that are cut from a source, and the way back from their offsets to the source's.

use oxc_ast::ast::Program;
use oxc_ast_visit::VisitMut;

use crate::Span;

/// From this offset of an excerpt on, the source's offsets are greater by so much, modulo 2³².
#[derive(Clone, Copy)]
pub(crate) struct Shift {
    pub from: u32,
    pub by: u32,
}

/// A source with `{}` in the place of some bodies of functions.
pub(crate) struct Outline {
    pub text: String,
    /// In order. The first is from 0.
    pub shifts: Vec<Shift>,
}

impl Outline {
    pub fn new(source: &str, bodies: &[Span]) -> Self {
        let mut text = String::new();
        let mut shifts = vec![Shift { from: 0, by: 0 }];
        let mut kept_from = 0;
        for body in bodies {
            text.push_str(&source[kept_from..body.start as usize]);
            text.push_str("{}");
            shifts.push(Shift { from: text.len() as u32, by: body.end - text.len() as u32 });
            kept_from = body.end as usize;
        }
        text.push_str(&source[kept_from..]);
        Self { text, shifts }
    }
}

/// Makes the spans of an excerpt's tree those of the source.
pub(super) fn restore_spans(program: &mut Program<'_>, shifts: &[Shift]) {
    Shifter { shifts, latest: 0 }.visit_program(program);
}

struct Shifter<'s> {
    shifts: &'s [Shift],
    /// The next offset is nearly always under this shift or a neighbour.
    latest: usize,
}

impl Shifter<'_> {
    fn shifted(&mut self, offset: u32) -> u32 {
        let is_begun = |shift: &Shift| shift.from <= offset;
        let first = self.latest.saturating_sub(1);
        let near = &self.shifts[first..self.shifts.len().min(first + 4)];
        self.latest = match near.iter().position(|shift| !is_begun(shift)) {
            Some(later) if later > 0 => first + later - 1,
            _ => self.shifts.partition_point(is_begun) - 1,
        };
        offset.wrapping_add(self.shifts[self.latest].by)
    }
}

impl VisitMut<'_> for Shifter<'_> {
    fn visit_span(&mut self, span: &mut oxc_span::Span) {
        span.start = self.shifted(span.start);
        span.end = self.shifted(span.end);
    }
}
