AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: Tickler, an assistant that you text to set reminders and recurring agent jobs

Parameters:
  Allow:
    Description: Who may write, as addresses, phone numbers or slack:TEAM, comma-separated
    Type: String
    Default: ""
  AdmitContacts:
    Description: Whether a contact's code lets in someone who is not allowed, as a contact only
    Type: String
    Default: "false"
    AllowedValues: ["true", "false"]
  Timezone:
    Description: The zone assumed for a new person, such as Europe/Berlin
    Type: String
    Default: ""
  TwilioSmsFrom:
    Description: The number that SMS is sent from
    Type: String
    Default: ""
  TwilioWhatsappFrom:
    Description: The number that WhatsApp messages are sent from
    Type: String
    Default: ""
  AlarmEmail:
    Description: Where alarms are sent; empty for nowhere
    Type: String
    Default: ""
    AllowedPattern: ^(\S+@\S+)?$
    ConstraintDescription: must be an email address, or empty
  PublicUrl:
    Description: A custom domain in front of the API; empty for the API's own address
    Type: String
    Default: ""
    AllowedPattern: ^(https://\S*[^/\s])?$
    ConstraintDescription: must start with https:// and not end with a slash, or be empty
  SecretsPath:
    Description: The Parameter Store path that holds the secrets
    Type: String
    Default: /tickler
    AllowedPattern: ^(/[\w.-]+)+$
    ConstraintDescription: must start with a slash and not end with one
  Architecture:
    Description: Must be what the layer was built for; make deploy ARCHITECTURE=... sets both
    Type: String
    Default: arm64
    AllowedValues: [arm64, x86_64]
  # A new account may run only 10 functions at once, and can reserve none. These defaults take 7,
  # so that the dispatcher and the webhooks always have the rest.
  InboxConcurrency:
    Description: The most messages answered at once
    Type: Number
    Default: 2
    MinValue: 2
    MaxValue: 1000
  WorkConcurrency:
    Description: The most batches of reminders sent at once
    Type: Number
    Default: 3
    MinValue: 2
    MaxValue: 1000
  TasksConcurrency:
    Description: The most tasks run at once
    Type: Number
    Default: 2
    MinValue: 2
    MaxValue: 1000
  LogRetentionDays:
    Description: How long logs are kept
    Type: Number
    Default: 30
    AllowedValues: [1, 3, 7, 14, 30, 60, 90, 180, 365]

Conditions:
  HasAlarmEmail: !Not [!Equals [!Ref AlarmEmail, ""]]
  HasPublicUrl: !Not [!Equals [!Ref PublicUrl, ""]]

Globals:
  Function:
    Runtime: python3.13
    Handler: handler.handler
    Architectures: [!Ref Architecture]
    Layers: [!Ref CoreLayer]
    MemorySize: 1024  # Lambda shares out processor time by memory, and cold starts need it.
    Environment:
      Variables:
        POWERTOOLS_SERVICE_NAME: !Ref AWS::StackName
        POWERTOOLS_METRICS_NAMESPACE: Tickler
        PYDANTIC_DISABLE_PLUGINS: __all__  # Looking for them slows a cold start.
        TICKLER_TABLE: !Ref Table
        TICKLER_INBOX_QUEUE: !Ref InboxQueue
        TICKLER_WORK_QUEUE: !Ref WorkQueue
        TICKLER_TASKS_QUEUE: !Ref TasksQueue
        TICKLER_PUBLIC_URL: !If [HasPublicUrl, !Ref PublicUrl, !GetAtt Api.ApiEndpoint]
        TICKLER_ALLOW: !Ref Allow
        TICKLER_ADMIT_CONTACTS: !Ref AdmitContacts
        TICKLER_TIMEZONE: !Ref Timezone
        TWILIO_SMS_FROM: !Ref TwilioSmsFrom
        TWILIO_WHATSAPP_FROM: !Ref TwilioWhatsappFrom

Resources:
  # Functions

  CoreLayer:
    Type: AWS::Serverless::LayerVersion
    Properties:
      ContentUri: layers/core
      CompatibleRuntimes: [python3.13]
      CompatibleArchitectures: [!Ref Architecture]
      RetentionPolicy: Delete
    Metadata:
      BuildMethod: makefile
      BuildArchitecture: !Ref Architecture

  InboundFunction:
    Type: AWS::Serverless::Function
    Properties:
      Description: Takes webhooks, serves pages and answers messages
      CodeUri: functions/inbound
      Timeout: 180
      LoggingConfig: {LogGroup: !Ref InboundLogs}
      Environment:
        Variables: {TICKLER_SECRETS_PATH: !Ref SecretsPath}
      Policies:
        - !Ref WorkerPolicy
        - !Ref TickPolicy  # POST /cron/run ticks.
        - Statement:
            - Effect: Allow
              Action: [sqs:ReceiveMessage, sqs:DeleteMessage, sqs:GetQueueAttributes]
              Resource: [!GetAtt InboxQueue.Arn]

  DispatcherFunction:
    Type: AWS::Serverless::Function
    Properties:
      Description: Queues what is due in the next two minutes
      CodeUri: functions/dispatcher
      Timeout: 55
      MemorySize: 512
      LoggingConfig: {LogGroup: !Ref DispatcherLogs}
      EventInvokeConfig:  # The next tick does all that a retry would.
        MaximumRetryAttempts: 0
        MaximumEventAgeInSeconds: 60
      Events:
        EachMinute:
          Type: Schedule
          Properties: {Schedule: rate(1 minute)}
      Policies:
        - !Ref TickPolicy
        - Statement:
            - Effect: Allow
              Action: [dynamodb:UpdateItem]  # The heartbeat, and nobody's records.
              Resource: [!GetAtt Table.Arn]
              Condition:
                ForAllValues:StringEquals: {dynamodb:LeadingKeys: [system]}

  ExecutorFunction:
    Type: AWS::Serverless::Function
    Properties:
      Description: Sends reminders and runs tasks
      CodeUri: functions/executor
      Timeout: 330
      LoggingConfig: {LogGroup: !Ref ExecutorLogs}
      Environment:
        Variables: {TICKLER_SECRETS_PATH: !Ref SecretsPath}
      Policies:
        - !Ref WorkerPolicy
        - Statement:
            - Effect: Allow
              Action: [sqs:ReceiveMessage, sqs:DeleteMessage, sqs:GetQueueAttributes]
              Resource: [!GetAtt WorkQueue.Arn, !GetAtt TasksQueue.Arn]

  WorkerPolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: Read and write records, queue their next steps, read secrets
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action:
              - dynamodb:GetItem
              - dynamodb:Query
              - dynamodb:PutItem
              - dynamodb:UpdateItem
              - dynamodb:DeleteItem
              - dynamodb:ConditionCheckItem
            Resource: [!GetAtt Table.Arn]
          - Effect: Allow
            Action: [sqs:SendMessage]
            Resource: [!GetAtt InboxQueue.Arn, !GetAtt WorkQueue.Arn, !GetAtt TasksQueue.Arn]
          - Effect: Allow
            Action: [ssm:GetParametersByPath]
            Resource:
              - !Sub arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter${SecretsPath}
              - !Sub arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter${SecretsPath}/*

  TickPolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: Find what is due and queue it
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [dynamodb:Query]
            Resource: [!Sub "${Table.Arn}/index/next_run_at"]
          - Effect: Allow
            Action: [sqs:SendMessage, sqs:GetQueueAttributes]
            Resource: [!GetAtt InboxQueue.Arn, !GetAtt WorkQueue.Arn, !GetAtt TasksQueue.Arn]

  # The table

  Table:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions:
        - {AttributeName: pk, AttributeType: S}
        - {AttributeName: sk, AttributeType: S}
        - {AttributeName: lane_shard, AttributeType: S}
        - {AttributeName: next_run_at, AttributeType: "N"}
      KeySchema:
        - {AttributeName: pk, KeyType: HASH}
        - {AttributeName: sk, KeyType: RANGE}
      GlobalSecondaryIndexes:
        - IndexName: next_run_at
          KeySchema:
            - {AttributeName: lane_shard, KeyType: HASH}
            - {AttributeName: next_run_at, KeyType: RANGE}
          Projection: {ProjectionType: KEYS_ONLY}
      TimeToLiveSpecification: {AttributeName: expires_at, Enabled: true}
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true}

  # The queues. Visibility is six times the function's time-out, as Lambda advises. The triggers
  # are spelled out because SAM's SQS event would let a function read every queue in the account.

  InboxQueue:
    Type: AWS::SQS::Queue
    Properties:
      VisibilityTimeout: 1080
      RedrivePolicy: {deadLetterTargetArn: !GetAtt InboxDeadLetters.Arn, maxReceiveCount: 5}

  WorkQueue:
    Type: AWS::SQS::Queue
    Properties:
      VisibilityTimeout: 1980
      RedrivePolicy: {deadLetterTargetArn: !GetAtt WorkDeadLetters.Arn, maxReceiveCount: 5}

  TasksQueue:
    Type: AWS::SQS::Queue
    Properties:
      VisibilityTimeout: 1980
      RedrivePolicy: {deadLetterTargetArn: !GetAtt TasksDeadLetters.Arn, maxReceiveCount: 5}

  InboxDeadLetters:
    Type: AWS::SQS::Queue
    Properties: {MessageRetentionPeriod: 1209600}

  WorkDeadLetters:
    Type: AWS::SQS::Queue
    Properties: {MessageRetentionPeriod: 1209600}

  TasksDeadLetters:
    Type: AWS::SQS::Queue
    Properties: {MessageRetentionPeriod: 1209600}

  InboxTrigger:
    Type: AWS::Lambda::EventSourceMapping
    Properties:
      EventSourceArn: !GetAtt InboxQueue.Arn
      FunctionName: !Ref InboundFunction
      BatchSize: 1
      FunctionResponseTypes: [ReportBatchItemFailures]
      ScalingConfig: {MaximumConcurrency: !Ref InboxConcurrency}

  WorkTrigger:
    Type: AWS::Lambda::EventSourceMapping
    Properties:
      EventSourceArn: !GetAtt WorkQueue.Arn
      FunctionName: !Ref ExecutorFunction
      BatchSize: 5
      FunctionResponseTypes: [ReportBatchItemFailures]
      ScalingConfig: {MaximumConcurrency: !Ref WorkConcurrency}

  TasksTrigger:
    Type: AWS::Lambda::EventSourceMapping
    Properties:
      EventSourceArn: !GetAtt TasksQueue.Arn
      FunctionName: !Ref ExecutorFunction
      BatchSize: 1
      FunctionResponseTypes: [ReportBatchItemFailures]
      ScalingConfig: {MaximumConcurrency: !Ref TasksConcurrency}

  # The HTTP API. SAM's own would depend on the function, which could then not be told its address.

  Api:
    Type: AWS::ApiGatewayV2::Api
    Properties: {Name: !Ref AWS::StackName, ProtocolType: HTTP}

  ApiIntegration:
    Type: AWS::ApiGatewayV2::Integration
    Properties:
      ApiId: !Ref Api
      IntegrationType: AWS_PROXY
      IntegrationUri: !GetAtt InboundFunction.Arn
      PayloadFormatVersion: "2.0"

  ApiRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref Api
      RouteKey: $default
      Target: !Sub integrations/${ApiIntegration}

  ApiStage:
    Type: AWS::ApiGatewayV2::Stage
    Properties: {ApiId: !Ref Api, StageName: $default, AutoDeploy: true}

  ApiPermission:
    Type: AWS::Lambda::Permission
    Properties:
      Action: lambda:InvokeFunction
      FunctionName: !Ref InboundFunction
      Principal: apigateway.amazonaws.com
      SourceArn: !Sub arn:${AWS::Partition}:execute-api:${AWS::Region}:${AWS::AccountId}:${Api}/*

  # Logs, alarms and the dashboard

  InboundLogs:
    Type: AWS::Logs::LogGroup
    Properties: {RetentionInDays: !Ref LogRetentionDays}

  DispatcherLogs:
    Type: AWS::Logs::LogGroup
    Properties: {RetentionInDays: !Ref LogRetentionDays}

  ExecutorLogs:
    Type: AWS::Logs::LogGroup
    Properties: {RetentionInDays: !Ref LogRetentionDays}

  Alarms:
    Type: AWS::SNS::Topic

  AlarmSubscription:
    Type: AWS::SNS::Subscription
    Condition: HasAlarmEmail
    Properties: {TopicArn: !Ref Alarms, Protocol: email, Endpoint: !Ref AlarmEmail}

  SilentDispatcherAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The dispatcher has not ticked for five minutes, so nothing is being sent. Run `tickler status`.
      Namespace: Tickler
      MetricName: Ticks
      Dimensions: [{Name: service, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: LessThanThreshold
      Threshold: 1
      TreatMissingData: breaching
      AlarmActions: [!Ref Alarms]

  LatenessAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A run was more than two minutes late. Run `tickler status`.
      Namespace: Tickler
      MetricName: Lateness
      Dimensions: [{Name: service, Value: !Ref AWS::StackName}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 120
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  FailureRateAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: More than a fifth of the runs in a quarter of an hour failed. Run `tickler status`.
      Metrics:
        - {Id: rate, Expression: "FILL(failed, 0) / ended"}
        - Id: failed
          ReturnData: false
          MetricStat:
            Metric:
              Namespace: Tickler
              MetricName: RunsFailed
              Dimensions: [{Name: service, Value: !Ref AWS::StackName}]
            Stat: Sum
            Period: 900
        - Id: ended
          ReturnData: false
          MetricStat:
            Metric:
              Namespace: Tickler
              MetricName: RunsEnded
              Dimensions: [{Name: service, Value: !Ref AWS::StackName}]
            Stat: Sum
            Period: 900
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0.2
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  CredentialsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A provider refused Tickler's key or token. Run `tickler doctor`.
      Namespace: Tickler
      MetricName: CredentialErrors
      Dimensions: [{Name: service, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  # A failing channel gets its fourth probe after about two minutes, and then one a minute.
  SmsDownAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Sending by SMS keeps failing, and its messages are waiting. Run `tickler status`.
      Namespace: Tickler
      MetricName: SmsDown
      Dimensions: [{Name: service, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 3
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  WhatsappDownAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Sending by WhatsApp keeps failing, and its messages are waiting. Run `tickler status`.
      Namespace: Tickler
      MetricName: WhatsappDown
      Dimensions: [{Name: service, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 3
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  SlackDownAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Sending by Slack keeps failing, and its messages are waiting. Run `tickler status`.
      Namespace: Tickler
      MetricName: SlackDown
      Dimensions: [{Name: service, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 3
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  TelegramDownAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Sending by Telegram keeps failing, and its messages are waiting. Run `tickler status`.
      Namespace: Tickler
      MetricName: TelegramDown
      Dimensions: [{Name: service, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 3
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  InboxBacklogAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Backlog. A message has waited five minutes for its answer. Run `tickler status`.
      Namespace: AWS/SQS
      MetricName: ApproximateAgeOfOldestMessage
      Dimensions: [{Name: QueueName, Value: !GetAtt InboxQueue.QueueName}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 300
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  WorkBacklogAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Backlog. Reminders have waited five minutes in their queue. Run `tickler status`.
      Namespace: AWS/SQS
      MetricName: ApproximateAgeOfOldestMessage
      Dimensions: [{Name: QueueName, Value: !GetAtt WorkQueue.QueueName}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 300
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  TasksBacklogAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Backlog. A task has waited a quarter of an hour in its queue. Run `tickler status`.
      Namespace: AWS/SQS
      MetricName: ApproximateAgeOfOldestMessage
      Dimensions: [{Name: QueueName, Value: !GetAtt TasksQueue.QueueName}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 900
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  UnreadableRecordAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A stored record could not be read, so its work is not being done. Run `tickler status`.
      Namespace: Tickler
      MetricName: UnreadableRecords
      Dimensions: [{Name: service, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  # An executor that cannot start publishes no metric, and its entries take hours to become dead.
  ExecutorErrorsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The executor crashed or timed out, so reminders may not be going out. Run `tickler status`.
      Namespace: AWS/Lambda
      MetricName: Errors
      Dimensions: [{Name: FunctionName, Value: !Ref ExecutorFunction}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  InboxDeadLettersAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: An entry of the inbox queue failed five times. Run `tickler status`.
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{Name: QueueName, Value: !GetAtt InboxDeadLetters.QueueName}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  WorkDeadLettersAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: An entry of the work queue failed five times. Run `tickler status`.
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{Name: QueueName, Value: !GetAtt WorkDeadLetters.QueueName}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  TasksDeadLettersAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: An entry of the tasks queue failed five times. Run `tickler status`.
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{Name: QueueName, Value: !GetAtt TasksDeadLetters.QueueName}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  Dashboard:
    Type: AWS::CloudWatch::Dashboard
    Properties:
      DashboardName: !Sub ${AWS::StackName}-${AWS::Region}
      DashboardBody: !Sub |
        {"widgets": [
          {"type": "metric", "width": 8, "properties": {
            "title": "Runs", "region": "${AWS::Region}", "stat": "Sum", "metrics": [
              ["Tickler", "RunsSent", "service", "${AWS::StackName}"],
              ["Tickler", "RunsSkipped", "service", "${AWS::StackName}"],
              ["Tickler", "RunsFailed", "service", "${AWS::StackName}"]]}},
          {"type": "metric", "width": 8, "properties": {
            "title": "Lateness, seconds", "region": "${AWS::Region}", "metrics": [
              ["Tickler", "Lateness", "service", "${AWS::StackName}", {"stat": "p50"}],
              ["Tickler", "Lateness", "service", "${AWS::StackName}", {"stat": "p99"}]]}},
          {"type": "metric", "width": 8, "properties": {
            "title": "Model, dollars an hour", "region": "${AWS::Region}", "stat": "Sum",
            "period": 3600, "metrics": [["Tickler", "Spend", "service", "${AWS::StackName}"]]}},
          {"type": "metric", "width": 8, "properties": {
            "title": "Ticks", "region": "${AWS::Region}", "stat": "Sum",
            "metrics": [["Tickler", "Ticks", "service", "${AWS::StackName}"]]}},
          {"type": "metric", "width": 8, "properties": {
            "title": "Entries waiting", "region": "${AWS::Region}", "stat": "Maximum", "metrics": [
              ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "QueueName", "${InboxQueue.QueueName}"],
              ["...", "${WorkQueue.QueueName}"],
              ["...", "${TasksQueue.QueueName}"]]}},
          {"type": "metric", "width": 8, "properties": {
            "title": "Oldest entry, seconds", "region": "${AWS::Region}", "stat": "Maximum", "metrics": [
              ["AWS/SQS", "ApproximateAgeOfOldestMessage", "QueueName", "${InboxQueue.QueueName}"],
              ["...", "${WorkQueue.QueueName}"],
              ["...", "${TasksQueue.QueueName}"]]}},
          {"type": "metric", "width": 8, "properties": {
            "title": "Failed probes of a channel", "region": "${AWS::Region}", "stat": "Sum", "metrics": [
              ["Tickler", "SmsDown", "service", "${AWS::StackName}"],
              ["Tickler", "WhatsappDown", "service", "${AWS::StackName}"],
              ["Tickler", "SlackDown", "service", "${AWS::StackName}"],
              ["Tickler", "TelegramDown", "service", "${AWS::StackName}"]]}},
          {"type": "metric", "width": 8, "properties": {
            "title": "Refused by the Lambda quota", "region": "${AWS::Region}", "stat": "Sum", "metrics": [
              ["AWS/Lambda", "Throttles", "FunctionName", "${InboundFunction}"],
              ["...", "${DispatcherFunction}"],
              ["...", "${ExecutorFunction}"]]}},
          {"type": "metric", "width": 8, "properties": {
            "title": "Errors", "region": "${AWS::Region}", "stat": "Sum", "metrics": [
              ["Tickler", "CredentialErrors", "service", "${AWS::StackName}"],
              ["Tickler", "UnreadableRecords", "service", "${AWS::StackName}"],
              ["AWS/Lambda", "Errors", "FunctionName", "${InboundFunction}"],
              ["...", "${DispatcherFunction}"],
              ["...", "${ExecutorFunction}"]]}}
        ]}

Outputs:
  Url:
    Description: What each provider's webhook path is added to
    Value: !If [HasPublicUrl, !Ref PublicUrl, !GetAtt Api.ApiEndpoint]
  TableName:
    Description: TICKLER_TABLE, for the command line
    Value: !Ref Table
  DispatcherName:
    Description: The function to invoke for a tick by hand
    Value: !Ref DispatcherFunction
