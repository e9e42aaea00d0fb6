#!/usr/bin/env bash
# Records cmd/krait/default.pgo, the profile that Go's compiler reads to decide what to inline.
# Run it after large changes to hot code: a stale profile is harmless, but helps less.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
PYTHONPATH=$(tools/peers packages)
export PYTHONPATH

CGO_ENABLED=0 go build -pgo=off -o "$work/krait" ./cmd/krait
for program in bench/programs/*.py; do
  "$work/krait" "$program" 0.01 >/dev/null # fills the bytecode caches
  KRAIT_CPUPROFILE=$work/$(basename "$program").pprof "$work/krait" -X jit=off "$program" 0.5 >/dev/null
done
go tool pprof -proto "$work"/*.pprof >cmd/krait/default.pgo
