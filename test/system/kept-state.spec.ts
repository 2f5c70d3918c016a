import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import adaptiveTest from '../../nodes/adaptive-test/adaptive-test';
import classModel from '../../nodes/class-model/class-model';
import graph from '../../nodes/graph/graph';
import { DIFFUSION } from '../support/adaptive';
import { keptNode } from '../support/kept-nodes';
import { helper, loggedWarnings, payloads, until } from '../support/live-nodes';

const doorWith = (ajar) =>
  JSON.stringify({
    initial: 'shut',
    states: {
      shut: { on: { open: ajar, lock: 'locked' } },
      [ajar]: { on: { close: 'shut' } },
      locked: { on: { unlock: 'shut' } },
    },
  });
const BINS = `model M
class Bin attributes level : Integer init = 0  note : String end
class Zone end
association In between Bin[*] role bins Zone[0..1] role zone end`;

describe('kept state', () => {
  let node;
  afterEach(() => node.stop());

  describe('of a graph node', () => {
    beforeEach(() =>
      (node = keptNode([graph], { type: 'shakedown-graph', model: doorWith('ajar'), key: 'topic' })).start(),
    );
    const event = (topic, payload) => ({ topic, payload });
    /** An illegal event changes nothing, and tells the state. */
    async function statesOf(...devices) {
      await node.send(...devices.map((device) => event(device, '?')));
      return node.got.second.slice(-devices.length).map(({ model }) => model.state);
    }

    it('outlasts a restart, in a file that only its owner reads and git ignores', async () => {
      await node.send(event('a', 'open'), event('b', 'lock'));
      await node.start();
      assert.deepEqual(await statesOf('a', 'b', 'c'), ['ajar', 'locked', 'shut']);
      assert.equal(node.got.second[0].model.coverage, 50);
      assert.equal(fs.statSync(node.file).mode & 0o777, 0o600);
      assert.equal(fs.readFileSync(path.join(path.dirname(node.file), '.gitignore'), 'utf8'), '*\n');
    });

    it('adds only what changed, and outlasts a crash but for a batch that was cut short', async () => {
      await node.sendAndSave(...Array.from({ length: 1200 }, (_, id) => event(`door ${id}`, 'open')));
      const snapshot = node.read();
      await node.sendAndSave(event('door 7', 'close'), event('new', 'lock'));
      const whole = node.read();
      assert.ok(whole.startsWith(snapshot) && whole.length - snapshot.length < 400);
      await node.crash();
      for (const [text, expected] of [
        [whole, ['shut', 'locked', 'ajar']],
        [whole.slice(0, -3), ['ajar', 'shut', 'ajar']],
        [`${snapshot}\0\0\0${whole.slice(snapshot.length + 3)}`, ['ajar', 'shut', 'ajar']],
      ]) {
        await node.stop();
        fs.writeFileSync(node.file, text);
        await node.start();
        assert.deepEqual(await statesOf('door 7', 'new', 'door 1199'), expected);
        assert.deepEqual(node.got.errors, []);
      }
    });

    it("has each device's variables", async () => {
      const on = { boil: { guard: 'boils < 2', actions: 'boils++' } };
      const model = JSON.stringify({ initial: 'on', context: { boils: 0 }, states: { on: { on } } });
      await node.start({ model });
      await node.send(event('a', 'boil'), event('a', 'boil'), event('b', 'boil'));
      await node.start({ model });
      await node.send(event('a', 'boil'), event('b', 'boil'));
      assert.deepEqual(
        [node.got.second, node.got.out].map(([{ topic, model }]) => [topic, model.variables.boils]),
        [
          ['a', 2],
          ['b', 2],
        ],
      );
    });

    it('stays where it fits an edited model, and says what does not', async () => {
      await node.send(event('a', 'open'), event('b', 'lock'));
      await node.start({ model: doorWith('wide') });
      assert.deepEqual(await statesOf('a', 'b'), ['shut', 'locked']);
      assert.match(
        loggedWarnings().join(),
        /no longer has a state such as "ajar"; back at the start: 1 device/,
      );
    });

    it('outlasts a start with wrong settings, but not one with "keep" off', async () => {
      await node.send(event('a', 'open'));
      await node.start({ model: '{' });
      await node.start();
      assert.deepEqual(await statesOf('a'), ['ajar']);
      await node.start({ keep: false });
      assert.deepEqual(await statesOf('a'), ['shut']);
      await node.send(event('a', 'lock'));
      await node.start();
      assert.deepEqual(await statesOf('a'), ['shut']);
    });

    it('sets a damaged file aside, and goes on saving', async () => {
      await node.send(event('a', 'open'));
      await node.stop();
      const damaged = node.read().replace('"ajar"', '"aj');
      fs.writeFileSync(node.file, damaged);
      await node.start();
      await node.send(event('b', 'lock'));
      assert.match(
        node.got.errors.join(),
        /the file is damaged\. The node starts afresh\. The old file is now .*it\.state\.unread/,
      );
      await node.start();
      assert.deepEqual(await statesOf('a', 'b'), ['shut', 'locked']);
      assert.equal(fs.readFileSync(`${node.file}.unread`, 'utf8'), damaged);
    });

    it('says once that it cannot be stored, and goes on working', async () => {
      fs.writeFileSync(path.dirname(node.file), 'in the way');
      await node.send(event('a', 'open'));
      await until(() => node.got.errors.length > 0);
      assert.match(node.got.errors.join(), /^the states cannot be stored, and a restart would lose them: /);
      assert.deepEqual(await statesOf('a'), ['ajar']);
    });

    it('is deleted a month after its node has left the flows', async () => {
      await node.send(event('a', 'open'));
      await node.stop();
      const [old, recent] = ['old', 'recent'].map((id) => path.join(path.dirname(node.file), `${id}.state`));
      for (const file of [old, recent]) fs.copyFileSync(node.file, file);
      for (const file of [old, node.file]) fs.utimesSync(file, 0, 0);
      await node.start();
      await until(() => !fs.existsSync(old));
      assert.deepEqual([await statesOf('a'), fs.existsSync(recent)], [['ajar'], true]);
    });

    it('has a limit on the name of a device', async () => {
      await node.send(event('x'.repeat(257), 'open'));
      assert.match(node.got.errors.join(), /name may have 256 characters, and this has 257/);
    });
  });

  describe('of a class-model node', () => {
    const setup = '!create a : Bin\n!create z : Zone';
    beforeEach(() =>
      (node = keptNode([classModel], { type: 'shakedown-class-model', model: BINS, setup })).start(),
    );
    const ask = (topic, payload) => ({ topic, payload });
    async function levelOf(self) {
      const count = node.got.out.length;
      await node.send(ask('Bin.get', { self }));
      return node.got.out[count]?.model.attributes.level;
    }

    it('outlasts a crash, with what was made, changed, linked and destroyed since the snapshot', async () => {
      await node.sendAndSave(ask('Bin.create', { new: 'b', level: 2, zone: 'z' }));
      await node.sendAndSave(
        ask('Bin.create', { new: 'c', level: 3, zone: 'z' }),
        ask('Bin.set', { self: 'a', level: 1 }),
        ask('Bin.destroy', { self: 'b' }),
      );
      await node.crash();
      await node.start();
      assert.deepEqual([await levelOf('a'), await levelOf('b'), await levelOf('c')], [1, undefined, 3]);
      await node.stop();
      assert.equal(node.read().match(/"association":"In"/g).length, 1);
    });

    it('waits, while it does not fit the model, for the edit to be undone or for a reset', async () => {
      const edited = {
        model: 'model M class Bin attributes level : Integer init = 0 end',
        setup: '!create a : Bin',
      };
      await node.send(ask('Bin.set', { self: 'a', level: 1 }));
      await node.start(edited);
      await node.send(ask('Bin.set', { self: 'a', level: 2 }));
      assert.match(node.got.errors.join(), /"z" is a Zone, and the model has no such class/);
      await node.start();
      assert.equal(await levelOf('a'), 1);
      await node.start(edited);
      await node.send({ reset: true }, ask('Bin.set', { self: 'a', level: 3 }));
      await node.start(edited);
      assert.equal(await levelOf('a'), 3);
    });

    it('says that an edited first state is not in use', async () => {
      await node.send(ask('Bin.set', { self: 'a', level: 1 }));
      await node.start({ setup: '!create b : Bin' });
      assert.deepEqual([await levelOf('a'), await levelOf('b')], [1, undefined]);
      assert.match(loggedWarnings().join(), /send msg.reset to use the edited first state/);
    });
  });

  describe('of an adaptive-test node', () => {
    const tests = JSON.stringify([{ ...DIFFUSION, context: 'topic' }]);
    const reading = (topic, seconds) => ({ topic, payload: { seconds, utility: 1 } });
    beforeEach(() => (node = keptNode([adaptiveTest], { type: 'shakedown-adaptive-test', tests })).start());

    it('outlasts a crash, with its bounds, history and freeze', async () => {
      await node.sendAndSave(reading('north', 12));
      await node.sendAndSave(reading('south', 12), { freeze: true });
      await node.crash();
      await node.start();
      await node.send(reading('north', 12), reading('south', 12), reading('east', 12));
      assert.deepEqual(
        payloads(node.got.out).map(({ passed }) => passed),
        [true, true, false],
      );
      const { frozen, persistent, shown } = await helper.getNode('it').report();
      assert.deepEqual(
        [frozen, persistent, shown.history.map(({ context }) => context)],
        [true, true, ['north', 'south']],
      );
    });

    it('is not written over if a newer release stored it', async () => {
      await node.send(reading('north', 12));
      await node.stop();
      const newer = node.read().replace('version 1', 'version 2');
      fs.writeFileSync(node.file, newer);
      await node.start();
      await node.send(reading('north', 12));
      assert.match(node.got.errors.join(), /a newer Shakedown stored them/);
      await node.stop();
      assert.equal(node.read(), newer);
    });
  });
});
