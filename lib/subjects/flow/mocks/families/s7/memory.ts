import { WatchedMemory } from '../polling';

const ADDRESS = /^(?:(DB\d+),|P?([IEQAMF]))([A-Z]*)(\d+)(?:\.(\d+))?(?:\.(\d+))?$/;
/** German and English names of an area. */
const AREAS: Record<string, string> = { E: 'I', A: 'Q', F: 'M' };
/** Each type of number: its names, its size, and what Buffer calls it. An R before the name reverses the bytes. */
const NUMBERS = [
  [/^B(YTE)?$/, 1, 'UInt8'],
  [/^(R?)I(NT)?$/, 2, 'Int16BE'],
  [/^(R?)W(ORD)?$/, 2, 'UInt16BE'],
  [/^(R?)DI(NT)?$/, 4, 'Int32BE'],
  [/^(R?)D(W|WORD)?$/, 4, 'UInt32BE'],
  [/^(R?)R(EAL)?$/, 4, 'FloatBE'],
] as const;

/** A variable's place in a controller. */
export interface Variable {
  /** The bits that it takes, so that a word and its bits are one. Text, dates and lists take one cell of their own. */
  cells: string[];
  /** Throws if the value does not fit the type. */
  encode(value: unknown): unknown[];
  decode(cells: unknown[]): unknown;
}

export function variableAt(controller: string, address: string): Variable {
  const [, block, area = '', type = '', offset, second, third] = ADDRESS.exec(address) ?? [];
  const bits = (count: number, first = 0): string[] =>
    Array.from({ length: count }, (_, index) =>
      [controller, block ?? AREAS[area] ?? area, 8 * Number(offset) + first + index].join(),
    );
  if (offset && /^X?$/.test(type) && !(Number(third) > 1))
    return {
      cells: bits(1, Number(second ?? 0)),
      encode: (value) => [value ? 1 : 0],
      decode: ([bit]) => bit === 1,
    };

  const [pattern, size = 0, format] = NUMBERS.find(([names]) => names.test(type)) ?? [];
  if (pattern && format && !(Number(second) > 1)) {
    const ordered = (bytes: Buffer): Buffer => (pattern.exec(type)?.[1] === 'R' ? bytes.reverse() : bytes);
    return {
      cells: bits(8 * size),
      encode(value) {
        if (typeof value !== 'number') throw new Error(`Data for item "${address}" must be a number`);
        const bytes = Buffer.alloc(size);
        bytes[`write${format}`](value);
        return [...ordered(bytes)].flatMap((byte) =>
          Array.from({ length: 8 }, (_, bit) => (byte >> bit) & 1),
        );
      },
      decode(cells) {
        const bytes = Buffer.alloc(size);
        cells.forEach(
          (bit, index) => (bytes[index >> 3] = (bytes[index >> 3] ?? 0) | (Number(bit ?? 0) << (index % 8))),
        );
        return ordered(bytes)[`read${format}`]();
      },
    };
  }

  const isText = /^(S(TRING)?|C(HAR)?)$/.test(type) && !third;
  return {
    cells: [`${controller},${address}`],
    encode(value) {
      if (!isText) return [structuredClone(value)];
      if (typeof value !== 'string') throw new Error(`Data for item "${address}" must be a string`);
      return [value.slice(0, Number(second ?? 1))];
    },
    decode: ([value]) => structuredClone(value) ?? (isText ? '' : null),
  };
}

/** The memory of a run's controllers. It outlasts a restart of the flow. */
export class Controllers extends WatchedMemory {
  private readonly cells = new Map<string, unknown>();
  private readonly written = new Set<string>();

  /** Keeps what the scenario says that a variable holds. */
  note(variable: Variable, value: unknown): void {
    try {
      variable.encode(value).forEach((cell, index) => this.cells.set(variable.cells[index] as string, cell));
      this.events.emit('change');
    } catch {
      // The flow gets such a value all the same, but no controller could hold it.
    }
  }

  write(variable: Variable, value: unknown): void {
    for (const cell of variable.cells) this.written.add(cell);
    this.note(variable, value);
  }

  isWritten({ cells }: Variable): boolean {
    return cells.some((cell) => this.written.has(cell));
  }

  read(variable: Variable): unknown {
    return variable.decode(variable.cells.map((cell) => this.cells.get(cell)));
  }
}
