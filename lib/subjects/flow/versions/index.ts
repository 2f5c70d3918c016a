// Puts two versions of a flow in the same terms, and says how they differ. Neither has to run for this.
import type { Source } from '../../../base/input/files';
import { digest } from '../../../base/structures/digests';
import {
  both,
  otherVersion,
  VERSIONS,
  type Both,
  type Version,
  type VersionedPart,
  type Versions,
} from '../../../kernel/comparison/versions';
import { Channels } from '../model/channels';
import { completeFlow, isWiredNode } from '../model/complete-flow';
import { textIn } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';
import { readFlow } from '../model/read-flow';
import { findTab, selectTab } from '../model/select-tab';
import { placeNamer } from '../names';
import { editsBetween } from './edits';
import { incidental, restate } from './incidental';
import { matchNodes } from './matching';
import { Meaning, nameKeyOf } from './meaning';
import { withIds } from './references';

type Flow = Map<string, FlowNode>;

/** By type: the settings that say where its messages go. The trace has all else that the world gets from it. */
const ADDRESSES: Record<string, string[]> = {
  'mqtt out': ['broker'],
  'http response': [],
  'http request': [],
  'api-call-service': ['server'],
};
/** Every delay node has settings whose names start with `random`. */
const CHANCE = /random(?!First|Last|Units)|shuffle|uuid/i;

const byId = (nodes: FlowNode[]): Flow => new Map(nodes.map((node) => [node.id, node]));

const isTab = ({ type, id, label }: FlowNode, wanted: string | undefined): boolean =>
  type === 'tab' && (id === wanted || textIn(label).toLowerCase() === wanted?.toLowerCase());

/** `tab` names a tab of either version. It runs even if it is disabled, and only the edits that bear on it count. */
export function compareFlows(given: Both<Source>, tab?: string): Versions & { tab?: string } {
  const files = both((version) =>
    byId(
      completeFlow(readFlow(given[version]).nodes).map((node) =>
        isTab(node, tab) ? { ...node, disabled: false } : node,
      ),
    ),
  );
  const read = both((version) => new Meaning([...files[version].values()]));
  const ids = commonIds(files, matchNodes(files, read));
  const flows = { old: inNewTerms(files, ids, read), new: files.new };
  const keptIds = [...ids].every(([own, common]) => own === common);
  const meanings = keptIds ? read : { ...read, old: new Meaning([...flows.old.values()]) };
  const runs = (id: string, version: Version): boolean => meanings[version].nodes.has(id);
  const padded = both((version) =>
    withAbsentees(
      flows[version],
      flows[otherVersion(version)],
      (id) => runs(id, version),
      (id) => runs(id, otherVersion(version)),
    ),
  );

  const places = both((version) => placeNamer([...files[version].values()]));
  const ownIds = { old: new Map([...ids].map(([own, common]) => [common, own])), new: undefined };
  const ownId = (id: string, version: Version): string => ownIds[version]?.get(id) ?? id;
  const versionOf = (id: string): Version => (runs(id, 'new') ? 'new' : 'old');
  const nodeOf = (id: string): FlowNode => flows[versionOf(id)].get(id) as FlowNode;
  const placeOf = (id: string): string => places[versionOf(id)](ownId(id, versionOf(id)));
  const ownChannels = both((version) => new Channels([...files[version].values()]));
  const channels = both((version) => new Channels(padded[version]));

  const partOf = (id: string): VersionedPart => {
    const { type } = nodeOf(id);
    const nameIn = (flow: Iterable<FlowNode>, known: Channels, own: string): string =>
      type === 'tab' ? labelOf(own, flow) : known.of(own);
    const types = both((version) => meanings[version].nodes.get(id)?.type ?? type);
    return {
      id,
      place: placeOf(id),
      ...(types.old === types.new
        ? (type === 'debug' || type === 'tab') && { role: type }
        : { isReplaced: true }),
      channels: both((version) => nameIn(padded[version], channels[version], id)),
      names: both((version) => {
        const own = ownId(id, version);
        const name = nameIn(files[version].values(), ownChannels[version], own);
        return runs(id, version) ? [...new Set([name, own])] : [];
      }),
      outlet: both((version) => outletOf(meanings[version].nodes.get(id))),
    };
  };
  const running = new Set(VERSIONS.flatMap((version) => [...meanings[version].nodes.keys()]));
  const onCanvas = (id: string): boolean => isWiredNode(nodeOf(id));
  const tabId = tab && tabOf(tab, files, ids, given.new.name);
  const tested =
    tabId &&
    new Set(
      VERSIONS.flatMap((version) => selectTab(padded[version], tabId, given.new.name).map(({ id }) => id)),
    );
  const edits = editsBetween(
    both((version) => meanings[version].nodes),
    onCanvas,
    placeOf,
  );
  return {
    sources: both((version) => ({ ...given[version], text: JSON.stringify(padded[version]) })),
    parts: new Map(
      [...running].flatMap((id) => (onCanvas(id) || nodeOf(id).type === 'tab' ? [[id, partOf(id)]] : [])),
    ),
    edits: edits.filter(({ at }) => !tested || at.some((id) => tested.has(id))),
    usesChance: VERSIONS.some((version) => CHANCE.test(given[version].text)),
    restate,
    incidental,
    tab: tabId,
  };
}

