import { Gitlab } from "@gitbeaker/core";
import { createRequesterFn } from "@gitbeaker/requester-utils";
import { type Forge, ForgeRefusal, type Person, type ReviewEvent, unlessRefused } from "../forge.ts";
import type { Job } from "../job.ts";
import { type GitlabApproval, gitlabHistory } from "./gitlab_history.ts";
import { retryingFetchFrom } from "./http.ts";

/** The lowest role of a real member. Minimal Access, below it, only lets somebody see that the group exists. */
const GUEST = 10;
/** A merge request is locked while it is being merged. */
const OPEN_STATES = ["opened", "locked"];
const ALL = { perPage: 100 };

export function gitlab(job: Job): Forge {
  const [api, teamsApi] = [clientOf(job.server, job.token), clientOf(job.server, job.teamsToken)];
  const project = job.repository;
  const notesOn = (number: number) => api.MergeRequestNotes.all(project, number, { ...ALL, sort: "asc" });
  const urlOf = (number: number, note: number) => `${job.server}/${project}/-/merge_requests/${number}#note_${note}`;

  return {
    async pull(number) {
      const { state, author, sha, target_branch: target } = await api.MergeRequests.show(project, number);
      const isOpen = OPEN_STATES.includes(state);
      return {
        number,
        isOpen,
        author: author ? { id: author.id, login: author.username } : undefined,
        head: sha,
        target,
      };
    },

    tipOfTarget: async ({ target }) => (await api.Branches.show(project, target)).commit.id,

    async history({ number }): Promise<ReviewEvent[]> {
      const [approvals, versions, notes] = await Promise.all([
        api.MergeRequestApprovals.showConfiguration(project, { mergerequestIId: number }),
        api.MergeRequests.allDiffVersions(project, number, ALL as object),
        notesOn(number),
      ]);
      return gitlabHistory((approvals.approved_by ?? []) as GitlabApproval[], versions, notes);
    },

    // A status joins a pipeline, and each merge request has pipelines of its own.
    pullsSharingStatus: () => Promise.resolve([]),

    async membersAmong(group, people) {
      if (!/^\w[\w.-]*(\/\w[\w.-]*)*$/.test(group)) return [];
      // Users and top-level groups are written alike, and no name belongs to both.
      if (!group.includes("/") && (await teamsApi.Users.all({ username: group })).length > 0) return [];
      // A membership is 404 both for an outsider and for a token that cannot see the group. This tells them apart.
      await teamsApi.Groups.show(group, { withProjects: false });
      const members: Person[] = [];
      for (const person of people) {
        const member = await unlessRefused(
          [404],
          teamsApi.GroupMembers.show(group, person.id, { includeInherited: true }),
        );
        if (member?.state === "active" && member.access_level >= GUEST) members.push(person);
      }
      return members;
    },

    async ownComments({ number }) {
      const [me, notes] = await Promise.all([api.Users.showCurrentUser(), notesOn(number)]);
      return notes.filter(({ author, system }) => author.id === me.id && !system)
        .map(({ id, body }) => ({ id, body, url: urlOf(number, id) }));
    },

    async writeComment({ number }, body, id) {
      const note =
        await (id === undefined
          ? api.MergeRequestNotes.create(project, number, body)
          : api.MergeRequestNotes.edit(project, number, id, { body }));
      return { id: note.id, body, url: urlOf(number, note.id) };
    },

    async deleteComment({ number }, id) {
      await unlessRefused([404], api.MergeRequestNotes.remove(project, number, id));
    },

    async pullsFrom(sourceBranch) {
      const requests = await api.MergeRequests.all({ ...ALL, projectId: project, sourceBranch });
      return requests.filter((each) => each.source_project_id === each.target_project_id).map((each) => ({
        number: each.iid,
        isOpen: OPEN_STATES.includes(each.state),
        head: each.sha,
        target: each.target_branch,
      }));
    },

    async writePull({ branch, target, title, body: description }, number) {
      const { iid } =
        await (number === undefined
          ? api.MergeRequests.create(project, branch, target, title, { description, removeSourceBranch: true })
          : api.MergeRequests.edit(project, number, { description }));
      return iid;
    },

    async setStatus(commit, { name, state, description, url }) {
      const details = { name, description, targetUrl: url, pipelineId: job.event?.pipeline };
      try {
        await api.Commits.editStatus(project, commit, state === "failure" ? "failed" : state, details);
      } catch (error) {
        // GitLab refuses to make a pending status pending again.
        const isRepeat = state === "pending" && error instanceof ForgeRefusal &&
          /transition.*from :pending/.test(error.message);
        if (!isRepeat) throw error;
      }
    },
  };
}

/** Gitbeaker's own transport follows redirects with the token, and does not wait for a rate limit to end. */
function clientOf(server: string, token: string | undefined): Gitlab {
  const send = retryingFetchFrom(server);
  const requesterFn = createRequesterFn(
    (_resource, request) => Promise.resolve(request),
    async (endpoint, options) => {
      const { prefixUrl, searchParams, method, headers, body } = options as Record<string, string> & RequestInit;
      const url = new URL(endpoint, prefixUrl!.replace(/\/?$/, "/"));
      url.search = searchParams ?? "";
      const reply = await send(url, { method, headers, body });
      const { status } = reply;
      return { status, headers: Object.fromEntries(reply.headers), body: status === 204 ? null : await reply.json() };
    },
  );
  return new Gitlab({ host: server, token, requesterFn });
}
