// A model as a trace expression: an equation for each state.
import { InputError } from '../../../base/input/input-error';
import { LIMITS } from '../../../spec/limits';
import { comment, Names } from '../../../spec/templates/text';
import type { Binding } from '../binding/read';
import { exitsOf, transitionsOf, type Model } from '../model';
import { boundVocabulary, fieldMatcher, plainVocabulary, type Kind } from './vocabulary';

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

const WIDEST_UNION = 50;

/** With a binding, it judges the flow's own lines, as `--spec` shows them, and passes over those that it does not know. */
export function toSpecification(model: Model, options: SpecificationOptions = {}, binding?: Binding): string {
  const { field, per, outputs, ignoreOthers } = options;
  if (binding && (field ?? per ?? outputs) !== undefined)
    throw new InputError('a binding says how events and outputs look, so leave out field, per and outputs');
  const vocabulary = binding
    ? boundVocabulary(model, binding)
    : plainVocabulary(model, field ?? 'channel', outputs === true);
  const names = new Names();
  const types = new Map<string, string>();
  function declare({ words, matcher }: Kind): string {
    if (!types.has(matcher)) types.set(matcher, names.type(words));
    return types.get(matcher) as string;
  }
  function typeOf(kinds: Kind[], words = 'some output'): string {
    const members = [...new Set(kinds.map(declare))];
    return members.length === 1 ? (members[0] as string) : declare({ words, matcher: members.join(' | ') });
  }

  const heads = model.states.map(({ name }, state) =>
    names.equation(model.kind === 'moore' ? name : state === 0 ? 'start' : `after ${name}`),
  );
  /** `join` puts each event before all that follows it. */
  function bodyOf(state: number, join: (event: string, rest: string) => string, mayEnd: boolean): string {
    const choices = [...exitsOf(model, state).values()].map((step) => {
      const event = vocabulary.event(step.event);
      const type = event && declare(event);
      const rest = [...vocabulary.answer(step, typeOf), heads[step.to]].join(' ');
      return type === undefined ? rest : join(type, rest);
    });
    return choices.length === 0 ? 'empty' : mayEnd ? `(${union(choices)})?` : union(choices);
  }
  const equations = model.states.map(
    ({ name, final }, state) =>
      `${heads[state]} = ${bodyOf(state, (event, rest) => `${event} ${rest}`, final)}; ${comment(name)}`,
  );

  let main = vocabulary.opening.length > 0 ? `${typeOf(vocabulary.opening)}* ${heads[0]}` : `${heads[0]}`;
  if (per !== undefined) {
    const [from, devices] = [`${names.type('from')}(device)`, names.equation('devices')];
    types.set(fieldMatcher(per, 'device'), from);
    const first = bodyOf(
      0,
      (event, rest) => `(${event} /\\ ${from}) (${from} >> ${rest} : ${devices})`,
      false,
    );
    // A device's first event opens its instance, which leaves the start's equation unused unless something leads back.
    if (!transitionsOf(model).some(({ to }) => to === 0)) equations.shift();
    equations.unshift(`${devices} = {let device; ${first}}?;`);
    main = devices;
  }
  if (binding || ignoreOthers)
    main = `${typeOf([...model.events.flatMap((event) => vocabulary.event(event) ?? []), ...vocabulary.outputs], 'known')} >> ${main}`;
  const declarations = [...types].map(([matcher, name]) => `${name} matches ${matcher};`);
  const text = `${[declarations.join('\n'), `Main = ${main};`, equations.join('\n')].join('\n\n')}\n`;
  if (text.length <= LIMITS.characters) return text;
  throw new InputError(
    `the specification would be longer than the limit of ${LIMITS.characters} characters; the graph node can follow this model`,
  );
}

/** In groups, which keeps a long union within the limit of nesting. */
function union(choices: string[]): string {
  if (choices.length <= WIDEST_UNION) return choices.join(' \\/ ');
  const half = choices.length >> 1;
  return `(${union(choices.slice(0, half))}) \\/ (${union(choices.slice(half))})`;
}
