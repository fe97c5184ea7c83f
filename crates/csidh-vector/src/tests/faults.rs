//! Plants faults in single instructions. The proof must refuse each one that can change a result.
//!
//! Some changes do no harm, as where a routine masks a lane that is zero anyway. So each one that the proof
//! accepts is run on bits, with operands at their bounds, and must give the results of the original.

use num_bigint::BigInt;

use super::modulus;
use super::processor::{LITTER, OnBits, run};
use crate::fma::{self, Avx, Fma};
use crate::formulas::{self, Backend};
use crate::ifma::{self, Avx512, Ifma};
use crate::instruction::{Instruction, Operand, Operation, Place, Pointer, Register, Source};
use crate::proof::{self, Numbers, Range, Word};
use crate::routines::{Job, Routines};
use crate::{Candidate, Flaw, MAX_TERMS};

/// Chooses a limb from its range and its position.
type Choice = fn(Range, usize) -> i128;

/// Limbs that look random, and keep away from their bounds.
const ORDINARY: Choice = |range, i| (i as i128 + 7).pow(9) % (range.1 / 8 + 1);
const EXTREME: [Choice; 4] = [
    |range, _| range.1,
    |range, _| range.0,
    |range, i| [range.0, range.1][i.count_ones() as usize % 2],
    |range, i| range.1 - ORDINARY(range, i),
];

/// What the library would get from a job: the bits that it moves, or else the values modulo p of its
/// results. It is `None` if an address or a limb is out of bounds.
fn results<B: Backend<Operation: OnBits>>(
    backend: &B,
    routines: &Routines<B::Operation>,
    (job, ways, room): (Job, usize, usize),
    choose: Choice,
) -> Option<Vec<BigInt>> {
    let (radix, contract, len) =
        (backend.radix(), backend.contract(), ways * backend.radix().slots());
    let range =
        |limbs: &[Range], i: usize| limbs.get(i % len / ways).copied().unwrap_or(Range::ZERO);
    let element = |limbs, seed: usize| {
        Vec::from_iter(
            (0..len).map(|i| B::Operation::limb(choose(range(limbs, i), seed * len + i))),
        )
    };
    let [a, b] = [0, 1].map(|seed| element(&contract.carried, seed));
    let mut arrays = vec![vec![LITTER; len], a.clone(), b.clone()];
    let call = |job, arrays: &mut [Vec<u64>]| run(routines, routines.code(job, ways), arrays);
    match job {
        Job::Exchange => arrays = vec![a, b, vec![u64::MAX, 0]],
        Job::Pack => arrays
            .extend((0..ways).map(|way| Vec::from_iter(a.iter().copied().skip(way).step_by(ways)))),
        Job::LooseBoth => arrays[0].extend(a),
        _ if Job::MULTIPLIER.contains(&job) => {
            let mut jobs = vec![if job == Job::Square { job } else { Job::Multiply }];
            arrays[0] = vec![LITTER; routines.work_words];
            if !matches!(job, Job::Multiply | Job::Square) {
                call(if job == Job::Clear { job } else { Job::Widen }, &mut arrays)?;
                jobs = [Job::Product; MAX_TERMS].chunks(room).collect::<Vec<_>>().join(&Job::Carry);
                jobs.push(Job::FinishSum);
            }
            [arrays[1], arrays[2]] = [0, 1].map(|seed| element(&contract.loose, seed));
            jobs.into_iter().try_for_each(|job| call(job, &mut arrays))?;
            arrays[1].fill(LITTER);
            call(Job::Reduce, &mut arrays)?;
        }
        _ => {}
    }
    let (words, limbs) = match job {
        Job::Exchange | Job::Pack | Job::Unpack | Job::Swap => {
            return call(job, &mut arrays)
                .map(|()| arrays.concat().into_iter().map(BigInt::from).collect());
        }
        _ if Job::MULTIPLIER.contains(&job) => (&arrays[1], &contract.carried),
        Job::Add | Job::Sub => (call(job, &mut arrays).map(|()| &arrays[0])?, &contract.carried),
        _ => (call(job, &mut arrays).map(|()| &arrays[0])?, &contract.loose),
    };
    let (mut values, p) =
        (vec![BigInt::ZERO; words.len() / radix.slots()], BigInt::from(radix.p.clone()));
    for (i, limb) in words.iter().map(|&word| B::Operation::integer(word)).enumerate() {
        range(limbs, i).contains(Range(limb, limb)).then_some(())?;
        values[i / len + i % ways] += BigInt::from(limb) << (radix.width * (i % len / ways));
    }
    Some(values.into_iter().map(|value| (value % &p + &p) % &p).collect())
}

