import { Failure } from "../../failure.ts";
import { GAP, type History, HOUR, stepOf } from "../../model/history.ts";
import { canonicalKey, isExtendedResource } from "../../model/key.ts";
import { byText } from "../../model/order.ts";
import { ONE } from "../../model/quantity.ts";
import type { Labels } from "../../model/selector.ts";
import { asLabels, asList, type Mapping } from "../../text/value.ts";
import { listOf, printable } from "../../text/wording.ts";
import { HistoryBuilder, HistorySize } from "./combine.ts";
import { LARGEST_PEAK } from "./peaks_text.ts";

const OWN_LABELS = new Set(["namespace", "exported_namespace", "resourcequota", "resource", "type"]);
/** Such as `cluster`, `cluster_id` and `k8s_cluster_name`. */
const CLUSTER_LABEL = /cluster(_?(name|id|uid))?$/i;

/**
 * Makes a history from the series of `kube_resourcequota`. Each replica of kube-state-metrics or of Prometheus repeats
 * a series, and the highest counts. The server does not take that maximum, because it would hide a second cluster.
 */
export class QuotaSeries {
  readonly #builder: HistoryBuilder;
  /** The values seen for each label that says where a series comes from. */
  readonly #origins = new Map<string, Set<string>>();
  /** How many hours were given twice, with the same amount and with another. Hours of no usage say nothing. */
  readonly #repeats = { same: 0, other: 0 };

  constructor(start: number, hours: number) {
    this.#builder = new HistoryBuilder(start, hours, new HistorySize());
  }

  add({ metric, values }: Mapping): void {
    const labels = asLabels(metric);
    this.#addOrigin(labels);
    // Without honor_labels, `namespace` is where kube-state-metrics itself runs.
    const namespace = labels.exported_namespace ?? labels.namespace;
    const { resource: written, resourcequota: quota } = labels;
    if (namespace === undefined || written === undefined) {
      throw new Failure(`a series lacks the label namespace or resource: ${printable(JSON.stringify(labels))}`);
    }
    const resource = canonicalKey(written);
    const peaks = this.#builder.peaksOf(namespace, { resource, quota });
    const scale = Number(ONE / stepOf(resource));
    for (const [time, text] of asList(values).map(asList)) {
      const hour = (Number(time) * 1000 - this.#builder.start) / HOUR - 1;
      const earlier = peaks[hour];
      if (earlier === undefined) throw new Failure("the reply has a point that is not at an hour that was asked for");
      const amount = amountOf(Number(text) * scale);
      // Kubernetes never charges a device name without the `requests.` prefix, so a 0 there does not mean unused.
      if (amount === GAP || (amount === 0n && isExtendedResource(written))) continue;
      if (earlier !== GAP && earlier + amount > 0n) this.#repeats[earlier === amount ? "same" : "other"]++;
      if (amount > earlier) peaks[hour] = amount;
    }
  }

  finish(cluster: string | undefined, warn: (line: string) => void): History {
    const varying = [...this.#origins].filter(([, values]) => values.size > 1).map(([name]) => name).sort(byText);
    if (this.#repeats.other > this.#repeats.same) {
      warn(printable(
        `series that differ only in ${listOf(varying, 8) || "their labels"} mostly disagree, which replicas do not. ` +
          "The highest was taken; if they are of several clusters, choose one with --selector LABEL=VALUE",
      ));
    }
    return this.#builder.finish(cluster);
  }

  #addOrigin(labels: Labels): void {
    for (const [name, value] of Object.entries(labels)) {
      if (OWN_LABELS.has(name)) continue;
      const values = this.#origins.getOrInsertComputed(name, () => new Set()).add(value);
      if (values.size === 1 || !CLUSTER_LABEL.test(name)) continue;
      const [one, other] = [...values].sort(byText);
      throw new Failure(
        `${printable(`the server has series of several clusters, such as ${one} and ${other}`)}\n` +
          printable(`choose one, as with --selector ${name}=${one}`),
      );
    }
  }
}

/** Rounding removes the noise of floating point, as in 0.30000000000000004. NaN and infinity are gaps. */
function amountOf(steps: number): bigint {
  if (!Number.isFinite(steps) || steps < 0) return GAP;
  return steps >= LARGEST_PEAK ? LARGEST_PEAK : BigInt(Math.round(steps));
}
