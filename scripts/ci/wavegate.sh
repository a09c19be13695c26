# What the GitHub Action and the GitLab job share. Both pass their inputs in the environment.
read -r -d '' -a args <<<"${ARGS:-}" || true
status=0

# Remembers the worst exit status, so that a finding does not keep the other reports from being written.
wavegate() {
  local result=0
  "$WAVEGATE" "$@" ${args[@]+"${args[@]}"} || result=$?
  status=$((result > status ? result : status))
  ((result < 2)) || exit "$result"
}

# Like wavegate, but its findings do not fail the job.
report() {
  local verdict=$status
  wavegate "$@"
  status=$verdict
}

judged=(--fail-on "$FAIL_ON" ${BASELINE:+--baseline "$BASELINE"} ${MIN_COVERAGE:+--min-coverage "$MIN_COVERAGE"})

check_merge() {
  local base=$1
  shift
  wavegate check "$FOLDER" --from "$base" "${judged[@]}" "$@"
}

# With REBUILD=report, a merge that was judged is all that can fail the job.
check_rebuild() {
  local run=wavegate
  [[ ${REBUILD:-} != report || -z ${fork:-} ]] || run=report
  "$run" check "$FOLDER" "${judged[@]}" "$@"
}

# Sets fork to the commit where HEAD left the commit $1, and fetches what a shallow clone lacks for that.
find_fork() {
  git -C "$FOLDER" cat-file -e "$1^{commit}" 2>/dev/null || git -C "$FOLDER" fetch --quiet --depth=1 origin "$1" || return
  # A shallow clone hides the parents of its oldest commit, which still names them.
  if git -C "$FOLDER" cat-file commit HEAD | sed '/^$/q' | grep -x "parent $1" >/dev/null; then
    fork=$1
    return
  fi
  if [[ $(git -C "$FOLDER" rev-parse --is-shallow-repository) == true ]]; then
    git -C "$FOLDER" fetch --quiet --unshallow origin "$1" "$(git -C "$FOLDER" rev-parse HEAD)" || return
  fi
  fork=$(git -C "$FOLDER" merge-base "$1" HEAD)
}

# The verdict is that of check, which honours the baseline.
write_comment() {
  report diff "$fork" --directory "$FOLDER" --format markdown --output "$1"
}
