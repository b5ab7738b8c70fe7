import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { Daemon } from "../support/daemon.ts";
import { eventually } from "../support/eventually.ts";

/** A running `allot watch`, seen through its log and its endpoints. */
export class WatcherProcess extends Daemon {
  #port;

  /** Its log, which must be JSON throughout. */
  get entries() {
    return this.log.split("\n").slice(0, -1).map((line) => JSON.parse(line));
  }

  get port() {
    return this.#port ??= this.entries.find(({ msg }) => msg === "started")?.port;
  }

  async fetch(path) {
    const response = await fetch(`http://127.0.0.1:${this.port}${path}`);
    return { status: response.status, text: await response.text() };
  }

  /** The sum of the samples that start with this text. */
  async metric(prefix) {
    const lines = (await this.fetch("/metrics")).text.split("\n").filter((line) => line.startsWith(prefix));
    return lines.reduce((sum, line) => sum + Number(line.split(" ").at(-1)), 0);
  }

  leads() {
    return eventually(async () => assert.equal(await this.metric("allot_leader "), 1));
  }

  /** Waits until it has written nothing for a while, and returns how many writes it has made. */
  rests(milliseconds = 1500) {
    return eventually(async () => {
      const before = await this.metric("allot_writes_total");
      await sleep(milliseconds);
      assert.equal(await this.metric("allot_writes_total"), before);
      return before;
    });
  }
}
