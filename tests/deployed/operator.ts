import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { agenda } from "./support/clinic.ts";
import { plain, zpro } from "./support/clinics.ts";
import { type Result, pingStatus } from "./support/mcp.ts";
import { env, killInstances } from "./support/ministack.ts";
import { attempt, eventually } from "./support/processes.ts";
import { freshDay } from "./support/simulator.ts";

describe("agenda pending", () => {
  const { simulator } = plain;
  const pending = async () =>
    (JSON.parse(await plain.operate(["pending", "list", "--json"])) as { reference: string }[]).map(({ reference }) => reference);

  /** Books with the reply lost and the agenda unreadable, so that only a person can tell what happened. */
  async function loseBooking(commit: boolean) {
    const [agent, day] = [await plain.connect(), freshDay()];
    await simulator.fail("create", { status: 504, commit, times: 1 });
    // As on a server too old to have these routes, where a clinic with no hours books on the ledger alone.
    for (const route of ["list", "show"]) await simulator.fail(route, { status: 404, body: "Not Found" });
    const { outcome, reference = "" } = await agent.fail("agendar", simulator.booking(day));
    assert.equal(outcome, "unknown");
    assert.equal((await agent.fail("agendar", simulator.booking(day))).code, "OUTCOME_UNKNOWN");
    assert.ok((await pending()).includes(reference));
    return { day, reference, repeat: () => agent.succeed("agendar", simulator.booking(day)) };
  }

  it("resolves an unknown booking as booked, and refuses to call it not booked too early", async () => {
    const { day, reference, repeat } = await loseBooking(true);
    assert.equal((await plain.attempt(["pending", "resolve", reference, "--not-booked"])).status, 1);

    const [id = ""] = await simulator.standing(day);
    await plain.operate(["pending", "resolve", reference, "--booked", "--appointment-id", id]);
    assert.ok(!(await pending()).includes(reference));
    const { duplicate, appointment } = await repeat();
    assert.deepEqual([duplicate, appointment?.id], [true, id]);
    assert.deepEqual(await simulator.standing(day), [id]);
  });

  it("resolves an unknown booking as not booked, once it has settled", async () => {
    await plain.deploy({ SettleSeconds: "2" });
    const { day, reference, repeat } = await loseBooking(false);
    await eventually(() => plain.operate(["pending", "resolve", reference, "--not-booked"]));
    assert.ok(!(await pending()).includes(reference));
    const { duplicate, appointment } = await repeat();
    assert.equal(duplicate, false);
    assert.deepEqual(await simulator.standing(day), [appointment?.id]);
  });
});

describe("agenda call", () => {
  it("books with the token from Secrets Manager", async () => {
    const day = freshDay();
    const printed = await zpro.operate(["call", "agendar", JSON.stringify(zpro.simulator.booking(day)), "--url", zpro.url]);
    assert.deepEqual(await zpro.simulator.standing(day), [(JSON.parse(printed) as Result).appointment?.id]);
  });

  it("takes MCP_TOKEN, and exits with 1 on a tool's error", async () => {
    const { status, stdout } = await attempt(agenda, ["call", "agendar", "{}", "--url", zpro.url], {
      env: { ...env, MCP_TOKEN: zpro.token },
    });
    assert.deepEqual([status, (JSON.parse(stdout) as Result).error?.code], [1, "VALIDATION_ERROR"]);
  });
});

describe("agenda token", () => {
  it("rotates the MCP token with no failed call", async () => {
    const old = plain.token;
    const statuses: number[] = [];
    const done = new AbortController();
    const traffic = (async () => {
      while (!done.signal.aborted) {
        statuses.push(await pingStatus(plain.url, plain.token));
        await sleep(100);
      }
    })();

    try {
      const fresh = await plain.operate(["token", "rotate"]);
      assert.notEqual(fresh, old);
      assert.equal(await plain.operate(["token", "show"]), fresh);
      await sleep(10_000); // What the docs tell an operator to wait.
      plain.token = fresh;
      assert.equal(await pingStatus(plain.url, fresh), 200);
      assert.equal(await pingStatus(plain.url, old), 200);
      await plain.operate(["token", "revoke"]);
      await (await plain.connect()).succeed("agendar", plain.simulator.booking(freshDay()));
    } finally {
      done.abort();
      await traffic;
    }
    assert.deepEqual([...new Set(statuses)], [200]);

    // A running router may keep the old token for five minutes. A new one shows at once that it is gone.
    await killInstances(`${plain.stack}-router`);
    await eventually(async () => {
      assert.equal(await pingStatus(plain.url, old), 401);
    }, 20);
    assert.equal(await pingStatus(plain.url, plain.token), 200);
  });
});
