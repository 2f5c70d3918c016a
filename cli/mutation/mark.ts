import { addMarks, listMarks, marksTarget, removeMarks } from '../../app/jobs/mark';
import { loadProject } from '../../app/project';
import { InputError } from '../../lib/base/input/input-error';
import type { Mark } from '../../lib/mutation/marks';
import { plural } from '../../lib/base/text/words';
import { printable } from '../../lib/base/text/terminal';
import { subjectOf, type Invocation } from '../shared/invocation';

export async function execute({ args, options: flags }: Invocation<'mark'>): Promise<void> {
  if ((flags.mutant === undefined) !== (flags.note === undefined))
    throw new InputError('to mark a mutant, give both --mutant ID and --note "why it is equivalent"');
  const where = await marksTarget(loadProject(subjectOf(args[0], flags), flags), flags);
  const [file] = where;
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
