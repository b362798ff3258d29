//! Texts that are cut from a source, and the way back from their offsets to the source's.

use oxc_ast::ast::Program;
use oxc_ast_visit::VisitMut;

use super::Cut;

/// From this offset of an excerpt on, the source's offsets are greater by so much, modulo 2³².
#[derive(Clone, Copy)]
pub(crate) struct Shift {
    pub from: u32,
    pub by: u32,
}

/// A source with empty brackets in the place of its cuts.
pub(crate) struct Outline {
    pub text: String,
    /// In order. The first is from 0.
    pub shifts: Vec<Shift>,
}

impl Outline {
    pub fn new(source: &str, cuts: &[Cut]) -> Self {
        let mut outline = Self { text: String::new(), shifts: vec![Shift { from: 0, by: 0 }] };
        let mut kept_from = 0;
        for &Cut { body, parameters } in cuts {
            outline.text.push_str(&source[kept_from..parameters.unwrap_or(body.start) as usize]);
            if parameters.is_some() {
                outline.stand_in("()", body.start);
            }
            outline.stand_in("{}", body.end);
            kept_from = body.end as usize;
        }
        outline.text.push_str(&source[kept_from..]);
        outline
    }

    /// Adds `brackets` in the place of the source up to `end`.
    fn stand_in(&mut self, brackets: &str, end: u32) {
        self.text.push_str(brackets);
        let from = self.text.len() as u32;
        self.shifts.push(Shift { from, by: end - from });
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
        let first = self.latest.saturating_sub(2);
        let near = &self.shifts[first..self.shifts.len().min(first + 6)];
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
