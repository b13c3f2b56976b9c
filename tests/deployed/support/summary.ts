import type { TestEvent } from "node:test/reporters";

/** A test reporter that prints only the closing count. */
export default async function* summary(events: AsyncIterable<TestEvent>): AsyncGenerator<string> {
  let [passed, failed] = [0, 0];
  for await (const { type, data } of events) {
    if (type === "test:pass" && data.details.type !== "suite") passed += 1;
    if (type === "test:fail" && data.details.type !== "suite") failed += 1;
  }
  yield `${String(passed)} passed, ${String(failed)} failed\n`;
}
