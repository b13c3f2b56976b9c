AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: agenda-mcp for one clinic. Name the stack agenda-<ClinicId>.

Parameters:
  ClinicId:
    Type: String
    Description: Names the clinic's functions, secrets and ledger. Never change it on a deployed stack.
    AllowedPattern: "[a-z0-9-]{1,40}"
    ConstraintDescription: must be up to 40 lower-case letters, digits and hyphens
  ClinicTimezone:
    Type: String
    Default: America/Sao_Paulo
    AllowedPattern: "UTC|[A-Za-z]+(/[A-Za-z0-9_+-]+){1,2}"
    ConstraintDescription: must be an IANA zone, such as America/Manaus
  Provider:
    Type: String
    AllowedValues: [zpro, klingo]
  ZproBaseUrl:
    Type: String
    Default: ""
    Description: The address of the Z-PRO API, without /v2/api/external.
    AllowedPattern: '((?!.*/v2/api/external)(https://[^\s/?#]+|http://127\.0\.0\.1:\d+)(/[^\s?#]*)?)?'
    ConstraintDescription: must be an https:// address, cut before /v2/api/external
  ZproApiId:
    Type: String
    Default: ""
    Description: What follows /v2/api/external/ in the address that Z-PRO shows. Not the token.
    AllowedPattern: '[^\s/]*'
    ConstraintDescription: must be the id alone, with no slash or space
  ZproSlotMinutes:
    Type: Number
    Default: 30
    MinValue: 5
    MaxValue: 480
  ZproOpeningHours:
    Type: String
    Default: ""
    Description: Turns on free slots and overlap checks, for a clinic with a single agenda.
    AllowedPattern: '(?i)(((seg(unda)?|ter(.a)?|qua(rta)?|qui(nta)?|sex(ta)?|s.b(ado)?|dom(ingo)?)(-|, ?| ))+([012]\d:[0-5]\d-[012]\d:[0-5]\d(, ?)?)+(; ?|$))*'
    ConstraintDescription: must look like seg-sex 08:00-12:00,13:00-18:00; sab 08:00-12:00
  ZproClosedDates:
    Type: String
    Default: ""
    AllowedPattern: '(\s*(\d{4}-\d\d-\d\d|\d\d/\d\d/\d{4})\s*(,\s*|$))*'
    ConstraintDescription: must be dates with commas between them, such as 2040-12-24,2040-12-25
  KlingoBaseUrl:
    Type: String
    Default: ""
    Description: Ends in /api for the real service.
    AllowedPattern: '((https://[^\s/?#]+|http://127\.0\.0\.1:\d+)(/[^\s?#]*)?)?'
    ConstraintDescription: must be an https:// address
  KlingoFlow:
    Type: String
    Default: book
    AllowedValues: [book, hold]
  SelfService:
    Type: String
    Default: "off"
    Description: Lets patients list, cancel and move their own appointments. Not with KlingoFlow hold.
    AllowedValues: ["off", "on", unverified]
  UpstreamTimeoutMs:
    Type: Number
    Default: 15000
    MinValue: 100
    MaxValue: 25000
  SettleSeconds:
    Type: Number
    Default: 300
    Description: How long a write that got no answer may still land.
    MinValue: 1
    MaxValue: 86400
  ThrottleRate:
    Type: Number
    Default: 100
    Description: Requests a second at the gateway. n8n sends 13 for one tool call.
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
      - Assert: !Not [!Equals [!Ref ZproApiId, ""]]
        AssertDescription: Provider zpro needs ZproApiId
  KlingoIsReachable:
    RuleCondition: !Equals [!Ref Provider, klingo]
    Assertions:
      - Assert: !Not [!Equals [!Ref KlingoBaseUrl, ""]]
        AssertDescription: Provider klingo needs KlingoBaseUrl

Conditions:
  IsZpro: !Equals [!Ref Provider, zpro]
  IsKlingo: !Equals [!Ref Provider, klingo]
  HasSelfService: !And
    - !Not [!Equals [!Ref SelfService, "off"]]
    - !Or [!Condition IsZpro, !Equals [!Ref KlingoFlow, book]]
  HasAlarmEmail: !Not [!Equals [!Ref AlarmEmail, ""]]
  ReservesConcurrency: !Not [!Equals [!Ref ReservedConcurrency, "0"]]
  CreatesData: !Equals [!Ref ReuseKeptData, "false"]

