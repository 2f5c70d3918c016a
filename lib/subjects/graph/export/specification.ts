// A model as a trace expression: an equation for each state.
import { InputError } from '../../../base/input/input-error';
import { LIMITS } from '../../../spec/limits';
import { Names } from '../../../spec/templates/text';
import type { Binding } from '../binding/read';
import type { Model } from '../model';
import { Equations, EventTypes } from './equations';
import { boundVocabulary, fieldMatcher, plainVocabulary } from './vocabulary';

export interface SpecificationOptions {
  /** The property that names an event, such as `payload.action`; by default `channel`. */
  field?: string;
  /** The property that tells devices apart. Each then follows the model by itself. */
  per?: string;
  /** Each event must be followed by its state's output, named in the same property. */
  outputs?: boolean;
  /** Passes over events that the model does not name, which are otherwise violations. */
  ignoreOthers?: boolean;
}

/** With a binding, it judges the flow's own lines, as `--spec` shows them, and passes over those that it does not know. */
export function toSpecification(model: Model, options: SpecificationOptions = {}, binding?: Binding): string {
  const { field, per, outputs, ignoreOthers } = options;
  if (binding && (field ?? per ?? outputs) !== undefined)
    throw new InputError('a binding says how events and outputs look, so leave out field, per and outputs');
  const vocabulary = binding
    ? boundVocabulary(model, binding)
    : plainVocabulary(model, field ?? 'channel', outputs === true);
  const names = new Names();
  const types = new EventTypes(names);
  const equations = new Equations(model, vocabulary, names, types);
  let main: string;
  if (per === undefined) main = equations.start();
  else {
    const device = names.type('device');
    main = equations.perDevice(
      types.declare({ words: 'from', matcher: fieldMatcher(per, device), parameters: [device] }),
      device,
    );
  }
  const lines = equations.lines();
  if (vocabulary.opening.length > 0) main = `${types.anyOf(vocabulary.opening)}* ${main}`;
  if (binding || ignoreOthers)
    main = `${types.anyOf([...model.events.flatMap((event) => vocabulary.event(event) ?? []), ...vocabulary.outputs], 'known')} >> ${main}`;
  const text = `${[types.declarations.join('\n'), `Main = ${main};`, lines.join('\n')].join('\n\n')}\n`;
  if (text.length <= LIMITS.characters) return text;
  throw new InputError(
    `the specification would be longer than the limit of ${LIMITS.characters} characters; the graph node can follow this model`,
  );
}
