//! What `consultar_horarios` does alike on both kinds of provider.

mod filters;
mod hours_and_weekdays;
