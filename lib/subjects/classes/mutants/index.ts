import { digest, disambiguator } from '../../../base/structures/digests';
import type { Mutant, MutantList } from '../../../kernel/subject/mutant';
import type { Splice } from '../../../base/text/splice';
import { ownLength } from '../imported-text';
import { checkModel } from '../model';
import { type Model, placeIn } from '../model/elements';
import { associationEdits } from './associations';
import { bodyEdits } from './bodies';
import { isHigherOrder } from './catalogue';
import { classEdits } from './classes';
import { constraintEdits } from './constraints';
import { applied, difference, type Edit } from './edit';
import { operationEdits } from './operations';
import { repair } from './repair';

type Made = Pick<Mutant, 'description' | 'invalid'> & Splice;

const MOST_NAMED = 3;

const likenessOf = ({ operator, name, description }: Edit): string => `${operator} ${name} ${description}`;

/** In the order of the text. */
export function editsById(model: Model): Map<string, Edit> {
  const idFor = disambiguator((seed, count) => digest(count === 0 ? seed : `${seed} ${count}`));
  const end = ownLength(model.source.text);
  // What is imported has its own tests.
  const edits = [classEdits, operationEdits, associationEdits, constraintEdits, bodyEdits]
    .flatMap((list) => list(model))
    .filter(({ at }) => at.start < end);
  return new Map(
    edits.sort((one, other) => one.at.start - other.at.start).map((edit) => [idFor(likenessOf(edit)), edit]),
  );
}

/** Every mutant of a model. Each is applied by its diff. */
export function listMutants(model: Model): MutantList {
  const { name: file, text } = model.source;
  const mutants = [...editsById(model)].map(([id, edit]): Mutant => {
    const { operator, element, name, at, equivalent, reachedBy } = edit;
    const made = isHigherOrder(operator) ? withDependents(edit, model) : firstValid(edit, model);

    return {
      id,
      likeness: [digest(likenessOf(edit))],
      operator,
      place: placeIn(model, name, at),
      element,
      site: `${at.start}-${at.end}`,
      source: file,
      ...made,
      ...(made.invalid === undefined && equivalent !== undefined && { equivalent }),
      ...(reachedBy && { reachedBy }),
      change: null,
    };
  });
  return { sources: { [file]: { language: 'text', text } }, mutants };
}

function firstValid(edit: Edit, { source }: Model): Made {
  let first: Made | undefined;
  for (const { description, splices } of [edit, ...(edit.otherwise ?? [])]) {
    const text = applied(source.text, splices);
    const made = {
      description,
      ...(splices.length === 1 ? (splices[0] as Splice) : difference(source.text, text)),
    };
    const [fault] = edit.isSafe ? [] : checkModel({ ...source, text }).faults;
    if (!fault) return made;
    first ??= { ...made, invalid: fault.message };
  }
  return first as Made;
}

function withDependents({ description, splices }: Edit, { source }: Model): Made {
  const { text, removed, invalid } = repair({ ...source, text: applied(source.text, splices) });
  const rest = removed.length - MOST_NAMED;
  const list = [...removed.slice(0, MOST_NAMED), ...(rest > 0 ? [`${rest} more`] : [])].join(', ');
  return {
    description: removed.length === 0 ? description : `${description} (gone with it: ${list})`,
    ...difference(source.text, text),
    ...(invalid !== undefined && { invalid }),
  };
}
