//! What a clinic offers, by name: `consultar_catalogo`, and turning a name that an agent gave into one item.

mod items;
mod matching;
mod professional;
mod query;
mod specialty;

pub use items::CatalogItem;
pub use matching::pick;
pub(crate) use matching::unclear;
pub use professional::ProfessionalName;
pub use query::{CatalogQuery, facts_query};
pub use specialty::pick_specialty;
