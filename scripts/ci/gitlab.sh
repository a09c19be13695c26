#!/usr/bin/env bash
# The body of the GitLab job in deploy/gitlab/wavegate.yml.
set -euo pipefail

# Only the script that posts the note gets the token: helm and kustomize run on the merge request's files.
token=${WAVEGATE_GITLAB_TOKEN:-}
unset WAVEGATE_GITLAB_TOKEN
here=$(dirname "$0")
WAVEGATE=${WAVEGATE:-$here/../../dist/wavegate.mjs}
FOLDER=${WAVEGATE_PATH:-.} ARGS=${WAVEGATE_ARGS:-} FAIL_ON=${WAVEGATE_FAIL_ON:-error} REBUILD=${WAVEGATE_REBUILD:-fail}
BASELINE=${WAVEGATE_BASELINE:-} MIN_COVERAGE=${WAVEGATE_MIN_COVERAGE:-}
source "$here/wavegate.sh"

review_merge_request() {
  # Only a pipeline for merged results has the target's tip, which is then a parent of HEAD.
  if ! find_fork "${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}"; then
    echo "error: The base commit could not be fetched, so this merge was not judged. Set GIT_DEPTH to 0." >&2
    status=2
    return
  fi
  check_merge "$fork"
  write_comment wavegate.md
  if [[ -n $token ]] && ! GITLAB_TOKEN=$token node "$here/gitlab-note.mjs" wavegate.md; then
    echo "warning: The note could not be posted. WAVEGATE_GITLAB_TOKEN needs the scope api." >&2
  fi
}

[[ -z ${CI_MERGE_REQUEST_IID:-} ]] || review_merge_request
check_rebuild
check_rebuild --format junit --output wavegate.xml
exit "$status"
