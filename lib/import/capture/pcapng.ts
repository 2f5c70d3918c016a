// Blocks in sections. Each section has its own byte order and interfaces, and each interface its own link and clock.
import { MAX_RECORD_BYTES, NANOSECONDS, type CaptureFile, type PacketRecord } from './capture-file';

const [SECTION, INTERFACE, OLD_PACKET, SIMPLE_PACKET, PACKET] = [0x0a0d0d0a, 1, 2, 3, 6];
const SHORTEST: Record<number, number> = {
  [SECTION]: 28,
  [INTERFACE]: 20,
  [OLD_PACKET]: 32,
  [SIMPLE_PACKET]: 16,
  [PACKET]: 32,
};
const BYTE_ORDER_MARK = 0x1a2b3c4d;
const [END_OF_OPTIONS, RESOLUTION, TIME_OFFSET] = [0, 9, 14];
const PACKET_HEADER_BYTES = 28;
const TRAILER_BYTES = 4;
const MAX_INTERFACES = 65_536;
const LAST_NANOSECOND = 2n ** 63n - 1n;

interface Block {
  type: number;
  offset: number;
  /** From its type up to, but not with, the length that ends it. */
  view: DataView;
  little: boolean;
  corrupt(cause: string): Error;
}

interface Interface {
  linkType: number;
  snapLength: number;
  ticksPerSecond: bigint;
  offsetSeconds: bigint;
}

export function isPcapng(magic: DataView): boolean {
  return magic.getUint32(0) === SECTION;
}

export function* pcapngRecords(file: CaptureFile): Generator<PacketRecord> {
  let interfaces: Interface[] = [];
  for (const block of blocksOf(file)) {
    const { type, offset, view, little } = block;
    if (type === SECTION) {
      const version = view.getUint16(12, little);
      if (version !== 1)
        throw file.damage(offset + 12, `the pcapng version is ${version}, and only 1 is known`);
      interfaces = [];
    } else if (type === INTERFACE) {
      if (interfaces.push(readInterface(block)) > MAX_INTERFACES) {
        throw block.corrupt(`a section has more than ${MAX_INTERFACES} interfaces`);
      }
    } else if (type === PACKET || type === OLD_PACKET) {
      const index = type === PACKET ? view.getUint32(8, little) : view.getUint16(8, little);
      yield readPacket(block, interfaceAt(index, interfaces, block));
    } else if (type === SIMPLE_PACKET) {
      yield readSimplePacket(block, interfaceAt(0, interfaces, block));
    }
  }
}

function* blocksOf(file: CaptureFile): Generator<Block> {
  let little = true;
  for (let next = 0; next < file.size;) {
    const offset = next;
    const corrupt = (cause: string): Error => file.damage(offset, `the file is corrupt: ${cause}`);
    const start = file.read(offset, 12, 'the start of a block');
    const type = start.getUint32(0, little);
    if (type === SECTION) {
      little = start.getUint32(8, true) === BYTE_ORDER_MARK;
      if (start.getUint32(8, little) !== BYTE_ORDER_MARK) throw corrupt('a section has no byte order mark');
    }
    const length = start.getUint32(4, little);
    if (length % 4 !== 0 || length < (SHORTEST[type] ?? 12) || length > MAX_RECORD_BYTES) {
      throw corrupt(`a block of type ${type} cannot have ${length} bytes`);
    }
    const whole = file.read(offset, length, 'a block');
    const repeated = whole.getUint32(length - TRAILER_BYTES, little);
    if (repeated !== length)
      throw corrupt(`a block starts with the length ${length} and ends with ${repeated}`);
    yield {
      type,
      offset,
      view: new DataView(whole.buffer, whole.byteOffset, length - TRAILER_BYTES),
      little,
      corrupt,
    };
    next += length;
  }
}

function readInterface({ view, little, corrupt }: Block): Interface {
  const found: Interface = {
    linkType: view.getUint16(8, little),
    snapLength: view.getUint32(12, little),
    ticksPerSecond: 1_000_000n,
    offsetSeconds: 0n,
  };
  for (let at = 16; at < view.byteLength;) {
    const [code, length] = [view.getUint16(at, little), view.getUint16(at + 2, little)];
    if (code === END_OF_OPTIONS) break;
    if (at + 4 + length > view.byteLength) throw corrupt("an interface's option is longer than its block");
    if (code === RESOLUTION && length === 1) {
      const resolution = view.getUint8(at + 4);
      found.ticksPerSecond = (resolution & 0x80 ? 2n : 10n) ** BigInt(resolution & 0x7f);
    } else if (code === TIME_OFFSET && length === 8) found.offsetSeconds = view.getBigInt64(at + 4, little);
    at += 4 + Math.ceil(length / 4) * 4;
  }
  return found;
}

function interfaceAt(index: number, interfaces: Interface[], { corrupt }: Block): Interface {
  const found = interfaces[index];
  if (!found) throw corrupt(`a packet is from interface ${index}, which is not described before it`);
  return found;
}

function readPacket(block: Block, { linkType, ticksPerSecond, offsetSeconds }: Interface): PacketRecord {
  const { offset, view, little, corrupt } = block;
  const capturedLength = view.getUint32(20, little);
  if (PACKET_HEADER_BYTES + capturedLength > view.byteLength) {
    throw corrupt(`a packet of ${capturedLength} bytes is longer than its block`);
  }
  const ticks = (BigInt(view.getUint32(12, little)) << 32n) | BigInt(view.getUint32(16, little));
  const timestamp = (ticks * NANOSECONDS) / ticksPerSecond + offsetSeconds * NANOSECONDS;
  if (timestamp < 0n || timestamp > LAST_NANOSECOND)
    throw corrupt("a packet's time is not between 1970 and 2262");
  return {
    timestamp,
    linkType,
    offset: offset + PACKET_HEADER_BYTES,
    capturedLength,
    wireLength: view.getUint32(24, little),
  };
}

function readSimplePacket(
  { offset, view, little }: Block,
  { linkType, snapLength }: Interface,
): PacketRecord {
  const wireLength = view.getUint32(8, little);
  const capturedLength = Math.min(wireLength, snapLength || Infinity, view.byteLength - 12);
  return { linkType, offset: offset + 12, capturedLength, wireLength };
}
