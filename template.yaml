AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: agenda-mcp for one clinic. Name the stack agenda-<ClinicId>.

# The functions read these values, and a wrong one stops them from starting. Run `agenda check --clinic ID` before you
# deploy: it reads them with the same code.
Parameters:
  ClinicId:
    Type: String
    Description: Names the clinic's functions, secrets and ledger. Never change it on a deployed stack.
    AllowedPattern: "[a-z0-9-]{1,40}"
    ConstraintDescription: must be up to 40 lower-case letters, digits and hyphens
  ClinicTimezone:
    Type: String
    Default: America/Sao_Paulo
    Description: An IANA zone, such as America/Manaus.
  ClinicProfile:
    Type: String
    Default: "off"
    Description: Follows the profile that agenda profile push stores. While none is stored, every tool fails.
    AllowedValues: ["off", "on"]
  Provider:
    Type: String
    AllowedValues: [zpro, klingo, clinicall, google, feegow]
  ZproBaseUrl:
    Type: String
    Default: ""
    Description: The address that Z-PRO shows for its API, whole or cut before /v2/api/external.
  ZproApiId:
    Type: String
    Default: ""
    Description: What follows /v2/api/external/, if ZproBaseUrl does not end in it. Not the token.
  ZproSlotMinutes:
    Type: Number
    Default: 30
    MinValue: 1
    MaxValue: 1440
  ZproOpeningHours:
    Type: String
    Default: ""
    Description: Such as seg-sex 08:00-12:00,13:00-18:00; sab 08:00-12:00. Turns on free slots. A profile may give them instead.
  ZproClosedDates:
    Type: String
    Default: ""
    Description: Such as 24/12/2040, 20/01, 26/12/2040 a 04/01/2041, carnaval, corpus christi.
  ZproOverlaps:
    Type: String
    Default: refuse
    Description: allow is for a clinic with no hours that sees several patients at once.
    AllowedValues: [refuse, allow]
  KlingoBaseUrl:
    Type: String
    Default: ""
    Description: Ends in /api for the real service.
  KlingoFlow:
    Type: String
    Default: book
    AllowedValues: [book, hold]
  KlingoNewPatients:
    Type: String
    Default: "off"
    Description: Lets the agent register new patients. Not with KlingoFlow hold.
    AllowedValues: ["off", "on"]
  ClinicallBaseUrl:
    Type: String
    Default: ""
  ClinicallTenantId:
    Type: String
    Default: ""
  ClinicallLogin:
    Type: String
    Default: ""
    Description: Its password is stored by agenda token set-provider.
  ClinicallInsuranceId:
    Type: String
    Default: ""
    Description: The self-pay insurer, for a booking that names none. agenda doctor lists the choices.
  ClinicallProcedureId:
    Type: String
    Default: ""
    Description: The ordinary consultation, for a booking that names none. agenda doctor lists the choices.
  GoogleCalendarId:
    Type: String
    Default: ""
    Description: The clinic's calendar, shared with the service account. Its key is stored by agenda token set-provider.
  GoogleBaseUrl:
    Type: String
    Default: ""
    Description: Empty is the real service.
  FeegowBaseUrl:
    Type: String
    Default: ""
    Description: Empty is the real service.
  FeegowUnitId:
    Type: String
    Default: ""
    Description: The one unit to search. Empty is all of them, and 0 is a real one.
  FeegowChannelId:
    Type: String
    Default: ""
    Description: The canal_id of the agent's bookings.
  FeegowNewPatients:
    Type: String
    Default: "off"
    Description: Lets the agent register new patients.
    AllowedValues: ["off", "on"]
  SelfService:
    Type: String
    Default: "off"
    Description: Lets patients list, cancel and move their own appointments. Not with KlingoFlow hold, nor on ClinicAll.
    AllowedValues: ["off", "on", unverified]
  Reminders:
    Type: String
    Default: "off"
    Description: Adds GET /reminders, its staff token, and the tool confirmar. Needs SelfService.
    AllowedValues: ["off", "on"]
  Reception:
    Type: String
    Default: "off"
    Description: Adds the tool encaminhar, reception's page and inbox, and the staff token. Turning it off deletes their data.
    AllowedValues: ["off", "on"]
  UpstreamTimeoutMs:
    Type: Number
    Default: 15000
    MinValue: 1
    MaxValue: 600000
  SettleSeconds:
    Type: Number
    Default: 300
    Description: How long a write that got no answer may still land.
    MinValue: 1
    MaxValue: 86400
  ThrottleRate:
    Type: Number
    Default: 100
    Description: Requests a second at the gateway. One tool call from n8n takes several.
    MinValue: 1
  ThrottleBurst:
    Type: Number
    Default: 200
    MinValue: 1
  MemoryMb:
    Type: Number
    Default: 128
    MinValue: 128
    MaxValue: 3008
  ReservedConcurrency:
    Type: Number
    Default: 0
    Description: Instances reserved for each function, and its cap. 0 reserves none, as a new AWS account requires.
    MinValue: 0
  LogRetentionDays:
    Type: Number
    Default: 30
    AllowedValues: [1, 3, 5, 7, 14, 30, 60, 90, 120, 150, 180, 365]
  AlarmEmail:
    Type: String
    Default: ""
    Description: Where alarms go. AWS first sends a link to confirm.
    AllowedPattern: '([^@\s]+@[^@\s]+\.[^@\s]+)?'
    ConstraintDescription: must be one e-mail address
  ReuseKeptData:
    Type: String
    Default: "false"
    Description: Set to true, for good, to deploy a deleted clinic again on the secrets and ledger that it left.
    AllowedValues: ["false", "true"]

