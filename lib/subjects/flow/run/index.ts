import type { Node } from 'node-red';
import { formatDuration } from '../../../base/time/duration';
import type { ScenarioLine } from '../../../base/events/event';
import { seededRandom, type Random } from '../../../base/random/seeded';
import { toTagged } from '../../../base/events/tagged';
import type { InputError } from '../../../base/input/input-error';
import type { Json } from '../../../base/input/json';
import { NOT_APPLIED } from '../../../kernel/judge/specification';
import type { Reply, RunObserver, SubjectRun, WatchedOutcome } from '../../../kernel/subject';
import { stallOfJob } from '../../../kernel/workers/watchdog';
import type { FlowClues } from '../clues';
import type { FlowInspection } from '../inspection';
import { isWiredNode } from '../model/complete-flow';
import { ActivityFeed } from './activity';
import { Devices } from './controls/devices';
import { Faults } from './controls/faults';
import { Replies, type Answer } from '../mocks/replies';
import type { FlowNode } from '../model/flow-node';
import { FlowFootprint } from './footprint';
import type { MockRun } from '../mocks/mock';
import { KeptStates, type HeadlessHost, type LineWatcher, type SelfWatch } from '../runtime/node-pack';
import type { FlowPlan } from '../plan';
import { nodePoint, wirePoint } from '../model/points';
import { Observations } from './observations';
import type { RunScope } from './scope';
import { applyEnvironment } from '../runtime/environment';
import {
  fileId,
  LOG_LEVEL,
  type LiveNode,
  type LogEntry,
  type Message,
  type SendEvent,
} from '../runtime/internals';
import type { NodeRed } from '../runtime/node-red';
import { PATIENCE, RealWork } from '../runtime/real-work';
import type { SandboxSupply } from '../runtime/sandbox';
import { VirtualClock } from '../runtime/virtual-clock';
import type { Slice } from '../dependencies/slicer';
import type { FlowWatch } from '../watch';

