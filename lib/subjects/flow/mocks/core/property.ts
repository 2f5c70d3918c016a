import type { Message } from '../../runtime/internals';

/** What a node's `msg.` setting, such as `payload.list[0]["a b"]`, finds in a message. */
export function propertyOf(msg: Message, path: unknown): unknown {
  const steps = String(path)
    .replace(/^msg\./, '')
    .matchAll(/\[(["'])(.*?)\1\]|\[(msg\.[^\]]+)\]|([^.[\]]+)/g);
  let value: unknown = msg;
  for (const [, , quoted, nested, plain] of steps) {
    value = (value as Message | undefined)?.[quoted ?? plain ?? String(propertyOf(msg, nested))];
  }
  return value;
}
