about: init writes the same repository, and pipelines and delivery objects of the same names
steps:
  - allot: init starter --url https://git.example.com/quotas.git --image allot-argocd:1
    prints: prose
    result:
      code: 0
      files:
        starter/.allot/documents.schema.json: (a JSON Schema)
        starter/.allot/settings.schema.json: (a JSON Schema)
        starter/.github/workflows/allot.yaml: |
          # Gates pull requests, and publishes what merges to the branch rendered.
          #
          # Variable ALLOT_PACKAGE    what npm installs allot from: a package's URL, or a Git URL
          # Secret ALLOT_KUBECONFIG   optional: reads the cluster, so that budgets are held against usage
          # Secret ALLOT_TEAMS_TOKEN  optional: may read the organisation's members, for owners that are teams
          name: allot

          "on":
            pull_request:
            pull_request_review:
              types: [submitted, dismissed]
            push:
              branches: [main]
            workflow_dispatch:
              inputs:
                allow-removal:
                  description: Publish even if many quotas are dropped
                  type: boolean

          permissions:
            contents: read

          defaults:
            run:
              shell: bash

          env:
            ALLOT_DIR: "."
            ALLOT_PACKAGE: ${{ vars.ALLOT_PACKAGE }}

          jobs:
            gate:
              if: github.event.pull_request
              runs-on: ubuntu-latest
              permissions:
                contents: read
                pull-requests: write
              concurrency:
                group: allot-${{ github.event.pull_request.number }}
                cancel-in-progress: true
              env:
                BASE: origin/${{ github.event.pull_request.base.ref }}
                HEAD_SHA: ${{ github.event.pull_request.head.sha }}
                NUMBER: ${{ github.event.pull_request.number }}
              steps:
                - uses: actions/checkout@v4
                  with:
                    ref: ${{ github.event.pull_request.head.sha }}
                    fetch-depth: 0
                    persist-credentials: false
                - name: Install allot
                  # Outside the checkout, so that no .npmrc of a pull request is read.
                  working-directory: ${{ runner.temp }}
                  run: npm install --global "${ALLOT_PACKAGE:?set the variable ALLOT_PACKAGE}"
                - name: Take a snapshot
                  env:
                    ALLOT_KUBECONFIG: ${{ secrets.ALLOT_KUBECONFIG }}
                  run: |
                    : >"$RUNNER_TEMP/flags"
                    [ -n "$ALLOT_KUBECONFIG" ] || exit 0
                    (umask 077 && printenv ALLOT_KUBECONFIG >"$RUNNER_TEMP/kubeconfig")
                    allot snapshot "$ALLOT_DIR" --kubeconfig "$RUNNER_TEMP/kubeconfig" --out "$RUNNER_TEMP/usage.json"
                    echo "--snapshot=$RUNNER_TEMP/usage.json" >>"$RUNNER_TEMP/flags"
                - name: Collect approvals
                  env:
                    GH_TOKEN: ${{ github.token }}
                    TEAMS_TOKEN: ${{ secrets.ALLOT_TEAMS_TOKEN }}
                  run: |
                    # An approval counts if it is its reviewer's last word, and was given to this very commit.
                    gh api --paginate "repos/$GITHUB_REPOSITORY/pulls/$NUMBER/reviews" | jq -rs '
                      add | map(select(.state != "COMMENTED")) | group_by(.user.login) | map(last)[]
                      | select(.state == "APPROVED" and .commit_id == env.HEAD_SHA) | .user.login' >"$RUNNER_TEMP/reviewers"
                    sed 's/^/--approved-by=@/' "$RUNNER_TEMP/reviewers" >>"$RUNNER_TEMP/flags"
                    allot check "$ALLOT_DIR" --base "$BASE" --no-snapshot --format json >"$RUNNER_TEMP/needed.json" || true
                    jq -r '[.approvals[]?.owners[] | select(test("^@[\\w.-]+/[\\w.-]+$"))] | unique[]' "$RUNNER_TEMP/needed.json" |
                      while IFS=/ read -r org team; do
                        while read -r reviewer; do
                          state=$(GH_TOKEN=${TEAMS_TOKEN:-$GH_TOKEN} gh api "orgs/${org#@}/teams/$team/memberships/$reviewer" </dev/null | jq -r .state) || continue
                          if [ "$state" = active ]; then echo "--approved-by=$org/$team" >>"$RUNNER_TEMP/flags"; fi
                        done <"$RUNNER_TEMP/reviewers"
                      done
                - name: Check
                  run: |
                    mapfile -t flags <"$RUNNER_TEMP/flags"
                    allot check "$ALLOT_DIR" --base "$BASE" "${flags[@]}" --format markdown >"$RUNNER_TEMP/comment.md" || true
                    allot check "$ALLOT_DIR" --base "$BASE" "${flags[@]}" --format github
                - name: Comment
                  # A fork's token cannot write. The step summary has the same text.
                  if: "!cancelled() && github.event.pull_request.head.repo.full_name == github.repository"
                  env:
                    GH_TOKEN: ${{ github.token }}
                  run: |
                    [ -s "$RUNNER_TEMP/comment.md" ] || exit 0
                    id=$(gh api --paginate "repos/$GITHUB_REPOSITORY/issues/$NUMBER/comments" |
                      jq -rs --arg marker "$(head -n 1 "$RUNNER_TEMP/comment.md")" '
                        add | map(select(.user.login == "github-actions[bot]" and (.body | startswith($marker))))[0].id // empty')
                    if [ -n "$id" ]; then
                      gh api --silent -X PATCH "repos/$GITHUB_REPOSITORY/issues/comments/$id" -F "body=@$RUNNER_TEMP/comment.md"
                    else
                      gh api --silent -X POST "repos/$GITHUB_REPOSITORY/issues/$NUMBER/comments" -F "body=@$RUNNER_TEMP/comment.md"
                    fi

            publish:
              if: "!github.event.pull_request && github.ref_name == 'main'"
              runs-on: ubuntu-latest
              permissions:
                contents: write
              steps:
                - uses: actions/checkout@v4
                  with:
                    fetch-depth: 0
                - name: Install allot
                  # Outside the checkout, so that no .npmrc of a pull request is read.
                  working-directory: ${{ runner.temp }}
                  run: npm install --global "${ALLOT_PACKAGE:?set the variable ALLOT_PACKAGE}"
                - name: Take a snapshot
                  env:
                    ALLOT_KUBECONFIG: ${{ secrets.ALLOT_KUBECONFIG }}
                  run: |
                    : >"$RUNNER_TEMP/flags"
                    [ -n "$ALLOT_KUBECONFIG" ] || exit 0
                    (umask 077 && printenv ALLOT_KUBECONFIG >"$RUNNER_TEMP/kubeconfig")
                    allot snapshot "$ALLOT_DIR" --kubeconfig "$RUNNER_TEMP/kubeconfig" --out "$RUNNER_TEMP/usage.json"
                    echo "--snapshot=$RUNNER_TEMP/usage.json" >>"$RUNNER_TEMP/flags"
                - name: Publish
                  env:
                    ALLOW_REMOVAL: ${{ inputs.allow-removal }}
                  run: |
                    mapfile -t flags <"$RUNNER_TEMP/flags"
                    if [ "$ALLOW_REMOVAL" = true ]; then flags+=(--allow-removal); fi
                    allot publish "$ALLOT_DIR" --branch rendered --path . "${flags[@]}"
        starter/.gitlab-ci.yml: |
          # Gates merge requests, and publishes what merges to the branch rendered.
          #
          # Variable ALLOT_PACKAGE     what npm installs allot from: a package's URL, or a Git URL
          # Variable ALLOT_PUSH_TOKEN  protected: a project token with write_repository
          # Variable ALLOT_API_TOKEN   optional: a token with read_api, to collect approvals
          # File ALLOT_KUBECONFIG      optional: reads the cluster, so that budgets are held against usage
          .allot:
            image: node:22
            variables:
              ALLOT_DIR: "."
              GIT_DEPTH: "0"
            before_script:
              # Outside the checkout, so that no .npmrc of a merge request is read.
              - (cd / && npm install --global "${ALLOT_PACKAGE:?set the variable ALLOT_PACKAGE}")
              - |
                flags=()
                if [ -n "${ALLOT_KUBECONFIG:-}" ]; then
                  usage=$(mktemp)
                  allot snapshot "$ALLOT_DIR" --kubeconfig "$ALLOT_KUBECONFIG" --out "$usage"
                  flags+=("--snapshot=$usage")
                fi

          allot-gate:
            extends: .allot
            stage: test
            rules:
              - if: $CI_PIPELINE_SOURCE == "merge_request_event"
            script:
              - git fetch --quiet origin "+refs/heads/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME:refs/remotes/origin/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"
              - flags+=("--base=origin/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME")
              - |
                # Each approver counts, and so does each group among the owners that they belong to. Run the job again after an approval.
                if [ -n "${ALLOT_API_TOKEN:-}" ]; then
                  approvals=$({ allot check "$ALLOT_DIR" "${flags[@]}" --format json || true; } | node --input-type=module -e '
                    import { json } from "node:stream/consumers";
                    const { env } = process;
                    const get = (path) => fetch(env.CI_API_V4_URL + path, { headers: { "PRIVATE-TOKEN": env.ALLOT_API_TOKEN } });
                    const { approvals = [] } = await json(process.stdin);
                    const answer = await get(`/projects/${env.CI_MERGE_REQUEST_PROJECT_ID}/merge_requests/${env.CI_MERGE_REQUEST_IID}/approvals`);
                    if (!answer.ok) throw new Error(`GitLab answers ${answer.status} to the request for approvals`);
                    for (const { user } of (await answer.json()).approved_by) {
                      console.log(`@${user.username}`);
                      for (const owner of new Set(approvals.flatMap(({ owners }) => owners))) {
                        const group = encodeURIComponent(owner.replace(/^@/, ""));
                        if ((await get(`/groups/${group}/members/all/${user.id}`)).ok) console.log(owner);
                      }
                    }')
                  while read -r owner; do flags+=("--approved-by=$owner"); done <<<"$approvals"
                fi
              - allot check "$ALLOT_DIR" "${flags[@]}" --format gitlab >allot-code-quality.json || true
              - allot check "$ALLOT_DIR" "${flags[@]}"
            artifacts:
              when: always
              reports:
                codequality: allot-code-quality.json

          allot-publish:
            extends: .allot
            stage: deploy
            rules:
              - if: $CI_COMMIT_BRANCH == "main"
            script:
              - git remote set-url --push origin "$CI_SERVER_PROTOCOL://allot:${ALLOT_PUSH_TOKEN:?set the variable ALLOT_PUSH_TOKEN}@$CI_SERVER_FQDN/$CI_PROJECT_PATH.git"
              # To drop many quotas at once, run a pipeline with the variable ALLOT_ALLOW_REMOVAL set.
              - allot publish "$ALLOT_DIR" --branch rendered --path . "${flags[@]}" ${ALLOT_ALLOW_REMOVAL:+--allow-removal}
        starter/allot.yaml: |
          # yaml-language-server: $schema=.allot/settings.schema.json

          # Emit the Namespaces too, protected from pruning. Turn this off if something else makes them.
          createNamespaces: true
          shards: 1

          # No tenant may claim these, and allot diff does not report them as unmanaged. Add your cluster's other system
          # namespaces. If you run the watcher, give it the same list with --protected-namespace.
          protectedNamespaces: [kube-*, flux-system, argocd, allot-system, default]
        starter/delivery/argocd/Dockerfile: |
          # The plugin's sidecar. Put allot's npm package beside this file, then: docker build -t allot-argocd:1 .
          FROM node:22-slim
          COPY allot-*.tgz /opt/allot.tgz
          # The first run puts Deno in its place, which the sidecar's user could not do.
          RUN npm install --global /opt/allot.tgz && allot --version
          ENV HOME=/tmp
          USER 999
        starter/delivery/argocd/application.yaml: |
          # Follows the branch that allot publish writes. With no finalizer, deleting an Application leaves its objects in force.
          ---
          apiVersion: argoproj.io/v1alpha1
          kind: Application
          metadata:
            name: allot
            namespace: argocd
          spec:
            project: default
            source:
              repoURL: "https://git.example.com/quotas.git"
              targetRevision: rendered
              path: "."
            destination:
              server: https://kubernetes.default.svc
            syncPolicy:
              automated:
                prune: true
                selfHeal: true
                allowEmpty: false
        starter/delivery/argocd/plugin.yaml: |
          # In place of a published branch: Argo CD renders the declarations itself. The result is cached for a day and there may
          # be no .git, so usage and the base are left to the gate. This is the sidecar's plugin.yaml, and not a cluster object.
          apiVersion: argoproj.io/v1alpha1
          kind: ConfigManagementPlugin
          metadata:
            name: allot
          spec:
            discover:
              fileName: ./allot.yaml
            generate:
              command: [sh, -c]
              args:
                - exec allot render . --out - --no-base --no-snapshot --root "${PWD%"/${ARGOCD_APP_SOURCE_PATH#./}"}"
        starter/delivery/argocd/repo-server.yaml: |
          # Adds the plugin to Argo CD:
          #   kubectl -n argocd create configmap allot-plugin --from-file=plugin.yaml
          #   kubectl -n argocd patch deployment argocd-repo-server --patch-file repo-server.yaml
          spec:
            template:
              spec:
                containers:
                  - name: allot
                    # Built from the Dockerfile beside this file.
                    image: "allot-argocd:1"
                    command: [/var/run/argocd/argocd-cmp-server]
                    securityContext:
                      runAsNonRoot: true
                      runAsUser: 999
                      allowPrivilegeEscalation: false
                    volumeMounts:
                      - { name: var-files, mountPath: /var/run/argocd }
                      - { name: plugins, mountPath: /home/argocd/cmp-server/plugins }
                      - { name: allot-plugin, mountPath: /home/argocd/cmp-server/config/plugin.yaml, subPath: plugin.yaml }
                      - { name: allot-tmp, mountPath: /tmp }
                volumes:
                  - { name: allot-plugin, configMap: { name: allot-plugin } }
                  - { name: allot-tmp, emptyDir: {} }
        starter/delivery/flux.yaml: |
          # Apply this once, or put it where Flux already looks. Add a secretRef if the repository is private.
          apiVersion: source.toolkit.fluxcd.io/v1
          kind: GitRepository
          metadata:
            name: allot
            namespace: flux-system
          spec:
            interval: 1m
            url: "https://git.example.com/quotas.git"
            ref:
              branch: rendered
          ---
          apiVersion: kustomize.toolkit.fluxcd.io/v1
          kind: Kustomization
          metadata:
            name: allot
            namespace: flux-system
          spec:
            interval: 10m
            retryInterval: 1m
            sourceRef:
              kind: GitRepository
              name: allot
            path: ./
            prune: true
            # Deleting this Kustomization leaves its objects in force.
            deletionPolicy: Orphan
        starter/tenants/company.yaml: |
          # yaml-language-server: $schema=../.allot/documents.schema.json
          apiVersion: allot.dev/v1alpha1
          kind: Tenant
          metadata:
            name: company
          spec:
            # All that the tenants below may be given.
            budget:
              requests.cpu: 40
              requests.memory: 160Gi
              pods: 400
            # A quota on CPU or memory refuses pods that do not ask for any. These fill the request in.
            defaults:
              requests: { cpu: 100m, memory: 128Mi }
            # With owners, a change that raises a team's limits needs the approval of one of them.
            # owners: ["@example/platform"]
        starter/tenants/web.yaml: |
          # yaml-language-server: $schema=../.allot/documents.schema.json
          apiVersion: allot.dev/v1alpha1
          kind: Tenant
          metadata:
            name: web
          spec:
            parent: company
            budget:
              requests.cpu: 16
              requests.memory: 64Gi
              pods: 150
            namespaces:
              - name: web-dev
                profile: small
              # With no budget of its own, it gets the rest.
              - web-prod
