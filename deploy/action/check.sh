#!/usr/bin/env bash
# Annotates the findings, writes the job's summary, and exits as the check does.
set -euo pipefail

command=("$BINARY" check)
if [[ -n $BASE ]]; then
  if [[ $(git -C "$FOLDER" rev-parse --is-shallow-repository) == true ]]; then
    echo "::error title=tfsteady::The checkout is too shallow to hold the merge base. Set fetch-depth: 0 on actions/checkout."
    exit 2
  fi
  command+=("--base=$BASE")
fi
if [[ -n $FAIL_ON ]]; then
  command+=("--fail-on=$FAIL_ON")
fi
if [[ $FETCH == true ]]; then
  command+=(--fetch)
fi

status=0
"${command[@]}" --format=github -- "$FOLDER" || status=$?
if ((status < 2)); then
  "${command[@]}" --format=markdown -- "$FOLDER" >>"$GITHUB_STEP_SUMMARY" || true
fi
exit "$status"
