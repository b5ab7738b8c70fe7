/**
 * Stands in for the kubelets that a test's control plane lacks. A rollout advances only as its pods become Ready, and a
 * deleted pod on a node stays until its kubelet confirms the deletion.
 */
import { Client } from "../../src/kube/client.ts";
import { hasStatus } from "../../src/kube/errors.ts";
import { Informer } from "../../src/kube/informer.ts";
import { NODES, pathOf, PODS } from "../../src/kube/resources.ts";
import type { ControlPlane } from "./control_plane.ts";

export class Kubelet implements AsyncDisposable {
  readonly #client: Client;
  readonly #stop = new AbortController();
  readonly #pending = new Set<Promise<unknown>>();
  readonly #errors: unknown[] = [];

  /** Marks each pending pod Running and Ready, scheduled or not, unless `starts` returns false for it. */
  constructor(cluster: ControlPlane, { starts = (_pod) => true } = {}) {
    this.#client = new Client({ kubeconfig: cluster.kubeconfig });
    const pods = new Informer({ client: this.#client, changed() {}, failed() {} }, {
      resource: PODS,
      transform: (pod) => {
        const { name, namespace, uid, deletionGracePeriodSeconds } = pod.metadata;
        const next = deletionGracePeriodSeconds > 0
          ? "remove"
          : pod.status.phase === "Pending" && starts(pod) && "start";
        return next ? { next, uid, path: pathOf(PODS, { name, namespace }) } : undefined;
      },
      changed: (_before, pod) => pod && this.#track(pod.next === "start" ? this.#start(pod) : this.#remove(pod)),
    });
    this.#track(pods.run(this.#stop.signal));
  }

  /** Registers a node with exactly these taints. The API server adds a `not-ready` one, which this takes off again. */
  async addNode(name: string, { labels = {}, taints = [] } = {}): Promise<void> {
    await this.#client.send("POST", pathOf(NODES), { body: { metadata: { name, labels } } });
    await this.#client.send("PATCH", pathOf(NODES, { name }), { body: { spec: { taints } } });
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#stop.abort();
    await Promise.all(this.#pending);
    this.#client[Symbol.dispose]();
    if (this.#errors.length > 0) throw this.#errors[0];
  }

  #start({ path }) {
    const conditions = [{ type: "Ready", status: "True", lastTransitionTime: new Date().toISOString() }];
    return this.#client.send("PATCH", `${path}/status`, { body: { status: { phase: "Running", conditions } } });
  }

  #remove({ path, uid }) {
    return this.#client.send("DELETE", path, { body: { gracePeriodSeconds: 0, preconditions: { uid } } });
  }

  #track(work: Promise<unknown>): void {
    // A pod may be gone, or replaced by one of the same name, before the request arrives.
    const tracked = work.catch((error) => hasStatus(error, 404, 409) || this.#errors.push(error))
      .finally(() => this.#pending.delete(tracked));
    this.#pending.add(tracked);
  }
}
