import type { Source } from '../../../base/input/files';
import { groupBy } from '../../../base/structures/groups';
import { Channels } from '../model/channels';
import { completeFlow, isContainer, isWiredNode } from '../model/complete-flow';
import { Contributed } from './contributed';
import { UnknownTypes } from './contributed/unknown-types';
import { userDirs } from './contributed/user-dir';
import type { ContributedRun } from './contributed/guard';
import type { NodeRed } from '../runtime/node-red';
import { chosenMocks } from './contributed/choices';
import { allowedImports, refusedImports, withoutRefusedImports, type ModuleUse } from './contributed/modules';
import { objectsIn } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';
import { MOCKS } from '../mocks';
import type { Mock } from '../mocks/mock';
import { userMocks } from '../mocks/user-mocks';
import { placeNamer } from '../names';
import type { NodePack } from '../runtime/node-pack';
import { readFlow, type FlowFile } from '../model/read-flow';
import { LOGIC_NODE_FILES, LOGIC_SOURCES } from '../runtime/core-nodes';
import type { FlowOptions } from '../model/options';
import { findMonitor } from './probe-choice';
import { callsByName, linksOf, selectTab } from '../model/select-tab';
import type { Mutant } from '../../../kernel/subject/mutant';
import type { Edit } from '../model/edits';
import { passiveNodeFinder } from './passive-nodes';

/** What is worked out once about a flow, before any run: what runs for real, what is mocked, and what things are called. */
export class FlowPlan {
  readonly file: FlowFile;
  /** The nodes under test, as the user wrote them. Mutants are edits of this. */
  readonly flow: FlowNode[];
  /** The id of the monitor node that the options name. */
  readonly monitor?: string;
  readonly channels: Channels;
  readonly placeOf: (nodeId: string) => string;
  readonly mocks: Mock[];
  readonly imports: ModuleUse[];
  readonly contributed: Contributed;
  /** Whether code runs that the user allowed, which may rest on anything. */
  readonly runsUserCode: boolean;
  /** Whether a node may build on a message's id, which one counter makes for all nodes. */
  readonly readsMessageIds: boolean;
  readonly notes: string[] = [];
  readonly warnings: string[] = [];
  private readonly byType: Map<string, FlowNode[]>;
  private readonly positions: Map<string, number>;
  private readonly standInTypes: Set<string>;
  /** The stand-ins' types and the chosen ones, whose direction is not known. */
  private readonly undirectedTypes: Set<string>;
  private readonly userTypes: Set<string>;
  private readonly sourceTypes: Set<string>;
  private readonly wireTargets: Set<string>;
  private readonly inertIds: Set<string>;
  /** Those of `wireTargets` that a node which is not inert leads to. */
  private readonly activeTargets: Set<string>;
  /** By subflow. */
  private readonly instances = new Map<string, FlowNode[]>();
  private readonly harnessSubflows = new Set<string>();
  private findPassive?: (flow: FlowNode[]) => FlowNode[];

