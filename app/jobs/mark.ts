// Adds, removes and lists the marks on one subject's mutants, for the command, the library and the editor.
import fs from 'node:fs';
import path from 'node:path';
import { InputError } from '../../lib/base/input/input-error';
import { placeMarks, type Mark, type PlacedMark } from '../../lib/mutation/marks';
import { Anchors } from '../../lib/mutation/marks/anchor';
import { MarksFile } from '../../lib/mutation/marks/file';
import type { MutantList } from '../../lib/kernel/subject/mutant';
import type { CampaignResult } from '../../lib/mutation/results';
import type { ProjectFiles } from '../options/config';
import { MARKS_FILE } from '../options/declaration';
import type { Project } from '../project';
import { withPool } from '../subjects';

/** A `SubjectDescription` will do. The name counts only if it is a file's. */
export interface MarkedSubject {
  kind: string;
  source: { name: string };
}

/** The subject's mutants as they are now: a pool's list, or a campaign's result. */
export type Mutants = MutantList | CampaignResult;

export function marksFile({ marks, projectFolder = '.' }: ProjectFiles & { marks?: string }): string {
  return marks ?? path.join(projectFolder, MARKS_FILE);
}

/** The first three arguments of `listMarks`, `addMarks` and `removeMarks`, where no campaign has run. */
export async function marksTarget(
  project: Project,
  options: Parameters<typeof marksFile>[0],
): Promise<[file: string, MarkedSubject, Mutants]> {
  return [marksFile(options), project.subject, await withPool(project, (pool) => pool.mutants())];
}

/** The marks that a campaign on this subject is to honour. */
export function readMarks(file: string, subject: MarkedSubject): Mark[] {
  return marksOn(new MarksFile(file), subject);
}

export function listMarks(file: string, subject: MarkedSubject, mutants: Mutants): PlacedMark[] {
  return placeMarks(readMarks(file, subject), listOf(mutants));
}

/** A mutant that is marked already gets the new note. */
export function addMarks(
  file: string,
  subject: MarkedSubject,
  mutants: Mutants,
  ids: string[],
  note: string,
): Mark[] {
  if (note.trim() === '') throw new InputError('a mark needs a note that says why the mutant is equivalent');
  const list = listOf(mutants);
  const stored = new MarksFile(file);
  const placed = placeMarks(marksOn(stored, subject), list);
  const anchors = new Anchors(list);
  const added = [...new Set(ids)].map((id): Mark => {
    const mutant = list.mutants.find((other) => other.id === id);
    if (!mutant) throw new InputError(`there is no mutant "${id}"; mutation.json has the ids`);
    if ((mutant.invalid ?? mutant.equivalent) !== undefined) {
      const why = mutant.invalid === undefined ? 'proved equivalent' : 'invalid';
      throw new InputError(`the mutant "${id}" needs no mark: it is ${why}, and so not in the score`);
    }
    const mark = {
      id,
      place: mutant.place,
      change: mutant.description,
      note: note.trim(),
      subject: pathOf(subject, file),
      kind: subject.kind,
      element: mutant.element,
      anchor: anchors.of(mutant),
    };
    stored.put(mark, placed.find((other) => other.mutant === mutant)?.mark);
    return mark;
  });
  stored.save();
  return added;
}

/** Takes the ids of marked mutants, or those that stand in the file; `stale` removes all whose mutant is gone. */
export function removeMarks(
  file: string,
  subject: MarkedSubject,
  mutants: Mutants,
  which: string[] | 'stale',
): Mark[] {
  const stored = new MarksFile(file);
  const placed = placeMarks(marksOn(stored, subject), listOf(mutants));
  const named = (id: string): PlacedMark[] => {
    const current = placed.filter(({ mutant }) => mutant?.id === id);
    const found = current.length > 0 ? current : placed.filter(({ mark }) => mark.id === id);
    if (found.length === 0) throw new InputError(`the mutant "${id}" has no mark`, { file });
    return found;
  };
  const chosen = which === 'stale' ? placed.filter(({ mutant }) => !mutant) : which.flatMap(named);
  const removed = [...new Set(chosen.map(({ mark }) => mark))];
  for (const mark of removed) stored.remove(mark);
  if (removed.length > 0) stored.save();
  return removed;
}

function listOf(mutants: Mutants): MutantList {
  if ('mutants' in mutants) return mutants;
  const { sources, leftOut, results } = mutants;
  return { sources, leftOut, mutants: results.map(({ mutant }) => mutant) };
}

/** Several subjects may share a file of marks. The marks of one that was renamed are tried on the others. */
function marksOn({ file, marks }: MarksFile, subject: MarkedSubject): Mark[] {
  const own = pathOf(subject, file);
  const isAnothers = ({ subject: name }: Mark): boolean =>
    name !== undefined &&
    own !== undefined &&
    name !== own &&
    fs.existsSync(path.resolve(path.dirname(file), name));
  return marks.filter((mark) => mark.kind === subject.kind && !isAnothers(mark));
}

function pathOf({ source: { name } }: MarkedSubject, marksFile: string): string | undefined {
  if (!fs.statSync(name, { throwIfNoEntry: false })?.isFile()) return undefined;
  return path.relative(path.dirname(marksFile), name).replaceAll(path.sep, '/');
}
