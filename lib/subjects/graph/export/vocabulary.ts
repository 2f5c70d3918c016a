// How a model's events and outputs look to a monitor.
import { InputError } from '../../../base/input/input-error';
import { contains, isJsonObject, type Json } from '../../../base/input/json';
import { parseField, patternFor, type Demand } from '../../../spec/templates/fields';
import { RuleError } from '../../../spec/templates/rule';
import { key, literal } from '../../../spec/templates/text';
import { expectationOf, knownPatterns } from '../binding/oracle';
import { outputsOf, placeholderOf, type Binding, type Pattern } from '../binding/read';
import { emitsOf, NO_EVENT, stateAt, type Field, type Model, type Transition } from '../model';

/** An event type that is yet to be declared. */
export interface Kind {
  words: string;
  /** What follows `matches`. */
  matcher: string;
  parameters?: string[];
}

/** A field, with the variable that takes its value. */
type BoundField = Field & { term: string };

export interface Vocabulary {
  /** Nothing for an event that sends no message, such as a wait. It is known by the output that follows. */
  event(name: string, fields?: BoundField[]): Kind | undefined;
  /** All that is not an event, and yet is judged. */
  outputs: Kind[];
  /** What may come before the first event. */
  opening: Kind[];
  /**
   * The expressions for what must follow a transition: what it emits, and then its target's output unless the model goes
   * on from there. `typeOf` names the type that matches any of the kinds.
   */
  answer(step: Transition, which: 'emitted' | 'all', typeOf: (kinds: Kind[]) => string): string[];
}

/** Looks for the field as rules do: in what a probe posts, in a scenario's line and in a bare message. */
export function fieldMatcher(field: string, pattern: string, others: Demand[] = []): string {
  try {
    return patternFor([{ field: parseField(field, []), pattern, at: [] }, ...others]);
  } catch (error) {
    throw error instanceof RuleError ? new InputError(error.message) : error;
  }
}

export function plainVocabulary(model: Model, field: string, withOutputs: boolean): Vocabulary {
  const named = (words: string, fields: BoundField[] = []): Kind => ({
    words,
    matcher: fieldMatcher(
      field,
      [...new Set([words.normalize('NFC'), words.normalize('NFD')])].map(literal).join(' | '),
      fields.map(({ path, term }) => ({ field: path, pattern: term, at: [] })),
    ),
    parameters: fields.map(({ term }) => term),
  });
  return {
    event: named,
    outputs: (withOutputs ? outputsOf(model) : emitsOf(model)).map((name) => named(name)),
    opening: [],
    answer({ to, emits = [] }, which, typeOf) {
      const { output } = stateAt(model, to);
      const shown = withOutputs && which === 'all' && output !== undefined ? [output] : [];
      return [...emits, ...shown].map((name) => typeOf([named(name)]));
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
    event(words, fields = []) {
      const pattern = events.get(words);
      const terms = new Map<Json, string>([
        ...(model.fields.get(words) ?? []).map((each): [Json, string] => [placeholderOf(each), '_']),
        ...fields.map((each): [Json, string] => [placeholderOf(each), each.term]),
      ]);
      return (
        pattern && { words, matcher: patternText(pattern, terms), parameters: fields.map(({ term }) => term) }
      );
    },
    outputs: knownPatterns(binding).map(kindOf),
    opening: outputs.map(kindOf),
    answer(step, which, typeOf) {
      const inAnyOrder = (patterns: Pattern[]): string[] => {
        const each = patterns.map((pattern) => `${typeOf([kindOf(pattern)])}+`);
        // Straight after an event type, a bracket would hold its arguments.
        return each.length <= 1 ? each : [`empty (${each.join(' | ')})`];
      };
      const sent = inAnyOrder((step.emits ?? []).flatMap((name) => binding.outputs.get(name) ?? []));
      if (step.event === NO_EVENT && binding.onChangeOnly)
        throw new InputError(
          'a monitor cannot know whether an output has changed after a transition with no event',
          binding.placeOf(['onChangeOnly']),
        );
      const { required, allowed = outputs } =
        which === 'all'
          ? expectationOf(binding, model, { ...step, legal: true, taken: [] })
          : { required: [], allowed: [] };
      if (required.length + sent.length === 0 && step.event !== NO_EVENT && !events.has(step.event))
        throw unknowable(binding, step.event, 'it sends no message, and no output must follow it');
      if (required.length > 0 || allowed.length === 0) return [...sent, ...inAnyOrder(required)];
      return [...sent, `${typeOf(allowed.map(kindOf))}*`];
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
    if (!line && binding.fields.has(event)) throw unknowable(binding, event, 'no message has its values');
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

/** `terms` has what stands for each placeholder. */
function patternText(value: Json, terms = new Map<Json, string>()): string {
  if (Array.isArray(value)) return `[${value.map((item) => patternText(item, terms)).join(', ')}]`;
  if (!isJsonObject(value)) return terms.get(value) ?? literal(value);
  const fields = Object.entries(value).map(([name, inner]) => `${key(name)}:${patternText(inner, terms)}`);
  return fields.length === 0 ? '_' : `{${fields.join(', ')}}`;
}
