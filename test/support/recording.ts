import fs from 'node:fs';
import path from 'node:path';
import { fn, node } from './flows';
import { ONE_USE } from './live-red';
import { until } from './processes';

/** A second tab, from which a test works the record node and hears its report. It also has a `link out` to "in". */
export const RECORDING_TAB = [
  { id: 'desk', type: 'tab', label: 'Desk' },
  ...[
    node('order', 'http in', { url: '/order', method: 'post' }, ['route', 'reply']),
    node('reply', 'http response'),
    fn(
      'route',
      'const { to, ...rest } = msg.payload; return to ? [null, rest] : [rest, null];',
      ['record'],
      ['out'],
    ),
    node('out', 'link out', { links: ['in'] }),
    node('record', 'shakedown-record', { tab: 'Tab', folder: 'tests' }, ['text']),
    node('text', 'json', { action: 'str' }, ['save']),
    node('save', 'file', {
      filename: 'REPORT_FILE',
      filenameType: 'env',
      overwriteFile: 'true',
      appendNewline: true,
    }),
  ].map((each) => ({ ...each, z: 'desk' })),
];

export function deskOf(red, reportFile) {
  const order = async (body) =>
    (
      await fetch(`${red.origin}/order`, {
        method: 'POST',
        headers: { 'content-type': 'application/json', ...ONE_USE },
        body: JSON.stringify(body),
      })
    ).text();
  return {
    send: (message) => order({ to: 'in', ...message }),
    /** Records what `work` does, and gives the report. */
    async record(work) {
      fs.rmSync(reportFile, { force: true });
      fs.rmSync(path.join(red.userDir, 'tests'), { force: true, recursive: true });
      await order({ payload: 'start' });
      await until(() => fs.existsSync(path.join(red.userDir, 'tests')));
      await red.settle();
      await work();
      await red.settle();
      await order({ payload: 'stop' });
      await until(() => fs.existsSync(reportFile) && fs.readFileSync(reportFile, 'utf8').endsWith('\n'));
      return JSON.parse(fs.readFileSync(reportFile, 'utf8'));
    },
  };
}
