// Puts two versions of a flow in the same terms, and says how they differ. Neither has to run for this.
import type { Source } from '../../../base/input/files';
import {
  both,
  otherVersion,
  VERSIONS,
  type Both,
  type Version,
  type Versions,
} from '../../../kernel/comparison/versions';
import { completeFlow, isWiredNode } from '../model/complete-flow';
import { textIn } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';
import { readFlow } from '../model/read-flow';
import { findTab, selectTab } from '../model/select-tab';
import { editsBetween } from './edits';
import { incidental, restate } from './incidental';
import { matchNodes } from './matching';
import { Meaning, nameKeyOf } from './meaning';
import { FlowParts } from './parts';
import { withIds } from './references';

type Flow = Map<string, FlowNode>;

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

  const parts = new FlowParts({ files, padded, meanings, ids });
  const tabId = tab && tabOf(tab, files, ids, given.new.name);
  const tested =
    tabId &&
    new Set(
      VERSIONS.flatMap((version) => selectTab(padded[version], tabId, given.new.name).map(({ id }) => id)),
    );
  const edits = editsBetween(
    both((version) => meanings[version].nodes),
    parts.isOnCanvas,
    parts.placeOf,
  );
  return {
    sources: both((version) => ({ ...given[version], text: JSON.stringify(padded[version]) })),
    parts: parts.all(),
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

function tabOf(wanted: string, files: Both<Flow>, ids: Map<string, string>, file: string): string {
  try {
    return findTab([...files.new.values()], wanted, { file }).id;
  } catch (error) {
    const old = [...files.old.values()].find((node) => isTab(node, wanted));
    if (old) return ids.get(old.id) as string;
    throw error;
  }
}
