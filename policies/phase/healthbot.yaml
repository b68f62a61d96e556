# An example profile: a Python service that handles health data.
max_patch_rounds: 2

verification:
  - ruff check .
  - pytest

rules:
  - Health data and anything that identifies a patient stay out of logs, error messages, analytics and URLs.
  - Health data is stored encrypted, and leaves the machine only by a route that the plan names.
  - Tests and fixtures use invented records, never real ones.
  - Work that no entry point reaches is not live. Neither the packet nor the docs may say that it is.
