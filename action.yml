name: mdmem review
description: Tell a reviewer what a pull request means for the repository's memories, and check them.
branding:
  icon: book-open
  color: blue

inputs:
  base:
    description: The branch or commit to compare with. Defaults to the pull request's base, or else the default branch.
    default: ""
  strict:
    description: '"true" fails the job if the change gives a memory an alert, or cannot be checked.'
    default: "false"
  severity:
    description: '"high" leaves out, and so never fails on, code that merely changed.'
    default: low
  check:
    description: 'What makes `mdmem check` fail the job: "errors", "warnings" (and errors) or "never".'
    default: errors
  links:
    description: '"true" first fetches the stores that .mdmem.toml links, as `mdmem link --update` does.'
    default: "false"
  comment:
    description: '"true" keeps one comment on the pull request equal to the review. It needs `pull-requests: write`.'
    default: "false"
  working-directory:
    description: The folder to run in, if .mdmem.toml is not at the top of the repository.
    default: .

outputs:
  report:
    description: The path of a file that holds the review as markdown.
    value: ${{ steps.review.outputs.report }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.12"
        update-environment: false

    # Python runs with -I throughout, or it would import modules from the repository under review.
    - id: install
      shell: bash
      env:
        BASE_PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        # setup-python's Linux build finds its library only at the hosted runners' path, unless it is told where.
        export LD_LIBRARY_PATH="${BASE_PYTHON%/*}/../lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        venv="$RUNNER_TEMP/mdmem-venv"
        "$BASE_PYTHON" -I -m venv "$venv"
        python="$venv/bin/python"
        [ -e "$python" ] || python="$venv/Scripts/python.exe"
        "$python" -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
        echo "python=$python" >> "$GITHUB_OUTPUT"

    # Inputs arrive as variables: a branch name pasted into the script could run as code.
    - id: review
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        BASE_PYTHON: ${{ steps.python.outputs.python-path }}
        BASE: ${{ inputs.base }}
        STRICT: ${{ inputs.strict }}
        SEVERITY: ${{ inputs.severity }}
        CHECK: ${{ inputs.check }}
        LINKS: ${{ inputs.links }}
        COMMENT: ${{ inputs.comment }}
      run: |
        export LD_LIBRARY_PATH="${BASE_PYTHON%/*}/../lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        # In a container the checkout belongs to another user, and git would refuse to read it.
        at="${GIT_CONFIG_COUNT:-0}"
        export GIT_CONFIG_COUNT=$((at + 1)) "GIT_CONFIG_KEY_$at=safe.directory" "GIT_CONFIG_VALUE_$at=$GITHUB_WORKSPACE"
        mdmem() { "$PYTHON" -I -X utf8 -m mdmem "$@"; }
        case "$STRICT" in
          true) review=(review --strict) ;;
          false) review=(review) ;;
          *) echo '::error::The input strict must be "true" or "false".'; exit 2 ;;
        esac
        case "$CHECK" in
          errors | never) check=(check) ;;
          warnings) check=(check --strict) ;;
          *) echo '::error::The input check must be "errors", "warnings" or "never".'; exit 2 ;;
        esac
        case "$SEVERITY" in
          high | low) review+=(--severity "$SEVERITY") check+=(--severity "$SEVERITY") ;;
          *) echo '::error::The input severity must be "high" or "low".'; exit 2 ;;
        esac
        case "$COMMENT" in
          true | false) ;;
          *) echo '::error::The input comment must be "true" or "false".'; exit 2 ;;
        esac
        case "$LINKS" in
          true) mdmem link --update ;;
          false) ;;
          *) echo '::error::The input links must be "true" or "false".'; exit 2 ;;
        esac
        base="${BASE:-${GITHUB_BASE_REF:+origin/$GITHUB_BASE_REF}}"
        report="$(mktemp "$RUNNER_TEMP/mdmem-review-XXXXXX")"

        # A review never fetches. In a partial clone, a diff makes git get the old files that the review compares with.
        start="$(git merge-base HEAD --end-of-options "${base:-origin/HEAD}" 2> /dev/null)" &&
          git diff --no-ext-diff --no-textconv --shortstat "$start" HEAD > /dev/null 2>&1 || true

        status=0
        GITHUB_STEP_SUMMARY="$report" mdmem "${review[@]}" --format github -- "$base" || status=1
        if [ -s "$report" ]; then
          cat "$report" >> "$GITHUB_STEP_SUMMARY"
          echo "report=$report" >> "$GITHUB_OUTPUT"
        fi
        mdmem "${check[@]}" || [ "$CHECK" = never ] || status=1
        exit "$status"

    - id: comment
      if: ${{ !cancelled() && inputs.comment == 'true' && github.event.pull_request && steps.review.outputs.report }}
      shell: bash
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        BASE_PYTHON: ${{ steps.python.outputs.python-path }}
        REPORT: ${{ steps.review.outputs.report }}
        FOLDER: ${{ inputs.working-directory }}
        NUMBER: ${{ github.event.pull_request.number }}
        TOKEN: ${{ github.token }}
      run: |
        export LD_LIBRARY_PATH="${BASE_PYTHON%/*}/../lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        "$PYTHON" -I "$GITHUB_ACTION_PATH/action/comment.py" "$REPORT"
