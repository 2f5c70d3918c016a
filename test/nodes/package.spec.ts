import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { STEP_DEFAULTS, stepType } from '../../nodes/emt/settings';
import { nodePack } from '../../app/node-logic/pack';
import { nodeFiles, registered } from '../support/node-pack';
import { fromRoot } from '../support/paths';

const read = (...parts) => fs.readFileSync(path.resolve(...parts), 'utf8');
// The EMT loop's steps share a file, and Node-RED makes the loop's own form.
const withForms = nodeFiles.flatMap(([type, file]) => {
  if (type === 'shakedown-emt-steps') return Object.keys(STEP_DEFAULTS).map((step) => [stepType(step), file]);
  return type === 'shakedown-emt' ? [] : [[type, file]];
});

describe('the node pack', () => {
  it('loads no engine and no library until a node needs one', () => {
    const script =
      'process.argv.slice(1).forEach((file) => require(file)); Object.keys(require.cache).join("\\n")';
    const files = nodeFiles.map(([, file]) => fromRoot(file));
    const loaded = execFileSync(process.execPath, ['-p', script, ...files], { encoding: 'utf8' }).split('\n');
    const heavy =
      /node_modules.(?!jsonc-parser)|lib.(spec|subjects|report).|app.(jobs|subjects|options|project)/;
    assert.deepEqual(
      loaded.map((file) => path.relative(fromRoot(), file)).filter((file) => heavy.test(file)),
      [],
    );
  });

  it('has a headless form of every type', () => {
    const types = [];
    nodePack.register({ nodes: { registerType: (type) => types.push(type) } }, {});
    assert.deepEqual(types.sort(), ['shakedown-emt', ...withForms.map(([type]) => type)].sort());
  });

  it('guards each admin route by the permission that the manual gives', () => {
    const rows = read(fromRoot('docs/reference/nodes.md')).matchAll(
      /^\| `(GET|POST) (\S+)`(?:, `…(\S+)`)? +\| `(\S+)`/gm,
    );
    const documented = [...rows].flatMap(([, method, route, sibling, permission]) =>
      [route, sibling && path.posix.dirname(route) + sibling]
        .filter(Boolean)
        .map((each) => `${method} /${each} ${permission}`),
    );
    const served = registered().routes.map(
      ({ method, path: route, permission }) => `${method} ${route} ${permission}`,
    );
    assert.deepEqual(served.sort(), documented.sort());
  });

  for (const [type, file] of withForms) {
    it(`has help, and a message for every key that ${type} uses`, () => {
      const { dir, name } = path.parse(fromRoot(file));
      assert.match(read(dir, 'locales/en-US', `${name}.html`), new RegExp(`data-help-name="${type}"`));
      // A third colon ends Node-RED's list of properties.
      assert.doesNotMatch(read(dir, 'locales/en-US', `${name}.html`), /^: [^:\n]*:[^:\n]*:/m);
      const catalogue = JSON.parse(read(dir, 'locales/en-US', `${name}.json`));
      const code = read(dir, `${name}.html`) + read(dir, `${name}.js`);
      const keys = [...code.matchAll(/(?:data-i18n="(?:\[\w+\])?|\._\(["'])([\w.]+)["']/g)].map(
        ([, key]) => key,
      );
      assert.ok(keys.includes('label.name'));
      const missing = keys.filter((key) => !key.split('.').reduce((part, step) => part?.[step], catalogue));
      assert.deepEqual(missing, []);
      const tooLong = Object.values(catalogue.status).filter(
        (text) => text.replace(/__\w+__/g, '99').length >= 20,
      );
      assert.deepEqual(tooLong, []);
    });
  }
});
