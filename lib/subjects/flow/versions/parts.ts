// What each node and tab is called, in the user's two files and in the two flows that run.
import { digest } from '../../../base/structures/digests';
import { countBy } from '../../../base/structures/groups';
import {
  both,
  VERSIONS,
  type Both,
  type Version,
  type VersionedPart,
} from '../../../kernel/comparison/versions';
import { Channels } from '../model/channels';
import { isWiredNode } from '../model/complete-flow';
import { textIn } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';
import { placeNamer } from '../names';
import type { Meaning } from './meaning';

/** By type: the settings that say where its messages go. The trace has all else that the world gets from it. */
const ADDRESSES: Record<string, string[]> = {
  'mqtt out': ['broker'],
  'http response': [],
  'http request': [],
  'api-call-service': ['server'],
};

interface Flows {
  /** As the user wrote them. */
  files: Both<ReadonlyMap<string, FlowNode>>;
  /** As they run, with the ids that they have in common. So have the `meanings`. */
  padded: Both<FlowNode[]>;
  meanings: Both<Meaning>;
  /** By the id in the old file: the common one. */
  ids: ReadonlyMap<string, string>;
}

/** Gives what a scenario calls a node or a tab of the flow. */
function namerOf(flow: FlowNode[]): (id: string) => string {
  const channels = new Channels(flow);
  const labels = new Map(
    flow.flatMap(({ type, id, label }) => (type === 'tab' ? [[id, textIn(label)]] : [])),
  );
  const uses = countBy(labels.values(), (label) => label.toLowerCase());
  return (id) => {
    const label = labels.get(id);
    if (label === undefined) return channels.of(id);
    return label !== '' && uses.get(label.toLowerCase()) === 1 ? label : id;
  };
}

/** A route refuses a request for another address. */
const kindOf = ({ type, url }: FlowNode): string => (type === 'http in' ? `${type} ${textIn(url)}` : type);

function outletOf(node: FlowNode | undefined): string {
  if (!node) return '';
  const keys = ADDRESSES[node.type] ?? Object.keys(node).filter((key) => !/^(id|z|g|wires)$/.test(key));
  return digest(JSON.stringify([node.type, keys.map((key) => [key, node[key]])]));
}

export class FlowParts {
  private readonly oldIds: Map<string, string>;
  private readonly places: Both<(id: string) => string>;
  private readonly inFiles: Both<(id: string) => string>;
  private readonly inRuns: Both<(id: string) => string>;

  constructor(private readonly flows: Flows) {
    const { files, padded, ids } = flows;
    this.oldIds = new Map([...ids].map(([own, common]) => [common, own]));
    this.places = both((version) => placeNamer([...files[version].values()]));
    this.inFiles = both((version) => namerOf([...files[version].values()]));
    this.inRuns = both((version) => namerOf(padded[version]));
  }

  all(): Map<string, VersionedPart> {
    const running = new Set(VERSIONS.flatMap((version) => [...this.flows.meanings[version].nodes.keys()]));
    const named = [...running].filter((id) => this.isOnCanvas(id) || this.nodeOf(id).type === 'tab');
    return new Map(named.map((id) => [id, this.partOf(id)]));
  }

  readonly isOnCanvas = (id: string): boolean => isWiredNode(this.nodeOf(id));

  readonly placeOf = (id: string): string => this.places[this.latest(id)](this.ownId(id, this.latest(id)));

  private partOf(id: string): VersionedPart {
    const nodes = both((version) => this.flows.meanings[version].nodes.get(id));
    const { type } = this.nodeOf(id);
    const [before, after] = VERSIONS.map((version) => nodes[version] && kindOf(nodes[version]));
    const isReplaced = before !== undefined && after !== undefined && before !== after;
    return {
      id,
      place: this.placeOf(id),
      ...(isReplaced ? { isReplaced } : (type === 'debug' || type === 'tab') && { role: type }),
      channels: both((version) => this.inRuns[version](id)),
      names: both((version) => {
        const own = this.ownId(id, version);
        return nodes[version] ? [...new Set([this.inFiles[version](own), own])] : [];
      }),
      outlet: both((version) => outletOf(nodes[version])),
    };
  }

  /** The last version in which it runs. */
  private latest(id: string): Version {
    return this.flows.meanings.new.nodes.has(id) ? 'new' : 'old';
  }

  private ownId(id: string, version: Version): string {
    return version === 'old' ? (this.oldIds.get(id) ?? id) : id;
  }

  private nodeOf(id: string): FlowNode {
    return this.flows.files[this.latest(id)].get(this.ownId(id, this.latest(id))) as FlowNode;
  }
}
