import { isJsonObject, type Json } from '../../base/input/json';
import type { Moment, Step } from './model';
import { MOST_STEPS_IN_A_MOMENT } from './step-buffer';

const LONGEST_TEXT = 200;

/** FNV-1a. */
function hashOf(text: string, seed = 0x811c9dc5): number {
  let hash = seed;
  for (let at = 0; at < text.length; at += 1) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash;
}

/** A message's properties with the payload first, as a narrow column shows only the start. */
export function textOf(data: Json): string {
  if (!isJsonObject(data)) return JSON.stringify(data);
  return Object.keys(data)
    .sort((one, other) => Number(other === 'payload') - Number(one === 'payload') || (one < other ? -1 : 1))
    .map((key) => `${key}: ${JSON.stringify(data[key])}`)
    .join(', ');
}

/** The steps of one moment, as they come. */
export class MomentSteps {
  readonly steps: Step[] = [];
  /** Of every step, omitted or not. */
  hash = 0;

  constructor(readonly at: Moment) {}

  /** Gives the index of the step that shows it. */
  add(kind: Step['kind'], place: string, elements: string[], whole: string): number {
    const hash = hashOf(whole);
    this.hash = hashOf(`${kind} ${place} ${hash}`, this.hash);
    const last = this.steps.at(-1);
    // A node that only passes on what it was given is one step, not two.
    if (last?.place === place && last.hash === hash) {
      if (last.kind === 'receive' && kind === 'output') return ((last.kind = kind), last.index);
      if (last.kind === 'input' && (kind === 'send' || kind === 'receive')) return last.index;
    }
    if (last?.kind === 'omitted') {
      Object.assign(last, { text: `${Number(last.text) + 1}`, hash: hashOf(`${place} ${hash}`, last.hash) });
      return last.index;
    }
    const index = this.steps.length;
    // Through a buffer, because a slice of a string keeps the whole string alive.
    const text = whole.length > LONGEST_TEXT ? `${Buffer.from(whole.slice(0, LONGEST_TEXT))}…` : whole;
    this.steps.push(
      index < MOST_STEPS_IN_A_MOMENT
        ? { kind, index, place, elements, text, hash }
        : { kind: 'omitted', index, place: '', elements: [], text: '1', hash },
    );
    return index;
  }
}
