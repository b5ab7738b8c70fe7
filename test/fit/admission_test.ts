import assert from "node:assert/strict";
import { deployment, fitIn, limitRange, object, podSpec, quota } from "./objects.ts";

const ROOMY = quota({ "requests.cpu": 100, "limits.cpu": 100 });
const pod = (spec) => object("v1", "Pod", "web", spec);
const container = (resources, rest = {}) => ({ name: "app", resources, ...rest });
const sized = (request, limit) => container({ requests: { cpu: request }, limits: { cpu: limit } });

Deno.test("a pod is charged as the API server completes it", () => {
  const defaults = limitRange({ type: "Container", max: { cpu: 8 }, defaultRequest: { cpu: "100m" } });
  const sidecar = { ...sized(1, 1), restartPolicy: "Always" };
  const cases = [
    [{ containers: [container()] }, "100m", "8"],
    [{ containers: [container({ limits: { cpu: 2 } })] }, "2", "2"],
    [{ containers: [sized(1, 2), sized(1, 1)], initContainers: [sized(3, 3)] }, "3", "3"],
    [{ containers: [sized(1, 2)], initContainers: [sidecar, sized(3, 3)] }, "4", "4"],
    [{ containers: [sized(1, 2)], runtimeClassName: "kata" }, "1250m", "2250m"],
    [{ containers: [sized(1, 2)], resources: { limits: { cpu: 4 } } }, "1", "4"],
  ];
  const kata = { kind: "RuntimeClass", metadata: { name: "kata" }, overhead: { podFixed: { cpu: "250m" } } };
  for (const [spec, ...expected] of cases) {
    const { resources } = fitIn([ROOMY, defaults, kata], [pod(spec)]);
    assert.deepEqual(
      [resources["requests.cpu"].steady, resources["limits.cpu"].steady],
      expected,
      JSON.stringify(spec),
    );
  }
});

Deno.test("a pod is refused for each bound of a LimitRange, and for what the quota requires", () => {
  const cases = [
    [{ type: "Container", min: { cpu: 2 } }, [sized(1, 2)], "requests.cpu", /at least 2/],
    [{ type: "Container", max: { cpu: 1 } }, [sized(1, 2)], "limits.cpu", /at most 1/],
    [{ type: "Container", maxLimitRequestRatio: { cpu: 1.5 } }, [sized(1, 2)], "limits.cpu", /1\.5 times/],
    [{ type: "Pod", max: { cpu: 3 } }, [sized(1, 2), sized(1, 2)], "limits.cpu", /the pod has 4/],
    [{ type: "Container", default: { cpu: "500m" } }, podSpec(1).containers, "requests.cpu", /default limit/],
    [{ type: "Container", default: { memory: "1Gi" } }, podSpec(1).containers, "limits.cpu", /every container/],
  ];
  for (const [entry, containers, resource, reason] of cases) {
    const { first } = fitIn([ROOMY, limitRange(entry)], [pod({ containers })]);
    assert.deepEqual([first.verdict, first.resource], ["refused", resource], JSON.stringify(entry));
    assert.match(first.message, reason);
  }
});

Deno.test("a claim is bounded by the LimitRange, and gets the default storage class", () => {
  const annotations = { "storageclass.kubernetes.io/is-default-class": "true" };
  const cluster = [
    quota({ "fast.storageclass.storage.k8s.io/requests.storage": "5Gi" }),
    limitRange({ type: "PersistentVolumeClaim", max: { storage: "20Gi" } }),
    { kind: "StorageClass", metadata: { name: "fast", annotations } },
  ];
  const verdictOf = (storage, storageClassName) => {
    const spec = { storageClassName, resources: { requests: { storage } } };
    return fitIn(cluster, [object("v1", "PersistentVolumeClaim", "data", spec)]).first.verdict;
  };
  assert.deepEqual([verdictOf("6Gi"), verdictOf("6Gi", ""), verdictOf("21Gi", "slow")], ["refused", "fits", "refused"]);
});

Deno.test("a scoped quota limits only the pods in its scope, which the default priority class decides too", () => {
  const matchExpressions = [{ scopeName: "PriorityClass", operator: "In", values: ["high"] }];
  const scoped = quota({ pods: 0 }, {}, { scopeSelector: { matchExpressions } }, "urgent");
  const high = (globalDefault) => ({ kind: "PriorityClass", metadata: { name: "high" }, value: 1, globalDefault });
  assert.equal(fitIn([scoped, high(false)], [deployment("web", 1, 1)]).first.verdict, "fits");
  assert.equal(fitIn([scoped, high(true)], [deployment("web", 1, 1)]).first.resource, "pods@urgent");
});

Deno.test("a sidecar that a webhook adds to the running pods is added to the new ones", () => {
  const web = object("apps/v1", "StatefulSet", "web", { replicas: 1, template: { spec: podSpec(1) } });
  const proxy = { name: "proxy", resources: { requests: { cpu: "100m" } } };
  const injected = object("v1", "Pod", "web-0", { containers: [...podSpec(1).containers, proxy] });
  injected.metadata.ownerReferences = [{ kind: "StatefulSet", name: "web", controller: true }];
  const cluster = [quota({ cpu: 10 }, { cpu: "1100m" }), injected, web];
  const { resources } = fitIn(cluster, [{ ...web, spec: { ...web.spec, replicas: 3 } }]);
  assert.deepEqual(resources["requests.cpu"], { limit: "10", others: "0", steady: "3300m", peak: "3300m" });
});
