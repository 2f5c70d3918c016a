import type { Node } from 'node-red';
import { fromTagged } from '../../../../../base/events/tagged';
import { InputError } from '../../../../../base/input/input-error';
import type { JsonObject } from '../../../../../base/input/json';
import { defineControl } from '../../control';
import { asked } from '../../../analysis/conditions/inputs';
import { fileId, type Message } from '../../../runtime/internals';
import { toBytes, withDigits } from '../../bytes';
import { reportingCreation, type Mock, type MockRun } from '../../mock';
import { Disk, systemErrorOf } from './disk';
import { fsOn, watchOn } from './modules';
import { traceData } from '../shapes';

const filesControl = defineControl<{ files: JsonObject }, MockRun>({
  setsScene: true,
  properties: { files: { type: 'object' } },
  apply({ files }, _channel, run) {
    for (const [name, content] of Object.entries(files))
      run.shared(Disk).put(name, content === null ? null : toBytes(withDigits(fromTagged(content), content)));
  },
});

const fileErrorsControl = defineControl<{ fileErrors: Record<string, string | null> }, MockRun>({
  setsScene: true,
  properties: { fileErrors: { type: 'object', additionalProperties: { type: ['string', 'null'] } } },
  apply({ fileErrors }, _channel, run) {
    for (const [name, code] of Object.entries(fileErrors)) {
      if (code !== null && !systemErrorOf(code))
        throw new InputError(`"${code}" is not an error code, such as ENOSPC or EACCES`);
      run.shared(Disk).setError(name, code);
    }
  },
});

/** Node-RED's own file and watch nodes, on a disk in memory. */
export const filesMock: Mock = {
  types: ['file', 'file in', 'watch'],
  sources: ['watch'],
  replacement: 'files in memory',
  controls: { files: filesControl, fileErrors: fileErrorsControl },

  register({ nodeRed, run }) {
    const disk = (): Disk => run().shared(Disk);
    const onComplete = new WeakMap<Node, (msg: Message) => void>();
    nodeRed.hooks.add('onComplete', ({ msg, node: { node } }) => onComplete.get(node)?.(msg));

    const api = reportingCreation(nodeRed.api, (node, config) => {
      if (node.type === 'file in') {
        disk().hasReader = true;
        onComplete.set(node, ({ filename }) => {
          const log = run().clues?.log;
          if (log && filename && typeof filename === 'string')
            asked(log, fileId(node), 'file', filename, disk().find(filename) !== undefined);
          if (typeof filename === 'string' && !disk().find(filename))
            run().warn(node, `there is no file "${filename}" in memory; give it in a "files" line`);
        });
      }
      if (node.type !== 'file') return;
      // The node completes a failed append twice.
      const pending: Message[] = [];
      node.on('input', (msg) => void pending.push(msg));
      onComplete.set(node, (msg) => {
        if (!pending.includes(msg)) return;
        pending.splice(0, pending.indexOf(msg) + 1);
        const data = traceData(config, msg);
        if (data) run().output(node, data);
      });
    });

    const fs = fsOn(disk);
    const watch = (places: string[], { recursive }: { recursive: boolean }): object =>
      watchOn(disk(), places, recursive);
    nodeRed.loadCoreNodes(
      'storage/10-file.js',
      { 'fs-extra': fs, os: { EOL: '\n' }, path: 'real', 'iconv-lite': 'real' },
      api,
    );
    nodeRed.loadCoreNodes('storage/23-watch.js', { 'node-watch': watch, fs, path: 'real' }, api);
  },
};