  constructor(
    source: Source,
    readonly options: FlowOptions,
    readonly pack: NodePack,
  ) {
    this.file = readFlow(source);
    const whole = withoutRefusedImports(
      renameMissingSubflows(completeFlow(this.file.nodes)),
      options.allowModules,
    );
    this.flow = options.tab === undefined ? whole : selectTab(whole, options.tab, source.name);
    this.byType = groupBy(this.flow, ({ type }) => type);
    this.positions = new Map(this.flow.map(({ id }, position) => [id, position]));
    if (options.monitor) this.monitor = findMonitor(whole, options.monitor, source.name);
    this.channels = new Channels(whole);
    this.placeOf = placeNamer(whole);
    this.inertIds = new Set(whole.filter(({ type }) => pack.inert?.has(type)).map(({ id }) => id));
    this.wireTargets = new Set(this.flow.flatMap((node) => node.wires?.flat() ?? []));
    this.activeTargets = new Set(
      this.flow.flatMap(({ id, wires = [] }) => (this.inertIds.has(id) ? [] : wires.flat())),
    );
    for (const { type, id } of this.flow) if (type === 'subflow') this.instances.set(id, []);
    for (const node of this.flow) this.instances.get(/^subflow:(.*)/.exec(node.type)?.[1] ?? '')?.push(node);
    for (const { type, z = '' } of this.flow)
      if (pack.harnessMarks?.has(type) && this.instances.has(z)) this.harnessSubflows.add(z);

    const types = new Set(this.flow.filter((node) => !isStructure(node)).map(({ type }) => type));
    const own = userMocks(options.modules, this.flow, options.nodes);
    const { real, all } = chosenMocks(this.flow, source, options);
    const chosen = [...own, ...all];
    const chosenTypes = new Set(chosen.flatMap((mock) => mock.types));
    this.userTypes = new Set([...own, ...(real ? [real] : [])].flatMap((mock) => mock.types));
    const usual = MOCKS.map((mock) => ({
      ...mock,
      types: mock.types.filter((type) => types.has(type) && !chosenTypes.has(type)),
    }));
    const known = [...chosen, ...usual.filter((mock) => mock.types.length > 0)];
    const isKnown = (type: string): boolean =>
      [LOGIC_NODE_FILES, pack.harness, pack.logic].some((real) => real.has(type)) ||
      known.some((mock) => mock.types.includes(type));
    this.standInTypes = new Set([...types].filter((type) => !isKnown(type)));
    this.undirectedTypes = new Set([...this.standInTypes, ...chosenTypes]);
    for (const type of own.flatMap((mock) => mock.types)) this.undirectedTypes.delete(type);
    const unknown = new UnknownTypes([...this.standInTypes], {
      flow: this.flow,
      whole,
      folders: userDirs(source, options),
      taken: new Set([...MOCKS, ...own, ...(real ? [real] : [])].flatMap((mock) => mock.types)),
      realPackages: options.realPackages,
    });
    this.contributed = new Contributed(whole, source, options, unknown, real);
    this.mocks = [...known, unknown];
    this.sourceTypes = new Set([
      ...LOGIC_SOURCES,
      ...pack.sources,
      ...known.flatMap((mock) => mock.sources ?? []),
    ]);
    this.imports = allowedImports(this);
    this.runsUserCode = Boolean(options.allowModules?.length) || chosen.some(({ isReal }) => isReal);
    this.readsMessageIds = /_msgid|generateId|parts\W{1,4}id\b/.test(JSON.stringify(this.flow));
    for (const type of Object.keys(options.nodes ?? {})) {
      if (!whole.some((node) => node.type === type))
        this.warnings.push(`--node: the flow has no node of the type "${type}"`);
    }
  }

  /** Loads the user's packages. Only then is it known what runs for real. */
  async open(nodeRed: NodeRed, run: () => ContributedRun): Promise<void> {
    await this.contributed.open(nodeRed, run);
    if (!this.doesRealWork) nodeRed.runsAlone();
    this.listReplacements();
  }

  ofType(type: string): FlowNode[] {
    return this.byType.get(type) ?? [];
  }

  /** The nodes under test that have these ids, each once. */
  inOrder(ids: Iterable<string>): FlowNode[] {
    const positions = Int32Array.from(new Set(ids), (id) => this.positions.get(id) ?? -1).sort();
    return [...positions].flatMap((position) => this.flow[position] ?? []);
  }

  /** Whether code of the user's packages runs, which may do work that takes real time. */
  get doesRealWork(): boolean {
    return this.runsUserCode || this.contributed.unknown.real.size > 0;
  }

  /** Whether the node is run by code of the user's packages, or by a mock of the user's. */
  runsForReal({ id, type }: FlowNode): boolean {
    return this.contributed.unknown.real.has(id) || this.userTypes.has(type);
  }

  /** The types on the canvas that get a stand-in until the user says what to do with them. */
  get undecidedTypes(): string[] {
    return [...new Set(this.standIns.map(({ type }) => type))];
  }

  /** For the stand-ins of which more can be said: why they do not run. */
  get standInReasons(): string[] {
    const { reasons } = this.contributed.unknown;
    const explained = this.standIns.filter(({ id }) => reasons.has(id));
    return [
      ...refusedImports(this),
      ...new Set(explained.map(({ id, type }) => `"${type}" gets a stand-in, as it ${reasons.get(id)}`)),
    ];
  }

  private get standIns(): FlowNode[] {
    const { real } = this.contributed.unknown;
    return this.flow.filter(
      (node) => isWiredNode(node) && this.standInTypes.has(node.type) && !real.has(node.id),
    );
  }

  /** Whether a node tests the system and is no part of it. */
  isHarness({ id, type, z = '', wires = [] }: FlowNode): boolean {
    const targets = wires.flat();
    if (type === 'inject' && targets.length > 0) return targets.every((target) => this.inertIds.has(target));
    if (type === 'debug' && this.wireTargets.has(id) && !this.activeTargets.has(id)) return true;
    const subflows = [id, z, type.replace(/^subflow:/, '')];
    return this.pack.harness.has(type) || subflows.some((subflow) => this.harnessSubflows.has(subflow));
  }

