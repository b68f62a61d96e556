# Paths that no builder may change: glob patterns from the top of the repository, in any letter case.
# A project adds its own in .council/policies/protected-paths.yaml. The folder that `core.hooksPath` names is
# protected as well.
paths:
  # Git itself, and what makes it run or fetch something
  - "**/.git"
  - "**/.git/**"
  - "**/.gitattributes"
  - .gitmodules
  - .lfsconfig

  # Hooks
  - "**/.husky/**"
  - .githooks/**
  - .git-hooks/**
  - .lefthook/**
  - "{.,}lefthook*.{yml,yaml,toml,json}"
  - .pre-commit-config.{yaml,yml}
  - .overcommit.yml
  - "{.,}simple-git-hooks.*"

  # Agents' settings and instructions, and what an editor or shell runs on opening the folder
  - "**/.{claude,codex,gemini,cursor,agents,opencode,windsurf}/**"
  - "**/{AGENTS,AGENTS.override,CLAUDE,CLAUDE.local,GEMINI}.md"
  - "**/.mcp.json"
  - .cursorrules
  - opencode.{json,jsonc}
  - .github/copilot-instructions.md
  - .vscode/{settings,tasks,mcp}.json
  - "**/.envrc"

  # CI
  - .github/workflows/**
  - .github/actions/**
  - "**/CODEOWNERS"
  - .gitlab-ci.yml
  - .gitlab/ci/**
  - .{ci,circleci,buildkite,woodpecker}/**
  - .{travis,drone,woodpecker}.yml
  - "{azure,bitbucket}-pipelines.yml"
  - "**/Jenkinsfile"

  # Council's configuration, waivers and policies
  - council.config.{yaml,yml}
  - .council/**
