// What the runtime remembers of each tab between requests, and the one activity that a tab may have.
import { randomUUID } from 'node:crypto';
import type { NodeAPI } from 'node-red';
import { messageOf } from '../../../lib/base/input/input-error';
import type { CampaignResult } from '../../../lib/mutation/results';
import type { ScenarioResult } from '../../../lib/kernel/suite';
import { Refusal } from './routes';
import {
  TOPIC,
  type Activity,
  type Ending,
  type Excerpt,
  type TabUpdate,
  type Recorded,
  type Written,
} from './state';

const UPDATE_MS = 200;

export interface KeptVerdict {
  result: ScenarioResult;
  actual?: Excerpt;
  stamp: string;
}

export interface KeptCampaign {
  result: CampaignResult;
  previousScore?: number;
  flowStamp: string;
  testsStamp: string;
}

export interface Work {
  signal: AbortSignal;
  report(activity: Activity): void;
}

const sessions = new Map<string, TabSession>();

export function sessionOf(RED: NodeAPI, tab: string): TabSession {
  const session = sessions.get(tab) ?? new TabSession(RED, tab);
  sessions.set(tab, session);
  return session;
}

export function cancel(tab: string): Promise<void> | undefined {
  return sessions.get(tab)?.cancel('cancelled');
}

/** For a deploy. A recording stops and saves by itself. */
export function cancelAll(): void {
  for (const session of sessions.values()) if (!session.isRecording) void session.cancel('deployed');
}

export function forgetAllBut(tabs: ReadonlySet<string>): void {
  for (const tab of sessions.keys()) if (!tabs.has(tab)) sessions.delete(tab);
}

export class TabSession {
  /** By the scenario's file. */
  readonly verdicts = new Map<string, KeptVerdict>();
  campaign?: KeptCampaign;
  recorded?: Recorded;
  written?: Written;
  ending?: Ending;
  stopRecording?: () => void;
  private revision = randomUUID();
  private running?: { activity: Activity; abort: AbortController; ended?: Promise<void> };
  private throttle?: NodeJS.Timeout;

  constructor(
    private readonly RED: NodeAPI,
    private readonly tab: string,
  ) {}

  get update(): TabUpdate {
    return { tab: this.tab, revision: this.revision, activity: this.running?.activity };
  }

  get isRecording(): boolean {
    return this.running?.activity.phase === 'record';
  }

  /** Files must hold still under an activity. */
  checkIdle(): void {
    if (this.running)
      throw new Refusal(409, 'busy', 'Shakedown is busy with this tab. Wait, or cancel that.');
  }

  /** Begins an activity, which goes on after the request is answered. Only recordings run side by side. */
  start(activity: Activity, task: (work: Work) => Promise<void>): void {
    this.checkIdle();
    const usesWorkers = (session: TabSession): boolean =>
      session.running !== undefined && !session.isRecording;
    if (activity.phase !== 'record' && [...sessions.values()].some(usesWorkers))
      throw new Refusal(409, 'busy', 'Shakedown is busy with another tab. Wait, or cancel it there.');
    const running: NonNullable<TabSession['running']> = { activity, abort: new AbortController() };
    const { signal } = running.abort;
    const report = (progress: Activity): void => {
      running.activity = progress;
      this.throttle ??= setTimeout(() => this.publish(), UPDATE_MS);
    };
    this.running = running;
    this.ending = this.written = undefined;
    running.ended = task({ signal, report })
      .catch((error: unknown) => {
        this.ending = signal.aborted
          ? (signal.reason as Ending)
          : { cause: 'failed', message: messageOf(error) };
      })
      .finally(() => {
        this.running = undefined;
        this.changed();
      });
    this.changed();
  }

  /** Resolves when its processes are gone. */
  async cancel(cause: 'cancelled' | 'deployed'): Promise<void> {
    this.running?.abort.abort({ cause } satisfies Ending);
    await this.running?.ended;
  }

  /** Has every open editor fetch the tab's state. */
  changed(): void {
    this.revision = randomUUID();
    this.publish();
  }

  private publish(): void {
    clearTimeout(this.throttle);
    this.throttle = undefined;
    // Retained, for an editor that lost its connection for a while.
    this.RED.comms.publish(`${TOPIC}/${this.tab}`, this.update, true);
  }
}
