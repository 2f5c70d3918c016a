// Loads installed packages for one start of a flow, and makes their nodes.
import type { Node, NodeAPI } from 'node-red';
import { messageOf } from '../../../../base/input/input-error';
import type { FlowNode } from '../../model/flow-node';
import { saveGlobals } from '../../runtime/confined/globals';
import type { ConfinedPackage } from '../../runtime/confined/modules';
import { confinedApi } from '../../runtime/confined/node-api';
import { owners, type Owner } from '../../runtime/confined/owner';
import { fileId } from '../../runtime/internals';
import type { VirtualClock } from '../../runtime/virtual-clock';
import type { Credentials, Declared } from './credentials';
import { Guard, type GuardHost } from './guard';
import { definitionIn, type NodeConstructor, type Registration } from './user-dir';

const MOST_TIMERS_WHILE_LOADING = 100;

/** A package's file, and the types in the flow that it defines. */
export interface ConfinedFile {
  file: string;
  types: string[];
  code: ConfinedPackage;
  api: NodeAPI;
}

export interface ConfinedHost extends Omit<GuardHost, 'denied'> {
  clock: VirtualClock;
  credentials: Credentials;
  events: NodeAPI['events'];
  /** That of every node of the runtime. */
  prototype: object;
  /** The ids of the nodes that cannot run without this one, and its own. */
  dependents(nodeId: string): string[];
  /** `why` follows "it", as "tried to start a process" does. */
  replaced(nodeId: string, why: string, hasActed: boolean): void;
}

export class ConfinedNodes {
  readonly types = new Map<string, { definition: NodeConstructor; credentials?: Declared }>();
  /** Why a type cannot run, by type. */
  readonly failures = new Map<string, string>();
  private readonly guards = new Map<string, Guard>();
  private readonly guardHost: GuardHost;
  private readonly restoreGlobals: () => void;
  private isClosed = false;

  constructor(
    private readonly files: ConfinedFile[],
    private readonly host: ConfinedHost,
  ) {
    this.guardHost = { ...host, denied: (config, attempt) => this.replace(config, `tried to ${attempt}`) };
    this.restoreGlobals = saveGlobals([process, host.events]);
  }

  async load(): Promise<void> {
    // Libraries that find no language here ask a process for it.
    const { LANG } = process.env;
    process.env.LANG ??= 'en_US.UTF-8';
    for (const file of this.files) await this.loadFile(file);
    if (LANG === undefined) delete process.env.LANG;
  }

  /** Nothing, if the node is to be a stand-in. */
  create(config: FlowNode): Node | undefined {
    const failure = this.failures.get(config.type);
    if (failure) this.replace(config, failure);
    const definition = this.types.get(config.type)?.definition;
    if (failure || !definition) return undefined;
    const guard = new Guard(config, this.guardHost);
    this.guards.set(config.id, guard);
    try {
      const node = owners.run(guard, () => new definition(config));
      return guard.isDenied ? undefined : node;
    } catch (error) {
      if (guard.isDenied) return undefined;
      throw error;
    }
  }

  isReal(node: Node): boolean {
    return this.guards.get(node.id)?.standsIn === false;
  }

  close(): void {
    this.isClosed = true;
    for (const guard of this.guards.values()) guard.isDenied = true;
    for (const { code } of this.files) code.forget();
    this.restoreGlobals();
  }

  private replace(config: FlowNode, why: string): void {
    if (this.isClosed) return;
    for (const id of this.host.dependents(fileId(config))) {
      const guards = [...this.guards.values()].filter((guard) => fileId(guard.config) === id);
      this.host.replaced(
        id,
        why,
        guards.some(({ hasActed }) => hasActed),
      );
      for (const guard of guards) guard.replace();
    }
  }

  private fail(types: string[], why: string): void {
    for (const type of types) if (!this.failures.has(type)) this.failures.set(type, why);
    for (const { config, isDenied } of this.guards.values())
      if (!isDenied && types.includes(config.type)) this.replace(config, why);
  }

  private async loadFile({ file, types, code, api }: ConfinedFile): Promise<void> {
    const fail = (why: string): void => this.fail(types, why);
    const hasFailed = (): boolean => types.some((type) => this.failures.has(type));
    const ofPackage = this.files.flatMap((other) => (other.code === code ? other.types : []));
    code.onStray = (attempt) => this.fail(ofPackage, `tried to ${attempt}`);
    const timers: (() => void)[] = [];
    let isLoaded = false;
    const isOver = (): boolean => hasFailed() || (isLoaded && types.every((type) => this.types.has(type)));
    const loading: Owner = {
      get isDenied() {
        return hasFailed();
      },
      deny: (attempt) => fail(`tried to ${attempt}`),
      timerSet: (fire) => void (isOver() || timers.push(fire)),
    };
    const RED = confinedApi(api, code, file, this.nodesApi(api));
    owners
      .run(loading, async () => definitionIn(code.requireFrom(file)(file))(RED))
      .then(
        () => (isLoaded = true),
        (error: unknown) => fail(`does not load (${messageOf(error).split('\n')[0]})`),
      );
    await this.host.clock.settle();
    // Loading takes no time on the flow's clock.
    for (let fired = 0; !isOver() && timers.length > 0 && fired < MOST_TIMERS_WHILE_LOADING; fired += 1) {
      timers.shift()?.();
      await this.host.clock.settle();
    }
    if (hasFailed()) return;
    this.fail(
      types.filter((type) => !this.types.has(type)),
      'is not registered by its package',
    );
  }

  private nodesApi(api: NodeAPI): Partial<NodeAPI['nodes']> {
    const { run, credentials, prototype } = this.host;
    // A node that looks at others needs the whole flow, and ties it together.
    const looksAround = (): void => {
      run?.footprint.entangle();
      if (run?.slice) run.slice.strayed = true;
    };
    return {
      registerType: ((...[type, definition, options]: Registration) => {
        if (this.types.has(type)) return;
        inherit(definition.prototype as object, prototype);
        this.types.set(type, { definition, credentials: options?.credentials });
      }) as never,
      createNode: (node, definition) => {
        const config = definition as unknown as FlowNode;
        credentials.create(api, node, config, this.types.get(config.type)?.credentials);
        this.guards.get(node.id)?.attach(node);
      },
      getNode: (id) => {
        const node = api.nodes.getNode(id);
        if (id && !this.guards.has(node?.id ?? id)) looksAround();
        return node;
      },
      eachNode: (visit) => (looksAround(), api.nodes.eachNode(visit)),
    };
  }
}

/** Puts the runtime's prototype at the root of a type's own, as registering it would. */
function inherit(own: object, root: object): void {
  if (own === root) return;
  const parent = Object.getPrototypeOf(own) as object | null;
  if (parent && parent !== Object.prototype) inherit(parent, root);
  else if (!Object.prototype.isPrototypeOf.call(own, root)) Object.setPrototypeOf(own, root);
}
