// Several windows on one stream. They keep what all of them keep or, with `retain-union`, what any of them keeps.
import type { Update } from '../runtime/contracts';
import type { EplEvent } from '../types';
import { type Events, joined, type OpenView, type OpenWindow, type WindowHost } from './window';
import type { Archive } from '../state/archive';
import { appended, NONE } from '../values/lists';

interface Answer {
  inserted: Events;
  removed: Events;
}

abstract class Combination implements OpenView {
  protected readonly members: OpenView[];
  /** Set while a member is being asked, and so is not speaking of its own accord. */
  private answer: Answer | undefined = undefined;

  constructor(
    host: WindowHost,
    protected readonly output: Update<EplEvent>,
    windows: OpenWindow[],
  ) {
    this.members = windows.map((open, index) =>
      open(host, (inserted, removed) => {
        const { answer } = this;
        if (!answer) return this.heard(index, inserted, removed);
        answer.inserted = joined(answer.inserted, inserted);
        answer.removed = joined(answer.removed, removed);
      }),
    );
  }

  abstract update(inserted: Events, removed: Events): void;
  abstract contents(): readonly EplEvent[];
  protected abstract heard(member: number, inserted: Events, removed: Events): void;

  cancel(): void {
    for (const member of this.members) member.cancel();
  }

  idle(): boolean {
    return this.members.every((member) => member.idle?.());
  }

  persist(archive: Archive): void {
    for (const member of this.members) member.persist(archive);
  }

  protected ask(member: OpenView, inserted: Events, removed: Events): Answer {
    const answer = (this.answer = { inserted: NONE, removed: NONE });
    try {
      member.update(inserted, removed);
    } finally {
      this.answer = undefined;
    }
    return answer;
  }

  protected withdraw(events: Events, except = -1): void {
    if (events.length === 0) return;
    const { members } = this;
    for (let index = 0; index < members.length; index++)
      if (index !== except) this.ask(members[index] as OpenView, NONE, events);
  }
}

function without(events: Events, unwanted: Events): Events {
  if (unwanted.length === 0) return events;
  const set = new Set(unwanted);
  return events.filter((event) => !set.has(event));
}

/** The events that some member did not let in. */
function refusedByAny(inserted: Events, answers: Answer[]): Events {
  if (answers.every((answer) => answer.inserted === inserted)) return NONE;
  return distinct(answers.flatMap((answer) => without(inserted, answer.inserted)));
}

/** As in Esper, an event does not count if it is released behind older ones. */
function passedOnByAny(inserted: Events, answers: Answer[]): Events {
  const taken = new Set(answers.flatMap((answer) => answer.inserted.slice(0, inserted.length)));
  return inserted.filter((event) => taken.has(event));
}

function distinct(events: Events): Events {
  return events.length > 1 ? [...new Set(events)] : events;
}

export class Intersection extends Combination {
  private readonly swaps = this.members.every((member) => member.swap);

  constructor(
    host: WindowHost,
    output: Update<EplEvent>,
    windows: OpenWindow[],
    /** Whether a member may refuse an event. Then, as in Esper, one that leaves at once does not enter either. */
    private readonly choosy: boolean,
  ) {
    super(host, output, windows);
  }

  update(inserted: Events, removed: Events): void {
    this.withdraw(removed);
    const answers = inserted.length > 0 ? this.members.map((member) => this.ask(member, inserted, NONE)) : [];
    const refused = refusedByAny(inserted, answers);
    this.withdraw(refused);
    let expired: Events = NONE;
    answers.forEach((answer, index) => {
      this.withdraw(answer.removed, index);
      expired = joined(expired, answer.removed);
    });
    // Esper reports a refused event as leaving if it pushed another one out on its way.
    const left = expired.length > 0 ? distinct([...removed, ...refused, ...expired]) : removed;
    const admitted =
      this.choosy || refused.length > 0 ? without(inserted, joined(refused, expired)) : inserted;
    if (admitted.length > 0 || left.length > 0) this.output(admitted, left);
  }

