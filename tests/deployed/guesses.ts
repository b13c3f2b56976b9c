import assert from "node:assert/strict";
import { describe, it } from "node:test";

import { Clinic } from "./support/clinic.ts";
import { patient } from "./support/simulator.ts";

const clinic = await Clinic.live("aberta", "klingo", { SelfService: "unverified" });

describe("unverified self-service", () => {
  it("counts wrong birth dates under the role of consultar, and then stops asking the provider", async () => {
    const agent = await clinic.connect();
    const guess = (year: number) => agent.fail("consultar_agendamentos", { patientPhone: patient.phone, patientBirthDate: `${String(year)}-01-01` });
    for (let year = 1970; year < 1980; year += 1) assert.match((await guess(year)).code, /^PATIENT_/);
    const asked = await clinic.simulator.counts();
    assert.equal((await guess(1980)).code, "LIMIT_REACHED");
    assert.deepEqual(await clinic.simulator.counts(), asked);
  });

  // ministack does not evaluate LeadingKeys, so the test can only compare the policy with what was written.
  it("writes only the records that its policy names", async () => {
    const { CountGuesses } = (await clinic.template()).Resources;
    const [, prefix] = /"dynamodb:LeadingKeys":\["(.+?)\*"\]/.exec(JSON.stringify(CountGuesses)) ?? [];
    const ids = ((await clinic.ledger()) as { id: { S: string } }[]).map(({ id }) => id.S);
    assert.ok(prefix && ids.length > 0 && ids.every((id) => id.startsWith(prefix)), ids.join());
  });
});
