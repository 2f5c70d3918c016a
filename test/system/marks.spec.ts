import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { improve, listMarks, mark, unmark } from '../../app';
import { listEplMutants } from '../../lib/subjects/epl/mutants';
import { shakedown } from '../support/cli';
import { folderWith } from '../support/paths';

describe('marks on equivalent mutants', () => {
  it('leave the score, and are shown up when a scenario kills their mutant', async () => {
    const query = (limit) => `create schema E(a int);\nselect a from E where a > ${limit};\n`;
    const event = (a) => [{ time: 0, channel: 'E', data: { a } }];
    const folder = folderWith({
      'shakedown.config.yaml': 'subject: q.epl\nscenario: tests\nconcurrency: 1\n',
      'q.epl': query(5),
      'tests/high.jsonl': event(9),
      'edge.jsonl': event(5),
    });
    const { id } = listEplMutants({ name: 'q.epl', text: query(5) }).mutants.find(
      (one) => one.replacement === '>=',
    );
    const reported = () =>
      JSON.parse(fs.readFileSync(path.join(folder, 'shakedown-report/mutation.json'), 'utf8')).files[
        'q.epl'
      ].mutants.find((one) => one.id === id);
    assert.equal((await shakedown(['mark', '--mutant', id, '--note', 'never 5'], folder)).code, 0);

    assert.match((await shakedown(['mutate'], folder)).stdout, /equivalent \(1 marked by you\)/);
    assert.deepEqual(
      [reported().status, reported().statusReason],
      ['Ignored', 'marked as equivalent by the user: never 5'],
    );

    const { stdout, stderr } = await shakedown(['mutate', '--scenario', 'edge.jsonl'], folder);
    assert.equal(reported().status, 'Killed');
    assert.match(stdout, /WRONG MARKS/);
    assert.match(stderr, /WRONG MARK: .* the scenario "edge" kills it/);

    fs.writeFileSync(path.join(folder, 'q.epl'), query(6));
    assert.match((await shakedown(['mutate'], folder)).stderr, /stale mark: .*a >= 5/);
  }).timeout(60_000);

  it('are made from code, and keep `improve` from searching', async () => {
    const subject = { epl: 'select a from E where a > 5' };
    const options = { marks: path.join(folderWith(), 'marks.yaml'), concurrency: 1, tries: 0 };
    const { id } = listEplMutants({ name: 'q', text: subject.epl }).mutants[0];
    const isLeft = async () => (await improve(subject, [], options)).left.some((mutant) => mutant.id === id);
    await mark(subject, id, 'why', options);
    assert.deepEqual(
      (await listMarks(subject, options)).map(({ mutant }) => mutant.id),
      [id],
    );
    assert.equal(await isLeft(), false);
    await unmark(subject, id, options);
    assert.equal(await isLeft(), true);
  });
});
