import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import type { Specification } from '../../lib/spec';
import { factsOf } from '../../lib/spec/prolog/facts';
import { RULE_FILES } from '../../lib/spec/prolog/interpreter';
import type { Term } from '../../lib/spec/prolog/terms';
import { nextLines, type Workload } from './workloads';

export interface Run {
  workload: Workload;
  specification: Specification;
  instances: number;
  blocks: number;
}

/** A term as SWI-Prolog reads it. Its JSON reader gives strings as bare atoms, and `bareStrings` does the same. */
export function write(term: Term, bareStrings = false): string {
  const list = (terms: Term[]): string => terms.map((part) => write(part, bareStrings)).join(',');
  if (typeof term === 'number') return String(term);
  if (typeof term === 'string') return `'${term.replace(/['\\]/g, '\\$&')}'`;
  if (Array.isArray(term)) return `[${list(term)}]`;
  if ('variable' in term) return term.variable;
  return bareStrings && term.functor === 'string'
    ? list(term.args)
    : `${write(term.functor)}(${list(term.args)})`;
}

export function swiVersion(): string {
  try {
    return execFileSync('swipl', ['--version'], { encoding: 'utf8' }).trim();
  } catch (cause) {
    throw new Error('cannot run swipl; install swi-prolog-nox, or pass --no-swi', { cause });
  }
}

/** The events per CPU second of each block, under the rules of the Prolog engine. */
export function swiRates({ workload, specification, instances, blocks }: Run, folder: string): number[] {
  const length = 2 * Math.ceil(50_000 / (instances + 2));
  const [facts, log] = [path.join(folder, 'facts.pl'), path.join(folder, 'events.jsonl')];
  const clauses = factsOf(specification).map((fact) => `${write(fact, true)}.`);
  fs.writeFileSync(facts, [':- style_check(-singleton).', ...clauses, ''].join('\n'));
  fs.writeFileSync(log, nextLines(workload.events(instances), instances + blocks * length).join('\n'));
  const goal = `rate(${write(log)}, ${instances}, ${blocks}, ${length})`;
  const files = [...RULE_FILES, facts, path.join(__dirname, 'rate.pl')];
  const output = execFileSync('swipl', ['-O', '-g', goal, '-t', 'halt', ...files], { encoding: 'utf8' });
  return output
    .trim()
    .split('\n')
    .map((seconds) => length / Number(seconds));
}
