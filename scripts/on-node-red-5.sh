#!/usr/bin/env bash
# Runs a command, such as `npx mocha`, in a copy of the built checkout that has Node.js 24 and Node-RED 5.
# The copy is kept outside the checkout, for the next run.
set -euo pipefail
cd "$(dirname "$0")/.."

NODE_RED=node-red@5.0.7
copy="${XDG_CACHE_HOME:-$HOME/.cache}/shakedown-node-red-5/$(basename "$PWD")/package"
PATH="$(scripts/find-node.sh 24):$PATH"

mkdir -p "$copy"
find "$copy" -mindepth 1 -maxdepth 1 ! -name node_modules -exec rm -rf {} +
tar -c --exclude=./node_modules --exclude=./.git . | tar -x -C "$copy"
cd "$copy"

wanted="$NODE_RED $(cksum <package-lock.json)"
if [ "$(cat node_modules/.installed 2>/dev/null)" != "$wanted" ]; then
  rm -rf node_modules
  npm install --no-save --no-audit --no-fund --ignore-scripts --loglevel=error "$NODE_RED"
  echo "$wanted" >node_modules/.installed
fi

echo "Node.js $(node --version), Node-RED $(node -p "require('node-red/package.json').version")"
exec "$@"
