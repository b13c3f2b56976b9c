//! Wrong guesses at a patient's facts, counted so that nobody can try birth dates, phones or CPFs without end.
//!
//! Their records lie under [`GUESSES_PREFIX`], apart from every claim, so that a function which may only read the
//! agenda can be allowed to count a guess and still cannot write a claim.

use std::sync::Arc;

use jiff::SignedDuration;

use super::{
    claim::{Claim, State},
    edits::Snapshot,
    fingerprint::Patient,
    intent::{Action, Intent},
    keys::{Key, Keys},
    people::People,
    records::unavailable,
    service::Ledger,
};
use crate::{
    Call, Code, ToolError,
    sender::Sender,
    values::{Cpf, Phone},
};

pub const GUESSES_PREFIX: &str = "guesses#";
const COUNTS_FOR: SignedDuration = SignedDuration::from_hours(24);
const MOST_ABOUT_PATIENTS: usize = 10;
const MOST_CPFS_WITH_NO_SENDER: usize = 20;

/// A look-up whose answer tells whether some facts are a patient's.
pub struct Guess {
    /// The records in which it counts.
    keys: Vec<Key>,
    most: usize,
    /// The same for calls that guess the same.
    digest: Key,
}

impl Guess {
    /// It counts for its sender and, unless that is the sender's own, for the phone. `facts` is the rest of the guess.
    pub fn about(phone: &Phone, facts: &[&str], sender: &Sender, keys: &Keys) -> Self {
        let by_sender = People::new(keys, Patient::default(), sender).senders;
        let by_phone =
            (sender.phone.as_ref() != Some(phone)).then(|| keys.digest(&["guessed-phone", phone.canonical()]));
        Self {
            keys: by_sender.iter().chain(&by_phone).map(|key| record_of(key.as_str(), keys)).collect(),
            most: MOST_ABOUT_PATIENTS,
            digest: keys.digest(&[&["guess", phone.canonical()], facts].concat()),
        }
    }

    /// Calls with no sender cannot be told apart, so they share one allowance.
    pub(crate) fn of_a_cpf_with_no_sender(cpf: &Cpf, keys: &Keys) -> Self {
        let digest = keys.digest(&["guess", cpf.digits()]);
        Self { keys: vec![record_of("cpfs with no sender", keys)], most: MOST_CPFS_WITH_NO_SENDER, digest }
    }

    fn is(&self, counted: &Claim) -> bool {
        counted.reference == self.digest.as_str()
    }
}

fn record_of(subject: &str, keys: &Keys) -> Key {
    Key::named(&format!("{GUESSES_PREFIX}{}", keys.digest(&["guesses", subject]).as_str()))
}

impl Ledger {
    /// Awaits `look_up`, unless too many guesses were wrong: that is `LIMIT_REACHED`. The guess is counted before it is
    /// looked up, so that guesses made at once cannot outrun the count, and is taken back unless it `was_wrong`.
    pub async fn limit_guess<T>(
        &self,
        guess: Guess,
        look_up: impl Future<Output = Result<T, ToolError>>,
        was_wrong: impl FnOnce(&Result<T, ToolError>) -> bool,
        call: &Call,
    ) -> Result<T, ToolError> {
        let (records, now) = (self.records(call), call.now());
        let mut counted = Claim::new(Intent::new(Action::Book, Vec::new()), State::Refused, now);
        counted.expires_at = now + COUNTS_FOR;
        let count = |snapshot: &mut Snapshot| {
            let is_spent = |key| snapshot.claims(key).iter().filter(|other| !guess.is(other)).count() >= guess.most;
            let is_allowed = !guess.keys.iter().any(is_spent);
            for record in
                snapshot.0.values_mut().filter(|record| is_allowed && !record.claims.iter().any(|it| guess.is(it)))
            {
                Arc::make_mut(record)
                    .claims
                    .push(Claim { reference: guess.digest.as_str().to_owned(), ..counted.clone() });
            }
            is_allowed
        };
        let (is_allowed, seen) =
            records.update(records.read(&guess.keys).await?, count).await.map_err(|_| unavailable())?;
        if !is_allowed {
            let message = "Houve tentativas demais com dados que não conferem. Não tente outros: encaminhe o paciente à recepção.";
            return Err(ToolError::unchanged(Code::LimitReached, message));
        }

        let answer = look_up.await;
        let was_wrong = was_wrong(&answer);
        let settle = |snapshot: &mut Snapshot| {
            for record in snapshot.0.values_mut() {
                let claims = &mut Arc::make_mut(record).claims;
                claims.retain(|other| !guess.is(other) && other.reference != counted.reference);
                // Under an id of its own, so that the same wrong guess counts each time.
                claims.extend((was_wrong && claims.len() < guess.most).then(|| counted.clone()));
            }
        };
        // If this fails, the guess stays counted, which is the safe side.
        let _ = records.update(seen, settle).await;
        answer
    }
}
