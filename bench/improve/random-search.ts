// The peer of improve's search: the same world, runs and writer, but tries that know nothing of conditions or of earlier tries.
import { below, pick } from '../../lib/base/random/draws';
import type { Random } from '../../lib/base/random/seeded';
import type { Json } from '../../lib/base/input/json';
import { fieldsOf, numberIn, spelledLike, withField } from '../../lib/search/inputs/fields';
import type { InputKind } from '../../lib/search/inputs/kind';
import type { Parts } from '../../lib/search/inputs/parts';
import { inputOf, type Input, type Script } from '../../lib/search/inputs/script';

const MOST_EVENTS = { whole: 30, inFocus: 6 };

/** Numbers from three times the range seen, and texts that were seen. */
function anyValue(random: Random, seen: readonly Json[]): Json {
  const like = pick(random, seen);
  if (typeof like === 'boolean') return random() < 0.5;
  if (numberIn(like) === undefined) return like;
  const numbers = seen.flatMap((each) => numberIn(each) ?? []);
  const [least, most] = [Math.min(...numbers), Math.max(...numbers)];
  const span = most - least || Math.abs(most) || 100;
  const value = least - span + random() * 3 * span;
  return spelledLike(like, Number(value.toFixed(numbers.every(Number.isInteger) ? 0 : 1)));
}

function anyLine(random: Random, kind: InputKind): Input {
  let data = kind.draw(random);
  for (const { path } of fieldsOf(data ?? null)) {
    const value = anyValue(random, kind.seenAt(path));
    if (value !== undefined && kind.allows(path, value)) data = withField(data, path, value);
  }
  return inputOf(kind, data);
}

/** Lines for any one part, with gaps up to twice the longest of its timers and of the user's scenarios. */
export function randomScript(parts: Parts, random: Random): Script {
  const base = parts.complete({
    steps: [],
    tail: 0,
    entries: parts.isFocused ? [pick(random, parts.entries)] : [],
  });
  const vocabulary = parts.vocabularyFor(base);
  const gap = (): number =>
    below(random, 2 * pick(random, [1000, Math.max(1000, ...vocabulary.gaps), ...vocabulary.durations]));
  const length = vocabulary.isEmpty
    ? 0
    : 1 + below(random, parts.isFocused ? MOST_EVENTS.inFocus : MOST_EVENTS.whole);
  return {
    ...base,
    scene: base.scene?.map((step) => (step.kind ? { ...anyLine(random, step.kind), gap: 0 } : step)),
    steps: Array.from({ length }, () => ({ ...anyLine(random, vocabulary.drawKind(random)), gap: gap() })),
    tail: gap(),
  };
}
