// As much of `fs` and `node-watch` as Node-RED's file nodes use. Each step is a hop, which the virtual clock waits for.
import { EventEmitter } from 'node:events';
import { Readable, Writable } from 'node:stream';
import { depthIn, type Disk } from './disk';

type Done = (error?: Error) => void;

const CHUNK_SIZE = 65_536;
/** How long node-watch gathers changes. */
const WATCH_DELAY = 200;

function later(task: () => void, done: Done): void {
  setImmediate(() => {
    try {
      task();
    } catch (error) {
      return done(error as Error);
    }
    done();
  });
}

export function fsOn(disk: () => Disk): object {
  return {
    ensureDirSync: (): void => {},
    unlink: (name: string, done: Done): void => later(() => disk().unlink(name), done),

    statSync(name: string): object {
      const file = disk().find(name);
      if (!file) throw new Error('ENOENT');
      return { ino: file.ino, size: file.size, isFile: () => true };
    },

    createWriteStream(name: string, { flags }: { flags: string }): Writable {
      return new Writable({
        construct(done) {
          later(
            () => disk().open(name, { truncate: flags === 'w' }),
            (error) => {
              done(error);
              if (!error) this.emit('open');
            },
          );
        },
        write: (bytes: Buffer, _encoding, done) => later(() => disk().append(name, bytes), done),
      });
    },

    createReadStream(name: string): Readable {
      let rest: Buffer;
      return new Readable({
        highWaterMark: CHUNK_SIZE,
        construct: (done) => later(() => (rest = disk().read(name)), done),
        read() {
          const chunk = rest.subarray(0, CHUNK_SIZE);
          rest = rest.subarray(CHUNK_SIZE);
          setImmediate(() => this.push(chunk.length > 0 ? chunk : null));
        },
      });
    },
  };
}

export function watchOn(disk: Disk, places: string[], recursive: boolean): EventEmitter {
  const events = new EventEmitter();
  const changed = new Set<string>();
  let timer: NodeJS.Timeout | undefined;
  const report = (): void => {
    for (const name of changed) events.emit('change', disk.find(name) ? 'update' : 'remove', name);
    changed.clear();
  };
  const watcher = (name: string): void => {
    const depths = places.map((place) => depthIn(place, name));
    if (!depths.some((depth) => depth !== undefined && (recursive || depth <= 1))) return;
    if (changed.size === 0) timer = setTimeout(report, WATCH_DELAY);
    changed.add(name);
  };
  disk.watchers.add(watcher);
  return Object.assign(events, {
    close(): void {
      clearTimeout(timer);
      disk.watchers.delete(watcher);
    },
  });
}
