//! Feegow's catalogues. Its rows and free times hold only ids, so every name comes from here.

use std::sync::Arc;

use agenda_domain::{
    Code, ToolError,
    catalog::CatalogItem,
    values::{format_price, parse_integer},
};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::api::{CATALOG, Feegow};
use crate::{
    charts::{CatalogCache, CatalogKind},
    http::wire::{List, NumberOrText},
};

const VISIT_TYPES: [u64; 2] = [2, 9];
/// A `planId` is the insurer's id times this, plus the plan's.
const PLANS_OF_AN_INSURER: u64 = 10_000_000;

#[derive(Default)]
pub(super) struct Catalogs {
    pub(super) items: CatalogCache,
    specialties: CatalogCache<Specialty>,
    professionals: CatalogCache<Professional>,
    procedures: CatalogCache<Procedure>,
    units: CatalogCache<(u64, String)>,
    rooms: CatalogCache<Room>,
}

pub(super) struct Specialty {
    pub id: u64,
    pub name: String,
    /// What Feegow says that its visit is, which is often wrong.
    own_visit: Option<u64>,
}

/// An active one.
pub(super) struct Professional {
    pub id: u64,
    pub name: String,
    pub specialties: Vec<u64>,
}

#[derive(Clone)]
pub(super) struct Procedure {
    pub id: u64,
    pub name: String,
    pub minutes: u16,
    /// A first visit or a return. An exam that is booked through the API may miss its equipment's agenda.
    pub is_a_visit: bool,
    /// `None` when it is in a form that we do not know.
    pub centavos: Option<u64>,
}

pub(super) struct Room {
    pub id: u64,
    pub unit: u64,
}

/// An item of any catalogue. Only these fields are read: a professional's may hold a CPF.
#[derive(Default, Deserialize)]
#[serde(default)]
struct WireItem {
    id: NumberOrText,
    nome: NumberOrText,
    especialidade_id: NumberOrText,
    consulta_id: NumberOrText,
    profissional_id: NumberOrText,
    especialidades: Option<List<WireName>>,
    procedimento_id: NumberOrText,
    tipo_procedimento: NumberOrText,
    tempo: NumberOrText,
    valor: Option<Box<RawValue>>,
    convenio_id: NumberOrText,
    planos: Option<List<WireName>>,
    unidade_id: NumberOrText,
    canal: NumberOrText,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct WireName {
    #[serde(alias = "especialidade_id", alias = "plano_id", alias = "unidade_id")]
    code: NumberOrText,
    #[serde(alias = "plano", alias = "nome_fantasia")]
    label: NumberOrText,
}

#[derive(Deserialize)]
struct WireUnits {
    matriz: Option<List<WireName>>,
    unidades: Option<List<WireName>>,
}

fn items<T>(list: Option<List<T>>) -> impl Iterator<Item = T> {
    list.into_iter().flat_map(|List(items)| items)
}

/// The insurer of a `planId`, and its plan if it has any.
pub(super) fn insurer_and_plan(plan_id: u64) -> (u64, Option<u64>) {
    (plan_id / PLANS_OF_AN_INSURER, Some(plan_id % PLANS_OF_AN_INSURER).filter(|plan| *plan != 0))
}

impl WireItem {
    fn procedure(self) -> Option<Procedure> {
        Some(Procedure {
            id: self.procedimento_id.number()?,
            name: self.nome.label()?,
            minutes: self.tempo.get().and_then(|minutes| minutes.parse().ok()).unwrap_or(0),
            is_a_visit: self.tipo_procedimento.number().is_some_and(|kind| VISIT_TYPES.contains(&kind)),
            centavos: self.valor.map_or(Some(0), |amount| parse_integer(amount.get().trim_matches('"')).ok()),
        })
    }

    fn plans(self) -> Option<Vec<CatalogItem>> {
        let (first_id, insurer) = (self.convenio_id.number()?.checked_mul(PLANS_OF_AN_INSURER)?, self.nome.label()?);
        let item = |id: u64, name| CatalogItem {
            plan_id: Some(id.to_string()),
            insurer: Some(insurer.clone()),
            ..CatalogItem::named(name)
        };
        let plan = |plan: WireName| {
            let id = first_id.checked_add(plan.code.number().filter(|id| *id < PLANS_OF_AN_INSURER)?)?;
            Some(item(id, format!("{insurer} - {}", plan.label.label()?)))
        };
        let plans: Vec<_> = items(self.planos).map(plan).collect::<Option<_>>()?;
        Some(if plans.is_empty() { vec![item(first_id, insurer.clone())] } else { plans })
    }
}

impl Feegow<'_> {
    pub(super) async fn catalog_items(&self, kind: CatalogKind<'_>) -> Result<Vec<CatalogItem>, ToolError> {
        let of_specialty =
            |name: &str, id: u64| CatalogItem { specialty: Some(id.to_string()), ..CatalogItem::named(name) };
        Ok(match kind {
            CatalogKind::Specialties => {
                self.specialties().await?.iter().map(|it| of_specialty(&it.name, it.id)).collect()
            }
            CatalogKind::Professionals => {
                self.professionals().await?.iter().map(|it| CatalogItem::named(&it.name)).collect()
            }
            CatalogKind::ProfessionalsSpecialties => {
                let professionals = self.professionals().await?;
                professionals
                    .iter()
                    .flat_map(|it| it.specialties.iter().map(|id| of_specialty(&it.name, *id)))
                    .collect()
            }
            CatalogKind::Plans => self.list(CATALOG, ["insurance", "list"], &[], WireItem::plans).await?.concat(),
            CatalogKind::Visits(specialty) => {
                let procedures = self.read_procedures(&[("especialidade_id", Some(specialty.to_owned()))]).await?;
                let item =
                    |it: Procedure| CatalogItem { visit: Some(it.id.to_string()), ..CatalogItem::named(it.name) };
                procedures.into_iter().filter(|it| it.is_a_visit).map(item).collect()
            }
            CatalogKind::Exams | CatalogKind::Procedures => return Err(ToolError::not_offered()),
        })
    }

