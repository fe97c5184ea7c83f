//! `csidh list`.

use std::fmt;

use csidh_nike::{AnySet, KeySpace, ParameterSet};
use serde::Serialize;

use crate::failure::Result;
use crate::names;
use crate::output::{print, print_json};

const EXAMPLES: &str = "\
Examples:
  csidh list
  csidh list --params csidh-512 --json";

/// List the parameter sets, their key spaces and evaluators, defaults first
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct List {
    /// List this set alone
    #[arg(long, value_name = "SET", value_parser = names::set_parser())]
    params: Option<AnySet>,
    /// Print JSON, with each key space's batches
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct SetEntry {
    name: &'static str,
    bits: u32,
    keyspaces: Vec<SpaceEntry>,
    #[serde(skip)]
    set: AnySet,
}

#[derive(Serialize)]
struct SpaceEntry {
    name: &'static str,
    bits: f64,
    rule: &'static str,
    sizes: Vec<u16>,
    bounds: Vec<u16>,
    evaluators: Vec<&'static str>,
}

impl List {
    pub(crate) fn run(self) -> Result {
        let sets = AnySet::all().filter(|&set| self.params.is_none_or(|only| only == set));
        let entries: Vec<_> = sets.map(SetEntry::new).collect();
        if self.json {
            return print_json(&entries);
        }
        print(entries.iter().map(SetEntry::to_string).collect::<Vec<_>>().join("\n"))
    }
}

impl SetEntry {
    fn new(set: AnySet) -> Self {
        let keyspaces = set.key_spaces().map(SpaceEntry::new).collect();
        Self { name: set.name(), bits: set.bits(), keyspaces, set }
    }
}

impl SpaceEntry {
    fn new(space: KeySpace<AnySet>) -> Self {
        Self {
            name: space.name(),
            bits: space.bits(),
            rule: space.rule(),
            sizes: space.sizes().collect(),
            bounds: space.bounds().collect(),
            evaluators: space.evaluators().collect(),
        }
    }
}

impl fmt::Display for SetEntry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}: {}-bit prime, {} degrees, ",
            self.name,
            self.bits,
            self.set.degrees().len()
        )?;
        if self.set.is_toy() {
            writeln!(f, "a toy that makes no keys")?;
        } else {
            writeln!(f, "{}-byte public keys", self.set.curve_len())?;
            writeln!(f, "  security: {}", names::strength(self.set))?;
        }
        writeln!(f, "  {:<16} {:>6}  {:<11}  evaluators", "key space", "bits", "rule")?;
        self.keyspaces.iter().try_for_each(|SpaceEntry { name, bits, rule, evaluators, .. }| {
            writeln!(f, "  {name:<16} {bits:>6.1}  {rule:<11}  {}", evaluators.join(", "))
        })
    }
}
