//! All that is served for one clinic.

use std::{error::Error, sync::Arc};

use agenda_endpoint::{Endpoint, Origins, Reminders};
use agenda_providers::{Https, Tools};
use agenda_staff::Staff;
use anyhow::Result;
use http::{Request, Response};
use hyper::body::Body;
use secrecy::SecretString;

use super::dispatch::{InProcess, RecentCalls};
use crate::local::{Checked, Storage};

pub(crate) struct Site {
    pub endpoint: Endpoint,
    /// `None` with reception off.
    pub staff: Option<Staff>,
}

impl Site {
    /// Differs from the Lambdas in three adapters only: dispatch, tokens and the stores.
    pub(super) fn new(clinic: Checked, storage: Storage, recent_calls: Arc<RecentCalls>) -> Result<Self> {
        let Checked { setup, mcp_tokens, staff_tokens, provider_token, profile } = clinic;
        let settings = setup.settings.clone();
        let transport = Https::new(&setup.base_url, settings.upstream_timeout).map_err(anyhow::Error::from_boxed)?;
        let tools = Tools::new(setup.clone(), Arc::new(transport), provider_token, storage.ledger)
            .with_profile(profile.map(SecretString::from))
            .with_reception(storage.reception);
        let tools = Arc::new(tools);
        let staff = staff_tokens.clone().zip(tools.reception().cloned());
        let staff = staff.map(|(tokens, reception)| Staff::new(&settings, tokens, reception, tools.clone()));
        let reminders = staff_tokens.filter(|_| settings.reminders);
        let reminders = reminders.map(|tokens| Reminders::new(settings.zone.clone(), tokens, tools.clone()));
        let dispatch = InProcess { tools, recent_calls };
        let endpoint = Endpoint::new(settings, &setup.tools, mcp_tokens, dispatch, Origins::Loopback);
        Ok(Self { endpoint: endpoint.with_reminders(reminders), staff })
    }

    pub(super) async fn handle<B>(&self, request: Request<B>) -> Response<Vec<u8>>
    where
        B: Body<Error: Into<Box<dyn Error + Send + Sync>>>,
    {
        match self.staff.as_ref().filter(|_| Staff::serves(request.uri().path())) {
            Some(staff) => staff.handle(request, None).await,
            None => self.endpoint.handle(request, None).await,
        }
    }
}