  insertOne(event: EplEvent): void {
    const { members } = this;
    if (!this.swaps) return this.update([event], NONE);
    let left: Events = NONE;
    const expired = members.map((member) => member.swap?.(event));
    for (let index = 0; index < expired.length; index++) {
      const gone = expired[index];
      if (gone === undefined) continue;
      this.withdraw([gone], index);
      if (!left.includes(gone)) left = appended(left, gone);
    }
    this.output([event], left);
  }

  contents(): readonly EplEvent[] {
    return this.members[0]?.contents() ?? NONE;
  }

  protected heard(member: number, _inserted: Events, removed: Events): void {
    if (removed.length === 0) return;
    this.withdraw(removed, member);
    this.output(NONE, removed);
  }
}

/** One member is a batch. The others decide what is still in it when it is released. */
export class BatchIntersection extends Combination {
  private readonly batch: OpenView;

  constructor(
    host: WindowHost,
    output: Update<EplEvent>,
    windows: OpenWindow[],
    private readonly batchIndex: number,
  ) {
    super(host, output, windows);
    this.batch = this.members[batchIndex] as OpenView;
  }

  update(inserted: Events, removed: Events): void {
    this.withdraw(removed);
    const others = this.members.filter((member) => member !== this.batch);
    const answers = others.map((member) => this.ask(member, inserted, NONE));
    const expired = answers.flatMap((answer) => answer.removed);
    answers.forEach(({ removed: own }, source) => {
      if (own.length > 0) others.forEach((member, index) => index !== source && this.ask(member, NONE, own));
    });
    // What the batch window says to this is passed on.
    if (expired.length > 0) this.batch.update(NONE, expired);
    const admitted = without(inserted, joined(expired, refusedByAny(inserted, answers)));
    if (admitted.length > 0) this.batch.update(admitted, NONE);
  }

  contents(): readonly EplEvent[] {
    return this.batch.contents();
  }

  lastBatch(): Events {
    return this.batch.lastBatch?.() ?? this.contents();
  }

  protected heard(member: number, inserted: Events, removed: Events): void {
    if (member !== this.batchIndex) return this.withdraw(removed, member);
    this.withdraw(inserted, member);
    this.output(inserted, removed);
  }
}

export class Union extends Combination {
  /** For each event, how many members have yet to let it go. As in Esper, one that refused it never does. */
  private readonly holders = new Map<EplEvent, number>();

  constructor(
    private readonly host: WindowHost,
    output: Update<EplEvent>,
    windows: OpenWindow[],
    /** Whether a member may refuse an event, as `firstlength` does. Then some member has to pass it on at once. */
    private readonly choosy: boolean,
    /** The members that are told to forget an event that none has passed on. */
    private readonly forgetful: number[],
  ) {
    super(host, output, windows);
  }

  update(inserted: Events, removed: Events): void {
    this.withdraw(removed);
    const before = this.holders.size;
    for (const event of removed) this.holders.delete(event);
    const answers = inserted.length > 0 ? this.members.map((member) => this.ask(member, inserted, NONE)) : [];
    const admitted = this.choosy ? passedOnByAny(inserted, answers) : inserted;
    if (admitted.length < inserted.length)
      for (const index of this.forgetful)
        this.ask(this.members[index] as OpenView, NONE, without(inserted, admitted));
    for (const event of admitted) this.holders.set(event, this.members.length);
    this.host.retain(this.holders.size - before);
    const left = joined(removed, this.release(answers.flatMap((answer) => answer.removed)));
    if (admitted.length > 0 || left.length > 0) this.output(admitted, left);
  }

  contents(): readonly EplEvent[] {
    return [...this.holders.keys()];
  }

  override cancel(): void {
    super.cancel();
    this.host.retain(-this.holders.size);
    this.holders.clear();
  }

  override persist(archive: Archive): void {
    super.persist(archive);
    archive.map(this.holders);
  }

  protected heard(_member: number, _inserted: Events, removed: Events): void {
    const left = this.release(removed);
    if (left.length > 0) this.output(NONE, left);
  }

  /** As in Esper, an event that is not known here leaves as well. */
  private release(events: Events): Events {
    const before = this.holders.size;
    const left = events.filter((event) => {
      const others = (this.holders.get(event) ?? 1) - 1;
      if (others > 0) this.holders.set(event, others);
      else this.holders.delete(event);
      return others === 0;
    });
    this.host.retain(this.holders.size - before);
    return left;
  }
}
