import { clusterTest, WORKLOAD_CONTROLLERS } from "../support/control_plane.ts";
import { Kubelet } from "../support/kubelet.ts";
import { podSpec, Stage } from "../watcher/stage.ts";

clusterTest("rollouts finish with the stand-in kubelet", async (cluster) => {
  await using kubelet = new Kubelet(cluster);
  await using stage = new Stage(cluster);
  await kubelet.addNode("a");
  const kinds = ["Deployment", "StatefulSet", "DaemonSet"];
  for (const cpu of ["1", "2"]) {
    await stage.apply(kinds.map((kind) => {
      const template = { metadata: { labels: { kind } }, spec: { ...podSpec({ cpu }), nodeName: "a" } };
      const spec = { selector: { matchLabels: { kind } }, template };
      return { apiVersion: "apps/v1", kind, metadata: { name: "app" }, spec };
    }));
    for (const kind of kinds) await stage.kubectl("rollout", "status", `${kind}/app`, "--timeout=120s");
  }
}, { controllers: WORKLOAD_CONTROLLERS });
