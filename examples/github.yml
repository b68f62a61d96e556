# `council init --ci github` writes this. By hand: save as .github/workflows/council.yml, and replace OWNER/council@COMMIT.
# It needs at least one of the repository secrets GEMINI_API_KEY, OPENAI_API_KEY and ANTHROPIC_API_KEY.
name: council

on:
  pull_request:
    types: [opened, synchronize, reopened, labeled]

permissions:
  # GitHub resolves threads only with `contents: write`. Without it, a fixed finding's comment says so and folds.
  contents: read
  pull-requests: write

concurrency:
  group: council-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  review:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/setup-node@v5
        with:
          node-version: 22

      # Forks and Dependabot get no secrets. With no seat, the floor checks run and the change is marked as not reviewed.
      - name: Install the seats
        if: github.event.pull_request.head.repo.full_name == github.repository && github.actor != 'dependabot[bot]'
        run: |
          npm install --global --allow-scripts=@anthropic-ai/claude-code \
            @google/gemini-cli@0.72.0 @openai/codex@0.177.4 @anthropic-ai/claude-code@2.1.358
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0 # lets Codex's sandbox start

      - uses: actions/checkout@v5
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
          persist-credentials: false

      - uses: OWNER/council@COMMIT
        id: council
        env:
          GEMINI_API_KEY: ${{ secrets.GEMINI_API_KEY }}
          CODEX_API_KEY: ${{ secrets.OPENAI_API_KEY }}
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
        with:
          # A soft rollout: report, but fail nothing. Delete this line once you trust the gate.
          block: false
          # Needed if council.config.yaml names commands or seats of its own.
          # trust: true
          # A label counts only in the run that adding it starts, so a later push needs a maintainer's word again.
          accept-new-waivers: ${{ github.event.label.name == 'council:accept-waivers' }}
          override: ${{ github.event.label.name == 'council:override' && 'The label council:override was added' || '' }}

      # Download this to triage the review with `council open result.json`.
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() && steps.council.outputs.run }}
        with:
          name: council-result
          path: ${{ steps.council.outputs.reports }}/result.json
          overwrite: true
