import type { Mark, PlacedMark } from '../../lib/mutation/marks';
import * as stored from '../jobs/mark';
import type { OptionsOf } from '../options/commands';
import { load, type Options, type SubjectInput } from './inputs';

export type MarkOptions = Options & Pick<OptionsOf<'mark'>, 'marks'>;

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

function locate(subject: SubjectInput, options: MarkOptions): ReturnType<typeof stored.marksTarget> {
  return stored.marksTarget(...load('mark', subject, options));
}