/** More than this in one instant is a storm, whatever the flow. */
export const MAX_STEPS_IN_AN_INSTANT = 500_000;
const LOOP_PASSES_PER_STEP = 100;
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
  readonly devices = new Devices(this);
  readonly unchecked: string[] = [];
  lacksInput?: true;
  clues?: FlowClues;
  inspection?: FlowInspection;
  private busyNode: { id: string; _alias?: string } = { id: '' };
  private messageIds = 0;
  private work = 0;
  private stepsThisInstant = 0;
  private runaway?: string;
  private refusal?: InputError;
  private hasStalled = false;
  private ended = false;

  constructor(
    readonly plan: FlowPlan,
    private readonly flow: FlowNode[],
    readonly nodeRed: NodeRed,
    readonly job: SubjectRun,
    private readonly observer: RunObserver,
    readonly scope: RunScope,
    readonly watch?: FlowWatch,
    readonly slice?: Slice,
  ) {
    this.warnings = new Set(plan.warnings);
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
        threw: (error) => this.uncaught(error),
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
        work: this.work,
        runaway: this.runaway,
        reached: this.job.coverage ? [...this.reached] : undefined,
        ...this.clues?.outcome(this.reached, this.plan),
        evidence: this.inspection?.evidence,
        // A stall was timed and not counted, so it may not repeat.
        footprint: this.hasStalled ? undefined : this.footprint.outcome(),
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
      this.ended = true;
      this.clock.halt();
      const stopping = this.nodeRed.stop({ keepPersistent: false });
      await this.clock.runThrough(stopping).finally(() => this.clock.uninstall());
      this.restoreEnvironment();
    }
  }

  async start(): Promise<void> {
    this.inspection?.lineage.begin('start');
    this.devices.start();
    // Any node may read a tab's or a configuration's settings as it starts.
    const mayWait = !this.job.mutant || this.plan.editsOnlyWiredNodes(this.job.mutant);
    await this.nodeRed.deploy(this.flow, mayWait ? this.plan.passiveNodesIn(this.flow) : []);
    if (this.plan.readsMessageIds) this.footprint.entangle();
    this.wakeAbsentees();
    const { warning } = this.observations.probes;
    if (warning && this.observer.hasSpecification) this.warnOnce(warning);
    this.shared(Faults).attach(this);
    await this.clock.settle();
    if (!this.isOver) this.nodeRed.dormant.started();
    if (!this.devices.flowStarted()) return;
    this.nodeRed.dormant.wakeAll();
    await this.clock.settle();
  }

  /** A node that did not start gets no message, though it might once it is mended or enabled. */
  private wakeAbsentees(): void {
    const { part, isWider } = this.scope;
    // An edit of any of these may change what belongs to the part.
    if (part) return this.footprint.cover(isWider ? undefined : part.flow);
    for (const node of (this.slice ?? this.plan).flow) {
      if (isWiredNode(node) && !this.plan.instanceIds(node).every((id) => this.nodeRed.hasNode(id)))
        this.footprint.wake(node.id);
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
    this.stepsThisInstant = 0;
    this.observations.input(line);
    return this.step();
  }

  get isOver(): boolean {
    if (this.ended || this.observer.stopped || this.slice?.strayed || this.inspection?.lineage.loop)
      return true;
    return this.runaway !== undefined || this.refusal !== undefined;
  }

  // What the clock and the runtime report.

  private step(): boolean {
    if (this.ended) return true;
    this.spend(1);
    if (++this.stepsThisInstant > MAX_STEPS_IN_AN_INSTANT) {
      this.runAway(`more than ${MAX_STEPS_IN_AN_INSTANT} messages in one instant, as from a loop of wires`);
    }
    if (2 * this.stepsThisInstant > MAX_STEPS_IN_AN_INSTANT) this.footprint.entangle();
    if (this.isOver) this.clock.halt();
    this.observer.progress(this.busyPlace);
    return !this.isOver;
  }

  private spend(work: number, owed = 0): void {
    this.work += work;
    if (this.work + owed > (this.job.workLimit ?? Infinity))
      this.runAway(`far more work than ${this.job.mutant ? 'the original does' : 'when it was approved'}`);
  }

  private runAway(cause: string): void {
    this.runaway ??= `${cause}, at ${formatDuration(this.clock.now)} around ${this.busyPlace}`;
  }

  private get busyPlace(): string {
    return this.busyNode.id ? this.plan.placeOf(fileId(this.busyNode)) : 'start-up';
  }

  private moved(time: number): void {
    this.stepsThisInstant = 0;
    if (!this.isOver) this.observer.advance(time);
  }

  /** False keeps the message from the node. */
  receiving(node: LiveNode, msg: Message, refusal?: InputError): boolean {
    this.busyNode = node;
    this.refusal ??= refusal;
    this.footprint.received(fileId(node), node.type, msg);
    if (this.isOver) return false;
    this.observer.progress(this.busyPlace);
    if (this.job.coverage || this.watch) this.reach(nodePoint(fileId(node)));
    this.watch?.received(node, msg, this.clock.now);
    this.inspection?.received(node, msg);
    this.clues?.received(node, msg);
    this.activity?.receiving(node, msg);
    return true;
  }

  sending(events: SendEvent[]): void {
    this.activity?.sending(events);
    this.inspection?.sending(events);
    if (this.slice) for (const { destination } of events) this.slice.sendsTo(destination.id);
  }

  delivering({ msg, source, destination }: SendEvent): void {
    this.footprint.sent(source.node.type, msg);
    this.inspection?.lineage.delivering(msg);
    if (!(this.job.coverage || this.watch) || !destination.node) return;
    this.reached.add(nodePoint(fileId(source.node)));
    this.reach(wirePoint(fileId(source.node), source.port, fileId(destination.node)));
  }

  logged(entry: LogEntry): void {
    const node = entry.id === undefined ? this.busyNode : { ...entry, id: entry.id };
    this.nodeRed.dormant.spoke(node);
    // It takes as long as a message, as Node-RED makes a stack for each.
    if (entry.id !== undefined && !this.ended) this.spend(1);
    if (entry.level <= LOG_LEVEL.error) this.uncaught(entry.msg, node);
    // Node-RED says so at every start, of credentials that we never give it.
    else if (entry.msg !== 'nodes.credentials.unencrypted') this.warn(node, logText(entry.msg));
  }

  uncaught(error: unknown, node = this.busyNode): void {
    // An error that names no node may be any node's.
    if (node === this.busyNode) this.nodeRed.dormant.spoke();
    if (this.isOver || !this.judges(node)) return;
    // With no node of its own, an error is laid on whichever was busy last.
    if (node === this.busyNode) this.footprint.entangle();
    this.footprint.shown(logText(error));
    const element = fileId(node);
    const place = element ? this.plan.placeOf(element) : 'the flow';
    this.inspection?.failed(element, logText(error));
    this.observer.error({
      time: this.clock.now,
      element,
      channel: this.plan.channels.of(element),
      place,
      message: logText(error),
    });
  }

  deviceError(name: string, message: string): void {
    if (this.isOver) return;
    this.footprint.entangle();
    this.observer.error({ time: this.clock.now, element: name, place: `the device "${name}"`, message });
  }

  // What function code and core nodes draw on.

  reach(point: string): void {
    if (this.ended) return;
    this.reached.add(point);
    this.watch?.count(point);
  }

  look(site: number, read: (name: string) => unknown): void {
    if (!this.ended) this.watch?.look(site, read);
  }

  listenerOf(nodeId: string): object | undefined {
    return this.clues?.codeListener(nodeId);
  }

  loop(): void {
    if (this.ended) return;
    // Each message on its way will be a step, so a loop that sends need not run to the limit by itself.
    this.spend(1 / LOOP_PASSES_PER_STEP, this.clock.hopsDue);
    const stall = stallOfJob();
    if (stall !== undefined) [this.runaway, this.hasStalled] = [stall, true];
    if (this.runaway !== undefined) throw new Error(this.runaway);
  }

  randomFor(nodeId: string): Random {
    const random = this.randoms.get(nodeId) ?? seededRandom(this.job.settings.seed, nodeId);
    this.randoms.set(nodeId, random);
    return random;
  }

  random(): number {
    // A timer draws on the numbers of whichever node was busy last.
    this.footprint.entangle();
    return this.randomFor(this.busyNode.id)();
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
    if (!this.ended && this.warnings.size < MAX_WARNINGS) this.warnings.add(text);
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

function logText(logged: unknown): string {
  if (typeof logged !== 'object' || logged === null) return String(logged);
  if (!('message' in logged)) return JSON.stringify(toTagged(logged));
  const message = String(logged.message);
  const name = 'name' in logged ? String(logged.name) : 'Error';
  return name === 'Error' || message.startsWith(name) ? message : `${name}: ${message}`;
}
