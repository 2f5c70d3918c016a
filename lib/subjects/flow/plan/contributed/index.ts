import type { Source } from '../../../../base/input/files';
import type { JsonObject } from '../../../../base/input/json';
import type { TypedSecrets } from '../../../../base/secrets/scenario';
import { longDigest } from '../../../../base/structures/digests';
import type { FlowNode } from '../../model/flow-node';
import type { FlowOptions } from '../../model/options';
import type { NodeRed } from '../../runtime/node-red';
import { Credentials } from './credentials';
import type { ContributedRun } from './guard';
import type { RealNodes } from './real-nodes';
import type { UnknownTypes } from './unknown-types';

/** The nodes of a flow that come from the user's packages, by choice or by default. */
export class Contributed {
  private credentials?: Credentials;

  constructor(
    private readonly whole: FlowNode[],
    private readonly source: Source,
    private readonly options: FlowOptions,
    readonly unknown: UnknownTypes,
    private readonly chosen?: RealNodes,
  ) {}

  /** Loads them. Call it before anything else listens to the runtime, as it starts them once. */
  async open(nodeRed: NodeRed, run: () => ContributedRun): Promise<void> {
    this.credentials = new Credentials(this.whole, this.source, this.options);
    await this.chosen?.open(nodeRed, run, this.credentials);
    await this.unknown.open(nodeRed, run, this.credentials);
  }

  get warnings(): string[] {
    return this.credentials?.warnings ?? [];
  }

  deploying(flow: FlowNode[]): void {
    this.credentials?.deploying(flow);
  }

  /** `typed`, and the credentials that are not in the flow. */
  withSecrets(typed: TypedSecrets): TypedSecrets {
    return { ...typed, found: [...typed.found, ...(this.credentials?.secrets ?? [])] };
  }

  /** The platform's key, with whatever decides how confined nodes run. */
  platform(base: string): string {
    const { packages, real, reasons } = this.unknown;
    if (packages.length === 0) return base;
    const realTypes = new Set([...real.values()].map(({ type }) => type));
    const exceptions = this.whole.filter(({ id, type }) => realTypes.has(type) && reasons.has(id));
    const verdicts = [[...realTypes].sort(), exceptions.map(({ id }) => id), this.credentials?.used];
    return longDigest([base, ...packages.map((each) => each.digest()), JSON.stringify(verdicts)]);
  }

  /** What makes a worker on another machine run the same nodes in the same way. */
  portableOptions(): JsonObject {
    return {
      realPackages: this.unknown.packages.map(({ spec }) => spec),
      credentials: this.credentials?.used ?? {},
    };
  }
}