Rules:
  ZproIsReachable:
    RuleCondition: !Equals [!Ref Provider, zpro]
    Assertions:
      - Assert: !Not [!Equals [!Ref ZproBaseUrl, ""]]
        AssertDescription: Provider zpro needs ZproBaseUrl
  OverlapsNeedNoHours:
    RuleCondition: !And [!Equals [!Ref Provider, zpro], !Equals [!Ref ZproOverlaps, allow]]
    Assertions:
      - Assert: !Equals [!Ref ZproOpeningHours, ""]
        AssertDescription: ZproOverlaps allow needs ZproOpeningHours to be empty
  KlingoIsReachable:
    RuleCondition: !Equals [!Ref Provider, klingo]
    Assertions:
      - Assert: !Not [!Equals [!Ref KlingoBaseUrl, ""]]
        AssertDescription: Provider klingo needs KlingoBaseUrl
  HoldFlowOnlyHolds:
    RuleCondition: !And [!Equals [!Ref Provider, klingo], !Equals [!Ref KlingoFlow, hold]]
    Assertions:
      - Assert: !Equals [!Ref KlingoNewPatients, "off"]
        AssertDescription: KlingoNewPatients needs KlingoFlow book
      - Assert: !Equals [!Ref Reminders, "off"]
        AssertDescription: Reminders needs KlingoFlow book
  ClinicallIsReachableAndOnlyBooks:
    RuleCondition: !Equals [!Ref Provider, clinicall]
    Assertions:
      - Assert: !Not [!Equals [!Ref ClinicallBaseUrl, ""]]
        AssertDescription: Provider clinicall needs ClinicallBaseUrl
      - Assert: !Not [!Equals [!Ref ClinicallTenantId, ""]]
        AssertDescription: Provider clinicall needs ClinicallTenantId
      - Assert: !Not [!Equals [!Ref ClinicallLogin, ""]]
        AssertDescription: Provider clinicall needs ClinicallLogin
      - Assert: !Not [!Equals [!Ref ClinicallInsuranceId, ""]]
        AssertDescription: Provider clinicall needs ClinicallInsuranceId
      - Assert: !Not [!Equals [!Ref ClinicallProcedureId, ""]]
        AssertDescription: Provider clinicall needs ClinicallProcedureId
      - Assert: !And [!Equals [!Ref SelfService, "off"], !Equals [!Ref Reminders, "off"]]
        AssertDescription: Provider clinicall needs SelfService and Reminders to be off
  GoogleHasACalendarAndHours:
    RuleCondition: !Equals [!Ref Provider, google]
    Assertions:
      - Assert: !Not [!Equals [!Ref GoogleCalendarId, ""]]
        AssertDescription: Provider google needs GoogleCalendarId
      - Assert: !Equals [!Ref ClinicProfile, "on"]
        AssertDescription: Provider google needs ClinicProfile to be on, since the profile gives the hours
  RemindedPatientsCanAnswer:
    RuleCondition: !Equals [!Ref Reminders, "on"]
    Assertions:
      - Assert: !Not [!Equals [!Ref SelfService, "off"]]
        AssertDescription: Reminders needs SelfService to be on or unverified

Conditions:
  IsZpro: !Equals [!Ref Provider, zpro]
  IsKlingo: !Equals [!Ref Provider, klingo]
  IsClinicall: !Equals [!Ref Provider, clinicall]
  IsGoogle: !Equals [!Ref Provider, google]
  IsFeegow: !Equals [!Ref Provider, feegow]
  HasProfile: !Equals [!Ref ClinicProfile, "on"]
  HasReminders: !Equals [!Ref Reminders, "on"]
  HasReception: !Equals [!Ref Reception, "on"]
  HasStaffToken: !Or [!Condition HasReminders, !Condition HasReception]
  RemindsWithProfile: !And [!Condition HasReminders, !Condition HasProfile]
  RegistersPatients: !Or
    - !And [!Condition IsKlingo, !Equals [!Ref KlingoNewPatients, "on"]]
    - !And [!Condition IsFeegow, !Equals [!Ref FeegowNewPatients, "on"]]
  HasSelfService: !And
    - !Not [!Equals [!Ref SelfService, "off"]]
    - !Not [!And [!Condition IsKlingo, !Equals [!Ref KlingoFlow, hold]]]
  LimitsGuesses: !And [!Condition HasSelfService, !Equals [!Ref SelfService, unverified]]
  HasAlarmEmail: !Not [!Equals [!Ref AlarmEmail, ""]]
  ReservesConcurrency: !Not [!Equals [!Ref ReservedConcurrency, "0"]]
  CreatesData: !Equals [!Ref ReuseKeptData, "false"]

Globals:
  Function:
    Runtime: provided.al2023
    Handler: bootstrap
    Architectures: [x86_64]
    MemorySize: !Ref MemoryMb
    # Each layer outlasts the one inside it: see docs/architecture.md.
    Timeout: 26
    ReservedConcurrentExecutions: !If [ReservesConcurrency, !Ref ReservedConcurrency, !Ref AWS::NoValue]
    LoggingConfig:
      LogGroup: !Ref LogGroup
      LogFormat: JSON
    Environment:
      Variables:
        CLINIC_ID: !Ref ClinicId
        CLINIC_TIMEZONE: !Ref ClinicTimezone
        CLINIC_PROFILE: !Ref ClinicProfile
        PROVIDER: !Ref Provider
        ZPRO_BASE_URL: !Ref ZproBaseUrl
        ZPRO_API_ID: !Ref ZproApiId
        ZPRO_SLOT_MINUTES: !Ref ZproSlotMinutes
        ZPRO_OPENING_HOURS: !Ref ZproOpeningHours
        ZPRO_CLOSED_DATES: !Ref ZproClosedDates
        ZPRO_OVERLAPS: !Ref ZproOverlaps
        KLINGO_BASE_URL: !Ref KlingoBaseUrl
        KLINGO_FLOW: !Ref KlingoFlow
        KLINGO_NEW_PATIENTS: !Ref KlingoNewPatients
        CLINICALL_BASE_URL: !Ref ClinicallBaseUrl
        CLINICALL_TENANT_ID: !Ref ClinicallTenantId
        CLINICALL_LOGIN: !Ref ClinicallLogin
        CLINICALL_INSURANCE_ID: !Ref ClinicallInsuranceId
        CLINICALL_PROCEDURE_ID: !Ref ClinicallProcedureId
        GOOGLE_CALENDAR_ID: !Ref GoogleCalendarId
        GOOGLE_BASE_URL: !Ref GoogleBaseUrl
        FEEGOW_BASE_URL: !Ref FeegowBaseUrl
        FEEGOW_UNIT_ID: !Ref FeegowUnitId
        FEEGOW_CHANNEL_ID: !Ref FeegowChannelId
        FEEGOW_NEW_PATIENTS: !Ref FeegowNewPatients
        SELF_SERVICE: !Ref SelfService
        REMINDERS: !Ref Reminders
        RECEPTION: !Ref Reception
        UPSTREAM_TIMEOUT_MS: !Ref UpstreamTimeoutMs
        SETTLE_SECONDS: !Ref SettleSeconds
        LEDGER_TABLE: !Sub agenda-${ClinicId}-ledger

