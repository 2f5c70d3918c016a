// Plain settings: a choice among a few, a number, a length of time.
import type { Json, JsonPath } from '../../../../base/input/json';
import type { FlowNode } from '../../model/flow-node';
import { set } from '../../model/edits';
import { textIn, type FlowMap } from '../../model/flow-map';
import { neighbours, numberIn } from '../numbers';
import { offer, phrase, type Passage } from '../passage';

/** The lines that show one kind of node's settings. */
export type Family = (node: FlowNode, map: FlowMap) => Passage[];

/** A value, and how it reads. */
export type Option = [value: Json, text: string];

/** Makes the passages of one node under one operator's name. */
export class Settings {
  constructor(
    private readonly node: FlowNode,
    private readonly operator: string,
  ) {}

  choice(key: string | JsonPath, text: string, others: Option[]): Passage {
    const { node, operator } = this;
    const path = typeof key === 'string' ? [key] : key;
    return offer(
      text,
      others.map(([value, replacement]) => ({ operator, replacement, edits: [set(node, path, value)] })),
    );
  }

  /** A line for a setting with two states, which the mutant flips. */
  toggle(key: string, isOn: boolean, on: Option, off: Option): Passage {
    return phrase(this.choice(key, (isOn ? on : off)[1], [isOn ? off : on]));
  }

  /** One more and one less, but not below `least`. */
  number(key: string, least = -Infinity): Passage {
    return this.numeric(key, (value) => neighbours(value).filter((other) => other >= least));
  }

  /** Twice and half as long, since no deadline in a specification would notice one millisecond. */
  time(key: string, longest = Infinity): Passage {
    return this.numeric(key, (value) =>
      value === 0 ? [1] : [value * 2, value / 2].filter((other) => other <= longest),
    );
  }

  private numeric(key: string, others: (value: number) => number[]): Passage {
    const value = numberIn(this.node[key]);
    const options =
      value === undefined ? [] : others(value).map((other): Option => [String(other), String(other)]);
    return this.choice(key, textIn(this.node[key]), options);
  }
}
