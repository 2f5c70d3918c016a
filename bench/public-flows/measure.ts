import fs from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { parse } from 'yaml';
import { approvedTracePath } from '../../lib/base/events/scenario-files';
import { runCommand, type Finished } from './commands';

export interface Method {
  /** The `main.js` of a build. */
  cli: string;
  /** What follows `node` to search. */
  improve: string[];
  /** The most milliseconds that one command may take. */
  limit: number;
  verify: boolean;
}

export interface TestSize {
  inputs: number;
  expected: number;
}

export interface Outcome {
  name: string;
  nodes: number;
  /** In percent, as are the scores. Zero if a command gave none. */
  reached: number;
  score: number;
  /** The score that `mutate` gives the written suite. */
  verified?: number;
  initSeconds: number;
  improveSeconds: number;
  triesPerSecond?: number;
  tests: TestSize[];
  /** Whether the suite passed twice, with the same coverage. */
  passes: boolean;
  problems: string[];
}

interface ImproveJson {
  score?: { after?: number };
  scenarios: { file: string }[];
  reaching?: { tries: number; seconds: number };
}

interface TestJson {
  passed: boolean;
  scenarios: { name: string; passed: boolean; failures: string[] }[];
  coverage?: { kind: string; total: number; missed: string[] }[];
}

const NOT_NODES = new Set(['tab', 'group', 'comment', 'junction', 'subflow', 'global-config']);

/** Takes one flow from nothing to a suite, in an empty folder. */
export function measure(flowFile: string, folder: string, method: Method): Outcome {
  const { cli, limit } = method;
  const problems: string[] = [];
  const run = <Result>(name: string, args: string[]): Finished<Result> => {
    const finished = runCommand<Result>(name, args, { folder, limit });
    if (finished.problem) problems.push(finished.problem + firstFailure(finished.result));
    return finished;
  };

  fs.copyFileSync(flowFile, path.join(folder, 'flows.json'));
  const init = run('init', [cli, 'init', 'flows.json']);
  const improve = run<ImproveJson>('improve', method.improve);
  const first = run<TestJson>('test', [cli, 'test', '--json']).result;
  const second = runCommand<TestJson>('test-again', [cli, 'test', '--json'], { folder, limit }).result;
  const repeats = isDeepStrictEqual(verdictsOf(first), verdictsOf(second));
  if (!repeats) problems.push('the second test gave other results than the first');
  // With the cache, this would only repeat what improve found.
  const mutate = method.verify && run<{ score?: number }>('mutate', [cli, 'mutate', '--json', '--no-cache']);

  const { score, scenarios = [], reaching } = improve.result ?? {};
  const covered = first?.coverage?.find(({ kind }) => kind === 'nodes');
  const flow = JSON.parse(fs.readFileSync(flowFile, 'utf8')) as { type: string }[];
  return {
    name: path.parse(flowFile).name,
    nodes: flow.filter(({ type }) => !NOT_NODES.has(type)).length,
    reached: covered?.total ? 100 * (1 - covered.missed.length / covered.total) : 0,
    score: score?.after ?? 0,
    verified: mutate ? (mutate.result?.score ?? 0) : undefined,
    initSeconds: init.seconds,
    improveSeconds: improve.seconds,
    triesPerSecond: reaching?.seconds ? reaching.tries / reaching.seconds : undefined,
    tests: scenarios.map(({ file }) => sizeOf(path.resolve(folder, file))),
    passes: repeats && first?.passed === true,
    problems,
  };
}

function verdictsOf(result: TestJson | undefined): unknown {
  return [result?.coverage, result?.scenarios.map(({ name, passed, failures }) => [name, passed, failures])];
}

function firstFailure(result: unknown): string {
  const { scenarios } = (result ?? {}) as Partial<TestJson>;
  const failed = scenarios?.find(({ passed }) => passed === false);
  return failed ? `: ${failed.name}: ${failed.failures[0]?.split('\n')[0]}` : '';
}

/** A wait is no input line, as a scenario has it in the next line's time. */
function sizeOfYaml(file: string): TestSize {
  const [test] = parse(fs.readFileSync(file, 'utf8')) as [{ given?: object; steps: (object | string)[] }];
  const verbs = test.steps.map((step) => (typeof step === 'string' ? step : Object.keys(step)[0]));
  const steps = verbs.filter((verb) => verb !== 'wait');
  const expected = steps.filter((verb) => verb === 'expect' || verb === 'never').length;
  return { inputs: Object.keys(test.given ?? {}).length + steps.length - expected, expected };
}

function sizeOf(file: string): TestSize {
  if (file.endsWith('.yaml')) return sizeOfYaml(file);
  const linesOf = (name: string): string[] =>
    fs.existsSync(name) ? fs.readFileSync(name, 'utf8').split('\n').filter(Boolean) : [];
  const isComment = (line: string): boolean =>
    isDeepStrictEqual(Object.keys(JSON.parse(line) as object).sort(), ['comment', 'time']);
  return {
    inputs: linesOf(file).filter((line) => !isComment(line)).length,
    expected: linesOf(approvedTracePath({ name: file, file })).length,
  };
}
