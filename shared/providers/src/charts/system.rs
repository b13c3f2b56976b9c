use std::ops::RangeInclusive;

use agenda_domain::{
    Code, ToolError,
    catalog::CatalogItem,
    ledger::{Claim, Sent},
    registration::Facts,
    reminders::Attendance,
    values::{Cpf, Phone},
};
use async_trait::async_trait;
use jiff::{Timestamp, civil::Date};

use super::{
    Capabilities, CatalogCache, CatalogKind, Chart, FoundSlots, Row, SlotChoice, SlotFilter, SlotRow,
    requests::RegistrationRequest,
};
use crate::{Vendor, scope::Scope};

pub(crate) const TAKEN: (Code, &str) =
    (Code::SlotTaken, "esse horário já está ocupado. Busque outro com consultar_horarios.");

pub(crate) const PLAN_NOT_ACCEPTED: (Code, &str) = (
    Code::PlanNotAccepted,
    "o plano não é aceito para esse atendimento. Confira o planId ou, se o paciente aceitar ser atendido como particular, \
     use planId particular.",
);

/// One call's way to a clinic's system. A verb with a default is called only where the [`Capabilities`] or the settings
/// call for it. A read is whole or fails, and a write is sent once, with an error whose outcome says if it may have landed.
#[async_trait]
pub(crate) trait ChartSystem: Sync {
    fn vendor(&self) -> &'static Vendor;

    fn capabilities(&self) -> Capabilities;

    fn scope(&self) -> Scope<'_>;

    // ---- The catalogue and the free times ----

    fn catalog_cache(&self) -> &CatalogCache;

    async fn read_catalog(&self, kind: CatalogKind<'_>) -> Result<Vec<CatalogItem>, ToolError>;

    /// The code that `given` is, if its form alone tells so.
    fn as_code(&self, _given: &str) -> Option<String> {
        None
    }

    /// The plan of a call that names none.
    fn self_pay_plan(&self) -> Option<u64> {
        None
    }

    /// As `R$ 250,00`.
    async fn price(&self, _procedure: &str, _plan: Option<u64>) -> Result<Option<String>, ToolError> {
        Err(ToolError::not_offered())
    }

    /// Adds the free times of up to 15 days, in any order.
    async fn slots(
        &self,
        filter: &SlotFilter,
        days: RangeInclusive<Date>,
        found: &mut FoundSlots<'_>,
    ) -> Result<(), ToolError>;

    // ---- Patients ----

    /// The charts that these facts may mean. A system that picks for itself may refuse instead.
    async fn identify(&self, facts: Facts<'_>) -> Result<Vec<Chart>, ToolError>;

    async fn knows_cpf(&self, _cpf: &Cpf) -> Result<bool, ToolError> {
        Err(ToolError::not_offered())
    }

    /// Returns the patient's id.
    async fn register(&self, _patient: &RegistrationRequest) -> Result<String, ToolError> {
        Err(ToolError::not_offered())
    }

    /// The [`Chart::id`] of a patient whose id [`Self::register`] returned.
    fn chart_id(&self, patient_id: &str) -> String {
        patient_id.to_owned()
    }

    /// Opens a pre-registration, which [`Self::identify`] may never find. The chart may turn out to be another's.
    async fn open_registration(&self, _patient_id: &str, _phone: &Phone) -> Result<Chart, ToolError> {
        Err(ToolError::not_offered())
    }

    // ---- Reading the agenda ----

    /// From yesterday on, at least. A system that lists only the coming year also lists these `days`.
    async fn appointments(&self, _chart: &Chart, _days: &[Date]) -> Result<Vec<Row>, ToolError> {
        Err(ToolError::not_offered())
    }

    /// Anybody's appointment of this id, if there is one. `None` where it cannot be asked for without its patient.
    async fn appointment(&self, _id: &str) -> Option<Result<Option<Row>, ToolError>> {
        None
    }

    /// Everybody's appointments that begin then. `None` as for [`Self::appointment`].
    async fn appointments_at(&self, _start: Timestamp) -> Option<Result<Vec<Row>, ToolError>> {
        None
    }

    /// Whether a slot is still free for this patient, where the write itself would not find out.
    async fn is_offered(&self, _chart: &Chart, _slot: &SlotChoice) -> Result<bool, ToolError> {
        Ok(true)
    }

    /// Where slots are rows: those of one day, of one professional or of all.
    async fn slot_rows(&self, _day: Date, _professional_id: Option<&str>) -> Result<Vec<SlotRow>, ToolError> {
        Err(ToolError::not_offered())
    }

    /// Every patient's appointments on a day.
    async fn day(&self, _date: Date) -> Result<Vec<Attendance>, ToolError> {
        Err(ToolError::not_offered())
    }

    /// Asks afresh whether the patient has said that they will come.
    async fn is_confirmed(&self, _row: &Row) -> Result<bool, ToolError> {
        Err(ToolError::not_offered())
    }

    // ---- Writing. Each row was just seen among the chart's own. ----

    /// The very error that [`Self::book`] gives for a time that another patient has.
    fn taken(&self) -> ToolError;

    async fn book(
        &self,
        chart: &Chart,
        slot: &SlotChoice,
        notes: Option<&str>,
        claim: &mut Claim,
    ) -> Result<Sent, ToolError>;

    async fn reschedule(
        &self,
        _chart: &Chart,
        _row: &Row,
        _to: &SlotChoice,
        _claim: &mut Claim,
    ) -> Result<Sent, ToolError> {
        Err(ToolError::not_offered())
    }

    async fn cancel(&self, _chart: &Chart, _row: &Row) -> Result<Sent, ToolError> {
        Err(ToolError::not_offered())
    }

    async fn confirm(&self, _row: &Row) -> Result<Sent, ToolError> {
        Err(ToolError::not_offered())
    }
}

impl dyn ChartSystem + '_ {
    /// A refusal in the words of one that the system gave at that step.
    pub(super) fn refused(&self, step: &str, (code, what): (Code, &str)) -> ToolError {
        ToolError::unchanged(code, self.vendor().says(step, what))
    }
}
