import { InputError } from '../../../base/input/input-error';
import { MOST_DRAWN } from '../../../kernel/drawing/diagram';
import { sheetImage } from '../../../report/drawing/image';
import { countBy } from '../../../base/structures/groups';
import { plural } from '../../../base/text/words';
import type { Binding } from '../binding/read';
import { arcCount, listNames, OPERATORS, WORDS, type Action, type Model } from '../model';
import { upperBounds } from '../mutants/changes';
import { edits } from '../mutants/guards';
import { drawModel } from './drawing';
import { toMermaid } from './mermaid';
import { toSpecification, type SpecificationOptions } from './specification';

export type ModelFormat = 'summary' | 'rml' | 'mermaid' | 'svg';

export function exportModel(
  { name, model, binding }: { name: string; model: Model; binding?: Binding },
  format: ModelFormat,
  options: SpecificationOptions = {},
): string {
  if (format === 'rml') return toSpecification(model, options, binding);
  if (format === 'mermaid') return toMermaid(model);
  if (format === 'summary') return `${name}: ${summarise(model)}\nMutants, at most: ${boundsOf(model)}.\n`;
  if (format !== 'svg') throw new InputError('the format must be summary, rml, mermaid or svg');
  const sheet = drawModel(model, name);
  if (sheet) return sheetImage(sheet);
  const limit = `${MOST_DRAWN.shapes} boxes or ${MOST_DRAWN.links} arrows`;
  throw new InputError(`a picture would have more than ${limit}; try --format mermaid`, { file: name });
}

export function summarise(model: Model): string {
  const { kind, state, transition } = WORDS[model.kind];
  // A graph's nodes include `]`.
  const states = plural(model.states.length + (model.kind === 'esg' ? 1 : 0), state);
  const variables = model.variables.map(({ name }) => name);
  return `a sound ${kind} with ${states}, ${plural(arcCount(model), transition)} and ${plural(model.events.length, 'event')}.${variables.length > 0 ? ` Its guards depend on ${listNames(variables)}.` : ''}`;
}

const boundsOf = (model: Model): string =>
  [
    ...Object.entries(upperBounds(model)).map(
      ([action, bound]) => `${bound} ${OPERATORS[model.kind][action as Action]}`,
    ),
    ...[...countBy(edits(model), ({ edit }) => edit?.operator)].map(
      ([operator, count]) => `${count} ${operator}`,
    ),
  ].join(', ');
