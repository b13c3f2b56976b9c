//! The doctor's probes of Klingo.

use agenda_domain::{Code, ToolError, catalog::CatalogItem, registration::Facts, values::Cpf};
use jiff::ToSpan;

use super::{api::Klingo, settings::Flow};
use crate::{
    Finding, TestPatient,
    charts::{Catalog, CatalogKind, SlotFilter, catalog, identify},
    probe::{NOTHING_TO_ASK_WITH, SAMPLE_CPF},
};

pub(super) const PROBES: &[(&str, Probe)] = &[
    ("Klingo specialties", Probe::Catalog(CatalogKind::Specialties)),
    ("Klingo exams", Probe::Catalog(CatalogKind::Exams)),
    ("Klingo plans", Probe::Catalog(CatalogKind::Plans)),
    ("Klingo professionals", Probe::Catalog(CatalogKind::Professionals)),
    ("Klingo slots", Probe::Slots),
    ("Klingo kinds of visit", Probe::Visits),
    ("Klingo price", Probe::Price),
    ("Klingo look-up by CPF", Probe::Cpf),
    ("Klingo day's list", Probe::DayList),
    ("Klingo identification and vouchers", Probe::Vouchers),
];

#[derive(Clone, Copy)]
pub(crate) enum Probe {
    Catalog(CatalogKind<'static>),
    Slots,
    Visits,
    Price,
    Cpf,
    DayList,
    Vouchers,
}

impl Klingo<'_> {
    pub(super) async fn probe(self, probe: Probe, patient: Option<&TestPatient>) -> Result<Finding, ToolError> {
        Ok(match (probe, patient) {
            (Probe::Catalog(kind), _) => Finding::Read(catalog(&self, kind).await?.len()),
            (Probe::Slots, _) => self.count_some_slots().await?,
            (Probe::Visits | Probe::Price, _) if self.settings.flow == Flow::Hold => {
                Finding::Skipped("KLINGO_FLOW is hold")
            }
            (Probe::Visits, _) => {
                self.some_visits().await?.map_or(NOTHING_TO_ASK_WITH, |visits| Finding::Read(visits.len()))
            }
            (Probe::Price, _) => self.some_price().await?,
            (Probe::Cpf, _) if !self.settings.registers_patients => Finding::Skipped("KLINGO_NEW_PATIENTS is off"),
            (Probe::Cpf, _) => {
                self.knows(&Cpf::parse(SAMPLE_CPF).expect("its check digits hold")).await?;
                Finding::Measured("answers as we assume".to_owned())
            }
            (Probe::DayList, _) if !self.scope.settings.reminders => Finding::Skipped("REMINDERS is off"),
            (Probe::DayList, _) => self.count_tomorrows().await?,
            (Probe::Vouchers, Some(patient)) => {
                let mut count = 0;
                for chart in identify(&self, Facts::of(&patient.phone, patient.birth_date)).await? {
                    count += self.session(&chart).vouchers().await?.len();
                }
                Finding::Read(count)
            }
            (Probe::Vouchers, None) => Finding::Skipped("give --patient-phone"),
        })
    }

    async fn count_tomorrows(&self) -> Result<Finding, ToolError> {
        let off =
            "Klingo's confirmation routes are off at this clinic; ask Klingo to turn them on, or turn REMINDERS off";
        match self.attendances(self.scope.zone.date(self.scope.call.now()) + 1.day()).await {
            Err(error) if error.code == Code::NotSupported => Ok(Finding::Wrong(off.to_owned())),
            listed => Ok(Finding::Read(listed?.len())),
        }
    }

    async fn some_visits(&self) -> Result<Option<Catalog>, ToolError> {
        match catalog(self, CatalogKind::Specialties).await?.iter().find_map(CatalogItem::code) {
            Some(cbos) => catalog(self, CatalogKind::Visits(cbos)).await.map(Some),
            None => Ok(None),
        }
    }

    async fn some_price(&self) -> Result<Finding, ToolError> {
        let (visits, plans) = (self.some_visits().await?.unwrap_or_default(), catalog(self, CatalogKind::Plans).await?);
        let plan = self.profile.self_pay_plan.or_else(|| plans.iter().find_map(|plan| plan.code()?.parse().ok()));
        let Some((procedure, plan)) = visits.iter().find_map(CatalogItem::code).zip(plan) else {
            return Ok(NOTHING_TO_ASK_WITH);
        };
        Ok(match self.read_price(procedure, Some(plan)).await {
            Err(error) if error.code == Code::PlanNotAccepted => {
                Finding::Skipped("the plan that was tried does not cover the first kind of visit")
            }
            priced => Finding::Read(usize::from(priced?.is_some())),
        })
    }

    /// Searches the first few specialties until one has slots.
    async fn count_some_slots(&self) -> Result<Finding, ToolError> {
        let today = self.scope.zone.date(self.scope.call.now());
        let specialties = catalog(self, CatalogKind::Specialties).await?;
        let mut count = 0;
        for code in specialties.iter().filter_map(CatalogItem::code).take(3) {
            if count == 0 {
                let filter = SlotFilter { specialty: Some(code.to_owned()), ..SlotFilter::default() };
                self.for_each_slot(&filter, today..=today + 14.days(), |_| count += 1).await?;
            }
        }
        Ok(if specialties.is_empty() { NOTHING_TO_ASK_WITH } else { Finding::Read(count) })
    }
}
