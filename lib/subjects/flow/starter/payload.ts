import { isJsonObject, type Json } from '../../../base/input/json';
import { textIn } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';
import { nodeTypeOf } from '../node-types';

const LOOKAHEAD_NODES = 8;
const PATH_IN_PAYLOAD = /\bpayload(?:\.(?!length\b)\w+\b(?!\())+/g;

const usualTexts = ({ func, template, format }: FlowNode): (Json | undefined)[] => [func, template, format];

/** A payload that a source could send, and that the nodes after it seem to look for. */
export function samplePayload(source: FlowNode, live: Map<string, FlowNode>): Json {
  const { payload, sendsText } = nodeTypeOf(source).source ?? {};
  const own = payload?.(source);
  if (own !== undefined) return own;
  const ahead = new Set([source]);
  const paths: string[] = [];
  let sample: Json | undefined;
  for (const node of ahead) {
    const { looksFor, texts = usualTexts, keepsPayload } = nodeTypeOf(node).starter ?? {};
    const wanted = looksFor?.(node);
    sample ??= wanted && nested([wanted[0]], wanted[1]);
    const read = texts(node).map(textIn).join('\n').match(PATH_IN_PAYLOAD) ?? [];
    paths.push(...read);
    // Past a node that has taken the payload apart, paths are of some other value.
    if (read.length > 0 && !keepsPayload?.(node)) continue;
    const next = (node.wires ?? []).flat().flatMap((id) => live.get(id) ?? []);
    for (const other of next) if (ahead.size <= LOOKAHEAD_NODES) ahead.add(other);
  }
  sample = paths.length > 0 ? nested(paths, 1, sample) : (sample ?? 1);
  const isParsed = sendsText && [...ahead].some((node) => nodeTypeOf(node).starter?.parsesJson);
  return isParsed ? JSON.stringify(sample) : sample;
}

/** The payload that has `value` at each of these paths, unless `known` has something there. */
function nested(paths: string[], value: Json, known: Json = null): Json {
  const place = (into: Json | undefined, [key, ...rest]: string[]): Json => {
    if (key === undefined) return into ?? value;
    const object = isJsonObject(into) ? into : {};
    return { ...object, [key]: place(Object.hasOwn(object, key) ? object[key] : undefined, rest) };
  };
  return paths.reduce<Json>((payload, path) => place(payload, path.split('.').slice(1)), known);
}