/// The instruction deleted, with another operation, with another register, and with another address.
fn changes<O: Operation>(instruction: Instruction<O>) -> Vec<Option<Instruction<O>>> {
    let mut changed = [instruction; 3];
    let next = |register: &mut Register| register.0 = (register.0 + 1) % O::REGISTERS;
    if let Instruction::Compute { operation, .. } = &mut changed[0] {
        *operation = if *operation == O::ADD { O::SUBTRACT } else { O::ADD };
    }
    if let Instruction::Compute { a: register, .. } | Instruction::Store { from: register, .. } =
        &mut changed[1]
    {
        next(register);
    }
    if let Instruction::Compute { b: Operand::Memory(place), .. }
    | Instruction::Fetch {
        from: Source::Vector(place, _) | Source::Broadcast(place, _), ..
    }
    | Instruction::Store { to: place, .. }
    | Instruction::Point { at: place, .. } = &mut changed[2]
    {
        place.word += 1;
    }
    changed.into_iter().filter(|&other| other != instruction).map(Some).chain([None]).collect()
}

/// Changes every `stride`th instruction. Returns the jobs and operations whose deletion shows only on
/// extreme operands. The proof has refused those too.
fn rare_faults<B: Backend<Operation: OnBits>>(
    backend: &B,
    stride: usize,
) -> Vec<(Job, B::Operation)> {
    let (radix, contract, routines) =
        (backend.radix(), backend.contract(), formulas::routines(backend));
    let (mut rare, mut refused, mut accepted) = (Vec::new(), 0, 0);
    for (index, &(job, ways, ref code)) in routines.all.iter().enumerate() {
        let prove = |routines: &_| proof::prove(radix, &contract, routines, ways);
        let room = prove(&routines).unwrap();
        let get =
            |routines: &_, room, choose| results(backend, routines, (job, ways, room), choose);
        let [ordinary, extreme @ ..] = [ORDINARY, EXTREME[0], EXTREME[1], EXTREME[2], EXTREME[3]]
            .map(|choose| Some(get(&routines, room, choose).unwrap()));
        for (at, &instruction) in code.iter().enumerate().skip(index % stride).step_by(stride) {
            for change in changes(instruction) {
                let mut faulty = routines.clone();
                faulty.all[index].2.splice(at..=at, change);
                let is_right = |room| EXTREME.map(|choose| get(&faulty, room, choose)) == extreme;
                if let Ok(room) = prove(&faulty) {
                    assert!(is_right(room), "{job:?} of {ways}: {instruction:?} became {change:?}");
                    accepted += 1;
                    continue;
                }
                refused += 1;
                if let (None, Instruction::Compute { operation, .. }) = (change, instruction)
                    && get(&faulty, room, ORDINARY) == ordinary
                    && !is_right(room)
                {
                    rare.push((job, operation));
                }
            }
        }
    }
    assert!(refused > 10 * accepted, "{refused} were refused, and {accepted} accepted");
    rare
}

/// The top limbs of this modulus are so small that their product seldom reaches the last column.
#[test]
fn every_fault_in_fma_is_refused() {
    let rare = rare_faults(&Fma::new(&modulus(162, 2), 4, 47, true, 0), 1);
    assert!(rare.contains(&(Job::Multiply, Avx::AddProduct)), "a high half");
    assert!(rare.contains(&(Job::Reduce, Avx::AddProduct)), "a carry");
}

#[test]
fn every_fault_in_ifma_is_refused() {
    let rare = rare_faults(&Ifma::new(&modulus(172, 2), 5, 50), 1);
    assert!(rare.contains(&(Job::Multiply, Avx512::AddHigh)), "a high half");
    assert!(rare.contains(&(Job::Reduce, Avx512::AddLow)), "the term of the last carry");
}

/// These have Montgomery's steps and subroutines, and on IFMA pairs of rows.
#[test]
fn faults_in_long_routines_are_refused() {
    let p = modulus(1230, 620);
    rare_faults(&fma::candidates(&p).next().unwrap(), 53);
    rare_faults(&ifma::candidates(&p).next().unwrap(), 53);
}

/// Loose elements are moved too, and their limbs have more bits than carried ones.
#[test]
fn a_move_that_keeps_only_carried_limbs_is_refused() {
    let backend = Ifma::new(&modulus(172, 2), 5, 50);
    let mut routines = formulas::routines(&backend);
    let b = Operand::Memory(Place::array(Pointer::Table, routines.table.len()));
    routines.table.extend([(1 << 51) - 1; 8]);
    let (_, ways, code) = routines.all.iter_mut().find(|routine| routine.0 == Job::Swap).unwrap();
    let (ways, Instruction::Fetch { to, .. }) = (*ways, code[0]) else {
        panic!("it starts with a load")
    };
    code.insert(1, Instruction::Compute { operation: Avx512::And, to, a: to, b });
    assert_eq!(
        proof::prove(backend.radix(), &backend.contract(), &routines, ways),
        Err(Flaw::Value)
    );
}

#[test]
fn only_a_normal_double_is_a_number() {
    for double in [f64::INFINITY, f64::NAN, f64::MIN_POSITIVE / 2.0] {
        assert_eq!(Avx::constant(&mut Numbers::new(0), double.to_bits()), Word::Unwritten);
    }
}
