import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { DateTime } from 'luxon';
import type { NodeAPI } from 'node-red';
import type { ScenarioFile } from '../../../base/events/scenario-files';
import { isScenarioName } from '../../../base/events/scenario-name';
import { InputError, messageOf } from '../../../base/input/input-error';
import { toJsonLines } from '../../../base/input/json';
import { loadShapes } from '../../../base/secrets';
import type { NodePack } from '../runtime/node-pack';
import type { SendEvent } from '../runtime/internals';
import { Capture } from './capture';
import { folderWithin, saveNew } from './files';
import { folderOfTab } from './folder';
import { Log, type Limits } from './log';
import { Lulls } from './capture/quiet-periods';
import { Stalls } from './capture/stalls';
import { captureScene, type Scene } from './capture/initial-state';
import { Script } from './script';
import { LiveErrors } from './capture/live-errors';
import { LiveTab } from './tab';

export interface RecordOptions {
  /** An id or label. */
  tab: string;
  /** The folder that the recording must stay in. By default the user directory. */
  within?: string;
  /** From that folder. By default `scenarios/TAB`. */
  folder?: string;
  /** By default the date and time. */
  name?: string;
  limits: Limits;
  /** The names of variables and fields whose values may be saved, though they look like secrets. */
  notSecret?: string[];
  /** Hears the number of inputs and outputs so far, first when the recording has begun. */
  onProgress?(events: number): void;
}

export type StopCause = 'request' | 'events' | 'bytes' | 'time' | 'deploy' | 'failure';

export interface SavedRecording {
  tab: LiveTab;
  script: Script;
  scenario: ScenarioFile;
  userDir: string;
  inputs: number;
  duration: number;
  stoppedBy: StopCause;
  warnings: string[];
}

/** How long to wait for a lull on a tab that is never still. */
const PATIENCE = 1000;
const HOOKS = ['onSend', 'onReceive', 'postReceive', 'onComplete'] as const;

type HookEvent = SendEvent[] | { destination: { id: string } } | { node: { id: string } };

function nodesIn(event: HookEvent): string[] {
  if (Array.isArray(event))
    return event.flatMap(({ source, destination }) => [source.node.id, destination.id]);
  return ['node' in event ? event.node.id : event.destination.id];
}

/** One recording of a live tab. It holds hooks from its creation until it stops, and at no other time. */
export class Recorder {
  /** Resolves when the files are written, whatever stopped the recording. */
  readonly saved: Promise<SavedRecording>;
  private readonly tab: LiveTab;
  private readonly userDir: string;
  private readonly label = `shakedown-${randomUUID()}`;
  private readonly lulls = new Lulls(() => this.guarded(() => this.atLull()));
  private readonly warnings: string[] = [];
  private readonly timers: NodeJS.Timeout[] = [];
  private take?: { log: Log; scene: Scene; errors: LiveErrors; stalls: Stalls; capture: Capture };
  private stopping?: StopCause;
  private resolve?: (cause: StopCause) => void;

  constructor(
    private readonly RED: NodeAPI,
    pack: NodePack,
    private readonly options: RecordOptions,
  ) {
    this.tab = new LiveTab(RED, options.tab, pack);
    if (this.tab.nodes.size === 0) throw new InputError(`nothing is running on the tab "${this.tab.label}"`);
    const name = options.name || DateTime.now().toFormat('yyyy-LL-dd-HHmmss', { numberingSystem: 'latn' });
    if (!isScenarioName(name))
      throw new InputError(
        `"${name}" cannot name a recording; use letters, digits, spaces, "-", "_" and "."`,
      );
    this.userDir = options.within ?? RED.settings.userDir ?? process.cwd();
    const folder =
      options.folder || `scenarios/${folderOfTab(path.join(this.userDir, 'scenarios'), this.tab).name}`;
    folderWithin(this.userDir, folder);
    // Saving waits for the hook that hit a limit to return, so that its message goes on first.
    this.saved = new Promise<StopCause>((resolve) => (this.resolve = resolve)).then(async (cause) => {
      await loadShapes();
      return this.save(folder, name, cause);
    });

    const hooks = RED.hooks as unknown as { add(name: string, hook: (event: never) => void): void };
    // Node-RED drops the message if a hook throws or returns false, and waits for one that takes two arguments.
    for (const hook of HOOKS)
      hooks.add(`${hook}.${this.label}`, (event) => this.guarded(() => this.hear(hook, event)));
    RED.events.on('flows:stopping', this.onDeploy);
    this.lulls.stir();
    this.after(PATIENCE, () => void this.begin());
  }

  /** Stops when the messages now on their way have arrived. */
  stop(cause: StopCause = 'request'): void {
    if (this.stopping || !this.resolve) return;
    this.stopping = cause;
    this.lulls.stir();
    this.after(PATIENCE, () => this.end(cause));
  }

  private readonly onDeploy = (): void => this.end('deploy');

  private hear(hook: (typeof HOOKS)[number], event: never): void {
    if (nodesIn(event).some((id) => this.tab.nodes.has(id))) this.lulls.stir();
    this.take?.capture[hook](event);
    if (this.take?.log.exceeded) this.end(this.take.log.exceeded);
  }

  private atLull(): void {
    const log = this.begin();
    // What is traced a moment after its hook is first weighed here.
    if (log.exceeded) return this.end(log.exceeded);
    log.markLull();
    this.options.onProgress?.(log.events);
    if (this.stopping) this.end(this.stopping);
  }

  private begin(): Log {
    if (this.take) return this.take.log;
    const scene = captureScene(this.tab);
    const log = new Log(this.options.limits);
    log.weigh([scene.lines, scene.earlyLines]);
    const capture = new Capture(this.tab, log, (task) => this.guarded(task));
    this.take = { log, scene, capture, errors: new LiveErrors(this.tab), stalls: new Stalls() };
    this.after(this.options.limits.milliseconds, () => this.stop('time'));
    return log;
  }

  private end(cause: StopCause): void {
    this.RED.hooks.remove(`*.${this.label}`);
    this.RED.events.off('flows:stopping', this.onDeploy);
    this.lulls.close();
    this.timers.forEach(clearTimeout);
    this.take?.capture.close();
    this.take?.errors.close();
    this.take?.stalls.close();
    this.resolve?.(cause);
    this.resolve = undefined;
  }

  private save(folder: string, name: string, stoppedBy: StopCause): SavedRecording {
    if (!this.take)
      throw new Error(`the recording stopped before it began. ${this.warnings.join('; ')}`.trim());
    const { tab, userDir } = this;
    const { log, scene, errors, stalls } = this.take;
    const duration = log.cut();
    const script = new Script(tab, {
      scene,
      entries: log.entries,
      start: log.start,
      length: duration,
      longestStall: stalls.longest,
      errors: errors.nodeIds,
      notSecret: this.options.notSecret,
    });
    const [lines, trace] = [toJsonLines(script.scenario()), toJsonLines(script.trace)];
    const scenario = saveNew(folderWithin(userDir, folder), name, lines, trace);
    const inputs = log.entries.filter(({ kind }) => kind === 'input').length;
    const warnings = [...this.warnings, ...scene.warnings];
    return { tab, script, scenario, userDir, inputs, duration, stoppedBy, warnings };
  }

  private after(milliseconds: number, task: () => void): void {
    this.timers.push(setTimeout(() => this.guarded(task), milliseconds));
  }

  private guarded(task: () => void): void {
    try {
      task();
    } catch (error) {
      this.warnings.push(messageOf(error));
      this.end('failure');
    }
  }
}
