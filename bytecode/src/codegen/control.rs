//! `break`, `continue` and `return`, and the `finally` blocks that they pass through.
//!
//! A `finally` block is generated once. Each way into it sets a token, and a switch after it goes on that way.

use super::Generator;
use crate::scope::Name;
use crate::{Label, Op, Reg, Test};

/// The token of a block that ended normally.
const NORMAL: i32 = 0;
/// The token of a block that threw. Those of its exits follow.
pub(super) const THROWN: i32 = 1;

/// A statement that is open, and that a jump may name or must pass through.
pub(super) enum Control {
    /// With no name, it is the target of a plain `break`.
    Break {
        name: Option<Name>,
        target: Label,
    },
    Continue {
        names: Vec<Name>,
        target: Label,
    },
    Finally(Finally),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Exit {
    /// To a label of the control at `depth`.
    Jump {
        depth: usize,
        target: Label,
    },
    Return,
}

pub(super) struct Finally {
    pub token: Reg,
    /// The exception, or the value being returned.
    pub value: Reg,
    pub entry: Label,
    exits: Vec<Exit>,
}

impl Generator<'_> {
    /// Generates a statement that `break` can leave.
    pub fn breakable(&mut self, name: Option<Name>, generate: impl FnOnce(&mut Self, Label)) {
        let target = self.b.label();
        self.f.controls.push(Control::Break { name, target });
        generate(self, target);
        self.f.controls.pop();
        self.b.bind(target);
    }

    /// Generates a loop's body, which `continue` can leave.
    pub fn continuable(&mut self, names: Vec<Name>, generate: impl FnOnce(&mut Self)) {
        let target = self.b.label();
        self.f.controls.push(Control::Continue { names, target });
        generate(self);
        self.f.controls.pop();
        self.b.bind(target);
    }

    pub fn find_exit(&self, is_break: bool, wanted: Option<Name>) -> Option<Exit> {
        self.f.controls.iter().enumerate().rev().find_map(|(depth, control)| match *control {
            Control::Break { name, target } if is_break && name == wanted => Some(Exit::Jump { depth, target }),
            Control::Continue { ref names, target } if !is_break && wanted.is_none_or(|name| names.contains(&name)) => {
                Some(Exit::Jump { depth, target })
            }
            _ => None,
        })
    }

    /// The innermost `finally` block on an exit's way.
    fn intercepting(&mut self, exit: Exit) -> Option<&mut Finally> {
        let depth = if let Exit::Jump { depth, .. } = exit { depth } else { 0 };
        self.f.controls[depth..].iter_mut().rev().find_map(|c| if let Control::Finally(f) = c { Some(f) } else { None })
    }

    /// The exit's label, if a plain jump reaches it.
    pub fn direct_target(&mut self, exit: Exit) -> Option<Label> {
        let Exit::Jump { target, .. } = exit else { return None };
        self.intercepting(exit).is_none().then_some(target)
    }

    /// Leaves by `exit`. Only a return reads `value`.
    pub fn leave(&mut self, exit: Exit, value: Reg) {
        if let Some(finally) = self.intercepting(exit) {
            let index = finally.exits.iter().position(|&known| known == exit).unwrap_or_else(|| {
                finally.exits.push(exit);
                finally.exits.len() - 1
            });
            let Finally { token, value: saved, entry, .. } = *finally;
            if exit == Exit::Return {
                self.b.mov(saved, value);
            }
            self.load_int(THROWN + 1 + index as i32, token);
            return self.b.jump(entry);
        }
        match (exit, self.f.epilogue) {
            (Exit::Jump { target, .. }, _) => self.b.jump(target),
            (Exit::Return, None) => self.b.emit(Op::Return { src: value }),
            (Exit::Return, Some((result, epilogue))) => {
                self.b.mov(result, value);
                self.b.jump(epilogue);
            }
        }
    }

    /// Generates code whose exits go to the entry of the result instead.
    pub fn intercept_exits(&mut self, generate: impl FnOnce(&mut Self)) -> Finally {
        let token = self.b.temp();
        let value = self.undefined();
        let entry = self.b.label();
        self.f.controls.push(Control::Finally(Finally { token, value, entry, exits: Vec::new() }));
        self.with_temps(generate);
        let exits =
            if let Some(Control::Finally(finally)) = self.f.controls.pop() { finally.exits } else { Vec::new() };
        Finally { token, value, entry, exits }
    }

    /// Goes on with the exit that the token names, when it is known to name one.
    pub fn resume_exits(&mut self, finally: &Finally) {
        let labels: Vec<Label> = finally.exits.iter().map(|_| self.b.label()).collect();
        if labels.len() > 1 {
            self.b.switch(finally.token, THROWN + 2, labels[1..].to_vec());
        }
        for (&exit, label) in finally.exits.iter().zip(labels) {
            self.b.bind(label);
            self.leave(exit, finally.value);
        }
    }

    /// Runs what `cleanup` makes after what `body` makes, however that ends.
    pub fn try_finally(&mut self, body: impl FnOnce(&mut Self), cleanup: impl FnOnce(&mut Self, &Finally)) {
        let mark = self.b.mark();
        let start = self.b.pc();
        let finally = self.intercept_exits(body);
        let handler = self.b.protect(start);
        self.load_int(NORMAL, finally.token);
        self.b.jump(finally.entry);
        self.b.catch(handler, finally.value);
        self.load_int(THROWN, finally.token);
        self.b.bind(finally.entry);
        self.with_temps(|g| cleanup(g, &finally));
        let end = self.b.label();
        let rethrow = self.b.label();
        if finally.exits.is_empty() {
            self.jump_if(Test::Truthy, false, finally.token, end);
        } else {
            self.b.switch(finally.token, NORMAL, vec![end, rethrow]);
            self.resume_exits(&finally);
        }
        self.b.bind(rethrow);
        self.b.emit(Op::Throw { rethrow: true, src: finally.value });
        self.b.bind(end);
        self.b.release(mark);
    }

    /// Runs what `recover` makes, with the exception in a register, if what `body` makes throws.
    pub fn try_catch(&mut self, body: impl FnOnce(&mut Self), recover: impl FnOnce(&mut Self, Reg)) {
        let start = self.b.pc();
        let end = self.b.label();
        self.with_temps(body);
        let handler = self.b.protect(start);
        self.b.jump(end);
        self.with_temps(|g| {
            let exception = g.b.temp();
            g.b.catch(handler, exception);
            recover(g, exception);
        });
        self.b.bind(end);
    }
}
