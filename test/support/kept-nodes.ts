import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { deploy, helper, until } from './live-nodes';
import { folderWith } from './paths';

const useFolder = (shakedownState) => helper.settings({ userDir: os.tmpdir(), shakedownState });

/** One node, called "it", whose state is in a folder of its own. Each `start` is as after a restart of Node-RED. */
export function keptNode(modules, base, others = []) {
  let folder = folderWith();
  let isRunning = false;
  const node = {
    async start(settings = {}) {
      await node.stop();
      useFolder(folder);
      isRunning = true;
      node.got = await deploy(modules, [
        { id: 'it', wires: [['out'], ['second']], ...base, ...settings },
        ...others,
      ]);
    },
    async stop() {
      if (isRunning) await helper.unload();
      isRunning = false;
      useFolder(false);
    },
    /** Stops, and leaves the files as they were a moment before. */
    async crash() {
      const copy = folderWith();
      fs.cpSync(folder, copy, { recursive: true });
      await node.stop();
      folder = copy;
    },
    get folder() {
      return folder;
    },
    get file() {
      return path.join(folder, `flows_${os.hostname()}.json`, 'it.state');
    },
    read: () => (fs.existsSync(node.file) ? fs.readFileSync(node.file, 'utf8') : ''),
    /** Resolves when the node has dealt with them all. */
    async send(...messages) {
      const it = helper.getNode('it');
      let done = 0;
      const complete = Object.getPrototypeOf(it)._complete;
      it._complete = (...args) => ((done += 1), complete.apply(it, args));
      for (const msg of messages) it.receive(msg);
      await until(() => done === messages.length);
      for (let hop = 0; hop < 3; hop++) await new Promise(setImmediate);
    },
    /** Sends, and waits until the file has changed. */
    async sendAndSave(...messages) {
      const before = node.read();
      await node.send(...messages);
      await until(() => node.read() !== before && /\n#.*\n$/.test(node.read()));
    },
  };
  return node;
}
