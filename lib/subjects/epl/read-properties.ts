import { partsOf } from './inputs';
import type { Call, Link } from './syntax/expression-tree';
import { parseModule } from './syntax/parse';

/** Functions that give no event, unless an argument is one. Any other might, as `maxby(x)` does. */
const ON_VALUES =
  /^(count|countever|sum|avg|median|stddev|avedev|f?min|f?max|minever|maxever|rate|nth|first|last|firstever|lastever|window|prev|prior|coalesce|current_timestamp)$/i;

const field = (part: object, key: string): unknown => Reflect.get(part, key);

/** Tells whether a module's rows can depend on a property of its events. When in doubt, it says yes. */
export function readsProperty(text: string): (name: string) => boolean {
  return usesWholeEvents(partsOf(parseModule(text).statements)) ? () => true : (name) => text.includes(name);
}

function usesWholeEvents(parts: object[]): boolean {
  const calls = parts.filter((part): part is Call => field(part, 'kind') === 'call');
  const counted = new Set<object>(
    calls.flatMap(({ name, args }) => (/^count(ever)?$/i.test(name.text) ? args : [])),
  );
  const eventNames = new Set(parts.flatMap(eventNamesIn));
  return parts.some((part) => {
    const kind = field(part, 'kind');
    if (kind === 'wildcard') return !counted.has(part);
    // `update istream` gives the events that it changes.
    if (kind !== 'chain') return kind === 'update' && 'stream' in part;
    const links = (field(part, 'links') as Link[]).filter((link) => link.kind !== 'index');
    const [first] = links;
    if (first?.kind === 'call' && !field(part, 'root') && !givesValue(first)) return true;
    return links.some(
      (link, at) =>
        link.kind === 'property' && eventNames.has(link.name.text) && links[at + 1]?.kind !== 'property',
    );
  });
}

const givesValue = ({ name, args }: Call): boolean =>
  ON_VALUES.test(name.text) &&
  (args.some(({ kind }) => kind !== 'named') || /^(count|current)/i.test(name.text));

/** The names by which an expression can mean a whole event: those of streams, tags, types and row variables. */
function eventNamesIn(part: object): string[] {
  const keys = 'expression' in part ? [] : ['alias', 'tag', 'type', 'window'];
  if (field(part, 'kind') === 'variable') keys.push('name');
  return keys.flatMap((key) => (field(part, key) as { text?: string } | undefined)?.text ?? []);
}
