#!/usr/bin/env bash
# Prints the folder of a Node.js with the given major version, and its npm: the one in use, or else conda-forge's.
set -euo pipefail

major=$1
if [[ "$(node --version 2>/dev/null)" == "v$major."* ]]; then
  dirname "$(command -v node)"
  exit
fi

prefix="${XDG_CACHE_HOME:-$HOME/.cache}/shakedown-node/$major"
if [ ! -x "$prefix/bin/node" ]; then
  command -v micromamba >/dev/null || {
    echo "Node.js $major is needed: put it on the PATH, or install micromamba, which will fetch it." >&2
    exit 1
  }
  micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "nodejs=$major" >&2
fi
echo "$prefix/bin"
