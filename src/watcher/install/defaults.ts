import { VERSION } from "../../version.ts";

export const DEFAULT_NAMESPACE = "allot-system";
/** The name of the Lease that the leading watcher holds. */
export const LOCK_NAME = "allot-watcher";
/**
 * The tag that the build command in the Dockerfile gives. To use the image in a cluster, push it to a registry and pass
 * `--image`.
 */
export const DEFAULT_IMAGE = `allot:${VERSION}`;
