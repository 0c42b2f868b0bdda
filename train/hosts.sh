#!/usr/bin/env bash
# Run this on each host, with its number:   train/hosts.sh FIRST_HOST:PORT HOSTS NUMBER
# All must see the same runs/ folder.
set -euo pipefail
exec pacjax train --recipe "$(dirname "$0")/gpu-pacman.toml" --out runs/hosts \
  --coordinator "$1" --processes "$2" --process-id "$3"
