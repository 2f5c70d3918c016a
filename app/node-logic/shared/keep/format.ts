// A state file is JSON Lines: a heading, and then batches. The first batch is a snapshot, and the others are changes.
// A batch ends with a reading of the clock, after a "#". One that lacks it was cut short, and does not count.
import { InputError } from '../../../../lib/base/input/input-error';
import type { ClockReading } from '../../../../lib/base/time/steady-clock';

const VERSION = 1;
const TITLE = 'shakedown node state, version ';
const END = '\n#';
const CHUNK_CHARACTERS = 64 * 1024;

export class Damaged extends InputError {}

export type BatchEnd = ClockReading & { kind?: string };

/** Collects lines outside the heap. */
export class Batch {
  private readonly chunks: Buffer[] = [];
  private text = '';
  /** In characters, which is near enough to bytes. */
  size = 0;

  static forSnapshot(): Batch {
    return Object.assign(new Batch(), { text: `${TITLE}${VERSION}\n` });
  }

  add(entry: unknown): void {
    const line = `${JSON.stringify(entry)}\n`;
    this.size += line.length;
    if ((this.text += line).length < CHUNK_CHARACTERS) return;
    this.chunks.push(Buffer.from(this.text));
    this.text = '';
  }

  end(reading: BatchEnd): Buffer[] {
    return [...this.chunks, Buffer.from(`${this.text}#${JSON.stringify(reading)}\n`)];
  }
}

export interface Contents {
  parts: Iterable<unknown>;
  changes: Iterable<unknown>;
  reading: BatchEnd;
}

export function readContents(bytes: Buffer): Contents {
  const start = bytes.indexOf('\n') + 1;
  const heading = bytes.toString('latin1', 0, Math.min(start, 100));
  const version = heading.startsWith(TITLE) ? Number(heading.slice(TITLE.length)) : NaN;
  if (version > VERSION) throw new InputError('a newer Shakedown stored them; update the package');
  // A power cut can leave zeros in place of the last lines.
  const zeros = bytes.indexOf(0);
  const whole = bytes.subarray(0, bytes.lastIndexOf('\n', zeros === -1 ? undefined : zeros) + 1);
  const [first, last] = [whole.indexOf(END) + 1, whole.lastIndexOf(END) + 1];
  if (version !== VERSION || first === 0) throw new Damaged('the file is damaged');
  const reading = parse(whole, last + 1, whole.indexOf('\n', last)) as ClockReading | null;
  if (!Number.isFinite(Number(reading?.time) + Number(reading?.wall) + Number(reading?.uptime)))
    throw new Damaged('the file is damaged');
  return {
    parts: entries(whole, start, first),
    changes: entries(whole, first, last),
    reading: reading as ClockReading,
  };
}

function* entries(bytes: Buffer, from: number, to: number): Generator<unknown> {
  for (let start = from, end; start < to; start = end + 1) {
    end = bytes.indexOf(END.charCodeAt(0), start);
    if (bytes[start] !== END.charCodeAt(1)) yield parse(bytes, start, end);
  }
}

function parse(bytes: Buffer, start: number, end: number): unknown {
  try {
    return JSON.parse(bytes.toString('utf8', start, end));
  } catch {
    throw new Damaged('the file is damaged');
  }
}
