//! Gives the values of a [`Program`] their registers.
//!
//! When the registers are full, the value whose next use is furthest away leaves (Belady's rule). If
//! it cannot be fetched again, it is first spilled to the work area. A result takes the register of the
//! value that it follows on, so a sum stays in one place and a run of rows repeats its instructions.

use super::{Formula, Program, Step, Value};
use crate::instruction::{Code, Instruction, Operand, Operation, Place, Register, Source};

/// A spill that serves only one later use costs as much as this many fetches.
const SPILL_PRICE: usize = 16;

/// A value that is needed again within this many steps is copied, even if it could be fetched.
const SOON: usize = 8;

/// Returns the instructions of each piece of a program, and how many words from `spills` on they use.
/// A load is an instruction of its own, so it must replace at least `fewest_uses` operands in memory.
pub(crate) fn allocate<O: Operation>(
    program: &Program<O>,
    spills: Place,
    fewest_uses: usize,
) -> (Vec<Code<O>>, usize) {
    let source = |index| match program.formula(Value(index)) {
        Formula::Fetch(source) => Some(source),
        Formula::Compute { .. } => None,
    };
    let mut allocator = Allocator {
        program,
        uses: vec![Vec::new(); program.len()],
        sources: (0..program.len()).map(source).collect(),
        registers: vec![None; O::REGISTERS],
        slots: Vec::new(),
        spills,
        fewest_uses,
        now: 0,
        end_of_piece: 0,
        code: Vec::new(),
    };
    let steps = program.in_order();
    for (time, &step) in steps.iter().enumerate().rev() {
        program.inputs(step).for_each(|input| allocator.uses[input.0].push(time));
    }
    let pieces = steps.split_inclusive(|step| matches!(step, Step::EndOfPiece));
    (pieces.map(|steps| allocator.piece(steps)).collect(), O::LANES * allocator.slots.len())
}

struct Allocator<'a, O> {
    program: &'a Program<O>,
    /// For each value, the times of the steps that have yet to read it, with the next one last.
    uses: Vec<Vec<usize>>,
    /// For each value, where it can be fetched from now, if anywhere.
    sources: Vec<Option<Source>>,
    registers: Vec<Option<Value>>,
    /// For each vector from `spills` on, the time at which it is last read.
    slots: Vec<usize>,
    spills: Place,
    fewest_uses: usize,
    now: usize,
    /// A value that can be fetched is not kept in a register beyond this time.
    end_of_piece: usize,
    code: Code<O>,
}

