import {
  type Comment as GiteaComment,
  giteaApi,
  type PullRequest as GiteaPull,
  type PullReview,
  type User,
} from "gitea-js";
import {
  type Comment,
  type Forge,
  ForgeRefusal,
  type Person,
  type PullRequest,
  type ReviewEvent,
  unlessRefused,
} from "../forge.ts";
import { isPath, type Job } from "../job.ts";
import { retryingFetchFrom } from "./http.ts";

/** Reviews in these states neither give nor end an approval. */
const NEUTRAL_STATES = ["COMMENT", "PENDING", "REQUEST_REVIEW"];

export function gitea(job: Job): Forge {
  const clientWith = (token?: string) => giteaApi(job.server, { token, customFetch: retryingFetchFrom(job.server) });
  const [{ repos, user }, { orgs, teams }] = [clientWith(job.token), clientWith(job.teamsToken)];
  const [owner, repo] = job.repository.split("/") as [string, string];

  return {
    pull: async (number) => pullOf((await repos.repoGetPullRequest(owner, repo, number)).data),

    tipOfTarget: async ({ number }) => (await repos.repoGetPullRequest(owner, repo, number)).data.base!.sha!,

    // Gitea's times are in whole seconds, so the order of reviews and new targets is taken from the timeline.
    async history({ number }) {
      const [reviews, timeline] = await Promise.all([
        everyPage((page) => repos.repoListPullReviews(owner, repo, number, page)),
        // Gitea drops code comments from a page after it has cut it, which can empty it. Page 0 is the uncut timeline.
        everyPage((page) => repos.issueGetCommentsAndTimeline(owner, repo, number, page), 0),
      ]);
      const retargeted = timeline.findLastIndex(({ type }) => type === "change_target_branch");
      if (retargeted < 0) return reviews.flatMap(eventOf);
      const since = timeline.slice(retargeted).flatMap(({ type, review_id }) => type === "review" ? review_id : []);
      const { before = [], after = [] } = Object.groupBy(reviews, ({ id }) => since.includes(id) ? "after" : "before");
      return [...before.flatMap(eventOf), { kind: "retargeted" }, ...after.flatMap(eventOf)];
    },

    async pullsSharingStatus({ head }) {
      const open = await everyPage((page) => repos.repoListPullRequests(owner, repo, { state: "open", ...page }));
      return open.map(pullOf).filter((other) => other.head === head);
    },

    async membersAmong(team, people) {
      if (!isPath(team)) return [];
      const org = team.split("/")[0]!;
      const found = (await everyPage((page) => orgs.orgListTeams(org, page)))
        .find(({ name }) => `${org}/${name}`.toLowerCase() === team.toLowerCase());
      if (found === undefined) throw new ForgeRefusal(404, `there is no team ${team}`);
      const members = await everyPage((page) => teams.orgListTeamMembers(found.id!, page));
      return people.filter((person) => members.some(({ id }) => id === person.id));
    },

    // This list has no pages.
    async ownComments({ number }) {
      const [me, comments] = await Promise.all([user.userGetCurrent(), repos.issueGetComments(owner, repo, number)]);
      return comments.data.filter((comment) => comment.user?.id === me.data.id).map(commentOf);
    },

    async writeComment({ number }, body, id) {
      const { data } =
        await (id === undefined
          ? repos.issueCreateComment(owner, repo, number, { body })
          : repos.issueEditComment(owner, repo, id, { body }));
      return commentOf(data);
    },

    async deleteComment(_pull, id) {
      await unlessRefused([404], repos.issueDeleteComment(owner, repo, id));
    },

    // Gitea cannot filter by branch. So as not to read every pull request ever made, this takes the latest closed ones.
    async pullsFrom(branch) {
      const open = await everyPage((page) => repos.repoListPullRequests(owner, repo, { state: "open", ...page }));
      const closed = await repos.repoListPullRequests(owner, repo, {
        state: "closed",
        sort: "recentupdate",
        limit: 50,
      });
      return [...open, ...closed.data ?? []]
        .filter(({ head, base }) => head!.label === branch && head!.repo_id === base!.repo_id).map(pullOf);
    },

    async writePull({ branch: head, target: base, title, body }, number) {
      if (number !== undefined) return (await repos.repoEditPullRequest(owner, repo, number, { body })).data.number!;
      const opened = (await repos.repoCreatePullRequest(owner, repo, { head, base, title, body })).data.number!;
      // Gitea refuses a second pull request from a branch, but not if the two requests arrive together.
      const rivals = (await this.pullsFrom(head)).filter(({ isOpen, target }) => isOpen && target === base);
      const oldest = Math.min(opened, ...rivals.map((each) => each.number));
      if (oldest !== opened) await repos.repoEditPullRequest(owner, repo, opened, { state: "closed" });
      return oldest;
    },

    async setStatus(commit, { name, state, description, url }) {
      await repos.repoCreateStatus(owner, repo, commit, { context: name, state, description, target_url: url });
    },
  };
}

/** A server may hold pages to a smaller size than was asked for, so only a page with nothing new ends a list. */
async function everyPage<Item extends { id?: number }>(
  list: (page: { page: number; limit: number }) => Promise<{ data: Item[] | null }>,
  first: number = 1,
): Promise<Item[]> {
  const items = new Map<number | undefined, Item>();
  for (let page = first;; page++) {
    const known = items.size;
    for (const item of (await list({ page, limit: 50 })).data ?? []) items.set(item.id, item);
    // Page 1 may repeat page 0.
    if (items.size === known && (known === 0 || page > 1)) return [...items.values()];
  }
}

function eventOf({ state = "", dismissed, user, commit_id: commit }: PullReview): ReviewEvent[] {
  if (!user || NEUTRAL_STATES.includes(state)) return [];
  const by = personOf(user);
  return [state === "APPROVED" && !dismissed ? { kind: "approved", by, commit } : { kind: "withdrawn", by }];
}

function pullOf({ number, state, user, head, base }: GiteaPull): PullRequest {
  const author = user ? personOf(user) : undefined;
  return { number: number!, isOpen: state === "open", author, head: head!.sha!, target: base!.ref! };
}

function personOf({ id, login }: User): Person {
  return { id: id!, login: login! };
}

function commentOf({ id, body = "", html_url: url }: GiteaComment): Comment {
  return { id: id!, body, url };
}
