/** Runs bursts in which many clients create pods in one pool at once, and measures the Pods that exist afterwards. */
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { amountsOf } from "../../src/model/charge.ts";
import { Informer } from "../../src/kube/informer.ts";
import { PODS, QUOTAS } from "../../src/kube/resources.ts";
import { tenant } from "../model/leases/trees.ts";

export const SHAPES = {
  pods: { budget: { pods: "100" }, sizes: [{}] },
  compute: {
    budget: { cpu: "20", memory: "40Gi" },
    sizes: [
      { cpu: "50m", memory: "256Mi" },
      { cpu: "100m", memory: "128Mi" },
      { cpu: "200m", memory: "512Mi" },
      { cpu: "250m", memory: "1Gi" },
      { cpu: "500m", memory: "256Mi" },
    ],
  },
};

export class Burster {
  constructor(stage, name, sharing, shape) {
    Object.assign(this, { stage, name, sharing, shape });
    this.namespaces = Array.from({ length: 10 }, (_, i) => `${name}-${i}`);
  }

  async prepare() {
    const { stage, name, sharing, shape: { budget }, namespaces } = this;
    await stage.namespaces(namespaces);
    await stage.deploy([tenant(name, { sharing, budget, namespaces })]);
    await stage.ready(name);
  }

  /** Returns how full the pool is, in percent of its fullest resource, going by the Pods that exist. */
  async filled() {
    const pods = (await Promise.all(this.namespaces.map((name) => this.stage.list(PODS, name)))).flat();
    return this.#percent(pods.map(({ spec }) => spec.containers[0].resources.requests));
  }

  /**
   * Runs 16 to 40 clients on 1 to 10 of the namespaces. Each retries after a refusal, as a controller would, until the
   * pool is nearly full or has admitted nothing for `idleMs`.
   */
  async round(random, meanwhile = async () => {}, idleMs = 5000) {
    const hot = this.namespaces.map((name) => [random.next(), name]).sort(([a], [b]) => a - b).map(([, name]) => name)
      .slice(0, random.pick([1, 2, 3, 5, 10, 10]));
    const admitted = [];
    const started = performance.now();
    let [last, interrupted, reached] = [started, true, undefined];
    const goesOn = () => interrupted || performance.now() - last < (this.#percent(admitted) >= 95 ? 1200 : idleMs);
    const client = async (namespace) => {
      while (goesOn()) {
        const size = random.pick(this.shape.sizes);
        if (await this.stage.tryPod(namespace, size)) {
          admitted.push(size);
          last = performance.now();
          if (this.#percent(admitted) >= 95) reached ??= (last - started) / 1000;
        } else await sleep(random.int(50, 250));
      }
    };
    const clients = random.times(16, 40, (i) => client(hot[i % hot.length]));
    await meanwhile().finally(() => {
      [interrupted, last] = [false, performance.now()];
      return Promise.all(clients);
    });
    const percent = await this.filled();
    await this.stage.empty(this.namespaces);
    return { percent, seconds: reached, clients: clients.length, namespaces: hot.length };
  }

  /**
   * Keeps the pool full with twenty clients while twenty pods a second are deleted. A watch records the peak number of
   * pods.
   */
  async churn(random, seconds) {
    const signal = AbortSignal.timeout(seconds * 1000);
    const figures = { most: 0, admitted: 0 };
    const transform = ({ metadata }) => this.namespaces.includes(metadata.namespace) || undefined;
    const changed = () => figures.most = Math.max(figures.most, pods.items.size);
    const errors = [];
    const host = { client: this.stage.admin, changed, failed: (_, error) => errors.push(error) };
    const pods = new Informer(host, { resource: PODS, transform });
    const repeat = async (action) => {
      while (!signal.aborted) await action();
    };
    const create = async (namespace) =>
      await this.stage.tryPod(namespace) ? figures.admitted++ : sleep(random.int(50, 250));
    const remove = () => {
      const [namespace, name] = random.pick([...pods.items.keys()])?.split("/") ?? [];
      return Promise.all([name && this.stage.remove(PODS, name, namespace).catch(() => {}), sleep(50)]);
    };
    const clients = [...this.namespaces, ...this.namespaces].map((namespace) => repeat(() => create(namespace)));
    await Promise.all([pods.run(signal), repeat(remove), ...clients]);
    await this.stage.empty(this.namespaces);
    assert.deepEqual(errors, [], "the watch was interrupted, so it may have missed the peak");
    assert.ok(figures.most > 0, "the watch saw no pod");
    return figures;
  }

  /**
   * Waits until the pool's quotas have been sealed or edited `count` times. Returns false if the time runs out first.
   */
  async edits(count, timeoutMs = 2000) {
    const seen = new AbortController();
    const shape = ({ metadata, spec }) => JSON.stringify([metadata.annotations, spec]);
    const changed = (before, _after, id) => before && id.startsWith(`${this.name}-`) && --count <= 0 && seen.abort();
    const host = { client: this.stage.admin, changed() {}, failed() {} };
    await new Informer(host, { resource: QUOTAS, transform: shape, changed }).run(
      AbortSignal.any([seen.signal, AbortSignal.timeout(timeoutMs)]),
    );
    return count <= 0;
  }

  #percent(requests) {
    const pods = requests.map((each) => amountsOf({ ...each, pods: "1" }));
    const parts = [...amountsOf(this.shape.budget)]
      .map(([name, limit]) => Number(pods.reduce((sum, pod) => sum + pod.get(name), 0n) * 100_000n / limit) / 1000);
    return Math.max(...parts);
  }
}

/** Kills the watcher during a transfer, lets the clients run for a second without one, and then starts another. */
export async function killMidTransfer(burster, watcher, flags, edits, timeoutMs) {
  const midTransfer = await burster.edits(edits, timeoutMs);
  await watcher.stop("SIGKILL");
  await sleep(1000);
  const percent = await burster.filled();
  await burster.stage.expireLock();
  const next = await burster.stage.watch(flags);
  await next.leads();
  return { next, percent, midTransfer };
}
