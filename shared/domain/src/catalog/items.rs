use schemars::JsonSchema;
use serde::Serialize;

pub(super) const MAX_ITEMS: usize = 50;

/// An item's code stands under the name of the argument that takes it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CatalogItem {
    pub name: String,
    pub specialty: Option<String>,
    pub exam: Option<String>,
    pub visit: Option<String>,
    pub plan_id: Option<String>,
    pub procedure_id: Option<String>,
    /// No argument takes it, so the agent is not shown it.
    #[serde(skip)]
    pub professional_id: Option<String>,
    /// A plan's insurer.
    #[serde(skip)]
    pub insurer: Option<String>,
    pub minutes: Option<i64>,
    pub price: Option<String>,
    pub text: Option<String>,
}

impl CatalogItem {
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    pub fn code(&self) -> Option<&str> {
        [&self.specialty, &self.exam, &self.visit, &self.plan_id, &self.procedure_id]
            .into_iter()
            .find_map(Option::as_deref)
    }
}
