import assert from "node:assert/strict";
import { describe, it } from "node:test";

import type { Clinic } from "./support/clinic.ts";
import { practice, welcoming, zpro } from "./support/clinics.ts";
import { pingStatus } from "./support/mcp.ts";
import { killInstances, secrets } from "./support/ministack.ts";
import { eventually } from "./support/processes.ts";
import { nearDay, PERSONAL_DATA } from "./support/simulator.ts";

interface DayList {
  reminders?: { appointmentId: string; phone: string; confirmed: boolean }[];
  error?: { code: string };
}

async function dayList(clinic: Clinic, token?: string, date = nearDay()) {
  const headers = { ...(token && { authorization: `Bearer ${token}` }) };
  const response = await fetch(clinic.url.replace(/mcp$/, `reminders?date=${date}`), { headers });
  return { status: response.status, cache: response.headers.get("cache-control"), ...((await response.json()) as DayList) };
}

const staffToken = (clinic: Clinic) => clinic.operate(["token", "show", "--staff"]);

async function assertHasNoReminders(clinic: Clinic, formerToken: string): Promise<void> {
  assert.deepEqual((await clinic.resources()).filter((id) => /Reminders|Lembretes|Confirmar|Staff/.test(id)), []);
  await assert.rejects(secrets.describeSecret({ SecretId: `agenda/${clinic.id}/staff-token` }), { name: "ResourceNotFoundException" });
  assert.deepEqual([(await dayList(clinic, formerToken)).status, (await dayList(clinic, clinic.token)).status], [401, 404]);
  assert.match((await clinic.attempt(["token", "rotate", "--staff"])).output, /no staff token.*Reminders=on/);
}

for (const clinic of [practice, welcoming]) {
  const { simulator } = clinic;

  describe(`reminders on ${simulator.provider}`, () => {
    it("list a patient, who confirms and then cancels", async () => {
      const [agent, token] = [await clinic.connect(simulator.sender), await staffToken(clinic)];
      const listed = async () => (await dayList(clinic, token)).reminders?.map((entry) => [entry.appointmentId, entry.phone, entry.confirmed]);
      const appointmentId = (await agent.succeed("agendar", simulator.booking(nearDay()))).appointment?.id;
      assert.deepEqual(await listed(), [[appointmentId, simulator.sender, false]]);

      assert.equal((await (await clinic.connect("5521965430022")).fail("confirmar", { appointmentId })).code, "NOT_FOUND");
      assert.equal((await agent.succeed("confirmar", { appointmentId })).duplicate, false);
      assert.equal((await agent.succeed("confirmar", { appointmentId })).duplicate, true);
      assert.deepEqual(await listed(), [[appointmentId, simulator.sender, true]]);

      await agent.succeed("cancelar", { appointmentId });
      assert.equal((await agent.fail("confirmar", { appointmentId })).code, "NOT_FOUND");
      assert.deepEqual(await listed(), []);
    });

    it("open to this clinic's staff token alone, which opens nothing else", async () => {
      const [token, other] = [await staffToken(clinic), await staffToken(clinic === practice ? welcoming : practice)];
      assert.match(token, /^[A-Za-z0-9]{48}$/);
      for (const wrong of [undefined, clinic.token, other]) assert.equal((await dayList(clinic, wrong)).status, 401);
      assert.equal(await pingStatus(clinic.url, token), 401);
      assert.deepEqual(await simulator.counts(), {});
      const { status, cache } = await dayList(clinic, token);
      assert.deepEqual([status, cache], [200, "no-store"]);
    });

    it("answer a bad date and an unreadable agenda with an error", async () => {
      const token = await staffToken(clinic);
      const bad = await dayList(clinic, token, "31/02/2040");
      assert.deepEqual([bad.status, bad.error?.code], [400, "VALIDATION_ERROR"]);
      await simulator.fail(simulator.provider === "zpro" ? "list" : "day_list", { status: 503 });
      const unread = await dayList(clinic, token);
      assert.deepEqual([unread.status, unread.reminders], [502, undefined]);
    });
  });
}

describe("the staff token", () => {
  it("is rotated and revoked apart from the MCP token", async () => {
    const old = await staffToken(practice);
    const fresh = await practice.operate(["token", "rotate", "--staff"]);
    assert.equal(await staffToken(practice), fresh);
    await eventually(async () => {
      assert.equal((await dayList(practice, fresh)).status, 200);
    }, 20);
    assert.equal((await dayList(practice, old)).status, 200);

    await practice.operate(["token", "revoke", "--staff"]);
    await killInstances(`${practice.stack}-lembretes`);
    await eventually(async () => {
      assert.equal((await dayList(practice, old)).status, 401);
    }, 20);
    assert.deepEqual([await practice.secret("staff-token"), await practice.secret("mcp-token")], [fresh, practice.token]);
  });

  it("fails the doctor when it is also the MCP token", async (test) => {
    const [SecretId, own] = [`agenda/${practice.id}/staff-token`, await staffToken(practice)];
    test.after(async () => {
      await secrets.putSecretValue({ SecretId, SecretString: own });
      await killInstances(`${practice.stack}-lembretes`);
    });
    await secrets.putSecretValue({ SecretId, SecretString: `${own}\n${practice.token}` });
    const { status, output } = await practice.attempt(["doctor", "--url", practice.url]);
    assert.equal(status, 1, output);
    assert.match(output, /^FAIL {2}reminders: .*must differ from the MCP token/m);
    assert.doesNotMatch(output, PERSONAL_DATA);
  });
});

describe("with Reminders off", () => {
  it("a stack has no route, function or secret for them", async () => {
    await assertHasNoReminders(zpro, await staffToken(practice));
  });

  it("one that had them loses all three, and gets a new token when they are turned on again", async () => {
    const old = await staffToken(welcoming);
    await welcoming.update({ Reminders: "off" });
    await assertHasNoReminders(welcoming, old);

    await welcoming.update({ Reminders: "on" });
    assert.equal((await dayList(welcoming, old)).status, 401);
    assert.equal((await dayList(welcoming, await staffToken(welcoming))).status, 200);
  });
});
