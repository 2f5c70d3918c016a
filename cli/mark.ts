import { Option, type Command } from 'commander';
import { withPool } from '../app/subjects';
import { addMarks, listMarks, removeMarks } from '../app/jobs/mark';
import { loadProject } from '../app/project';
import { InputError } from '../lib/base/input/input-error';
import type { Mark } from '../lib/mutation/marks';
import { plural, printable } from '../lib/report/wording';
import { fromOwnSectionOnly } from './config';
import {
  addMarksOption,
  addRunOptions,
  marksFile,
  projectOptions,
  subjectOf,
  type RunFlags,
} from './options';

interface MarkFlags extends RunFlags {
  mutant?: string[];
  note?: string;
  remove?: string[];
  prune?: boolean;
}

export function addMarkCommand(program: Command): void {
  const own = (flags: string, description: string): Option =>
    fromOwnSectionOnly(new Option(flags, description));
  addMarksOption(addRunOptions(program.command('mark')))
    .description('mark mutants as equivalent, which leaves them out of the score, or list the marks')
    .addOption(own('--mutant <id...>', 'mark these mutants').conflicts(['remove', 'prune']))
    .addOption(own('--note <text>', 'why they are equivalent').conflicts(['remove', 'prune']))
    .addOption(own('--remove <id...>', 'remove the marks of these mutants').conflicts('prune'))
    .addOption(own('--prune', 'remove the marks whose mutant is gone'))
    .action(mark);
}

async function mark(argument: string | undefined, flags: MarkFlags, command: Command): Promise<void> {
  if ((flags.mutant === undefined) !== (flags.note === undefined))
    throw new InputError('to mark a mutant, give both --mutant ID and --note "why it is equivalent"');
  const project = loadProject(subjectOf(argument, flags), projectOptions(flags));
  const file = marksFile(command);
  const where = [file, project.subject, await withPool(project, (pool) => pool.mutants())] as const;
  const print = (marks: (Mark & { stale?: boolean })[], total: string): void =>
    console.log(flags.json ? JSON.stringify({ file, marks }) : [...marks.map(describe), total].join('\n'));

  if (flags.mutant) {
    const added = addMarks(...where, flags.mutant, flags.note ?? '');
    print(added, `Marked ${plural(added.length, 'mutant')} as equivalent in ${file}`);
  } else if (flags.remove ?? flags.prune) {
    const removed = removeMarks(...where, flags.remove ?? 'stale');
    print(removed, `Removed ${plural(removed.length, 'mark')} from ${file}`);
  } else {
    const marks = listMarks(...where).map(({ mark, mutant }) => ({
      ...mark,
      ...(mutant && { id: mutant.id, place: mutant.place, change: mutant.description }),
      stale: !mutant,
    }));
    print(marks, `${plural(marks.length, 'mark')} in ${file}`);
  }
}

function describe({ id, place, change, note, stale }: Mark & { stale?: boolean }): string {
  return `${printable(`${id}  ${stale ? '(stale) ' : ''}${place}: ${change}`)}\n  ${printable(note)}`;
}
