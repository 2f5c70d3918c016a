import type { Source } from '../base/input/files';
import { lint } from './compile/lint';
import { compileProgram, type Program } from './compile/program';
import { Attempt } from './state/attempt';
import { limitIn } from './values/no-value';
import type { State } from './state/state';
import { Terms } from './state/terms';
import { Report } from './report';
import { parseTree } from './syntax/parse';
import type { Tree } from './syntax/tree';

export interface Specification {
  /** What to send to another process, which parses it again. */
  source: Source;
  /** Each starts with `file:line:column`. */
  warnings: string[];
  tree: Tree;
  program: Program;
  initial: State;
}

/** Throws an InputError that names the line and column of the first mistake. */
export function parseSpecification(source: Source): Specification {
  const report = new Report(source.name);
  const tree = parseTree(source.text, report);
  const program = compileProgram(tree, report);
  lint(tree, program, report);
  try {
    const initial = new Terms(program, new Attempt(0)).state(program.main, null);
    return { source, warnings: report.warnings(), tree, program, initial };
  } catch (thrown) {
    throw report.error(limitIn(thrown), program.main.at);
  }
}
