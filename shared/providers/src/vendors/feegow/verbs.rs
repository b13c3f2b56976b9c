use std::ops::RangeInclusive;

use agenda_domain::{
    ToolError,
    catalog::CatalogItem,
    ledger::{Claim, Sent},
    registration::Facts,
    reminders::Attendance,
    values::Cpf,
};
use async_trait::async_trait;
use futures_util::future::join;
use jiff::{Timestamp, civil::Date};

use super::{
    api::{BOOK, Feegow, ROWS},
    rows::{BareRow, Names},
    settings::FEEGOW,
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
impl ChartSystem for Feegow<'_> {
    fn vendor(&self) -> &'static Vendor {
        &FEEGOW
    }

    fn capabilities(&self) -> Capabilities {
        self.settings.capabilities()
    }

    fn scope(&self) -> Scope<'_> {
        self.scope
    }

    fn catalog_cache(&self) -> &CatalogCache {
        &self.catalogs.items
    }

    async fn read_catalog(&self, kind: CatalogKind<'_>) -> Result<Vec<CatalogItem>, ToolError> {
        self.catalog_items(kind).await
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
        self.find_slots(filter, days, found).await
    }

    async fn identify(&self, facts: Facts<'_>) -> Result<Vec<Chart>, ToolError> {
        self.charts_on(facts).await
    }

    async fn knows_cpf(&self, cpf: &Cpf) -> Result<bool, ToolError> {
        self.knows(cpf).await
    }

    async fn register(&self, patient: &RegistrationRequest) -> Result<String, ToolError> {
        self.create(patient).await
    }

    async fn appointments(&self, chart: &Chart, days: &[Date]) -> Result<Vec<Row>, ToolError> {
        let patient = chart.id.parse().map_err(|_| ROWS.unreadable())?;
        let (rows, names) = join(self.rows_of(patient, days), self.names()).await;
        let rows = rows?;
        Ok(rows.iter().map(|row| row.named(&names, &rows)).collect())
    }

    async fn appointment(&self, id: &str) -> Option<Result<Option<Row>, ToolError>> {
        Some(self.row(id).await.map(|row| row.map(|row| row.named(&Names::default(), &[]))))
    }

    async fn appointments_at(&self, start: Timestamp) -> Option<Result<Vec<Row>, ToolError>> {
        let day = self.scope.zone.date(start);
        let at_start = |rows: Vec<BareRow>| {
            rows.iter().filter(|row| row.start == start).map(|row| row.named(&Names::default(), &[])).collect()
        };
        Some(self.rows_between((day, day), None).await.map(at_start))
    }

    async fn is_offered(&self, chart: &Chart, slot: &SlotChoice) -> Result<bool, ToolError> {
        self.still_offers(slot, chart.born).await
    }

    async fn day(&self, date: Date) -> Result<Vec<Attendance>, ToolError> {
        self.attendances(date).await
    }

    async fn is_confirmed(&self, row: &Row) -> Result<bool, ToolError> {
        Ok(self.row(&row.id).await?.is_some_and(|now| now.start == row.start && now.is_confirmed()))
    }

    fn taken(&self) -> ToolError {
        BOOK.refused(TAKEN.0, TAKEN.1)
    }

    async fn book(
        &self,
        chart: &Chart,
        slot: &SlotChoice,
        notes: Option<&str>,
        claim: &mut Claim,
    ) -> Result<Sent, ToolError> {
        self.new_row(chart, slot, notes, claim).await
    }

    async fn reschedule(&self, _: &Chart, row: &Row, to: &SlotChoice, _: &mut Claim) -> Result<Sent, ToolError> {
        self.move_row(row, to).await
    }

    async fn cancel(&self, _: &Chart, row: &Row) -> Result<Sent, ToolError> {
        self.cancel_row(row).await
    }

    async fn confirm(&self, row: &Row) -> Result<Sent, ToolError> {
        self.confirm_row(row).await
    }
}
