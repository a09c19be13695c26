name: Wavegate
description: Say what a merge does to an Argo CD or Flux cluster, and check the wave order, with no cluster.
branding:
  icon: layers
  color: blue

inputs:
  path:
    description: The folder to check.
    default: .
  args:
    description: More flags for every command, split at white space, such as --offline --root clusters/prod.
    default: ""
  fail-on:
    description: The mildest severity that fails the step. One of error, warning and note.
    default: error
  rebuild:
    description: On a pull request, whether findings about a rebuild from nothing fail the step. One of fail and report.
    default: fail
  min-coverage:
    description: Fail if a smaller percentage of the units was read or judged from the catalog.
    default: ""
  baseline:
    description: A baseline file, if it is not wavegate-baseline.json.
    default: ""
  wave-reference:
    description: A committed wave reference. The step fails if it is out of date.
    default: ""
  sarif-file:
    description: Also write the findings to this file, as SARIF.
    default: ""
  comment:
    description: Keep one comment on the pull request that tells what it changes. Needs write access to pull requests.
    default: "false"
  github-token:
    description: The token for that comment.
    default: ${{ github.token }}

runs:
  using: composite
  steps:
    - name: Build Wavegate
      shell: bash
      working-directory: ${{ github.action_path }}
      run: |
        npm ci --ignore-scripts --include=dev --no-audit --no-fund
        npm run build:cli

    - name: Judge the merge and a rebuild
      shell: bash
      env:
        WAVEGATE: ${{ github.action_path }}/dist/wavegate.mjs
        FOLDER: ${{ inputs.path }}
        ARGS: ${{ inputs.args }}
        FAIL_ON: ${{ inputs.fail-on }}
        REBUILD: ${{ inputs.rebuild }}
        MIN_COVERAGE: ${{ inputs.min-coverage }}
        BASELINE: ${{ inputs.baseline }}
        WAVE_REFERENCE: ${{ inputs.wave-reference }}
        SARIF_FILE: ${{ inputs.sarif-file }}
        COMMENT: ${{ inputs.comment }}
        COMMENT_TOKEN: ${{ inputs.github-token }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
        EVENT_BASE: ${{ github.event.pull_request.base.sha }}
      run: bash "$GITHUB_ACTION_PATH/scripts/ci/github.sh"
