//! What a calendar's own rules tell a patient who asks when the clinic is open.

use jiff::civil::Date;

use super::{closed::ClosedDays, setup::Practice};
use crate::profile::Fact;

const DAYS_AHEAD: usize = 60;

impl Practice {
    /// `Horários`, where there are hours, and `Dias sem atendimento`.
    pub fn facts(&self, today: Date) -> Vec<Fact> {
        let facts = [("Horários", self.spoken_hours()), ("Dias sem atendimento", Some(self.spoken_closures(today)))];
        facts.into_iter().filter_map(|(name, text)| Some(Fact { name: name.to_owned(), text: text? })).collect()
    }

    fn spoken_hours(&self) -> Option<String> {
        let shared = match &self.professionals[..] {
            [] => Some(self.hours.as_ref()?),
            [first, others @ ..] => Some(&first.hours).filter(|hours| others.iter().all(|it| it.hours == **hours)),
        };
        let each = || self.professionals.iter().map(|one| format!("{}: {}.", one.name, one.hours.spoken()));
        Some(
            shared
                .map_or_else(|| Vec::from_iter(each()).join(" "), |hours| format!("Atendimento: {}.", hours.spoken())),
        )
    }

    fn spoken_closures(&self, today: Date) -> String {
        let spoken = |days: &ClosedDays| Some(days.list(today, DAYS_AHEAD + 1, " a ")).filter(|runs| !runs.is_empty());
        let clinic = match spoken(&self.closed) {
            Some(runs) => format!("Nos próximos {DAYS_AHEAD} dias, a clínica estará fechada em: {}.", runs.join(", ")),
            None => format!("Nos próximos {DAYS_AHEAD} dias, nenhum feriado ou recesso consta na agenda da clínica."),
        };
        let absences = self.professionals.iter().filter_map(|one| Some((&one.name, spoken(&one.away)?.join(", "))));
        absences.fold(clinic, |text, (name, runs)| format!("{text} {name} não atende em: {runs}."))
    }
}
