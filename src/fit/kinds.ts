/** What is known of the kinds that allot does not read in detail. A kind that is not listed here may make pods. */
import type { KubeObject } from "../kube/objects.ts";
import { groupOf } from "../model/names.ts";

/** By API group, the kinds that make no pods and no claims. `*` is every kind of the group. */
const PODLESS: Readonly<Record<string, string>> = {
  "": "ConfigMap Endpoints Event LimitRange Namespace Node PersistentVolume PersistentVolumeClaim PodTemplate " +
    "ResourceQuota Secret Service ServiceAccount",
  "admissionregistration.k8s.io": "*",
  "apiextensions.k8s.io": "*",
  "apiregistration.k8s.io": "*",
  "apps": "ControllerRevision",
  "autoscaling": "*",
  "coordination.k8s.io": "*",
  "discovery.k8s.io": "*",
  "flowcontrol.apiserver.k8s.io": "*",
  "networking.k8s.io": "*",
  "node.k8s.io": "*",
  "policy": "*",
  "rbac.authorization.k8s.io": "*",
  "resource.k8s.io": "*",
  "scheduling.k8s.io": "*",
  "storage.k8s.io": "*",
  "bitnami.com": "SealedSecret",
  "cert-manager.io": "Certificate ClusterIssuer Issuer",
  "cilium.io": "CiliumClusterwideNetworkPolicy CiliumNetworkPolicy",
  "external-secrets.io": "ClusterSecretStore ExternalSecret SecretStore",
  "gateway.networking.k8s.io": "GRPCRoute HTTPRoute ReferenceGrant TCPRoute TLSRoute UDPRoute",
  "keda.sh": "ClusterTriggerAuthentication ScaledObject TriggerAuthentication",
  "monitoring.coreos.com": "AlertmanagerConfig PodMonitor Probe PrometheusRule ServiceMonitor",
  "networking.istio.io": "DestinationRule Gateway ServiceEntry Sidecar VirtualService",
  "route.openshift.io": "Route",
  "security.istio.io": "*",
  "traefik.io": "*",
};

/** Of the kinds in `PODLESS`, those that belong to no namespace. */
const CLUSTER_WIDE = new RegExp(
  "^(Cluster|CiliumClusterwide|CSIDriver|CustomResourceDefinition|APIService|Mutating|Validating|FlowSchema|PriorityLevel)|" +
    "Class$|^(Namespace|Node|PersistentVolume|PodSecurityPolicy)$",
);

export function makesNoPods({ apiVersion = "", kind = "" }: KubeObject): boolean {
  const group = groupOf(apiVersion);
  const kinds = Object.hasOwn(PODLESS, group) ? PODLESS[group]! : "";
  return kinds === "*" || kinds.split(" ").includes(kind);
}

export function isClusterWide(object: KubeObject): boolean {
  return makesNoPods(object) && CLUSTER_WIDE.test(object.kind!);
}
