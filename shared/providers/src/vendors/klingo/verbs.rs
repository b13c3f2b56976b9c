use std::ops::RangeInclusive;

use agenda_domain::{
    ToolError,
    catalog::CatalogItem,
    ledger::{Claim, Sent},
    registration::Facts,
    reminders::Attendance,
    values::{Cpf, Phone, is_digits},
};
use async_trait::async_trait;
use jiff::civil::Date;

use super::{
    api::{CONFIRM, HOLD, Klingo},
    session::chart_id,
    settings::{Flow, KLINGO},
};
use crate::{
    Vendor,
    charts::{
        Capabilities, CatalogCache, CatalogKind, Chart, ChartSystem, FoundSlots, Row, SlotChoice, SlotFilter, TAKEN,
        requests::RegistrationRequest,
    },
    scope::Scope,
};

#[async_trait]
impl ChartSystem for Klingo<'_> {
    fn vendor(&self) -> &'static Vendor {
        &KLINGO
    }

    fn capabilities(&self) -> Capabilities {
        self.settings.capabilities()
    }

    fn scope(&self) -> Scope<'_> {
        self.scope
    }

    fn catalog_cache(&self) -> &CatalogCache {
        self.catalogs
    }

    async fn read_catalog(&self, kind: CatalogKind<'_>) -> Result<Vec<CatalogItem>, ToolError> {
        self.catalog_items(kind).await
    }

    /// A CBOS code is often written as 2251-20.
    fn as_code(&self, given: &str) -> Option<String> {
        Some(given.replace(['-', '.'], "")).filter(|code| is_digits(code))
    }

    fn self_pay_plan(&self) -> Option<u64> {
        self.profile.self_pay_plan
    }

    async fn price(&self, procedure: &str, plan: Option<u64>) -> Result<Option<String>, ToolError> {
        self.read_price(procedure, plan).await
    }

    async fn slots(
        &self,
        filter: &SlotFilter,
        days: RangeInclusive<Date>,
        found: &mut FoundSlots<'_>,
    ) -> Result<(), ToolError> {
        self.for_each_slot(filter, days, |slot| found.add(slot)).await
    }

    async fn identify(&self, facts: Facts<'_>) -> Result<Vec<Chart>, ToolError> {
        Ok(vec![self.open_chart(facts).await?])
    }

    async fn knows_cpf(&self, cpf: &Cpf) -> Result<bool, ToolError> {
        self.knows(cpf).await
    }

    async fn register(&self, patient: &RegistrationRequest) -> Result<String, ToolError> {
        self.pre_register(patient).await
    }

    fn chart_id(&self, patient_id: &str) -> String {
        chart_id(patient_id)
    }

    async fn open_registration(&self, patient_id: &str, phone: &Phone) -> Result<Chart, ToolError> {
        self.log_in(patient_id, phone).await
    }

    async fn appointments(&self, chart: &Chart, _: &[Date]) -> Result<Vec<Row>, ToolError> {
        self.session(chart).vouchers().await
    }

    async fn day(&self, date: Date) -> Result<Vec<Attendance>, ToolError> {
        self.attendances(date).await
    }

    async fn is_confirmed(&self, row: &Row) -> Result<bool, ToolError> {
        self.is_listed_as_confirmed(row).await
    }

    fn taken(&self) -> ToolError {
        HOLD.refused(TAKEN.0, TAKEN.1)
    }

    async fn book(
        &self,
        chart: &Chart,
        slot: &SlotChoice,
        notes: Option<&str>,
        claim: &mut Claim,
    ) -> Result<Sent, ToolError> {
        match self.settings.flow {
            Flow::Book => self.session(chart).hold_and_book(slot, notes, claim, None).await,
            Flow::Hold => self.session(chart).hold_only(slot).await,
        }
    }

    async fn reschedule(
        &self,
        chart: &Chart,
        row: &Row,
        to: &SlotChoice,
        claim: &mut Claim,
    ) -> Result<Sent, ToolError> {
        match self.session(chart).hold_and_book(to, None, claim, Some(&row.id)).await? {
            Sent::Done(moved) if moved.start == to.address.start.or(moved.start) => Ok(Sent::Done(moved)),
            _ => Err(CONFIRM.not_shown()),
        }
    }

    async fn cancel(&self, chart: &Chart, row: &Row) -> Result<Sent, ToolError> {
        self.session(chart).cancel(row).await
    }

    async fn confirm(&self, row: &Row) -> Result<Sent, ToolError> {
        self.send_confirmation(&row.id).await.map(|()| Sent::Done(row.appointment.clone()))
    }
}
