import { openPool } from '../../app/subjects';
import { DEFAULT_SETTINGS } from '../../lib/base/events/event';
import { readTests } from '../../lib/base/events/yaml-tests';
import { runSuite } from '../../lib/kernel/suite';
import { flowOf, node, subjectOf } from './flows';

export const BROKER = { id: 'home', type: 'mqtt-broker', broker: 'localhost', port: '1883' };

export const mqttIn = (id, topic, ...wires) =>
  node(id, 'mqtt in', { topic, datatype: 'auto-detect', broker: 'home' }, ...wires);
export const mqttOut = (id, topic) => node(id, 'mqtt out', { topic, broker: 'home' });

/** The lamp goes on with motion, and off two minutes after the last. */
export const hallNodes = (minutes = 2) => [
  mqttIn('motion', 'hall/motion', ['on?']),
  node('on?', 'switch', { property: 'payload', rules: [{ t: 'eq', v: 'ON', vt: 'str' }] }, ['timer']),
  node(
    'timer',
    'trigger',
    {
      op1: 'on',
      op2: 'off',
      op1type: 'str',
      op2type: 'str',
      duration: `${minutes}`,
      units: 'min',
      extend: true,
    },
    ['lamp'],
  ),
  mqttOut('lamp', 'hall/lamp'),
];
export const hall = (minutes = 2) => [...flowOf(hallNodes(minutes)), BROKER];

export const LAMP_TEST = `- name: the lamp goes off two minutes after the last motion
  given:
    time: 2025-01-10 22:00
    states: { sensor.lux: 12 }
  steps:
    - publish: { topic: hall/motion, payload: ON }
    - expect: { topic: hall/lamp, payload: on }
    - wait: 90s
    - publish: { topic: hall/motion, payload: ON }
    - never: { topic: hall/lamp, for: 119s }
    - expect: { topic: hall/lamp, payload: off, within: 2s }
`;

export const scenariosIn = (text) =>
  readTests({ name: 't.yaml', text }).flatMap(({ scenarios }) => scenarios);

/** One test whose steps are on the lines from 2 on. */
export const testWith = (steps, more = '') =>
  `- steps:\n${steps.map((step) => `  - ${step}\n`).join('')}  name: t\n  ${more}\n`;

export const suiteOf = (pool, text, settings = {}) =>
  runSuite(pool, {
    scenarios: scenariosIn(text),
    settings: { ...DEFAULT_SETTINGS, ...settings },
    hasSpecification: false,
  });

/** Keeps one worker for a whole `describe`. Its function resolves to the failures of a test with these steps. */
export function judgeFor(subject) {
  const judge = async (steps, more = '', settings = {}) => {
    const { scenarios } = await suiteOf(judge.pool, testWith(steps, more), settings);
    judge.warnings = scenarios.flatMap(({ warnings }) => warnings);
    return scenarios.flatMap(({ failures }) => failures).join('\n');
  };
  before(() => {
    judge.pool = openPool({ subject: Array.isArray(subject) ? subjectOf(subject) : subject, concurrency: 1 });
  });
  after(() => judge.pool.close());
  return judge;
}
