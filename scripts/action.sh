#!/usr/bin/env bash
# The body of the GitHub Action. action.yml passes its inputs in the environment.
set -euo pipefail

# Only gh gets the token: helm and kustomize run on the pull request's files.
token=${COMMENT_TOKEN:-}
unset COMMENT_TOKEN
read -r -d '' -a args <<<"${ARGS:-}" || true
status=0

# Remembers the worst exit status, so that a finding does not keep the other reports from being written.
wavegate() {
  local result=0
  "$WAVEGATE" "$@" ${args[@]+"${args[@]}"} || result=$?
  status=$((result > status ? result : status))
  ((result < 2)) || exit "$result"
}

check() {
  wavegate check "$FOLDER" --fail-on "$FAIL_ON" ${BASELINE:+--baseline "$BASELINE"} \
    ${MIN_COVERAGE:+--min-coverage "$MIN_COVERAGE"} "$@"
}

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

post_comment() {
  local issues="repos/$GITHUB_REPOSITORY/issues" earlier
  local mine='.[] | select(.user.type == "Bot" and (.body | startswith("<!-- wavegate-diff -->"))) | .id'
  earlier=$(GH_TOKEN=$token gh api --paginate "$issues/$PULL_REQUEST/comments" --jq "$mine") || return
  if [[ -n $earlier ]]; then
    GH_TOKEN=$token gh api --silent --method PATCH "$issues/comments/${earlier%%$'\n'*}" --field "body=@$1"
  else
    GH_TOKEN=$token gh api --silent --method POST "$issues/$PULL_REQUEST/comments" --field "body=@$1"
  fi
}

review_pull_request() {
  local base comment verdict=$status
  base=$(base_commit)
  comment=$(mktemp)
  git -C "$FOLDER" cat-file -e "$base^{commit}" 2>/dev/null || git -C "$FOLDER" fetch --quiet --depth=1 origin "$base" || {
    echo "::warning title=Wavegate::The base commit could not be fetched, so there is no comparison. Check out with fetch-depth: 2."
    return
  }
  # A merge commit names its base as a parent. Any other checkout needs the history back to the merge base.
  if [[ $(git -C "$FOLDER" rev-parse --is-shallow-repository) == true ]] &&
    ! git -C "$FOLDER" cat-file commit HEAD | grep -x "parent $base" >/dev/null; then
    git -C "$FOLDER" fetch --quiet --unshallow origin "$base" "$(git -C "$FOLDER" rev-parse HEAD)" || {
      echo "::warning title=Wavegate::The merge base could not be fetched, so there is no comparison. Check out with fetch-depth: 0."
      return
    }
  fi
  wavegate diff "$base" --directory "$FOLDER" --format markdown --output "$comment"
  # The verdict is that of check, which honours the baseline.
  status=$verdict
  cat "$comment" >>"$GITHUB_STEP_SUMMARY"
  if [[ ${COMMENT:-} == true ]] && ! post_comment "$comment"; then
    echo "::warning title=Wavegate::The comment could not be posted. It needs pull-requests: write, which forks lack."
  fi
}

check --format github
check --format markdown >>"$GITHUB_STEP_SUMMARY"
[[ -z ${SARIF_FILE:-} ]] || check --format sarif --output "$SARIF_FILE"
[[ -z ${WAVE_REFERENCE:-} ]] || wavegate plan "$FOLDER" --check "$WAVE_REFERENCE"
[[ -z ${PULL_REQUEST:-} ]] || review_pull_request
exit "$status"
