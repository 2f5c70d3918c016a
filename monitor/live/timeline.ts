import type { Witness } from '../../lib/spec';
import { LIMITS } from '../limits';
import type { NumberedViolation, SessionName, SessionObserver } from '../observer';
import { Channel, channelOf, channelOfViolation } from './channel';
import { preview } from './preview';
import { SLOT_LENGTH, SLOTS, type ChannelRow, type Some, type Span } from './protocol';
import type { Selection } from './selection';

export const MAX_CHANNELS = LIMITS.channels;
export const OTHER_CHANNELS = '(other channels)';
const SHOWN_CHANNELS = 30;
const SAMPLES_PER_SECOND = 1000;
const SAMPLE_LENGTH = 200;
/** When there is no room for another channel, those that have been silent for this long give way. */
const SILENCE = 60_000;

/** Counts every event and marks every violation, by channel. It holds no event, only the start of a few. */
export class Timeline implements SessionObserver {
  private readonly specifications = new Map<string, Map<string, Channel>>();
  private size = 0;
  private sweptAt = 0;
  private second = 0;
  private samplesLeft = 0;

  constructor(private readonly now: () => number = Date.now) {}

  event({ specification, session }: SessionName, witness: Witness, refused: boolean): void {
    const { event } = witness;
    const time = this.placed(witness.time);
    const channel = this.open(specification, channelOf(event), time);
    channel.count(time);
    if (time >= (this.second + 1) * 1000) {
      this.second = Math.floor(time / 1000);
      this.samplesLeft = SAMPLES_PER_SECOND;
    }
    if (this.samplesLeft === 0 || !channel.wantsSample(this.second)) return;
    this.samplesLeft -= 1;
    channel.addSample(this.second, { time, session, refused, text: preview(event, SAMPLE_LENGTH) });
  }

  violation(violation: NumberedViolation): void {
    const { specification, id } = violation;
    const time = this.placed(violation.time);
    this.open(specification, channelOfViolation(violation), time).mark(time, id);
  }

  /** Marks the violations from before a restart that are recent enough. */
  recall(violations: NumberedViolation[]): void {
    for (const violation of violations) {
      if (this.placed(violation.time) === violation.time) this.violation(violation);
    }
  }

  /** Channels with a violation in the span come first, then those with events in it, then the silent ones. */
  read(selection: Selection, span: Span, now: number): Some<ChannelRow> {
    const start = (Math.floor(now / SLOT_LENGTH[span]) - SLOTS + 1) * SLOT_LENGTH[span];
    const [violated, active, silent]: [Found[], Found[], Found[]] = [[], [], []];
    let total = 0;
    for (const [specification, channels] of this.specifications) {
      if (!selection.covers(specification)) continue;
      for (const [name, channel] of channels) {
        if (!selection.finds(name)) continue;
        total += 1;
        const group =
          channel.lastViolationTime >= start ? violated : channel.lastTime >= start ? active : silent;
        if (group.length < SHOWN_CHANNELS) group.push({ specification, name, channel });
      }
    }
    const items = [violated, active, silent]
      .flatMap((group) => group.sort((a, b) => byName(a.name, b.name)))
      .slice(0, SHOWN_CHANNELS)
      .map(({ specification, name, channel }) => {
        const { lastTime, samples } = channel;
        return { specification, channel: name, lastTime, samples, ...channel.read(span, now) };
      });
    return { items, total };
  }

  /** A session that runs on its events' own times may be far from now. Its events go where they arrive. */
  private placed(time: number): number {
    const now = this.now();
    return time <= now && time > now - SLOTS * SLOT_LENGTH.hour ? time : now;
  }

  private open(specification: string, name: string, time: number): Channel {
    let channels = this.specifications.get(specification);
    if (!channels) this.specifications.set(specification, (channels = new Map<string, Channel>()));
    const known = channels.get(name);
    if (known) return known;
    if (this.size >= MAX_CHANNELS && time - this.sweptAt >= SILENCE) this.sweep(time);
    if (this.size >= MAX_CHANNELS && name !== OTHER_CHANNELS) {
      return this.open(specification, OTHER_CHANNELS, time);
    }
    const channel = new Channel();
    channels.set(name, channel);
    this.size += 1;
    return channel;
  }

  private sweep(time: number): void {
    this.sweptAt = time;
    for (const channels of this.specifications.values()) {
      for (const [name, { lastTime, lastViolationTime }] of channels) {
        if (time - Math.max(lastTime, lastViolationTime) < SILENCE) continue;
        channels.delete(name);
        this.size -= 1;
      }
    }
  }
}

interface Found {
  specification: string;
  name: string;
  channel: Channel;
}

const byName = new Intl.Collator('en', { numeric: true }).compare;
