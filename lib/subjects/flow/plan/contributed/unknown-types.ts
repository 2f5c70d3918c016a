// The types that have no mock and no choice. Their nodes run confined if they can, and are stand-ins if not.
import type { Node } from 'node-red';
import { InputError } from '../../../../base/input/input-error';
import { seededRandom } from '../../../../base/random/seeded';
import { addTo } from '../../../../base/structures/groups';
import { isWiredNode } from '../../model/complete-flow';
import { objectsIn } from '../../model/flow-map';
import type { FlowNode } from '../../model/flow-node';
import type { Mock } from '../../mocks/mock';
import { STAND_IN, standIn, swallowed } from '../../mocks/stand-in';
import { ConfinedPackage } from '../../runtime/confined/modules';
import { fileId, type Message } from '../../runtime/internals';
import type { NodeRed } from '../../runtime/node-red';
import { RealWork } from '../../runtime/real-work';
import { Silences } from '../../runtime/silences';
import { VirtualClock } from '../../runtime/virtual-clock';
import { ConfinedNodes, type ConfinedFile, type ConfinedHost } from './confined-nodes';
import type { Credentials } from './credentials';
import type { ContributedRun } from './guard';
import { installAdvice } from './missing';
import type { InstalledPackage } from './packages';
import { takesInput } from './real-nodes';
import { configurationsIn } from './references';
import { installedTypes, type NodeConstructor, type NodeFile } from './user-dir';

const TRIAL = { start: Date.UTC(2024, 0, 1), milliseconds: 5000, steps: 2000 };
const ignore = (): void => {};

export interface Surroundings {
  flow: FlowNode[];
  /** With the tabs that are not under test. */
  whole: FlowNode[];
  folders: string[];
  /** The types that have a mock or are the user's choice to load. The rest of their packages is not loaded. */
  taken: ReadonlySet<string>;
  /** If given, only these may run. */
  realPackages?: string[];
}

/** Why a run has replaced nodes that began as real ones, by their ids. */
class Replaced extends Map<string, string> {}

/** The stand-ins for want of credentials that have neither got nor sent a message. The real node might have sent. */
class Idle extends Set<string> {
  watch(node: Node): void {
    this.add(fileId(node));
    for (const name of ['send', 'receive'] as const) {
      const original = node[name].bind(node);
      node[name] = (msg: never): void => (this.delete(fileId(node)), original(msg));
    }
  }
}

export class UnknownTypes implements Mock {
  /** Why a node is a stand-in in every run, by its id, if more can be said than that its type is unknown. */
  readonly reasons = new Map<string, string>();
  /** The nodes that each run starts as real ones, by id. */
  readonly real = new Map<string, FlowNode>();
  private readonly files = new Map<NodeFile, ConfinedFile>();
  private readonly withConfigs: (node: FlowNode) => FlowNode[];
  private readonly dependents = new Map<string, string[]>();
  /** The stand-ins that would hold logic if they had their credentials. */
  private readonly wanting = new Set<string>();
  private started?: ConfinedNodes;
  private run?: () => ContributedRun;

  constructor(
    readonly types: string[],
    private readonly around: Surroundings,
  ) {
    this.withConfigs = configurationsIn(around.flow);
  }

  get packages(): InstalledPackage[] {
    return [...new Set(this.filesFor([...this.real.values()]).map(([{ from }]) => from))];
  }

  /** `open` has done it. */
  register(): void {}

  input(node: Node, message: Message): boolean {
    const receives = this.started?.isReal(node) === true && takesInput(node);
    if (receives) node.receive(message);
    return receives;
  }

  isPassive({ id }: FlowNode): boolean {
    return !this.wanting.has(id);
  }

  unanswered({ id, type }: FlowNode): string {
    return swallowed(type, this.reasons.get(id) ?? this.run?.().shared(Replaced).get(id));
  }

  /** Says what the run could not check, once its scenario is over. */
  finish(run: ContributedRun): void {
    for (const id of run.shared(Idle))
      if (!run.shared(Silences).has(id) && run.judges({ id }))
        run.unchecked.push(`${run.plan.placeOf(id)}: it did not run, as it ${this.reasons.get(id)}`);
  }