impl<O: Operation> Allocator<'_, O> {
    fn piece(&mut self, steps: &[Step<O>]) -> Code<O> {
        self.end_of_piece = self.now + steps.len();
        for register in &mut self.registers {
            register.take_if(|value| self.sources[value.0].is_some());
        }
        for &step in steps {
            match step {
                Step::Compute(value) => self.compute(value),
                Step::Store { to, from, words } => {
                    let register = self.in_register(from);
                    self.code.push(Instruction::Store { to, from: register, words });
                    self.uses[from.0].pop();
                    if words == O::LANES && from != Value::ZERO {
                        self.sources[from.0] = Some(Source::Vector(to, words));
                    }
                }
                Step::Plain(instruction) => self.code.push(instruction),
                Step::EndOfPiece => {}
            }
            self.now += 1;
        }
        std::mem::take(&mut self.code)
    }

    fn compute(&mut self, value: Value) {
        let Formula::Compute { operation, old, a: first, b: second } = self.program.formula(value)
        else {
            unreachable!("a value is fetched where it is used")
        };
        let retire = |allocator: &mut Self| {
            allocator
                .program
                .inputs(Step::Compute(value))
                .for_each(|input| _ = allocator.uses[input.0].pop());
        };
        if operation == O::COPY {
            let to = self.vacate();
            self.fetch(first, to);
            self.registers[to.0] = Some(value);
            return retire(self);
        }
        let swaps =
            operation.commutes() && self.gain_in_memory(first) > self.gain_in_memory(second);
        let (a, b) = if swaps { (second, first) } else { (first, second) };
        let (a, b) = (self.in_register(a), self.operand(b));
        let overwritten = old.map(|old| self.expendable_copy(old));
        retire(self);
        let freed = self.register_of(first).filter(|&register| self.score(register) == usize::MAX);
        let to = overwritten.or(freed).unwrap_or_else(|| self.vacate());
        self.code.push(Instruction::Compute { operation, to, a, b });
        self.registers[to.0] = Some(value);
    }

    fn register_of(&self, value: Value) -> Option<Register> {
        self.registers.iter().position(|&held| held == Some(value)).map(Register)
    }

    /// The place from which an instruction could read the value as a whole vector.
    fn in_memory(&self, value: Value) -> Option<Place> {
        match self.sources[value.0]? {
            Source::Vector(from, words) if words == O::LANES => Some(from),
            _ => None,
        }
    }

    /// The times of the uses for which the value is worth a register, from the present step on.
    fn next_uses(&self, value: Value) -> impl Iterator<Item = usize> {
        let end = if self.sources[value.0].is_some() { self.end_of_piece } else { usize::MAX };
        self.uses[value.0].iter().rev().copied().take_while(move |&time| time < end)
    }

    /// The steps until the value's next use after the present one.
    fn idle_time(&self, value: Value) -> usize {
        self.next_uses(value)
            .find(|&time| time > self.now)
            .map_or(usize::MAX, |time| time - self.now)
    }

    /// The eviction score: the distance to the next use, discounted if a spill would serve only that use.
    fn score(&self, register: Register) -> usize {
        let Some(value) = self.registers[register.0] else { return usize::MAX };
        let is_dear = self.sources[value.0].is_none() && self.uses[value.0].len() == 1;
        let price = if is_dear { SPILL_PRICE } else { 1 };
        self.next_uses(value).next().map_or(usize::MAX, |next| (next - self.now).div_ceil(price))
    }

    fn best_to_evict(&self) -> Register {
        let registers = (0..O::REGISTERS).rev().map(Register);
        registers.max_by_key(|&register| self.score(register)).expect("there are registers")
    }

    /// Empties the register with the highest score. An input of the present step has the score zero.
    fn vacate(&mut self) -> Register {
        let register = self.best_to_evict();
        if let Some(value) = self.registers[register.0].take()
            && self.sources[value.0].is_none()
            && let Some(&last_use) = self.uses[value.0].first()
        {
            // The present instruction may read a slot for the last time, after this spill.
            let slot = self.slots.iter().position(|&time| time < self.now).unwrap_or_else(|| {
                self.slots.push(0);
                self.slots.len() - 1
            });
            self.slots[slot] = last_use;
            let to = self.spills.plus(O::LANES * slot);
            self.code.push(Instruction::Store { to, from: register, words: O::LANES });
            self.sources[value.0] = Some(Source::Vector(to, O::LANES));
        }
        register
    }

    /// Copies a value into a register, from another one if it is in one.
    fn fetch(&mut self, value: Value, to: Register) {
        self.code.push(match self.register_of(value).filter(|_| value != Value::ZERO) {
            Some(a) => Instruction::Compute { operation: O::COPY, to, a, b: Operand::Register(a) },
            None => {
                Instruction::Fetch { to, from: self.sources[value.0].expect("the value was kept") }
            }
        });
    }

    fn in_register(&mut self, value: Value) -> Register {
        self.register_of(value).unwrap_or_else(|| {
            let to = self.vacate();
            self.fetch(value, to);
            self.registers[to.0] = Some(value);
            to
        })
    }

    /// A value stays in memory, unless it is used often before the one that it would displace.
    fn operand(&mut self, value: Value) -> Operand {
        let is_rare = || {
            let end = self.now.saturating_add(self.score(self.best_to_evict()));
            self.next_uses(value).nth(self.fewest_uses - 1).is_none_or(|time| time >= end)
        };
        match (self.register_of(value), self.in_memory(value)) {
            (None, Some(place)) if is_rare() => Operand::Memory(place),
            _ => Operand::Register(self.in_register(value)),
        }
    }

    /// How much it gains to make this value the last operand, which alone can be read from memory.
    fn gain_in_memory(&self, value: Value) -> usize {
        match (self.register_of(value), self.in_memory(value)) {
            (None, Some(_)) => self.idle_time(value),
            _ => 0,
        }
    }

    /// A register with this value, which the present step may overwrite. If the value is needed
    /// later, it moves to another register.
    fn expendable_copy(&mut self, value: Value) -> Register {
        let register = self.in_register(value);
        let is_cheap = self.sources[value.0].is_some() && self.idle_time(value) > SOON;
        if self.idle_time(value) < usize::MAX && !is_cheap && value != Value::ZERO {
            let to = self.vacate();
            self.fetch(value, to);
            self.registers[to.0] = Some(value);
        }
        register
    }
}
