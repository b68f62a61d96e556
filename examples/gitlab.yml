# `council init --ci gitlab` writes this. By hand: add it to .gitlab-ci.yml, and replace OWNER and COMMIT.
# It needs GEMINI_API_KEY, CODEX_API_KEY and ANTHROPIC_API_KEY as masked CI/CD variables. For comments, add GITLAB_TOKEN:
# an access token with the scope api and the role Developer. Untick "Protect variable", or no merge request gets them.
# Never run a fork's pipeline in this project: the fork writes that pipeline, and it gets these keys.
council:
  stage: test # or another of your `stages`
  image: node:22
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: 0
  # A soft rollout: a fail (1) or an inconclusive run (3) only warns. Delete these two lines once you trust the gate.
  allow_failure:
    exit_codes: [1, 3]
  before_script:
    - npm install --global --install-links --allow-git=all "git+https://github.com/OWNER/council.git#COMMIT"
    # A fork's change gets no keys. With no seat, the floor checks run and the change is marked as not reviewed.
    - |
      if [ "$CI_MERGE_REQUEST_SOURCE_PROJECT_ID" != "$CI_MERGE_REQUEST_PROJECT_ID" ]; then
        unset GEMINI_API_KEY CODEX_API_KEY ANTHROPIC_API_KEY
      fi
      if [ -n "$GEMINI_API_KEY$CODEX_API_KEY$ANTHROPIC_API_KEY" ]; then
        npm install --global --allow-scripts=@anthropic-ai/claude-code \
          @google/gemini-cli@0.72.0 @openai/codex@0.177.4 @anthropic-ai/claude-code@2.1.358
      fi
  script:
    # A maintainer adds a label and starts a new pipeline. The label holds until it is removed.
    # Add --trust if council.config.yaml names commands or seats of its own.
    - |
      set -- --mode ci --output gitlab=council-quality.json --output council-junit.xml --output council-result.json
      case ",$CI_MERGE_REQUEST_LABELS," in *,council:accept-waivers,*) set -- "$@" --accept-new-waivers ;; esac
      case ",$CI_MERGE_REQUEST_LABELS," in *,council:override,*) set -- "$@" --override "The label council:override is set" ;; esac
      env -u GITLAB_TOKEN council "$@"
  # This runs whatever the outcome, and cannot fail the job.
  after_script:
    - |
      if [ -n "$GITLAB_TOKEN" ] && [ -f council-result.json ]; then
        council post "$(node -p 'require("./council-result.json").run')"
      fi
  artifacts:
    when: always
    paths: [council-result.json]
    reports:
      codequality: council-quality.json
      junit: council-junit.xml
