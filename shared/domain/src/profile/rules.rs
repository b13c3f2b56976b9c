use std::num::NonZeroU32;

use jiff::{SignedDuration, Timestamp, ToSpan, civil::Date};
use serde::Deserialize;

use super::minutes::Minutes;
use crate::{
    Code, ToolError,
    ledger::MOST_CLAIMS_OF_A_SENDER,
    sender::Sender,
    values::{Phone, Zone, fold},
};

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rules {
    #[serde(deserialize_with = "Minutes::read")]
    notice_minutes: u32,
    /// `None` only with no profile.
    horizon_days: Option<u16>,
    per_sender: PerSender,
    second_booking: SecondBooking,
    other_phones: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
enum SecondBooking {
    Ask,
    Allow,
}

impl TryFrom<String> for SecondBooking {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        match fold(&text).as_str() {
            "ask" => Ok(Self::Ask),
            "allow" => Ok(Self::Allow),
            _ => Err("second_booking must be \"ask\" or \"allow\""),
        }
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "NonZeroU32")]
struct PerSender(usize);

impl TryFrom<NonZeroU32> for PerSender {
    type Error = String;

    fn try_from(count: NonZeroU32) -> Result<Self, String> {
        match count.get() as usize {
            count @ ..=MOST_CLAIMS_OF_A_SENDER => Ok(Self(count)),
            _ => Err(format!(
                "per_sender may be {MOST_CLAIMS_OF_A_SENDER} at most, which is all that a sender's record holds"
            )),
        }
    }
}

/// Those of an empty profile.
impl Default for Rules {
    fn default() -> Self {
        Self {
            notice_minutes: 60,
            horizon_days: Some(180),
            per_sender: PerSender(5),
            second_booking: SecondBooking::Ask,
            other_phones: true,
        }
    }
}

impl Rules {
    /// The cap and the question keep the promise. The notice and the horizon are preferences.
    pub fn with_no_profile() -> Self {
        Self { notice_minutes: 0, horizon_days: None, ..Self::default() }
    }

    pub(crate) fn per_sender(&self) -> usize {
        self.per_sender.0
    }

    pub(crate) fn earliest(&self, now: Timestamp) -> Timestamp {
        now.saturating_add(SignedDuration::from_mins(self.notice_minutes.into())).unwrap_or(Timestamp::MAX)
    }

    pub fn last_day(&self, now: Timestamp, zone: &Zone) -> Option<Date> {
        Some(zone.date(now) + i32::from(self.horizon_days?).days())
    }

    pub(super) fn leave_no_time(&self) -> bool {
        self.horizon_days.is_some_and(|days| self.notice_minutes / (24 * 60) > days.into())
    }

    pub fn asks_before_a_second_booking(&self) -> bool {
        self.second_booking == SecondBooking::Ask
    }

    /// The notice and the horizon.
    pub fn check_time(&self, start: Timestamp, now: Timestamp, zone: &Zone) -> Result<(), ToolError> {
        let rule = if self.notice_minutes > 0 && start < self.earliest(now) {
            format!("A clínica só agenda com ao menos {} minutos de antecedência.", self.notice_minutes)
        } else if let Some(last_day) = self.last_day(now, zone).filter(|last_day| zone.date(start) > *last_day) {
            format!(
                "A clínica só agenda até {} ({} dias).",
                last_day.strftime("%d/%m/%Y"),
                self.horizon_days.unwrap_or_default()
            )
        } else {
            return Ok(());
        };
        Err(ToolError::unchanged(Code::TimeNotOffered, rule))
    }

    /// The sender's phone, if the clinic books only for that one.
    pub fn only_phone<'a>(&self, sender: &'a Sender) -> Option<&'a Phone> {
        sender.phone.as_ref().filter(|_| !self.other_phones)
    }

    /// In English, for the operator.
    pub fn describe(&self) -> Vec<String> {
        let second_booking = match self.second_booking {
            SecondBooking::Ask => "The agent must ask before it books a patient who already has an appointment.",
            SecondBooking::Allow => "A patient who already has an appointment is booked again with no question.",
        };
        let phones = if self.other_phones { "for any phone" } else { "only for their own phone" };
        vec![
            format!(
                "Bookings need {} minutes' notice, and go up to {} days ahead.",
                self.notice_minutes,
                self.horizon_days.unwrap_or_default()
            ),
            format!("A sender may have {} upcoming appointments, and books {phones}.", self.per_sender.0),
            second_booking.to_owned(),
        ]
    }
}
