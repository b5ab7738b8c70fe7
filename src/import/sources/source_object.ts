import { asText, type Mapping } from "../../text/value.ts";
import { groupOf } from "../../model/names.ts";
import { UncheckedObject } from "../input_object.ts";

/** The built-in kinds to which kustomize gives no namespace. It gives one to every custom resource. */
const CLUSTER_SCOPED =
  /^(Namespace|Node|PersistentVolume|ClusterRole(Binding)?|CustomResourceDefinition|APIService|(Priority|Storage|Runtime|Ingress)Class|\w+WebhookConfiguration)$/;

/** An object of any kind, on its way from a file to the cluster. A patch may still make it one that an import reads. */
export class SourceObject extends UncheckedObject {
  get group(): string {
    return groupOf(asText(this.object.apiVersion) ?? "");
  }

  get kind(): string {
    return asText(this.object.kind) ?? "";
  }

  get isNamespaced(): boolean {
    return !CLUSTER_SCOPED.test(this.kind);
  }

  /** Two manifests with the same id are one object in a cluster. */
  get id(): string {
    return `${this.group}/${this.kind} ${this.namespace}/${this.name}`;
  }

  with(object: Mapping): SourceObject {
    return new SourceObject(object, this.place, this.home);
  }

  withMetadata(fields: Mapping): SourceObject {
    return this.with({ ...this.object, metadata: { ...this.metadata, ...fields } });
  }

  withHome(home: string): SourceObject {
    return new SourceObject(this.object, this.place, home);
  }
}
