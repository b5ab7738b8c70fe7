/** The course of `allot expire`: keeps one pull request for each DIR that removes its expired grants and waivers. */
import { suffixOf } from "../delivery/cluster_names.ts";
import {
  type Expiry,
  type ExpiryOptions,
  hasForeignCommits,
  hasSameEffect,
  removeExpired,
} from "../delivery/expiry.ts";
import { LOST_RACE, retryLostRaces } from "../delivery/races.ts";
import { Failure } from "../failure.ts";
import type { Location } from "../input/files/location.ts";
import { gitOf } from "../input/git/at_commit.ts";
import { Remote } from "../input/git/origin.ts";
import { code, joinWithin } from "../reports/markdown_text.ts";
import type { Forge, NewPull } from "./forge.ts";

const MAX_LIST_LENGTH = 25_000;

export interface ExpiryResult extends Pick<Expiry, "expired"> {
  /** `edited`: somebody else has added a commit. `declined`: the same edits were closed without a merge. */
  readonly status: "nothing" | "opened" | "updated" | "current" | "edited" | "declined";
  readonly branch: string;
  /** The pull request that is open now. */
  readonly number?: number;
}

export async function keepExpiryPull(
  forge: Forge,
  location: Location,
  options: ExpiryOptions & { readonly target: string },
): Promise<ExpiryResult> {
  const { target } = options;
  const git = gitOf(location);
  const origin = new Remote(git);
  const parent = await origin.fetchBranch(target);
  if (parent === undefined) throw new Failure(`origin has no branch ${target}: name the main branch with --target`);
  const { expired, title, commit } = await removeExpired(location, parent, options);
  const branch = `allot/expired${suffixOf(location.dir)}`;

  return await retryLostRaces<ExpiryResult>(branch, async () => {
    const tip = await origin.fetchBranch(branch);
    const pulls = tip === undefined ? [] : await forge.pullsFrom(branch);
    const open = pulls.find(({ isOpen }) => isOpen)?.number;
    const isClosed = open === undefined && pulls.some(({ head }) => head === tip);
    const result = (status: ExpiryResult["status"], number?: number): ExpiryResult => ({
      status,
      branch,
      expired,
      number,
    });
    // A closed pull request keeps its commits, so replacing its branch loses nothing.
    if (tip !== undefined && !isClosed && await hasForeignCommits(git, tip, parent)) return result("edited", open);

    const isCurrent = tip === undefined || commit === undefined
      ? tip === commit
      : await hasSameEffect(git, tip, commit);
    if (!isCurrent) {
      const { code, stderr } = await origin.replaceBranch(branch, tip, commit);
      if (code !== 0 && LOST_RACE.test(stderr)) return undefined;
      if (code !== 0) throw new Failure(`cannot push to ${branch}: ${stderr}`);
    }
    if (commit === undefined) return result("nothing");
    if (isCurrent && open !== undefined) return result("current", open);
    if (isCurrent && isClosed) return result("declined");
    const proposal = { branch, target, title, body: descriptionOf(expired) };
    if (open !== undefined) return result("updated", await forge.writePull(proposal, open));
    return result("opened", await openPull(forge, origin, proposal, isCurrent ? tip! : commit));
  });
}

async function openPull(forge: Forge, origin: Remote, proposal: NewPull, tip: string): Promise<number> {
  try {
    return await forge.writePull(proposal);
  } catch (error) {
    // A forge refuses a second pull request from one branch, as when another job was faster.
    const other = (await forge.pullsFrom(proposal.branch)).find(({ isOpen }) => isOpen);
    if (other !== undefined) return other.number;
    // Gitea shows a closed pull request at its branch's newest commit, so the next run would take this for declined.
    await origin.replaceBranch(proposal.branch, tip, undefined);
    if (!(error instanceof Failure)) throw error;
    throw new Failure(`${error.message}\nopening a pull request needs a token that may do so, such as a bot account's`);
  }
}

function descriptionOf(expired: Expiry["expired"]): string {
  const list = (heading: string, isRemoved: boolean): string[] => {
    const items = expired.filter(({ edits }) => edits.length > 0 === isRemoved).map(({ message }) =>
      `- ${code(message)}`
    );
    return items.length === 0 ? [] : [heading, joinWithin(items, MAX_LIST_LENGTH, "\n")];
  };
  return [
    ...list("These are past their dates, and this change removes them:", true),
    ...list("These have expired too, and need somebody's decision:", false),
    "To keep one, give it a later date. allot updates this pull request until somebody else adds a commit to it.",
  ].join("\n\n");
}
