//! The `csidh` program. This file parses the arguments, runs the command and wipes the stack.

mod commands;
mod discreet;
mod explain;
mod failure;
#[cfg_attr(unix, path = "guard/unix.rs")]
#[cfg_attr(windows, path = "guard/windows.rs")]
mod guard;
mod input;
mod keys;
mod names;
mod os;
mod output;
mod progress;
mod signals;
mod workers;

use std::process::ExitCode;
use std::{env, panic, thread};

use clap::{Parser, Subcommand};
use csidh_fp::Backend;

use crate::commands::{
    act, blind, derive, export, import, inspect, keygen, list, manual, plan, pubkey, speed,
    validate,
};
use crate::failure::{Failure, Result};
use crate::workers::{STACK_BYTES, wiping};

const AFTER_HELP: &str = "\
Example:
  csidh keygen -o alice.key
  csidh pubkey alice.key -o alice.pub
  csidh derive --secret alice.key --peer bob.pub -o shared.hex

A file named - is standard input. `csidh list` names the sets, key spaces and evaluators.
CSIDH_BACKEND=portable in the environment turns the assembly off.

Exit status: 0 done, 1 input refused or I/O failed, 2 wrong usage.";

/// CSIDH, the non-interactive post-quantum key exchange
#[derive(Debug, Parser)]
#[command(name = "csidh", bin_name = "csidh", version, after_help = AFTER_HELP)]
#[command(max_term_width = 100)]
struct Csidh {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    Keygen(keygen::Keygen),
    Pubkey(pubkey::Pubkey),
    Derive(derive::Derive),
    Validate(validate::Validate),
    Inspect(inspect::Inspect),
    Blind(blind::Blind),
    Import(import::Import),
    Export(export::Export),
    List(list::List),
    Act(act::Act),
    Speed(speed::Speed),
    Plan(plan::Plan),
    Completions(manual::Completions),
    Man(manual::Man),
}

fn main() -> ExitCode {
    // Only the thread that runs the command takes signals, so that it can delay them.
    let mask = signals::Mask::block_all();
    let run = move || {
        mask.restore();
        wiping(parse_and_run)
    };
    // Run on a new thread, as the main thread's stack may be too small for a large set or the wipe.
    let result = match thread::Builder::new().stack_size(STACK_BYTES).spawn(run) {
        Ok(worker) => worker.join().unwrap_or_else(|cause| panic::resume_unwind(cause)),
        // If a limit on threads or memory prevents that, run on the main thread after all.
        Err(_) => run(),
    };
    mask.restore();
    result.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

fn parse_and_run() -> Result {
    match Csidh::try_parse() {
        Ok(csidh) => choose_backend().and_then(|()| csidh.command.run()),
        Err(usage) if usage.use_stderr() => discreet::usage(usage).exit(),
        // Print the help here, because clap's `exit` would ignore a failure to write it.
        Err(help) => os::stdout().and_then(|_| help.print()).map_err(output::stdout_failure),
    }
}

fn choose_backend() -> Result {
    let Some(name) = env::var_os("CSIDH_BACKEND").filter(|name| !name.is_empty()) else {
        return Ok(());
    };
    Backend::from_name(&name.to_string_lossy()).and_then(Backend::force).map_err(|_| {
        let names = Vec::from_iter(Backend::supported().map(Backend::name)).join(", ");
        Failure::Usage(format!(
            "CSIDH_BACKEND must be unset, or one that this processor runs: {names}"
        ))
    })
}

impl Command {
    fn run(self) -> Result {
        match self {
            Self::Keygen(command) => command.run(),
            Self::Pubkey(command) => command.run(),
            Self::Derive(command) => command.run(),
            Self::Validate(command) => command.run(),
            Self::Inspect(command) => command.run(),
            Self::Blind(command) => command.run(),
            Self::Import(command) => command.run(),
            Self::Export(command) => command.run(),
            Self::List(command) => command.run(),
            Self::Act(command) => command.run(),
            Self::Speed(command) => command.run(),
            Self::Plan(command) => command.run(),
            Self::Completions(command) => command.run(),
            Self::Man(command) => command.run(),
        }
    }
}
