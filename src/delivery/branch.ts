import { createHash } from "node:crypto";
import { Failure } from "../failure.ts";
import type { Git, GitResult } from "../input/git/git.ts";
import { REMOTE, Remote } from "../input/git/origin.ts";
import { printable } from "../text/wording.ts";
import { identityFor } from "./identity.ts";
import { joinPath } from "../input/files/store.ts";

const SOURCE_TRAILER = "Allot-Source";
const FOLDER_TRAILER = "Allot-Folder";
const PATH_TRAILER = "Allot-Path";

/** The remote's refs for one published folder, at one moment. */
interface BranchState {
  /** Absent before the first publication. */
  readonly tip?: string;
  /**
   * The newest source commit that was published, even if it changed no output and so left no commit on the branch.
   * Without it, a slow publisher of an older commit could undo a revert.
   */
  readonly watermark?: string;
  /** The source commit that was last refused for errors about usage alone. */
  readonly refused?: string;
}

interface BranchCommit {
  readonly subject: string;
  readonly source: string;
  /** DIR, relative to the top of the repository. */
  readonly dir: string;
  /** The folders that the commit publishes, one for each cluster. */
  readonly paths: readonly string[];
  /** Further trailers, as key and value. */
  readonly trailers: readonly (readonly [string, string])[];
  readonly write: ReadonlyMap<string, string>;
  readonly remove: readonly string[];
}

/** One folder of a branch of `origin`. Nothing here touches the work tree, the index or a local branch. */
export class Branch {
  readonly #origin: Remote;
  readonly #ref: string;
  readonly #watermarkRef: string;
  readonly #refusedRef: string;

  /** `path` is "" for the top of the branch. */
  constructor(readonly git: Git, readonly name: string, readonly path: string) {
    this.#origin = new Remote(git);
    this.#ref = `refs/heads/${name}`;
    const id = createHash("sha256").update(`${name}\0${path}`).digest("hex").slice(0, 16);
    this.#watermarkRef = `refs/allot/published/${id}`;
    this.#refusedRef = `refs/allot/refused/${id}`;
  }

  /** The folder of one cluster of the fleet that is published here. */
  folder(cluster: string): Branch {
    return new Branch(this.git, this.name, joinPath(this.path, cluster));
  }

  validate(): Promise<void> {
    return this.#origin.requireBranchName(this.name);
  }

  /** Asks the remote for its refs, and fetches no commits. */
  async readState(): Promise<BranchState> {
    const [tip, watermark, refused] = await this.#origin.idsOf([this.#ref, this.#watermarkRef, this.#refusedRef]);
    return { tip, watermark, refused };
  }

  /** Like `readState`, and also fetches the commits. */
  async fetch(): Promise<BranchState> {
    const state = await this.readState();
    await this.#fetch(
      [state.tip && this.#ref, state.watermark && this.#watermarkRef].filter((ref) => ref !== undefined),
    );
    return state;
  }

  async readWatermarks(folders: readonly Branch[]): Promise<(string | undefined)[]> {
    return folders.length === 0 ? [] : await this.#origin.idsOf(folders.map((each) => each.#watermarkRef));
  }

  /** Like `readWatermarks`, and also fetches the commits. */
  async fetchWatermarks(folders: readonly Branch[]): Promise<(string | undefined)[]> {
    const ids = await this.readWatermarks(folders);
    await this.#fetch(folders.filter((_, i) => ids[i] !== undefined).map((each) => each.#watermarkRef));
    return ids;
  }

  async #fetch(refs: readonly string[]): Promise<void> {
    const { code, stderr } = refs.length === 0 ? { code: 0, stderr: "" } : await this.#origin.fetch(refs);
    if (code !== 0) throw new Failure(`cannot fetch ${this.name}: ${stderr}`);
  }

  /** Fetches a commit if the clone lacks it. Returns false if the remote lacks it too, as after a force push. */
  async ensureCommit(commit: string): Promise<boolean> {
    return await this.git.commitOf(commit) !== undefined || (await this.#origin.fetch([commit])).code === 0;
  }

  /** Reads the source commit and DIR from the trailers of the latest publication to this folder. */
  async lastSource(tip: string): Promise<{ readonly commit: string; readonly dir: string } | undefined> {
    const line = `${PATH_TRAILER}: /${this.path}`.replace(/[.[\]\\*^$]/g, "\\$&");
    const message = await this.git.text(["log", "-1", "--format=%B", "--basic-regexp", `--grep=^${line}$`, tip]);
    const commit = new RegExp(`^${SOURCE_TRAILER}: ([0-9a-f]{40,64})$`, "m").exec(message)?.[1];
    const dir = new RegExp(`^${FOLDER_TRAILER}: /(.*)$`, "m").exec(message)?.[1] ?? "";
    return commit === undefined ? undefined : { commit, dir };
  }

  /** Creates a commit on top of `parent` with one `git fast-import`. No ref points to it. */
  async commit(
    parent: string | undefined,
    { subject, source, dir, paths, trailers, write, remove }: BranchCommit,
  ): Promise<string> {
    const all = [
      [SOURCE_TRAILER, source],
      [FOLDER_TRAILER, `/${dir}`],
      ...paths.map((path) => [PATH_TRAILER, `/${path}`]),
    ];
    // A line break in a value would start a trailer of its own.
    const lines = [...all, ...trailers.map(([key, value]) => [key, printable(value)])].map((each) => each.join(": "));
    const data = (text: string): string => `data ${new TextEncoder().encode(text).length}\n${text}\n`;
    const pathOf = (path: string): string => JSON.stringify(joinPath(this.path, path));
    const env = await identityFor(this.git);
    const ident = (role: string): Promise<string> => this.git.text(["var", `GIT_${role}_IDENT`], { env });
    const input = [
      "commit refs/allot/staging\nmark :1\n",
      `author ${await ident("AUTHOR")}\ncommitter ${await ident("COMMITTER")}\n`,
      data(`${subject}\n\n${lines.join("\n")}\n`),
      parent === undefined ? "" : `from ${parent}\n`,
      ...remove.map((path) => `D ${pathOf(path)}\n`),
      ...[...write].map(([path, text]) => `M 100644 inline ${pathOf(path)}\n${data(text)}`),
      // fast-import needs a ref to commit to. Resetting that ref at the end keeps it from being written.
      "\nget-mark :1\nreset refs/allot/staging\n\ndone\n",
    ].join("");
    return await this.git.text(["fast-import", "--quiet", "--done"], { input });
  }

  /** Pushes the branch, and `source` as the watermark of each folder. The push is atomic and never forced. */
  push(tip: string | undefined, folders: readonly Branch[], source: string): Promise<GitResult> {
    const refspecs = [
      ...tip ? [`${tip}:${this.#ref}`] : [],
      ...folders.map((each) => `${source}:${each.#watermarkRef}`),
    ];
    return this.#origin.push(refspecs, refspecs.length > 1 ? ["--atomic"] : []);
  }

  /** A failure is ignored: without the record, the next run is merely as strict as this one. */
  async recordRefusal(source: string): Promise<void> {
    if (await this.isOnRemote(source)) await this.#origin.push([`+${source}:${this.#refusedRef}`]);
  }

  /** The watermark may point only to a commit that the remote has, because pushing it would upload the commit. */
  async isOnRemote(commit: string): Promise<boolean> {
    return await this.git.text(["for-each-ref", "--count=1", `--contains=${commit}`, `refs/remotes/${REMOTE}`]) !== "";
  }
}
