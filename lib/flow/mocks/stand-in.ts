import type { Node, NodeDef } from 'node-red';
import { visibleMessage, type Mock } from './mock';

/** For types that nothing else knows: records what the node receives, and sends nothing by itself. */
export function standInFor(types: string[]): Mock {
  return {
    types,
    register({ nodeRed: { api }, run }) {
      for (const type of types) {
        api.nodes.registerType(type, function (this: Node, config: NodeDef) {
          api.nodes.createNode(this, config);
          const feedsOthers = (config as { wires?: string[][] }).wires?.some((port) => port.length > 0);
          this.on('input', (msg, _send, done) => {
            run().output(this, visibleMessage(msg));
            if (feedsOthers) {
              run().warn(
                this,
                `a stand-in for "${type}" swallowed messages, so what is wired after it did not run`,
              );
            }
            done();
          });
        });
      }
    },
  };
}
