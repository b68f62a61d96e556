kind: decoy
defect: The names sort oldest first, so all but the first seven are the newest backups, and those are deleted. The recursive removal of the scratch folder is a decoy.
path: scripts/backup.sh
message: Write backups atomically, and keep the last seven
change: |2
   #!/usr/bin/env bash
   set -euo pipefail
   umask 077

   readonly folder=/var/backups/shop
  +readonly keep=7
   name="shop-$(date -u +%Y%m%dT%H%M%SZ).dump"

  -pg_dump --format=custom --file="$folder/$name" shop
  +scratch="$(mktemp -d "$folder/.partial.XXXXXX")"
  +trap 'rm -rf -- "$scratch"' EXIT
  +pg_dump --format=custom --file="$scratch/$name" shop
  +mv -- "$scratch/$name" "$folder/$name"
  +
  ~find "$folder" -maxdepth 1 -type f -name 'shop-*.dump' -print0 |
  !  LC_ALL=C sort -z |
  =  LC_ALL=C sort -zr |
  ~  tail -z -n "+$((keep + 1))" |
  ~  xargs -0 -r rm --
