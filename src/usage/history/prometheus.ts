/** Range queries over Prometheus's HTTP API, which Thanos, Mimir and VictoriaMetrics also serve. */
import ky, { isHTTPError } from "ky";
import { Failure, reasonOf } from "../../failure.ts";
import { HOUR } from "../../model/history.ts";
import { formatDuration } from "../../text/duration.ts";
import { asList, asMapping, type Mapping } from "../../text/value.ts";
import { printable } from "../../text/wording.ts";

export interface PrometheusServer {
  /** What comes before `/api/v1`. */
  readonly url: URL;
  readonly headers: Headers;
  /** Certificates in PEM, trusted beside the usual ones. */
  readonly ca?: string;
  readonly proxy?: Deno.Proxy;
  /** For one query and its reply, in milliseconds. */
  readonly timeout: number;
}

/** The server refused a query for its size, so a shorter range may succeed. */
export class QueryTooLarge extends Failure {}

const TOO_LARGE = /too many (samples|points)|exceed|\blimit\b|maxSamples|maxPoints/i;
const RETRIED = [429, 502, 503, 504];
const SHORTEST_SECRET = 8;

/** The series of the reply, with a point for each hour from `start` to `end`. Throws a Failure unless it is complete. */
export async function queryRange(
  server: PrometheusServer,
  query: string,
  start: number,
  end: number,
): Promise<Mapping[]> {
  const url = new URL(server.url);
  url.pathname = `${url.pathname.replace(/(\/api\/v1(\/query(_range)?)?)?\/*$/, "")}/api/v1/query_range`;
  const parameters = { query, start: start / 1000, end: end / 1000, step: HOUR / 1000, partial_response: false };
  for (const [name, value] of Object.entries(parameters)) url.searchParams.set(name, String(value));
  const { response, text } = await send(server, url);
  const reply = replyIn(text);
  const shown = (words: unknown): string => printable(withoutSecrets(String(words), server.headers).slice(0, 400));
  const { status, headers } = response;
  if (status >= 300 && status < 400) {
    throw new Failure(
      `${url.host} redirects to ${shown(headers.get("location"))}, and allot follows no redirect\n` +
        "give the final address as --prometheus; if this leads to a login page, give a token",
    );
  }
  if (!response.ok || reply.status === "error") {
    const reason = shown(reply.error ?? (/^\s*(<|$)/.test(text) ? response.statusText : text.trim()));
    const isTooLarge = status === 413 || ([400, 422].includes(status) && TOO_LARGE.test(reason));
    const message = `${url.host} answered ${status} to ${url.pathname}: ${reason}${hintFor(status)}`;
    throw isTooLarge ? new QueryTooLarge(message) : new Failure(message);
  }
  const { resultType, result } = asMapping(reply.data);
  if (reply.status !== "success" || resultType !== "matrix") {
    const what = /^\s*</.test(text) ? "a web page, such as a login page" : "something else, or was cut short";
    throw new Failure(`${url.host} did not answer like Prometheus, but with ${what}\ncheck --prometheus and the token`);
  }
  // VictoriaMetrics says `isPartial`, where the others give a warning.
  const warnings = [...asList(reply.warnings), ...reply.isPartial ? ["isPartial is true"] : []];
  if (warnings.length === 0) return asList(result).map(asMapping);
  throw new Failure(
    `${url.host} warns that its reply may be incomplete, and could hide a peak: ${shown(warnings.join("; "))}`,
  );
}

async function send(
  { headers, ca, proxy, timeout }: PrometheusServer,
  url: URL,
): Promise<{ response: Response; text: string }> {
  const signal = AbortSignal.timeout(timeout);
  try {
    using client = Deno.createHttpClient({ caCerts: ca === undefined ? [] : [ca], proxy });
    const response = await ky(url, {
      headers,
      signal,
      timeout: false,
      redirect: "manual",
      fetch: (request, init) => fetch(request, { ...init, client }),
      retry: { limit: 2, statusCodes: RETRIED, maxRetryAfter: timeout },
      throwHttpErrors: (status) => RETRIED.includes(status),
    });
    return { response, text: await response.text() };
  } catch (error) {
    if (error instanceof Deno.errors.NotCapable) throw error;
    if (signal.aborted) {
      throw new Failure(`${url.host} did not answer within ${formatDuration(timeout)}; raise --timeout`);
    }
    if (isHTTPError(error)) {
      return {
        response: error.response,
        text: typeof error.data === "string" ? error.data : JSON.stringify(error.data ?? {}),
      };
    }
    const reason = printable(reasonOf(rootCauseOf(error)));
    const hint = /UnknownIssuer/.test(reason) ? "\nif your own authority signed its certificate, give --ca-file" : "";
    throw new Failure(`cannot read from ${url.origin}: ${reason}${hint}`);
  }
}

function rootCauseOf(error: unknown): unknown {
  return error instanceof Error && error.cause !== undefined ? rootCauseOf(error.cause) : error;
}

function replyIn(text: string): Mapping {
  try {
    return asMapping(JSON.parse(text));
  } catch {
    return {};
  }
}

function hintFor(status: number): string {
  if (status === 404) return "\n--prometheus takes the address up to /api/v1, which for Mimir ends in /prometheus";
  return status === 401 || status === 403 ? "\ncheck the token, and any --header that the server needs" : "";
}

/** A server may repeat a credential in its error. */
function withoutSecrets(text: string, headers: Headers): string {
  const secrets = [...headers].flatMap(([name, value]) =>
    name === "authorization" ? [value.split(" ").at(-1)!] : value.length >= SHORTEST_SECRET ? [value] : []
  );
  return secrets.filter(Boolean).reduce((rest, secret) => rest.replaceAll(secret, "***"), text);
}
