import assert from "node:assert/strict";
import { PODS, QUOTAS } from "../../src/kube/resources.ts";
import { allot } from "../support/allot.ts";
import { eventually } from "../support/eventually.ts";

/** A namespace, and a user who has only the built-in role `view` in it. The administrator sets the scene. */
export class Viewer {
  constructor(readonly stage, readonly namespace, readonly kubeconfig) {}

  static async open(stage, namespace, rules = [], labels = {}) {
    await stage.namespaces([namespace], labels);
    await stage.kubectl(
      "create",
      "rolebinding",
      "view",
      "-n",
      namespace,
      "--clusterrole=view",
      `--serviceaccount=${namespace}:default`,
    );
    const token = (await stage.kubectl("create", "token", "default", "-n", namespace)).trim();
    const viewer = new Viewer(stage, namespace, stage.cluster.kubeconfigFor(`viewer-${namespace}`, { token }));
    if (rules.length > 0) await viewer.apply(...rules);
    await viewer.quotasCounted();
    await eventually(() =>
      stage.kubectl("auth", "can-i", "list", "pods", "-n", namespace, `--as=system:serviceaccount:${namespace}:default`)
    );
    return viewer;
  }

  apply(...objects) {
    return this.stage.apply(
      objects.map((each) => ({ ...each, metadata: { ...each.metadata, namespace: this.namespace } })),
    );
  }

  quotasCounted() {
    return eventually(async () =>
      assert.ok((await this.stage.list(QUOTAS, this.namespace)).every(({ status }) => status.used))
    );
  }

  /** Applies a workload, and waits until the namespace has this many pods. */
  async runs(pods, workload) {
    await this.apply(workload);
    await this.#hasPods(pods);
  }

  /** Gives the user more rights, in the whole cluster. Each is a verb and a resource. */
  async grant(...rights) {
    for (const [verb, resource] of rights) {
      const name = `${this.namespace}-${resource}`;
      await this.stage.kubectl("create", "clusterrole", name, `--verb=${verb}`, `--resource=${resource}`);
      await this.stage.kubectl(
        "create",
        "clusterrolebinding",
        name,
        `--clusterrole=${name}`,
        `--serviceaccount=${this.namespace}:default`,
      );
    }
  }

  run(...flags) {
    return allot(["why", this.namespace, "--kubeconfig", this.kubeconfig, ...flags]);
  }

  async json(...flags) {
    const { code, stdout, stderr } = await this.run("--format", "json", ...flags);
    assert.equal(stderr, "");
    const answer = JSON.parse(stdout);
    assert.equal(code, answer.ok ? 0 : 1);
    return answer;
  }

  /** Waits until exactly these workloads have these causes, each with the cluster's own words, and returns the answer. */
  async sees(causes, pods) {
    if (pods !== undefined) await this.#hasPods(pods);
    return eventually(async () => {
      const answer = await this.json();
      assert.deepEqual(Object.fromEntries(answer.problems.map(({ name, cause }) => [name, cause])), causes);
      assert.ok(answer.problems.every(({ clusterSays }) => clusterSays));
      return answer;
    });
  }

  #hasPods(count) {
    return eventually(async () => assert.equal((await this.stage.list(PODS, this.namespace)).length, count));
  }
}
