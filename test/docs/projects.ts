// The files that each page takes its reader to have, beside those that it shows.
import fs from 'node:fs';
import path from 'node:path';
import * as shakedown from '../../app';
import { pcapng } from '../../bench/captures/files';
import { ethernet, ipv4, udp, UDP } from '../../bench/captures/frames';
import { flowOf } from '../support/flows';
import { repositoryWith } from '../support/git';
import { folderWith, fromRoot } from '../support/paths';
import { edited } from '../support/versions';
import { BROKER, hallNodes } from '../support/yaml-tests';
import { pages } from './pages';

const motion = (time) => ({ time, data: { topic: 'hall/motion', payload: 'ON' } });
const shown = (page, file) =>
  pages.find(({ name }) => name === page).blocks.find((block) => block.file === file).code;

/** The tutorial's flow. */
const HALL = [...flowOf(hallNodes().with(0, { ...hallNodes()[0], datatype: 'utf8' })), BROKER];

const READINGS = shown('docs/guide/import.md', 'feeds.csv');
const flow = { 'flows.json': HALL };
const tested = { ...flow, 'tests/motion.jsonl': [motion(0), { time: 200_000 }] };
const configured = { ...tested, 'shakedown.config.yaml': 'subject: flows.json\nscenario: tests\n' };
const versions = { 'old.json': HALL, 'flows.json': edited(HALL, 'timer', { duration: '3' }) };
const valves = { 'valves.rml': shown('docs/reference/specifications.md', 'valves.rml') };
const opened = { event: 'open', id: 1 };
const packet = {
  timestamp: 0n,
  frame: ethernet(0x0800, ipv4('10.0.0.1', '10.0.0.2', UDP, udp(5000, 53, 20))),
};

const FILES = {
  'README.md': flow,
  'docs/guide/scan.md': flow,
  'docs/reference/scan.md': flow,
  'docs/guide/tutorial.md': flow,
  'docs/guide/diff.md': versions,
  'docs/reference/diff.md': versions,
  'docs/guide/tests.md': { ...flow, 'shakedown.config.yaml': configured['shakedown.config.yaml'] },
  'docs/reference/library.md': {
    ...tested,
    'freezer.xml': shown('docs/guide/generate.md', 'freezer.xml').replace('Freezer', 'motion'),
  },
  'docs/guide/adaptive.md': {
    'pump.csv': 'time,amps,litres,celsius\n2024-05-01 10:00,8,30,40\n2024-05-01 10:01,11,30,41\n',
  },
  'docs/guide/epl.md': {},
  'docs/guide/epl-cookbook.md': {
    'recipe.epl': 'select * from Room',
    'events.jsonl': [{ time: 0, channel: 'Room', data: {} }],
  },
  'docs/reference/epl/mutants.md': {
    'alerts.epl': 'select * from Room(temp > 28)',
    'tests/hot.jsonl': [{ time: 0, channel: 'Room', data: { temp: 29 } }],
  },
  'docs/guide/generate.md': { ...tested, 'recording.csv': READINGS },
  'docs/guide/import.md': flow,
  'docs/guide/monitor.md': {},
  'docs/reference/prolog.md': { ...valves, 'log.jsonl': [opened] },
  'docs/reference/specifications.md': { 'log.jsonl': [opened, { event: 'close', id: 9 }] },
};

/** Pages whose commands run in a folder of the repository, or at its top. */
const EXAMPLES = {
  'docs/guide/devices.md': ['examples/thermostat', ''],
  'docs/guide/models.md': ['examples/door', ''],
  'docs/reference/nodes.md': ['examples', 'examples'],
};

/** `names` has what a reader would put in place of the page's own words. */
export async function projectFor(page) {
  const folderOf = page === 'docs/guide/diff.md' ? repositoryWith : folderWith;
  const folder = folderOf(FILES[page] ?? (page in EXAMPLES ? {} : configured));
  const inside = (name) => path.join(folder, name);
  const names = {};
  if (page in EXAMPLES)
    fs.cpSync(fromRoot(EXAMPLES[page][0]), inside(EXAMPLES[page][1]), { recursive: true });
  if (page === 'docs/reference/import.md') fs.writeFileSync(inside('traffic.pcapng'), pcapng([packet]));
  if (page === 'docs/reference/library.md' || page === 'docs/reference/commands.md')
    await shakedown.test(inside('flows.json'), inside('tests'), { update: true });
  if (page === 'docs/guide/marks.md') {
    const { results } = await shakedown.mutate(inside('flows.json'), inside('tests'));
    names['3f2a9c01de'] = results.find(({ status }) => status === 'Survived').mutant.id;
  }
  if (page === 'docs/guide/scan.md')
    names['3f2a9c01de'] = (await shakedown.scan(inside('flows.json'), { tries: 200 })).findings[0].id;
  fs.mkdirSync(inside('node_modules/@shakedown'), { recursive: true });
  fs.symlinkSync(fromRoot(), inside('node_modules/@shakedown/node-red-shakedown'));
  return { folder, names };
}
