import assert from "node:assert/strict";
import { describe, it } from "node:test";

import { Clinic } from "./support/clinic.ts";
import { plain } from "./support/clinics.ts";
import { eventually } from "./support/processes.ts";
import { FIRST_PROFILE, firstSlot, SECOND_PROFILE } from "./support/profiles.ts";
import { freshDay, Simulator } from "./support/simulator.ts";

const simulator = await Simulator.start("zpro", "perfil");
export const practice = new Clinic("perfil", simulator);
// The whole address, as Z-PRO shows it, needs no ZproApiId.
await practice.createStack({ ZproBaseUrl: simulator.wholeZproAddress, ZproApiId: "", ClinicProfile: "on" });
await practice.storeProviderToken();

const push = (text: string) => practice.attempt(["profile", "push", practice.profileFile(text)]);
const shown = async () => (await practice.attempt(["profile", "show"])).stdout;

describe("a stack's profile", () => {
  it("while none is stored, lists its tools, books nothing, and fails the doctor", async () => {
    const agent = await practice.connect();
    assert.ok(agent.tools.includes("consultar_catalogo"));
    const { code, outcome } = await agent.fail("agendar", simulator.booking(freshDay()));
    assert.deepEqual([code, outcome], ["SERVICE_UNAVAILABLE", "unchanged"]);
    assert.deepEqual(await simulator.counts(), {});

    assert.match((await practice.attempt(["profile", "show"])).output, /has no profile/);
    const { status, output } = await practice.attempt(["doctor", "--url", practice.url]);
    assert.equal(status, 1, output);
    assert.match(output, /^FAIL {2}function zpro-agendar: it failed on profile .*agenda profile push/m);
  });

  it("is followed once it is pushed, and printed back as it was written, less its byte order mark", async () => {
    const { status, output } = await push(`\ufeff${FIRST_PROFILE}`);
    assert.equal(status, 0, output);
    assert.equal(await shown(), FIRST_PROFILE);

    const [agent, day] = [await practice.connect(), freshDay()];
    assert.equal(await eventually(() => firstSlot(agent, day), 20), "08:00");
    const offTheGrid = { ...simulator.slot(day, "09:07"), ...simulator.patientArguments };
    // Each function waits a moment before it looks again for a profile that it did not find.
    await eventually(async () => {
      assert.equal((await agent.fail("agendar", offTheGrid)).code, "TIME_NOT_OFFERED");
    }, 20);
  });

  for (const [mistake, text, complaint] of [
    ["a misspelt rule", "[rules]\nper_sendr = 2\n", /line 2/],
    ["another provider's section", "[klingo]\nself_pay_plan = 1\n", /is for Klingo/],
  ] as const) {
    it(`is not changed by a push with ${mistake}`, async () => {
      const { status, output } = await push(text);
      assert.equal(status, 1, output);
      assert.match(output, complaint);
      assert.equal(await shown(), FIRST_PROFILE);
    });
  }

  it("can be stored before the stack uses it", async () => {
    const { status, output } = await plain.attempt(["profile", "push", plain.profileFile(FIRST_PROFILE)]);
    assert.equal(status, 0, output);
    assert.match(output, /not in use until you deploy the stack with ClinicProfile=on/);
    assert.equal((await (await plain.connect()).fail("consultar_horarios", {})).code, "NOT_SUPPORTED");
  });

  // The functions' minute of cache runs out during other suites, and profile-change.ts then looks.
  it("is replaced by a second push", async () => {
    assert.equal((await push(SECOND_PROFILE)).status, 0);
    assert.equal(await shown(), SECOND_PROFILE);
  });
});
