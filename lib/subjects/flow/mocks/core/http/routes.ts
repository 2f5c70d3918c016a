import querystring from 'node:querystring';
import { InputError } from '../../../../../base/input/input-error';
import type { Message } from '../../../runtime/internals';

/** In an Express 4 route: `:name` with its separator, pattern and question mark; a star; or a dot. */
const ROUTE_PART = /([/.]?):(\w+)(?:\(([^)]*)\))?(\?)?|\*|\./g;

export function fillRoute(route: string, params: Message = {}): string {
  return route.replace(
    ROUTE_PART,
    (part, before: string, name?: string, _pattern?: string, optional?: string) => {
      if (name === undefined) return part === '*' ? String(params[0] ?? '') : part;
      if (params[name] !== undefined) return before + encodeURIComponent(String(params[name]));
      if (optional) return '';
      throw new InputError(`the route ${route} needs a "url", or "params" with "${name}"`);
    },
  );
}

/** The parameters in a path. Undefined if the route does not match it. */
export function matchRoute(route: string, path: string): Message | undefined {
  const names: string[] = [];
  let stars = 0;
  const source = route
    .replace(/\/$/, '')
    .replace(ROUTE_PART, (part, before: string, name?: string, pattern = '[^/]+?', optional = '') => {
      if (part === '.') return '\\.';
      const group = `(?<p${names.push(name ?? String(stars++)) - 1}>`;
      return name ? `(?:${before.replace('.', '\\.')}${group}${pattern}))${optional}` : `${group}.*)`;
    });
  const match = new RegExp(`^${source}/?$`, 'i').exec(path);
  if (!match) return undefined;
  return Object.fromEntries(
    names.flatMap((name, index) => {
      const value = match.groups?.[`p${index}`];
      return value === undefined ? [] : [[name, querystring.unescape(value)]];
    }),
  );
}
