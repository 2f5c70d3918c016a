import type { Node } from 'node-red';
import { formatDuration } from '../../../base/time/duration';
import type { ScenarioLine } from '../../../base/events/event';
import { seededRandom, type Random } from '../../../base/random/seeded';
import { toTagged } from '../../../base/events/tagged';
import type { InputError } from '../../../base/input/input-error';
import type { Json } from '../../../base/input/json';
import { NOT_APPLIED } from '../../../kernel/judge/specification';
import type { Reply, RunObserver, SubjectRun, WatchedOutcome } from '../../../kernel/subject';
import type { FlowClues } from '../clues';
import type { FlowInspection } from '../inspection';
import { ActivityFeed } from './activity';
import { Devices } from './controls/devices';
import { RunErrors } from './errors';
import { Replies, type Answer } from '../mocks/replies';
import type { FlowNode } from '../model/flow-node';
import { FlowFootprint } from './footprint';
import type { MockRun } from '../mocks/mock';
import { KeptStates, type HeadlessHost, type LineWatcher, type SelfWatch } from '../runtime/node-pack';
import type { FlowPlan } from '../plan';
import { nodePoint, wirePoint } from '../model/points';
import { Observations } from './observations';
import type { RunScope } from './scope';
import { WorkMeter } from './work';
import { applyEnvironment } from '../runtime/environment';
import { fileId, type LiveNode, type Message, type SendEvent } from '../runtime/internals';
import type { NodeRed } from '../runtime/node-red';
import { PATIENCE, RealWork } from '../runtime/real-work';
import type { SandboxSupply } from '../runtime/sandbox';
import { VirtualClock } from '../runtime/virtual-clock';
import type { Slice } from '../dependencies/slicer';
import type { FlowWatch } from '../watch';

const MAX_WARNINGS = 50;

/** One scenario on one deployed flow, from deploy to clean-up. */
export class FlowRun implements HeadlessHost, MockRun, SandboxSupply {
  readonly clock: VirtualClock;
  readonly activity?: ActivityFeed;
  private readonly restoreEnvironment: () => void;
  private readonly reached = new Set<string>();
  private readonly warnings: Set<string>;
  private readonly states = new Map<unknown, unknown>();
  private readonly randoms = new Map<string, Random>();
  private readonly constraints: (() => string | undefined)[] = [];
  readonly observations: Observations;
  readonly footprint = new FlowFootprint();
  readonly work = new WorkMeter(this);
  readonly errors: RunErrors;
  readonly devices = new Devices(this);
  readonly unchecked: string[] = [];
  /** It is being cleaned up. */
  hasEnded = false;
  lacksInput?: true;
  clues?: FlowClues;
  inspection?: FlowInspection;
  private messageIds = 0;
  private refusal?: InputError;

  constructor(
    readonly plan: FlowPlan,
    readonly flow: FlowNode[],
    readonly nodeRed: NodeRed,
    readonly job: SubjectRun,
    private readonly observer: RunObserver,
    readonly scope: RunScope,
    readonly watch?: FlowWatch,
    readonly slice?: Slice,
  ) {
    this.warnings = new Set(plan.warnings);
    this.errors = new RunErrors(this, observer);
    this.observations = new Observations(plan, observer, (heard) => this.devices.hear(heard));
    if (observer.activity) {
      this.activity = new ActivityFeed(
        plan,
        () => this.clock.now,
        (activity) => this.isOver || observer.activity?.(activity),
      );
    }
    this.restoreEnvironment = applyEnvironment(job.settings);
    const gaveUp = (types: string[]): void =>
      this.warnOnce(
        `real work (${types.join(', ')}) was not over after ${formatDuration(PATIENCE)}, so the run went on without it`,
      );
    this.clock = new VirtualClock(
      job.settings.start,
      {
        step: () => this.step(),
        moved: (time) => this.moved(time),
        threw: (error) => this.errors.uncaught(error),
      },
      plan.doesRealWork ? new RealWork(gaveUp) : undefined,
    );
  }

  /** Has `drive` take the run to its end, and cleans up after it. */
  async execute(drive: (run: FlowRun) => Promise<void>): Promise<WatchedOutcome> {
    try {
      await drive(this);
      if (this.refusal) throw this.refusal;
      return {
        work: this.work.total,
        runaway: this.work.runaway,
        reached: this.job.coverage ? [...this.reached] : undefined,
        ...this.clues?.outcome(this.reached, this.plan),
        evidence: this.inspection?.evidence,
        // A stall was timed and not counted, so it may not repeat.
        footprint: this.work.hasStalled ? undefined : this.footprint.outcome(),
        // A run that was cut short proves nothing.
        ...(!this.isOver && this.watch?.outcome(this.reached)),
        constraints: (this.scope.part ? [] : this.constraints).map((failure) => failure() ?? null),
        unchecked: this.unchecked,
        lacksInput: this.lacksInput,
        runtime: `Node-RED ${this.nodeRed.version}`,
        overruled: this.devices.wereOverruled || undefined,
        notes: [
          ...this.plan.notes,
          ...this.devices.notes,
          ...(this.scope.part && this.constraints.length > 0 ? [NOT_APPLIED] : []),
        ],
        warnings: [...this.warnings],
      };
    } finally {
      this.hasEnded = true;
      this.clock.halt();
      const stopping = this.nodeRed.stop({ keepPersistent: false });
      await this.clock.runThrough(stopping).finally(() => this.clock.uninstall());
      this.restoreEnvironment();
    }
  }

  /** The nodes that this run may start. */
  get nodes(): FlowNode[] {
    return (this.scope.part ?? this.plan).flow;
  }

  isOutOfFocus({ id }: FlowNode): boolean {
    return this.scope.part?.has(id) === false;
  }

