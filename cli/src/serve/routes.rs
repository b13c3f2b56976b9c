//! Which clinic a request is for. Its site gets the whole path, and reads the route from the end of it.

use std::{collections::HashMap, error::Error, sync::Arc};

use agenda_endpoint::{no_such_clinic, unavailable_clinic};
use http::{Request, Response};
use hyper::body::Body;
use tokio::sync::watch;

use super::{Site, clinic::State, log_label::labelled};

/// How the path begins when it names no clinic.
const OWN_ROUTES: [&str; 5] = ["mcp", "reminders", "inbox", "report", "recepcao"];

pub(super) type ByName = HashMap<String, watch::Receiver<State>>;

pub(super) enum Routes {
    One(watch::Receiver<State>),
    /// `default` also answers with no name in front, as when it had the server to itself.
    Many {
        clinics: watch::Receiver<ByName>,
        default: Option<String>,
    },
}

impl From<Site> for Routes {
    fn from(site: Site) -> Self {
        Self::One(watch::channel(State::Serving(Arc::new(site), Arc::default())).1)
    }
}

impl Routes {
    pub(super) async fn handle<B>(&self, request: Request<B>) -> Response<Vec<u8>>
    where
        B: Body<Error: Into<Box<dyn Error + Send + Sync>>>,
    {
        let Some(mut state) = self.find(request.uri().path()) else { return no_such_clinic(&request.into_parts().0) };
        let state = state.wait_for(|state| !matches!(state, State::Starting)).await.map(|state| state.clone());
        match state {
            Ok(State::Serving(site, clinic)) => labelled(clinic, site.handle(request)).await,
            _ => unavailable_clinic(),
        }
    }

    fn find(&self, path: &str) -> Option<watch::Receiver<State>> {
        match self {
            Self::One(state) => Some(state.clone()),
            Self::Many { clinics, default } => {
                let first = path.split('/').find(|segment| !segment.is_empty())?;
                let default = default.as_deref().filter(|_| OWN_ROUTES.contains(&first));
                let clinics = clinics.borrow();
                clinics.get(first).or_else(|| clinics.get(default?)).cloned()
            }
        }
    }
}
