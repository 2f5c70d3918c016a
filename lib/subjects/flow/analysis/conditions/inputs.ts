// Inputs that a run asks for by a name which the flow's text does not show.
import type { Json } from '../../../../base/input/json';
import type { WorldInput } from '../../../../kernel/subject/world';
import { entityForm } from '../inputs/entity';
import { withPart, type InputDraft } from '../inputs/form';
import { Shape } from '../inputs/shape';
import { demand, type ConditionLog } from './log';

const standing = (kind: WorldInput['kind'], key: string[], label: string, value: Json): WorldInput => ({
  kind,
  key,
  label,
  example: withPart({}, key, value),
  slots: [{ path: key }],
});

function entity(id: string): WorldInput {
  const { kind, key = [], label, usual = {}, finish } = entityForm(id);
  const draft: InputDraft = {
    kind,
    key,
    label,
    example: withPart({}, key, usual),
    others: [],
    rough: [],
    conditions: [],
  };
  finish?.(draft, new Shape());
  const { example, others, rough, slots } = draft;
  return { kind, key, label, example, others, rough, slots };
}

const INPUTS = {
  entity,
  file: (name) => ({
    ...standing('file', ['files', name], name, '21'),
    rough: [null, ''].map((content) => ({ files: { [name]: content } })),
  }),
  variable: (name) => standing('variable', ['settings', 'env', name], name, '21'),
  'flow key': (name) => standing('context', ['context', 'flow', name], `flow.${name}`, 21),
  'global key': (name) => standing('context', ['context', 'global', name], `global.${name}`, 21),
} satisfies Record<string, (name: string) => WorldInput>;

export type InputSort = keyof typeof INPUTS;

/** `place` tells the element's requests apart. It is not the name where a search could make up names without end. */
export function asked(
  log: ConditionLog,
  element: string,
  sort: InputSort,
  name: string,
  isGiven: boolean,
  place = sort as string,
  channel?: string,
): void {
  const text = `nothing gave the ${sort} "${name}"`;
  log.tested(
    log.placeOf(element, `input ${place}`, (key) => demand(element, key, text)),
    isGiven,
    () => ({ kind: 'input', input: { ...INPUTS[sort](name), channel, readBy: [element] } }),
  );
}
