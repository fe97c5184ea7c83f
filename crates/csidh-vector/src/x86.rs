//! The text that both vector units of x86-64 share, in Intel's syntax.

use crate::instruction::{
    Convention, Instruction, LOCALS, Operand, Place, Pointer, Register, Source,
};

pub(crate) const CONVENTION: Convention = Convention {
    registers: ["rdi", "rsi", "rdx", "rcx"],
    abi: "sysv64",
    // The code around a routine is compiled for SSE, which some Intel processors run slowly unless the
    // upper halves of the registers are cleared.
    end_of_routine: "vzeroupper",
    end_of_subroutine: "ret",
};

const LOCAL_REGISTERS: [&str; LOCALS] = ["r8", "r9", "r10", "r11", "rax"];

/// The name of the first two, four or eight lanes of a register.
pub(crate) fn vector(Register(number): Register, lanes: usize) -> String {
    format!("{}mm{number}", ['x', 'y', 'z'][lanes.ilog2() as usize - 1])
}

pub(crate) fn address(place: Place) -> String {
    let register = match place.pointer {
        Pointer::Argument(index) => CONVENTION.registers[index],
        Pointer::Table => CONVENTION.registers[3],
        Pointer::Local(index) => LOCAL_REGISTERS[index],
    };
    format!("[{register}+{}]", 8 * place.word)
}

pub(crate) fn operand(operand: Operand, lanes: usize) -> String {
    match operand {
        Operand::Register(register) => vector(register, lanes),
        Operand::Memory(place) => address(place),
    }
}

/// The text of an instruction that differs between the units at most in the name of its `move`.
pub(crate) fn text<O>(instruction: Instruction<O>, r#move: &str) -> String {
    match instruction {
        Instruction::Fetch { to, from: Source::Vector(from, words) } => {
            format!("{move} {}, {}", vector(to, words), address(from))
        }
        Instruction::Store { to, from, words } => {
            format!("{move} {}, {}", address(to), vector(from, words))
        }
        Instruction::Point { local, at } => {
            format!("lea {}, {}", LOCAL_REGISTERS[local], address(at))
        }
        Instruction::ReadAddress(index) => {
            let entry = Place::array(Pointer::Argument(1), index);
            format!("mov {}, {}", LOCAL_REGISTERS[index], address(entry))
        }
        Instruction::Call(number) => format!("call {{subroutine_{number}}}"),
        _ => unreachable!("this unit has no such instruction"),
    }
}
