// Writes the two formats of capture file.
import { bytes } from './frames';

export interface Packet {
  /** Nanoseconds since 1970. */
  timestamp: bigint;
  frame: Buffer;
  /** If more than was captured. */
  wireLength?: number;
}

const SECOND = 1_000_000_000n;
const SNAP_LENGTH = 262_144;

function word(size: 2 | 4 | 8, value: number | bigint, bigEndian: boolean): Buffer {
  const buffer = Buffer.alloc(8);
  buffer.writeBigUInt64LE(BigInt.asUintN(64, BigInt(value)));
  return bigEndian ? buffer.subarray(0, size).reverse() : buffer.subarray(0, size);
}

export function pcap(
  packets: Packet[],
  { linkType = 1, bigEndian = false, nanoseconds = false } = {},
): Buffer {
  const words = (size: 2 | 4, ...values: (number | bigint)[]): Buffer =>
    bytes(...values.map((value) => word(size, value, bigEndian)));
  const header = bytes(
    words(4, nanoseconds ? 0xa1b23c4d : 0xa1b2c3d4),
    words(2, 2, 4),
    words(4, 0, 0, SNAP_LENGTH, linkType),
  );
  const records = packets.map(({ timestamp, frame, wireLength = frame.length }) =>
    bytes(
      words(
        4,
        timestamp / SECOND,
        (timestamp % SECOND) / (nanoseconds ? 1n : 1000n),
        frame.length,
        wireLength,
      ),
      frame,
    ),
  );
  return Buffer.concat([header, ...records]);
}

export function pcapngBlock(type: number, body: Buffer, bigEndian = false): Buffer {
  const padding = Buffer.alloc(-body.length & 3);
  const length = word(4, 12 + body.length + padding.length, bigEndian);
  return bytes(word(4, type, bigEndian), length, body, padding, length);
}

/** One section with one interface. `resolution` is a negative power of 10, or of 2 if its top bit is set. */
export function pcapng(
  packets: Packet[],
  { linkType = 1, bigEndian = false, resolution = 9, offsetSeconds = 0n } = {},
): Buffer {
  const words = (size: 2 | 4 | 8, ...values: (number | bigint)[]): Buffer =>
    bytes(...values.map((value) => word(size, value, bigEndian)));
  const block = (type: number, ...parts: (Buffer | number[])[]): Buffer =>
    pcapngBlock(type, bytes(...parts), bigEndian);
  const ticksPerSecond = (resolution & 0x80 ? 2n : 10n) ** BigInt(resolution & 0x7f);
  const options = bytes(
    words(2, 9, 1),
    [resolution, 0, 0, 0],
    words(2, 14, 8),
    words(8, offsetSeconds),
    words(2, 0, 0),
  );
  return Buffer.concat([
    block(0x0a0d0d0a, words(4, 0x1a2b3c4d), words(2, 1, 0), words(8, -1)),
    block(1, words(2, linkType, 0), words(4, SNAP_LENGTH), options),
    ...packets.map(({ timestamp, frame, wireLength = frame.length }) => {
      const ticks = ((timestamp - offsetSeconds * SECOND) * ticksPerSecond) / SECOND;
      return block(6, words(4, 0, ticks >> 32n, ticks, frame.length, wireLength), frame);
    }),
  ]);
}
