import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { commandName } from '../../app/command-name';
import { CLI, shakedown } from '../support/cli';
import { flowOf, fn, node } from '../support/flows';
import { folderWith, ROOT } from '../support/paths';

const flow = flowOf(fn('heat', 'return { payload: msg.payload < 18 };', ['boiler']), node('boiler', 'debug'));
const files = {
  'flows.json': flow,
  'tests/cold.jsonl': [{ time: 0, channel: 'heat', data: { payload: 15 } }],
  'shakedown.config.yaml': 'subject: flows.json\nscenario: tests\ntab: Tab\n',
};

describe('the command line', () => {
  it('refuses a --node-red folder that has none, though its parent has one', async () => {
    const folder = folderWith({ ...files, 'empty/.keep': '' });
    fs.symlinkSync(path.join(ROOT, 'node_modules'), path.join(folder, 'node_modules'));
    for (const place of ['empty', 'absent']) {
      const { code, stderr } = await shakedown(['test', '--node-red', place], folder);
      assert.deepEqual([code, stderr.split(';')[0]], [2, `${place}: there is no Node-RED in this folder`]);
    }
  });

  it("follows the config file's tab when it is renamed, and says which Node-RED ran", async () => {
    const folder = folderWith(files);
    await shakedown(['test', '--update', '--node-red', ROOT], folder);
    fs.writeFileSync(
      path.join(folder, 'flows.json'),
      JSON.stringify(flow.with(0, { ...flow[0], label: 'Cellar' })),
    );
    const { passed, runtime } = JSON.parse((await shakedown(['test', '--json'], folder)).stdout);
    assert.deepEqual([passed, runtime], [true, `Node-RED ${require('node-red/package.json').version}`]);
  });

  it('is named in a way that cannot download', () => {
    const project = folderWith({ 'node_modules/.bin/.keep': '' });
    assert.equal(commandName(project), `node ${CLI}`);
    fs.symlinkSync(CLI, path.join(project, 'node_modules/.bin/shakedown'));
    assert.equal(commandName(project), 'node_modules/.bin/shakedown');
  });
});
