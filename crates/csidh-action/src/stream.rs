//! Pseudorandom bytes.

use csidh_plan::Plan;
use shake::digest::{ExtendableOutput, Update, XofReader};
use shake::{Shake256, Shake256Reader};

/// The output of SHAKE256. Its state is zeroized on drop.
#[allow(missing_debug_implementations)]
pub struct Stream(Shake256Reader);

impl Stream {
    /// Hashes `domain`, a zero byte, and the parts one after the other.
    pub fn new(domain: &str, parts: &[&[u8]]) -> Self {
        Self::hash(domain, |hasher| parts.iter().for_each(|part| hasher.update(part)))
    }

    /// The stream that an action draws its points from.
    ///
    /// The exponents make it unpredictable; if it were not, the failures of its points would tell
    /// an observer about the secret curves along the way. The plan keeps two evaluators from testing
    /// the same points, whose failures together would tell which degree of a batch was in use. Its
    /// evaluator also stands for the rule, since one constant-time evaluator runs only one rule.
    /// A plan and its variants for other engines do share their points. They have the same leaves and
    /// schedule, so they reveal the very same events.
    pub(crate) fn for_points(
        plan: &Plan<'_>,
        exponents: &[i16],
        curve: &[u8],
        fresh: &[u8],
    ) -> Self {
        Self::hash("csidh-nike points", |hasher| {
            hasher.update(&[plan.evaluator as u8]);
            hasher.update(&((plan.radical_walks.len() + plan.leaves.len()) as u16).to_le_bytes());
            for batch in plan.radical_walks.iter().chain(plan.leaves.iter().map(|leaf| &leaf.batch))
            {
                let fields = [batch.first, batch.size, batch.bound];
                hasher.update(fields.map(u16::to_le_bytes).as_flattened());
            }
            exponents.iter().for_each(|exponent| hasher.update(&exponent.to_le_bytes()));
            hasher.update(curve);
            hasher.update(fresh);
        })
    }

    fn hash(domain: &str, absorb: impl FnOnce(&mut Shake256)) -> Self {
        let mut hasher = Shake256::default();
        hasher.update(domain.as_bytes());
        hasher.update(&[0]);
        absorb(&mut hasher);
        Self(hasher.finalize_xof())
    }

    /// The next bytes.
    pub fn fill(&mut self, bytes: &mut [u8]) {
        self.0.read(bytes);
    }

    /// The next eight bytes, little-endian.
    pub fn next_u64(&mut self) -> u64 {
        let mut bytes = [0; 8];
        self.fill(&mut bytes);
        u64::from_le_bytes(bytes)
    }
}
