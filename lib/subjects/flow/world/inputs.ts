// From what was found of an input to its lines.
import type { Json } from '../../../base/input/json';
import type { Comparison, Condition } from '../../../kernel/subject/hints';
import type { World, WorldInput } from '../../../kernel/subject/world';
import type { Findings, InputFindings } from '../analysis/inputs/findings';
import { meeting, partAt, withPart, type InputDraft } from '../analysis/inputs/form';
import { Samples } from '../analysis/inputs/samples';
import { keyOf } from '../analysis/inputs/shape';
import type { FlowPlan } from '../plan';
import type { Memory } from './memory';

const MAX_OTHERS = 48;

const distinct = <Item>(items: Item[]): Item[] => [
  ...new Map(items.map((item) => [JSON.stringify(item), item])).values(),
];

export function describeInputs(
  findings: Findings,
  memory: Memory,
  plan: FlowPlan,
): Pick<World, 'inputs' | 'conditions'> {
  const samples = new Samples(findings.constants);
  for (const { form, shape } of findings.inputs) shape.assume(form.usual ?? null);
  const drafts = new Map<string, InputDraft>();
  for (const found of findings.inputs) {
    const { form, shape } = found;
    if (memory.writes(form.id)) continue;
    // No data can stand for a module in the global context.
    if (form.kind === 'context' && [...shape.parts()].some(([, { isCode }]) => isCode)) continue;
    const draft = draftOf(found, samples, plan);
    if (form.partOf) drafts.get(form.partOf)?.others.unshift(draft.example, ...draft.others);
    else drafts.set(form.id, draft);
  }
  const conditions: Condition[] = [];
  const inputs = [...drafts.values()].map((draft, index): WorldInput => {
    const { conditions: own, others, rough, ...input } = draft;
    conditions.push(...distinct(own).map((terms) => ({ input: index, terms })));
    const rest = distinct([input.example, ...others]).slice(1, MAX_OTHERS + 1);
    return { ...input, ...(rest.length > 0 && { others: rest }), ...(rough.length > 0 && { rough }) };
  });
  return { inputs, conditions };
}

function draftOf(found: InputFindings, samples: Samples, plan: FlowPlan): InputDraft {
  const { form, shape, fires, readBy } = found;
  const { kind = 'event', nodeId, key, slots, at = [], topic } = form;
  const channel = nodeId === undefined ? undefined : plan.channels.of(nodeId);
  const value = shape.example(samples, form.label ?? topic ?? (channel === nodeId ? '' : (channel ?? '')));
  const lineOf = (other: Json): Json => {
    const encoded = shape.encode(other, form.takesObjects);
    return form.line?.(encoded) ?? withPart({}, at, encoded);
  };
  const draft: InputDraft = {
    kind,
    ...(channel !== undefined && { channel }),
    ...(key && { key }),
    label: form.label ?? (nodeId === undefined ? topic : plan.placeOf(nodeId)),
    example: lineOf(value),
    ...(slots && { slots }),
    ...(fires.size > 0 && { fires: [...fires] }),
    ...(readBy.size > 0 && { readBy: [...readBy] }),
    others: [...(form.others ?? [])],
    rough: [...(form.rough ?? [])],
    conditions: [],
  };
  const isFree = (path: string[]): boolean =>
    form.partOf !== undefined ||
    (slots?.some(
      (slot) =>
        Object.keys(slot).length === 1 && slot.path.every((name, index) => name === [...at, ...path][index]),
    ) ??
      true);

  for (const terms of conditionsOf(found, value)) {
    // What stands within a text has no path in the line, so it takes a line of its own.
    if (terms.every(({ path }) => partAt(draft.example, [...at, ...path]) !== undefined))
      draft.conditions.push(terms.map((term) => ({ ...term, path: [...at, ...term.path] })));
    else if (terms.every(({ path }) => isFree(path)))
      draft.others.push(
        lineOf(terms.reduce((other, term) => withPart(other, term.path, meeting(term)), value)),
      );
  }
  for (const [path, { alternatives }] of shape.parts()) {
    for (const other of isFree(path) ? alternatives.values() : [])
      if (path.length > 0 || (other !== undefined && kind === 'context'))
        draft.others.push(lineOf(withPart(value, path, other)));
  }
  form.finish?.(draft, shape);
  return draft;
}

function conditionsOf({ conditions, form }: InputFindings, value: Json): Comparison[][] {
  const isMessage = !/^(context|variable|file)$/.test(form.kind ?? '');
  return [...conditions.values()]
    .map((terms) =>
      terms
        .map((term) => ({ ...term, path: term.path.map(keyOf) }))
        .filter(({ path, isLoose }) => !isLoose || typeof partAt(value, path) === 'boolean')
        .filter(({ path }) => path.length > 0 || !isMessage)
        .map(({ path, operator, value: operand }) => ({ path, operator, value: operand })),
    )
    .filter(({ length }) => length > 0);
}
