//! A key space as it is defined in a set's data file.

use std::fmt;

use super::forecast::{Forecast, count};
use crate::{Batch, Evaluator, Group, KeySpace, Keys, Level, Rule};

/// A key space that owns its batches, and the degrees that `radical` takes by radical walks.
#[derive(Clone, Debug, PartialEq)]
pub struct Definition {
    /// Its name.
    pub name: String,
    /// Its rule.
    pub rule: Rule,
    /// Its batches.
    pub batches: Vec<Batch>,
    /// The radical evaluators use radical walks for all degrees up to this one. 0 means none.
    pub radical: u32,
}

impl Definition {
    /// Builds a key space from the size and the bound of each batch, starting at the first degree.
    pub fn new(name: &str, rule: Rule, batches: impl IntoIterator<Item = (u16, u16)>) -> Self {
        let place = |next: &mut u16, (size, bound)| {
            *next += size;
            Some(Batch { first: *next - size, size, bound })
        };
        let batches = batches.into_iter().scan(0, place).collect();
        Self { name: name.to_owned(), rule, batches, radical: 0 }
    }

    /// Borrows it as a `KeySpace`, and computes its size.
    pub fn as_key_space(&self) -> KeySpace<'_> {
        let bits =
            self.batches.iter().map(|batch| count(self.rule, batch.size, batch.bound).log2());
        KeySpace {
            name: &self.name,
            rule: self.rule,
            batches: &self.batches,
            bits: bits.sum(),
            radical: self.radical,
        }
    }

    /// The distribution of the number of forward steps that a random key takes at the
    /// degree `index`.
    pub(super) fn forwards(&self, index: u16) -> Forecast {
        let position = self.batches.partition_point(|batch| batch.first <= index) - 1;
        Forecast::forwards(self.rule, self.batches[position])
    }

    /// Checks that this is a valid key space for the group. The error says what is wrong.
    pub fn check(&self, group: &Group<'_>) -> Result<(), &'static str> {
        if self.rule == Rule::Balanced && self.radical > 0 {
            return Err("a balanced key space has no radical walks");
        }
        for batch in &self.batches {
            let Some([first, ..]) = group.degrees.get(batch.range()) else {
                return Err("a batch is empty or reaches beyond the degrees");
            };
            if self.rule == Rule::Balanced {
                if batch.bound > batch.size / 2 {
                    return Err("a balanced batch has a bound above half of its size");
                }
                if first.prime == 2 && batch.bound > 0 {
                    return Err(
                        "a balanced key space takes no step of degree 2; give it the bound 0",
                    );
                }
                continue;
            }
            if batch.size > 1 && (self.rule != Rule::Signed || first.prime <= self.radical.max(2)) {
                return Err(
                    "only signed or balanced batches of odd degrees without radical walks may be larger than 1",
                );
            }
            if first.prime == 2 && batch.bound > 0 && group.level != Level::Surface {
                return Err("degree 2 needs the surface");
            }
            let too_many = count(self.rule, batch.size, batch.bound) > (1u64 << 62) as f64;
            if batch.bound > Batch::MAX_BOUND || too_many {
                return Err("a batch has a bound above 255 or more than 2^62 keys");
            }
        }
        Ok(())
    }

    /// Returns the evaluators that always get a plan for this key space: all that can run it,
    /// except the study evaluators, which a data file must ask for by name.
    pub fn evaluators(&self, group: &Group<'_>) -> Vec<Evaluator> {
        let usual = |evaluator: &Evaluator| !evaluator.is_study() && self.suits(*evaluator, group);
        Evaluator::ALL.into_iter().filter(usual).collect()
    }

    /// Whether an evaluator can run it.
    pub fn suits(&self, evaluator: Evaluator, group: &Group<'_>) -> bool {
        let uses_two = group.first_odd() == 1 && self.batches.first().is_some_and(|b| b.bound > 0);
        let batched = self.batches.iter().any(|batch| batch.size > 1);
        let signed = self.rule == Rule::Signed;
        let single = signed && !batched && !uses_two;
        let radical = signed && self.radical > 0;
        match evaluator.description().keys {
            Keys::Any => true,
            Keys::Nonnegative => self.rule == Rule::Nonnegative && !uses_two,
            Keys::Parity => self.rule == Rule::Parity && !uses_two,
            Keys::Signed => single,
            Keys::SignedUnit => single && self.batches.iter().all(|batch| batch.bound <= 1),
            Keys::Batched => signed && batched && !uses_two,
            Keys::Balanced => self.rule == Rule::Balanced,
            Keys::Surface => signed && group.level == Level::Surface,
            Keys::Radical => radical,
            Keys::RadicalWithCubeRoots => {
                radical && group.odd_degrees()[0].prime == 3 && group.level != Level::TwistedSurface
            }
            Keys::FullTwoTorsion => group.level != Level::Floor && !uses_two,
        }
    }
}

impl From<&KeySpace<'_>> for Definition {
    fn from(&KeySpace { name, rule, batches, radical, .. }: &KeySpace<'_>) -> Self {
        Self { name: name.to_owned(), rule, batches: batches.to_vec(), radical }
    }
}

/// Formats the key space as its `[[keyspace]]` section of a data file.
impl fmt::Display for Definition {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "[[keyspace]]\nname = \"{}\"\nrule = \"{}\"", self.name, self.rule.name())?;
        if self.radical > 0 {
            writeln!(out, "radical = {}", self.radical)?;
        }
        if self.batches.iter().any(|batch| batch.size > 1) {
            write_list(out, "sizes", self.batches.iter().map(|batch| batch.size))?;
        }
        write_list(out, "bounds", self.batches.iter().map(|batch| batch.bound))
    }
}

fn write_list(
    out: &mut fmt::Formatter<'_>,
    key: &str,
    values: impl Iterator<Item = u16>,
) -> fmt::Result {
    let values: Vec<String> = values.map(|value| value.to_string()).collect();
    if values.len() <= 20 {
        return writeln!(out, "{key} = [{}]", values.join(", "));
    }
    writeln!(out, "{key} = [")?;
    values.chunks(24).try_for_each(|line| writeln!(out, "    {},", line.join(", ")))?;
    writeln!(out, "]")
}
