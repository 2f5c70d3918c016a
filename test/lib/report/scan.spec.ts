import assert from 'node:assert/strict';
import { parseStringPromise } from 'xml2js';
import { renderScanReport } from '../../../lib/report/scan';
import { formatScanJunit } from '../../../lib/report/scan/junit';
import { findingsByElement } from '../../../lib/report/scan/markers';
import { jsonLines } from '../../support/paths';

const finding = (id, more = {}) => ({
  ...{
    id,
    kind: 'restart',
    severity: 'error',
    nodes: ['timer', 'pump'],
    places: ['Garden › timer', 'Garden › pump'],
  },
  ...{
    message: `The pump stays on (${id})`,
    rough: 'a restart',
    cure: 'Send `off` at the start.',
    others: [],
  },
  ...{ text: jsonLines([{ time: 0, channel: 'timer', data: { payload: 1 } }]), scenario: `out/${id}.jsonl` },
  ...more,
});
const shape = (element, more = {}) => ({
  ...{
    element,
    title: element,
    lines: [element],
    x: 0,
    y: 0,
    width: 100,
    height: 30,
    fill: '#ddd',
    inputs: 1,
    outputs: 1,
  },
  ...more,
});
const sheet = (id, ...shapes) => ({ id, title: id, frames: [], shapes, connectors: [] });
const scanOf = (findings, more = {}) => ({
  findings,
  coverage: [],
  tries: 1200,
  isThorough: true,
  notes: [],
  warnings: [],
  ...more,
});

describe("a scan's reports", () => {
  const findings = [
    finding('a'),
    finding('b', { severity: 'warning' }),
    finding('c', { accepted: 'it has its own timer' }),
  ];

  it('counts only open findings, and gives commands only for what can be done', () => {
    const page = renderScanReport(
      scanOf([finding('t', { requirement: { type: 'no error' } }), ...findings]),
      'flows.json',
      'shakedown scan',
    );
    assert.match(page, /2 errors[^]*1 warning[^]*1 accepted[^]*1,200 runs[^]*it has its own timer/);
    assert.deepEqual(page.match(/(?<=shakedown scan\s+)--\S+ \w/g), [
      '--save-test t',
      '--accept t',
      '--accept a',
      '--accept b',
    ]);
    assert.match(renderScanReport(scanOf([]), 'flows.json'), /No findings/);
  });

  it("keeps users' text as text, wherever it stands", () => {
    const bad = '"><img src=x onerror=alert(1)></script></title>`<iframe>`';
    const text = jsonLines([{ time: 0, channel: bad, data: { payload: bad } }]);
    const hostile = finding(bad, {
      nodes: [bad],
      places: [bad],
      message: bad,
      rough: bad,
      cure: bad,
      others: [bad],
      scenario: bad,
      text,
    });
    const scan = scanOf([hostile, { ...hostile, accepted: bad }], {
      ...{
        notes: [bad],
        warnings: [bad],
        runtime: bad,
        coverage: [{ kind: 'nodes', total: 1, missed: [bad] }],
      },
      drawing: { sheets: [sheet(bad, shape(bad))], icons: {} },
    });
    const page = renderScanReport(scan, bad, 'shakedown scan');
    assert.doesNotMatch(page, /<img|<iframe/);
    assert.equal(page.match(/<\/script>/g).length, 1);
  });

  it('marks the node at fault, and each subflow instance around it', () => {
    const drawing = {
      icons: {},
      sheets: [
        sheet('tab', shape('outer', { opens: 'one' }), shape('pump')),
        sheet('one', shape('inner', { opens: 'two' })),
        sheet('two', shape('timer')),
      ],
    };
    assert.deepEqual([...findingsByElement([findings[0]], drawing).keys()], ['timer', 'inner', 'outer']);
  });

  it('fails in JUnit just what fails the scan, and skips what is accepted', async () => {
    const fails = ({ severity, accepted }) => severity === 'error' && !accepted;
    const { testsuites } = await parseStringPromise(formatScanJunit(scanOf(findings), 'a & <b>', fails));
    const { name, tests, failures, skipped } = testsuites.$;
    assert.deepEqual([name, tests, failures, skipped], ['a & <b>', '4', '1', '1']);
    const [, error, warning, accepted] = testsuites.testsuite[0].testcase;
    assert.equal(error.$.name, 'restart at Garden › timer (a)');
    assert.match(error.failure[0]._, /pump stays on[^]*a restart[^]*Send `off`[^]*out\/a.jsonl/);
    assert.deepEqual([warning.failure, accepted.skipped], [undefined, ['']]);
    assert.match(warning['system-err'][0], /^warning: The pump stays on/);
  });
});
