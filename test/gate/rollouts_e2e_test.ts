/** Holds `blocks-rollout` against what Kubernetes does. */
import assert from "node:assert/strict";
import { DEPLOYMENTS, QUOTAS } from "../../src/kube/resources.ts";
import { clusterTest } from "../support/control_plane.ts";
import { eventually } from "../support/eventually.ts";
import { Folder, tenants } from "../support/folder.ts";
import { matching, only } from "../support/gate.ts";
import { Kubelet } from "../support/kubelet.ts";
import { Stage, succeeded } from "../watcher/stage.ts";

clusterTest(
  "a rollout is stuck under the limit that blocks-rollout warns of, and finishes under the one it names",
  async (cluster) => {
    await using stage = new Stage(cluster);
    await using _ = new Kubelet(cluster);
    using folder = new Folder();
    const files = (cpu) => tenants({ team: { budget: { cpu }, checks: ["rollout-headroom"], namespaces: ["shop"] } });
    const apply = async (cpu) => {
      await stage.apply(succeeded(await folder.write(files(cpu)).allot(["render"])));
      await eventually(async () =>
        assert.equal((await stage.get(QUOTAS, "allot", "shop")).status.hard["requests.cpu"], cpu)
      );
    };
    const rolledOut = () => stage.kubectl("rollout", "status", "deployment/web", "-n", "shop", "--timeout=120s");
    await stage.namespaces(["shop"]);
    await folder.commit(files("8"));
    await apply("8");
    await stage.deployment("shop", 3, { cpu: "1" }, "web");
    await rolledOut();
    const usage = cluster.write(
      "usage.json",
      succeeded(await folder.allot(["snapshot", "--kubeconfig", cluster.kubeconfig])),
    );
    const check = (cpu) => folder.write(files(cpu)).check("--base", "HEAD", "--snapshot", usage);

    const { ok, findings } = await check("3800m");
    assert.ok(ok, "rollout-headroom passes it");
    only(findings, { code: "blocks-rollout", message: /lets everything roll out is 4$/ });
    await apply("3800m");
    await stage.kubectl("rollout", "restart", "deployment/web", "-n", "shop");
    await eventually(async () => {
      const { conditions, updatedReplicas = 0, replicas } = (await stage.get(DEPLOYMENTS, "web", "shop")).status;
      assert.match(conditions.find(({ type }) => type === "ReplicaFailure").message, /exceeded quota: allot/);
      assert.deepEqual([updatedReplicas, replicas], [0, 3]);
    });

    assert.deepEqual(matching((await check("4")).findings, { code: "blocks-rollout" }), []);
    await apply("4");
    await rolledOut();
  },
);
