name: tfsteady
description: Find the count and for_each mistakes that would break terraform plan or destroy infrastructure.
branding:
  icon: layers
  color: green

inputs:
  path:
    description: The folder to check.
    default: .
  base:
    description: >-
      The git revision to compare with. By default the base of the pull request or merge group;
      on any other event the whole tree is checked.
    default: ""
  fail-on:
    description: The level that fails the step (failure, warning, notice or never). By default as .tfsteady.hcl says, else failure.
    default: ""
  fetch:
    description: Set to true to download remote modules.
    default: "false"
  binary:
    description: The path of a tfsteady binary. By default one is built from the source that comes with this action.
    default: ""

runs:
  using: composite
  steps:
    - if: inputs.binary == ''
      uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/../../go.mod
        cache: false
    - if: inputs.binary == ''
      shell: bash
      run: CGO_ENABLED=0 go build -C "$GITHUB_ACTION_PATH/../.." -buildvcs=false -o "$RUNNER_TEMP/tfsteady$(go env GOEXE)" ./cmd/tfsteady
    - shell: bash
      run: bash "$GITHUB_ACTION_PATH/check.sh"
      # Inputs and branch names travel as variables, so none is read as shell code.
      env:
        BINARY: ${{ inputs.binary || format('{0}/tfsteady{1}', runner.temp, runner.os == 'Windows' && '.exe' || '') }}
        FOLDER: ${{ inputs.path }}
        BASE: ${{ inputs.base || github.event.merge_group.base_sha || (github.base_ref && format('origin/{0}', github.base_ref)) }}
        FAIL_ON: ${{ inputs.fail-on }}
        FETCH: ${{ inputs.fetch }}
