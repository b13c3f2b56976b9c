//! The doctor's probes of Feegow: each shape that we read, the two ids in the settings, and what a search would book.

use agenda_domain::{
    ToolError,
    registration::Facts,
    values::{Cpf, fold},
};
use jiff::ToSpan;

use super::{api::Feegow, slots::Search};
use crate::{
    Finding, TestPatient,
    charts::{CatalogKind, ChartSystem, catalog, identify},
    probe::{NOTHING_TO_ASK_WITH, SAMPLE_CPF},
};

pub(super) const PROBES: &[(&str, Probe)] = &[
    ("Feegow specialties", Probe::Catalog(CatalogKind::Specialties)),
    ("Feegow professionals", Probe::Catalog(CatalogKind::Professionals)),
    ("Feegow insurers", Probe::Catalog(CatalogKind::Plans)),
    ("Feegow units and FEEGOW_UNIT_ID", Probe::Unit),
    ("Feegow channels and FEEGOW_CHANNEL_ID", Probe::Channel),
    ("Feegow procedure of each specialty", Probe::Visits),
    ("Feegow free times", Probe::Slots),
    ("Feegow appointments", Probe::Rows),
    ("Feegow look-up by CPF", Probe::Cpf),
    ("Feegow identification", Probe::Patient),
];
const NO_SLOTS: &str = "no time is free in the next two weeks for the first specialties; if the clinic has some, ask Feegow \
    why its API lists none";

#[derive(Clone, Copy)]
pub(super) enum Probe {
    Catalog(CatalogKind<'static>),
    Unit,
    Channel,
    Visits,
    Slots,
    Rows,
    Cpf,
    Patient,
}

fn check_id(id: Option<u64>, choices: &[(u64, String)]) -> Finding {
    let shown = Vec::from_iter(choices.iter().map(|(id, name)| format!("{id} {name}"))).join("; ");
    match id {
        Some(id) if choices.iter().all(|(known, _)| *known != id) => {
            Finding::Wrong(format!("the clinic has no such id as {id}; the choices are: {shown}"))
        }
        _ => Finding::Measured(format!("the choices are: {shown}")),
    }
}

impl Feegow<'_> {
    pub(super) async fn probe(self, probe: Probe, patient: Option<&TestPatient>) -> Result<Finding, ToolError> {
        let tomorrow = self.scope.zone.date(self.scope.call.now()) + 1.day();
        Ok(match (probe, patient) {
            (Probe::Catalog(kind), _) => Finding::Read(catalog(&self, kind).await?.len()),
            (Probe::Unit, _) => self.rooms().await.and(Ok(check_id(self.settings.unit, &self.units().await?)))?,
            (Probe::Channel, _) => check_id(self.settings.channel, &self.channels().await?),
            (Probe::Visits, _) => self.check_visits().await?,
            (Probe::Slots, _) => self.count_some_slots().await?,
            (Probe::Rows, _) if self.scope.settings.reminders => Finding::Read(self.attendances(tomorrow).await?.len()),
            (Probe::Rows, _) => Finding::Read(self.rows_between((tomorrow, tomorrow + 6.days()), None).await?.len()),
            (Probe::Cpf, _) if !self.settings.registers_patients => Finding::Skipped("FEEGOW_NEW_PATIENTS is off"),
            (Probe::Cpf, _) => {
                self.knows(&Cpf::parse(SAMPLE_CPF).expect("its check digits hold")).await?;
                Finding::Measured("answers as we assume".to_owned())
            }
            (Probe::Patient, None) => Finding::Skipped("give --patient-phone"),
            (Probe::Patient, Some(patient)) => match &identify(&self, Facts::of(&patient.phone, None)).await?[..] {
                [] => {
                    Finding::Wrong("no chart was found on that phone; compare it with the chart's celular".to_owned())
                }
                [chart, ..] => Finding::Read(self.appointments(chart, &[]).await?.len()),
            },
        })
    }

    async fn check_visits(&self) -> Result<Finding, ToolError> {
        let (specialties, procedures) = (self.specialties().await?, self.procedures().await?);
        let (mut lines, mut is_wrong, mut lacks_one) = (Vec::new(), false, false);
        for specialty in specialties.iter() {
            let visit = self.visit(self.usual_visit(specialty)).await?;
            is_wrong |= visit.is_none() && self.profile.visit_of(&specialty.name).is_some();
            lacks_one |= visit.is_none();
            let books = visit.map_or("nothing that is a visit".to_owned(), |it| format!("{} {}", it.id, it.name));
            lines.push(format!("{} books {books}", specialty.name));
        }
        for name in self.profile.visits.keys().filter(|name| specialties.iter().all(|it| fold(&it.name) != fold(name)))
        {
            is_wrong = true;
            lines.push(format!("{name} is no specialty of the clinic's"));
        }
        let choices = procedures.iter().filter(|it| it.is_a_visit).map(|it| format!("{} {}", it.id, it.name));
        let (lines, choices) = (lines.join("; "), Vec::from_iter(choices).join("; "));
        let found =
            format!("{lines}. To change one, name it under [feegow.visits] in the profile; the choices are: {choices}");
        Ok(match (is_wrong, lacks_one) {
            (true, _) => Finding::Wrong(found),
            (_, true) => Finding::Warning(found),
            _ => Finding::Measured(found),
        })
    }

    /// Searches the first few specialties until one has slots.
    async fn count_some_slots(&self) -> Result<Finding, ToolError> {
        let (today, specialties, mut count) =
            (self.scope.zone.date(self.scope.call.now()), self.specialties().await?, 0);
        for specialty in specialties.iter().take(5) {
            if let (0, Some(visit)) = (count, &self.visit(self.usual_visit(specialty)).await?) {
                let search = Search { specialty: specialty.id, visit, plan: None, professional: None };
                self.for_each_slot(search, today..=today + 14.days(), |_, _| count += 1).await?;
            }
        }
        Ok(match count {
            _ if specialties.is_empty() => NOTHING_TO_ASK_WITH,
            0 => Finding::Warning(NO_SLOTS.to_owned()),
            count => Finding::Read(count),
        })
    }
}
