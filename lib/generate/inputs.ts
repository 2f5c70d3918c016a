import type { InputDomain } from '../search/inputs/kind';
import { eventBlocks, type Definition } from './definition';
import { domainsOf } from './domain';
import { routeFor, type RouteOptions } from './route';

/** A definition's events as they go into a subject, for `improve`. */
export function inputDomainsOf(definition: Definition, options: RouteOptions): InputDomain[] {
  const blocks = eventBlocks(definition);
  return domainsOf(definition).map((domain, index) => {
    const block = blocks[index] ?? blocks[0];
    const { prefix, addresser } = routeFor(block.shape, [domain.name, block.name], options);
    const address = addresser();
    return {
      draw: (random) => address(domain.draw(random)),
      allows: (path, value) =>
        prefix.some((name, at) => path[at] !== name) || domain.allows(path.slice(prefix.length), value),
    };
  });
}
