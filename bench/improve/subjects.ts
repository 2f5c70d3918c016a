import fs from 'node:fs';
import path from 'node:path';
import { readSource, type Source } from '../../lib/base/input/files';

export interface Trial {
  source: Source;
  scenario: { name: string; text: string };
}

interface Case {
  name: string;
  flow?: object[];
  epl?: string;
  scenario?: object[];
  until?: number;
}

const QUERIES = 30;
const inProject = (file: string): string => path.resolve(__dirname, '../../..', file);
const scenarioOf = (lines: object[]): Trial['scenario'] => ({
  name: 'given',
  text: lines.map((line) => JSON.stringify(line)).join('\n'),
});

function casesIn(file: string): Case[] {
  return fs
    .readFileSync(inProject(file), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as Case);
}

/** The examples, each with the first event of its first scenario and no more. */
export function examples(): Trial[] {
  return [
    ['examples/DiaMH.json', 'examples/diamh/scenarios'],
    ['examples/Smart bin.json', 'examples/smart-bin/scenarios'],
  ].map(([flow = '', folder = '']) => {
    const [first = ''] = fs
      .readdirSync(inProject(folder))
      .filter((name) => !name.includes('.expected.'))
      .sort();
    const lines = fs.readFileSync(path.join(inProject(folder), first), 'utf8').split('\n');
    return {
      source: readSource(inProject(flow)),
      scenario: { name: 'given', text: lines.find((line) => line.includes('"data"')) ?? '' },
    };
  });
}

/** Counters in context, a mode set by another topic, a timer that can be extended, and thresholds in JSONata. */
export function greenhouse(): Trial[] {
  const reading = { topic: 'house/north/climate', payload: { temp: 20, humidity: 50 } };
  const source = readSource(inProject('test/cases/greenhouse.json'));
  return [{ source, scenario: scenarioOf([{ time: 0, data: reading }]) }];
}

/** The cases' own scenarios leave little to find, so they are also tried with all but one event taken out. */
export function fromOneEvent(trials: Trial[]): Trial[] {
  return trials.map(({ source, scenario }) => {
    const lines = scenario.text.split('\n');
    const first = lines.find((line) => line.includes('"data"')) ?? '{"time": 0}';
    return { source, scenario: { ...scenario, text: first } };
  });
}

export function flows(): Trial[] {
  return casesIn('test/cases/flows.jsonl').map(({ name, flow, scenario = [], until }) => ({
    source: { name: `${name}.json`, text: JSON.stringify(flow, null, 2) },
    scenario: scenarioOf([...scenario, { time: until }]),
  }));
}

/** Evenly spaced among the conformance cases that compile. */
export function queries(): Trial[] {
  const files = fs.readdirSync(inProject('test/cases/epl')).filter((name) => !/^(found|errors)/.test(name));
  const cases = files
    .sort()
    .flatMap((file) => casesIn(`test/cases/epl/${file}`))
    .filter(({ scenario }) => scenario);
  return Array.from({ length: QUERIES }, (_, index) => {
    const { name, epl = '', scenario = [] } = cases[Math.floor((index * cases.length) / QUERIES)] as Case;
    return { source: { name: `${name}.epl`, text: epl }, scenario: scenarioOf(scenario) };
  });
}
