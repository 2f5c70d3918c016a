// What the runtime remembers of each tab between requests, and the one activity that a tab may have.
import { randomUUID } from 'node:crypto';
import type { NodeAPI } from 'node-red';
import { messageOf } from '../../../lib/base/input/input-error';
import type { CampaignResult } from '../../../lib/mutation/results';
import type { ScenarioResult } from '../../../lib/kernel/suite';
import { Refusal } from './routes';
import type { SavedResults } from './saved-results';
import {
  TOPIC,
  type Activity,
  type Changes,
  type Ending,
  type Excerpt,
  type TabUpdate,
  type Recorded,
  type StepFailure,
  type Written,
} from './state';

const UPDATE_MS = 200;

export interface KeptVerdict {
  result: ScenarioResult;
  /** Of a test in YAML. */
  failures?: StepFailure[];
  actual?: Excerpt;
  changes?: Changes;
  stamp: string;
}

export interface KeptCampaign {
  result: CampaignResult;
  previousScore?: number;
  flowStamp: string;
  testsStamp: string;
}

/** What outlasts a restart. */
export interface Results {
  verdicts: [scenario: string, KeptVerdict][];
  campaign?: KeptCampaign;
}

export interface Work {
  signal: AbortSignal;
  /** Runs a part of the work that Cancel asks to wind up, so that it keeps what it has. A second Cancel ends it. */
  interruptible<Result>(part: (interrupt: AbortSignal) => Promise<Result>): Promise<Result>;
  report(activity: Activity): void;
}

const sessions = new Map<string, TabSession>();

export function sessionOf(RED: NodeAPI, tab: string): TabSession {
  const session = sessions.get(tab) ?? new TabSession(RED, tab);
  sessions.set(tab, session);
  return session;
}

export async function cancel(tab: string): Promise<void> {
  const session = sessions.get(tab);
  if (!session?.interrupt()) await session?.cancel('cancelled');
}

/** For a deploy. A recording stops and saves by itself. */
export function cancelAll(): void {
  for (const session of sessions.values()) if (!session.isRecording) void session.cancel('deployed');
}

export function forgetAllBut(tabs: ReadonlySet<string>): void {
  for (const tab of sessions.keys()) if (!tabs.has(tab)) sessions.delete(tab);
}

export class TabSession {
  /** By the scenario's name. */
  verdicts = new Map<string, KeptVerdict>();
  campaign?: KeptCampaign;
  recorded?: Recorded;
  written?: Written;
  ending?: Ending;
  stopRecording?: () => void;
  private revision = randomUUID();
  private running?: {
    activity: Activity;
    abort: AbortController;
    interrupt?: AbortController;
    ended?: Promise<void>;
  };
  private saved?: SavedResults;
  private throttle?: NodeJS.Timeout;

  constructor(
    private readonly RED: NodeAPI,
    private readonly tab: string,
  ) {}

  get update(): TabUpdate {
    const { activity, interrupt } = this.running ?? {};
    return {
      tab: this.tab,
      revision: this.revision,
      activity: interrupt?.signal.aborted ? { phase: 'windUp' } : activity,
    };
  }

  /** Takes up the results in a folder: at the first request, and when Node-RED has opened another project. */
  restore(saved: SavedResults): void {
    if (saved.folder === this.saved?.folder) return;
    const { verdicts, campaign } = saved.read();
    [this.saved, this.verdicts, this.campaign] = [saved, new Map(verdicts), campaign];
  }

  get isRecording(): boolean {
    return this.running?.activity.phase === 'record';
  }

  /** Whether an activity that needs workers can start. */
  get canStart(): boolean {
    return !this.running && !this.rival;
  }

  private get rival(): TabSession | undefined {
    return [...sessions.values()].find((session) => session.running && !session.isRecording);
  }

  /** Files must hold still under an activity. */
  checkIdle(): void {
    if (this.running)
      throw new Refusal(409, 'busy', 'Shakedown is busy with this tab. Wait, or cancel that.');
  }

  /** Begins an activity, which goes on after the request is answered. Only recordings run side by side. */
  start(activity: Activity, task: (work: Work) => Promise<void>): void {
    this.checkIdle();
    const rival = activity.phase === 'record' ? undefined : this.rival;
    if (rival)
      throw new Refusal(
        409,
        'busy',
        `Shakedown is busy with the tab "${rival.label}". Wait, or cancel it there.`,
      );
    const running: NonNullable<TabSession['running']> = { activity, abort: new AbortController() };
    const { signal } = running.abort;
    const report = (progress: Activity): void => {
      running.activity = progress;
      this.throttle ??= setTimeout(() => this.publish(), UPDATE_MS);
    };
    const interruptible: Work['interruptible'] = async (part) => {
      const { signal: interrupt } = (running.interrupt = new AbortController());
      try {
        return await part(interrupt);
      } catch (error) {
        if (interrupt.aborted) running.abort.abort({ cause: 'cancelled' } satisfies Ending);
        throw error;
      } finally {
        running.interrupt = undefined;
      }
    };
    this.running = running;
    this.ending = this.written = undefined;
    running.ended = task({ signal, interruptible, report })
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

  /** Asks the activity to wind up. False if it cannot, or has been asked before. */
  interrupt(): boolean {
    const interrupt = this.running?.interrupt;
    if (!interrupt || interrupt.signal.aborted) return false;
    interrupt.abort();
    this.publish();
    return true;
  }

  /** Resolves when its processes are gone. */
  async cancel(cause: 'cancelled' | 'deployed'): Promise<void> {
    this.running?.abort.abort({ cause } satisfies Ending);
    await this.running?.ended;
  }

  /** Saves the results, and has every open editor fetch the tab's state. */
  changed(): void {
    try {
      if (!this.running) this.saved?.write({ verdicts: [...this.verdicts], campaign: this.campaign });
    } catch (error) {
      this.RED.log.warn(`Shakedown could not save the results of "${this.label}": ${messageOf(error)}`);
    }
    this.revision = randomUUID();
    this.publish();
  }

  private get label(): string {
    let label = this.tab;
    this.RED.nodes.eachNode((node) => {
      if (node.id === this.tab) label = (node as { label?: string }).label ?? label;
    });
    return label;
  }

  private publish(): void {
    clearTimeout(this.throttle);
    this.throttle = undefined;
    // Retained, for an editor that lost its connection for a while.
    this.RED.comms.publish(`${TOPIC}/${this.tab}`, this.update, true);
  }
}
