//! What a clinic offers, by name: `consultar_catalogo`, and turning a name that an agent gave into one item.

mod items;
mod matching;
mod professional;
mod specialty;

pub use items::{CatalogItem, CatalogQuery, facts_query};
pub use matching::pick;
pub(crate) use matching::unclear;
pub use professional::ProfessionalName;
pub use specialty::pick_specialty;
