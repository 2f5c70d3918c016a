import assert from 'node:assert/strict';
import fs from 'node:fs';
import { cover, exportModel } from '../../app';
import { readSource } from '../../lib/base/input/files';
import { seededRandom } from '../../lib/base/random/seeded';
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

describe("DiaMH's Figure 1", () => {
  const figure = fromRoot('examples/diamh/figure-1.machine.json');
  const textOf = (values) => values.map((payload) => JSON.stringify({ data: { payload } })).join('\n');

  it('gives a specification with the verdicts of the written one, on the ten scenarios and on random traces', () => {
    const generated = parseSpecification({ name: 'generated.rml', text: exportModel(figure, 'rml') });
    assert.deepEqual(generated.warnings, []);
    const specifications = [parseSpecification(source), generated];
    const random = seededRandom(25, 'traces');
    const pick = (items) => items[Math.floor(random() * items.length)];
    const strays = [
      { event: 'inject' },
      { event: 'alarm' },
      { event: 'sensor' },
      { event: 'sensor', value: 'n/a' },
      { event: 'sensor', value: 200 },
    ];
    const correct = [
      ...scenarios.map(({ text }) => follow(text).events),
      ...Array.from({ length: 100 }, () => {
        const values = [0, 1, 2, 3].flatMap(() => {
          const share = pick([0.1, 0.2, 0.5, 0.8, 0.9]);
          return Array.from({ length: 25 }, () => (random() < share ? pick([161, 250]) : pick([90, 160])));
        });
        return follow(textOf(values)).events;
      }),
    ];
    const spoilt = correct.map((events) =>
      events.flatMap((event) =>
        random() < (event.event === 'sensor' ? 0.01 : 0.2) ? pick([[], [pick(strays), event]]) : event,
      ),
    );
    const seen = new Set();
    for (const events of [...correct, ...spoilt]) {
      const [written, ours] = specifications.map((specification) => {
        const monitor = createMonitor(specification);
        return events.map((event) => (monitor.check(event) ? 'refused' : monitor.verdict()));
      });
      assert.deepEqual(ours, written);
      for (const verdict of written) seen.add(verdict);
    }
    for (const verdict of ['accepted', 'pending', 'refused']) assert.ok(seen.has(verdict), verdict);
  });

  it("has the ten paths of the paper's Table 1 as its paths that repeat no transition", () => {
    const pathsOf = (texts) => texts.map((text) => (text ? follow(text).path.join(' ') : '')).sort();
    const tests = cover(figure, { paths: true }).map(({ lines }) =>
      textOf(lines.flatMap(({ data }) => data?.payload ?? [])),
    );
    assert.deepEqual(pathsOf(tests), pathsOf(scenarios.map(({ text }) => text)));
  });
});
