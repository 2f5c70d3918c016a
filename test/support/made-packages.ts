import fs from 'node:fs';
import path from 'node:path';

/**
 * Installs a package in a user directory. Each of `nodes` is a file that defines the type of its name: either the body
 * of the constructor, which has `node`, `config` and `on` for its input, or that with `load`, which runs first and may
 * await, and `credentials`.
 */
export function installPackage(userDir, name, nodes, others = {}) {
  const scripts = Object.fromEntries(Object.keys(nodes).map((type) => [type, `${type}.js`]));
  const files = {
    'package.json': JSON.stringify({ name, version: '1.0.0', 'node-red': { nodes: scripts } }),
  };
  for (const [type, given] of Object.entries<string | Record<string, unknown>>(nodes)) {
    const { load = '', start = '', credentials } = typeof given === 'string' ? { start: given } : given;
    files[`${type}.html`] = `<script data-template-name="${type}"></script>`;
    files[`${type}.js`] = `module.exports = async (RED) => {
      ${load};
      RED.nodes.registerType('${type}', function (config) {
        RED.nodes.createNode(this, config);
        const node = this, on = (handle) => node.on('input', handle);
        ${start};
      }, ${JSON.stringify({ credentials })});
    };`;
  }
  const folder = path.join(userDir, 'node_modules', name);
  fs.mkdirSync(folder, { recursive: true });
  for (const [file, text] of Object.entries({ ...files, ...others }))
    fs.writeFileSync(path.join(folder, file), text);
  return folder;
}