    pub(super) async fn specialties(&self) -> Result<Arc<[Specialty]>, ToolError> {
        let read = |it: WireItem| {
            Some(Specialty {
                id: it.especialidade_id.number()?,
                name: it.nome.label()?,
                own_visit: it.consulta_id.number(),
            })
        };
        self.catalogs.specialties.get("", self.scope.call, self.list(CATALOG, ["specialties", "list"], &[], read)).await
    }

    pub(super) async fn professionals(&self) -> Result<Arc<[Professional]>, ToolError> {
        let read = |it: WireItem| {
            let specialties =
                items(it.especialidades).map(|specialty| specialty.code.number()).collect::<Option<_>>()?;
            Some(Professional { id: it.profissional_id.number()?, name: it.nome.label()?, specialties })
        };
        let active = [("ativo", Some("1".to_owned()))];
        let listed = self.list(CATALOG, ["professional", "list"], &active, read);
        self.catalogs.professionals.get("", self.scope.call, listed).await
    }

    pub(super) async fn procedures(&self) -> Result<Arc<[Procedure]>, ToolError> {
        self.catalogs.procedures.get("", self.scope.call, self.read_procedures(&[])).await
    }

    async fn read_procedures(&self, query: &[(&str, Option<String>)]) -> Result<Vec<Procedure>, ToolError> {
        self.list(CATALOG, ["procedures", "list"], query, WireItem::procedure).await
    }

    /// Each as its id and its name.
    pub(super) async fn units(&self) -> Result<Arc<[(u64, String)]>, ToolError> {
        let read = async {
            let units = self.read(CATALOG, ["company", "list-unity"], &[]).await?.and_then(|units: WireUnits| {
                let units = items(units.matriz).chain(items(units.unidades));
                units.map(|unit| Some((unit.code.number()?, unit.label.label()?))).collect()
            });
            units.ok_or_else(|| CATALOG.unreadable())
        };
        self.catalogs.units.get("", self.scope.call, read).await
    }

    pub(super) async fn rooms(&self) -> Result<Arc<[Room]>, ToolError> {
        let read = |it: WireItem| Some(Room { id: it.id.number()?, unit: it.unidade_id.number()? });
        self.catalogs.rooms.get("", self.scope.call, self.list(CATALOG, ["company", "list-local"], &[], read)).await
    }

    pub(super) async fn channels(&self) -> Result<Vec<(u64, String)>, ToolError> {
        let read = |it: WireItem| Some((it.id.number()?, it.canal.label()?));
        self.list(CATALOG, ["appoints", "list-channel"], &[], read).await
    }

    /// The id of the procedure that a search books when it names no kind of visit.
    pub(super) fn usual_visit(&self, specialty: &Specialty) -> Option<u64> {
        self.profile.visit_of(&specialty.name).or(specialty.own_visit)
    }

    /// The visit or return of this id.
    pub(super) async fn visit(&self, id: Option<u64>) -> Result<Option<Procedure>, ToolError> {
        Ok(self.procedures().await?.iter().find(|it| Some(it.id) == id && it.is_a_visit).cloned())
    }

    /// A self-pay price, read afresh. The professional, the unit and the patient in `query` may each change it.
    pub(super) async fn centavos(&self, procedure: &str, query: &[(&str, Option<String>)]) -> Result<u64, ToolError> {
        let priced = self.read_procedures(query).await?.into_iter().find(|it| it.id.to_string() == procedure);
        priced.ok_or_else(no_such_visit)?.centavos.ok_or_else(|| CATALOG.unreadable())
    }

    /// Feegow does not tell what an insurer's patient pays.
    pub(super) async fn read_price(&self, procedure: &str, plan: Option<u64>) -> Result<Option<String>, ToolError> {
        let centavos = self.centavos(procedure, &[("unidade_id", self.settings.unit.map(|id| id.to_string()))]).await?;
        Ok(format_price(&format!("{}.{:02}", centavos / 100, centavos % 100)).filter(|_| plan.is_none()))
    }
}

pub(super) fn no_such_visit() -> ToolError {
    let message = "specialtyId deve ser o de uma consulta ou um retorno de consultar_horarios. Para exames, encaminhe à recepção.";
    ToolError::unchanged(Code::ValidationError, message)
}
