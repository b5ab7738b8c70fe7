/** Reads each namespace's hourly peaks from the metric of kube-state-metrics. */
import { Failure } from "../../failure.ts";
import { type History, HOUR } from "../../model/history.ts";
import type { Labels } from "../../model/selector.ts";
import { type PrometheusServer, queryRange, QueryTooLarge } from "./prometheus.ts";
import { QuotaSeries } from "./quota_series.ts";
import { timeText } from "../../model/time.ts";

export interface HistoryRequest {
  readonly days: number;
  /** The history ends with the last whole hour before this. */
  readonly now: number;
  /** Only series with these labels are read. The names must be valid in PromQL. */
  readonly selector: Labels;
  readonly cluster?: string;
  readonly warn: (line: string) => void;
}

/** A reply of this many points is about 12 MB. */
const POINTS_PER_REPLY = 500_000;
/** Far under the 11,000 points that Prometheus returns for a series. */
const MOST_HOURS_PER_QUERY = 14 * 24;
const FIRST_HOURS = 6;

export async function takeHistory(server: PrometheusServer, request: HistoryRequest): Promise<History> {
  const { days, now, selector, warn } = request;
  const end = Math.floor(now / HOUR) * HOUR;
  const start = end - days * 24 * HOUR;
  const matchers = [["type", "used"], ...Object.entries(selector)].map(([name, value]) =>
    `${name}=${JSON.stringify(value)}`
  );
  const metric = `kube_resourcequota{${matchers.join(",")}}`;
  // The point at the end of an hour is its peak. The offset leaves a sample at that very moment to the next hour.
  const query = `max_over_time(${metric}[1h] offset 1ms)`;
  const series = new QuotaSeries(start, days * 24);
  // The newest hours come first, because they show how many series there are.
  for (let [until, hours, most] = [end, FIRST_HOURS, MOST_HOURS_PER_QUERY]; until > start;) {
    hours = Math.min(hours, most, (until - start) / HOUR);
    try {
      const reply = await queryRange(server, query, until - (hours - 1) * HOUR, until);
      for (const each of reply) series.add(each);
      until -= hours * HOUR;
      hours = Math.min(hours * 4, Math.ceil(POINTS_PER_REPLY / reply.length));
    } catch (error) {
      if (!(error instanceof QueryTooLarge) || hours === 1) throw error;
      most = Math.floor(hours / 2);
    }
  }
  const history = series.finish(request.cluster, warn);
  if (history.hours === 0) {
    throw new Failure(
      `${server.url.host} has no ${metric} from ${timeText(start)} to ${timeText(end)}\n` +
        "it must have scraped kube-state-metrics before that hour ended, in a cluster that has ResourceQuotas",
    );
  }
  const [first, last] = [history.start, history.start + history.hours * HOUR];
  if (first > start) {
    warn(
      `there is nothing before ${timeText(first)}, so the history has ${history.hours} of the ${days * 24} hours ` +
        "that were asked for; Prometheus keeps 15 days by default",
    );
  }
  if (last < end) warn(`there is nothing after ${timeText(last)}: check that kube-state-metrics is still scraped`);
  return history;
}
