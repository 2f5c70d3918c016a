// How a model's events and outputs look to a monitor.
import { InputError } from '../../../base/input/input-error';
import { contains, isJsonObject, type Json } from '../../../base/input/json';
import { parseField, patternFor } from '../../../spec/templates/fields';
import { RuleError } from '../../../spec/templates/rule';
import { key, literal } from '../../../spec/templates/text';
import { expectationOf, knownPatterns } from '../binding/oracle';
import { outputsOf, type Binding, type Pattern } from '../binding/read';
import { stateAt, type Model, type Transition } from '../model';

/** An event type that is yet to be declared. */
export interface Kind {
  words: string;
  /** What follows `matches`. */
  matcher: string;
}

export interface Vocabulary {
  /** Nothing for an event that sends no message, such as a wait. It is known by the output that follows. */
  event(name: string): Kind | undefined;
  /** All that is not an event, and yet is judged. */
  outputs: Kind[];
  /** What may come before the first event. */
  opening: Kind[];
  /** The expressions for what must follow a transition. `typeOf` names the type that matches any of the kinds. */
  answer(step: Transition, typeOf: (kinds: Kind[]) => string): string[];
}

/** Looks for the field as rules do: in what a probe posts, in a scenario's line and in a bare message. */
export function fieldMatcher(field: string, pattern: string): string {
  try {
    return patternFor([{ field: parseField(field, []), pattern, at: [] }]);
  } catch (error) {
    throw error instanceof RuleError ? new InputError(error.message) : error;
  }
}

export function plainVocabulary(model: Model, field: string, withOutputs: boolean): Vocabulary {
  const named = (words: string): Kind => ({ words, matcher: fieldMatcher(field, literal(words)) });
  return {
    event: named,
    outputs: withOutputs ? outputsOf(model).map(named) : [],
    opening: [],
    answer({ to }, typeOf) {
      const { output } = stateAt(model, to);
      return withOutputs && output !== undefined ? [typeOf([named(output)])] : [];
    },
  };
}

export function boundVocabulary(model: Model, binding: Binding): Vocabulary {
  const events = eventPatterns(binding);
  const names = new Map(
    [...binding.outputs].flatMap(([name, patterns]) => patterns.map((each) => [each, name])),
  );
  const kindOf = (pattern: Pattern): Kind => ({
    words: `shows ${names.get(pattern) ?? 'refusal'}`,
    matcher: patternText(pattern),
  });
  const outputs = [...names.keys()];
  return {
    event: (words) =>
      events.has(words) ? { words, matcher: patternText(events.get(words) ?? {}) } : undefined,
    outputs: knownPatterns(binding).map(kindOf),
    opening: outputs.map(kindOf),
    answer(step, typeOf) {
      const { required, allowed = outputs } = expectationOf(binding, model, { ...step, legal: true });
      if (required.length === 0 && !events.has(step.event))
        throw unknowable(binding, step.event, 'it sends no message, and no output must follow it');
      if (required.length === 0) return allowed.length === 0 ? [] : [`${typeOf(allowed.map(kindOf))}*`];
      const each = required.map((pattern) => `${typeOf([kindOf(pattern)])}+`);
      // Straight after an event type, a bracket would hold its arguments.
      return each.length === 1 ? each : [`empty (${each.join(' | ')})`];
    },
  };
}

function unknowable({ placeOf }: Binding, event: string, cause: string): InputError {
  return new InputError(
    `a monitor cannot know the event "${event}", as ${cause}`,
    placeOf(['events', event]),
  );
}

function eventPatterns(binding: Binding): Map<string, Pattern> {
  const patterns = new Map<string, Pattern>();
  for (const [event, lines] of binding.events) {
    const [line, ...more] = lines.filter(
      ({ channel, data, control }) => !control && (channel ?? data) !== undefined,
    );
    if (!line) continue;
    const { channel, data, repeat } = line;
    if (more.length > 0 || repeat > 1) throw unknowable(binding, event, 'it is more than one message');
    const pattern = { ...(channel !== undefined && { channel }), ...(data !== undefined && { data }) };
    const [alike] =
      [...patterns].find(([, other]) => contains(other, pattern) || contains(pattern, other)) ?? [];
    if (alike !== undefined) throw unknowable(binding, event, `its line looks like that of "${alike}"`);
    patterns.set(event, pattern);
  }
  return patterns;
}

function patternText(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(patternText).join(', ')}]`;
  if (!isJsonObject(value)) return literal(value);
  const fields = Object.entries(value).map(([name, inner]) => `${key(name)}:${patternText(inner)}`);
  return fields.length === 0 ? '_' : `{${fields.join(', ')}}`;
}
