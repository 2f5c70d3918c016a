// Builds packets byte by byte, for simulated traffic and for tests. Checksums are left at zero.

export const TCP_FLAGS = { fin: 0x01, syn: 0x02, rst: 0x04, psh: 0x08, ack: 0x10, urg: 0x20 };
export type TcpFlag = keyof typeof TCP_FLAGS;
export const [ICMP, TCP, UDP, ICMPV6] = [1, 6, 17, 58];

export const bytes = (...parts: (Buffer | number[])[]): Buffer =>
  Buffer.concat(parts.map((part) => Buffer.from(part)));
export const be16 = (value: number): number[] => [(value >> 8) & 0xff, value & 0xff];
export const be32 = (value: number): number[] => [...be16(value >>> 16), ...be16(value)];

export function ethernet(etherType: number, body: Buffer): Buffer {
  return bytes([2, 0, 0, 0, 0, 2], [2, 0, 0, 0, 0, 1], be16(etherType), body);
}

export function ipv4(
  source: string,
  destination: string,
  protocol: number,
  body: Buffer,
  fragment = 0,
): Buffer {
  const address = (text: string): number[] => text.split('.').map(Number);
  const header = [0x45, 0, ...be16(20 + body.length), 0, 0, ...be16(fragment), 64, protocol, 0, 0];
  return bytes(header, address(source), address(destination), body);
}

/** The addresses are written in full, with eight groups. */
export function ipv6(source: string, destination: string, nextHeader: number, body: Buffer): Buffer {
  const address = (text: string): number[] => text.split(':').flatMap((group) => be16(parseInt(group, 16)));
  return bytes(
    [0x60, 0, 0, 0, ...be16(body.length), nextHeader, 64],
    address(source),
    address(destination),
    body,
  );
}

export function tcp(
  from: number,
  to: number,
  flags: TcpFlag[],
  { sequence = 0, acknowledgement = 0, payload = 0 } = {},
): Buffer {
  const bits = flags.reduce((sum, flag) => sum | TCP_FLAGS[flag], 0);
  const rest = [0x50, bits, ...be16(29_200), 0, 0, 0, 0];
  return bytes(be16(from), be16(to), be32(sequence), be32(acknowledgement), rest, Buffer.alloc(payload));
}

export function udp(from: number, to: number, payload: number): Buffer {
  return bytes(be16(from), be16(to), be16(8 + payload), [0, 0], Buffer.alloc(payload));
}

export function echo(type: number, id: number, sequence: number, payload = 56): Buffer {
  return bytes([type, 0, 0, 0], be16(id), be16(sequence), Buffer.alloc(payload));
}
