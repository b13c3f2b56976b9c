//! `GET /reminders` behind API Gateway.

use std::sync::Arc;

use agenda_aws::{
    Deployment, Environment, Error, LedgerUse, SdkConfig, SecretName, SelfCheck, gateway, secret_of_lambda,
};
use agenda_endpoint::Reminders;
use serde_json::Value;

pub struct Handler {
    deployment: Deployment,
    route: Reminders,
}

impl Handler {
    pub fn new(environment: Environment, aws: &SdkConfig) -> Result<Self, Error> {
        let deployment = Deployment::read(environment, aws, |_| true)?;
        let settings = deployment.settings();
        if !settings.reminders {
            return Err("REMINDERS is off".into());
        }
        let tokens = secret_of_lambda(SecretName::StaffToken, "STAFF_TOKEN", settings, environment, aws)?;
        let route = Reminders::new(settings.zone.clone(), tokens, Arc::new(deployment.tools()?));
        Ok(Self { deployment, route })
    }

    /// The event is the gateway's, or the doctor's.
    pub async fn handle(&self, event: Value) -> Result<Value, Error> {
        if SelfCheck::is_asked_by(&event) {
            return Ok(self.deployment.check(LedgerUse::Reads).await);
        }
        let request = gateway::request_in(&event)?;
        let request_id = gateway::request_id(&request);
        gateway::payload_of(self.route.handle(&request.into_parts().0, request_id).await)
    }
}
