// What a subject tells a scan: of its text, and of each run. It is all plain JSON, and judges nothing.
import type { Json } from '../../base/input/json';
import type { Comparison } from './hints';

export interface Evidence {
  hops: Hop[];
  effects: Effect[];
  accesses: Access[];
  comparisons: Compared[];
  errors: (AtHop & { message: string })[];
  /** Two numbers that `+` put end to end, as one of them was text. */
  joins: (AtHop & { words: string; left: string; right: string })[];
  sharings: Sharing[];
  /** The hop at which the run was stopped, as its messages kept going round. `repeats`: and were the same each time. */
  loop?: { hop: number; repeats: boolean };
}

/** One message at one element. Hops form trees, whose roots have a `cause` and no element. */
export interface Hop {
  element: string;
  time: number;
  /** The index of the hop that led to it. */
  from?: number;
  /** A line of the scenario, the start of the subject, or its own clock. */
  cause?: 'input' | 'start' | 'timer';
  /** The element got no message, and made one. */
  starts?: true;
  sends?: true;
  /** In the first message that it sent with one. */
  flaw?: Flaw;
  /** How many of the hops that led to it were at the same element. */
  laps?: number;
}

export interface AtHop {
  hop: number;
  time: number;
  element: string;
}

export type Flaw = 'NaN' | 'Infinity' | 'undefined' | '[object Object]' | 'Invalid Date';

/** In order of how much a wrong one matters. */
export const EFFECT_ROLES = ['command', 'message', 'reply', 'record', 'display', 'query', 'debug'] as const;

/** An event of the trace. */
export interface Effect extends AtHop {
  channel: string;
  data: Json;
  role: (typeof EFFECT_ROLES)[number];
  /** What it acts on, such as a topic or an entity. Several elements may have one target. */
  target: string;
  /** What it tells the target. */
  value: Json;
  flaw?: Flaw;
  /** The name of the property that has the flaw. */
  flawedField?: string;
  /** It is not in the trace: the output got a message with no value, and so did nothing. */
  isLost?: true;
}

/** A read or a write of the subject's memory. */
export interface Access extends AtHop {
  key: string;
  /** For people, such as `flow.limits`. */
  label: string;
  isWrite: boolean;
  /** Absent: undefined. */
  value?: Json;
  flaw?: Flaw;
  /** Of a read that found nothing: the elements whose text writes the key. */
  writers?: string[];
}

export interface Compared extends AtHop {
  /** The condition in the user's words. */
  words: string;
  /** A run in which it is true has reached this point. */
  point: string;
  operator: Comparison['operator'];
  outcome: boolean;
  /** Absent: undefined. */
  actual?: Json;
  other?: Json;
  /** `actual` is a text of the parts before it, and none of them has `other`. */
  isUnheard?: boolean;
  /** It compares as text, no value of `actual`'s type can match, and no part before it gives `other`. */
  isOtherType?: boolean;
  /** What it means, and the cure, if no run makes it true. */
  ifNever?: { text: string; cure: string };
}

/** An object that is used in two places, and was changed in one of them. */
export interface Sharing extends AtHop {
  /** The element only held the message back, and it changed meanwhile. */
  isHeld?: true;
  /** The label of a stored list that has the object several times. */
  list?: string;
  /** With none of these, the element sent one object several times over. */
  stored?: {
    label: string;
    /** The hop that read the changed value. */
    reader: number;
    /** Whether the element that changed it had asked for it, and whether its text ever stores it. */
    wasRead: boolean;
    isOwn: boolean;
    /** It changed the object just after it had read it and stored it again. */
    isLate: boolean;
  };
}

/** What a scan needs to know of a subject's text. */
export interface Reading {
  parts: Record<string, PartTraits>;
  doubts: Doubt[];
  /** The properties that it reads, and names nowhere else. */
  unset: string[];
}

export interface PartTraits {
  place: string;
  channel: string;
  /**
   * A `route` takes requests and a `call` makes them, and each needs one answer. People operate a `widget`, and a `button`
   * only in the editor. A `subscriber` hears a broker. Nothing is known of what a `stand-in` would do.
   */
  sort?: 'route' | 'answerer' | 'call' | 'widget' | 'button' | 'subscriber' | 'code' | 'stand-in';
  /** It sends only in answer to what it has shown. */
  isDialog?: true;
  /** It acts on a schedule, or reads the time of day, or the date too. */
  clock?: 'schedule' | 'time' | 'date';
  /** The names that it gives a value, each with the names and the labels of memory that the value is made from. */
  sources?: [name: string, sources: string[]][];
  /** The variables that all its messages share, though each sets them and uses them after a wait. */
  sharedVariables?: string[];
}

/** Something that looks wrong in the text itself. */
export interface Doubt {
  kind: 'dead' | 'gap' | 'clock' | 'start-up' | 'shared-object';
  element: string;
  /** The same for doubts with one cause. It outlasts edits elsewhere. */
  key: string;
  /** Follows the element's place. */
  text: string;
  cure: string;
  /** It is wrong whatever the subject is meant to do. */
  isCertain?: boolean;
  /** A run that reaches all of these points shows it. */
  shownBy?: string[];
  /** A run that reaches this point proves it wrong. */
  refutedBy?: string;
}
