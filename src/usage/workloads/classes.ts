import { nameOf, PRIORITY_CLASSES, type Resource, RUNTIME_CLASSES, STORAGE_CLASSES } from "../../kube/resources.ts";
import type { Classes } from "../../model/usage.ts";
import { asLabels, asMapping, asText, type Mapping } from "../../text/value.ts";

export const CLASS_RESOURCES = [STORAGE_CLASSES, PRIORITY_CLASSES, RUNTIME_CLASSES] as const;

/** Kubernetes still honours the beta annotation. */
export const DEFAULT_CLASS_ANNOTATIONS: readonly string[] = [
  "storageclass.kubernetes.io/is-default-class",
  "storageclass.beta.kubernetes.io/is-default-class",
];

/** Of several default storage classes Kubernetes takes the newest, and of several priority classes the lowest. */
export function classesOf(objects: readonly Mapping[], listed: readonly string[]): Classes {
  const ofKind = (kind: string): Mapping[] => objects.filter((each) => each.kind === kind);
  const classOf = (object: Mapping | undefined): string | undefined => asText(asMapping(object?.metadata).name);
  const createdAt = ({ metadata }: Mapping): number =>
    Date.parse(asText(asMapping(metadata).creationTimestamp) ?? "") || 0;
  const isDefault = ({ metadata }: Mapping): boolean =>
    DEFAULT_CLASS_ANNOTATIONS.some((name) => asLabels(asMapping(metadata).annotations)[name] === "true");
  const [storage] = ofKind(STORAGE_CLASSES.kind).filter(isDefault).sort((a, b) => createdAt(b) - createdAt(a));
  const [priority] = ofKind(PRIORITY_CLASSES.kind).filter(({ globalDefault }) => globalDefault === true)
    .sort((a, b) => Number(a.value) - Number(b.value));
  const lists = (resource: Resource): boolean => listed.includes(nameOf(resource)) || ofKind(resource.kind).length > 0;
  return {
    listsStorageClasses: lists(STORAGE_CLASSES),
    listsPriorityClasses: lists(PRIORITY_CLASSES),
    defaultStorageClass: classOf(storage),
    defaultPriorityClass: classOf(priority),
    overheads: new Map(
      ofKind(RUNTIME_CLASSES.kind).map((each) => [classOf(each) ?? "", asLabels(asMapping(each.overhead).podFixed)]),
    ),
  };
}
