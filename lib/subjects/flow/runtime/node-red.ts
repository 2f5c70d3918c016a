import { once } from 'node:events';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import vm from 'node:vm';
import type { NodeAPI } from 'node-red';
import { digest } from '../../../base/structures/digests';
import type { FlowNode } from '../model/flow-node';
import { ContextStores, type ContextSetup, type MakeStore } from './context-stores';
import { LOGIC_NODE_FILES } from './core-nodes';
import { DormantNodes } from './dormant-nodes';
import type {
  LiveNode,
  LogEntry,
  RegistryModule,
  RegistryUtilModule,
  RuntimeModule,
  UtilModule,
} from './internals';
import { takeShortcuts, type Deployment } from './shortcuts';

export interface BootOptions {
  /** The folder of the `node-red` package. */
  home: string;
  /** The node types in use. Of the core nodes, only the logic nodes among these are loaded. */
  types: Iterable<string>;
  context: ContextSetup;
  /** What function nodes may import, loaded already. */
  modules: Map<string, unknown>;
  onLog(entry: LogEntry): void;
}

type Packages = Record<'runtime' | 'nodes', string>;

/** The real Node-RED runtime, with no editor, no storage and no node that does I/O. One to a process. */
export class NodeRed {
  /** What a node's module is handed. */
  readonly api: NodeAPI;
  readonly hooks: UtilModule['hooks'];
  /** For what is to be made anew each time that a flow starts. */
  lifecycle?: { starting(flow: FlowNode[]): Promise<void>; stopped(): void };
  private readonly registry: RegistryUtilModule;

  private constructor(
    private readonly runtime: RuntimeModule,
    private readonly util: UtilModule,
    private readonly packages: Packages,
    private readonly deployment: Deployment,
    readonly dormant: DormantNodes,
    readonly stores: ContextStores,
    readonly version: string,
  ) {
    this.registry = createRequire(packages.runtime)('@node-red/registry/lib/util') as RegistryUtilModule;
    this.api = this.registry.createNodeApi({ id: 'node-red/shakedown', namespace: 'node-red' });
    this.hooks = util.hooks;
  }

  static async boot({ home, types, context, modules, onLog }: BootOptions): Promise<NodeRed> {
    // The `node-red` package itself would load the editor's server too, which is a third of the start-up time.
    const load = createRequire(path.join(home, 'package.json'));
    const packages = { runtime: load.resolve('@node-red/runtime'), nodes: load.resolve('@node-red/nodes') };
    const runtime = load('@node-red/runtime') as RuntimeModule;
    const util = load('@node-red/util') as UtilModule;
    const stores = new ContextStores(
      context,
      createRequire(packages.runtime)('./nodes/context/memory') as MakeStore,
    );
    const settings = {
      contextStorage: stores.storageSetting(),
      // Read again whenever context is cleared, so that no run sees what another did to these objects.
      get functionGlobalContext(): object {
        return context.globals();
      },
      coreNodesDir: path.dirname(packages.nodes),
      nodesIncludes: [...types]
        .map((type) => LOGIC_NODE_FILES.get(type))
        .filter((file) => file !== undefined),
      httpAdminRoot: false,
      httpNodeRoot: false,
      disableEditor: true,
      readOnly: true,
      credentialSecret: false,
      storageModule: new NoStorage(),
      telemetry: { enabled: false, updateNotification: false },
      externalModules: {
        autoInstall: false,
        palette: { allowInstall: false, allowList: [], denyList: ['*'] },
        modules: { allowInstall: false },
      },
      logging: { shakedown: { level: 'warn', handler: () => onLog } },
    };
    // This check reads a package.json at every deploy, to see what it should install.
    const registry = createRequire(packages.runtime)('@node-red/registry') as RegistryModule;
    registry.checkFlowDependencies = async () => {};
    const external = createRequire(packages.runtime)('@node-red/registry/lib/externalModules') as object;
    Object.assign(external, {
      import: async (spec: string): Promise<unknown> =>
        modules.get(spec) ?? Promise.reject(new Error(`"${spec}" is not allowed`)),
    });
    util.init(settings);
    runtime.init(settings);
    await Promise.all([once(util.events, 'flows:started'), runtime.start()]);
    // Node-RED starts to load the core nodes' messages, and does not wait for them.
    await util.i18n.registerMessageCatalog(
      'node-red',
      path.join(settings.coreNodesDir, 'locales'),
      'messages.json',
    );
    const deployment = { flow: [], hasPackages: true, isDiscarded: false };
    const dormant = new DormantNodes(createRequire(packages.runtime));
    takeShortcuts(createRequire(packages.runtime), util, deployment, dormant);
    const { version } = load('./package.json') as { version: string };
    return new NodeRed(runtime, util, packages, deployment, dormant, stores, version);
  }

