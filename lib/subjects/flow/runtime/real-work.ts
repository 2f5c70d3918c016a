import { createHook } from 'node:async_hooks';

const realSetTimeout = setTimeout;
const realNow = performance.now.bind(performance);

/** Real milliseconds after which work, such as an open connection, is no longer waited for. */
export const PATIENCE = 5000;

/** The parts of Node.js's resources that tell whether one is at work. */
interface Resource {
  ondone?: unknown;
  oncomplete?: unknown;
  buffer?: unknown;
  hasRef?(): boolean | undefined;
}

/** These end with their callback. The synchronous form of a crypto call makes one too, but gives it no callback. */
const REQUEST = /REQUEST$|^FSREQ|REQWRAP$|^QUERYWRAP$|^FILEHANDLECLOSEREQ$/;
const HANDLE = /^(PROCESSWRAP|PIPEWRAP|TCPWRAP|ZLIB)$/;

/** Watches the work that modules and real nodes hand to the system, which the virtual clock cannot see. */
export class RealWork {
  private readonly resources = new Map<number, { type: string; resource: Resource }>();
  private readonly hook = createHook({
    init: (id, type, _trigger, resource) => {
      if (REQUEST.test(type) || HANDLE.test(type)) this.resources.set(id, { type, resource });
    },
    after: (id) => {
      if (REQUEST.test(this.resources.get(id)?.type ?? '')) this.resources.delete(id);
    },
  }).enable();

  constructor(private readonly onGiveUp: (types: string[]) => void) {}

  /** Waits until none is in progress, and says whether there was any. */
  async finish(): Promise<boolean> {
    if (this.busy().length === 0) return false;
    const deadline = realNow() + PATIENCE;
    do await new Promise((resolve) => realSetTimeout(resolve, 1));
    while (this.busy().length > 0 && realNow() < deadline);
    if (realNow() >= deadline) {
      this.onGiveUp([...new Set(this.busy())]);
      this.resources.clear();
    }
    return true;
  }

  close(): void {
    this.hook.disable();
  }

  private busy(): string[] {
    const types: string[] = [];
    for (const [id, { type, resource }] of this.resources) {
      if (isAtWork(type, resource)) types.push(type);
      // An idle connection may be taken from its pool again.
      else if (type !== 'TCPWRAP' || resource.hasRef?.() === undefined) this.resources.delete(id);
    }
    return types;
  }
}

function isAtWork(type: string, resource: Resource): boolean {
  if (type === 'ZLIB') return Boolean(resource.buffer) && !ownerOf(resource)?.destroyed;
  if (HANDLE.test(type)) return resource.hasRef?.() === true;
  return (
    type === 'FSREQPROMISE' ||
    type === 'FILEHANDLECLOSEREQ' ||
    Boolean(resource.ondone ?? resource.oncomplete)
  );
}

function ownerOf(resource: object): { destroyed?: boolean } | undefined {
  const key = Object.getOwnPropertySymbols(resource).find(
    ({ description }) => description === 'owner_symbol',
  );
  return key && (Reflect.get(resource, key) as { destroyed?: boolean });
}
