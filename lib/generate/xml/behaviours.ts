import { rangeOf, type Behaviour, type Rule, type Span } from '../shapes/behaviour';
import type { Element } from './element';
import { readFormula, type Variables } from './formula';

export const BEHAVIOUR = 'custom_conditions';

export function readBehaviour(root: Element): Behaviour {
  if (root.name !== BEHAVIOUR) root.fail(`a behaviour starts with <${BEHAVIOUR}>, not <${root.name}>`);
  root.expect(['simulations', 'name'], ['variables', 'rules']);
  const itemsOf = (item: string): Element[] =>
    root.children
      .filter(({ name }) => name === `${item}s`)
      .flatMap((parent) => {
        parent.expect([], [item]);
        return parent.children;
      });

  const known: Variables = new Map();
  const variables = itemsOf('variable').map((element, index) => {
    element.expect(['name', 'value', 'min', 'max'], []);
    const span = readSpan(element, known);
    known.set(element.required('name'), { index, range: rangeOf([span]) });
    return span;
  });

  let shares = 0;
  let hasRest = false;
  const rules = itemsOf('rule').map((element): Rule => {
    element.expect(['weight', 'value', 'min', 'max', 'sequence'], []);
    const weight = Number(element.decimal('weight') ?? element.required('weight'));
    if (weight < 0 || (weight > 1 && !Number.isInteger(weight)))
      element.refuse('weight', 'must be a share under 1, a whole number of events, or 0 for the rest');
    if (weight === 0 && hasRest) element.refuse('weight', 'takes the rest, which an earlier rule has taken');
    if (weight < 1 && (shares += weight) > 1 + 1e-9)
      element.refuse('weight', 'brings the shares to more than 1');
    hasRest ||= weight === 0;
    return { weight, ...readSpan(element, known), sequence: element.oneOf('sequence', ['inc', 'dec']) };
  });
  if (rules.length === 0) root.fail('a behaviour needs <rules> with at least one <rule>');
  return { simulations: root.whole('simulations', 1) ?? 1, variables, rules };
}

function readSpan(element: Element, variables: Variables): Span {
  const [value, min, max] = ['value', 'min', 'max'].map((name) => {
    const text = element.text(name);
    return text === undefined
      ? undefined
      : readFormula(text, variables, (predicate) => element.refuse(name, predicate));
  });
  if (value) return { min: value, max: value };
  if (!min || !max) return element.fail(`<${element.name}> needs "value", or both "min" and "max"`);
  if (min.range[0] > max.range[1]) element.refuse('min', `is above max="${element.text('max')}"`);
  return { min, max };
}
