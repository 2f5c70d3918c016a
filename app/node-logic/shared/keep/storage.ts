// Where live nodes keep their state: a file for each, or memory while there can be no file.
import fs from 'node:fs/promises';
import path from 'node:path';
import type { NodeAPI } from 'node-red';
import { flowFileOf, projectFolderOf } from '../../../../lib/subjects/flow/record/flow-file';

const FOLDER = '.shakedown-state';
const ENDING = '.state';
/** So long that a flow file which failed to load has been mended by then. */
const ORPHAN_MS = 30 * 86_400_000;

/** Each flow file has its own, as a copy of a flow has the same ids. */
function stateFolderOf(RED: NodeAPI): string | undefined {
  const { userDir, readOnly, shakedownState } = RED.settings as {
    userDir?: string;
    readOnly?: boolean;
    shakedownState?: string | false;
  };
  if (shakedownState === false || (!shakedownState && (readOnly || !userDir))) return undefined;
  const flows = path.basename(projectFolderOf(RED) ?? flowFileOf(RED));
  return path.resolve(userDir ?? '.', shakedownState || FOLDER, flows);
}

const fileNameOf = (id: string): string => encodeURIComponent(id).replaceAll('*', '%2A');

/** Whether the flows have the node, or the subflow instance that it is in, even if that is disabled. */
export function isInFlows(RED: NodeAPI, id: string): boolean {
  let isFound = false;
  RED.nodes.eachNode((config) => void (isFound ||= id === config.id || id.startsWith(`${config.id}-`)));
  return isFound;
}

/** One node's state. It outlives the node, so that a deploy keeps what the disk refused. */
export class StateFile {
  private readonly file?: string;
  /** A snapshot that is in no file. */
  private unwritten?: Buffer[];
  private last: Promise<unknown> = Promise.resolve();

  constructor(folder: string | undefined, id: string) {
    this.file = folder && path.join(folder, fileNameOf(id) + ENDING);
  }

  get isOnDisk(): boolean {
    return this.file !== undefined;
  }

  read(): Promise<Buffer | undefined> {
    if (this.unwritten) return Promise.resolve(Buffer.concat(this.unwritten));
    return this.inOrder((file) =>
      fs.readFile(file).catch((error: NodeJS.ErrnoException) => {
        if (error.code === 'ENOENT' || error.code === 'ENOTDIR') return undefined;
        throw error;
      }),
    );
  }

  /** A crash or a power cut leaves the old file or the new one. */
  async replace(chunks: Buffer[]): Promise<void> {
    this.unwritten = chunks;
    await this.inOrder(async (file) => {
      const draft = `${file}.draft`;
      try {
        await makeFolder(path.dirname(file));
        // Events are the user's data, so other accounts cannot read them.
        await fs.writeFile(draft, chunks, { mode: 0o600, flush: true });
        await fs.rename(draft, file);
      } catch (error) {
        await fs.rm(draft, { force: true }).catch(() => undefined);
        throw error;
      }
      if (this.unwritten === chunks) this.unwritten = undefined;
    });
  }

  /** Not flushed: the system then joins many of these into one write, which spares an SD card. */
  async append(chunks: Buffer[]): Promise<void> {
    // Fails if the file has gone, as changes are nothing without their snapshot.
    await this.inOrder((file) =>
      fs.writeFile(file, chunks, { flag: fs.constants.O_WRONLY | fs.constants.O_APPEND }),
    );
  }

  /** Gives the new name. */
  setAside(): Promise<string | undefined> {
    this.unwritten = undefined;
    return this.inOrder((file) => fs.rename(file, `${file}.unread`).then(() => `${file}.unread`));
  }

  async remove(): Promise<void> {
    this.unwritten = undefined;
    await this.inOrder((file) => fs.rm(file, { force: true }).catch(() => undefined));
  }

  private inOrder<Result>(step: (file: string) => Promise<Result>): Promise<Result | undefined> {
    const { file } = this;
    const result = this.last.then(() => (file === undefined ? undefined : step(file)));
    this.last = result.catch(() => undefined);
    return result;
  }
}

async function makeFolder(folder: string): Promise<void> {
  // Many people keep their user directory in git.
  if (await fs.mkdir(folder, { recursive: true })) await fs.writeFile(path.join(folder, '.gitignore'), '*\n');
}

/** The state files of one node type. */
export class Storage {
  private readonly files = new Map<string, StateFile>();
  private isSwept = false;

  constructor(private readonly RED: NodeAPI) {}

  fileOf(id: string): StateFile {
    const folder = stateFolderOf(this.RED);
    if (folder !== undefined && !this.isSwept) this.sweep(folder).catch(() => undefined);
    const key = `${folder} ${id}`;
    const file = this.files.get(key) ?? new StateFile(folder, id);
    this.files.set(key, file);
    return file;
  }

  /** Deletes the files of nodes that left the flows while Node-RED was not running. */
  private async sweep(folder: string): Promise<void> {
    this.isSwept = true;
    for (const name of await fs.readdir(folder)) {
      const [file, id] = [path.join(folder, name), /^(.*)\.state(\.draft|\.unread)?$/.exec(name)?.[1]];
      if (id === undefined || isInFlows(this.RED, decodeURIComponent(id))) continue;
      if ((await fs.stat(file)).mtimeMs < Date.now() - ORPHAN_MS) await fs.rm(file);
    }
  }
}
