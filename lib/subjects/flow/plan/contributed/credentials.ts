// The credentials of real nodes. Mocked nodes get none.
import type { Node, NodeAPI } from 'node-red';
import type { Source } from '../../../../base/input/files';
import { InputError } from '../../../../base/input/input-error';
import { objectIn, isJsonObject, type Json, type JsonObject } from '../../../../base/input/json';
import { findUnder } from '../../../../base/secrets/in-text';
import { isPublicPart } from '../../../../base/secrets/names';
import type { TypedSecrets } from '../../../../base/secrets/scenario';
import type { FlowNode } from '../../model/flow-node';
import type { FlowOptions } from '../../model/options';
import { fileId } from '../../runtime/internals';
import { objectInFile } from './packages';

/** What a type says of its credentials when it registers. */
export type Declared = Record<string, { type?: string }>;

/** An export may hold an empty object where the editor left them out. */
const holdsAny = (entry: Json | undefined): boolean => Object.keys(objectIn(entry)).length > 0;

export class Credentials {
  /** By node id, those that are not in the flow. */
  private readonly given = new Map<string, JsonObject>();
  /** Those in the flow that is deployed, where their secrets are no longer masked. */
  private typed = new Map<string, JsonObject>();
  /** The entries that real nodes take. */
  readonly used: Record<string, JsonObject> = {};
  readonly warnings: string[] = [];

  constructor(flow: FlowNode[], source: Source, { credentials = {}, realPackages }: FlowOptions) {
    // Another machine's file is not this flow's. An encrypted one has no entry for any node.
    const file = realPackages ? {} : objectInFile(source.name.replace(/(\.[^./\\]*)?$/, '_cred$1'));
    for (const { id, credentials: own } of flow)
      if (!holdsAny(own) && holdsAny(file[id])) this.given.set(id, objectIn(file[id]));
    for (const [key, values] of Object.entries(credentials)) {
      const named = flow.filter(({ id }) => id === key);
      const nodes = named.length > 0 ? named : flow.filter(({ name }) => name === key);
      if (nodes.length === 0)
        this.warnings.push(`--credentials: the flow has no node with the id or name "${key}"`);
      if (!isJsonObject(values))
        throw new InputError(`--credentials: "${key}" needs an object, such as {"user": "ann"}`);
      for (const { id } of nodes) this.given.set(id, { ...this.given.get(id), ...values });
    }
    this.deploying(flow);
  }

  deploying(flow: FlowNode[]): void {
    this.typed = new Map(
      flow.flatMap(({ id, credentials }) => (holdsAny(credentials) ? [[id, objectIn(credentials)]] : [])),
    );
  }

  /** Notes that the node runs for real. If it must not for want of credentials, says what to give. */
  claim({ id, type }: FlowNode, declared: Declared = {}): string | undefined {
    const fields = Object.keys(declared);
    const given = this.given.get(id);
    if (fields.length === 0) return undefined;
    if (given) this.used[id] = given;
    if (given ?? this.typed.has(id)) return undefined;
    const example = JSON.stringify({ [id]: Object.fromEntries(fields.map((field) => [field, '...'])) });
    return `needs the credentials of its "${type}" node; give them in the config file, as credentials: ${example}`;
  }

  release(nodeId: string): void {
    Reflect.deleteProperty(this.used, nodeId);
  }

  /** `createNode` for a real node. */
  create({ nodes }: NodeAPI, node: Node, config: FlowNode, declared: Declared | undefined): void {
    const id = fileId(config);
    const entries = Object.entries({ ...this.typed.get(id), ...this.used[id] });
    // The editor saves each as text.
    const texts = entries.map(([key, value]) => [key, typeof value === 'number' ? String(value) : value]);
    if (declared) void nodes.addCredentials(id, Object.fromEntries(texts) as object);
    nodes.createNode(node, config as never);
  }

  get secrets(): TypedSecrets['found'] {
    return Object.entries(this.used).flatMap(([id, values]) =>
      Object.entries(values)
        .flatMap(([key, value]) => (isPublicPart(key) ? [] : findUnder(key, String(value), 'secret')))
        .map((found) => ({ ...found, label: `${found.name} in ${id}` })),
    );
  }
}
