// The stored state of rules: one for each rule, so that it outlasts edits of the others.
import { InputError } from '../../base/input/input-error';
import type { Json } from '../../base/input/json';
import type { Piece } from '../engine/pieces';
import { VERSION as WHOLE_VERSION, type Snapshot } from '../engine/snapshot';
import { keyOfRule } from './identity';
import type { RuleOutline } from './outline';

const VERSION = 2;

type RulesSnapshot = {
  version: number;
  time: number;
  events: number;
  sweptAt: number;
  /** A state names an expression by its position in the rule. */
  rules: { key: string; state: Snapshot }[];
};

type Clocks = Pick<RulesSnapshot, 'time' | 'events' | 'sweptAt'>;

export function* piecesOfRules(clocks: Clocks, states: [RuleOutline, Iterable<Piece>][]): Generator<Piece> {
  yield [[], [{ version: VERSION, ...clocks, rules: [] }]];
  for (const [at, [rule, pieces]] of states.entries()) {
    const positions = new Map(rule.expressions.map(({ id }, position) => [id, position]));
    for (const [path, items] of pieces) {
      if (path.at(-1) === 'parts')
        for (const part of items as Snapshot['parts'])
          if (part[0] === 'term') part[1] = positions.get(part[1]) as number;
      if (path.length === 0) yield [[0, 'rules'], [{ key: keyOfRule(rule), state: items[0] as Json }]];
      else yield [[0, 'rules', at, 'state', ...path.slice(1)], items];
    }
  }
}

/** The state of each rule, if it has one. */
export function readRules(json: Json, rules: RuleOutline[]): Clocks & { states: (Snapshot | undefined)[] } {
  const { version, time, events, sweptAt = 0, rules: stored } = json as RulesSnapshot;
  if (version === WHOLE_VERSION)
    return { time, events, sweptAt, states: rules.map((rule) => shareOf(rule, json as Snapshot)) };
  if (version !== VERSION) {
    throw new InputError(
      `the monitor's state has the format ${version}, and this release reads ${VERSION}; upgrade Shakedown`,
    );
  }
  const states = rules.map((rule): Snapshot | undefined => {
    const state = stored.find(({ key }) => key === keyOfRule(rule))?.state;
    const placed = (part: Snapshot['parts'][number]): typeof part =>
      part[0] === 'term' ? ['term', rule.expressions[part[1]]?.id as number, part[2], part[3]] : part;
    return state && { ...state, parts: state.parts.map(placed) };
  });
  return { time, events, sweptAt, states };
}

/** Format 1 has one state for all rules, of the same text: an intersection, with an operand for each. */
function shareOf({ expressions, mentions }: RuleOutline, whole: Snapshot): Snapshot | undefined {
  const { parts, witnesses } = whole;
  const open = [parts.length - 1];
  for (const position of open) {
    const part = parts[position];
    if (part?.[0] === 'intersection') open.push(part[1], part[2]);
    const first = part?.[0] === 'filter' ? parts[part[4]] : part;
    if (first?.[0] !== 'term' || !expressions.some(({ id }) => id === first[1])) continue;
    const recent = whole.recent.filter((index) =>
      witnesses.some(([at, , event]) => at === index && mentions.some((mention) => mention.fits(event))),
    );
    return { ...whole, recent, parts: parts.slice(0, position + 1) };
  }
  return undefined;
}