  /** False for a node that runs only to support a focus. */
  judges(node: { id: string; _alias?: string }): boolean {
    return this.scope.part?.judges(node) ?? true;
  }

  /** Shows a scenario's event to the specification, and says whether the run still wants it. */
  admit(line: ScenarioLine): boolean {
    this.activity?.input(line);
    this.work.beginInstant();
    this.observations.input(line);
    return this.step();
  }

  get isOver(): boolean {
    if (this.hasEnded || this.observer.stopped || this.slice?.strayed || this.inspection?.lineage.loop)
      return true;
    return this.work.runaway !== undefined || this.refusal !== undefined;
  }

  // What the clock and the runtime report.

  private step(): boolean {
    if (this.hasEnded) return true;
    this.work.step();
    if (this.isOver) this.clock.halt();
    this.observer.progress(this.work.busyPlace);
    return !this.isOver;
  }

  private moved(time: number): void {
    this.work.beginInstant();
    if (!this.isOver) this.observer.advance(time);
  }

  /** False keeps the message from the node. */
  receiving(node: LiveNode, msg: Message, refusal?: InputError): boolean {
    this.work.busyNode = node;
    this.refusal ??= refusal;
    this.footprint.received(fileId(node), node.type, msg);
    if (this.isOver) return false;
    this.observer.progress(this.work.busyPlace);
    if (this.job.coverage || this.watch) this.reach(nodePoint(fileId(node)));
    this.watch?.received(node, msg, this.clock.now);
    this.inspection?.received(node, msg);
    this.clues?.received(node, msg);
    this.activity?.receiving(node, msg);
    return true;
  }

  /** False stops the messages. */
  sending(events: SendEvent[]): boolean {
    if (!this.hasEnded && !this.work.affords(events)) return false;
    this.activity?.sending(events);
    this.inspection?.sending(events);
    if (this.slice) for (const { destination } of events) this.slice.sendsTo(destination.id);
    return true;
  }

  delivering({ msg, source, destination }: SendEvent): void {
    this.footprint.sent(source.node.type, msg);
    this.inspection?.lineage.delivering(msg);
    if (!(this.job.coverage || this.watch) || !destination.node) return;
    this.reached.add(nodePoint(fileId(source.node)));
    this.reach(wirePoint(fileId(source.node), source.port, fileId(destination.node)));
  }

  // What function code and core nodes draw on.

  reach(point: string): void {
    if (this.hasEnded) return;
    this.reached.add(point);
    this.watch?.count(point);
  }

  look(site: number, read: (name: string) => unknown): void {
    if (!this.hasEnded) this.watch?.look(site, read);
  }

  listenerOf(nodeId: string): object | undefined {
    return this.clues?.codeListener(nodeId);
  }

  loop(): void {
    if (!this.hasEnded) this.work.loop();
  }

  randomFor(nodeId: string): Random {
    const random = this.randoms.get(nodeId) ?? seededRandom(this.job.settings.seed, nodeId);
    this.randoms.set(nodeId, random);
    return random;
  }

  random(): number {
    // A timer draws on the numbers of whichever node was busy last.
    this.footprint.entangle();
    return this.randomFor(this.work.busyNode.id)();
  }

  nextMessageId(): string {
    return (++this.messageIds).toString(16).padStart(16, '0');
  }

  // What mocks and our own nodes call.

  output(node: Node, data: unknown, reply?: Reply): void {
    if (this.isOver || (node.type === 'debug' && this.scope.debug?.has(fileId(node)) === false)) return;
    const event = {
      time: this.clock.now,
      channel: this.plan.channels.of(fileId(node)),
      data: toTagged(data),
    };
    if (this.judges(node)) {
      this.footprint.shown(event.data);
      this.activity?.at('output', node, data);
      this.inspection?.output(node, data, event);
      this.observer.output(event, reply);
    }
    this.observations.output(event, node);
  }

  request(node: Node, data: unknown, onAnswer: (answer: Answer) => void, patience?: number): void {
    this.output(node, data);
    this.shared(Replies).ask(fileId(node), toTagged(data), onAnswer, patience);
  }

  kept(): KeptStates {
    return this.shared(KeptStates);
  }

  hasScenario(): boolean {
    return this.job.scenario !== undefined;
  }

  now(): number {
    return this.clock.now;
  }

  useProbes(monitor?: Node): void {
    this.observations.probes.add(monitor && { id: fileId(monitor), name: monitor.name });
  }

  probe(event: Json, monitor?: Node): void {
    if (!this.isOver) this.observations.probe(event, monitor && fileId(monitor), this.clock.now);
  }

  watchLines(watcher: LineWatcher): () => void {
    return this.observations.watch(watcher);
  }

  watching(node: Node, setting: string): SelfWatch | undefined {
    return this.watch?.selfWatching.begin(fileId(node), setting);
  }

  constraint(failure: () => string | undefined): void {
    this.constraints.push(failure);
  }

  warn(node: { id: string; _alias?: string }, text: string): void {
    this.nodeRed.dormant.spoke(node);
    if (this.judges(node)) this.warnOnce(node.id ? `${this.plan.placeOf(fileId(node))}: ${text}` : text);
  }

  warnOnce(text: string): void {
    if (!this.hasEnded && this.warnings.size < MAX_WARNINGS) this.warnings.add(text);
  }

  shared<State>(kind: new () => State): State {
    if (!this.states.has(kind)) this.states.set(kind, new kind());
    return this.states.get(kind) as State;
  }

  instancesOf(node: FlowNode): LiveNode[] {
    if (this.slice?.isForeign(node)) return [];
    this.footprint.wake(node.id);
    return this.plan.instanceIds(node).flatMap((id) => this.nodeRed.getNode(id) ?? []);
  }
}
