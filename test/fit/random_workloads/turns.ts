/**
 * A blocked controller keeps trying, and would race another's rollout for the room that a stopped pod leaves. So the
 * workloads of a namespace take turns: a policy refuses the pods, claims and ReplicaSets of all but one.
 */
import assert from "node:assert/strict";
import { eventually } from "../../support/eventually.ts";
import type { Site } from "./site.ts";

const NOT_ITS_TURN = "it is not this workload's turn";
const apiVersion = "admissionregistration.k8s.io/v1";
const resources = ["pods", "persistentvolumeclaims", "replicasets"];

export const TURNS = [{
  apiVersion,
  kind: "ValidatingAdmissionPolicy",
  metadata: { name: "turns" },
  spec: {
    matchConstraints: { resourceRules: [{ apiGroups: ["*"], apiVersions: ["v1"], operations: ["CREATE"], resources }] },
    validations: [{
      expression: "!has(object.metadata.labels) || !('app' in object.metadata.labels) ||" +
        " !('turn' in namespaceObject.metadata.labels) ||" +
        " namespaceObject.metadata.labels.turn == object.metadata.labels.app",
      message: NOT_ITS_TURN,
    }],
  },
}, {
  apiVersion,
  kind: "ValidatingAdmissionPolicyBinding",
  metadata: { name: "turns" },
  spec: { policyName: "turns", validationActions: ["Deny"] },
}];

/** With no object, it is everybody's turn. Returns once the policy has caught up. */
export async function takeTurn(site: Site, object): Promise<void> {
  const turn = object?.metadata.name ?? null;
  await site.label({ turn });
  const mustWait = (app) => {
    const template = { metadata: { labels: { app } }, spec: { containers: [{ name: "main", image: "none" }] } };
    const spec = { selector: { matchLabels: { app } }, template };
    return site.create({ kind: "ReplicaSet", metadata: { name: "probe", labels: { app } }, spec }, { dryRun: true })
      .then(() => false, ({ message }) => message.includes(NOT_ITS_TURN));
  };
  await eventually(async () =>
    assert.deepEqual(await Promise.all([turn ?? "other", "other"].map(mustWait)), [false, turn !== null])
  );
}
