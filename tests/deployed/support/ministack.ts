// A private ministack with IAM enforced, and the environment that reaches it and nothing else.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { CloudFormation } from "@aws-sdk/client-cloudformation";
import { CloudWatchLogs } from "@aws-sdk/client-cloudwatch-logs";
import { DynamoDB } from "@aws-sdk/client-dynamodb";
import { Lambda } from "@aws-sdk/client-lambda";
import { S3 } from "@aws-sdk/client-s3";
import { SecretsManager } from "@aws-sdk/client-secrets-manager";

import { eventually, freePort, root, run, scratch, start } from "./processes.ts";

const port = String(await freePort());
export const endpoint = `http://127.0.0.1:${port}`;
export const region = "sa-east-1";

// Built from nothing, because functions inherit it: a stray variable could hide one that the template lacks.
// Its PATH leaves out rustup's folder, so whatever deploys in it needs no Rust toolchain.
export const env = {
  PATH: `${root}/.tools/bin:/usr/bin:/bin`,
  HOME: scratch,
  TMPDIR: scratch,
  LANG: "C.UTF-8",
  AWS_ENDPOINT_URL: endpoint,
  AWS_REGION: region,
  AWS_DEFAULT_REGION: region,
  AWS_ACCESS_KEY_ID: "test",
  AWS_SECRET_ACCESS_KEY: "test",
  AWS_EC2_METADATA_DISABLED: "true",
  SAM_CLI_TELEMETRY: "0",
  SAM_CLI_POLL_DELAY: "0.5",
  __SAM_CLI_APP_DIR: scratch,
};
// Otherwise SAM asks the internet for its latest version.
writeFileSync(join(scratch, "metadata.json"), JSON.stringify({ lastVersionCheck: Date.now() / 1000 }));

const ministack = start("ministack", "ministack", [], {
  ...env,
  AUTH: "true",
  BIND_HOST: "127.0.0.1",
  GATEWAY_PORT: port,
  MINISTACK_REGION: region,
  SFTP_ENABLED: "0",
  IOT_MTLS_ENABLED: "0",
  // It clears away old containers at start, and must leave a developer's Docker alone.
  DOCKER_HOST: `unix://${scratch}/no-docker`,
});
await eventually(async () => {
  assert.ok((await fetch(`${endpoint}/_ministack/health`)).ok);
});

const config = { endpoint, region, credentials: { accessKeyId: "test", secretAccessKey: "test" } };
export const cloudFormation = new CloudFormation(config);
export const dynamoDb = new DynamoDB(config);
export const lambda = new Lambda(config);
export const logs = new CloudWatchLogs(config);
export const secrets = new SecretsManager(config);

const s3 = new S3({ ...config, forcePathStyle: true });
await s3.createBucket({ Bucket: "templates" });

/** Gives the template's URL. With SAM's globals written out, it is too long to be a request's body. */
export async function upload(template: object): Promise<string> {
  const Key = randomUUID();
  await s3.putObject({ Bucket: "templates", Key, Body: JSON.stringify(template) });
  return `${endpoint}/templates/${Key}`;
}

/** Kills every running instance of a function, as a crash would. They are ministack's child processes. */
export async function killInstances(functionName: string): Promise<void> {
  const children = await run("pgrep", ["--parent", String(ministack.pid)], { env });
  const instances = children.trim().split("\n").filter((pid) => runs(pid, functionName));
  assert.notEqual(instances.length, 0, `${functionName} is not running`);
  for (const pid of instances) process.kill(Number(pid), "SIGKILL");
}

function runs(pid: string, functionName: string): boolean {
  try {
    return readFileSync(`/proc/${pid}/environ`, "utf8").split("\0").includes(`AWS_LAMBDA_FUNCTION_NAME=${functionName}`);
  } catch {
    return false; // It has just ended.
  }
}
