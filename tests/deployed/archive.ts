import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { before, describe, it } from "node:test";

import { Clinic } from "./support/clinic.ts";
import { klingo, plain } from "./support/clinics.ts";
import { env } from "./support/ministack.ts";
import { attempt, run, scratch } from "./support/processes.ts";
import { freshDay } from "./support/simulator.ts";

describe("the release archive, outside the checkout", () => {
  const cwd = `${scratch}/archive`;

  before(async () => {
    mkdirSync(cwd);
    const archive = process.env.ARCHIVE ?? assert.fail("ARCHIVE must name what scripts/release built");
    await run("tar", ["--extract", "--strip-components", "1", "--file", archive], { env, cwd });
  });

  it("runs the demo", async () => {
    assert.match(await run("./agenda", ["demo", "--once", "--free-ports"], { env: {}, cwd }), /Every step worked/);
  });

  it("deploys its example clinics with no Rust toolchain, and they book", async () => {
    assert.notEqual((await attempt("sh", ["-c", "command -v cargo"], { env })).status, 0, "cargo is on the tests' PATH");
    let config = readFileSync(`${cwd}/samconfig.toml`, "utf8");
    for (const [name, value] of Object.entries({ ...plain.simulator.parameters, ...klingo.simulator.parameters })) {
      if (name !== "Provider") config = config.replace(new RegExp(`^${name} = .*`, "m"), `${name} = ${JSON.stringify(value)}`);
    }
    assert.doesNotMatch(config, /https:/, "every provider must be a simulator");
    writeFileSync(`${cwd}/samconfig.toml`, config);
    await run("scripts/deploy-all", [], { env, cwd });

    for (const clinic of [new Clinic("clinica-aurora", plain.simulator), new Clinic("clinica-boreal", klingo.simulator)]) {
      const { id, simulator } = clinic;
      await run("./agenda", ["token", "set-provider", "--clinic", id], { env, cwd, input: simulator.token });
      await clinic.locate();
      const day = freshDay();
      const { appointment } = await (await clinic.connect()).succeed("agendar", simulator.booking(day));
      assert.deepEqual(await simulator.standing(day), [appointment?.id]);
    }
  });
});
