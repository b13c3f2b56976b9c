//! Who is writing. The workflow says so in two headers; the model's arguments cannot overrule them.

use crate::{
    Context,
    values::{Phone, Problem, trim},
};

const MAX_ID_CHARACTERS: usize = 200;

#[derive(Default)]
pub struct Sender {
    pub phone: Option<Phone>,
    /// What the channel knows the sender by. It is never logged, nor sent to a provider.
    pub id: Option<String>,
    /// Whether `X-Patient-Phone` came at all, readable or not.
    pub(crate) has_phone_header: bool,
    /// Whether either header came, even empty: the workflow then serves people whom it cannot vouch for.
    pub has_a_header: bool,
}

impl Sender {
    pub fn of(context: &Context) -> Self {
        let header = context.patient_phone.as_deref();
        Self {
            phone: header.and_then(|text| Phone::parse_sender(text).ok()),
            id: context.sender_id.as_deref().map(trim).filter(|id| names_somebody(id)).map(str::to_owned),
            has_phone_header: header.is_some(),
            has_a_header: header.is_some() || context.sender_id.is_some(),
        }
    }

    pub fn is_known(&self) -> bool {
        self.phone.is_some() || self.id.is_some()
    }

    /// Reads a phone given as an argument. A foreign sender's own number may be repeated without its plus sign.
    pub fn parse_phone(&self, text: &str) -> Result<Phone, Problem> {
        match Phone::parse_sender(text) {
            Ok(own) if own.is_foreign() && self.phone.as_ref() == Some(&own) => Ok(own),
            _ => Phone::parse(text),
        }
    }
}

/// What a broken expression leaves behind must not make everyone one sender.
fn names_somebody(id: &str) -> bool {
    let lower = id.to_lowercase();
    // The examples put the channel in front, as in `web:null`.
    let own_part = trim(lower.rsplit(':').next().unwrap_or_default());
    id.chars().count() <= MAX_ID_CHARACTERS
        && !["", "null", "none", "[object object]"].contains(&own_part)
        && !lower.contains("undefined")
        && !lower.contains("{{")
}
