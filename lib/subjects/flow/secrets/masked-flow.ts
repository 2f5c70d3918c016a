// A flow with placeholders where its secrets are typed. Mutants, hints and reports come from that, and so cannot hold one.
import { visit } from 'jsonc-parser';
import type { RunSettings } from '../../../base/events/event';
import type { Source } from '../../../base/input/files';
import { isJsonObject, type Json } from '../../../base/input/json';
import { PLACEHOLDERS } from '../../../base/secrets/placeholder';
import { findInData, Secrets } from '../../../base/secrets';
import { toTagged } from '../../../base/events/tagged';
import { longDigest } from '../../../base/structures/digests';
import type { Part } from '../../../kernel/subject';
import { isData } from '../runtime/user-settings';
import type { TypedSecrets } from '../../../base/secrets/scenario';
import { escapeRegExp } from '../../../base/secrets/substitution';
import { addTo } from '../../../base/structures/groups';
import { memoizedWeakly } from '../../../base/structures/memo';
import type { FlowNode } from '../model/flow-node';
import { readFlow } from '../model/read-flow';
import { findTypedSecrets, originsIn, STRUCTURE, type TypedSecret } from './find';

/** A shorter secret may equal a setting by chance, so it is masked only in the setting where it was found. */
const SHORTEST_SOUGHT_EVERYWHERE = 6;

export class MaskedFlow {
  /** It has the lines of the file, so that messages name the right ones. */
  readonly source: Source;
  readonly typed: TypedSecrets;
  /** The ids of the nodes that hold a placeholder. */
  readonly holders = new Set<string>();
  /** By the text as it is typed. */
  private readonly placeholders = new Map<string, string>();
  private readonly texts: Map<string, string>;
  /** The settings that were numbers, by node and placeholder. */
  private readonly numbers = new Set<string>();

  constructor(source: Source) {
    const { nodes } = readFlow(source);
    const all = findTypedSecrets(nodes);
    const found: TypedSecrets['found'] = [];
    const naming = new Secrets();
    for (const secret of all) {
      if (this.placeholders.has(secret.value)) continue;
      const { name, label } = secret;
      const value = secret.isCode
        ? secret.value.replace(/\\(["'`\\/])/g, '$1').replaceAll('\\n', '\n')
        : secret.value;
      found.push({ name, label, value });
      this.placeholders.set(secret.value, naming.learn({ name, value }, label));
    }
    this.texts = new Map([...this.placeholders].map(([text, placeholder]) => [placeholder, text]));
    this.typed = { found, origins: originsIn(nodes) };
    this.source = all.length === 0 ? source : { ...source, text: this.mask(source.text, nodes, all) };
  }

  /** Those of the flow, and those that `functionGlobalContext` holds. */
  typedWith(globals: object): TypedSecrets {
    const found = findInData(
      toTagged(Object.fromEntries(Object.entries(globals).filter(([, value]) => isData(value)))),
    );
    return {
      ...this.typed,
      found: [...this.typed.found, ...found.map((each) => ({ ...each, label: `global ${each.name}` }))],
    };
  }

  /** A result is not reused after a secret has changed. */
  withSecrets(parts: Part[], flow: FlowNode[]): Part[] {
    const texts = new Map(
      flow
        .filter(({ id }) => this.holders.has(id))
        .map((node) => [node.id, JSON.stringify(node).match(PLACEHOLDERS) ?? []]),
    );
    return parts.map((part) => {
      const own = texts.get(part.name)?.map((placeholder) => this.texts.get(placeholder) ?? '');
      return own ? { ...part, digest: longDigest([part.digest, ...own]) } : part;
    });
  }

  /** The flow as it is to run. A variable that is a credential has no value in the file, and takes one from `env`. */
  restore(flow: FlowNode[], { env = {} }: Pick<RunSettings, 'env'> = {}): FlowNode[] {
    const filled = (variable: Json): Json =>
      isJsonObject(variable) && variable.type === 'cred' && Object.hasOwn(env, String(variable.name))
        ? { ...variable, type: 'str', value: String(env[String(variable.name)]) }
        : variable;
    return flow.map((masked) => {
      const node = this.holders.has(masked.id) ? this.unmask(masked) : masked;
      return Array.isArray(node.env) ? { ...node, env: node.env.map(filled) } : node;
    });
  }

  private readonly unmask = memoizedWeakly((node: FlowNode): FlowNode => {
    return JSON.parse(JSON.stringify(node), (_key, value: unknown) => {
      if (typeof value !== 'string') return value;
      const text = value.replace(PLACEHOLDERS, (placeholder) => this.texts.get(placeholder) ?? placeholder);
      return this.numbers.has([node.id, value].join()) ? Number(text) : text;
    }) as FlowNode;
  });

  private mask(text: string, nodes: FlowNode[], secrets: TypedSecret[]): string {
    const everywhere = anyOf(
      [...this.placeholders.keys()].filter(({ length }) => length >= SHORTEST_SOUGHT_EVERYWHERE),
    );
    const bySetting = new Map<string, string[]>();
    for (const { nodeId, path, value } of secrets) {
      const key = [nodeId, ...path].join();
      addTo(bySetting, key, value);
    }
    let [result, done] = ['', 0];
    visit(text, {
      onLiteralValue: (value: unknown, offset, length, _line, _column, pathOf) => {
        if (typeof value !== 'string' && typeof value !== 'number') return;
        const [index, ...path] = pathOf().filter((step, depth) => depth > 0 || step !== 'flows');
        const node = nodes[Number(index)];
        if (!node || STRUCTURE.has(String(path[0]))) return;
        const own = bySetting.get([node.id, ...path].join());
        if (typeof value === 'number' && !own) return;
        const masked = [own && anyOf(own), everywhere].reduce(
          (left: string, pattern) =>
            pattern ? left.replace(pattern, (found) => this.placeholders.get(found) ?? found) : left,
          String(value),
        );
        if (masked === String(value)) return;
        this.holders.add(node.id);
        if (typeof value === 'number') this.numbers.add([node.id, masked].join());
        result += text.slice(done, offset) + JSON.stringify(masked);
        done = offset + length;
      },
    });
    return result + text.slice(done);
  }
}

/** Matches the longest, never inside a placeholder, and a short one or a number only as a word of its own. */
function anyOf(texts: string[]): RegExp {
  const patterns = texts
    .toSorted((one, other) => other.length - one.length)
    .map((text) =>
      text.length < 8 || /^\d+$/.test(text)
        ? `(?<![A-Za-z\\d])${escapeRegExp(text)}(?![A-Za-z\\d])`
        : escapeRegExp(text),
    );
  return new RegExp([PLACEHOLDERS.source, ...patterns].join('|'), 'g');
}