  /**
   * Runs one of the core node files, such as `network/10-mqtt.js`, against `api`. It can require `modules` and
   * nothing else, so a later Node-RED that reaches the outside by another library fails here instead of connecting.
   */
  loadCoreNodes(file: string, modules: Record<string, object | 'real'>, api: NodeAPI = this.api): void {
    const filename = path.join(path.dirname(this.packages.nodes), 'core', file);
    const requireListed = (name: string): unknown => {
      const module = modules[name.replace(/^node:/, '')];
      if (!module) throw new Error(`this version of Node-RED's ${file} needs "${name}", which has no mock`);
      return module === 'real' ? createRequire(filename)(name) : module;
    };
    const module = { exports: {} as unknown };
    const code = fs.readFileSync(filename, 'utf8');
    const evaluate = vm.compileFunction(code, ['module', 'require'], { filename }) as (
      ...args: unknown[]
    ) => void;
    evaluate(module, requireListed);
    (module.exports as (RED: NodeAPI) => void)(api);
  }

  /** The API for a contributed node's file, which finds the messages beside that file. */
  async apiFor(file: string): Promise<NodeAPI> {
    const { dir, name } = path.parse(file);
    const namespace = `contributed-${digest(file)}`;
    await this.util.i18n.registerMessageCatalog(namespace, path.join(dir, 'locales'), `${name}.json`);
    return this.registry.createNodeApi({ id: 'node-red/shakedown', namespace });
  }

  /** Says that no code of the user's packages will run, which lets a deploy skip more. */
  runsAlone(): void {
    this.deployment.hasPackages = false;
  }

  constructorOf(type: string): unknown {
    return this.runtime._.nodes.getType(type);
  }

  /** Starts a flow. Resolves when the nodes exist, but for those of the `passive` ones that wait to be asked for. */
  async deploy(flow: FlowNode[], passive: FlowNode[] = []): Promise<void> {
    if (this.lifecycle) await this.lifecycle.starting(flow);
    this.dormant.allow(
      passive,
      flow.some(({ type }) => type === 'status'),
    );
    const { events } = this.util;
    return new Promise((resolve, reject) => {
      const finish = (error?: unknown): void => {
        events.off('flows:started', onStarted).off('runtime-event', onState);
        if (error === undefined) resolve();
        else reject(error);
      };
      const onStarted = (): void => finish();
      // When flows cannot start, this is the only sign.
      const onState = ({ id, payload }: { id: string; payload?: { error?: string } }): void => {
        if (id === 'runtime-state' && payload?.error)
          finish(new Error(`Node-RED cannot start: ${payload.error}`));
      };
      events.on('flows:started', onStarted).on('runtime-event', onState);
      // Loading, as at start-up, spares the comparison with the last flow that a deploy would make.
      this.deployment.flow = flow;
      this.runtime._.nodes.loadFlows(true).catch(finish);
    });
  }

  /** Closes every node and forgets all context, or all but what a persistent store would have saved. */
  async stop({ keepPersistent }: { keepPersistent: boolean }): Promise<void> {
    this.deployment.isDiscarded = !keepPersistent;
    // What a node sends as it closes goes to nodes that are there.
    if (keepPersistent && this.dormant.wakeAll()) await new Promise((resolve) => process.nextTick(resolve));
    this.dormant.forget();
    await this.runtime._.nodes.stopFlows();
    this.lifecycle?.stopped();
    const restore = keepPersistent ? this.stores.save() : undefined;
    await this.runtime._.nodes.clearContext();
    restore?.();
  }

  /** Unlike `getNode`, it wakes none. */
  hasNode(id: string): boolean {
    return this.dormant.isWaiting(id) || this.getNode(id) !== undefined;
  }

  getNode(id: string): LiveNode | undefined {
    return this.runtime._.nodes.getNode(id) ?? undefined;
  }
}

class NoStorage {
  init = async (): Promise<void> => {};
  getFlows = async (): Promise<FlowNode[]> => [];
  getCredentials = async (): Promise<object> => ({});
  getSettings = async (): Promise<object> => ({});
  saveSettings = async (): Promise<void> => {};
}
