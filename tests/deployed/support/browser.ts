// Headless Chromium, from the PATH or from CHROMIUM.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

import { type Browser, chromium } from "playwright-core";

const STAYS_ON_THIS_MACHINE = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"];

export function launchBrowser(): Promise<Browser> {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync) ?? assert.fail("chromium is not on the PATH; set CHROMIUM");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--no-first-run", ...STAYS_ON_THIS_MACHINE] });
}
