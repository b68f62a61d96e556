# How much review `council rail check` gives a change. L2: primary and peer. L1: the primary. L0: the floor checks alone.
# A project changes the numbers, or adds paths, in .council/policies/tiers.yaml.
l1_lines: 10 # changed lines, added and removed together
l2_lines: 100
l2_files: 2

# Any change to these is L2: glob patterns from the top of the repository, in any letter case. So is a change to a path
# of the routing matrix's security archetype, or to one in protected-paths.yaml.
l2_paths:
  security: ["**/{ssh,tls,certs,iam,rbac}", "**/sudoers"]
  governance: ["**/{governance,compliance}", "**/GOVERNANCE.md"]
  ADR: ["**/{adr,adrs,decisions}", "**/adr[-_]*"]
