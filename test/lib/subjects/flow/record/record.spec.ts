import assert from 'node:assert/strict';
import { EventEmitter } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { startRecording } from '../../../../../app/jobs/record';
import { folderWithin } from '../../../../../lib/subjects/flow/record/files';
import { snapshot } from '../../../../../lib/subjects/flow/record/capture/snapshot';
import { flowOf, node } from '../../../../support/flows';
import { folderWith } from '../../../../support/paths';

const { hooks, log, util } = require('@node-red/util');

describe('a recording', () => {
  it('leaves out sockets, and gives up on a value that unfolds without end', () => {
    assert.deepEqual(snapshot({ socket: new EventEmitter(), at: new Date(0) }), {
      at: { $date: '1970-01-01T00:00:00.000Z' },
    });
    const doubling = Array.from({ length: 60 }).reduce((inner) => [inner, inner], 0);
    assert.throws(() => snapshot(doubling), /larger than 8 MB/);
  });

  it('follows no link out of the user directory', () => {
    const [userDir, outside] = [folderWith(), folderWith()];
    fs.symlinkSync(outside, path.join(userDir, 'link'));
    assert.throws(() => folderWithin(userDir, 'link/new'), /outside/);
    assert.deepEqual(fs.readdirSync(outside), []);
  });

  describe("on Node-RED's hooks", () => {
    const empty = { keys: () => [] };
    const live = { id: 'in', z: 'tab', context: () => ({ global: empty, flow: empty }) };
    let onLull;
    const start = async (limits) => {
      const nodes = {
        eachNode: (visit) => flowOf(node('in', 'inject', {}, ['gone'])).forEach(visit),
        getNode: () => live,
        getCredentials: () => undefined,
      };
      const RED = {
        hooks,
        log,
        util,
        nodes,
        events: new EventEmitter(),
        settings: { userDir: folderWith() },
      };
      let recorder;
      await new Promise((begun) => {
        onLull = begun;
        recorder = startRecording(RED, {
          tab: 'Tab',
          limits: { events: 99, bytes: 1e6, milliseconds: 1e6, ...limits },
          onProgress: () => onLull(),
        });
      });
      return recorder;
    };
    const send = async (msg) => {
      const veto = await hooks.trigger('onSend', [
        { msg, source: { node: live, port: 0 }, destination: { id: 'gone' } },
      ]);
      assert.equal(veto, undefined);
      await sleep(5);
    };
    const hostile = {
      get payload() {
        throw new Error('not readable');
      },
    };

    for (const [cause, limits, last] of [
      ['failure', {}, hostile],
      ['bytes', { bytes: 500 }, { payload: 'x'.repeat(500) }],
      ['events', { events: 1 }, { payload: 2 }],
      ['time', { milliseconds: 1 }],
    ]) {
      it(`lets each message by, saves and unhooks when it stops for ${cause}`, async () => {
        const recorder = await start(limits);
        await Promise.all([new Promise((lull) => (onLull = lull)), send({ payload: 'kept' })]);
        if (last) await send(last);
        const { stoppedBy, inputs, scenario } = await recorder.saved;
        assert.deepEqual([stoppedBy, inputs], [cause, 1]);
        assert.match(fs.readFileSync(scenario.file, 'utf8'), /"kept"/);
        assert.deepEqual(['onSend', 'onReceive', 'postReceive', 'onComplete'].filter(hooks.has), []);
      });
    }
  });
});
