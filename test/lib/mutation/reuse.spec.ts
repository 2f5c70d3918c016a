import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describeSubject } from '../../../app/subjects';
import { Store } from '../../../lib/mutation/reuse/store';
import { flowOf, fn, node, scenarioOf, subjectOf } from '../../support/flows';
import { folderWith } from '../../support/paths';
import { incrementally, runsOn } from '../../support/reuse';

describe('reuse of results', () => {
  it('runs again only the branch of a flow that was edited, and only the column of a new scenario', async () => {
    const flow = (limit, x) =>
      flowOf(
        { ...fn('heat', 'return msg.payload < 18 ? msg : null;', ['boiler']), x },
        fn('light', `return msg.payload > ${limit} ? msg : null;`, ['lamp']),
        ['boiler', 'lamp'].map((id) => node(id, 'debug')),
      );
    const both = (payload) =>
      scenarioOf(
        ['heat', 'light'].map((channel) => ({ time: 0, channel, data: { payload } })),
        `${payload}`,
      );
    const campaign = incrementally();
    const options = { scenarios: [both(7)], fullMatrix: true };
    await campaign({ ...options, subject: subjectOf(flow(5, 0)) });
    const edited = await campaign({ ...options, subject: subjectOf(flow(9, 40)) });
    assert.equal(edited.reuse.reused, runsOn(edited, 'heat'));
    const wider = await campaign({
      ...options,
      subject: subjectOf(flow(9, 40)),
      scenarios: [both(20), both(7)],
    });
    assert.equal(wider.reuse.reused, edited.reuse.total);
    assert.ok(wider.reuse.total > edited.reuse.total && edited.reuse.total > edited.reuse.reused);
  });

  it('runs again only the EPL statements that are joined to an edited one, and tells their new lines', async () => {
    const subject = (limit) =>
      describeSubject({
        name: 'q.epl',
        text: `insert into High select a from E where a > ${limit};
@name('after') select a + 1 as b from High;
@name('apart') select a * 2 as b from E;`,
      });
    const scenarios = [scenarioOf([{ time: 0, channel: 'E', data: { a: 7 } }])];
    const campaign = incrementally();
    await campaign({ subject: subject('5'), scenarios });
    const edited = await campaign({ subject: subject('\n6'), scenarios });
    assert.ok(edited.reuse.reused > 0);
    assert.equal(edited.reuse.reused, runsOn(edited, 'apart'));
  });

  describe('on disk', () => {
    const key = (digit) => String(digit).repeat(64);

    it('takes a torn, altered or misplaced file for none', () => {
      const folder = folderWith();
      const store = new Store(folder);
      store.write([[key(1), '["Killed"]']]);
      assert.equal(store.read(key(1)), '["Killed"]');
      const whole = fs.readFileSync(path.join(folder, `${key(1)}.results`), 'utf8');
      fs.writeFileSync(path.join(folder, `${key(2)}.results`), whole);
      assert.equal(store.read(key(2)), undefined);
      for (const text of ['', whole.slice(0, -1), whole.replace('Killed', 'Kissed'), '{}']) {
        fs.writeFileSync(path.join(folder, `${key(1)}.results`), text);
        assert.equal(store.read(key(1)), undefined);
      }
    });

    it('drops its oldest files past its limits, and no others', () => {
      const folder = folderWith({ 'notes.txt': 'mine' });
      const store = new Store(folder, { bytes: 400, files: 3 });
      const kept = (digit, text) => {
        store.write([[key(digit), text]]);
        fs.utimesSync(path.join(folder, `${key(digit)}.results`), digit, digit);
        return fs
          .readdirSync(folder)
          .map((name) => name[0])
          .sort()
          .join('');
      };
      assert.deepEqual(
        [1, 2, 3, 4].map((digit) => kept(digit, 'a')),
        ['1n', '12n', '123n', '234n'],
      );
      assert.equal(kept(5, 'a'.repeat(250)), '45n');
    });
  });
});
