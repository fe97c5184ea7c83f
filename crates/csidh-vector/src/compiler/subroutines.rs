//! Turns the pieces of routines that differ only in their addresses into subroutines.
//!
//! A long product would not fit the processor's cache of decoded instructions if it were written out.
//! Calls keep it short, and unlike a loop they also share code between routines and need no branch.

use std::collections::HashMap;

use crate::instruction::{Code, Instruction, LOCALS, Operand, Operation, Place, Pointer, Source};

/// A shorter piece is not worth a call.
const SHORTEST: usize = 40;

/// Joins the pieces of each routine. Returns the routines and their subroutines.
pub(crate) fn share_pieces<O: Operation>(
    routines: &[Vec<Code<O>>],
) -> (Vec<Code<O>>, Vec<Code<O>>) {
    let mut counts = HashMap::new();
    for (_, body) in routines.iter().flatten().filter_map(relocatable) {
        *counts.entry(body).or_insert(0) += 1;
    }
    let mut subroutines = Vec::new();
    let mut call_or_keep = |piece: &Code<O>| match relocatable(piece) {
        Some((mut call, body)) if counts[&body] > 1 => {
            if !subroutines.contains(&body) {
                subroutines.push(body.clone());
            }
            call.extend(subroutines.iter().position(|known| *known == body).map(Instruction::Call));
            call
        }
        _ => piece.clone(),
    };
    let joined = routines.iter().map(|pieces| pieces.iter().flat_map(&mut call_or_keep).collect());
    (joined.collect(), subroutines)
}

/// Gives each array of a piece a local pointer. Returns the instructions that set the pointers, and the
/// piece with its addresses counted from them.
fn relocatable<O: Operation>(piece: &Code<O>) -> Option<(Code<O>, Code<O>)> {
    // The first array of the table holds the single constants, which are the same for all callers.
    let array_of = |place: Place| {
        Some((place.pointer, place.array)).filter(|&array| array != (Pointer::Table, 0))
    };
    let (mut body, mut starts) = (piece.clone(), Vec::<Place>::new());
    for &mut place in body.iter_mut().flat_map(places).filter(|place| array_of(**place).is_some()) {
        match starts.iter_mut().find(|start| array_of(**start) == array_of(place)) {
            Some(start) => start.word = start.word.min(place.word),
            None => starts.push(place),
        }
    }
    for place in body.iter_mut().flat_map(places) {
        if let Some(local) = starts.iter().position(|&start| array_of(start) == array_of(*place)) {
            *place = Place::array(Pointer::Local(local), 0).plus(place.word - starts[local].word);
        }
    }
    let has_locals =
        piece.iter().any(|instruction| matches!(instruction, Instruction::ReadAddress(_)));
    let pointers = starts.iter().enumerate().map(|(local, &at)| Instruction::Point { local, at });
    (piece.len() >= SHORTEST && starts.len() <= LOCALS && !has_locals)
        .then(|| (pointers.collect(), body))
}

fn places<O>(instruction: &mut Instruction<O>) -> Vec<&mut Place> {
    match instruction {
        Instruction::Fetch { from: Source::Halves(low, high), .. } => vec![low, high],
        Instruction::Fetch {
            from: Source::Vector(place, _) | Source::Broadcast(place, _), ..
        }
        | Instruction::Store { to: place, .. }
        | Instruction::Compute { b: Operand::Memory(place), .. } => vec![place],
        _ => Vec::new(),
    }
}
