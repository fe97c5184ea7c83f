//! A proved backend, as the Rust source that `csidh_fp::vector_field!` takes.

use std::collections::BTreeSet;
use std::fmt::Write;

use crate::MAX_TERMS;
use crate::instruction::{Code, Instruction, Operation};
use crate::radix::Radix;
use crate::routines::{Job, Routines};

/// What the code around the routines must know of a backend.
pub(crate) struct Description {
    /// The name of its `csidh_fp::vector::Unit`.
    pub(crate) unit: &'static str,
    /// Its variant of `csidh_fp::Encoding`.
    pub(crate) encoding: String,
    /// The limbs of the constants `ONE`, `FROM_INTEGER` and `TO_INTEGER`.
    pub(crate) constants: [Vec<u64>; 3],
    /// The macro's argument `unit_constants`, if the unit asks more of a prime.
    pub(crate) unit_constants: String,
}

/// One backend of one prime, once it is proved.
#[derive(Debug)]
pub struct Module(pub(crate) String);

impl Module {
    /// A module called `name` that defines the type `Field`. Its parent must have the crate `csidh_fp`,
    /// and the prime as the type `P`.
    pub fn source(&self, name: &str) -> String {
        format!(
            "pub(crate) mod {name} {{ use super::{{P, csidh_fp}}; csidh_fp::vector_field! {{ {} }} }}\n",
            self.0
        )
    }

    /// `rooms` has the products between two carries, for each number of ways.
    pub(crate) fn new<O: Operation>(
        radix: &Radix,
        routines: &Routines<O>,
        rooms: &[usize],
        description: Description,
    ) -> Self {
        let Description { unit, encoding, constants, unit_constants } = description;
        let (Radix { limbs, width, .. }, slots) = (radix, radix.slots());
        let [one, from_integer, to_integer] = constants.map(|mut limbs| {
            limbs.resize(slots, 0);
            limbs
        });
        let multiplier = |index: usize| {
            let (room, ways) = (rooms.get(index)?, 1 << index);
            let packing = if ways > 1 {
                format!("Some(Packing {{ {} }})", fields(Job::PACKING, ways))
            } else {
                "None".into()
            };
            let routines = fields(Job::MULTIPLIER, ways);
            Some(format!(
                "Multiplier {{ products_per_carry: {room}, packing: {packing}, {routines} }}"
            ))
        };
        let [two, four] = [1, 2]
            .map(|index| multiplier(index).map_or("None".into(), |text| format!("Some({text})")));
        Self(format!(
            "{unit} for P, words: {words}, slots: {slots}, work: {work}, most_terms: {MAX_TERMS},
            format: {{ limbs: {limbs}, width: {width}, scale: {scale}, encoding: Encoding::{encoding} }},
            one: {one:?}, from_integer: {from_integer:?}, to_integer: {to_integer:?},
            {unit_constants}
            routines: {{ {additions} one: {single}, two: {two}, four: {four} }},
            table: {len} {table:?},
            {functions}",
            words = radix.p.bits().div_ceil(64),
            work = routines.work_words,
            scale = width * radix.divided,
            additions = fields(Job::ADDITIONS, 1),
            single = multiplier(0).expect("one element always fits"),
            len = routines.table.len(),
            table = routines.table,
            functions = functions(routines),
        ))
    }
}

/// The name of a job, and the types of its arguments.
fn signature(job: Job) -> (&'static str, &'static [&'static str]) {
    const ADDITION: &[&str] = &["*mut Element", "*const Element", "*const Element"];
    const MOVE: &[&str] = &["*mut Element", "*const Element"];
    const PRODUCT: &[&str] = &["*mut Work", "*const Element", "*const Element"];
    match job {
        Job::Add => ("add", ADDITION),
        Job::Sub => ("sub", ADDITION),
        Job::LooseAdd => ("loose_add", ADDITION),
        Job::LooseSub => ("loose_sub", ADDITION),
        Job::LooseBoth => ("loose_both", ADDITION),
        Job::Clear => ("clear", &["*mut Work"]),
        Job::Widen => ("widen", &["*mut Work", "*const Element"]),
        Job::Product => ("product", PRODUCT),
        Job::Multiply => ("multiply", PRODUCT),
        Job::Square => ("square", &["*mut Work", "*const Element"]),
        Job::Carry => ("carry", &["*mut Work"]),
        Job::FinishSum => ("finish_sum", &["*mut Work"]),
        Job::Reduce => ("reduce", &["*mut Work", "*mut Element"]),
        Job::Exchange => ("exchange", &["*mut Element", "*mut Element", "*const u64"]),
        Job::Pack => ("pack", &["*mut Element", "*const *const Element"]),
        Job::Unpack => ("unpack", MOVE),
        Job::Swap => ("swap", MOVE),
        Job::LoosePairs => ("loose_pairs", MOVE),
    }
}

/// The fields of a struct that refers to the routines of these jobs.
fn fields(jobs: &[Job], ways: usize) -> String {
    jobs.iter().map(|&job| format!("{0}: {0}_{ways},", signature(job).0)).collect()
}

fn functions<O: Operation>(routines: &Routines<O>) -> String {
    let lines = |code: &Code<O>| String::from_iter(code.iter().map(|&line| O::text(line) + "\n"));
    let (convention, mut text) = (O::CONVENTION, String::new());
    _ = writeln!(text, "abi: {:?}, table_in: {:?},", convention.abi, convention.registers[3]);
    for (number, code) in routines.subroutines.iter().enumerate() {
        _ = writeln!(
            text,
            "subroutine subroutine_{number} \"\n{}{}\"",
            lines(code),
            convention.end_of_subroutine
        );
    }
    text += ";";
    for (job, ways, code) in &routines.all {
        let (name, types) = signature(*job);
        let arguments = types.iter().zip(convention.registers).zip(["a", "b", "c"]);
        let arguments = String::from_iter(
            arguments.map(|((kind, register), name)| format!("{name}: {kind} => {register:?},")),
        );
        let called = BTreeSet::from_iter(code.iter().filter_map(|line| match line {
            Instruction::Call(number) => Some(format!("subroutine_{number} ")),
            _ => None,
        }));
        let called = String::from_iter(called);
        _ = writeln!(
            text,
            "fn {name}_{ways}({arguments}) [{called}] \"\n{}{}\"",
            lines(code),
            convention.end_of_routine
        );
    }
    text
}
