// Run by scripts/test-deployed, with the names of some suites or none. Each suite can run alone.
import { readdirSync } from "node:fs";
import { after, before, beforeEach } from "node:test";

import { stopServers } from "./support/processes.ts";
import { Simulator } from "./support/simulator.ts";

/** They share their stacks, so they run in the order of a clinic's life. Any other file comes after them. */
const IN_ORDER = [
  "template",
  "going-live",
  "profile",
  "endpoint",
  "ledger",
  "tools",
  "new-patients",
  "clinicall",
  "reminders",
  "isolation",
  "profile-change",
  "doctor",
  "operator",
  "alarms",
  "lifecycle",
];
const NOT_ROUTINE = ["main", "archive", "one-server"];

const files = readdirSync(import.meta.dirname).flatMap((file) => /^(.+)\.ts$/.exec(file)?.[1] ?? []);
const routine = new Set([...IN_ORDER, ...files.filter((name) => !NOT_ROUTINE.includes(name))]);
const chosen = process.argv.slice(2);

async function load(): Promise<void> {
  for (const suite of chosen.length > 0 ? chosen : routine) await import(`./${suite}.ts`);
}

// A suite may deploy as it loads. Until all have, no test starts, so the runner cannot take the run for finished.
const loaded = load();
before(() => loaded);
beforeEach(() => Simulator.resetAll());
after(stopServers);
await loaded;
