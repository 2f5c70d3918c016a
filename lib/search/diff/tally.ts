// Sums up what one output did over a long run, in memory that does not grow with it.
import type { TraceEvent } from '../../base/events/event';
import { fieldOf } from '../../base/input/json';
import { counted, withCommas } from '../../base/text/words';
import { formatDuration } from '../../base/time/duration';
import type { Both } from '../../kernel/comparison/versions';
import { numberIn } from '../inputs/fields';
import { showContent } from './sentences';

/** An output with more values than this gives measurements, and has no states. */
const MOST_STATES = 6;
const MOST_STATES_SAID = 2;
const MINUTE = 60_000;
const IS_ON = /^`(on|true|"?1"?|open|\w+\.turn_on)`$/i;

interface State {
  switches: number;
  /** How long it was the last that had been sent. */
  duration: number;
}

export class Tally {
  messages = 0;
  /** Absent once there are too many. */
  states? = new Map<string, State>();
  readonly numbers = { count: 0, sum: 0, least: Infinity, most: -Infinity };
  private latest?: { state: State; since: number };

  add({ time, data }: TraceEvent): void {
    this.messages += 1;
    const { numbers, states } = this;
    const number = numberIn(fieldOf(data, 'payload'));
    if (number !== undefined) {
      Object.assign(numbers, {
        least: Math.min(numbers.least, number),
        most: Math.max(numbers.most, number),
      });
      [numbers.count, numbers.sum] = [numbers.count + 1, numbers.sum + number];
    }
    if (!states) return;
    const content = showContent(data);
    const state = states.get(content) ?? { switches: 0, duration: 0 };
    if (states.set(content, state).size > MOST_STATES) this.states = undefined;
    if (state === this.latest?.state) return;
    this.endAt(time);
    state.switches += 1;
    this.latest = { state, since: time };
  }

  /** At the end of each scenario. */
  endAt(time: number): void {
    if (this.latest) this.latest.state.duration += time - this.latest.since;
    this.latest = undefined;
  }
}

const rounded = (number: number): string => withCommas(Number(number.toPrecision(4)));
const roughly = (time: number): string =>
  formatDuration(time > 10 * MINUTE ? Math.round(time / MINUTE) * MINUTE : time);

function sayStates({ old, new: now }: Both<Tally>): string[] {
  if (!old.states || !now.states) return [];
  const NEVER = { switches: 0, duration: 0 };
  // What is switched on is switched off about as often, so one of the two says it.
  const contents = [...new Set([...now.states.keys(), ...old.states.keys()])];
  const on = contents.length === 2 ? contents.filter((content) => IS_ON.test(content)) : [];
  const say = (content: string): string[] => {
    const [was, is] = [old.states?.get(content) ?? NEVER, now.states?.get(content) ?? NEVER];
    return [
      ...(was.switches === is.switches
        ? []
        : [
            `switches to ${content}${/\d`?$/.test(content) ? ',' : ''} ${counted(is.switches, 'time')}, and did ${withCommas(was.switches)}`,
          ]),
      ...(roughly(was.duration) === roughly(is.duration) || was.switches * is.switches === 0
        ? []
        : [`stays at ${content} for ${roughly(is.duration)}, and did for ${roughly(was.duration)}`]),
    ];
  };
  const said = on.flatMap(say);
  return said.length > 0
    ? said
    : contents
        .map(say)
        .filter(({ length }) => length > 0)
        .slice(0, MOST_STATES_SAID)
        .flat();
}

function sayNumbers(tallies: Both<Tally>): string[] {
  const [was, is] = [tallies.old, tallies.new].map(({ numbers: { count, sum, least, most } }) =>
    count === 0 ? undefined : `${rounded(least)} to ${rounded(most)}, ${rounded(sum / count)} on average`,
  );
  return was && is && was !== is ? [`sends ${is}, and sent ${was}`] : [];
}

/** Each way in which the sums differ, as in "switches to `ON` 31 times, and did 12". */
export function sayTallies(tallies: Both<Tally>): string[] {
  const { old, new: now } = tallies;
  const states = sayStates(tallies);
  const said = states.length > 0 ? states : sayNumbers(tallies);
  const isSaid = old.messages === now.messages || states.length > 0;
  return isSaid
    ? said
    : [`sends ${counted(now.messages, 'message')}, and sent ${withCommas(old.messages)}`, ...said];
}
