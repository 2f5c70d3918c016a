import assert from 'node:assert/strict';
import fs from 'node:fs';
import { readSource } from '../../lib/base/input/files';
import { createMonitor, parseSpecification } from '../../lib/spec';
import { fromRoot, parseLines } from '../support/paths';

const flow = JSON.parse(readSource(fromRoot('examples/DiaMH.json')).text);
const { scenarios } = flow.find(({ type }) => type === 'shakedown-mutate');
const source = readSource(fromRoot('examples/diamh/diamh.rml'));

/** The paper's state machine: the states that it enters, and the events that a correct system gives. */
function follow(text) {
  const path = [];
  const events = [];
  let [state, buffer, discard] = ['Normal', [], 0];
  for (const { data } of parseLines(text)) {
    events.push({ event: 'sensor', value: data.payload });
    if (discard-- > 0) continue;
    buffer = [...buffer, data.payload].slice(-20);
    const high = buffer.filter((value) => value > 160).length;
    if (state === 'Normal' ? high < 4 : buffer.length < 20) continue;
    state = high > 15 ? 'Problematic' : high >= 4 ? 'MoreInsulin' : 'Normal';
    path.push(state);
    if (state === 'Problematic') events.push({ event: 'alarm' });
    if (state === 'Normal') continue;
    events.push({ event: 'inject' });
    [buffer, discard] = [[], 5];
  }
  return { path, events };
}

describe('the DiaMH example', () => {
  it('embeds exactly the files that the command line uses', () => {
    assert.equal(flow.find(({ type }) => type === 'shakedown-monitor').specification, source.text);
    const folder = fromRoot('examples/diamh/scenarios');
    const files = fs.readdirSync(folder).sort();
    assert.deepEqual(
      scenarios.map(({ name, text }) => [`${name}.jsonl`, text]),
      files.map((file) => [file, readSource(`${folder}/${file}`).text]),
    );
  });

  it("takes the ten paths of the paper's Table 1", () => {
    assert.deepEqual(
      scenarios.map(({ text }) => follow(text).path.join(' ')),
      [
        '',
        'MoreInsulin',
        'MoreInsulin Problematic',
        'MoreInsulin Normal',
        'MoreInsulin Problematic Normal',
        'MoreInsulin Problematic MoreInsulin',
        'MoreInsulin Problematic MoreInsulin Normal',
        '',
        'MoreInsulin MoreInsulin',
        'MoreInsulin Problematic Problematic',
      ],
    );
  });

  it('has a specification that lets a trace end anywhere but where a dose or an alarm is owed', () => {
    const specification = parseSpecification(source);
    assert.deepEqual(specification.warnings, []);
    for (const { text } of scenarios) {
      const monitor = createMonitor(specification);
      const { events } = follow(text);
      events.forEach((event, index) => {
        assert.equal(monitor.check(event), undefined);
        const owed = ['inject', 'alarm'].includes(events[index + 1]?.event);
        assert.equal(monitor.verdict(), owed ? 'pending' : 'accepted');
      });
    }
  });
});