  async open(nodeRed: NodeRed, run: () => ContributedRun, credentials: Credentials): Promise<void> {
    if (this.types.length === 0) return;
    let current: ContributedRun | undefined;
    standIn.register({ nodeRed, run: () => (current ?? TRIAL_RUN) as never });
    const StandIn = nodeRed.constructorOf(STAND_IN) as NodeConstructor;
    const create = (config: FlowNode): Node => {
      const id = fileId(config);
      const isReal = this.real.has(id) && !current?.shared(Replaced).has(id);
      const node = (isReal ? this.started?.create(config) : undefined) ?? new StandIn(config);
      if (this.wanting.has(id)) current?.shared(Idle).watch(node);
      return node;
    };
    for (const type of this.types) {
      nodeRed.api.nodes.registerType(type, function (config: FlowNode) {
        return create(config);
      } as never);
    }

    await this.choose(nodeRed);
    const ends = endsOf(this.around.flow);
    const host = {
      util: nodeRed.api.util,
      events: nodeRed.api.events,
      prototype: Object.getPrototypeOf(StandIn.prototype) as object,
      credentials,
      standIn: (config: FlowNode) => new StandIn(config),
      endsFlow: (id: string) => ends.has(id),
      dependents: (id: string) => this.dependents.get(id) ?? [id],
    };
    if (this.real.size > 0) await this.tryOut(nodeRed, host);
    this.dropUnused(credentials);
    this.checkPackages();
    this.run = run;
    nodeRed.lifecycle = {
      starting: async (flow) => {
        const active = (current = run());
        const files = this.filesFor(flow.filter(({ id }) => this.real.has(id)));
        if (files.length === 0) return;
        const replaced = (id: string, why: string, hasActed: boolean): void =>
          this.replaced(active, id, why, hasActed && !ends.has(id));
        this.started = new ConfinedNodes(
          files.map(([, file]) => file),
          { ...host, run: active, clock: active.clock, replaced },
        );
        await this.started.load();
      },
      stopped: () => this.close(),
    };
  }

  private close(): void {
    this.started?.close();
    this.started = undefined;
  }

  private replaced(run: ContributedRun, id: string, why: string, leavesGap: boolean): void {
    const node = this.real.get(id);
    if (!node || run.shared(Replaced).has(id)) return;
    run.shared(Replaced).set(id, why);
    if (!isWiredNode(node)) return;
    const place = run.plan.placeOf(id);
    run.warnOnce(`${place}: it ${why}, which was denied, and a stand-in took its place`);
    if (!leavesGap || !run.judges({ id })) return;
    run.unchecked.push(
      `${place}: it ran for real until it ${why}, so the rest of what it would do is not known; ` +
        `choose --node "${node.type}=script", "${node.type}=pass" or "${node.type}=real"`,
    );
  }

  private filesFor(nodes: FlowNode[]): [NodeFile, ConfinedFile][] {
    const inUse = new Set(nodes.map(({ type }) => type));
    return [...this.files].filter(([, { types }]) => types.some((type) => inUse.has(type)));
  }

  /** Finds the nodes that are installed, with all the configuration nodes that they refer to. */
  private async choose(nodeRed: NodeRed): Promise<void> {
    const { flow, whole, folders, taken, realPackages } = this.around;
    const nodes = flow.filter(({ type }) => this.types.includes(type));
    const installed = installedTypes(folders);
    const barred = new Set([...taken].map((type) => installed.get(type)?.from));
    const mayRun = ({ type }: FlowNode): boolean => {
      const from = installed.get(type)?.from;
      if (!from || barred.has(from) || !this.types.includes(type)) return false;
      return realPackages?.includes(from.spec) ?? true;
    };
    const advice = new Map(
      this.types.map((type) => [type, installed.has(type) ? undefined : installAdvice(type, whole, folders)]),
    );
    for (const { id, type } of nodes)
      if (advice.get(type)) this.reasons.set(id, `is not installed; ${advice.get(type)}`);

    const runnable = nodes.filter(mayRun).filter((node) => this.withConfigs(node).every(mayRun));
    const wired = runnable.filter(isWiredNode);
    const packages = new Set(wired.flatMap(this.withConfigs).map(({ type }) => installed.get(type)?.from));
    const codes = new Map<InstalledPackage, ConfinedPackage>();
    for (const node of runnable) {
      const nodeFile = installed.get(node.type) as NodeFile;
      const { from, file } = nodeFile;
      if (!packages.has(from)) continue;
      this.real.set(node.id, node);
      for (const { id } of this.withConfigs(node)) addTo(this.dependents, id, node.id);
      const code = codes.get(from) ?? new ConfinedPackage(from.holds);
      codes.set(from, code);
      const entry = this.files.get(nodeFile) ?? { file, types: [], code, api: await nodeRed.apiFor(file) };
      if (!entry.types.includes(node.type)) entry.types.push(node.type);
      this.files.set(nodeFile, entry);
    }
  }

