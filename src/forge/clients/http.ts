/** How requests reach a forge: only its own server, with a time limit, and again after a rate limit or an outage. */
import ky, { isHTTPError } from "ky";
import { Failure, reasonOf } from "../../failure.ts";
import { printable } from "../../text/wording.ts";
import { ForgeRefusal } from "../forge.ts";

export const RETRIES = 3;
/** A job waits no longer than this for a rate limit to end. */
export const MAX_WAIT_SECONDS = 300;
const TIMEOUT_MS = 60_000;

/** A `fetch` that takes the token nowhere else: it follows no redirect, and no link to another host. */
export function fetchFrom(server: string): typeof fetch {
  const { origin } = new URL(server);
  return async (input, init) => {
    const request = new Request(input, init);
    const target = new URL(request.url).origin;
    if (target !== origin) throw new Failure(`${origin} links to ${target}, where allot does not send its token`);
    const response = await fetch(request, { redirect: "manual", signal: AbortSignal.timeout(TIMEOUT_MS) });
    const location = response.headers.get("location");
    if (response.status < 300 || response.status >= 400 || location === null) return response;
    throw new Failure(`${request.url} redirects to ${printable(location)}; give the present --url and --repository`);
  };
}

/** `fetchFrom` for a client that does not wait out rate limits itself. It throws unless the reply is a success. */
export function retryingFetchFrom(server: string): typeof fetch {
  const client = ky.create({
    fetch: fetchFrom(server),
    timeout: false,
    retry: {
      limit: RETRIES,
      // A repeated status does no harm, and the next run removes a repeated comment.
      methods: ["get", "post", "put", "patch", "delete"],
      // GitLab answers 409 while another job sets a status on the same commit.
      statusCodes: [408, 409, 429, 500, 502, 503, 504],
      maxRetryAfter: MAX_WAIT_SECONDS * 1000,
    },
  });
  return async (input, init) => {
    const request = new Request(input, init);
    try {
      const response = await client(request);
      if (response.status === 204 || response.headers.get("content-type")?.includes("json")) return response;
      throw new Failure(`${request.url} did not answer with JSON; check --forge and --url`);
    } catch (error) {
      if (!isHTTPError(error)) throw unreachable(server, error);
      const { message, error: code } = Object(error.data);
      throw refusalOf(request, error.response.status, message ?? code ?? error.response.statusText);
    }
  };
}

export function refusalOf(
  { method, url }: Pick<Request, "method" | "url">,
  status: number,
  reason: unknown,
): ForgeRefusal {
  const { host, pathname } = new URL(url);
  const words = printable(typeof reason === "string" ? reason : JSON.stringify(reason));
  const hint = status === 401 ? "\ncheck that ALLOT_TOKEN is set and has not expired" : "";
  return new ForgeRefusal(status, `${host} answered ${status} to ${method} ${pathname}: ${words}${hint}`);
}

/** The innermost cause says the most, such as that a certificate is not trusted. */
export function unreachable(server: string, error: unknown): Error {
  if (error instanceof Failure || error instanceof Deno.errors.NotCapable) return error;
  if (error instanceof Error && error.cause !== undefined) return unreachable(server, error.cause);
  return new Failure(`cannot reach ${server}: ${reasonOf(error)}`);
}
