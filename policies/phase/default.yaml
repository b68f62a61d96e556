# The phase gate's default profile. A project extends it in .council/policies/phase/default.yaml,
# or adds a profile of its own beside that file.

# Bounces that a phase may take before the next one becomes a HOLD.
max_patch_rounds: 2

# Commands for a phase that names none.
verification: []

# What the builder is told and the reviewer holds it to, beyond the plan.
rules: []