/** For each old node: the id of its partner, or else one that the new version does not use for another node. */
function commonIds(files: Both<Flow>, partners: Map<string, string>): Map<string, string> {
  const taken = new Set(partners.values());
  const free = (node: FlowNode): string => {
    const namesake = files.new.get(node.id);
    // A node that was switched on or off runs in only one version, and so has no partner.
    const isFree = !taken.has(node.id) && (!namesake || namesake.type === node.type);
    return isFree ? node.id : `${node.id}-old`;
  };
  return new Map([...files.old.values()].map((node) => [node.id, partners.get(node.id) ?? free(node)]));
}

/** The old version, with the ids of the new one, and with its names where the flow does not read them. */
function inNewTerms(files: Both<Flow>, ids: Map<string, string>, meanings: Both<Meaning>): Flow {
  return byId(
    [...files.old.values()].map((old) => {
      const node = withIds(old, files.old, (id) => ids.get(id) as string);
      const partner = files.new.get(node.id);
      if (!partner || meanings.old.readsName(old) || meanings.new.readsName(partner)) return node;
      return { ...node, [nameKeyOf(node)]: partner[nameKeyOf(partner)] };
    }),
  );
}

/** The flow, with a debug node that has no wires for each node that runs only in the other. A scenario may name it. */
function withAbsentees(
  flow: Flow,
  other: Flow,
  runs: (id: string) => boolean,
  runsInOther: (id: string) => boolean,
): FlowNode[] {
  const absent = [...other.values()].filter(({ id }) => runsInOther(id) && !runs(id));
  const padded = new Map(flow);
  for (const { id, label } of absent.filter(({ type }) => type === 'tab')) {
    for (const node of flow.values()) if (node.z === id && 'x' in node) padded.delete(node.id);
    padded.set(id, { id, type: 'tab', label });
  }
  const tabs = [...padded.values()].filter(({ type, disabled }) => type === 'tab' && !disabled);
  // A link call would send its message to whatever has that id.
  for (const { id, name, z } of absent.filter((node) => isWiredNode(node) && node.type !== 'link in')) {
    const tab = tabs.find((each) => each.id === z) ?? tabs[0];
    padded.set(id, { id, type: 'debug', name, z: tab?.id, x: 0, y: 0, wires: [] });
  }
  return [...padded.values()];
}

/** Its label, if that tells it from the other tabs. */
function labelOf(id: string, flow: Iterable<FlowNode>): string {
  const tabs = [...flow].filter(({ type }) => type === 'tab');
  const label = textIn(tabs.find((tab) => tab.id === id)?.label);
  const namesakes = tabs.filter((tab) => textIn(tab.label).toLowerCase() === label.toLowerCase());
  return label !== '' && namesakes.length === 1 ? label : id;
}

function tabOf(wanted: string, files: Both<Flow>, ids: Map<string, string>, file: string): string {
  try {
    return findTab([...files.new.values()], wanted, { file }).id;
  } catch (error) {
    const old = [...files.old.values()].find((node) => isTab(node, wanted));
    if (old) return ids.get(old.id) as string;
    throw error;
  }
}

function outletOf(node: FlowNode | undefined): string {
  if (!node) return '';
  const keys = ADDRESSES[node.type] ?? Object.keys(node).filter((key) => !/^(id|z|g|wires)$/.test(key));
  return digest(JSON.stringify([node.type, keys.map((key) => [key, node[key]])]));
}
