import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { before, describe, it } from "node:test";

import { bothProviders, zpro } from "./support/clinics.ts";
import { type Endpoint, pingStatus } from "./support/mcp.ts";
import { env } from "./support/ministack.ts";
import { run, scratch } from "./support/processes.ts";

for (const clinic of bothProviders) {
  describe(`the gateway on ${clinic.simulator.provider}`, () => {
    it("answers 401 without the token", async () => {
      assert.equal(await pingStatus(clinic.url), 401);
      assert.equal(await pingStatus(clinic.url, "not-the-token"), 401);
      assert.equal(await pingStatus(clinic.url, clinic.token), 200);
    });

    it("answers 405 to GET and DELETE", async () => {
      for (const method of ["GET", "DELETE"]) {
        const { status, headers } = await fetch(clinic.url, { method, headers: { authorization: `Bearer ${clinic.token}` } });
        assert.deepEqual([status, headers.get("allow")], [405, "POST"]);
      }
    });

    it("serves the URL with a trailing slash", async () => {
      assert.equal(await pingStatus(`${clinic.url}/`, clinic.token), 200);
    });

    for (const scenario of ["server-initialize", "ping", "tools-list", "http-header-validation"]) {
      it(`conforms to ${scenario}`, () => conforms(clinic, scenario));
    }
  });
}

describe("agenda serve", () => {
  let served: Endpoint;
  before(async () => {
    served = await zpro.serve();
  });

  for (const scenario of ["server-initialize", "ping", "tools-list", "http-header-validation", "dns-rebinding-protection"]) {
    it(`conforms to ${scenario}`, () => conforms(served, scenario));
  }
});

/** Runs one scenario of the MCP conformance suite. The suite sends no token, so a proxy adds it and changes nothing else. */
async function conforms({ url, token }: Endpoint, scenario: string): Promise<void> {
  const proxy = createServer((incoming, outgoing) => {
    const headers = { ...incoming.headers, authorization: `Bearer ${token}` };
    const forwarded = request(url, { method: incoming.method, headers, agent: false }, (reply) => {
      reply.pipe(outgoing.writeHead(reply.statusCode ?? 502, reply.headers));
    });
    incoming.pipe(forwarded.on("error", () => outgoing.destroy()));
  }).listen(0, "127.0.0.1");
  await once(proxy, "listening");

  const [suite, revision] =
    scenario === "http-header-validation" ? ["next", ["--spec-version", "2026-07-28"]] : ["stable", []];
  const target = `http://127.0.0.1:${String((proxy.address() as AddressInfo).port)}/mcp`;
  const args = [`${import.meta.dirname}/node_modules/conformance-${suite}/dist/index.js`, "server", "--url", target, "--scenario", scenario];
  try {
    assert.match(await run("node", [...args, ...revision], { env, cwd: scratch }), /Passed: ([1-9]\d*)\/\1, 0 failed/);
  } finally {
    proxy.close().closeAllConnections();
  }
}
