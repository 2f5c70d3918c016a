import assert from 'node:assert/strict';
import { FLEET } from '../support/classes';
import { useEditor } from '../support/editor';
import { flowOf, node } from '../support/flows';
import { startLiveRed } from '../support/live-red';

describe('the class-model node in the editor', () => {
  const editor = useEditor();
  const findings = (hasText) => editor.page.locator('#shakedown-class-model-findings', { hasText }).waitFor();

  before(async () => {
    await editor.importExample('Guard a bin fleet');
    await editor.invoke('core:show-debug-tab');
    await editor.deploy();
  });

  it('names the constraint that a message of the example would break', async () => {
    await editor.status('bin fleet', 'objects: 3');
    await editor.press('level 85');
    await editor.status('route planner', '#1 market');
    for (const [button, constraint] of [
      ['level 130', 'inRange'],
      ['level 10', 'neverSinks'],
      ['second B-100', 'uniqueSerial'],
    ]) {
      await editor.press(button);
      await editor.status('bin fleet', constraint);
      await editor.debugged(new RegExp(`${constraint} is broken`));
    }
    await editor.press('empty the bin');
    await editor.status('route planner', '#2 truck');
    await editor.press('level 10');
    await editor.status('route planner', '#3 market');
    await editor.snap('class-model example');
  });

  it('opens and closes with no change', async () => {
    await editor.open('bin fleet');
    await findings(/Classes: 3\. Constraints: 11\. Objects at first: 3\..*Bin\.report/);
    await editor.snap('class-model form');
    await editor.close();
    assert.equal(await editor.isDirty(), false);
  });

  it('keeps its objects over a deploy once the form says so', async () => {
    await editor.open('bin fleet');
    assert.equal(await editor.page.isDisabled('#node-input-store'), true);
    await editor.page.check('#node-input-keep');
    assert.equal(await editor.page.isDisabled('#node-input-store'), false);
    await editor.snap('class-model keep');
    await editor.close();
    await editor.deploy();
    await editor.press('level 85');
    await editor.status('route planner', '#1 market');
    await editor.invoke('core:restart-flows');
    await editor.page.locator('.red-ui-notification', { hasText: 'restarted' }).waitFor();
    await editor.press('level 10');
    await editor.status('bin fleet', 'neverSinks');
  });

  it('shows a mistake in the model or the first state as it is typed, and marks the node', async () => {
    await editor.open('bin fleet');
    await editor.typeCode('shakedown-class-model-setup', '!create a : Zone\n!a.plases := 1');
    await findings(/First state\. Line 2, column 4: .*did you mean "places"/);
    await editor.typeCode('shakedown-class-model-model', 'model M\nclass Zone attributes plases : Whole end');
    await findings('Line 2, column 32: there is no type "Whole"');
    await editor.snap('class-model mistake');
    await editor.close();
    assert.equal(await editor.isValid('bin fleet'), false);

    await editor.open('bin fleet');
    await editor.typeCode(
      'shakedown-class-model-model',
      'model M\nclass Zone attributes plases : Integer end',
    );
    await editor.close();
    assert.equal(await editor.isValid('bin fleet'), true);
    await editor.deploy();
    await editor.status('bin fleet', 'objects: 1');
  });
});

describe('the class-model node with a file store', () => {
  it('has its objects after Node-RED restarts', async () => {
    const settings = { model: FLEET, keep: true, store: 'disk', operation: 'req.params.operation' };
    const flows = flowOf(
      node('in', 'http in', { url: '/:operation', method: 'post' }, ['fleet']),
      node('fleet', 'shakedown-class-model', settings, ['accepted'], ['rejected']),
      node('accepted', 'http response', { statusCode: '200' }),
      node('rejected', 'http response', { statusCode: '409' }),
    );
    async function statusesOf(config, requests) {
      const contextStorage = { memory: { module: 'memory' }, disk: { module: 'localfilesystem', config } };
      const { origin, script, userDir } = await startLiveRed({ 'flows.json': flows }, {}, { contextStorage });
      const statuses = [];
      try {
        for (const [operation, values] of requests) {
          const request = {
            method: 'POST',
            headers: { 'content-type': 'application/json' },
            body: JSON.stringify(values),
          };
          statuses.push((await fetch(`${origin}/${operation}`, request)).status);
        }
      } finally {
        await script.stop();
      }
      return { statuses, userDir };
    }
    const bin = (name, serial) => ['Bin.create', { new: name, serial, zone: 'centre' }];
    const level = (percent) => ['Bin.report', { self: 'market', percent }];
    const first = await statusesOf({}, [
      ['Zone.create', { new: 'centre', places: 2 }],
      bin('market', 'A'),
      level(85),
    ]);
    assert.deepEqual(first.statuses, [200, 200, 200]);
    const second = await statusesOf({ dir: first.userDir }, [
      level(10),
      level(90),
      bin('twin', 'A'),
      bin('quay', 'B'),
      bin('third', 'C'),
    ]);
    assert.deepEqual(second.statuses, [409, 200, 409, 200, 409]);
  });
});
