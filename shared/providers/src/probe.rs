//! Reads that check our assumptions about a provider, through the code that the tools use.

use agenda_domain::{Call, Context, Provider, ToolError, values::Phone};
use jiff::{Timestamp, civil::Date};

use crate::{
    Tools,
    klingo::{CatalogKind, Klingo},
    zpro::Zpro,
};

#[derive(Clone, Copy, PartialEq)]
pub enum Probe {
    ZproList,
    ZproShow,
    KlingoSpecialties,
    KlingoExams,
    KlingoPlans,
    KlingoProfessionals,
    KlingoSlots,
    KlingoVouchers,
}

impl Probe {
    /// The first needs nothing but the base URL and the token.
    pub fn all(provider: &Provider) -> &'static [Self] {
        use Probe::*;
        match provider {
            Provider::Zpro(_) => &[ZproList, ZproShow],
            Provider::Klingo(_) => {
                &[KlingoSpecialties, KlingoExams, KlingoPlans, KlingoProfessionals, KlingoSlots, KlingoVouchers]
            }
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::ZproList => "Z-PRO appointment list",
            Self::ZproShow => "Z-PRO appointment",
            Self::KlingoSpecialties => "Klingo specialties",
            Self::KlingoExams => "Klingo exams",
            Self::KlingoPlans => "Klingo plans",
            Self::KlingoProfessionals => "Klingo professionals",
            Self::KlingoSlots => "Klingo slots",
            Self::KlingoVouchers => "Klingo identification and vouchers",
        }
    }
}

impl Tools {
    /// How many items were read, or `None` when there was nothing to ask with. Only the vouchers need `patient`.
    pub async fn probe(
        &self,
        probe: Probe,
        patient: Option<(&Phone, Option<Date>)>,
    ) -> Result<Option<usize>, ToolError> {
        let context = Context::default();
        let call = Call::start(&context, Timestamp::now());
        let scope = self.scope(&context, &call);
        match &self.settings().provider {
            Provider::Zpro(settings) => {
                let zpro = Zpro { scope, settings };
                let ids = zpro.ids_near_today().await?;
                match (probe, ids.first()) {
                    (Probe::ZproShow, Some(id)) => Ok(zpro.show(id).await?.map(|_| 1)),
                    (Probe::ZproShow, None) => Ok(None),
                    _ => Ok(Some(ids.len())),
                }
            }
            Provider::Klingo(settings) => {
                let klingo = Klingo { scope, settings, catalogs: &self.klingo_catalogs };
                let kind = match (probe, patient) {
                    (Probe::KlingoVouchers, Some((phone, birth_date))) => {
                        return Ok(Some(klingo.identify(phone, None, birth_date).await?.vouchers().await?.len()));
                    }
                    (Probe::KlingoVouchers, None) => return Ok(None),
                    (Probe::KlingoSlots, _) => return klingo.count_some_slots().await,
                    (Probe::KlingoExams, _) => CatalogKind::Exams,
                    (Probe::KlingoPlans, _) => CatalogKind::Plans,
                    (Probe::KlingoProfessionals, _) => CatalogKind::Professionals,
                    _ => CatalogKind::Specialties,
                };
                Ok(Some(klingo.catalog(kind).await?.len()))
            }
        }
    }
}
