import { clip } from '../../base/text/clip';
import { describePosition, listNames, type Model } from './model';
import { allowedIn, variablesIn, type Step } from './walk';

const LONGEST_VALUES = 200;

/** Why an illegal step is illegal, and what could have come instead. */
export function describeRefusal(model: Model, { from, event, after, obstacle }: Step): string {
  const fault = model.events.includes(event)
    ? `"${event}" cannot happen ${describePosition(model, from)}`
    : `"${event}" is not an event of the model`;
  if (obstacle === undefined) {
    const allowed = allowedIn(model, after);
    return `${fault}; expected ${allowed.length === 0 ? 'no more events' : listNames(allowed)}`;
  }
  const values = Object.entries(variablesIn(model, after)).map(
    ([name, value]) => `${name} is ${JSON.stringify(value)}`,
  );
  return `${fault}: ${obstacle}${values.length === 0 ? '' : `, and ${clip(values.join(', '), LONGEST_VALUES)}`}`;
}