Resources:
  # ---- Data, which outlives the stack ----
  # The rest of the template reaches these by name, never by Ref, so that ReuseKeptData can leave them out.
  # Never edit a Name or a GenerateSecretString: the next update would give every clinic a new value.
  # The profile's secret is not here: `agenda profile push` makes it, so that it can be stored before it is needed.

  McpToken:
    Type: AWS::SecretsManager::Secret
    Condition: CreatesData
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      Name: !Sub agenda/${ClinicId}/mcp-token
      Description: What MCP clients present. See agenda token --help.
      GenerateSecretString:
        PasswordLength: 48
        ExcludePunctuation: true
        ExcludeCharacters: '!"#$%&''()*+,-./:;<=>?@[\]^_`{|}~' # ministack ignores the line above

  ProviderToken:
    Type: AWS::SecretsManager::Secret
    Condition: CreatesData
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      Name: !Sub agenda/${ClinicId}/provider-token
      Description: The Z-PRO or Klingo token. Empty until agenda token set-provider stores it.

  LedgerKey:
    Type: AWS::SecretsManager::Secret
    Condition: CreatesData
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      Name: !Sub agenda/${ClinicId}/ledger-key
      Description: Derives the ledger's keys. With another value, the ledger forgets every booking.
      GenerateSecretString:
        PasswordLength: 64
        ExcludePunctuation: true
        ExcludeCharacters: '!"#$%&''()*+,-./:;<=>?@[\]^_`{|}~'

  Ledger:
    Type: AWS::DynamoDB::Table
    Condition: CreatesData
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      TableName: !Sub agenda-${ClinicId}-ledger
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions: [{ AttributeName: id, AttributeType: S }]
      KeySchema: [{ AttributeName: id, KeyType: HASH }]
      TimeToLiveSpecification: { AttributeName: expires_at, Enabled: true }

  # ---- Gateway ----
  # Written out because ministack, which the tests deploy to, gives AWS::Serverless::HttpApi no routes.

  Api:
    Type: AWS::ApiGatewayV2::Api
    Properties:
      Name: !Sub agenda-${ClinicId}
      ProtocolType: HTTP

  Stage:
    Type: AWS::ApiGatewayV2::Stage
    Properties:
      ApiId: !Ref Api
      StageName: $default
      AutoDeploy: true
      DefaultRouteSettings:
        ThrottlingRateLimit: !Ref ThrottleRate
        ThrottlingBurstLimit: !Ref ThrottleBurst

  Integration:
    Type: AWS::ApiGatewayV2::Integration
    Properties:
      ApiId: !Ref Api
      IntegrationType: AWS_PROXY
      IntegrationUri: !GetAtt Router.Arn
      PayloadFormatVersion: "2.0"
      TimeoutInMillis: 30000

  # Any method: n8n aborts a call when its GET meets the gateway's 404 instead of the router's 405.
  Route:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref Api
      RouteKey: ANY /{proxy+}
      Target: !Sub integrations/${Integration}

  GatewayInvokesRouter:
    Type: AWS::Lambda::Permission
    Properties:
      Action: lambda:InvokeFunction
      FunctionName: !Ref Router
      Principal: apigateway.amazonaws.com
      SourceArn: !Sub arn:${AWS::Partition}:execute-api:${AWS::Region}:${AWS::AccountId}:${Api}/*

  # ---- The staff's routes: the day's list and reception ----

  # Not kept, so that turning both off ends its cost, and turning one on never finds the name taken.
  StaffToken:
    Type: AWS::SecretsManager::Secret
    Condition: HasStaffToken
    DeletionPolicy: Delete
    UpdateReplacePolicy: Delete
    Properties:
      Name: !Sub agenda/${ClinicId}/staff-token
      Description: What a workflow presents at /reminders. See agenda token --help.
      GenerateSecretString:
        PasswordLength: 48
        ExcludePunctuation: true
        ExcludeCharacters: '!"#$%&''()*+,-./:;<=>?@[\]^_`{|}~'

  RemindersIntegration:
    Type: AWS::ApiGatewayV2::Integration
    Condition: HasReminders
    Properties:
      ApiId: !Ref Api
      IntegrationType: AWS_PROXY
      IntegrationUri: !GetAtt Lembretes.Arn
      PayloadFormatVersion: "2.0"
      TimeoutInMillis: 30000

  # It is more specific than the router's route, so the router never sees the list or the staff token.
  RemindersRoute:
    Type: AWS::ApiGatewayV2::Route
    Condition: HasReminders
    Properties:
      ApiId: !Ref Api
      RouteKey: ANY /reminders
      Target: !Sub integrations/${RemindersIntegration}

  GatewayInvokesLembretes:
    Type: AWS::Lambda::Permission
    Condition: HasReminders
    Properties:
      Action: lambda:InvokeFunction
      FunctionName: !Ref Lembretes
      Principal: apigateway.amazonaws.com
      SourceArn: !Sub arn:${AWS::Partition}:execute-api:${AWS::Region}:${AWS::AccountId}:${Api}/*/*/reminders

  # Reception's items and counts. It holds patients' data, so it is not kept once nobody can close or read them.
  ReceptionTable:
    Type: AWS::DynamoDB::Table
    Condition: HasReception
    DeletionPolicy: Delete
    UpdateReplacePolicy: Delete
    Properties:
      TableName: !Sub agenda-${ClinicId}-reception
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions: [{ AttributeName: shelf, AttributeType: S }, { AttributeName: id, AttributeType: S }]
      KeySchema: [{ AttributeName: shelf, KeyType: HASH }, { AttributeName: id, KeyType: RANGE }]
      TimeToLiveSpecification: { AttributeName: expires_at, Enabled: true }

  ReceptionIntegration:
    Type: AWS::ApiGatewayV2::Integration
    Condition: HasReception
    Properties:
      ApiId: !Ref Api
      IntegrationType: AWS_PROXY
      IntegrationUri: !GetAtt Recepcao.Arn
      PayloadFormatVersion: "2.0"
      TimeoutInMillis: 30000

  InboxRoute:
    Type: AWS::ApiGatewayV2::Route
    Condition: HasReception
    Properties:
      ApiId: !Ref Api
      RouteKey: ANY /inbox
      Target: !Sub integrations/${ReceptionIntegration}

  InboxItemRoute:
    Type: AWS::ApiGatewayV2::Route
    Condition: HasReception
    Properties:
      ApiId: !Ref Api
      RouteKey: ANY /inbox/{proxy+}
      Target: !Sub integrations/${ReceptionIntegration}

  ReportRoute:
    Type: AWS::ApiGatewayV2::Route
    Condition: HasReception
    Properties:
      ApiId: !Ref Api
      RouteKey: ANY /report
      Target: !Sub integrations/${ReceptionIntegration}

  ReceptionPageRoute:
    Type: AWS::ApiGatewayV2::Route
    Condition: HasReception
    Properties:
      ApiId: !Ref Api
      RouteKey: ANY /recepcao
      Target: !Sub integrations/${ReceptionIntegration}

  ReceptionViewsRoute:
    Type: AWS::ApiGatewayV2::Route
    Condition: HasReception
    Properties:
      ApiId: !Ref Api
      RouteKey: ANY /recepcao/{proxy+}
      Target: !Sub integrations/${ReceptionIntegration}

  GatewayInvokesRecepcao:
    Type: AWS::Lambda::Permission
    Condition: HasReception
    Properties:
      Action: lambda:InvokeFunction
      FunctionName: !Ref Recepcao
      Principal: apigateway.amazonaws.com
      SourceArn: !Sub arn:${AWS::Partition}:execute-api:${AWS::Region}:${AWS::AccountId}:${Api}/*

  # ---- Functions ----
  # All build from the workspace's root, so that their dependencies compile once.
  # The empty token variables are read only under `sam local`, whose --env-vars sets only what is declared.

  Router:
    Type: AWS::Serverless::Function
    Metadata: { BuildMethod: rust-cargolambda, BuildProperties: { Binary: router } }
    Properties:
      FunctionName: !Sub agenda-${ClinicId}-router
      CodeUri: .
      Role: !GetAtt RouterRole.Arn
      Timeout: 28
      Environment:
        Variables:
          MCP_TOKEN: ""
          MCP_URL: !Sub https://${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix}/mcp

  ZproAgendar:
    Type: AWS::Serverless::Function
    Condition: IsZpro
    Metadata: { BuildMethod: rust-cargolambda, BuildProperties: { Binary: zpro-agendar } }
    Properties:
      FunctionName: !Sub agenda-${ClinicId}-zpro-agendar
      CodeUri: .
      Role: !GetAtt ZproAgendarRole.Arn
      Environment:
        Variables: { ZPRO_API_TOKEN: "" }

  KlingoAgendar:
    Type: AWS::Serverless::Function
    Condition: IsKlingo
    Metadata: { BuildMethod: rust-cargolambda, BuildProperties: { Binary: klingo-agendar } }
    Properties:
      FunctionName: !Sub agenda-${ClinicId}-klingo-agendar
      CodeUri: .
      Role: !GetAtt KlingoAgendarRole.Arn
      Environment:
        Variables: { KLINGO_APP_TOKEN: "" }

  ClinicallAgendar:
    Type: AWS::Serverless::Function
    Condition: IsClinicall
    Metadata: { BuildMethod: rust-cargolambda, BuildProperties: { Binary: clinicall-agendar } }
    Properties:
      FunctionName: !Sub agenda-${ClinicId}-clinicall-agendar
      CodeUri: .
      Role: !GetAtt ClinicallAgendarRole.Arn
      Environment:
        Variables: { CLINICALL_PASSWORD: "" }

  GoogleAgendar:
    Type: AWS::Serverless::Function
    Condition: IsGoogle
    Metadata: { BuildMethod: rust-cargolambda, BuildProperties: { Binary: google-agendar } }
    Properties:
      FunctionName: !Sub agenda-${ClinicId}-google-agendar
      CodeUri: .
      Role: !GetAtt GoogleAgendarRole.Arn
      Environment:
        Variables: { GOOGLE_SERVICE_ACCOUNT: "" }

  FeegowAgendar:
    Type: AWS::Serverless::Function
    Condition: IsFeegow
    Metadata: { BuildMethod: rust-cargolambda, BuildProperties: { Binary: feegow-agendar } }
    Properties:
      FunctionName: !Sub agenda-${ClinicId}-feegow-agendar
      CodeUri: .
      Role: !GetAtt FeegowAgendarRole.Arn
      Environment:
        Variables: { FEEGOW_TOKEN: "" }

  Consultar:
    Type: AWS::Serverless::Function
    Metadata: { BuildMethod: rust-cargolambda, BuildProperties: { Binary: consultar } }
    Properties:
      FunctionName: !Sub agenda-${ClinicId}-consultar
      CodeUri: .
      Role: !GetAtt ConsultarRole.Arn
      Environment:
        Variables: { ZPRO_API_TOKEN: "", KLINGO_APP_TOKEN: "", GOOGLE_SERVICE_ACCOUNT: "", FEEGOW_TOKEN: "", CLINICALL_PASSWORD: "" }

  Cancelar:
    Type: AWS::Serverless::Function
    Condition: HasSelfService
    Metadata: { BuildMethod: rust-cargolambda, BuildProperties: { Binary: cancelar } }
    Properties:
      FunctionName: !Sub agenda-${ClinicId}-cancelar
      CodeUri: .
      Role: !GetAtt CancelarRole.Arn
      Environment:
        Variables: { ZPRO_API_TOKEN: "", KLINGO_APP_TOKEN: "", GOOGLE_SERVICE_ACCOUNT: "", FEEGOW_TOKEN: "" }

  Remarcar:
    Type: AWS::Serverless::Function
    Condition: HasSelfService
    Metadata: { BuildMethod: rust-cargolambda, BuildProperties: { Binary: remarcar } }
    Properties:
      FunctionName: !Sub agenda-${ClinicId}-remarcar
      CodeUri: .
      Role: !GetAtt RemarcarRole.Arn
      Environment:
        Variables: { ZPRO_API_TOKEN: "", KLINGO_APP_TOKEN: "", GOOGLE_SERVICE_ACCOUNT: "", FEEGOW_TOKEN: "" }

  Cadastrar:
    Type: AWS::Serverless::Function
    Condition: RegistersPatients
    Metadata: { BuildMethod: rust-cargolambda, BuildProperties: { Binary: cadastrar } }
    Properties:
      FunctionName: !Sub agenda-${ClinicId}-cadastrar
      CodeUri: .
      Role: !GetAtt CadastrarRole.Arn
      Environment:
        Variables: { KLINGO_APP_TOKEN: "", FEEGOW_TOKEN: "" }

  Confirmar:
    Type: AWS::Serverless::Function
    Condition: HasReminders
    Metadata: { BuildMethod: rust-cargolambda, BuildProperties: { Binary: confirmar } }
    Properties:
      FunctionName: !Sub agenda-${ClinicId}-confirmar
      CodeUri: .
      Role: !GetAtt ConfirmarRole.Arn
      Environment:
        Variables: { ZPRO_API_TOKEN: "", KLINGO_APP_TOKEN: "", GOOGLE_SERVICE_ACCOUNT: "", FEEGOW_TOKEN: "" }

  Lembretes:
    Type: AWS::Serverless::Function
    Condition: HasReminders
    Metadata: { BuildMethod: rust-cargolambda, BuildProperties: { Binary: lembretes } }
    Properties:
      FunctionName: !Sub agenda-${ClinicId}-lembretes
      CodeUri: .
      Role: !GetAtt LembretesRole.Arn
      Environment:
        Variables: { ZPRO_API_TOKEN: "", KLINGO_APP_TOKEN: "", GOOGLE_SERVICE_ACCOUNT: "", FEEGOW_TOKEN: "", STAFF_TOKEN: "" }

  Encaminhar:
    Type: AWS::Serverless::Function
    Condition: HasReception
    Metadata: { BuildMethod: rust-cargolambda, BuildProperties: { Binary: encaminhar } }
    Properties:
      FunctionName: !Sub agenda-${ClinicId}-encaminhar
      CodeUri: .
      Role: !GetAtt EncaminharRole.Arn

  Recepcao:
    Type: AWS::Serverless::Function
    Condition: HasReception
    Metadata: { BuildMethod: rust-cargolambda, BuildProperties: { Binary: recepcao } }
    Properties:
      FunctionName: !Sub agenda-${ClinicId}-recepcao
      CodeUri: .
      Role: !GetAtt RecepcaoRole.Arn
      Environment:
        Variables: { ZPRO_API_TOKEN: "", KLINGO_APP_TOKEN: "", GOOGLE_SERVICE_ACCOUNT: "", FEEGOW_TOKEN: "", STAFF_TOKEN: "" }

  # ---- Permissions ----
  # SAM's own roles may create and write any log group in the account, so each function has one of these.
  # A secret's ARN ends in six random characters, hence -??????.

  RouterRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{ Effect: Allow, Action: "sts:AssumeRole", Principal: { Service: lambda.amazonaws.com } }]
      ManagedPolicyArns: [!Ref WriteLogs, !Ref RouteCalls]

  ZproAgendarRole:
    Type: AWS::IAM::Role
    Condition: IsZpro
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{ Effect: Allow, Action: "sts:AssumeRole", Principal: { Service: lambda.amazonaws.com } }]
      ManagedPolicyArns:
        - !Ref WriteLogs
        - !Ref ReadProviderToken
        - !Ref UseLedger
        - !If [HasProfile, !Ref ReadProfile, !Ref AWS::NoValue]
        - !If [HasReception, !Ref FileItems, !Ref AWS::NoValue]

  KlingoAgendarRole:
    Type: AWS::IAM::Role
    Condition: IsKlingo
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{ Effect: Allow, Action: "sts:AssumeRole", Principal: { Service: lambda.amazonaws.com } }]
      ManagedPolicyArns:
        - !Ref WriteLogs
        - !Ref ReadProviderToken
        - !Ref UseLedger
        - !If [HasProfile, !Ref ReadProfile, !Ref AWS::NoValue]
        - !If [HasReception, !Ref FileItems, !Ref AWS::NoValue]

  ClinicallAgendarRole:
    Type: AWS::IAM::Role
    Condition: IsClinicall
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{ Effect: Allow, Action: "sts:AssumeRole", Principal: { Service: lambda.amazonaws.com } }]
      ManagedPolicyArns:
        - !Ref WriteLogs
        - !Ref ReadProviderToken
        - !Ref UseLedger
        - !If [HasProfile, !Ref ReadProfile, !Ref AWS::NoValue]
        - !If [HasReception, !Ref FileItems, !Ref AWS::NoValue]

  GoogleAgendarRole:
    Type: AWS::IAM::Role
    Condition: IsGoogle
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{ Effect: Allow, Action: "sts:AssumeRole", Principal: { Service: lambda.amazonaws.com } }]
      ManagedPolicyArns:
        - !Ref WriteLogs
        - !Ref ReadProviderToken
        - !Ref UseLedger
        - !If [HasProfile, !Ref ReadProfile, !Ref AWS::NoValue]
        - !If [HasReception, !Ref FileItems, !Ref AWS::NoValue]

  FeegowAgendarRole:
    Type: AWS::IAM::Role
    Condition: IsFeegow
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{ Effect: Allow, Action: "sts:AssumeRole", Principal: { Service: lambda.amazonaws.com } }]
      ManagedPolicyArns:
        - !Ref WriteLogs
        - !Ref ReadProviderToken
        - !Ref UseLedger
        - !If [HasProfile, !Ref ReadProfile, !Ref AWS::NoValue]
        - !If [HasReception, !Ref FileItems, !Ref AWS::NoValue]

  ConsultarRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{ Effect: Allow, Action: "sts:AssumeRole", Principal: { Service: lambda.amazonaws.com } }]
      ManagedPolicyArns:
        - !Ref WriteLogs
        - !Ref ReadProviderToken
        - !Ref ReadLedger
        - !If [LimitsGuesses, !Ref CountGuesses, !Ref AWS::NoValue]
        - !If [HasProfile, !Ref ReadProfile, !Ref AWS::NoValue]
        - !If [HasReception, !Ref FileItems, !Ref AWS::NoValue]

  CancelarRole:
    Type: AWS::IAM::Role
    Condition: HasSelfService
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{ Effect: Allow, Action: "sts:AssumeRole", Principal: { Service: lambda.amazonaws.com } }]
      ManagedPolicyArns:
        - !Ref WriteLogs
        - !Ref ReadProviderToken
        - !Ref UseLedger
        - !If [HasProfile, !Ref ReadProfile, !Ref AWS::NoValue]
        - !If [HasReception, !Ref FileItems, !Ref AWS::NoValue]

  RemarcarRole:
    Type: AWS::IAM::Role
    Condition: HasSelfService
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{ Effect: Allow, Action: "sts:AssumeRole", Principal: { Service: lambda.amazonaws.com } }]
      ManagedPolicyArns:
        - !Ref WriteLogs
        - !Ref ReadProviderToken
        - !Ref UseLedger
        - !If [HasProfile, !Ref ReadProfile, !Ref AWS::NoValue]
        - !If [HasReception, !Ref FileItems, !Ref AWS::NoValue]

  CadastrarRole:
    Type: AWS::IAM::Role
    Condition: RegistersPatients
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{ Effect: Allow, Action: "sts:AssumeRole", Principal: { Service: lambda.amazonaws.com } }]
      ManagedPolicyArns:
        - !Ref WriteLogs
        - !Ref ReadProviderToken
        - !Ref UseLedger
        - !If [HasProfile, !Ref ReadProfile, !Ref AWS::NoValue]
        - !If [HasReception, !Ref FileItems, !Ref AWS::NoValue]

  ConfirmarRole:
    Type: AWS::IAM::Role
    Condition: HasReminders
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{ Effect: Allow, Action: "sts:AssumeRole", Principal: { Service: lambda.amazonaws.com } }]
      ManagedPolicyArns:
        - !Ref WriteLogs
        - !Ref ReadProviderToken
        - !Ref UseLedger
        - !If [HasProfile, !Ref ReadProfile, !Ref AWS::NoValue]
        - !If [HasReception, !Ref FileItems, !Ref AWS::NoValue]

  LembretesRole:
    Type: AWS::IAM::Role
    Condition: HasReminders
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{ Effect: Allow, Action: "sts:AssumeRole", Principal: { Service: lambda.amazonaws.com } }]
      ManagedPolicyArns:
        - !Ref WriteLogs
        - !Ref ReadProviderToken
        - !Ref ReadLedger
        - !Ref ReadStaffToken
        - !If [HasProfile, !Ref ReadProfile, !Ref AWS::NoValue]
        - !If [HasReception, !Ref FileItems, !Ref AWS::NoValue]

  EncaminharRole:
    Type: AWS::IAM::Role
    Condition: HasReception
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{ Effect: Allow, Action: "sts:AssumeRole", Principal: { Service: lambda.amazonaws.com } }]
      ManagedPolicyArns:
        - !Ref WriteLogs
        - !Ref FileItems
        - !Ref ListItems

  RecepcaoRole:
    Type: AWS::IAM::Role
    Condition: HasReception
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{ Effect: Allow, Action: "sts:AssumeRole", Principal: { Service: lambda.amazonaws.com } }]
      ManagedPolicyArns:
        - !Ref WriteLogs
        - !Ref FileItems
        - !Ref ListItems
        - !Ref ReadStaffToken
        - !Ref UseLedger
        - !Ref ScanLedger
        - !If [HasReminders, !Ref ReadProviderToken, !Ref AWS::NoValue]
        - !If [RemindsWithProfile, !Ref ReadProfile, !Ref AWS::NoValue]

  WriteLogs:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: ["logs:CreateLogStream", "logs:PutLogEvents"]
            Resource: !GetAtt LogGroup.Arn

  RouteCalls:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: secretsmanager:GetSecretValue
            Resource: !Sub arn:${AWS::Partition}:secretsmanager:${AWS::Region}:${AWS::AccountId}:secret:agenda/${ClinicId}/mcp-token-??????
          # One by one: agenda-centro-* would also match the functions of the clinic centro-sul.
          - Effect: Allow
            Action: lambda:InvokeFunction
            Resource:
              - !If [IsZpro, !GetAtt ZproAgendar.Arn, !Ref AWS::NoValue]
              - !If [IsKlingo, !GetAtt KlingoAgendar.Arn, !Ref AWS::NoValue]
              - !If [IsClinicall, !GetAtt ClinicallAgendar.Arn, !Ref AWS::NoValue]
              - !If [IsGoogle, !GetAtt GoogleAgendar.Arn, !Ref AWS::NoValue]
              - !If [IsFeegow, !GetAtt FeegowAgendar.Arn, !Ref AWS::NoValue]
              - !GetAtt Consultar.Arn
              - !If [HasSelfService, !GetAtt Cancelar.Arn, !Ref AWS::NoValue]
              - !If [HasSelfService, !GetAtt Remarcar.Arn, !Ref AWS::NoValue]
              - !If [RegistersPatients, !GetAtt Cadastrar.Arn, !Ref AWS::NoValue]
              - !If [HasReminders, !GetAtt Confirmar.Arn, !Ref AWS::NoValue]
              - !If [HasReception, !GetAtt Encaminhar.Arn, !Ref AWS::NoValue]

  ReadProviderToken:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: secretsmanager:GetSecretValue
            Resource: !Sub arn:${AWS::Partition}:secretsmanager:${AWS::Region}:${AWS::AccountId}:secret:agenda/${ClinicId}/provider-token-??????

  ReadProfile:
    Type: AWS::IAM::ManagedPolicy
    Condition: HasProfile
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: secretsmanager:GetSecretValue
            Resource: !Sub arn:${AWS::Partition}:secretsmanager:${AWS::Region}:${AWS::AccountId}:secret:agenda/${ClinicId}/profile-??????

  ReadStaffToken:
    Type: AWS::IAM::ManagedPolicy
    Condition: HasStaffToken
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: secretsmanager:GetSecretValue
            Resource: !Sub arn:${AWS::Partition}:secretsmanager:${AWS::Region}:${AWS::AccountId}:secret:agenda/${ClinicId}/staff-token-??????

  # A transaction has no action of its own: it needs GetItem or PutItem for each of its items.
  ReadLedger:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: secretsmanager:GetSecretValue
            Resource: !Sub arn:${AWS::Partition}:secretsmanager:${AWS::Region}:${AWS::AccountId}:secret:agenda/${ClinicId}/ledger-key-??????
          - Effect: Allow
            Action: dynamodb:GetItem
            Resource: !Sub arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/agenda-${ClinicId}-ledger

  UseLedger:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: secretsmanager:GetSecretValue
            Resource: !Sub arn:${AWS::Partition}:secretsmanager:${AWS::Region}:${AWS::AccountId}:secret:agenda/${ClinicId}/ledger-key-??????
          - Effect: Allow
            Action: ["dynamodb:GetItem", "dynamodb:PutItem"]
            Resource: !Sub arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/agenda-${ClinicId}-ledger

  # A function that only reads may count a wrong guess, and still cannot write a claim.
  CountGuesses:
    Type: AWS::IAM::ManagedPolicy
    Condition: LimitsGuesses
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: dynamodb:PutItem
            Resource: !Sub arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/agenda-${ClinicId}-ledger
            Condition:
              ForAllValues:StringLike: { "dynamodb:LeadingKeys": ["guesses#*"] }

  # To find the write that reception settles.
  ScanLedger:
    Type: AWS::IAM::ManagedPolicy
    Condition: HasReception
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: dynamodb:Scan
            Resource: !Sub arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/agenda-${ClinicId}-ledger

  # Items are sealed under a key that is derived from the ledger's.
  FileItems:
    Type: AWS::IAM::ManagedPolicy
    Condition: HasReception
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: secretsmanager:GetSecretValue
            Resource: !Sub arn:${AWS::Partition}:secretsmanager:${AWS::Region}:${AWS::AccountId}:secret:agenda/${ClinicId}/ledger-key-??????
          - Effect: Allow
            Action: ["dynamodb:GetItem", "dynamodb:PutItem", "dynamodb:UpdateItem", "dynamodb:DeleteItem"]
            Resource: !GetAtt ReceptionTable.Arn

  ListItems:
    Type: AWS::IAM::ManagedPolicy
    Condition: HasReception
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: dynamodb:Query
            Resource: !GetAtt ReceptionTable.Arn

  # ---- Logs and alarms (docs/operations.md gives the action for each) ----

  LogGroup:
    Type: AWS::Logs::LogGroup
    Properties:
      LogGroupName: !Sub /agenda/${ClinicId}
      RetentionInDays: !Ref LogRetentionDays

  AlarmTopic:
    Type: AWS::SNS::Topic
    Condition: HasAlarmEmail
    Properties:
      Subscription: [{ Protocol: email, Endpoint: !Ref AlarmEmail }]

  UncertainOutcomesFilter:
    Type: AWS::Logs::MetricFilter
    Properties:
      LogGroupName: !Ref LogGroup
      FilterPattern: '{ ($.outcome = "unknown") || ($.outcome = "unmapped") }'
      MetricTransformations:
        - { MetricNamespace: !Sub "agenda/${ClinicId}", MetricName: UncertainOutcomes, MetricValue: "1" }

  UncertainOutcomesAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmName: !Sub agenda-${ClinicId}-uncertain-outcome
      AlarmDescription: !Sub >-
        A write got no clear answer from the provider. Run: agenda pending list --clinic ${ClinicId}
      Namespace: !Sub agenda/${ClinicId}
      MetricName: UncertainOutcomes
      Statistic: Sum
      Period: 60
      EvaluationPeriods: 1
      Threshold: 0
      ComparisonOperator: GreaterThanThreshold
      TreatMissingData: notBreaching
      AlarmActions: !If [HasAlarmEmail, [!Ref AlarmTopic], !Ref AWS::NoValue]

  ProviderAuthFailuresFilter:
    Type: AWS::Logs::MetricFilter
    Properties:
      LogGroupName: !Ref LogGroup
      FilterPattern: '{ $.code = "AUTHENTICATION_ERROR" }'
      MetricTransformations:
        - { MetricNamespace: !Sub "agenda/${ClinicId}", MetricName: ProviderAuthFailures, MetricValue: "1" }

  ProviderAuthFailuresAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmName: !Sub agenda-${ClinicId}-provider-auth
      AlarmDescription: !Sub >-
        The provider refuses its token. Run: agenda token set-provider --clinic ${ClinicId}
      Namespace: !Sub agenda/${ClinicId}
      MetricName: ProviderAuthFailures
      Statistic: Sum
      Period: 60
      EvaluationPeriods: 1
      Threshold: 0
      ComparisonOperator: GreaterThanThreshold
      TreatMissingData: notBreaching
      AlarmActions: !If [HasAlarmEmail, [!Ref AlarmTopic], !Ref AWS::NoValue]

  FunctionErrorsFilter:
    Type: AWS::Logs::MetricFilter
    Properties:
      LogGroupName: !Ref LogGroup
      FilterPattern: '{ $.level = "ERROR" }'
      MetricTransformations:
        - { MetricNamespace: !Sub "agenda/${ClinicId}", MetricName: FunctionErrors, MetricValue: "1" }

  FunctionErrorsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmName: !Sub agenda-${ClinicId}-function-error
      AlarmDescription: !Sub >-
        A function, a secret or the ledger failed. Run: agenda doctor --clinic ${ClinicId}
      Namespace: !Sub agenda/${ClinicId}
      MetricName: FunctionErrors
      Statistic: Sum
      Period: 60
      EvaluationPeriods: 1
      Threshold: 0
      ComparisonOperator: GreaterThanThreshold
      TreatMissingData: notBreaching
      AlarmActions: !If [HasAlarmEmail, [!Ref AlarmTopic], !Ref AWS::NoValue]

  # A router that crashes or never starts writes no line, so these two use Lambda's own metrics.
  RouterErrorsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmName: !Sub agenda-${ClinicId}-router-error
      AlarmDescription: !Sub "The router crashed or timed out. Read the log group /agenda/${ClinicId}."
      Namespace: AWS/Lambda
      MetricName: Errors
      Dimensions: [{ Name: FunctionName, Value: !Ref Router }]
      Statistic: Sum
      Period: 60
      EvaluationPeriods: 1
      Threshold: 0
      ComparisonOperator: GreaterThanThreshold
      TreatMissingData: notBreaching
      AlarmActions: !If [HasAlarmEmail, [!Ref AlarmTopic], !Ref AWS::NoValue]

  RouterThrottlesAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmName: !Sub agenda-${ClinicId}-router-throttled
      AlarmDescription: Lambda refused requests. Raise the account's concurrency quota, or ReservedConcurrency.
      Namespace: AWS/Lambda
      MetricName: Throttles
      Dimensions: [{ Name: FunctionName, Value: !Ref Router }]
      Statistic: Sum
      Period: 60
      EvaluationPeriods: 1
      Threshold: 0
      ComparisonOperator: GreaterThanThreshold
      TreatMissingData: notBreaching
      AlarmActions: !If [HasAlarmEmail, [!Ref AlarmTopic], !Ref AWS::NoValue]

  # No router stands before these two functions to log that one was lost.
  RemindersErrorsAlarm:
    Type: AWS::CloudWatch::Alarm
    Condition: HasReminders
    Properties:
      AlarmName: !Sub agenda-${ClinicId}-reminders-error
      AlarmDescription: !Sub "The day's list crashed or timed out. Read the log group /agenda/${ClinicId}."
      Namespace: AWS/Lambda
      MetricName: Errors
      Dimensions: [{ Name: FunctionName, Value: !Ref Lembretes }]
      Statistic: Sum
      Period: 60
      EvaluationPeriods: 1
      Threshold: 0
      ComparisonOperator: GreaterThanThreshold
      TreatMissingData: notBreaching
      AlarmActions: !If [HasAlarmEmail, [!Ref AlarmTopic], !Ref AWS::NoValue]

  ReceptionErrorsAlarm:
    Type: AWS::CloudWatch::Alarm
    Condition: HasReception
    Properties:
      AlarmName: !Sub agenda-${ClinicId}-reception-error
      AlarmDescription: !Sub "Reception's page crashed or timed out. Read the log group /agenda/${ClinicId}."
      Namespace: AWS/Lambda
      MetricName: Errors
      Dimensions: [{ Name: FunctionName, Value: !Ref Recepcao }]
      Statistic: Sum
      Period: 60
      EvaluationPeriods: 1
      Threshold: 0
      ComparisonOperator: GreaterThanThreshold
      TreatMissingData: notBreaching
      AlarmActions: !If [HasAlarmEmail, [!Ref AlarmTopic], !Ref AWS::NoValue]

Outputs:
  McpUrl:
    Description: The endpoint for n8n's MCP Client
    Value: !Sub https://${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix}/mcp
  RemindersUrl:
    Condition: HasReminders
    Description: The day's list, for the reminders workflow
    Value: !Sub https://${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix}/reminders
  ReceptionUrl:
    Condition: HasReception
    Description: Reception's page
    Value: !Sub https://${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix}/recepcao
  ApiId:
    Description: The gateway's id
    Value: !Ref Api
  LogGroupName:
    Description: The logs of all the clinic's functions
    Value: !Ref LogGroup
  LedgerTable:
    Description: The ledger's DynamoDB table
    Value: !Sub agenda-${ClinicId}-ledger
