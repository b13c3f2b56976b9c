//! What the demo's reception pages hold before anything has happened.

use agenda_domain::{Call, sender::Sender, values::Phone};
use agenda_reception::{Counter, Counts, Handover, Month, Reason, Reception};
use agenda_simulators::time_zone;
use anyhow::Result;
use jiff::{SignedDuration, Timestamp, ToSpan, civil::Weekday};

pub(super) const BANNER: &str = "Demonstração: os pacientes, os recados e os números são inventados.";

/// Minutes ago, the reason, and the patient's name, phone and words.
const HANDOVERS: [(i64, Reason, [&str; 3]); 3] = [
    (
        4,
        Reason::Urgencia,
        ["Caio Simulado Nunes", "5511900000101", "Está com dor forte desde ontem e pede um encaixe hoje."],
    ),
    (
        135,
        Reason::Espera,
        ["Júlia Simulada Reis", "5511900000102", "Quer adiantar a consulta, se vagar um horário à tarde."],
    ),
    (
        26,
        Reason::Atendente,
        ["Davi Simulado Lopes", "5521900000103", "Precisa do recibo do mês passado, para pedir o reembolso."],
    ),
];

pub(super) async fn fill(reception: &Reception) -> Result<()> {
    let now = Timestamp::now();
    for (minutes, reason, [name, phone, summary]) in HANDOVERS {
        let mut sender = Sender::default();
        sender.phone = Phone::parse(phone).ok();
        let handover =
            Handover { reason, summary: summary.into(), patient_name: Some(name.into()), patient_phone: None };
        reception.hand_over(&handover, &sender, &Call::start(None, now - SignedDuration::from_mins(minutes))).await?;
    }
    let today = time_zone().to_datetime(now).date();
    for date in Month::of(today).plus(-1).first_day().series(1.day()).take_while(|date| *date <= today) {
        // The same numbers at every start, and a little more of them this month.
        let wobble = |range: u32| u32::from(date.day_of_year().unsigned_abs()).pow(2) % 13 % range;
        let is_weekend = matches!(date.weekday(), Weekday::Saturday | Weekday::Sunday);
        let booked =
            if is_weekend { 2 + wobble(3) } else { 7 + wobble(7) + 2 * u32::from(date.month() == today.month()) };
        let counts = Counts::by(|counter| match counter {
            Counter::Searches => booked * 2 + wobble(5),
            Counter::EmptySearches => wobble(3),
            Counter::Booked => booked,
            Counter::BookedAfterHours if is_weekend => booked,
            Counter::BookedAfterHours | Counter::Moved => booked / 4 + wobble(2),
            Counter::Cancelled => booked / 7,
            Counter::Confirmed => booked * 3 / 4,
            Counter::HandedOver => booked / 5,
        });
        reception.count(counts, time_zone().to_timestamp(date.at(12, 0, 0, 0))?).await?;
    }
    Ok(())
}
