//! The front end: source text to stack code, with an AST id for each site that collects feedback.
//!
//! ```text
//! expression = "let" name "=" expression "in" expression | name "=>" expression
//!            | "if" expression "then" expression "else" expression | call { ("+" | "-" | "<" | "gcd") call }
//! call       = (integer | name | "(" expression ")") { "(" expression ")" }
//! ```

use fanjet_typefeedback::{AstId, SiteKind, SiteTable, Slot};

/// Deeper expressions are refused, so that the parser cannot overflow its stack.
const MAX_NESTING: u32 = 200;

#[derive(Clone, Copy, PartialEq)]
pub enum Binary {
    Add,
    Subtract,
    Less,
    Gcd,
}

#[derive(Clone, Copy)]
pub enum Instruction {
    Integer(i32),
    /// Pushes the parameter of the function that is this many levels out.
    Variable(u32),
    /// Pushes a closure of this function.
    Closure(usize),
    Binary(Binary),
    /// Pops an argument and a closure.
    Call(Slot),
    Swap,
    /// Jumps forward if the popped value is 0.
    JumpIfZero(usize),
    Jump(usize),
    /// Starts an arm of an `if`, and notes that it ran.
    Arm(Slot),
    Return,
}

#[derive(Default)]
pub struct Function {
    pub name: String,
    pub code: Vec<Instruction>,
    pub sites: SiteTable,
}

/// The program's functions. The last takes any argument, and gives the program's value.
pub fn parse(source: &str) -> Result<Vec<Function>, String> {
    let text: String = source.lines().flat_map(|line| [line.split('#').next().unwrap_or(""), " "]).collect();
    let text = text.replace('(', " ( ").replace(')', " ) ");
    let tokens = text.split_whitespace().rev().collect();
    let mut parser = Parser { tokens, scope: Vec::new(), functions: Vec::new(), nesting: 0 };
    parser.function("program", "")?;
    parser.tokens.last().map_or(Ok(parser.functions), |token| Err(format!("unexpected `{token}`")))
}

struct Parser<'a> {
    /// The next one is last.
    tokens: Vec<&'a str>,
    scope: Vec<&'a str>,
    functions: Vec<Function>,
    nesting: u32,
}

impl<'a> Parser<'a> {
    fn next(&mut self) -> Result<&'a str, String> {
        self.tokens.pop().ok_or_else(|| "the program ends too soon".into())
    }

    fn accept(&mut self, token: &str) -> bool {
        self.tokens.pop_if(|next| *next == token).is_some()
    }

    fn expect(&mut self, token: &str) -> Result<(), String> {
        if self.accept(token) { Ok(()) } else { Err(format!("expected `{token}`")) }
    }

    /// The number of the instruction names the syntax node.
    fn site(function: &mut Function, kind: SiteKind, instruction: fn(Slot) -> Instruction) {
        let slot = function.sites.add(AstId::new(function.code.len() as u32, 0), kind);
        function.code.push(instruction(slot));
    }

    fn function(&mut self, name: &str, parameter: &'a str) -> Result<Instruction, String> {
        let mut function = Function { name: name.into(), ..Function::default() };
        self.scope.push(parameter);
        self.expression(&mut function, name)?;
        self.scope.pop();
        function.code.push(Instruction::Return);
        function.sites = function.sites.finish().map_err(|error| error.to_string())?;
        self.functions.push(function);
        Ok(Instruction::Closure(self.functions.len() - 1))
    }

    /// A function in the expression is named after `owner`.
    fn expression(&mut self, function: &mut Function, owner: &str) -> Result<(), String> {
        self.nesting += 1;
        if self.nesting > MAX_NESTING {
            return Err("the program is nested too deeply".into());
        } else if self.accept("let") {
            // `let x = a in b` is `(x => b)(a)`.
            let name = self.next()?;
            self.expect("=")?;
            self.expression(function, name)?;
            self.expect("in")?;
            function.code.extend([self.function(owner, name)?, Instruction::Swap]);
            Self::site(function, SiteKind::Call, Instruction::Call);
        } else if self.accept("if") {
            self.conditional(function, owner)?;
        } else if let [.., "=>", parameter] = self.tokens[..] {
            self.tokens.truncate(self.tokens.len() - 2);
            function.code.push(self.function(&format!("{owner}({parameter})"), parameter)?);
        } else {
            self.call(function, owner)?;
            let operators = [("+", Binary::Add), ("-", Binary::Subtract), ("<", Binary::Less), ("gcd", Binary::Gcd)];
            while let Some((_, operator)) = operators.into_iter().find(|(token, _)| self.accept(token)) {
                self.call(function, owner)?;
                function.code.push(Instruction::Binary(operator));
            }
        }
        self.nesting -= 1;
        Ok(())
    }

    fn conditional(&mut self, function: &mut Function, owner: &str) -> Result<(), String> {
        self.expression(function, owner)?;
        let mut jumps = [0; 2];
        for (jump, keyword) in jumps.iter_mut().zip(["then", "else"]) {
            self.expect(keyword)?;
            *jump = function.code.len();
            function.code.push(Instruction::Jump(0));
            Self::site(function, SiteKind::Test, Instruction::Arm);
            self.expression(function, owner)?;
        }
        function.code[jumps[0]] = Instruction::JumpIfZero(jumps[1] + 1);
        function.code[jumps[1]] = Instruction::Jump(function.code.len());
        Ok(())
    }

    fn call(&mut self, function: &mut Function, owner: &str) -> Result<(), String> {
        let token = self.next()?;
        if token == "(" {
            self.expression(function, owner)?;
            self.expect(")")?;
        } else if let Ok(integer) = token.parse() {
            function.code.push(Instruction::Integer(integer));
        } else {
            let depth = self.scope.iter().rev().position(|&name| name == token);
            function.code.push(Instruction::Variable(depth.ok_or_else(|| format!("`{token}` is not defined"))? as u32));
        }
        while self.accept("(") {
            self.expression(function, owner)?;
            self.expect(")")?;
            Self::site(function, SiteKind::Call, Instruction::Call);
        }
        Ok(())
    }
}
