import fs from 'node:fs';
import { fromRoot } from './paths';

/** The name and runtime file of each entry of the pack. */
export const nodeFiles = Object.entries(require(fromRoot('package.json'))['node-red'].nodes);

export const exampleNames = fs
  .readdirSync(fromRoot('examples'))
  .filter((file) => file.endsWith('.json'))
  .map((file) => file.slice(0, -'.json'.length));

export const readExample = (name) =>
  JSON.parse(fs.readFileSync(fromRoot('examples', `${name}.json`), 'utf8'));

/** What the nodes register: their types, and each admin route with the permission that its first handler asks for. */
export function registered() {
  const types = [];
  const routes = [];
  const recordRoute = (_, method) => (path, guard) =>
    routes.push({ method: method.toUpperCase(), path, permission: guard.permission });
  const RED = {
    nodes: { registerType: (type) => types.push(type), registerSubflow: ({ meta }) => types.push(meta.type) },
    auth: { needsPermission: (permission) => ({ permission }) },
    httpAdmin: new Proxy({}, { get: recordRoute }),
  };
  for (const [, file] of nodeFiles) require(fromRoot(file)).default(RED);
  return { types, routes };
}
