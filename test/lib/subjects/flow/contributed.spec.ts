import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { FlowPlan } from '../../../../lib/subjects/flow/plan';
import { flowOf, fn, node, runnerFor } from '../../../support/flows';
import { folderWith } from '../../../support/paths';

const PACKAGE = {
  'package.json': JSON.stringify({ name: 'maths', main: 'lib.js', 'node-red': { nodes: { all: 'all.js' } } }),
  'lib.js': 'exports.half = (n) => n / 2;',
  'all.html': ['scale', 'factor', 'relay']
    .map((type) => `<script data-template-name="${type}"></script>`)
    .join(),
  'all.js': `module.exports = (RED) => {
    const define = (type, setUp) => RED.nodes.registerType(type, function (config) {
      RED.nodes.createNode(this, config);
      setUp(this, config);
    });
    RED.httpAdmin.get('/maths', RED.auth.needsPermission('maths.read'), () => {});
    define('factor', (node, { by }) => { node.by = by; if (!by) node.warn('came alive'); });
    define('relay', (node) => node.warn('came alive'));
    define('scale', (node, { factor }) => node.on('input', ({ payload }) =>
      setTimeout(() => node.send({ payload: payload * RED.nodes.getNode(factor).by }), 5000)));
  };`,
};

const userDir = folderWith();
const packageFolder = path.join(userDir, 'node_modules', 'maths');
fs.mkdirSync(packageFolder, { recursive: true });
for (const [name, text] of Object.entries(PACKAGE)) fs.writeFileSync(path.join(packageFolder, name), text);

const importing = (id, module, func) => ({ ...fn(id, func, ['out']), libs: [{ var: 'lib', module }] });
const event = (channel, payload) => ({ time: 0, channel, data: { payload } });

describe('contributed nodes and modules', () => {
  const flow = flowOf(
    { id: 'by3', type: 'factor', by: 3 },
    { id: 'spare', type: 'factor' },
    node('in', 'inject', {}, ['relay', 'smooth', 'db', 'ask', 'send']),
    node('scale', 'scale', { factor: 'by3' }, ['out']),
    node('relay', 'relay', {}, ['out']),
    node('smooth', 'smooth', {}, ['out']),
    node('db', 'mysql', {}, ['out']),
    node('send', 'mqtt out', {}),
    node('ask', 'ask', {}, [], ['out']),
    importing('half', 'maths@1.0', 'return {payload: lib.half(msg.payload)}'),
    importing(
      'hash',
      'node:crypto',
      `lib.pbkdf2Sync('a', 'b', 1, 4, 'sha1');
       lib.pbkdf2('password', 'salt', 4096, 20, 'sha1', (_, key) => node.send({payload: key.toString('hex')}));`,
    ),
    importing(
      'zip',
      'zlib',
      `lib.gzip('abc', (_, z) => lib.gunzip(z, (_, b) => node.send({payload: String(b)})));`,
    ),
    importing('file', 'fs', `return {payload: await lib.promises.readFile(msg.payload, 'utf8')}`),
    node('out', 'debug'),
  );
  const options = {
    userDir,
    nodes: { scale: 'real', smooth: 'pass', mysql: 'pass', ask: 'script', 'mqtt out': 'pass' },
    allowModules: ['crypto', 'maths', 'zlib', 'fs'],
  };
  const run = runnerFor(flow, { subject: options });
  const planWith = (changes) => () =>
    new FlowPlan(
      { name: 'flow.json', text: JSON.stringify(flow) },
      { ...options, ...changes },
      { harness: new Set(), logic: new Set(), sources: new Set() },
    );

  it('runs a real node on the virtual clock, and nothing else of its package', async () => {
    const { trace, warnings, notes } = await run([event('scale', 2), { time: 9000 }]);
    assert.deepEqual(trace, [{ time: 5000, channel: 'out', data: { payload: 6 } }]);
    assert.doesNotMatch(warnings.join(), /came alive/);
    assert.match(notes.join('\n'), /for real, with no mock: "scale" \(1\)/);
  });

  it('passes through, scripts, and says what a stand-in swallowed', async () => {
    const reply = { time: 0, channel: 'ask', control: { reply: [null, { payload: 'told' }] } };
    const { trace, unchecked } = await run([
      reply,
      { time: 0, channel: 'in', data: { payload: 1, password: 'x' } },
    ]);
    const on = (name) => trace.filter(({ channel }) => channel === name).map(({ data }) => data);
    assert.deepEqual(on('out'), [{ payload: 1 }, { payload: 1 }, { payload: 'told' }]);
    assert.deepEqual([on('relay'), on('send')], [[{ payload: 1, password: '__SECRET_password__' }], []]);
    assert.match(unchecked.join(), /"relay" swallowed.*relay=real.*relay=pass.*relay=script/);
  });

  it('lets a stand-in obey a script, without that warning', async () => {
    const { payloads, warnings } = await run([
      event('in', 1),
      { time: 7, channel: 'relay', control: { reply: { payload: 9 } } },
    ]);
    assert.equal(payloads.at(-1), 9);
    assert.doesNotMatch(warnings.join(), /swallowed/);
  });

  it('waits for the real work of modules, in every run', async () => {
    const lines = [
      event('hash'),
      event('zip'),
      event('file', path.join(packageFolder, 'lib.js')),
      event('half', 8),
    ];
    // The key is RFC 6070's third test vector.
    const expected = ['4b007901b765489abead49d926f721d065a429c1', 'abc', PACKAGE['lib.js'], 4];
    for (const result of [await run(lines), await run(lines)]) {
      assert.deepEqual(result.payloads, expected);
      assert.doesNotMatch(result.warnings.join(), /real work/);
    }
  });

  it('gives a stand-in to code that imports a module without consent, and says how to run it', () => {
    const plan = planWith({ allowModules: ['maths', 'fs'] })();
    assert.deepEqual(
      plan.imports.map(({ name }) => name),
      ['maths', 'fs'],
    );
    assert.deepEqual(
      plan.ofType('function').map(({ id }) => id),
      ['half', 'file'],
    );
    assert.match(plan.standInReasons.join(), /hash.*zip.*--allow-module crypto --allow-module zlib$/);
  });

  it('refuses choices that it cannot follow', () => {
    assert.throws(planWith({ nodes: { exec: 'real' } }), /always mocked/);
    assert.throws(planWith({ nodes: { function: 'pass' } }), /always runs for real/);
    assert.throws(planWith({ nodes: { smooth: 'real' } }), /no package in .* has that type/);
    assert.throws(planWith({ nodes: { smooth: 'skip' } }), /real, pass and script/);
    assert.match(planWith({ nodes: { smoth: 'pass' } })().warnings.join(), /no node of the type "smoth"/);
  });
});
