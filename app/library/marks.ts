import { withPool } from '../subjects';
import * as stored from '../jobs/mark';
import { loadProject } from '../project';
import type { Mark, PlacedMark } from '../../lib/mutation/marks';
import type { MutantList } from '../../lib/kernel/subject/mutant';
import type { SubjectDescription } from '../../lib/kernel/subject';
import { toSource, type SubjectInput } from './inputs';
import type { Options } from './session';

export interface MarkOptions extends Options {
  /** The file of marks; by default `shakedown.marks.yaml` in the current folder. */
  marks?: string;
}

/** Marks mutants as equivalent, by id. */
export async function mark(
  subject: SubjectInput,
  ids: string | string[],
  note: string,
  options: MarkOptions = {},
): Promise<Mark[]> {
  return stored.addMarks(...(await locate(subject, options)), [ids].flat(), note);
}

export async function unmark(
  subject: SubjectInput,
  ids: string | string[],
  options: MarkOptions = {},
): Promise<Mark[]> {
  return stored.removeMarks(...(await locate(subject, options)), [ids].flat());
}

export async function listMarks(subject: SubjectInput, options: MarkOptions = {}): Promise<PlacedMark[]> {
  return stored.listMarks(...(await locate(subject, options)));
}

async function locate(
  subject: SubjectInput,
  options: MarkOptions,
): Promise<[file: string, SubjectDescription, MutantList]> {
  const project = loadProject(toSource(subject), options);
  const list = await withPool(project, (pool) => pool.mutants());
  return [options.marks ?? stored.MARKS_FILE, project.subject, list];
}
