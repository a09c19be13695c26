#!/usr/bin/env bash
# The body of the GitHub Action.
set -euo pipefail

# Only gh gets the token: helm and kustomize run on the pull request's files.
token=${COMMENT_TOKEN:-}
unset COMMENT_TOKEN
source "$(dirname "$0")/wavegate.sh"

# A pull request is checked out as a merge commit, whose first parent is newer than the event's base.
base_commit() {
  local parents
  parents=$(git -C "$FOLDER" cat-file commit HEAD | sed -n '/^$/q;s/^parent //p')
  if [[ $parents == *$'\n'* && $(git -C "$FOLDER" rev-parse HEAD) == "${GITHUB_SHA:-}" ]]; then
    echo "${parents%%$'\n'*}"
  else
    echo "$EVENT_BASE"
  fi
}

# gh takes the token for any host but github.com from the second variable.
api() {
  GH_TOKEN=$token GH_ENTERPRISE_TOKEN=$token gh api "$@"
}

post_comment() {
  local issues="${GITHUB_API_URL:+$GITHUB_API_URL/}repos/$GITHUB_REPOSITORY/issues" earlier
  local mine='.[] | select(.user.type == "Bot" and (.body | startswith("<!-- wavegate-diff -->"))) | .id'
  earlier=$(api --paginate "$issues/$PULL_REQUEST/comments" --jq "$mine") || return
  if [[ -n $earlier ]]; then
    api --silent --method PATCH "$issues/comments/${earlier%%$'\n'*}" --field "body=@$1"
  else
    api --silent --method POST "$issues/$PULL_REQUEST/comments" --field "body=@$1"
  fi
}

review_pull_request() {
  local comment
  if ! find_fork "$(base_commit)"; then
    echo "::error title=Wavegate::The base commit could not be fetched, so this merge was not judged. Check out with fetch-depth: 2."
    status=2
    return
  fi
  check_merge "$fork" --format github
  comment=$(mktemp)
  write_comment "$comment"
  cat "$comment" >>"$GITHUB_STEP_SUMMARY"
  if [[ ${COMMENT:-} == true ]] && ! post_comment "$comment"; then
    echo "::warning title=Wavegate::The comment could not be posted. It needs pull-requests: write, which forks lack."
  fi
  rm "$comment"
}

[[ -z ${PULL_REQUEST:-} ]] || review_pull_request
[[ ${REBUILD:-} == report && -n ${fork:-} ]] || check_rebuild --format github
check_rebuild --format markdown >>"$GITHUB_STEP_SUMMARY"
[[ -z ${SARIF_FILE:-} ]] || check_rebuild --format sarif --output "$SARIF_FILE"
[[ -z ${WAVE_REFERENCE:-} ]] || wavegate plan "$FOLDER" --check "$WAVE_REFERENCE"
exit "$status"