  /**
   * Starts the nodes with no wires and gives each a message, the same way in every worker. Those that reach out here
   * are stand-ins from the start of every run, so that their packages need not be loaded again.
   */
  private async tryOut(nodeRed: NodeRed, host: Omit<ConfinedHost, 'clock' | 'replaced'>): Promise<void> {
    const replaced = (id: string, why: string): void => {
      for (const dependent of host.dependents(id))
        if (this.real.delete(dependent)) this.reasons.set(dependent, why);
    };
    let steps = 0;
    const step = (): boolean => ++steps < TRIAL.steps || (clock.halt(), false);
    const listener = { step, moved: ignore, threw: ignore };
    const clock: VirtualClock = new VirtualClock(TRIAL.start, listener, new RealWork(ignore));
    const [{ random }, { util }] = [Math, nodeRed.api];
    Math.random = seededRandom(0);
    process.on('unhandledRejection', ignore).on('uncaughtException', ignore);
    // Twice, as every run loads them again, and that can fail where the first time did not.
    for (let pass = 0; pass < 2; pass += 1) {
      this.close();
      const files = this.filesFor([...this.real.values()]).map(([, file]) => file);
      const started = (this.started = new ConfinedNodes(files, { ...host, clock, replaced }));
      await started.load();
      for (const { id, type } of this.real.values())
        if (started.failures.has(type)) replaced(id, started.failures.get(type) as string);
    }
    for (const node of this.real.values()) {
      const declared = this.started?.types.get(node.type)?.credentials ?? {};
      const want = host.credentials.claim(node, declared);
      if (!want) continue;
      // A password is for a service, and a stand-in is right for that.
      const isLogic = Object.values(declared).every(({ type }) => type !== 'password');
      for (const id of host.dependents(node.id)) {
        const user = this.real.get(id);
        if (isLogic && user && isWiredNode(user) && !host.endsFlow(id)) this.wanting.add(id);
      }
      replaced(node.id, want);
    }
    await nodeRed.deploy(unwired([...this.real.values()]));
    await clock.settle();
    for (const id of this.real.keys()) {
      nodeRed.getNode(id)?.receive({ _msgid: util.generateId(), topic: 'test', payload: 1 });
      await clock.settle();
    }
    await clock.advanceTo(TRIAL.milliseconds);
    steps = -Infinity;
    await clock.runThrough(nodeRed.stop({ keepPersistent: false }));
    await clock.settle();
    this.close();
    process.off('unhandledRejection', ignore).off('uncaughtException', ignore);
    Math.random = random;
    clock.uninstall();
  }

  /** Configuration nodes that only stand-ins use need not start, and no stand-in keeps its credentials. */
  private dropUnused(credentials: Credentials): void {
    const wired = [...this.real.values()].filter(isWiredNode);
    const needed = new Set(wired.flatMap(this.withConfigs));
    const codes = new Set(this.filesFor([...needed]).map(([, { code }]) => code));
    for (const node of this.real.values()) {
      // One that nothing refers to may still serve its package.
      const isFree = this.dependents.get(node.id)?.length === 1;
      const serves = isFree && this.filesFor([node]).some(([, { code }]) => codes.has(code));
      if (!needed.has(node) && !serves) this.real.delete(node.id);
    }
    for (const id of this.dependents.keys()) if (!this.real.has(id)) credentials.release(id);
  }

  /** A worker on a queue that lacks one would judge mutants by a stand-in. */
  private checkPackages(): void {
    const found = this.packages.map(({ spec }) => spec);
    const absent = this.around.realPackages?.filter((spec) => !found.includes(spec)) ?? [];
    if (absent.length > 0)
      throw new InputError(
        `the campaign runs packages that this worker lacks; run "npm install ${absent.join(' ')}" in its user directory`,
      );
  }
}

/** A stand-in of the trial speaks to nobody. */
const TRIAL_RUN = { output: ignore, warn: ignore, shared: (Kind: new () => unknown) => new Kind() };

function unwired(nodes: FlowNode[]): FlowNode[] {
  const tab = { id: 'shakedown-trial', type: 'tab' };
  const place = (node: FlowNode): FlowNode =>
    isWiredNode(node)
      ? { ...node, z: tab.id, g: '', wires: node.wires?.map(() => []) ?? [] }
      : { ...node, z: '' };
  return [tab, ...nodes.map(place)];
}

/** The nodes after which nothing is wired. One that is wired to its subflow's output has no wire of its own. */
function endsOf(flow: FlowNode[]): Set<string> {
  const leaving = new Set(
    flow
      .flatMap(({ out, status }) => [...objectsIn(out), ...objectsIn([status ?? null])])
      .flatMap(({ wires }) => objectsIn(wires).map(({ id }) => id)),
  );
  return new Set(flow.flatMap(({ id, wires = [] }) => (wires.flat().length || leaving.has(id) ? [] : id)));
}
