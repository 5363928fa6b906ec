name: jvm-layout
description: Check native code against the Java classes that it touches
inputs:
  build:
    description: The build directory, or its compile_commands.json; empty to check the whole project
    default: build
  baseline:
    description: A file from --write-baseline, whose findings are left out
    default: ""
  sarif:
    description: Where to write SARIF as well, for code scanning
    default: ""
  arguments:
    description: More arguments for 'jvm-layout check', one a line
    default: ""
runs:
  using: composite
  steps:
    - name: Build jvm-layout, unless it is installed
      shell: bash
      run: |
        if ! command -v jvm-layout >/dev/null; then
          BUILD="$RUNNER_TEMP/jvm-layout" TARGETS=jvm-layout "$GITHUB_ACTION_PATH/scripts/build" \
            -DJVM_LAYOUT_TESTS=OFF
          echo "$RUNNER_TEMP/jvm-layout/bin" >>"$GITHUB_PATH"
        fi
    - name: Check
      shell: bash
      # Inputs pass through the environment, so that the shell never reads them as code.
      env:
        BUILD: ${{ inputs.build }}
        BASELINE: ${{ inputs.baseline }}
        SARIF: ${{ inputs.sarif }}
        ARGUMENTS: ${{ inputs.arguments }}
      run: |
        arguments=(.)
        if [[ -n $BUILD ]]; then
          arguments=(-p "$BUILD")
        fi
        if [[ -n $BASELINE ]]; then
          arguments+=(--baseline "$BASELINE")
        fi
        while IFS= read -r argument; do
          if [[ -n $argument ]]; then
            arguments+=("$argument")
          fi
        done <<<"$ARGUMENTS"
        if [[ -n $SARIF ]]; then
          # The run below has the same messages and the same status.
          jvm-layout check --format sarif "${arguments[@]}" >"$SARIF" 2>/dev/null || true
          # A run that could not start has no results, and must leave nothing to upload.
          if [[ ! -s $SARIF ]]; then
            rm -f -- "$SARIF"
          fi
        fi
        jvm-layout check --format github "${arguments[@]}"
