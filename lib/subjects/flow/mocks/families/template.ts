import Mustache from 'mustache';
import type { Message } from '../../runtime/internals';
import type { Scope } from './kind';

const CONTEXT_NAME = /^(flow|global)(?:\[(\w+)\])?\.(.+)/;

type Fallback = (name: string) => unknown;

class ContextWithFallback extends Mustache.Context {
  constructor(
    view: unknown,
    private readonly fallback: Fallback,
    parent?: Mustache.Context,
  ) {
    super(view, parent);
  }

  override lookup(name: string): unknown {
    return super.lookup(name) ?? this.fallback(name);
  }

  override push(view: unknown): Mustache.Context {
    return new ContextWithFallback(view, this.fallback, this);
  }
}

/** Mustache over a message. Other names are read from `flow.` and `global.` context, or else by `otherwise`. */
export function renderTemplate(
  template: string,
  msg: Message,
  { node }: Scope,
  { tags, otherwise }: { tags?: [string, string]; otherwise?: Fallback } = {},
): string {
  const fallback: Fallback = (name) => {
    const [, scope, store, key = ''] = CONTEXT_NAME.exec(name) ?? [];
    return scope ? node.context()[scope as 'flow' | 'global'].get(key, store) : otherwise?.(name);
  };
  return Mustache.render(template, new ContextWithFallback(msg, fallback), undefined, tags);
}
