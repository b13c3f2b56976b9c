//! `consultar_catalogo`, and turning a name into a code.

use agenda_domain::{
    Answer, ToolError,
    catalog::{CatalogItem, pick, pick_specialty},
};

use super::{
    Catalog, ChartSystem,
    requests::{CatalogRequest, CatalogSubject},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum CatalogKind<'a> {
    Specialties,
    Exams,
    Plans,
    Procedures,
    Professionals,
    /// An item for each specialty that the catalogue tells of each professional.
    ProfessionalsSpecialties,
    /// The kinds of visit of the specialty of this code.
    Visits(&'a str),
}

pub(crate) async fn catalog(system: &dyn ChartSystem, kind: CatalogKind<'_>) -> Result<Catalog, ToolError> {
    system.catalog_cache().get(&format!("{kind:?}"), system.scope().call, system.read_catalog(kind)).await
}

pub(crate) async fn browse(system: &dyn ChartSystem, request: CatalogRequest) -> Result<Answer, ToolError> {
    let CatalogRequest { query, of, plan } = request;
    Ok(match query.kind {
        CatalogSubject::List(kind) => query.answer(&catalog(system, kind).await?),
        CatalogSubject::Visits => {
            let specialty = code_for(system, CatalogKind::Specialties, &of).await?;
            query.answer(&catalog(system, CatalogKind::Visits(&specialty)).await?)
        }
        // Prices are not cached, since a patient is told them.
        CatalogSubject::Price => {
            let price = system.price(&of, plan.or(system.self_pay_plan())).await?;
            let name = if price.is_some() {
                "Preço do atendimento"
            } else {
                "Preço não informado, o que não quer dizer grátis: para sabê-lo, encaminhe o paciente à recepção"
            };
            Answer::Catalog {
                items: vec![CatalogItem { price, ..CatalogItem::named(name) }],
                has_more: false,
                message: None,
            }
        }
    })
}

/// The code that `given` is, or that of the one specialty, exam or kind of visit that it names.
pub(super) async fn code_for(
    system: &dyn ChartSystem,
    kind: CatalogKind<'_>,
    given: &str,
) -> Result<String, ToolError> {
    if let (CatalogKind::Specialties | CatalogKind::Exams, Some(code)) = (kind, system.as_code(given)) {
        return Ok(code);
    }
    let catalog = catalog(system, kind).await?;
    let item = match (catalog.iter().find(|item| item.code() == Some(given)), kind) {
        (Some(item), _) => item,
        (None, CatalogKind::Specialties) => pick_specialty(&catalog, given)?,
        (None, CatalogKind::Exams) => pick(&catalog, "exam", given)?,
        (None, _) => pick(&catalog, "visit", given)?,
    };
    Ok(item.code().unwrap_or_default().to_owned())
}
