//! `/inbox`, `/report` and `/recepcao` behind API Gateway.

use std::sync::Arc;

use agenda_aws::{
    Deployment, Environment, Error, LedgerUse, SdkConfig, SecretName, SelfCheck, gateway, secret_of_lambda,
};
use agenda_staff::Staff;
use serde_json::Value;

pub struct Handler {
    deployment: Deployment,
    staff: Staff,
}

impl Handler {
    pub fn new(environment: Environment, aws: &SdkConfig) -> Result<Self, Error> {
        // Only the day's view asks the provider.
        let deployment = Deployment::read(environment, aws, |setup| setup.settings.reminders)?;
        let (settings, tools) = (deployment.settings(), deployment.tools()?);
        let reception = tools.reception().ok_or("RECEPTION is off")?.clone();
        let tokens = secret_of_lambda(SecretName::StaffToken, "STAFF_TOKEN", settings, environment, aws)?;
        Ok(Self { staff: Staff::new(settings, tokens, reception, Arc::new(tools)), deployment })
    }

    /// The event is the gateway's, or the doctor's.
    pub async fn handle(&self, event: Value) -> Result<Value, Error> {
        if SelfCheck::is_asked_by(&event) {
            return Ok(self.deployment.check(LedgerUse::Writes).await);
        }
        let request = gateway::request_in(&event)?;
        let request_id = gateway::request_id(&request);
        gateway::payload_of(self.staff.handle(request, request_id).await)
    }
}
