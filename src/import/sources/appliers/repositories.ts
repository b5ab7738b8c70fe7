/** Decides whether the repository that an applier names is the one that is imported, and where its top is. */
import { dirname, isAbsolute, join, posix, relative } from "node:path";
import { memoize } from "../../../model/memoize.ts";
import type { Remarks } from "../../remarks.ts";
import type { SourceObject } from "../source_object.ts";
import { isWithin, pathsUpFrom, statOf } from "../paths.ts";

/** A path in a Git repository, as an applier names it. */
export interface RepositoryPath {
  readonly applier: SourceObject;
  /** The repository's URL, or the name of a Flux source that is not in the input. */
  readonly url: string;
  readonly path: string;
  /** The source is the one that `flux bootstrap` makes, which is the repository that holds the applier. */
  readonly isBootstrap?: boolean;
}

export interface CheckoutFolder {
  readonly top: string;
  readonly folder: string;
}

export class Repositories {
  readonly #checkoutOf = memoize((folder: string) => pathsUpFrom(folder).find((each) => statOf(join(each, ".git"))));
  readonly #remotesOf = memoize(remotesOf);
  /** The repositories that a checkout's remote names, or else the likeliest. */
  readonly #own: ReadonlySet<string>;
  readonly #isGuessed: boolean;

  /** `known` is what every applier in the input names. */
  constructor(
    private readonly inputs: readonly string[],
    known: readonly RepositoryPath[],
    private readonly remarks: Remarks,
  ) {
    const certain = known.filter((each) => this.#checkoutFor(each) !== undefined || each.isBootstrap);
    this.#isGuessed = certain.length === 0;
    this.#own = new Set(this.#isGuessed ? this.#guess(known) : certain.map(({ url }) => nameOf(url)));
  }

  /** Undefined if it is another repository, or if the folder is not there. */
  locate(wanted: RepositoryPath): CheckoutFolder | undefined {
    const checkout = this.#checkoutFor(wanted);
    if (checkout !== undefined) return folderIn(checkout, wanted);
    return this.#own.has(nameOf(wanted.url)) || wanted.isBootstrap ? this.#find(wanted) : undefined;
  }

  noteGuess({ url }: RepositoryPath): void {
    if (!this.#isGuessed) return;
    this.remarks.note(
      "repository",
      `the input is taken to be ${url}, because it has the folders that are applied from there`,
    );
  }

  /** The repository with the most folders in the input. Every repository has a top, so that does not count. */
  #guess(known: readonly RepositoryPath[]): string[] {
    const scores = [...Map.groupBy(known, ({ url }) => nameOf(url))].map(([name, all]) => {
      const found = new Set(all.filter(({ path }) => inside(path) !== ".").map((each) => this.#find(each)?.folder));
      return { name, all, score: found.size - Number(found.has(undefined)) };
    });
    const best = scores.reduce((most, { score }) => Math.max(most, score), 1);
    // With Flux, the top of a repository is usually a tenant's own.
    const isOnly = scores.length === 1 &&
      scores[0]!.all.every((each) =>
        each.applier.kind === "Application" && !this.#checkoutsNear(each).some((top) => this.#remotesOf(top).length > 0)
      );
    return scores.filter(({ score }) => isOnly || score === best).map(({ name }) => name);
  }

  #checkoutsNear({ applier }: RepositoryPath): string[] {
    const { file } = applier.place;
    const folders = statOf(file) ? [dirname(file), ...this.inputs] : this.inputs;
    return folders.flatMap((folder) => this.#checkoutOf(folder) ?? []);
  }

  #checkoutFor(wanted: RepositoryPath): string | undefined {
    return this.#checkoutsNear(wanted).find((top) => this.#remotesOf(top).includes(nameOf(wanted.url)));
  }

  /** The top is that of the checkout. Without one it is an input folder, or the nearest folder above that fits. */
  #find(wanted: RepositoryPath): CheckoutFolder | undefined {
    const { file } = wanted.applier.place;
    const inputs = this.inputs.toSorted((a, b) => Number(isWithin(file, b)) - Number(isWithin(file, a)));
    for (const top of this.#checkoutsNear(wanted)) {
      const found = folderIn(top, wanted);
      if (found !== undefined) return found;
    }
    for (const top of inputs.flatMap(pathsUpFrom)) {
      const folder = join(top, inside(wanted.path));
      const found = inputs.some((input) => isWithin(folder, input)) ? folderIn(top, wanted) : undefined;
      if (found !== undefined) return found;
    }
  }
}

/** Paths are spelled as the applier's own is: from the working directory, or absolute. */
function folderIn(absolute: string, { applier, path }: RepositoryPath): CheckoutFolder | undefined {
  const top = isAbsolute(applier.place.file) ? absolute : relative(".", absolute) || ".";
  const folder = join(top, inside(path));
  return statOf(folder)?.isDirectory ? { top, folder } : undefined;
}

/** No path leads out of its repository. */
function inside(path: string): string {
  return posix.join("/", path, ".").replace(/^\/|\/$/g, "") || ".";
}

/** `owner/name`, which is the same over SSH and HTTPS. */
function nameOf(url: string): string {
  return url.toLowerCase().replace(/(\.git)?\/*$/, "").split(/[/:]/).slice(-2).join("/");
}

function remotesOf(top: string): string[] {
  try {
    const git = join(top, ".git");
    // In a linked work tree, .git is a file that names a folder two levels below the repository's own.
    const linked = statOf(git)!.isFile && Deno.readTextFileSync(git).replace(/^gitdir: /, "").trim();
    const config = Deno.readTextFileSync(linked ? join(linked, "..", "..", "config") : join(git, "config"));
    return [...config.matchAll(/^\[remote [^[]*?^\s*url\s*=\s*(\S+)/gm)].map(([, url]) => nameOf(url!));
  } catch {
    return [];
  }
}