Globals:
  Function:
    Runtime: provided.al2023
    Handler: bootstrap
    Architectures: [x86_64]
    MemorySize: !Ref MemoryMb
    # Each layer outlasts the one inside it: tool call 25 s, tool function 26, router's wait 27, router 28, gateway 30.
    Timeout: 26
    ReservedConcurrentExecutions: !If [ReservesConcurrency, !Ref ReservedConcurrency, !Ref AWS::NoValue]
    LoggingConfig:
      LogGroup: !Ref LogGroup
      LogFormat: JSON
    Environment:
      Variables:
        CLINIC_ID: !Ref ClinicId
        CLINIC_TIMEZONE: !Ref ClinicTimezone
        PROVIDER: !Ref Provider
        ZPRO_BASE_URL: !Ref ZproBaseUrl
        ZPRO_API_ID: !Ref ZproApiId
        ZPRO_SLOT_MINUTES: !Ref ZproSlotMinutes
        ZPRO_OPENING_HOURS: !Ref ZproOpeningHours
        ZPRO_CLOSED_DATES: !Ref ZproClosedDates
        KLINGO_BASE_URL: !Ref KlingoBaseUrl
        KLINGO_FLOW: !Ref KlingoFlow
        SELF_SERVICE: !Ref SelfService
        UPSTREAM_TIMEOUT_MS: !Ref UpstreamTimeoutMs
        SETTLE_SECONDS: !Ref SettleSeconds
        LEDGER_TABLE: !Sub agenda-${ClinicId}-ledger

Resources:
  # ---- Data, which outlives the stack ----
  # The rest of the template reaches these by name, never by Ref, so that ReuseKeptData can leave them out.
  # Never edit a Name or a GenerateSecretString: the next update would give every clinic a new value.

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

  Consultar:
    Type: AWS::Serverless::Function
    Metadata: { BuildMethod: rust-cargolambda, BuildProperties: { Binary: consultar } }
    Properties:
      FunctionName: !Sub agenda-${ClinicId}-consultar
      CodeUri: .
      Role: !GetAtt ConsultarRole.Arn
      Environment:
        Variables: { ZPRO_API_TOKEN: "", KLINGO_APP_TOKEN: "" }

  Cancelar:
    Type: AWS::Serverless::Function
    Condition: HasSelfService
    Metadata: { BuildMethod: rust-cargolambda, BuildProperties: { Binary: cancelar } }
    Properties:
      FunctionName: !Sub agenda-${ClinicId}-cancelar
      CodeUri: .
      Role: !GetAtt CancelarRole.Arn
      Environment:
        Variables: { ZPRO_API_TOKEN: "", KLINGO_APP_TOKEN: "" }

  Remarcar:
    Type: AWS::Serverless::Function
    Condition: HasSelfService
    Metadata: { BuildMethod: rust-cargolambda, BuildProperties: { Binary: remarcar } }
    Properties:
      FunctionName: !Sub agenda-${ClinicId}-remarcar
      CodeUri: .
      Role: !GetAtt RemarcarRole.Arn
      Environment:
        Variables: { ZPRO_API_TOKEN: "", KLINGO_APP_TOKEN: "" }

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
      ManagedPolicyArns: [!Ref WriteLogs, !Ref ReadProviderToken, !Ref UseLedger]

  KlingoAgendarRole:
    Type: AWS::IAM::Role
    Condition: IsKlingo
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{ Effect: Allow, Action: "sts:AssumeRole", Principal: { Service: lambda.amazonaws.com } }]
      ManagedPolicyArns: [!Ref WriteLogs, !Ref ReadProviderToken, !Ref UseLedger]

  ConsultarRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{ Effect: Allow, Action: "sts:AssumeRole", Principal: { Service: lambda.amazonaws.com } }]
      ManagedPolicyArns: [!Ref WriteLogs, !Ref ReadProviderToken]

  CancelarRole:
    Type: AWS::IAM::Role
    Condition: HasSelfService
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{ Effect: Allow, Action: "sts:AssumeRole", Principal: { Service: lambda.amazonaws.com } }]
      ManagedPolicyArns: [!Ref WriteLogs, !Ref ReadProviderToken, !Ref UseLedger]

  RemarcarRole:
    Type: AWS::IAM::Role
    Condition: HasSelfService
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{ Effect: Allow, Action: "sts:AssumeRole", Principal: { Service: lambda.amazonaws.com } }]
      ManagedPolicyArns: [!Ref WriteLogs, !Ref ReadProviderToken, !Ref UseLedger]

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
              - !GetAtt Consultar.Arn
              - !If [HasSelfService, !GetAtt Cancelar.Arn, !Ref AWS::NoValue]
              - !If [HasSelfService, !GetAtt Remarcar.Arn, !Ref AWS::NoValue]

  ReadProviderToken:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: secretsmanager:GetSecretValue
            Resource: !Sub arn:${AWS::Partition}:secretsmanager:${AWS::Region}:${AWS::AccountId}:secret:agenda/${ClinicId}/provider-token-??????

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

Outputs:
  McpUrl:
    Description: The endpoint for n8n's MCP Client
    Value: !Sub https://${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix}/mcp
  ApiId:
    Description: The gateway's id
    Value: !Ref Api
  LogGroupName:
    Description: The logs of all the clinic's functions
    Value: !Ref LogGroup
  LedgerTable:
    Description: The ledger's DynamoDB table
    Value: !Sub agenda-${ClinicId}-ledger
