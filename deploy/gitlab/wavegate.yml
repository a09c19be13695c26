# A GitLab job that judges each merge request, and a rebuild. docs/ci.md lists its variables.
wavegate:
  image: node:22-bookworm
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  before_script:
    - export WAVEGATE_HOME="$(mktemp -d)"
    - git clone --quiet "${WAVEGATE_REPOSITORY:?}" "$WAVEGATE_HOME"
    - git -C "$WAVEGATE_HOME" checkout --quiet "${WAVEGATE_REVISION:?}"
    - (cd "$WAVEGATE_HOME" && npm ci --ignore-scripts --include=dev --no-audit --no-fund && npm run build:cli)
    - node "$WAVEGATE_HOME/scripts/ci/provide-renderers.mjs" "$WAVEGATE_HOME/.tools"
    - export PATH="$PATH:$WAVEGATE_HOME/.tools/bin"
  script:
    - bash "$WAVEGATE_HOME/scripts/ci/gitlab.sh"
  artifacts:
    when: always
    paths: [wavegate.md]
    reports:
      junit: wavegate.xml