  /** Whether a node starts messages. Of an unknown type, that can only be told from its wires. */
  isSource(node: FlowNode): boolean {
    // Some sources can be given an input, as `mqtt in` is for subscribing.
    if (node.inputs === 1) return false;
    if (!this.undirectedTypes.has(node.type)) return this.sourceTypes.has(node.type);
    return Boolean(node.wires?.length) && !this.wireTargets.has(node.id) && !this.followsSubflowInput(node);
  }

  /** A file with one tab may be an export, in which a `link in` node has lost its callers. */
  isCalledFromOutside(node: FlowNode): boolean {
    if (node.type !== 'link in' || this.instances.has(node.z ?? '')) return false;
    const { nodes } = this.file;
    const calls = (other: FlowNode): boolean =>
      callsByName(other) ||
      (/^link (out|call)$/.test(other.type) &&
        (linksOf(other).includes(node.id) || linksOf(node).includes(other.id)));
    return nodes.filter(({ type }) => type === 'tab').length <= 1 && !nodes.some(calls);
  }

  private followsSubflowInput({ id, z = '' }: FlowNode): boolean {
    const subflow = this.instances.has(z) ? this.inOrder([z])[0] : undefined;
    return objectsIn(subflow?.in).some(({ wires }) => objectsIn(wires).some((wire) => wire.id === id));
  }

  /** The nodes that a scenario's channel could mean. A namesake on another tab does not count when one tab is tested. */
  candidates(channel: string): FlowNode[] {
    const all = this.channels.candidates(channel);
    const tested = all.length > 1 ? all.filter(({ id }) => this.positions.has(id)) : [];
    return tested.length > 0 ? tested : all;
  }

  /** The ids that Node-RED gives a node of the file: its own on a tab, and one for each instance in a subflow. */
  instanceIds(node: FlowNode): string[] {
    if (!this.instances.has(node.z ?? '')) return [node.id];
    const instances = this.instances.get(node.z ?? '') ?? [];
    return instances.flatMap((instance) => this.instanceIds(instance)).map((outer) => `${outer}-${node.id}`);
  }

  /** The flow, or a mutant of it, as Node-RED is to get it. */
  prepare(flow: FlowNode[]): FlowNode[] {
    this.contributed.deploying(flow);
    return this.mocks.reduce((prepared, mock) => mock.prepare?.(prepared) ?? prepared, flow);
  }

  /** Those of a prepared flow that do nothing until they get a message. */
  passiveNodesIn(flow: FlowNode[]): FlowNode[] {
    return (this.findPassive ??= passiveNodeFinder(this))(flow);
  }

  editsOnlyWiredNodes({ change }: Mutant): boolean {
    return this.inOrder((change as Edit[]).map(({ node }) => node)).every(isWiredNode);
  }

  private listReplacements(): void {
    const list = (types: Iterable<string>, nodes = this.flow): string => {
      const counts = new Map<string, number>();
      for (const { type } of nodes.filter(isWiredNode)) counts.set(type, (counts.get(type) ?? 0) + 1);
      return [...types]
        .flatMap((type) => (counts.has(type) ? `"${type}" (${counts.get(type)})` : []))
        .join(', ');
    };
    for (const { types, replacement, isReal } of this.mocks) {
      if (isReal) this.notes.push(`loaded for real, with no mock: ${list(types)}`);
      if (replacement && list(types)) this.notes.push(`mocked with ${replacement}: ${list(types)}`);
    }
    const modules = new Set(this.imports.map(({ name }) => `"${name}"`));
    if (modules.size > 0) this.notes.push(`imported for real: ${[...modules].join(', ')}`);
    const confined = list(this.standInTypes, [...this.contributed.unknown.real.values()]);
    if (confined) this.notes.push(`loaded for real, with network, files and processes denied: ${confined}`);
    const unknown = list(this.standInTypes, this.standIns);
    if (unknown)
      this.warnings.push(
        `stand-ins, which record what they receive and send only what is scripted, replace ${unknown}`,
      );
    this.warnings.push(...this.standInReasons, ...this.contributed.warnings);
  }
}

function isStructure(node: FlowNode): boolean {
  return isContainer(node) || node.type === 'group' || node.type.startsWith('subflow:');
}

/** An instance with no definition would keep every flow from starting; under another type it gets a stand-in. */
function renameMissingSubflows(flow: FlowNode[]): FlowNode[] {
  const defined = new Set(flow.filter(({ type }) => type === 'subflow').map(({ id }) => `subflow:${id}`));
  return flow.map((node) =>
    node.type.startsWith('subflow:') && !defined.has(node.type)
      ? { ...node, type: `missing ${node.type}` }
      : node,
  );
}
