//! Gaussian elimination over GF(2), in the order in which the attacker learns things.
//!
//! An equation is a form that is zero. It is solved for its greatest term, so a variable only ever depends on
//! earlier ones. That is what keeps plaintext from depending on its own ciphertext, or any choice on a secret.
//! A mask ranks above all that the attacker knows, and below the other secrets.

use super::form::{Form, Origin, Symbol, Variable};

#[derive(Default)]
pub struct Equations {
    /// For each variable, by index, the equation that was solved for it.
    solved: Vec<Option<Form>>,
    /// The equations whose greatest term is a mask, each solved for its digest's top bit. A sound mode has none.
    solved_masks: Vec<Form>,
}

impl Equations {
    pub fn new_variable(&mut self, origin: Origin) -> Variable {
        self.solved.push(None);
        Variable { origin, index: self.solved.len() as u32 - 1 }
    }

    /// Replaces all that has been solved for. Two symbols that must be equal then look the same.
    pub fn reduce(&self, symbol: &mut Symbol) {
        symbol.0.iter_mut().for_each(|form| self.reduce_form(form));
    }

    pub fn is_zero(&self, mut symbol: Symbol) -> bool {
        self.reduce(&mut symbol);
        symbol.0.iter().all(Form::is_zero)
    }

    /// Records that `symbol` is zero by definition. If it holds secrets, one of them is no longer free.
    pub fn define(&mut self, symbol: Symbol) {
        for mut form in symbol.0 {
            self.reduce_form(&mut form);
            match form.variables.last() {
                Some(&greatest) if greatest.is_secret() || form.mask == 0 => {
                    *self.slot(greatest) = Some(form)
                }
                _ if form.mask != 0 => self.solved_masks.push(form),
                _ => {}
            }
        }
    }

    /// Makes `symbol` zero by the attacker's choices. If none can, nothing changes and the answer is false.
    pub fn demand(&mut self, symbol: Symbol) -> bool {
        self.settle(symbol).is_some()
    }

    /// Whether a demand would succeed. Nothing changes.
    pub fn allows(&mut self, symbol: Symbol) -> bool {
        self.settle(symbol).map(|settled| self.reopen(settled)).is_some()
    }

    /// Solves each segment for a chosen variable, and gives those variables.
    fn settle(&mut self, symbol: Symbol) -> Option<Vec<Variable>> {
        let mut settled = vec![];
        for mut form in symbol.0 {
            self.reduce_form(&mut form);
            match form.variables.last() {
                Some(&greatest) if greatest.origin == Origin::Chosen && form.mask == 0 => {
                    *self.slot(greatest) = Some(form);
                    settled.push(greatest);
                }
                _ if form.is_zero() => {}
                _ => {
                    self.reopen(settled);
                    return None;
                }
            }
        }
        Some(settled)
    }

    fn reopen(&mut self, settled: Vec<Variable>) {
        for variable in settled {
            *self.slot(variable) = None;
        }
    }

    fn slot(&mut self, variable: Variable) -> &mut Option<Form> {
        &mut self.solved[variable.index as usize]
    }

    fn reduce_form(&self, form: &mut Form) {
        self.substitute(form);
        for equation in &self.solved_masks {
            let has_top_bit = form.mask ^ equation.mask < form.mask;
            if equation.segment == form.segment && has_top_bit {
                form.add(equation);
                self.substitute(form);
            }
        }
    }

    fn substitute(&self, form: &mut Form) {
        let equation_of = |variable: &Variable| self.solved[variable.index as usize].as_ref();
        while let Some(equation) = form.variables.iter().rev().find_map(equation_of) {
            form.add(equation);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{symbolic::form::Segment, world::Block};

    const SEGMENT: Segment = Segment { start: 0, end: 128 };

    fn unknown(equations: &mut Equations, origin: Origin) -> Symbol {
        let variables = [equations.new_variable(origin)].into_iter().collect();
        Symbol(vec![Form { variables, ..Form::zero(SEGMENT) }])
    }

    /// Shows `block`, and gives it as the attacker has it.
    fn see(equations: &mut Equations, block: &Symbol) -> Symbol {
        let seen = unknown(equations, Origin::Seen);
        equations.define(block.xor(&seen));
        seen
    }

    #[test]
    fn a_choice_matches_a_secret_only_after_seeing_it() {
        let equations = &mut Equations::default();
        let secret = unknown(equations, Origin::Secret);
        let early = unknown(equations, Origin::Chosen);
        assert!(!equations.demand(early.xor(&secret)));

        let seen = see(equations, &secret);
        assert!(!equations.demand(early.xor(&secret)));
        let late = unknown(equations, Origin::Chosen);
        assert!(equations.demand(late.xor(&secret)));
        assert!(equations.is_zero(late.xor(&seen)));
    }

    #[test]
    fn a_mask_that_leaks_can_be_matched() {
        let equations = &mut Equations::default();
        let [leaked, hidden] = [0b110, 0b100].map(|mask| Symbol(vec![Form { mask, ..Form::zero(SEGMENT) }]));
        see(equations, &leaked);
        let chosen = unknown(equations, Origin::Chosen);
        assert!(!equations.demand(chosen.xor(&hidden)));
        assert!(equations.demand(chosen.xor(&leaked)));
    }

    #[test]
    fn a_demand_that_fails_halfway_settles_nothing() {
        let equations = &mut Equations::default();
        let chosen = unknown(equations, Origin::Chosen);
        let secret = unknown(equations, Origin::Secret);
        assert!(!equations.demand(Symbol([chosen.0.clone(), secret.0].concat())));
        assert!(!equations.is_zero(chosen));
    }
}
