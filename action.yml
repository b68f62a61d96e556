name: council
description: Several models review the pull request; code checks their evidence and computes the verdict.

inputs:
  members:
    description: Who gives opinions, such as gemini,codex. By default the configured or installed seats.
  chairman:
    description: Who rules on disputes and sums up.
  preset:
    description: The preset. By default code-review.
  config:
    description: A configuration file to trust, in place of the base branch's council.config.yaml.
  trust:
    description: Run the commands and seats that the base branch's configuration names.
    default: "false"
  prove:
    description: Have critical and high findings proved by scripts, which run the change in a sandbox. On Linux this installs the sandbox with sudo.
    default: "false"
  accept-new-waivers:
    description: Honour the waivers that the change itself adds.
    default: "false"
  override:
    description: A reason to let this exact change pass.
  block:
    description: Fail the step unless the outcome is pass. With false, only a mistake in the setup fails it.
    default: "true"
  post:
    description: Comment on the pull request. A failure to post only warns.
    default: "true"
  token:
    description: The token to comment with. Only the step that posts gets it.
    default: ${{ github.token }}

outputs:
  outcome:
    description: pass, fail or inconclusive.
    value: ${{ steps.review.outputs.outcome || 'inconclusive' }}
  complete:
    description: false when findings may be missing, even if an override or a floor check decided the outcome.
    value: ${{ steps.review.outputs.complete || 'false' }}
  run:
    description: The run's id.
    value: ${{ steps.review.outputs.run }}
  score:
    description: The total from 0 to 100, or empty.
    value: ${{ steps.review.outputs.score }}
  grade:
    description: A to F, or empty.
    value: ${{ steps.review.outputs.grade }}
  verdict:
    description: The preset's verdict, or empty.
    value: ${{ steps.review.outputs.verdict }}
  findings:
    description: How many findings count.
    value: ${{ steps.review.outputs.findings }}
  blocking:
    description: How many of them block.
    value: ${{ steps.review.outputs.blocking }}
  reports:
    description: The folder that holds result.json, review.md, council.sarif and junit.xml.
    value: ${{ steps.review.outputs.reports }}

runs:
  using: composite
  steps:
    - name: Build council
      shell: bash
      working-directory: ${{ github.action_path }}
      run: npm run --silent bundle

    # Ubuntu 24.04 denies user namespaces to a program that has no AppArmor profile. This gives one to bwrap alone.
    - name: Install the sandbox
      if: ${{ inputs.prove == 'true' && runner.os == 'Linux' }}
      shell: bash
      run: |
        install_sandbox() {
          if ! command -v bwrap > /dev/null; then
            sudo -n apt-get update -q && sudo -n apt-get install -q -y bubblewrap || return
          fi
          [ "$(cat /proc/sys/kernel/apparmor_restrict_unprivileged_userns 2> /dev/null)" = 1 ] || return 0
          printf 'abi <abi/4.0>,\nprofile council-bwrap %s flags=(unconfined) {\n  userns,\n}\n' "$(command -v bwrap)" |
            sudo -n apparmor_parser --replace
        }
        install_sandbox || echo "::warning title=council::The sandbox could not be installed, so no proof may run."
    # Inputs reach the script as variables, so that none can become shell code.
    - name: Review
      id: review
      shell: bash
      env:
        INPUT_MEMBERS: ${{ inputs.members }}
        INPUT_CHAIRMAN: ${{ inputs.chairman }}
        INPUT_PRESET: ${{ inputs.preset }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_OVERRIDE: ${{ inputs.override }}
        INPUT_TRUST: ${{ inputs.trust == 'true' }}
        INPUT_PROVE: ${{ inputs.prove == 'true' }}
        INPUT_ACCEPT: ${{ inputs.accept-new-waivers == 'true' }}
        INPUT_BLOCK: ${{ inputs.block != 'false' }}
      run: |
        reports="$RUNNER_TEMP/council-$RANDOM$RANDOM"
        echo "reports=$reports" >> "$GITHUB_OUTPUT"
        args=(--mode ci)
        for file in result.json review.md council.sarif junit.xml; do args+=("--output=$reports/$file"); done
        if [ -n "$INPUT_MEMBERS" ]; then args+=("--members=$INPUT_MEMBERS"); fi
        if [ -n "$INPUT_CHAIRMAN" ]; then args+=("--chairman=$INPUT_CHAIRMAN"); fi
        if [ -n "$INPUT_PRESET" ]; then args+=("--preset=$INPUT_PRESET"); fi
        if [ -n "$INPUT_CONFIG" ]; then args+=("--config=$INPUT_CONFIG"); fi
        if [ -n "$INPUT_OVERRIDE" ]; then args+=("--override=$INPUT_OVERRIDE"); fi
        if [ "$INPUT_TRUST" = true ]; then args+=(--trust); fi
        if [ "$INPUT_PROVE" = true ]; then args+=(--prove); fi
        if [ "$INPUT_ACCEPT" = true ]; then args+=(--accept-new-waivers); fi
        code=0
        node "$GITHUB_ACTION_PATH/dist/council.js" "${args[@]}" < /dev/null || code=$?
        if [ "$INPUT_BLOCK" = false ] && { [ "$code" = 1 ] || [ "$code" = 3 ]; }; then code=0; fi
        exit "$code"

    - name: Post
      if: ${{ !cancelled() && inputs.post == 'true' && github.event.pull_request && steps.review.outputs.run }}
      shell: bash
      env:
        GH_TOKEN: ${{ inputs.token }}
        RUN: ${{ steps.review.outputs.run }}
      run: |
        node "$GITHUB_ACTION_PATH/dist/council.js" post "$RUN" ||
          echo "::warning title=council::The review could not be posted. See the job summary."
