//! `cadastrar`: one chart for one person, and no way to test CPFs without end.

use std::collections::BTreeSet;

use jiff::civil::Date;

use crate::{
    Answer, Appointment, Call, Code, ToolError,
    ledger::{
        Action, Claim, Earlier, Evidence, Guess, Intent, Key, Keys, Kind, Ledger, Lock, Patient, People, Sent, Write,
    },
    sender::Sender,
    values::{Cpf, Likeness, Name, Phone, Proof},
};

/// For one sender, within the time that the ledger keeps a try.
const MOST_TRIES: usize = 5;

/// What a call says of its patient.
#[derive(Clone, Copy)]
pub struct Facts<'a> {
    pub phone: &'a Phone,
    pub cpf: Option<&'a Cpf>,
    pub born: Option<Date>,
    pub name: Option<&'a Name>,
}

/// The facts that a provider supplies for one registration. A look-up that fails is no proof that the patient is new.
pub trait Registrar: Sync {
    /// Whether this phone and birth date open a chart whose name does not conflict.
    fn has_a_chart(&self) -> impl Future<Output = Result<bool, ToolError>> + Send;

    fn knows_the_cpf(&self) -> impl Future<Output = Result<bool, ToolError>> + Send;

    /// Sends the registration, once, and returns the patient's id.
    fn register(&self) -> impl Future<Output = Result<String, ToolError>> + Send;
}

impl<'a> Facts<'a> {
    pub fn of(phone: &'a Phone, born: Option<Date>) -> Self {
        Self { phone, cpf: None, born, name: None }
    }

    /// What agreeing with a record on the birth date, and perhaps the CPF, proves of its name.
    pub fn proof(&self, born_agrees: Option<bool>) -> Proof {
        match born_agrees {
            Some(true) if self.cpf.is_some() => Proof::BirthDateAndCpf,
            Some(true) => Proof::BirthDate,
            _ => Proof::None,
        }
    }

    /// Whether none of these facts tells against the patient of a registration on this phone.
    pub fn fit(&self, registration: &Claim, keys: &Keys) -> bool {
        let Some(patient) = &registration.intent.patient else { return false };
        let born_agrees = self.born.and_then(|born| patient.was_born(keys, born));
        let names = self.name.and_then(|name| patient.likeness(keys, name));
        born_agrees != Some(false)
            && self.cpf.is_none_or(|cpf| patient.has_cpf(keys, cpf) == Some(true))
            && names.is_none_or(|names| !names.conflicts(self.proof(born_agrees)))
    }

    /// Twins may share all but a middle name, which is no conflict.
    pub fn has_a_name_like(&self, registration: &Claim, keys: &Keys) -> bool {
        let names = registration.intent.patient.as_ref().zip(self.name);
        names.and_then(|(patient, name)| patient.likeness(keys, name)).is_some_and(Likeness::is_alike)
    }
}

/// The patients whom we registered on a phone. Each claim's result holds the patient's id.
pub async fn registered_on(phone: &Phone, keys: &Keys, ledger: &Ledger, call: &Call) -> Result<Vec<Claim>, ToolError> {
    let claims = ledger.recall(&[phone_key(keys, phone)], call).await?;
    Ok(claims.into_iter().filter(|claim| claim.result_id().is_some()).collect())
}

/// The same words whoever's it is.
pub fn cpf_is_known() -> ToolError {
    let message =
        "Não é possível fazer por aqui um cadastro com esse CPF. Não tente outro: encaminhe o paciente à recepção.";
    ToolError::unchanged(Code::PatientExists, message)
}

fn phone_key(keys: &Keys, phone: &Phone) -> Key {
    keys.digest(&["registered-phone", phone.canonical()])
}

struct Registration<'a, R> {
    registrar: R,
    facts: Facts<'a>,
    people: People<'a>,
    intent: Intent,
}

