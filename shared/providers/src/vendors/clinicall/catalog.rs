//! ClinicAll's catalogues.

use agenda_domain::{ToolError, catalog::CatalogItem};
use serde::Deserialize;

use super::{
    api::{CATALOG, Clinicall},
    pages::Identified,
};
use crate::{charts::CatalogKind, http::wire::NumberOrText};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct WireItem {
    id: NumberOrText,
    performer_id: NumberOrText,
    name: NumberOrText,
}

impl Identified for WireItem {
    fn id(&self) -> Option<u64> {
        self.performer_id.get().or(self.id.get())?.parse().ok()
    }
}

impl WireItem {
    fn item(&self, kind: CatalogKind) -> Option<CatalogItem> {
        let (id, item) = (self.id().map(|id| id.to_string()), CatalogItem::named(self.name.label()?));
        Some(match kind {
            CatalogKind::Specialties => CatalogItem { specialty: id, ..item },
            CatalogKind::Professionals => CatalogItem { professional_id: id, ..item },
            CatalogKind::Plans => CatalogItem { plan_id: id, ..item },
            _ => CatalogItem { procedure_id: id, ..item },
        })
    }
}

impl Clinicall<'_> {
    pub(super) async fn catalog_items(&self, kind: CatalogKind<'_>) -> Result<Vec<CatalogItem>, ToolError> {
        let subject = match kind {
            CatalogKind::Specialties => "speciality",
            // The doctors of rows. `professional` is another list, perhaps with other ids.
            CatalogKind::Professionals => "performer",
            CatalogKind::Plans => "insurance",
            CatalogKind::Procedures => "procedure",
            _ => return Err(ToolError::not_offered()),
        };
        let items = self.search_all(CATALOG, subject, "", |entry: WireItem| Some(entry.item(kind))).await?;
        items.into_iter().collect::<Option<_>>().ok_or_else(|| CATALOG.unreadable())
    }
}
