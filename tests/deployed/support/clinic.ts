// One clinic's stack, handled as an operator would: with sam, a samconfig.toml and the agenda command.
import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { paginateListFunctions } from "@aws-sdk/client-lambda";

import { Agent, type Endpoint } from "./mcp.ts";
import { cloudFormation, dynamoDb, endpoint, env, lambda, logs, region, secrets, upload } from "./ministack.ts";
import { attempt, binaries, eventually, type Finished, freePort, run, scratch, start } from "./processes.ts";
import { type Provider, Simulator } from "./simulator.ts";

export const agenda = `${binaries}/agenda`;
const built = process.env.SAM_BUILD ?? assert.fail("scripts/test-deployed runs these tests");

export interface Template {
  Resources: Record<string, { Properties: Record<string, unknown> }>;
}

export class Clinic implements Endpoint {
  /** What the first `sam deploy` uploaded. Creating a stack from it is much quicker than another. */
  private static uploaded?: Template;
  readonly id: string;
  readonly stack: string;
  readonly simulator: Simulator;
  url = "";
  token = "";
  private readonly folder: string;
  private parameters: Record<string, string | undefined>;

  constructor(id: string, simulator: Simulator) {
    this.id = id;
    this.stack = `agenda-${id}`;
    this.simulator = simulator;
    this.folder = join(scratch, id);
    this.parameters = { ClinicId: id, ...simulator.parameters };
    mkdirSync(this.folder);
  }

  /** A new stack on a simulator of its own, with no provider token yet. */
  static async create(id: string, provider: Provider, parameters: Record<string, string> = {}): Promise<Clinic> {
    const clinic = new Clinic(id, await Simulator.start(provider, id));
    await clinic.createStack(parameters);
    return clinic;
  }

  /** The same, ready to book. */
  static async live(id: string, provider: Provider, parameters: Record<string, string> = {}, profile?: string): Promise<Clinic> {
    const clinic = await Clinic.create(id, provider, { ...parameters, ...(profile !== undefined && { ClinicProfile: "on" }) });
    await clinic.storeProviderToken();
    if (profile !== undefined) await clinic.pushProfile(profile);
    return clinic;
  }

  /** Creates or updates the stack. Parameters stay as they were last given. */
  async deploy(changes: Record<string, string | undefined> = {}): Promise<void> {
    this.configure(changes);
    await this.sam("deploy", "--template-file", `${built}/template.yaml`);
    await this.locate();
  }

  private configure(changes: Record<string, string | undefined>): void {
    this.parameters = { ...this.parameters, ...changes };
    const tables = {
      "global.parameters": { stack_name: this.stack, s3_prefix: this.stack, region },
      "deploy.parameters": { capabilities: "CAPABILITY_IAM", resolve_s3: true },
      "deploy.parameters.parameter_overrides": this.parameters,
    };
    const lines = Object.entries(tables).flatMap(([table, values]) => [
      `[${this.id}.${table}]`,
      ...Object.entries(values).map(([key, value]) => `${key} = ${JSON.stringify(value)}`),
    ]);
    writeFileSync(join(this.folder, "samconfig.toml"), ["version = 0.1", ...lines].join("\n"));
  }

  async createStack(changes: Record<string, string>): Promise<void> {
    if (!Clinic.uploaded) {
      await this.deploy(changes);
      Clinic.uploaded = await this.template();
      return;
    }
    await cloudFormation.createStack(await this.request(Clinic.uploaded, changes));
    await this.reaches("CREATE_COMPLETE");
    await this.locate();
  }

  /** Changes parameters only, which needs no `sam deploy`. */
  async update(changes: Record<string, string>): Promise<void> {
    await cloudFormation.updateStack(await this.request(await this.template(), changes));
    await this.reaches("UPDATE_COMPLETE");
  }

  async request(template: Template, changes: Record<string, string | undefined>) {
    this.parameters = { ...this.parameters, ...changes };
    return {
      StackName: this.stack,
      TemplateURL: await upload(template),
      Capabilities: ["CAPABILITY_IAM" as const],
      Parameters: Object.entries(this.parameters).map(([ParameterKey, ParameterValue]) => ({ ParameterKey, ParameterValue })),
    };
  }

  async template(): Promise<Template> {
    const { TemplateBody = "" } = await cloudFormation.getTemplate({ StackName: this.stack, TemplateStage: "Processed" });
    return JSON.parse(TemplateBody) as Template;
  }