/// `facts` has every fact.
pub async fn register(
    registrar: impl Registrar,
    facts: Facts<'_>,
    sender: &Sender,
    keys: &Keys,
    ledger: &Ledger,
    call: &Call,
) -> Result<Answer, ToolError> {
    let patient = Patient {
        name: facts.name.cloned(),
        phone: Some(facts.phone.clone()),
        born: facts.born,
        cpf: facts.cpf.cloned(),
        charts: Vec::new(),
    };
    let people = People::new(keys, patient, sender);
    let by_cpf = facts.cpf.map(|cpf| keys.digest(&["registered-cpf", cpf.digits()]));
    let registry = by_cpf.into_iter().chain([phone_key(keys, facts.phone)]).map(|key| Lock::new(Kind::Registry, key));
    let tries = people
        .counted_under()
        .into_iter()
        .map(|key| Lock::new(Kind::Tries, keys.digest(&["registration-tries", key.as_str()])));
    let intent = Intent {
        patient: Some(people.fingerprint()),
        ..Intent::new(Action::Register, registry.chain(tries).collect())
    };
    let (registration, mut writing) = (Registration { registrar, facts, people, intent }, ledger.writing(call));
    loop {
        // Its records hold other patients' claims too, so it judges them itself, once they have ended.
        let (earlier, _) = writing.face_earlier_writes(&registration).await?;
        if registration.is_registered(&earlier).await? {
            return Ok(Answer::Registered { duplicate: true });
        }
        if registration.is_cpf_taken(&earlier, ledger, call).await? {
            if writing.count_refusal(&registration, &earlier).await? {
                return Err(cpf_is_known());
            }
        } else if let Some(claimed) = writing.claim(&registration, registration.intent.clone(), &earlier, &[]).await? {
            return claimed.send(&registration).await.map(|_| Answer::Registered { duplicate: false });
        }
    }
}

impl<R: Registrar> Registration<'_, R> {
    async fn is_registered(&self, earlier: &Earlier) -> Result<bool, ToolError> {
        let registered = self.claims(Kind::Registry, earlier);
        match registered.iter().filter(|claim| self.is_same_person(claim)).min_by_key(|claim| claim.is_open()) {
            Some(claim) if claim.is_open() && !self.registrar.has_a_chart().await.unwrap_or(false) => {
                Err(claim.outcome_unknown())
            }
            Some(_) => Ok(true),
            None => self.registrar.has_a_chart().await,
        }
    }

    /// Fails for a sender who has no tries left.
    async fn is_cpf_taken(&self, earlier: &Earlier, ledger: &Ledger, call: &Call) -> Result<bool, ToolError> {
        let tries = BTreeSet::from_iter(self.claims(Kind::Tries, earlier).into_iter().map(|claim| &claim.reference));
        if tries.len() >= MOST_TRIES {
            let message = "Quem está conversando já fez o máximo de cadastros aceito por aqui. Encaminhe à recepção.";
            return Err(ToolError::unchanged(Code::LimitReached, message));
        }
        let is_ours = self.claims(Kind::Registry, earlier).iter().any(|claim| self.has_this_cpf(claim));
        let is_taken = async { Ok(is_ours || self.registrar.knows_the_cpf().await?) };
        match self.facts.cpf.filter(|_| !self.people.sender.is_known()) {
            Some(cpf) => {
                let guess = Guess::of_a_cpf_with_no_sender(cpf, self.people.keys);
                ledger.limit_guess(guess, is_taken, |is_taken| *is_taken == Ok(true), call).await
            }
            None => is_taken.await,
        }
    }

    fn claims<'e>(&self, kind: Kind, earlier: &'e Earlier) -> Vec<&'e Claim> {
        self.intent.locks.iter().filter(|lock| lock.kind == kind).flat_map(|lock| earlier.under(&lock.key)).collect()
    }

    /// A slip in the CPF does not make a second person.
    fn is_same_person(&self, claim: &Claim) -> bool {
        let keys = self.people.keys;
        let fits_but_for_the_cpf =
            self.facts.has_a_name_like(claim, keys) && Facts { cpf: None, ..self.facts }.fit(claim, keys);
        claim.intent.is_for_phone(keys, self.facts.phone) && (self.facts.fit(claim, keys) || fits_but_for_the_cpf)
    }

    fn has_this_cpf(&self, claim: &Claim) -> bool {
        claim
            .intent
            .patient
            .as_ref()
            .zip(self.facts.cpf)
            .and_then(|(patient, cpf)| patient.has_cpf(self.people.keys, cpf))
            == Some(true)
    }
}

impl<R: Registrar> Write for Registration<'_, R> {
    fn intent(&self) -> &Intent {
        &self.intent
    }

    fn people(&self) -> &People<'_> {
        &self.people
    }

    /// A registration may never be found again, so only an operator can settle one whose reply was lost.
    async fn find_in_agenda(&self, _: &Claim) -> Evidence {
        Evidence::CannotBeAsked
    }

    async fn send(&self, _: &mut Claim) -> Result<Sent, ToolError> {
        Ok(Sent::Done(Appointment {
            id: Some(self.registrar.register().await?),
            ..self.intent.appointment("registered")
        }))
    }
}
