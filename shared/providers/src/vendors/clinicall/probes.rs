//! The doctor's probes of ClinicAll: the login, each shape that we read, and the two default ids.

use std::sync::atomic::Ordering::Relaxed;

use agenda_domain::{Code, ToolError, values::fold};
use jiff::ToSpan;

use super::{
    api::{Clinicall, IDENTIFY},
    pages::Identified,
    patient::Record,
};
use crate::{
    Finding,
    charts::{CatalogKind, Occupant, SlotFilter, catalog},
};

pub(super) const PROBES: &[(&str, Probe)] = &[
    ("ClinicAll login and specialties", Probe::Login),
    ("ClinicAll professionals", Probe::Professionals),
    ("ClinicAll insurers and CLINICALL_INSURANCE_ID", Probe::Insurance),
    ("ClinicAll procedures and CLINICALL_PROCEDURE_ID", Probe::Procedure),
    ("ClinicAll rows", Probe::Rows),
    ("ClinicAll patient search", Probe::Patients),
];
const CHOICES_SHOWN: usize = 50;
const REFUSED_LOGIN: &str = "ClinicAll refused the login; check CLINICALL_LOGIN, CLINICALL_TENANT_ID and the password \
    (CLINICALL_PASSWORD, or what `agenda token set-provider` stored), and then CLINICALL_BASE_URL";

#[derive(Clone, Copy)]
pub(crate) enum Probe {
    Login,
    Professionals,
    Insurance,
    Procedure,
    Rows,
    Patients,
}

impl Clinicall<'_> {
    pub(super) async fn probe(self, probe: Probe) -> Result<Finding, ToolError> {
        match probe {
            Probe::Login => self.check_login().await,
            _ if self.memory.login_probe_failed.load(Relaxed) => Ok(Finding::Skipped("the login failed")),
            Probe::Professionals => Ok(Finding::Read(catalog(&self, CatalogKind::Professionals).await?.len())),
            Probe::Insurance => self.check_default(CatalogKind::Plans, self.settings.insurance, "particular").await,
            Probe::Procedure => self.check_default(CatalogKind::Procedures, self.settings.procedure, "consulta").await,
            Probe::Rows => self.count_rows().await,
            Probe::Patients => self.count_patients().await,
        }
    }

    async fn check_login(&self) -> Result<Finding, ToolError> {
        let login = self.session(None).await;
        self.memory.login_probe_failed.store(login.is_err(), Relaxed);
        match login {
            Ok(_) => Ok(Finding::Read(catalog(self, CatalogKind::Specialties).await?.len())),
            Err(error) if error.code == Code::AuthenticationError => Ok(Finding::Wrong(REFUSED_LOGIN.to_owned())),
            Err(error) => Err(error),
        }
    }

    /// A catalogue may be long, so the choices that have the `likely` word come first.
    async fn check_default(&self, kind: CatalogKind<'_>, id: u64, likely: &str) -> Result<Finding, ToolError> {
        let catalog = catalog(self, kind).await?;
        let mut choices = Vec::from_iter(catalog.iter());
        choices.sort_by_cached_key(|item| !fold(&item.name).contains(likely));
        let choices =
            choices.iter().take(CHOICES_SHOWN).map(|item| format!("{} {}", item.code().unwrap_or_default(), item.name));
        let choices = format!("the choices, of {}, are: {}", catalog.len(), Vec::from_iter(choices).join("; "));
        Ok(match catalog.iter().find(|item| item.code() == Some(&id.to_string())) {
            Some(item) => Finding::Measured(format!("{id} is {}; {choices}", item.name)),
            None => Finding::Wrong(format!("the clinic has no such id as {id}; {choices}")),
        })
    }

    /// Also reads one row back, as a booking does.
    async fn count_rows(&self) -> Result<Finding, ToolError> {
        let (today, mut rows) = (self.scope.zone.date(self.scope.call.now()), Vec::new());
        let everything = SlotFilter::default();
        let mut reading = self.reading(today..=today + 7.days(), &everything);
        while let Some(more) = reading.next().await? {
            rows.extend(more);
        }
        let Some(last) = rows.last().map(|row| &row.appointment) else { return Ok(Finding::Read(0)) };
        let day = last.start.map_or(today, |start| self.scope.zone.date(start));
        if self.rows_of_day(day, last.professional_id.as_deref()).await?.iter().all(|row| row.appointment.id != last.id)
        {
            return Ok(Finding::Wrong(
                "a row was not found again by its day and doctor, so no booking can be made; please report this"
                    .to_owned(),
            ));
        }
        let free = rows.iter().filter(|row| row.occupant == Occupant::Free).count();
        let booked = rows.iter().filter(|row| matches!(row.occupant, Occupant::Patient(_))).count();
        let counts =
            format!("{} rows in a week, of which {free} are free and {booked} show a patient's id", rows.len());
        Ok(if free > 0 && booked > 0 {
            Finding::Measured(counts)
        } else {
            Finding::Warning(format!(
                "{counts}; compare that with the clinic's agenda, since a booking needs to see both kinds"
            ))
        })
    }

    async fn count_patients(&self) -> Result<Finding, ToolError> {
        let records = self.search_page::<Record>(IDENTIFY, "patient", "ma", 0).await?.items;
        let has_each_field = records.iter().all(|record| record.id().is_some())
            && records.iter().any(|record| record.name().is_some() && record.phone().is_some());
        if has_each_field || records.is_empty() { Ok(Finding::Read(records.len())) } else { Err(IDENTIFY.unreadable()) }
    }
}