  reaches(status: string): Promise<void> {
    return eventually(async () => {
      const { Stacks } = await cloudFormation.describeStacks({ StackName: this.stack });
      assert.equal(Stacks?.[0]?.StackStatus, status, Stacks?.[0]?.StackStatusReason);
    });
  }

  /** The logical ids of what the stack has made. */
  async resources(): Promise<string[]> {
    const { StackResources = [] } = await cloudFormation.describeStackResources({ StackName: this.stack });
    return StackResources.map(({ LogicalResourceId }) => String(LogicalResourceId)).sort();
  }

  async sam(...args: string[]): Promise<void> {
    const config = ["--config-file", join(this.folder, "samconfig.toml"), "--config-env", this.id];
    await run("sam", [...args, ...config], { env, cwd: this.folder });
  }

  /** Finds the deployed stack's URL and token. Its McpUrl output names the real AWS domain, so it is never called. */
  async locate(): Promise<void> {
    this.url = `${endpoint}/_aws/execute-api/${await this.output("ApiId")}/$default/mcp`;
    this.token = await this.operate(["token", "show"]);
  }

  async output(name: string): Promise<string> {
    const { Stacks } = await cloudFormation.describeStacks({ StackName: this.stack });
    return Stacks?.[0]?.Outputs?.find(({ OutputKey }) => OutputKey === name)?.OutputValue ?? assert.fail(`no ${name}`);
  }

  /** Runs an operator command that must succeed, and gives what it prints. */
  async operate(args: string[], input?: string): Promise<string> {
    return (await run(agenda, [...args, "--clinic", this.id], { env, input })).trim();
  }

  attempt(args: string[]): Promise<Finished> {
    return attempt(agenda, [...args, "--clinic", this.id], { env });
  }

  async storeProviderToken(token = this.simulator.token): Promise<void> {
    await this.operate(["token", "set-provider"], `${token}\n`);
  }

  /** Gives the path of a file that holds this profile. */
  profileFile(text: string): string {
    const path = join(this.folder, "profile.toml");
    writeFileSync(path, text);
    return path;
  }

  async pushProfile(text: string): Promise<void> {
    await this.operate(["profile", "push", this.profileFile(text)]);
  }

  /** What `agenda check` says of the stack's parameters with these changes. */
  check(changes: Record<string, string>): Promise<Finished> {
    this.configure(changes);
    return attempt(agenda, ["check", "--clinic", this.id], { env, cwd: this.folder });
  }

  connect(senderPhone?: string, senderId?: string): Promise<Agent> {
    return Agent.connect(this, senderPhone, senderId);
  }

  /** The deployed functions, by the name of their binary. */
  async functions() {
    const all = [];
    for await (const { Functions = [] } of paginateListFunctions({ client: lambda }, {})) all.push(...Functions);
    const own = all.filter(({ Environment }) => Environment?.Variables?.CLINIC_ID === this.id);
    return Object.fromEntries(own.map((found) => [String(found.FunctionName).replace(`${this.stack}-`, ""), found]));
  }

  async secret(name: string): Promise<string> {
    return (await secrets.getSecretValue({ SecretId: `agenda/${this.id}/${name}` })).SecretString ?? "";
  }

  async ledger(): Promise<object[]> {
    return (await dynamoDb.scan({ TableName: `${this.stack}-ledger`, ConsistentRead: true })).Items ?? [];
  }

  async logLines(): Promise<string[]> {
    const lines: string[] = [];
    let nextToken: string | undefined;
    do {
      const page = await logs.filterLogEvents({ logGroupName: `/agenda/${this.id}`, nextToken });
      lines.push(...(page.events ?? []).map(({ message }) => message ?? ""));
      ({ nextToken } = page);
    } while (nextToken);
    return lines;
  }

  /** Starts `agenda serve` for the same clinic and simulator. */
  async serve(settings: Record<string, string> = {}): Promise<Endpoint> {
    const port = String(await freePort());
    const served = { url: `http://127.0.0.1:${port}/mcp`, token: "token-of-the-local-server-0123456789" };
    const clinic = { CLINIC_ID: this.id, PROVIDER: this.simulator.provider, MCP_TOKEN: served.token };
    const variables = { ...env, ...clinic, ...this.simulator.settings, ...settings };
    start(`serve-${port}`, agenda, ["serve", "--listen", `127.0.0.1:${port}`], variables);
    await eventually(() => Agent.connect(served));
    return served;
  }
}
