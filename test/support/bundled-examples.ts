import fs from 'node:fs';
import path from 'node:path';

const FOLDER = path.join(path.dirname(require.resolve('@node-red/nodes')), 'examples');

/** The examples share ids and some share a tab, so each gets a prefix, to run beside the others in one worker. */
function withUniqueIds(file, index) {
  const nodes = JSON.parse(fs.readFileSync(path.join(FOLDER, file), 'utf8'));
  const ids = new Set(nodes.flatMap(({ id, z }) => (z ? [id, z] : [id])));
  return JSON.parse(JSON.stringify(nodes), (_key, value) => (ids.has(value) ? `${index}_${value}` : value));
}

/** The example flows that come with Node-RED. */
export const bundledExamples = () =>
  fs
    .readdirSync(FOLDER, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.json'))
    .sort()
    .map((file, index) => ({ file, nodes: withUniqueIds(file, index) }));
