import fs from 'node:fs';
import { HostedRed } from '../../bench/live-nodes/hosted-red';
import { folderWith } from './paths';
import { until } from './processes';

export { onTab } from '../../bench/live-nodes/hosted-red';

/** A real Node-RED in a process and a user directory of its own. */
export async function startProductionRed(flows, { files = {}, settings = {}, heap = 256 } = {}) {
  const red = new HostedRed(folderWith({ 'flows.json': flows, ...files }), flows, settings, heap);
  await red.start();
  return Object.assign(red, {
    /** Does the work, and waits until the node has written to its file. */
    async saving(id, work) {
      const read = () => (fs.existsSync(red.stateFile(id)) ? fs.readFileSync(red.stateFile(id), 'utf8') : '');
      const before = read();
      await work();
      await until(() => read() !== before && /\n#.*\n$/.test(read()));
    },
  });
}
