import type { Git } from "../input/git/git.ts";
import { tipOfBranch } from "./clone.ts";
import { type Forge, ForgeRefusal } from "./forge.ts";
import type { Job } from "./job.ts";

/** Loads the client of the job's forge, and no other. */
export async function connect(job: Job, git: Git): Promise<Forge> {
  const { head, target } = job.event ?? {};
  if (job.token === undefined && head !== undefined && target !== undefined) return fromEvent(job, git, head, target);
  switch (job.forge) {
    case "github":
      return (await import("./clients/github.ts")).github(job);
    case "gitlab":
      return (await import("./clients/gitlab.ts")).gitlab(job);
    case "gitea":
      return (await import("./clients/gitea.ts")).gitea(job);
  }
}

/** A fork's pipeline on GitLab has no token for the API. Its change can still be judged, with no author or approval. */
function fromEvent(job: Job, git: Git, head: string, target: string): Forge {
  const refuse = (): Promise<never> => Promise.reject(new ForgeRefusal(401, "ALLOT_TOKEN is not set"));
  return {
    pull: (number) => Promise.resolve({ number, isOpen: true, head, target }),
    tipOfTarget: () => tipOfBranch(git, job, target),
    history: () => Promise.resolve([]),
    pullsSharingStatus: () => Promise.resolve([]),
    membersAmong: () => Promise.resolve([]),
    ownComments: refuse,
    writeComment: refuse,
    deleteComment: refuse,
    setStatus: refuse,
    pullsFrom: refuse,
    writePull: refuse,
  };
}
